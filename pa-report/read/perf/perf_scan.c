/* Walks a file's lines, and gathers perf's into blocks. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"
#include "pa-report/read/perf/perf_scanner.h"

enum { SAMPLED_BYTES = 16384 };
static const char HEADING[] = "Performance counter stats for ";
static const char STARTED[] = "# started on ";

bool perf_refuse_mixed(const struct perf_file *file, size_t line, const char *sign,
                       struct error *error)
{
    return FAIL(error,
                "%s:%zu: %s: the output of several ranks or processes is interleaved here, or the "
                "file is damaged; give each rank a file, as with perf stat -o perf-rank$RANK.txt",
                file->path, line, sign);
}

static bool refuse(const struct scanner *scanner, const char *sign)
{
    return perf_refuse_mixed(scanner->file, scanner->cursor.number, sign, scanner->error);
}

static const char *find_heading(const char *text)
{
    const char *found = strstr(text, HEADING);
    const char *target = found ? found + strlen(HEADING) : "";
    return *target == '\'' || starts_with(target, "process id") || starts_with(target, "thread id")
               ? found
               : NULL;
}

static bool is_interval_heading(const char *text)
{
    return *text == '#' && starts_with(skip_blanks(text + 1), "time ");
}

static struct perf_block *start_block(struct scanner *scanner, enum perf_style style)
{
    struct perf_block *block = APPEND(scanner->file->blocks, scanner->file->block_count);
    *block = (struct perf_block){.style = style,
                                 .line_number = scanner->cursor.number,
                                 .started = scanner->started ? scanner->started : "",
                                 .follows_start_line = scanner->started != NULL,
                                 .is_system_wide = scanner->saw_system_wide,
                                 .has_interval_heading = scanner->saw_interval_heading};
    scanner->started = NULL;
    scanner->saw_system_wide = scanner->saw_interval_heading = scanner->after_gap = false;
    scanner->broken_line = 0;
    scanner->is_open = true;
    return block;
}

static bool ends_heading(const char *text)
{
    const char *colon = strrchr(text, ':');
    return colon && !*skip_blanks(colon + 1);
}

static bool read_heading(struct scanner *scanner, const char *text, const char *heading)
{
    const struct perf_block *last = last_block(scanner);
    const char *target = heading + strlen(HEADING);
    if (heading != skip_blanks(text) || strstr(target, HEADING))
        return refuse(scanner, "other text, such as a rank's label, shares the heading's line");
    if (scanner->is_open && last->target && !last->count && !last->has_other_lines)
        return refuse(scanner, "a second heading comes before any count");
    struct perf_block *block = start_block(scanner, PERF_TEXT);
    const char *quote = strrchr(target, '\'');
    scanner->in_heading = !ends_heading(target);
    scanner->unfinished++;
    scanner->table.count = 0;
    if (quote && !scanner->in_heading && starts_with(quote, "' ("))
        block->runs = (uint32_t)strtoul(quote + strlen("' ("), NULL, 10);
    const bool is_quoted = *target == '\'';
    const bool is_closed = quote && quote > target && !scanner->in_heading;
    const size_t length = is_closed ? (size_t)(quote - target) + !is_quoted : strlen(target);
    block->target =
        arena_format(&scanner->file->arena, "%.*s", (int)length - is_quoted, target + is_quoted);
    block->is_system_wide =
        same_text(block->target, "system wide") || starts_with(block->target, "CPU(s) ");
    return true;
}

static bool check_unbroken(const struct scanner *scanner)
{
    return !scanner->broken_line ||
           perf_refuse_mixed(scanner->file, scanner->broken_line,
                             "this line starts as a count does but is none", scanner->error);
}

static uint64_t last_stamp(const struct perf_block *block)
{
    return block->count ? block->counts[block->count - 1].line.stamp_ns : 0;
}

static bool read_elapsed(struct scanner *scanner, uint64_t nanoseconds)
{
    struct perf_block *block = last_block(scanner);
    const bool is_awaited = scanner->is_open && block->style == PERF_TEXT && !last_stamp(block);
    if (scanner->unfinished && !(is_awaited && block->target))
        return refuse(scanner, "an earlier block's elapsed time comes after a later block");
    if (!is_awaited)
        return true;
    scanner->unfinished -= block->target != NULL;
    scanner->is_open = false;
    block->has_elapsed = true;
    block->elapsed_ns = nanoseconds;
    return !block->count || check_unbroken(scanner);
}

/* Returns whether it is the line of user or kernel time. */
static bool read_cpu_time(const struct scanner *scanner, const char *text)
{
    struct perf_block *block = last_block(scanner);
    if (!block || !block->has_elapsed)
        return false;
    if (!block->has_user && perf_parse_seconds(text, "user", &block->user_ns))
        return block->has_user = true;
    if (!block->has_kernel && perf_parse_seconds(text, "sys", &block->kernel_ns))
        return block->has_kernel = true;
    return false;
}

