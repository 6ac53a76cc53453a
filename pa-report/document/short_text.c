#include "pa-report/document/short_text.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/memory.h"
#include "core/util/text.h"

/* Replaces what stands in each outermost pair of brackets by an ellipsis, and frees `text`. */
static char *without_contents(char *text, char opening, char closing)
{
    struct text kept = {0};
    const char *rest = text;
    const char *start = NULL;
    size_t depth = 0;
    for (const char *at = text; *at; at++) {
        if (*at == opening && !depth++) {
            start = at + 1;
        } else if (*at == closing && depth && !--depth && at - start > 1) {
            text_add(&kept, "%.*s…", (int)(start - rest), rest);
            rest = at;
        }
    }
    text_add_string(&kept, rest);
    free(text);
    return text_take(&kept);
}

/* Compilers add these to the name of a function that they copy or outline. Returns the number of an
 * OpenMP construct, as ".2", which tells it from the function's others; else "". The caller frees
 * that. */
static char *cut_suffix(char *text)
{
    static const char construct[] = "._omp_fn.";
    static const char construct_once_cut[] = "….";
    const char *mark = strstr(text, construct) ? construct : construct_once_cut;
    const char *number = strstr(text, mark) ? strstr(text, mark) + strlen(mark) : "";
    const int digits = (int)strspn(number, "0123456789");
    char *kept = format_text("%s%.*s", digits ? "." : "", digits, number);
    for (const char *const *suffix = WORDS(" [clone ", construct, construct_once_cut,
                                           ".omp_outlined", ".constprop.", ".isra.", ".part.");
         *suffix; suffix++) {
        char *found = strstr(text, *suffix);
        const size_t brackets = strlen("(…)");
        if (found && (size_t)(found - text) > brackets && starts_with(found - brackets, "(…)"))
            found -= brackets; /* one ellipsis stands for both */
        if (found)
            memcpy(found, "…", sizeof "…");
    }
    return kept;
}

/* Frees `text`. */
static char *cut_qualified(char *text, size_t width)
{
    if (display_width(text) > width)
        text = without_contents(text, '<', '>');
    AUTO_FREE char *plain = text;
    if (display_width(plain) <= width)
        return copy_text(plain);
    const char *separator = strstr(plain, "::") ? "::" : "/";
    const char *last = NULL;
    for (const char *at = plain; (at = strstr(at + 1, separator));) {
        if (display_width(at) < width)
            return format_text("…%s", at);
        last = at;
    }
    if (!last && ends_with_any_case(plain, "…"))
        return cut_words(plain, width);
    AUTO_FREE char *own = last ? format_text("…%s", last) : copy_text(plain);
    return shortened_copy(own, width);
}

char *cut_name(const char *name, size_t width)
{
    enum { NARROWEST_STEM = 8 };
    char *text = copy_text(name);
    if (display_width(text) > width)
        text = without_contents(text, '(', ')');
    if (display_width(text) <= width)
        return text;
    AUTO_FREE char *number = cut_suffix(text);
    if (width < strlen(number) + NARROWEST_STEM)
        *number = '\0';
    AUTO_FREE char *stem = cut_qualified(text, width - strlen(number));
    return format_text("%s%s", stem, number);
}

char *cut_words(const char *text, size_t width)
{
    if (!width || display_width(text) <= width)
        return shortened_copy(text, width);
    /* No character that takes room has more than four bytes. */
    char *kept = format_text("%.*s", (int)(4 * width), text);
    const char *valid_end;
    g_utf8_validate(kept, -1, &valid_end);
    kept[valid_end - kept] = '\0';
    while (display_width(kept) >= width)
        *g_utf8_prev_char(kept + strlen(kept)) = '\0';
    char *result = format_text("%s…", kept);
    free(kept);
    return result;
}
