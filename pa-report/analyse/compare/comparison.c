#include "pa-report/analyse/compare/comparison.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"
#include "pa-report/analyse/judge/pass_checks.h"

const char *const significance_names[] = {"unknown", "noise", "real", NULL};

/* In percent. A clock that a timing loop estimated wanders more than a counted one. */
static const double CLOCK_LIMIT = 1;
static const double ESTIMATED_CLOCK_LIMIT = 5;
/* Passes are apart by more than chance if it would part them less often than this. */
static const double CHANCE_LIMIT = 0.05;

const struct standing *comparison_standing(const struct comparison *comparison, uint32_t region,
                                           size_t run)
{
    return &comparison->standings[region * comparison->run_count + run];
}

bool comparison_shares(const struct comparison *comparison, uint32_t region, size_t run)
{
    return comparison_standing(comparison, region, 0)->region != NO_INDEX &&
           comparison_standing(comparison, region, run)->region != NO_INDEX;
}

bool comparison_has_alone(const struct comparison *comparison, uint32_t region, size_t run,
                          size_t other_run)
{
    return comparison_standing(comparison, region, run)->region != NO_INDEX &&
           comparison_standing(comparison, region, other_run)->region == NO_INDEX;
}

const char *comparison_label(const struct comparison *comparison, size_t run)
{
    return comparison->runs[run].analysis->run->label;
}

static bool is_in_a_later_run(const struct comparison *comparison, const char *region)
{
    for (size_t run = 1; run < comparison->run_count; run++)
        if (region_find_shared(&comparison->aliases,
                               &comparison->runs[run].analysis->joined.regions, region) != NO_INDEX)
            return true;
    return false;
}

/* The caller frees it. */
static char *subject_name(struct compared_subject subject)
{
    return subject.process ? format_text("%s of %s", subject.region, subject.process)
                           : copy_text(subject.region);
}

static struct compared_subject subject_of_row(const struct comparison *comparison, size_t run,
                                              size_t row)
{
    const struct joined *joined = &comparison->runs[run].analysis->joined;
    const struct row *key = &joined->rows[row];
    return (struct compared_subject){
        region_shared_name(&comparison->aliases, joined->regions.items[key->region]),
        key->kind == ROW_PROCESS ? process_name(joined, key->process) : NULL};
}

uint32_t comparison_region_of_row(const struct comparison *comparison, size_t run, size_t row)
{
    const struct joined *joined = &comparison->runs[run].analysis->joined;
    const struct compared_subject subject = subject_of_row(comparison, run, row);
    if (joined->rows[row].kind != ROW_JOB && !subject.process)
        return NO_INDEX;
    AUTO_FREE char *name = subject_name(subject);
    return names_find(&comparison->regions, name);
}

static void add_subject(struct comparison *comparison, size_t run, uint32_t row)
{
    if (row == NO_INDEX || !comparison->runs[run].selected[row])
        return;
    const struct compared_subject subject = subject_of_row(comparison, run, row);
    AUTO_FREE char *name = subject_name(subject);
    if (names_add(&comparison->regions, name) == comparison->subject_count)
        *APPEND(comparison->subjects, comparison->subject_count) = subject;
}

enum region_round { ROUND_FOCUS, ROUND_SHARED, ROUND_ANY };

/* People mark the regions that they tune, so the longest shared one of those is in focus. */
static void list_regions(struct comparison *comparison, size_t run, enum region_round round)
{
    const struct analysis *analysis = comparison->runs[run].analysis;
    for (uint32_t i = 0; i < analysis->joined.regions.count; i++) {
        const uint32_t region = analysis->regions_by_time[i];
        const char *name =
            region_shared_name(&comparison->aliases, analysis->joined.regions.items[region]);
        if (round == ROUND_FOCUS && (comparison->subject_count || same_text(name, WHOLE_PROGRAM)))
            continue;
        if (round == ROUND_ANY || is_in_a_later_run(comparison, name))
            add_subject(comparison, run, analysis->job_rows[region]);
    }
}

static void list_named_processes(struct comparison *comparison, size_t run)
{
    const struct analysis *analysis = comparison->runs[run].analysis;
    for (uint32_t rank = 0; rank < analysis->joined.process_names->count; rank++)
        for (uint32_t region = 0; region < analysis->joined.regions.count; region++)
            add_subject(comparison, run, analysis_process_row(analysis, region, rank));
}

