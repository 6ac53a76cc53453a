#include "pa-report/document/run/report_sheet.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/util/order.h"
#include "core/util/text.h"
#include "pa-report/analyse/judge/absence.h"
#include "pa-report/document/lookup.h"
#include "pa-report/document/parts/chart_builder.h"

/* Each place of each view is stored in the workbook. */
enum { MOST_REGIONS = 50, MOST_PLACES = 1200, MOST_MEMBERS = MOST_VIEW_PLACES - 1 };

static const char SLOWEST[] = "slowest";

bool report_sheet_is_wanted(const struct composer *composer, const struct sheet_plan *plan)
{
    if (!composer->budget->has_lookups)
        return false;
    for (size_t s = 0; s < plan->section_count; s++)
        for (size_t i = 0; i < plan->sections[s].count; i++)
            if (composer->template->is_shown[plan->sections[s].metrics[i]] &&
                absence_has_values(composer->analysis, plan->sections[s].metrics[i]))
                return true;
    return false;
}

static const char *process_text(const struct composer *composer, uint32_t row)
{
    const struct row *key = &composer->joined->rows[row];
    const char *name = key->kind == ROW_JOB ? "all" : process_name(composer->joined, key->process);
    return name ? name : arena_format(composer->arena, "%" PRIu32, key->process);
}

static const char *member_label(const struct composer *composer, uint32_t row)
{
    const struct row *key = &composer->joined->rows[row];
    if (key->kind != ROW_THREAD)
        return arena_format(composer->arena, "Process %s", process_text(composer, row));
    const struct thread *thread = &composer->joined->threads[key->item];
    return as_capitalised(composer, arena_format(composer->arena, "%s %" PRIu32,
                                                 thread->role == ROLE_HELPER
                                                     ? thread_role_names[ROLE_HELPER]
                                                     : thread_kind_names[thread->kind],
                                                 thread->number));
}

/* Of more than fit, some from the busiest to the least busy. */
static size_t thin_out(const struct composer *composer, uint32_t total, uint32_t *rows,
                       size_t count)
{
    if (count <= MOST_MEMBERS)
        return count;
    const struct model_roles *roles = &composer->model->roles;
    const bool has_busy = !isnan(analysis_value(composer->analysis, roles->busy, total));
    sort_rows_by(composer, has_busy ? roles->busy : roles->time, rows, count);
    for (size_t i = 0; i < MOST_MEMBERS; i++)
        rows[i] = rows[evenly_spaced(i, MOST_MEMBERS, count)];
    qsort(rows, MOST_MEMBERS, sizeof *rows, compare_indices);
    return MOST_MEMBERS;
}

/* A process beside its threads, or the job beside its processes. */
static struct view view_of(const struct composer *composer, uint32_t total)
{
    const struct row *keys = composer->joined->rows;
    const bool is_job = keys[total].kind == ROW_JOB;
    const size_t end = analysis_row_end(composer->analysis, total);
    AUTO_FREE uint32_t *members = allocate(end - total, sizeof *members);
    size_t all = 0;
    size_t shown = 0;
    for (uint32_t row = total + 1; row < end; row++) {
        if (keys[row].kind != (is_job ? ROW_PROCESS : ROW_THREAD))
            continue;
        all++;
        if (composer->shown[row])
            members[shown++] = row;
    }
    const size_t count = thin_out(composer, total, members, shown);
    struct view view = {.region = region_name(composer, keys[total].region),
                        .process = process_text(composer, total),
                        .places = {total},
                        .labels = {is_job ? "Job" : "Process"},
                        .place_count = 1 + count};
    for (size_t i = 0; i < count; i++) {
        view.places[1 + i] = members[i];
        view.labels[1 + i] = member_label(composer, members[i]);
    }
    const char *whole = is_job ? "The whole job" : member_label(composer, total);
    const char *members_name = is_job ? "processes" : "threads";
    view.caption =
        count == all
            ? arena_format(composer->arena, "%s, beside %s of its %s.", whole,
                           all ? "each" : "none", members_name)
            : arena_format(composer->arena, "%s, beside %zu of its %zu %s%s.", whole, count, all,
                           members_name,
                           count < shown ? ", evenly spaced from the busiest to the least busy"
                                         : "; the workbook's row budget leaves out the others");
    return view;
}

