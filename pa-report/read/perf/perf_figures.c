/* A share weighs as much as the cycles that it is a share of, on its row and type of core. */
#include "pa-report/read/perf/perf_figures.h"

#include <math.h>
#include <stdlib.h>

#include "core/util/text.h"
#include "pa-report/read/printed_figures.h"

/* Of a row's cycles. The figure of types of core that had less cannot stand for the row. */
static const double LEAST_COVERED = 0.75;

struct merged_figure {
    const struct perf_figure *first;
    uint32_t row;
    uint32_t types; /* a bit for each that is in it */
    double sum;
    double weight;
};

struct merger {
    const struct perf_source *source;
    struct number_set stamps;
    struct number_set sites;    /* a place and a cgroup */
    struct number_set row_keys; /* a stamp and a site */
    uint32_t *rows;             /* for each of those */
    struct names types;         /* of core; the first is "", for all of them */
    double *cycles;             /* MOST_TYPES for each row */
    bool has_cycles;
    struct names names;
    struct number_set keys; /* a row and a name */
    struct merged_figure *merged;
    size_t merged_count;
};

enum { MOST_TYPES = 8 };

static bool counts_cycles(const struct perf_event *event)
{
    return word_index(event->name,
                      WORDS("cycles", "cpu-cycles", "cpu_cycles", "cpu_clk_unhalted.thread",
                            "cpu_clk_unhalted.core", "ls_not_halted_cyc")) >= 0;
}

static uint64_t row_key(struct merger *merger, uint64_t stamp_ns, uint32_t place, uint32_t cgroup)
{
    return number_pair(number_set_add(&merger->stamps, stamp_ns),
                       number_set_add(&merger->sites, number_pair(cgroup, place)));
}

/* NO_INDEX if it has none. */
static uint32_t row_of(struct merger *merger, const struct perf_figure *figure)
{
    const uint32_t key = number_set_find(
        &merger->row_keys, row_key(merger, figure->stamp_ns, figure->place, figure->cgroup));
    return key == NO_INDEX ? NO_INDEX : merger->rows[key];
}

static void index_rows(struct merger *merger)
{
    const struct perf_source *source = merger->source;
    names_add(&merger->types, "");
    for (size_t i = 0; i < source->block->count; i++) {
        const struct perf_count *count = &source->block->counts[i];
        const struct perf_event *event = &source->series->items[count->series].event;
        const uint32_t row = source->rows->of_counts[i];
        if (row == NO_INDEX)
            continue;
        const uint64_t key = row_key(merger, count->line.stamp_ns, count->place, count->cgroup);
        merger->rows[number_set_add(&merger->row_keys, key)] = row;
        const uint32_t type = event->is_core_type ? names_add(&merger->types, event->pmu) : 0;
        double *cycles = &merger->cycles[(size_t)row * MOST_TYPES];
        if (type >= MOST_TYPES || count->line.state != PERF_COUNTED || cycles[type] > 0 ||
            !counts_cycles(event))
            continue;
        cycles[type] = (double)count->line.value;
        cycles[0] += type ? cycles[type] : 0;
        merger->has_cycles = true;
    }
}

static double weight_of(const struct merger *merger, uint32_t row, uint32_t type)
{
    const uint64_t elapsed = merger->source->rows->items[row].elapsed_ns;
    if (merger->has_cycles)
        return merger->cycles[(size_t)row * MOST_TYPES + type];
    /* Without cycles, nothing says how much ran on one of several types. */
    if (type && merger->types.count > 2)
        return 0;
    return elapsed ? (double)elapsed : PRINTED_PLAIN_WEIGHT;
}

/* 0 for a PMU that is no type of core. */
static uint32_t type_of(const struct merger *merger, const char *pmu)
{
    const uint32_t type = names_find(&merger->types, pmu);
    return type < MOST_TYPES ? type : 0;
}

