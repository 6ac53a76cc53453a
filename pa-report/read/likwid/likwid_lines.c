#include "pa-report/read/likwid/likwid_lines.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "pa-report/read/fields.h"

/* What CSV, or a spreadsheet that saved it, puts around a line's only value. */
static const char PADDING[] = " \t,;|\"";

static char *trimmed_copy(struct arena *arena, const char *start, size_t length, const char *edges)
{
    return trim(memcpy(arena_allocate(arena, length + 1, 1), start, length), edges);
}

bool likwid_parse_cpu(struct arena *arena, const char *heading, struct likwid_cpu *cpu)
{
    const char *rest = heading;
    *cpu = (struct likwid_cpu){"", NO_INDEX, 0};
    if (!take_prefix_any_case(&rest, "HWThread ") && !take_prefix_any_case(&rest, "Core ")) {
        const size_t host_length = strcspn(heading, ":");
        rest += host_length;
        if (!take_prefix(&rest, ":") || !take_small_number(&rest, &cpu->rank) ||
            !take_prefix(&rest, ":"))
            return false;
        cpu->host = trimmed_copy(arena, heading, host_length, BLANKS);
    }
    return take_small_number(&rest, &cpu->number) && !*rest;
}

bool likwid_has_heading(const char *text)
{
    for (const char *at = text; (at = strpbrk(at, "Ee"));) {
        at++;
        if (!take_prefix_any_case(&at, "vent"))
            continue;
        const size_t gap = strspn(at, PADDING);
        const char *rest = at + gap;
        if (strspn(at, " ") == gap || !take_prefix_any_case(&rest, "Counter"))
            continue;
        rest += strspn(rest, PADDING);
        /* The first column is a CPU or a GPU, so it ends in a number. */
        const size_t length = strcspn(rest, ",;|\t\"\n");
        const size_t name_length = strcspn(rest, " :");
        if (name_length < length && isdigit((unsigned char)rest[name_length + 1]))
            return true;
    }
    return false;
}

const char *likwid_cell(const struct likwid_line *line, size_t index)
{
    return index < line->cell_count ? line->cells[index] : "";
}

/* What follows the last bar is no cell, so a torn row comes out short. */
static void split_boxed(struct likwid_line *line)
{
    const char *start = line->text + 1;
    for (const char *bar; (bar = strchr(start, '|')); start = bar + 1)
        *APPEND(line->cells, line->cell_count) =
            trimmed_copy(&line->arena, start, (size_t)(bar - start), BLANKS);
}

/* A line at a time, since the program's output between the tables need not be CSV. */
static void split_csv(struct likwid_line *line)
{
    struct csv_reader *reader = csv_reader_open("", line->text);
    struct csv_record record;
    struct error ignored;
    if (csv_reader_next(reader, &record, &ignored) == CSV_RECORD)
        for (size_t i = 0; i < record.field_count; i++)
            *APPEND(line->cells, line->cell_count) =
                trimmed_copy(&line->arena, record.fields[i], strlen(record.fields[i]), BLANKS);
    csv_reader_close(reader);
    /* LIKWID pads its rows, so what stands after the padding is somebody's note. */
    const size_t count = line->cell_count;
    if (count > 2 && !*line->cells[count - 2] && field_is_note(line->cells[count - 1]))
        for (line->cell_count--; line->cell_count && !*line->cells[line->cell_count - 1];)
            line->cell_count--;
}

static const char *joined_cells(struct likwid_line *line, size_t first, size_t end)
{
    struct text text = {0};
    for (size_t i = first; i < end; i++)
        text_add_item(&text, ",", line->cells[i]);
    return arena_adopt(&line->arena, text_take(&text));
}

/* What a CSV title has before the group's cell. As LIKWID wrote it, blanks after commas stay. */
static const char *region_cell(struct likwid_line *line, size_t group_cell)
{
    const char *start = line->text;
    if (!take_prefix_any_case(&start, "TABLE,") || *start == '"')
        return joined_cells(line, 1, group_cell);
    const char *end = strstr(start, line->cells[group_cell]);
    return trimmed_copy(&line->arena, start, end ? (size_t)(end - start) : 0, ", ");
}

/* TABLE,[Region NAME,]Group 1 Raw,GROUP,ROWS. LIKWID quotes nothing, so both names may be split. */
static enum likwid_line_kind read_csv_title(struct likwid_line *line)
{
    for (size_t i = 1; i < line->cell_count; i++) {
        const char *rest = line->cells[i];
        if (!take_prefix_any_case(&rest, "Group ") || !take_small_number(&rest, &line->title.group))
            continue;
        const char *rows = line->cells[line->cell_count - 1];
        const char *region = region_cell(line, i);
        take_small_number(&rows, &line->title.row_count);
        line->title.region = take_prefix_any_case(&region, "Region ") ? region : NULL;
        line->title.group_name = joined_cells(line, i + 1, line->cell_count - 1);
        return same_text_any_case(rest, " Raw") ? LIKWID_LINE_TITLE : LIKWID_LINE_LATER_TITLE;
    }
    return LIKWID_LINE_OTHER;
}

