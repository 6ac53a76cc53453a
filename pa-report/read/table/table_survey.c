#include "pa-report/read/table/table_survey.h"

#include <ctype.h>
#include <string.h>

#include "core/util/number.h"
#include "pa-report/read/fields.h"
#include "pa-report/read/table/table_labels.h"

struct surveyor {
    const struct plain_table *table;
    const char *path;
    struct arena *arena;
    struct run *run;
    struct table_survey *survey;
    bool *is_time; /* for each name */
};

/* Of the values under one name or one thread. */
struct value_tally {
    size_t values;
    size_t fractions;
    size_t words;
};

bool table_row_is_derived(const struct plain_table *table, const struct table_survey *survey,
                          const struct table_row *row)
{
    for (size_t key = 0; key < ROW_KEY_COUNT; key++)
        if (survey->numbers[key][row->keys[key]] == LABEL_DERIVED)
            return true;
    return row->is_total ||
           (survey->has_threads && !row->keys[KEY_THREAD] &&
            table_is_total(table->labels[KEY_REGION].items[row->keys[KEY_REGION]]));
}

static void count_value(const struct surveyor *surveyor, const struct table_cell *cell,
                        struct value_tally *tally)
{
    const char *text = cell->text == NO_INDEX ? NULL : surveyor->table->texts.items[cell->text];
    if (text && !isdigit((unsigned char)*text) && table_is_missing(text))
        return;
    uint64_t count;
    const enum count_syntax syntax =
        text ? parse_marked_count(text, surveyor->survey->point, &count) : COUNT_OK;
    tally->values++;
    tally->fractions += syntax == COUNT_FRACTION;
    tally->words += syntax == COUNT_NOT_A_NUMBER;
}

/* Where each column is a thread, one of mostly text is none. */
static void find_text_threads(const struct surveyor *surveyor)
{
    const struct plain_table *table = surveyor->table;
    const struct names *titles = &table->labels[KEY_THREAD];
    struct value_tally *tallies = arena_allocate(surveyor->arena, titles->count, sizeof *tallies);
    for (const struct table_row *row = table->rows; row < table->rows + table->row_count; row++)
        count_value(surveyor, &table->cells[row->first_cell], &tallies[row->keys[KEY_THREAD]]);
    for (uint32_t i = 0; i < titles->count; i++) {
        if (2 * tallies[i].words > tallies[i].values) {
            surveyor->survey->numbers[KEY_THREAD][i] = LABEL_DERIVED;
            note_column_left_out(surveyor->run, surveyor->path, titles->items[i], "text");
        }
    }
}

/* A run, pass or region named Total is the sum of the others, if there are any. */
static void find_totals(const struct names *labels, uint32_t *numbers)
{
    bool has_others = false;
    for (uint32_t i = 0; i < labels->count; i++)
        has_others = has_others || (*labels->items[i] && !table_is_grand_total(labels->items[i]));
    for (uint32_t i = 0; has_others && i < labels->count; i++)
        numbers[i] = table_is_grand_total(labels->items[i]) ? LABEL_DERIVED : 0;
}

/* A number such as 12.000 or 2.500 can be read in two ways. */
struct open_cells {
    const struct table_cell *cell[2]; /* the first that is a count, and the first that is a time */
    size_t line[2];
    bool has_ungrouped; /* a count that is long enough for groups has none */
};

static struct open_cells find_open_cells(const struct surveyor *surveyor)
{
    enum { FIRST_GROUPED = 10000 }; /* some countries leave four digits alone */
    const struct plain_table *table = surveyor->table;
    struct open_cells open = {0};
    for (const struct table_row *row = table->rows; row < table->rows + table->row_count; row++) {
        for (size_t i = row->first_cell; i < row->end_cell; i++) {
            const struct table_cell *cell = &table->cells[i];
            const bool is_time = surveyor->is_time[cell->name];
            if (cell->text == NO_INDEX) {
                open.has_ungrouped |= cell->count >= FIRST_GROUPED;
            } else if (!open.cell[is_time] &&
                       table_is_open_number(table->texts.items[cell->text])) {
                open.cell[is_time] = cell;
                open.line[is_time] = row->line;
            }
        }
    }
    return open;
}

/* Where no number shows the mark, a count is whole and a time need not be. That must not make one
 * mark mean both. */
