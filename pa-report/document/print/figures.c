#include "pa-report/document/print/figures.h"

#include <stdlib.h>

#include "core/util/order.h"
#include "core/util/text.h"

enum { MOST_GROUPS = 4, GROUP_FIGURES = 5 };

bool table_is_of_one_process(const struct table *table)
{
    size_t processes = 0;
    for (size_t row = 0; table && table->places && row < table->row_count; row++)
        processes += table->places[row].kind == PLACE_PROCESS;
    return processes == 1;
}

double figures_least_interest(const struct document *document, size_t count)
{
    AUTO_FREE double *interests = NULL;
    size_t total = 0;
    for (size_t s = 0; s < document->sheet_count; s++) {
        const struct table *table = document->sheets[s].grid;
        if (!table_is_of_one_process(table))
            continue;
        const struct team team = team_of(table);
        for (size_t c = 0; c < table->column_count; c++)
            if (column_is_a_row(table, c))
                *APPEND(interests, total) = team_interest(&team, c);
    }
    if (total)
        qsort(interests, total, sizeof *interests, compare_reals);
    return count < total ? interests[total - 1 - count] : 0;
}

static bool has_value(const struct cell *cell)
{
    return cell->kind == CELL_NUMBER || cell->kind == CELL_TEXT;
}

static struct figure_list new_list(struct arena *arena, const struct table *table, size_t row)
{
    return (struct figure_list){
        .row = row, .columns = arena_allocate(arena, table->column_count, sizeof(size_t))};
}

/* A group's figures where they differ from the process's, and the job's where it has none: the
 * first `most` of them, and all that breach. */
static void add_surroundings(struct arena *arena, struct figures *figures, size_t row, size_t most)
{
    const struct table *table = figures->team.table;
    const struct place *place = &table->places[row];
    struct figure_list list = new_list(arena, table, row);
    char buffers[2][CELL_TEXT_SIZE];
    for (size_t c = 0; c < table->column_count; c++) {
        const struct cell *cell = table_cell(table, row, c);
        const struct cell *own = table_cell(table, figures->team.process, c);
        const bool differs = cell->breached != own->breached ||
                             !same_text(cell_text(cell, buffers[0]), cell_text(own, buffers[1]));
        if (column_is_a_row(table, c) && has_value(cell) && (list.count < most || cell->breached) &&
            (place->kind == PLACE_GROUP ? differs : !has_value(own)))
            list.columns[list.count++] = c;
    }
    list.caption = place->kind == PLACE_GROUP
                       ? arena_format(arena, "All processes on %s", place->name)
                       : "The whole job";
    *APPEND(figures->lists, figures->list_count) = list;
}

static void add_job_and_groups(struct arena *arena, struct figures *figures)
{
    const struct table *table = figures->team.table;
    size_t groups = 0;
    for (size_t row = 0; row < table->row_count; row++)
        groups += table->places[row].kind == PLACE_GROUP;
    for (size_t row = 0, seen = 0; row < table->row_count; row++) {
        const enum place_kind kind = table->places[row].kind;
        if (kind == PLACE_JOB || (kind == PLACE_GROUP && groups == 1))
            add_surroundings(arena, figures, row, SIZE_MAX);
        else if (kind == PLACE_GROUP)
            add_surroundings(arena, figures, row, seen++ < MOST_GROUPS ? GROUP_FIGURES : 0);
    }
    if (groups > 1)
        figures->remark = arena_format(
            arena,
            "The first figures of %zu of %zu core groups, and all breaches; the workbook "
            "has the rest.",
            groups < MOST_GROUPS ? groups : MOST_GROUPS, groups);
}

struct figures *figures_choose(struct arena *arena, const struct table *table,
                               double least_interest)
{
    struct figures *figures = arena_allocate(arena, 1, sizeof *figures);
    figures->team = team_of(table);
    figures->by_thread = new_list(arena, table, figures->team.process);
    struct figure_list together = new_list(arena, table, figures->team.process);
    for (size_t c = 0; c < table->column_count; c++) {
        if (!column_is_a_row(table, c))
            continue;
        const double interest = team_interest(&figures->team, c);
        const bool has_whole = has_value(table_cell(table, figures->team.process, c));
        if (interest > (has_whole ? least_interest : 0)) {
            figures->by_thread.columns[figures->by_thread.count++] = c;
            figures->has_amounts |= column_partner(table, c) != SIZE_MAX;
        } else if (has_whole) {
            together.columns[together.count++] = c;
            figures->is_pooled |= interest > 0;
        }
    }
    together.caption = figures->by_thread.count ? "All threads together" : NULL;
    *APPEND(figures->lists, figures->list_count) = together;
    add_job_and_groups(arena, figures);
    arena_adopt(arena, figures->lists);
    return figures;
}
