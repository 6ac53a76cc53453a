#include "pa-report/analyse/profile/waits.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "pa-report/analyse/profile/wait_parts.h"

const char *const wait_figure_names[] = {"calls",
                                         "seconds",
                                         "mean_seconds",
                                         "calls_per_million_instructions",
                                         "instructions_lost_per_call",
                                         "share_of_capacity",
                                         "share_of_time",
                                         "waiting_seconds",
                                         "transfer_seconds",
                                         "transfer_share_of_time",
                                         NULL};

struct wait_finder {
    const struct analysis *analysis;
    const bool *selected;
    struct transfer_costs *costs;
    struct waits waits;
    struct number_set sizes;
    struct number_set calls; /* a kind, a routine and a size */
    struct number_set keys;  /* a call and a row */
};

static bool is_listed(const struct wait_finder *finder, size_t row)
{
    const struct row *key = &finder->analysis->joined.rows[row];
    return finder->selected[row] && key->kind != ROW_GROUP && key->interval_ns == 0;
}

/* `bytes` is UINT64_MAX where there is no message. */
static struct wait_line *find_line(struct wait_finder *finder, uint32_t row, enum wait_kind kind,
                                   uint32_t routine, uint64_t bytes)
{
    const uint32_t size = number_set_add(&finder->sizes, bytes);
    const uint32_t call =
        number_set_add(&finder->calls, number_pair(routine, size * WAIT_KIND_COUNT + kind));
    const uint32_t index = number_set_add(&finder->keys, number_pair(call, row));
    if (index == finder->waits.count)
        *APPEND(finder->waits.lines, finder->waits.count) = (struct wait_line){
            .row = row,
            .kind = kind,
            .routine = routine ? finder->analysis->run->code.texts.items[routine] : "",
            .bytes = bytes == UINT64_MAX ? NAN : (double)bytes,
            .measured = true,
            .figures = {[WAIT_FOR_OTHERS] = NAN, [WAIT_TRANSFER] = NAN}};
    return &finder->waits.lines[index];
}

static void add_totals(struct wait_finder *finder, enum wait_kind kind)
{
    const struct analysis *analysis = finder->analysis;
    const struct wait_metrics *metrics = &analysis->model->waits[kind];
    for (uint32_t row = 0; row < analysis->joined.row_count; row++) {
        if (!is_listed(finder, row) || row_role(&analysis->joined, row) == ROLE_HELPER)
            continue;
        struct wait_line *line = find_line(finder, row, kind, 0, UINT64_MAX);
        line->figures[WAIT_SECONDS] = analysis_value(analysis, metrics->time, row);
        line->figures[WAIT_CALLS] = analysis_value(analysis, metrics->calls, row);
        line->measured = !isnan(line->figures[WAIT_SECONDS]);
    }
}

static void add_parts(struct wait_line *line, struct wait_parts parts)
{
    if (isnan(parts.waiting) || !line->measured)
        return;
    line->figures[WAIT_FOR_OTHERS] = fmax(0, line->figures[WAIT_FOR_OTHERS]) + parts.waiting;
    line->figures[WAIT_TRANSFER] = fmax(0, line->figures[WAIT_TRANSFER]) + parts.transfer;
}

static void add_routines(struct wait_finder *finder, const struct recording *recording,
                         const uint32_t *thread_map)
{
    const struct joined *joined = &finder->analysis->joined;
    for (size_t i = 0; i < recording->profile.wait_count; i++) {
        const struct timed_wait *wait = &recording->profile.waits[i];
        const uint32_t region =
            names_find(&joined->regions, recording->regions.items[wait->region]);
        const uint32_t row =
            analysis_thread_row(finder->analysis, region, thread_map[wait->thread]);
        if (row == NO_INDEX || row_role(joined, row) == ROLE_HELPER)
            continue;
        const struct wait_parts parts = wait_parts_of(finder->costs, wait);
        const uint32_t targets[] = {row, joined->rows[row].process_row, joined->rows[row].job_row};
        for (size_t t = 0; t < COUNT_OF(targets); t++) {
            if (!is_listed(finder, targets[t]))
                continue;
            struct wait_line *line =
                find_line(finder, targets[t], wait->kind, wait->routine, wait->bytes);
            line->figures[WAIT_CALLS] += (double)wait->calls;
            line->figures[WAIT_SECONDS] += (double)wait->nanoseconds / 1e9;
            add_parts(line, parts);
            add_parts(find_line(finder, targets[t], wait->kind, 0, UINT64_MAX), parts);
        }
    }
}

