/* Adds the figures of a line to the block that is open. */
#include <ctype.h>

#include "core/util/text.h"
#include "pa-report/read/perf/perf_event.h"
#include "pa-report/read/perf/perf_scanner.h"

static const char *keep_word(const struct scanner *scanner, struct span word)
{
    keep(&scanner->file->figure_words, &word);
    return word.start;
}

/* With single blanks between its words. */
static const char *keep_words(const struct scanner *scanner, struct span words)
{
    char tidy[2 * PERF_NAME_SIZE];
    size_t length = 0;
    for (size_t i = 0; i < words.length && length < sizeof tidy; i++)
        if (!isblank((unsigned char)words.start[i]) || (length && tidy[length - 1] != ' '))
            tidy[length++] = (char)(isblank((unsigned char)words.start[i]) ? ' ' : words.start[i]);
    return keep_word(scanner, (struct span){tidy, length - (length && tidy[length - 1] == ' ')});
}

/* Where its line does not say, a figure has the stamp, place and PMU of the count before it. */
static struct perf_figure *add_figure(const struct scanner *scanner, struct span name, double value)
{
    struct perf_block *block = last_block(scanner);
    const struct perf_count *count = &block->counts[block->count - 1];
    const char *event = count->line.event.start;
    const struct span pmu = {event, strchr(event, '/') ? strcspn(event, "/") : 0};
    struct perf_figure *figure = APPEND(block->figures, block->figure_count);
    *figure = (struct perf_figure){.group = scanner->group_pmu ? scanner->group_label
                                            : same_text(event, PERF_TABLE_ROW_EVENT) ? ""
                                                                                     : event,
                                   .name = keep_word(scanner, name),
                                   .unit = "%",
                                   .pmu = scanner->group_pmu ? scanner->group_pmu
                                                             : keep_word(scanner, pmu),
                                   .value = value,
                                   .is_scaled = count->line.coverage < 1 && !scanner->group_pmu,
                                   .stamp_ns = count->line.stamp_ns,
                                   .place = count->place,
                                   .cgroup = count->cgroup,
                                   .line_number = scanner->cursor.number};
    return figure;
}

bool scanner_is_on_count(const struct scanner *scanner)
{
    const struct perf_block *block = last_block(scanner);
    return block && block->count &&
           block->counts[block->count - 1].line_number == scanner->cursor.number;
}

static bool read_comment(const struct scanner *scanner, const char *text,
                         struct perf_comment *comment)
{
    const enum perf_style style = last_block(scanner)->style;
    if (style == PERF_JSON)
        return perf_read_json_comment(text, comment);
    if (style == PERF_CSV)
        return *scanner->separator && perf_read_csv_comment(text, scanner->separator, comment);
    return perf_read_text_comment(text, comment);
}

static void read_key(const struct scanner *scanner, const char *text, struct perf_line *key)
{
    const enum perf_style style = last_block(scanner)->style;
    if (style == PERF_JSON)
        perf_read_json_key(text, key);
    else if (style == PERF_CSV)
        perf_read_csv_key(text, scanner->separator, key);
    else
        perf_read_text_key(text, key);
}

bool scanner_read_figure(struct scanner *scanner, const char *text)
{
    const struct perf_block *block = scanner->is_open ? last_block(scanner) : NULL;
    struct span word;
    double value;
    if (!block || !block->count)
        return false;
    const bool is_count = scanner_is_on_count(scanner);
    struct span label;
    const bool has_label =
        (!is_count || block->count == 1) && perf_find_group_label(text, &label, &word);
    if (has_label) {
        scanner->group_label = keep_words(scanner, label);
        scanner->group_pmu = keep_word(scanner, word);
    }
    const char *figure_text = block->style == PERF_TEXT ? strchr(text, '#') : text;
    if (!figure_text ||
        (is_count && !has_label && !block->counts[block->count - 1].line.has_metric))
        return has_label;
    struct perf_comment comment;
    const bool has_comment = read_comment(scanner, text, &comment);
    const bool is_share = perf_find_percentage(figure_text, &word, &value);
    /* The program may print a # too. */
    if (!is_share &&
        !(has_comment && (block->style != PERF_TEXT || scanner->after_count || scanner->group_pmu)))
        return has_label;
    struct perf_figure *figure =
        is_share ? add_figure(scanner, word, value)
                 : add_figure(scanner, (struct span){0}, perf_figure_value(comment.value));
    figure->label = has_comment ? keep_words(scanner, comment.words) : figure->name;
    if (is_count && !is_share)
        return true;
    struct perf_line key;
    read_key(scanner, text, &key);
    perf_read_text_ending(figure_text, &key);
    figure->is_scaled |= key.coverage < 1;
    figure->stamp_ns = key.stamp_ns ? key.stamp_ns : figure->stamp_ns;
    if (key.place.length && !is_count)
        figure->place = keep(&scanner->file->places, &key.place);
    return true;
}

bool scanner_add_row_of_figures(struct scanner *scanner, enum perf_style style,
                                struct perf_line *key)
{
    key->event = (struct span){PERF_TABLE_ROW_EVENT, strlen(PERF_TABLE_ROW_EVENT)};
    return scanner_add_count(scanner, style, key);
}

bool scanner_add_table_row(struct scanner *scanner, enum perf_style style,
                           const struct perf_table *table, struct perf_line *key,
                           const double *values)
{
    if (!scanner_add_row_of_figures(scanner, style, key))
        return false;
    for (size_t i = 0; i < table->count; i++) {
        const struct perf_column *column = &table->columns[i];
        for (size_t before = 0; before < i; before++)
            if (same_text(table->columns[before].name, column->name))
                return LINE_FAIL(&scanner->cursor, scanner->error,
                                 "the table has %s twice, and does not say for which type of core; "
                                 "run perf stat without --topdown and --metric-only",
                                 column->name);
        struct perf_figure *figure =
            add_figure(scanner, (struct span){column->name, strlen(column->name)}, values[i]);
        AUTO_FREE char *label = format_text("%s%s", column->is_percent ? "% " : "", column->name);
        figure->unit = column->is_percent ? "%" : "ratio";
        figure->label = keep_word(scanner, (struct span){label, strlen(label)});
    }
    return true;
}