static bool decide_point(const struct surveyor *surveyor, struct error *error)
{
    const struct plain_table *table = surveyor->table;
    const char *marks = table->decimal_marks;
    if (!marks || strlen(marks) == 1) {
        surveyor->survey->point = *(marks ? marks : "");
        return true;
    }
    const struct open_cells open = find_open_cells(surveyor);
    const char *count = open.cell[0] ? table->texts.items[open.cell[0]->text] : NULL;
    const char *time = open.cell[1] ? table->texts.items[open.cell[1]->text] : NULL;
    if (!count && !time)
        return true;
    if (!*marks && (!count || !time || *strpbrk(count, ".,") != *strpbrk(time, ".,")))
        return true;
    if (!*marks && open.has_ungrouped) {
        surveyor->survey->point = *strpbrk(time, ".,");
        return true;
    }
    const bool is_time = !count;
    return FAIL(error,
                "%s:%zu: '%s' for %.60s may have a decimal mark or a digit group, and %s; save the "
                "table without digit groups, and its counts without decimals",
                surveyor->path, open.line[is_time], is_time ? time : count,
                table->names.items[open.cell[is_time]->name],
                *marks ? "other numbers here show both '.' and ',' as the decimal mark"
                       : "no other number here shows which");
}

/* A column of mostly labels or fractions holds no counts. In any other, such a value is an error.
 */
static void find_other_columns(const struct surveyor *surveyor)
{
    const struct plain_table *table = surveyor->table;
    struct value_tally *tallies =
        arena_allocate(surveyor->arena, table->names.count, sizeof *tallies);
    bool has_derived = false;
    for (const struct table_row *row = table->rows; row < table->rows + table->row_count; row++) {
        const bool is_derived = table_row_is_derived(table, surveyor->survey, row);
        has_derived = has_derived || is_derived;
        for (size_t i = row->first_cell; !is_derived && i < row->end_cell; i++)
            if (!surveyor->is_time[table->cells[i].name])
                count_value(surveyor, &table->cells[i], &tallies[table->cells[i].name]);
    }
    for (uint32_t i = 0; i < table->names.count; i++) {
        surveyor->survey->is_left_out[i] = table_is_total(table->names.items[i]);
        has_derived = has_derived || surveyor->survey->is_left_out[i];
    }
    if (has_derived)
        run_note(surveyor->run, NOTE_REMARK, "%s: its totals and means are left out, and made anew",
                 surveyor->path);
    for (uint32_t i = 0; i < table->names.count; i++) {
        const struct value_tally *tally = &tallies[i];
        const size_t words = table->heading.shape == TABLE_ROW_A_THREAD ? tally->words : 0;
        if (surveyor->survey->is_left_out[i] || 2 * (tally->fractions + words) <= tally->values)
            continue;
        surveyor->survey->is_left_out[i] = true;
        note_column_left_out(surveyor->run, surveyor->path, table->names.items[i],
                             tally->fractions > words ? "fractions" : "text");
    }
}

bool table_survey(const struct plain_table *table, const char *path, struct arena *arena,
                  struct run *run, struct table_survey *survey, struct error *error)
{
    const struct surveyor surveyor = {
        table, path, arena, run, survey, arena_allocate(arena, table->names.count, sizeof(bool))};
    *survey = (struct table_survey){.is_left_out =
                                        arena_allocate(arena, table->names.count, sizeof(bool))};
    for (uint32_t i = 0; i < table->names.count; i++) {
        struct table_quantity quantity;
        table_quantity_of(arena, table->names.items[i], "", &quantity);
        surveyor.is_time[i] = quantity.nanoseconds > 0;
    }
    for (size_t key = 0; key < ROW_KEY_COUNT; key++) {
        survey->numbers[key] = arena_allocate(arena, table->labels[key].count, sizeof(uint32_t));
        if (key <= KEY_REGION)
            find_totals(&table->labels[key], survey->numbers[key]);
    }
    if (!decide_point(&surveyor, error))
        return false;
    if (table->heading.shape == TABLE_ROW_AN_EVENT)
        find_text_threads(&surveyor);
    survey->has_threads =
        table_number_labels(&table->labels[KEY_THREAD], survey->point, survey->numbers[KEY_THREAD]);
    survey->has_processes = table_number_labels(&table->labels[KEY_PROCESS], survey->point,
                                                survey->numbers[KEY_PROCESS]);
    find_other_columns(&surveyor);
    return true;
}