static double quotient(double dividend, double divisor)
{
    return divisor > 0 ? dividend / divisor : NAN;
}

/* For each row, the time of its threads that call MPI. While they wait, the rest of their teams
 * idle, so a share of everyone's capacity would understate what a faster MPI gains. */
static double *time_of_mpi_callers(const struct analysis *analysis)
{
    const struct joined *joined = &analysis->joined;
    double *times = allocate(joined->row_count, sizeof *times);
    for (size_t row = 0; row < joined->whole_row_count; row++) {
        const struct row *key = &joined->rows[row];
        if (key->kind != ROW_THREAD || row_role(joined, row) == ROLE_HELPER ||
            !(analysis_value(analysis, analysis->model->waits[WAIT_IN_MPI].calls, row) > 0))
            continue;
        times[row] = analysis_value(analysis, analysis->model->roles.time, row);
        times[key->process_row] += times[row];
        times[key->job_row] += times[row];
    }
    return times;
}

static void derive(const struct analysis *analysis, const double *callers_time,
                   struct wait_line *line)
{
    const struct model_roles *roles = &analysis->model->roles;
    double *figures = line->figures;
    figures[WAIT_MEAN_SECONDS] = quotient(figures[WAIT_SECONDS], figures[WAIT_CALLS]);
    figures[WAIT_CALLS_PER_MILLION] = quotient(
        1e6 * figures[WAIT_CALLS], analysis_value(analysis, roles->useful_work, line->row));
    figures[WAIT_INSTRUCTIONS_LOST] =
        figures[WAIT_MEAN_SECONDS] * analysis_value(analysis, roles->useful_rate, line->row);
    figures[WAIT_SHARE] =
        quotient(100 * figures[WAIT_SECONDS], analysis_value(analysis, roles->capacity, line->row));
    figures[WAIT_SHARE_OF_TIME] = line->kind == WAIT_IN_MPI && callers_time[line->row] > 0
                                      ? 100 * figures[WAIT_SECONDS] / callers_time[line->row]
                                      : figures[WAIT_SHARE];
    if (line->measured && (line->kind != WAIT_IN_MPI || figures[WAIT_SECONDS] == 0)) {
        figures[WAIT_FOR_OTHERS] = figures[WAIT_SECONDS];
        figures[WAIT_TRANSFER] = 0;
    }
    figures[WAIT_TRANSFER_SHARE_OF_TIME] =
        figures[WAIT_TRANSFER] > 0
            ? figures[WAIT_SHARE_OF_TIME] * figures[WAIT_TRANSFER] / figures[WAIT_SECONDS]
            : figures[WAIT_TRANSFER];
}

static int in_order(const void *left, const void *right)
{
    const struct wait_line *a = left;
    const struct wait_line *b = right;
    if (a->row != b->row || a->kind != b->kind)
        return a->row != b->row ? COMPARE(a->row, b->row) : COMPARE(a->kind, b->kind);
    int order = COMPARE(*a->routine != '\0', *b->routine != '\0');
    order = order ? order : COMPARE(b->figures[WAIT_SECONDS], a->figures[WAIT_SECONDS]);
    order = order ? order : strcmp(a->routine, b->routine);
    return order ? order : COMPARE(a->bytes, b->bytes);
}

struct waits waits_find(const struct analysis *analysis, const bool *selected)
{
    struct wait_finder finder = {.analysis = analysis, .selected = selected};
    const struct pass *first = &analysis->joined.passes[0];
    if (!recording_is_own(first->recordings[0]))
        return finder.waits;
    for (enum wait_kind kind = 0; kind < WAIT_KIND_COUNT; kind++)
        add_totals(&finder, kind);
    finder.costs = transfer_costs_new(analysis);
    for (size_t r = 0; r < first->recording_count; r++)
        add_routines(&finder, first->recordings[r], first->thread_maps[r]);
    AUTO_FREE double *callers_time = time_of_mpi_callers(analysis);
    for (size_t i = 0; i < finder.waits.count; i++)
        derive(analysis, callers_time, &finder.waits.lines[i]);
    if (finder.waits.count)
        qsort(finder.waits.lines, finder.waits.count, sizeof *finder.waits.lines, in_order);
    transfer_costs_free(finder.costs);
    number_set_free(&finder.sizes);
    number_set_free(&finder.calls);
    number_set_free(&finder.keys);
    return finder.waits;
}