static bool is_total(const struct composer *composer, uint32_t row)
{
    const enum row_kind kind = composer->joined->rows[row].kind;
    return composer->shown[row] && (kind == ROW_JOB || kind == ROW_PROCESS);
}

static void list_choices(const struct composer *composer, struct lookup *lookup, bool has_slowest)
{
    const struct row *keys = composer->joined->rows;
    AUTO(names_free) struct names seen = {0};
    AUTO_FREE uint32_t *ranks = allocate(lookup->view_count, sizeof *ranks);
    size_t rank_count = 0;
    lookup->regions = arena_allocate(composer->arena, lookup->view_count, sizeof(char *));
    lookup->processes = arena_allocate(composer->arena, lookup->view_count + 1, sizeof(char *));
    for (size_t i = 0; i < lookup->view_count; i++) {
        if (names_add(&seen, lookup->views[i].region) == lookup->region_count)
            lookup->regions[lookup->region_count++] = lookup->views[i].region;
        ranks[rank_count++] = keys[lookup->views[i].places[0]].process;
    }
    if (has_slowest)
        lookup->processes[lookup->process_count++] = SLOWEST;
    qsort(ranks, rank_count, sizeof *ranks, compare_indices);
    for (size_t i = 0; i < rank_count; i++) {
        if (i && ranks[i] == ranks[i - 1])
            continue;
        size_t view = 0;
        while (keys[lookup->views[view].places[0]].process != ranks[i])
            view++;
        lookup->processes[lookup->process_count++] =
            process_text(composer, lookup->views[view].places[0]);
    }
}

/* First each region's slowest process, or else its total; then what else the sheets have. Returns
 * whether all of the run can be chosen. */
static bool choose_views(const struct composer *composer, struct lookup *lookup)
{
    const size_t regions =
        composer->region_count < MOST_REGIONS ? composer->region_count : MOST_REGIONS;
    bool is_whole = regions == composer->region_count && !composer->rows_left_out;
    size_t places = 0;
    for (int round = 0; round < 2; round++) {
        for (size_t r = 0; r < regions; r++) {
            const uint32_t region = composer->regions[r];
            const uint32_t slowest = slowest_process_row(composer, region);
            const size_t end = analysis_region_end(composer->analysis, region);
            for (uint32_t row = composer->analysis->job_rows[region]; row < end; row++) {
                if (!is_total(composer, row) || (row == slowest) != (round == 0))
                    continue;
                if (places >= MOST_PLACES) {
                    is_whole = false;
                    break;
                }
                const struct view view = view_of(composer, row);
                *APPEND(lookup->views, lookup->view_count) = view;
                places += view.place_count;
                if (view.place_count > lookup->most_places)
                    lookup->most_places = view.place_count;
            }
        }
    }
    return is_whole;
}

/* Where regions differ in the processes that they offer, one choice must suit them all. */
static void offer_slowest(const struct composer *composer, struct lookup *lookup)
{
    const size_t count = lookup->view_count;
    for (size_t i = 0; i < count; i++) {
        const struct view view = lookup->views[i];
        const uint32_t region = composer->joined->rows[view.places[0]].region;
        if (view.places[0] != slowest_process_row(composer, region))
            return;
        *APPEND(lookup->views, lookup->view_count) = view;
        lookup->views[i].process = SLOWEST;
    }
}

static bool find_column(const struct composer *composer, uint32_t metric, struct grid_column *found)
{
    const struct placement *placement = &composer->placements[metric];
    *found = (struct grid_column){placement->sheet, placement->column};
    return placement->sheet != NULL;
}