static void merge(struct merger *merger, const struct perf_figure *figure, uint32_t row)
{
    const uint32_t type = type_of(merger, figure->pmu);
    const uint32_t index =
        number_set_add(&merger->keys, number_pair(row, names_add(&merger->names, figure->name)));
    if (index == merger->merged_count)
        *APPEND(merger->merged, merger->merged_count) =
            (struct merged_figure){figure, row, 0, 0, 0};
    struct merged_figure *merged = &merger->merged[index];
    if (merged->types & (type ? 1U | 1U << type : ~0U))
        return;
    merged->types |= 1U << type;
    merged->sum += fmax(0, figure->value) * weight_of(merger, row, type);
    merged->weight += weight_of(merger, row, type);
}

static bool record_merged(const struct merger *merger, const size_t *grid_rows,
                          struct count_grid *grid, struct error *error)
{
    const struct perf_block *block = merger->source->block;
    const bool is_unweighted = !merger->has_cycles && merger->source->rows->place_count > 1;
    enum basis basis = is_unweighted ? BASIS_ESTIMATED : BASIS_MEASURED;
    for (size_t i = 0; basis == BASIS_MEASURED && i < block->figure_count; i++)
        basis = *block->figures[i].name && block->figures[i].is_scaled ? BASIS_SCALED : basis;
    for (size_t i = 0; i < merger->merged_count; i++) {
        const struct merged_figure *merged = &merger->merged[i];
        const double weight = weight_of(merger, merged->row, 0);
        if (merged->weight < LEAST_COVERED * weight)
            continue;
        printed_add(grid, grid_rows[merged->row], weight,
                    &(struct printed_figure){
                        merged->first->name, merged->first->unit, merged->sum / merged->weight,
                        merged->weight < 0.99 * weight ? BASIS_ESTIMATED : basis});
        if (!grid_check_size(grid, block->count + block->figure_count, merged->first->line_number,
                             error))
            return false;
    }
    if (is_unweighted && merger->merged_count)
        run_note(grid->run, NOTE_WARNING,
                 "no cycles were counted, so a total of perf's shares is a plain mean, in which an "
                 "idle %s weighs as much as a busy one",
                 thread_kind_names[merger->source->rows->kind]);
    return true;
}

bool perf_record_figures(const struct perf_source *source, const size_t *grid_rows,
                         struct count_grid *grid, struct error *error)
{
    const struct perf_block *block = source->block;
    if (!block->figure_count)
        return true;
    struct merger merger = {.source = source,
                            .rows = allocate(block->count, sizeof *merger.rows),
                            .cycles = allocate(source->rows->count * MOST_TYPES, sizeof(double))};
    index_rows(&merger);
    for (size_t i = 0; !merger.has_cycles && i < block->figure_count; i++)
        if (*block->figures[i].name && starts_with(block->figures[i].pmu, "cpu_"))
            names_add(&merger.types, block->figures[i].pmu);
    for (size_t i = 0; i < block->figure_count; i++) {
        const struct perf_figure *figure = &block->figures[i];
        const uint32_t row = row_of(&merger, figure);
        if (row == NO_INDEX || grid_rows[row] == SIZE_MAX || isnan(figure->value))
            continue;
        recording_add_quote(grid->recording, (struct quote){.group = figure->group,
                                                            .name = figure->label,
                                                            .value = figure->value,
                                                            .row = (uint32_t)grid_rows[row]});
        /* A share that has a line of its own does not name its cgroup. */
        if (*figure->name && !*source->rows->items[row].cgroup)
            merge(&merger, figure, row);
    }
    if (merger.merged_count && !merger.has_cycles && merger.types.count > 2)
        run_note(grid->run, NOTE_WARNING,
                 "perf's shares are only on the sheet As printed, since no cycles say how much ran "
                 "on each type of core");
    const bool sound = record_merged(&merger, grid_rows, grid, error);
    printed_drop_spoilt(grid);
    number_set_free(&merger.stamps);
    number_set_free(&merger.sites);
    number_set_free(&merger.row_keys);
    number_set_free(&merger.keys);
    names_free(&merger.types);
    names_free(&merger.names);
    free(merger.rows);
    free(merger.cycles);
    free(merger.merged);
    return sound;
}