static bool continues_block(const struct scanner *scanner, enum perf_style style,
                            const struct perf_line *line)
{
    const struct perf_block *block = last_block(scanner);
    if (!scanner->is_open || block->style != style)
        return false;
    if (!block->count)
        return !line->stamp_ns;
    const enum thread_kind kind = block->counts[0].line.kind;
    const bool is_per_core = (kind == THREAD_CPU && line->kind == THREAD_CORE) ||
                             (kind == THREAD_CORE && line->kind == THREAD_CPU);
    return (kind == line->kind || is_per_core || block->target) &&
           !line->stamp_ns == !last_stamp(block) && line->stamp_ns >= last_stamp(block);
}

bool scanner_add_count(struct scanner *scanner, enum perf_style style, const struct perf_line *line)
{
    struct perf_block *block = last_block(scanner);
    if (!continues_block(scanner, style, line)) {
        /* A second run starts near 0 again; a step back later on is another process's. */
        if (scanner->is_open && line->stamp_ns && line->stamp_ns < last_stamp(block) &&
            line->stamp_ns > block->counts[0].line.stamp_ns / 2 * 3)
            return refuse(scanner, "the time stamps step back");
        block = start_block(scanner, style);
    }
    if (style != PERF_TEXT && block->count && block->counts[0].line.has_running &&
        !line->has_running)
        return LINE_FAIL(&scanner->cursor, scanner->error,
                         "the line ends before its run time; the file looks cut short, so copy "
                         "it again");
    struct perf_file *file = scanner->file;
    struct perf_count *count = APPEND(block->counts, block->count);
    count->line = *line;
    count->line_number = scanner->cursor.number;
    count->event = keep(&file->events, &count->line.event);
    count->place = keep(&file->places, &count->line.place);
    count->cgroup = keep(&file->cgroups, &count->line.cgroup);
    keep(&file->units, &count->line.unit);
    scanner->after_count = true;
    scanner->group_pmu = NULL;
    return check_unbroken(scanner);
}

/* "5 apples" is a count only in the middle of a block. */
static bool is_perfs_own(const struct scanner *scanner, const struct perf_line *line)
{
    const bool in_block = continues_block(scanner, PERF_TEXT, line);
    const bool is_plain = !line->cgroup.length && (!line->unit.length || perf_is_unit(line->unit));
    return line->is_aligned ||
           (is_plain && (line->stamp_ns ? in_block || scanner->saw_interval_heading
                                        : in_block && (!scanner->after_gap || line->has_metric)));
}

static void read_other(struct scanner *scanner, const char *text, bool after_count)
{
    struct perf_block *block = scanner->is_open ? last_block(scanner) : NULL;
    const char *cpuid = strstr(text, "Using CPUID ");
    const char *command = strstr(text, "perf stat ");
    if (after_count && block && block->style == PERF_TEXT && perf_is_continuation(text)) {
        if (!block->counts[block->count - 1].line.has_running)
            perf_read_text_ending(text, &block->counts[block->count - 1].line);
        scanner->after_count = true;
    } else if (block) {
        scanner->after_gap = block->count > 0;
        block->has_other_lines |= *skip_blanks(text) != '\0';
    }
    if (cpuid)
        scanner->file->cpuid =
            arena_format(&scanner->file->arena, "%s", cpuid + strlen("Using CPUID "));
    if (command) {
        const char *option = strstr(command, " -a ");
        const char *program = strstr(command, " -- ");
        scanner->saw_system_wide = option && (!program || option < program);
    }
    scanner->saw_interval_heading |= is_interval_heading(text);
    if (starts_with(text, STARTED)) {
        scanner->started = arena_format(&scanner->file->arena, "%s", text + strlen(STARTED));
        scanner->is_open = false;
    }
}