/* "Group 1: NAME", or LIKWID 4.0's "Group 1 NAME: Region REGION". */
static bool read_group_title(struct likwid_line *line, const char *rest)
{
    if (!take_prefix(&rest, "Group ") || !take_small_number(&rest, &line->title.group))
        return false;
    const char *region = strstr(rest, ": Region ");
    if (region && *rest == ' ') {
        line->title.region = region + strlen(": Region ");
        line->title.group_name = trimmed_copy(&line->arena, rest, (size_t)(region - rest), BLANKS);
        return true;
    }
    line->title.group_name = take_prefix(&rest, ": ") ? rest : NULL;
    return line->title.group_name != NULL;
}

static bool read_text_title(struct likwid_line *line)
{
    const char *rest = line->text;
    /* likwid-mpirun gives the region and the group a line each. */
    if (take_prefix(&rest, "Region: ") || take_prefix(&rest, "Region,")) {
        line->title.region = trimmed_copy(&line->arena, rest, strlen(rest), " ,");
        return true;
    }
    if (take_prefix(&rest, "Group: ") || take_prefix(&rest, "Group,"))
        return take_small_number(&rest, &line->title.group) && !rest[strspn(rest, ",")];
    if (!take_prefix(&rest, "Region "))
        return read_group_title(line, rest);
    const char *last = NULL;
    for (const char *at = rest; (at = strstr(at, ", Group ")); at++)
        last = at;
    if (!last || !read_group_title(line, last + strlen(", ")))
        return false;
    line->title.region = trimmed_copy(&line->arena, rest, (size_t)(last - rest), "");
    return true;
}

static enum likwid_line_kind read_banner(struct likwid_line *line)
{
    static const char *const keys[] = {"CPU name:", "CPU type:", "CPU clock:"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const char *rest = line->text + (*line->text == '"');
        if (take_prefix_any_case(&rest, keys[i])) {
            const char *padding = strstr(rest, ",,");
            line->value = trimmed_copy(&line->arena, rest,
                                       padding ? (size_t)(padding - rest) : strlen(rest), PADDING);
            return (enum likwid_line_kind)(LIKWID_LINE_CPU_NAME + i);
        }
    }
    return LIKWID_LINE_OTHER;
}

static enum likwid_line_kind classify_cells(struct likwid_line *line)
{
    const char *first = likwid_cell(line, 0);
    if (same_text_any_case(first, "Region Info"))
        return LIKWID_LINE_INFO_HEADING;
    if (same_text_any_case(first, "Event"))
        return LIKWID_LINE_EVENT_HEADING;
    if (same_text_any_case(first, "Metric"))
        return LIKWID_LINE_METRIC_HEADING;
    if (same_text_any_case(first, "STRUCT"))
        return LIKWID_LINE_CSV_BANNER;
    return same_text_any_case(first, "TABLE") ? read_csv_title(line) : LIKWID_LINE_OTHER;
}

static enum likwid_line_kind classify(struct likwid_line *line)
{
    enum { SHORTEST_RULE = 20 };
    const char *text = line->text;
    if (!text[strspn(text, PADDING)])
        return LIKWID_LINE_BLANK;
    if (starts_with(text, "+-") && !text[strspn(text, "+-")])
        return LIKWID_LINE_BORDER;
    if (strspn(text + (*text == '"'), "-") >= SHORTEST_RULE)
        return LIKWID_LINE_RULE;
    const enum likwid_line_kind banner = read_banner(line);
    if (banner != LIKWID_LINE_OTHER)
        return banner;
    if (read_text_title(line))
        return LIKWID_LINE_TITLE;
    if (line->is_boxed)
        split_boxed(line);
    else
        split_csv(line);
    return classify_cells(line);
}

static void forget_line(struct likwid_line *line)
{
    arena_free(&line->arena);
    free(line->cells);
    *line = (struct likwid_line){.cursor = line->cursor};
}

void likwid_line_free(struct likwid_line *line)
{
    forget_line(line);
    line_cursor_free(&line->cursor);
}

bool likwid_line_next(struct likwid_line *line)
{
    forget_line(line);
    if (!line_next(&line->cursor)) {
        likwid_line_free(line);
        return false;
    }
    line->text = trim(line->cursor.line.data, BLANKS);
    line->is_boxed = *line->text == '|';
    line->kind = classify(line);
    return true;
}
