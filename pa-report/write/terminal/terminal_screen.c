#include "pa-report/write/terminal/terminal_screen.h"

#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"

void screen_put(const struct screen *screen, const char *look, const char *text)
{
    const bool styled = screen->coloured && *look;
    fprintf(screen->file, "%s%s%s", styled ? look : "", text, styled ? RESET : "");
}

const char *screen_look_of(const struct cell *cell)
{
    return cell->breached ? PINK : cell->good ? GREEN : "";
}

void screen_pad(const struct screen *screen, size_t used, size_t width)
{
    fprintf(screen->file, "%*s", used < width ? (int)(width - used) : 0, "");
}

void screen_flow(const struct screen *screen, size_t *used, size_t width, size_t gap)
{
    if (*used && *used + gap + width > screen->width) {
        fputc('\n', screen->file);
        screen_pad(screen, 0, screen->indent);
        *used = 0;
    }
    screen_pad(screen, 0, *used ? gap : 0);
    *used += (*used ? gap : 0) + width;
}

void screen_paragraph(const struct screen *screen, const char *look, const char *text)
{
    AUTO_FREE char *words = copy_text(text);
    char *rest = NULL;
    size_t used = 0;
    fputs(screen->coloured ? look : "", screen->file);
    for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        screen_flow(screen, &used, display_width(word), 1);
        fputs(word, screen->file);
    }
    fprintf(screen->file, "%s\n", screen->coloured && *look ? RESET : "");
}