static enum perf_parse parse_csv(struct scanner *scanner, const char *text, struct perf_line *line)
{
    const enum perf_parse parsed =
        *scanner->separator ? perf_parse_csv(text, scanner->separator, line) : PERF_OTHER;
    char separator[PERF_SEPARATOR_SIZE];
    if (parsed == PERF_COUNT || !perf_find_separator(text, separator))
        return parsed;
    memcpy(scanner->separator, separator, sizeof separator);
    return perf_parse_csv(text, separator, line);
}

/* Among intervals, a line with a stamp and a name but no figure should have been a count. */
static bool is_lost_count(const struct perf_block *block, const char *text)
{
    const char *rest = text;
    uint64_t stamp;
    return block && last_stamp(block) && perf_scan_stamp(&rest, &stamp) && !strchr(rest, '#') &&
           strpbrk(rest, "abcdefghijklmnopqrstuvwxyz");
}

/* A share of 100.00 that was cut to 10 would scale the count. */
static bool ends_inside_share(const char *text, const struct perf_line *line)
{
    const size_t length = strlen(text);
    return line->has_running && !line->has_metric && isdigit((unsigned char)text[length - 1]) &&
           !(isdigit((unsigned char)text[length - 2]) && text[length - 3] == '.');
}

static bool read_count(struct scanner *scanner, const char *text, bool is_ended)
{
    const bool after_count = scanner->after_count;
    const struct perf_block *block = scanner->is_open ? last_block(scanner) : NULL;
    struct perf_line line;
    scanner->after_count = false;
    enum perf_style style = PERF_JSON;
    enum perf_parse parsed = strchr(text, '"') ? perf_parse_json(text, &line) : PERF_OTHER;
    /* A search for a separator is slow, and a line that perf padded as text has none. */
    if (parsed == PERF_OTHER && block && block->style == PERF_TEXT &&
        perf_parse_text(text, &line) == PERF_COUNT && line.is_aligned && is_ended)
        return scanner_add_count(scanner, PERF_TEXT, &line);
    if (parsed == PERF_OTHER) {
        style = PERF_CSV;
        parsed = parse_csv(scanner, text, &line);
    }
    if (parsed == PERF_COUNT && style == PERF_CSV && !is_ended && ends_inside_share(text, &line))
        parsed = PERF_BROKEN;
    if (parsed == PERF_BROKEN &&
        (style == PERF_JSON || line.has_running || (block && block->style == style)))
        return is_ended ? refuse(scanner, "this line starts as a count does but is none")
                        : LINE_FAIL(&scanner->cursor, scanner->error,
                                    "the last line is cut short; copy the file again, or remove "
                                    "the line");
    if (parsed == PERF_COUNT)
        return line.is_summary || scanner_add_count(scanner, style, &line);
    parsed = perf_parse_text(text, &line);
    if (parsed == PERF_COUNT && is_perfs_own(scanner, &line) &&
        (is_ended || line.has_metric || line.has_running || !line.stamp_ns))
        return scanner_add_count(scanner, PERF_TEXT, &line);
    if (parsed == PERF_BROKEN && block && block->target && !scanner->after_gap)
        scanner->broken_line = scanner->cursor.number;
    if (is_ended && is_lost_count(block, text))
        scanner->file->odd_line = scanner->cursor.number;
    if (!is_ended && after_count && *skip_blanks(text) && !perf_is_continuation(text))
        scanner->file->cut_line = scanner->cursor.number;
    read_other(scanner, text, after_count);
    return true;
}