static bool leaves_out_a_named_process(const struct compared_run *run)
{
    const struct joined *joined = &run->analysis->joined;
    for (size_t row = 0; joined->process_names->count && row < joined->whole_row_count; row++)
        if (joined->rows[row].kind == ROW_PROCESS && run->selected[joined->rows[row].job_row] &&
            !run->selected[row])
            return true;
    return false;
}

static void pair_regions(struct comparison *comparison)
{
    AUTO_FREE const struct names **regions =
        allocate(comparison->run_count, sizeof(struct names *));
    for (size_t run = 0; run < comparison->run_count; run++)
        regions[run] = &comparison->runs[run].analysis->joined.regions;
    region_aliases_find(&comparison->aliases, regions, comparison->run_count);
}

/* Whoever chooses some systems means those, and not their sum with the others. */
static void list_subjects(struct comparison *comparison)
{
    bool wants_jobs = true;
    bool wants_processes = false;
    for (size_t run = 0; run < comparison->run_count; run++) {
        wants_jobs = wants_jobs && !leaves_out_a_named_process(&comparison->runs[run]);
        wants_processes =
            wants_processes || comparison->runs[run].analysis->joined.process_count > 1;
    }
    if (wants_jobs) {
        list_regions(comparison, 0, ROUND_FOCUS);
        list_regions(comparison, 0, ROUND_SHARED);
    }
    for (size_t run = 0; wants_jobs && run < comparison->run_count; run++)
        list_regions(comparison, run, ROUND_ANY);
    for (size_t run = 0; wants_processes && run < comparison->run_count; run++)
        list_named_processes(comparison, run);
}

/* A socket's row, or a count that names no thread, stands for any number of them. */
static size_t count_workers(const struct analysis *analysis, uint32_t region)
{
    const struct joined *joined = &analysis->joined;
    size_t workers = 0;
    for (size_t row = analysis->job_rows[region]; row < analysis_region_end(analysis, region);
         row++) {
        if (joined->rows[row].kind != ROW_THREAD)
            continue;
        const struct thread *thread = &joined->threads[joined->rows[row].item];
        if (thread->kind >= THREAD_CORE)
            return 0;
        workers += thread->role == ROLE_WORKER;
    }
    return workers;
}

static uint32_t find_subject_row(const struct analysis *analysis, uint32_t region,
                                 const char *process)
{
    if (region == NO_INDEX || !process)
        return region == NO_INDEX ? NO_INDEX : analysis->job_rows[region];
    const uint32_t rank = names_find(analysis->joined.process_names, process);
    return rank == NO_INDEX ? NO_INDEX : analysis_process_row(analysis, region, rank);
}

static struct standing measure(const struct analysis *analysis,
                               const struct region_aliases *aliases,
                               const struct compared_subject *subject)
{
    const uint32_t region = region_find_shared(aliases, &analysis->joined.regions, subject->region);
    const uint32_t row = find_subject_row(analysis, region, subject->process);
    struct standing own = {.region = row == NO_INDEX ? NO_INDEX : region, .row = row};
    own.time = own.shortest = own.longest = own.clock = NAN;
    own.speedup = own.noise = own.speedup_at_equal_clock = own.efficiency = NAN;
    if (own.region == NO_INDEX)
        return own;
    own.time = analysis_value(analysis, analysis->model->roles.time, own.row);
    own.clock = analysis_value(analysis, analysis->model->roles.mean_clock, own.row);
    if (subject->process)
        return own;
    own.workers = count_workers(analysis, own.region);
    const struct pass_figures *figures = pass_checks_figures(analysis, own.region);
    for (size_t p = 0; p < analysis->joined.pass_count; p++) {
        own.shortest = fmin(own.shortest, figures[p].time);
        own.longest = fmax(own.longest, figures[p].time);
        own.timed_passes += isnan(figures[p].time) ? 0 : 1;
    }
    return own;
}

/* Of all orders of two runs' passes, the share in which one run's all come before the other's. */
static double chance_of_parting(size_t first_count, size_t second_count)
{
    double chance = 2;
    for (size_t i = 1; i <= second_count; i++)
        chance *= (double)i / (double)(first_count + i);
    return chance;
}