/* A part of a tree that is nowhere more than 0 would only take a line. */
static bool says_something(struct grid_column source)
{
    const struct table *table = source.sheet->grid;
    for (size_t row = 0; row < table->row_count; row++) {
        const struct cell *cell = table_cell(table, row, source.column);
        if (table->places[row].kind != PLACE_GROUP &&
            (cell->kind == CELL_TEXT ||
             (cell->kind == CELL_NUMBER &&
              (cell->number != 0 || !table->columns[source.column].node))))
            return true;
    }
    return false;
}

static void choose_lines(const struct composer *composer, const struct sheet_plan *plan,
                         struct lookup *lookup)
{
    struct grid_column source;
    for (const struct metric_list *section = plan->sections;
         section < plan->sections + plan->section_count; section++)
        for (size_t i = 0; i < section->count; i++)
            if (find_column(composer, section->metrics[i], &source) && says_something(source))
                *APPEND(lookup->lines, lookup->line_count) = (struct lookup_line){
                    section->title, metric_label(composer, section->metrics[i]), source};
    arena_adopt(composer->arena, lookup->lines);
}

/* Its series must suit every view, so it is made of all their places, and then cut to the first's.
 */
static void add_chart(const struct composer *composer, const struct chart_plan *plan,
                      struct lookup *lookup)
{
    struct chart_builder builder = {.composer = composer, .plan = plan, .keeps_thin_series = true};
    const struct view *first = lookup->views;
    for (const struct view *view = first; view < first + lookup->view_count; view++)
        for (size_t i = 0; i < (view == first ? lookup->most_places : view->place_count); i++)
            chart_add_row(&builder, view->places[i < view->place_count ? i : 0],
                          i < view->place_count ? view->labels[i] : "");
    struct sheet holder = {0};
    chart_finish_bars(&builder, &holder);
    struct chart *chart = holder.block_count ? holder.blocks->chart : NULL;
    free(holder.blocks);
    if (!chart)
        return;
    chart->bar_count = lookup->most_places;
    lookup->chart_sources =
        arena_allocate(composer->arena, chart->series_count, sizeof *lookup->chart_sources);
    for (size_t s = 0; s < chart->series_count; s++) {
        if (!find_column(composer, chart->series[s].metric, &lookup->chart_sources[s]))
            return;
        for (size_t bar = first->place_count; bar < chart->bar_count; bar++)
            chart->series[s].values[bar] = NAN;
    }
    chart->axis_end = 0;
    lookup->chart = chart;
}

void compose_report_sheet(struct composer *composer, const struct sheet_plan *plan,
                          struct sheet *sheet)
{
    struct lookup *lookup = arena_allocate(composer->arena, 1, sizeof *lookup);
    const bool is_whole = choose_views(composer, lookup);
    const bool has_slowest = !is_whole && composer->joined->process_count > 1;
    if (has_slowest)
        offer_slowest(composer, lookup);
    arena_adopt(composer->arena, lookup->views);
    list_choices(composer, lookup, has_slowest);
    choose_lines(composer, plan, lookup);
    /* The last that has something to draw: a stand-in follows the chart that it replaces. */
    for (size_t i = plan->chart_count; i-- > 0 && !lookup->chart;) {
        const struct chart_plan *chart = &composer->template->charts[plan->charts[i]];
        if (chart->unless == NO_INDEX || !absence_has_values(composer->analysis, chart->unless))
            add_chart(composer, chart, lookup);
    }
    lookup->no_view = "This sheet has no figures for that process in that region.";
    sheet->title = composer->analysis->run->label;
    sheet->subtitle = plan->about;
    if (!is_whole)
        sheet->subtitle =
            arena_format(composer->arena,
                         "%s To stay small, the lists offer %s%s; pa-report's --region and "
                         "--process give any other.",
                         plan->about,
                         lookup->region_count < composer->region_count
                             ? arena_format(composer->arena, "the longest %zu of %zu regions",
                                            lookup->region_count, composer->region_count)
                             : "every region",
                         has_slowest ? ", but not every process in each" : "");
    sheet->lookup = lookup;
}
