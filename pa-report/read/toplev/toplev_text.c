/* toplev's text: [STAMP] [PLACE] AREA NODE[:] and then the unit and the value in either order, as
 * versions differ, with marks, "[MULTIPLEX%]" and "+- SPREAD" among them. */
#include <ctype.h>
#include <math.h>

#include "core/util/number.h"
#include "core/util/text.h"
#include "pa-report/read/line_cursor.h"
#include "pa-report/read/toplev/toplev_row.h"

enum { LONGEST_LINE = 400 };

static bool is_area(const char *word)
{
    static const char *const areas[] = {"FE", "BAD", "BE", "RET", "Info", "Bottleneck"};
    for (size_t i = 0; i < COUNT_OF(areas); i++)
        if (starts_with(word, areas[i]) && strchr("/._", word[strlen(areas[i])]))
            return !strstr(word, "_Bound");
    return false;
}

/* The area is missing where a node has none, or where someone has trimmed the lines. */
static bool is_known_node(const char *word)
{
    return strstr(word, "_Bound") || starts_with_any(word, WORDS("Bad_Speculation", "Retiring")) ||
           word_index(word, WORDS("MUX", "Time", "Frequency", "CPU_Utilization")) >= 0;
}

static bool is_place(const char *word)
{
    const char *number = word + strspn(word, "SCPUT");
    return (number > word && isdigit((unsigned char)*number)) ||
           word_index(word, WORDS("core", "atom")) >= 0;
}

/* A share has one or two decimals, and any other number may have the locale's groups. */
static bool read_number(char *word, double *value)
{
    char *comma = strchr(word, ',');
    if (comma && (strchr(word, '.') || strspn(comma + 1, DIGITS) == 3))
        for (; comma; comma = strchr(comma, ','))
            memmove(comma, comma + 1, strlen(comma));
    *value = NAN;
    return same_text(word, "nan") || parse_saved_real(word, value);
}

static char *next_word(char **rest)
{
    return strtok_r(NULL, BLANKS, rest);
}

/* Takes "[33.3%]" out of the line. */
static double take_multiplex(char *line)
{
    char *open = strchr(line, '[');
    char *close = open ? strchr(open, ']') : NULL;
    double running = 100;
    if (!close)
        return running;
    *close = '\0';
    const bool is_share = parse_saved_real(trim(open + 1, " %"), &running);
    memset(open, ' ', (size_t)(close - open) + 1);
    return is_share ? running : 100;
}

static enum toplev_line read_figure(struct arena *arena, char **rest, struct toplev_row *row)
{
    struct text unit = {0};
    size_t numbers = 0;
    for (char *word; (word = next_word(rest));) {
        double value;
        const bool has_sign = isdigit((unsigned char)*word) && strchr(word, '%');
        if (same_text(word, "+-"))
            next_word(rest);
        else if (read_number(trim(word, has_sign ? "%<=?*" : "<=?*"), &value))
            row->value = numbers++ ? row->value : value;
        else if ((isalpha((unsigned char)*word) || *word == '%') && !same_text(word, "below"))
            text_add_item(&unit, " ", word);
        if (has_sign)
            text_add_item(&unit, " ", "%");
    }
    row->unit = arena_adopt(arena, text_take(&unit));
    return numbers > 1 ? TOPLEV_COLUMNS : numbers ? TOPLEV_ROW : TOPLEV_OTHER;
}

enum toplev_line toplev_read_text(struct arena *arena, const char *line, struct toplev_row *row)
{
    /* A tab starts a node's description. */
    if (*line == '\t' || strnlen(line, LONGEST_LINE) == LONGEST_LINE)
        return TOPLEV_OTHER;
    char *copy = arena_format(arena, "%s", line);
    char *rest = NULL;
    *row = (struct toplev_row){.place = "", .running = take_multiplex(copy)};
    char *word = strtok_r(copy, BLANKS, &rest);
    row->has_stamp = word && isdigit((unsigned char)*word) && parse_saved_real(word, &row->stamp);
    word = row->has_stamp ? next_word(&rest) : word;
    for (; word && is_place(word); word = next_word(&rest))
        row->place = *row->place ? arena_format(arena, "%s %s", row->place, word) : word;
    const bool has_area = word && is_area(word);
    word = has_area ? next_word(&rest) : word;
    if (!word || !(isalpha((unsigned char)*word) || *word == '.') ||
        (!has_area && !is_known_node(word)))
        return TOPLEV_OTHER;
    row->node = trim(word, ":");
    const enum toplev_line kind = read_figure(arena, &rest, row);
    /* A sentence may start with a node's name too. */
    return has_area || word_index(row->unit, WORDS("%", "% Slots", "% Stalls", "% Clocks",
                                                   "Seconds", "CoreMetric", "Metric")) >= 0
               ? kind
               : TOPLEV_OTHER;
}