/* One slow pass in many widens the drift, but cannot make noise of runs that never overlap. */
static void judge_noise(const struct standing *base, struct standing *own)
{
    const double drift = (base->longest - base->shortest) + (own->longest - own->shortest);
    const bool is_known = base->timed_passes > 1 && own->timed_passes > 1;
    const bool apart = own->longest < base->shortest || base->longest < own->shortest;
    own->noise = is_known ? 100 * drift / base->time : NAN;
    if (is_known && apart &&
        chance_of_parting(base->timed_passes, own->timed_passes) < CHANCE_LIMIT)
        own->significance = SIGNIFICANCE_REAL;
    else if ((is_known || drift > 0) && fabs(own->time - base->time) <= drift)
        own->significance = SIGNIFICANCE_NOISE;
    else
        own->significance = is_known ? SIGNIFICANCE_REAL : SIGNIFICANCE_UNKNOWN;
}

static enum basis basis_of(const struct analysis *analysis, uint32_t metric, uint32_t row)
{
    return (enum basis)analysis_metric(analysis, metric)->states[row];
}

/* Only the time on a CPU follows the clock. Waits for memory are taken to follow it too. */
static void set_clock_apart(const struct analysis *baseline, const struct standing *base,
                            const struct analysis *analysis, struct standing *own)
{
    const struct model_roles *roles = &analysis->model->roles;
    const bool is_rough =
        basis_of(baseline, baseline->model->roles.mean_clock, base->row) > BASIS_SCALED ||
        basis_of(analysis, roles->mean_clock, own->row) > BASIS_SCALED;
    if (!(own->clock > 0 && fabs(percent_change(own->clock, base->clock)) >
                                (is_rough ? ESTIMATED_CLOCK_LIMIT : CLOCK_LIMIT)))
        return;
    const double clocked = analysis_value(analysis, roles->clocked_time, own->row);
    own->speedup_at_equal_clock =
        base->time / (own->time + clocked * (own->clock / base->clock - 1));
}

static void compare_region(const struct comparison *comparison, struct standing *standings)
{
    const struct analysis *baseline = comparison->runs[0].analysis;
    const struct standing *base = standings;
    bool scales = false;
    bool is_shared = false;
    for (size_t run = 1; run < comparison->run_count; run++) {
        scales = scales || (standings[run].workers && standings[run].workers != base->workers);
        is_shared = is_shared || standings[run].row != NO_INDEX;
    }
    for (size_t run = 0; is_shared && base->time > 0 && run < comparison->run_count; run++) {
        const struct analysis *analysis = comparison->runs[run].analysis;
        struct standing *own = &standings[run];
        if (!(own->time > 0))
            continue;
        own->speedup = base->time / own->time;
        own->basis = (enum basis)weaker(basis_of(baseline, baseline->model->roles.time, base->row),
                                        basis_of(analysis, analysis->model->roles.time, own->row));
        if (scales && base->workers && own->workers)
            own->efficiency = 100 * own->speedup * (double)base->workers / (double)own->workers;
        if (run) {
            judge_noise(base, own);
            set_clock_apart(baseline, base, analysis, own);
        }
    }
}

struct comparison *comparison_new(const struct compared_run *runs, size_t count,
                                  enum comparison_kind kind)
{
    struct comparison *comparison = allocate(1, sizeof *comparison);
    *comparison = (struct comparison){
        .kind = kind, .runs = allocate(count, sizeof *runs), .run_count = count};
    memcpy(comparison->runs, runs, count * sizeof *runs);
    pair_regions(comparison);
    list_subjects(comparison);
    comparison->findings = allocate(count, sizeof *comparison->findings);
    for (size_t run = 0; kind != COMPARISON_SIDE_BY_SIDE && run < count; run++)
        comparison->findings[run] =
            findings_find(runs[run].analysis, runs[run].selected, runs[run].hot_regions);
    comparison->standings = allocate(comparison->regions.count * count, sizeof(struct standing));
    for (uint32_t region = 0; region < comparison->regions.count; region++) {
        struct standing *standings = &comparison->standings[region * count];
        for (size_t run = 0; run < count; run++)
            standings[run] =
                measure(runs[run].analysis, &comparison->aliases, &comparison->subjects[region]);
        if (kind == COMPARISON_OF_SPEED)
            compare_region(comparison, standings);
    }
    return comparison;
}

void comparison_free(struct comparison *comparison)
{
    if (!comparison)
        return;
    for (size_t run = 0; run < comparison->run_count; run++)
        findings_free(&comparison->findings[run]);
    free(comparison->findings);
    free(comparison->subjects);
    names_free(&comparison->regions);
    region_aliases_free(&comparison->aliases);
    free(comparison->standings);
    free(comparison->runs);
    free(comparison);
}