/* A line of the counts or figures, or any other. */
static bool read_body(struct scanner *scanner, const char *text, bool is_ended)
{
    AUTO(text_free) struct text copy = {0};
    struct perf_line key;
    double values[PERF_MOST_COLUMNS];
    if (scanner->table.count && perf_read_table_row(text, &scanner->table, &copy, &key, values)) {
        scanner->file->cut_line = is_ended ? 0 : scanner->cursor.number;
        return !is_ended ||
               scanner_add_table_row(scanner, scanner->table.separator ? PERF_CSV : PERF_TEXT,
                                     &scanner->table, &key, values);
    }
    struct perf_table titles;
    if (perf_read_json_row(text, &titles, &key, values))
        return scanner_add_table_row(scanner, PERF_JSON, &titles, &key, values);
    /* It has the stamp of a table's row, but not its figures. */
    const bool is_odd_row = scanner->table.count && key.stamp_ns;
    const size_t odd_line = scanner->file->odd_line;
    if (!read_count(scanner, text, is_ended))
        return false;
    if (is_odd_row && !scanner_is_on_count(scanner))
        scanner->file->odd_line = scanner->cursor.number;
    if (!(scanner->is_open && last_block(scanner)->count) && perf_opens_figures(text)) {
        perf_read_text_key(text, &key);
        if (!scanner_add_row_of_figures(scanner, PERF_TEXT, &key))
            return false;
    }
    if (scanner_read_figure(scanner, text))
        scanner->file->odd_line = odd_line;
    else if (!scanner->after_count && *text)
        perf_read_table_heading(text, &scanner->table);
    return true;
}

static bool read_line(struct scanner *scanner, const char *text, bool is_ended)
{
    const bool has_words = strchr(skip_blanks(text), ' ') != NULL; /* a line of -x seldom has */
    const char *heading = has_words ? find_heading(text) : NULL;
    uint64_t nanoseconds;
    if (heading)
        return read_heading(scanner, text, heading);
    if (scanner->in_heading) {
        scanner->in_heading = *text && !ends_heading(text);
        return true;
    }
    if (has_words && perf_parse_seconds(text, "time elapsed", &nanoseconds))
        return read_elapsed(scanner, nanoseconds);
    if (read_cpu_time(scanner, text))
        return true;
    if (!is_ended && *text)
        scanner->file->unended_line = scanner->cursor.number;
    return read_body(scanner, text, is_ended);
}

/* Whether the test holds for a line of the text. */
static bool any_line(const char *text, bool (*test)(const char *line, char *separator),
                     char *separator)
{
    struct line_cursor cursor = {.next = text};
    bool found = false;
    while (!found && line_next(&cursor))
        found = cursor.line.length >= strlen("0,,a,0,0") && test(cursor.line.data, separator);
    line_cursor_free(&cursor);
    return found;
}

bool perf_file_scan(struct perf_file *file, const char *text, struct error *error)
{
    struct scanner scanner = {
        .file = file, .error = error, .cursor = {.path = file->path, .next = text}};
    bool sound = true;
    /* Known from the start, so that a damaged first line is noticed too. */
    char *start = must_exist(strndup(text, SAMPLED_BYTES));
    any_line(start, perf_find_separator, scanner.separator);
    free(start);
    for (const char *line; sound && (line = line_next(&scanner.cursor));)
        sound = read_line(&scanner, line, scanner.cursor.is_ended);
    line_cursor_free(&scanner.cursor);
    for (size_t i = 0; i < file->block_count; i++) {
        perf_recover_counts(file, &file->blocks[i]);
        arena_adopt(&file->arena, file->blocks[i].counts);
        arena_adopt(&file->arena, file->blocks[i].figures);
    }
    return sound;
}

static bool is_perf_line(const char *text, char *separator)
{
    struct perf_line line;
    struct perf_table table;
    uint64_t nanoseconds;
    double values[PERF_MOST_COLUMNS];
    return find_heading(text) || perf_opens_figures(text) ||
           perf_read_json_row(text, &table, &line, values) ||
           (perf_read_table_heading(text, &table) && table.is_top_down) ||
           perf_parse_seconds(text, "time elapsed", &nanoseconds) ||
           (*skip_blanks(text) == '{' && perf_parse_json(text, &line) != PERF_OTHER) ||
           perf_find_separator(text, separator) ||
           (perf_parse_text(text, &line) == PERF_COUNT && line.is_aligned &&
            (line.stamp_ns || line.has_metric || line.has_running));
}

bool perf_recognise(const char *text)
{
    char separator[PERF_SEPARATOR_SIZE];
    return any_line(text, is_perf_line, separator);
}

void perf_file_free(struct perf_file *file)
{
    free(file->blocks);
    names_free(&file->events);
    names_free(&file->places);
    names_free(&file->cgroups);
    names_free(&file->units);
    names_free(&file->figure_words);
    arena_free(&file->arena);
}
