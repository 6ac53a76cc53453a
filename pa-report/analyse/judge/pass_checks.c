#include "pa-report/analyse/judge/pass_checks.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/util/text.h"
#include "pa-report/analyse/evaluate/side_task.h"

/* In percent. Instructions repeat far more closely than time does. */
static const double WORK_LIMIT = 2;
static const double THREAD_WORK_LIMIT = 10;
/* The most drift in the published A64FX runs is 58% in one pass of one run, and else 12%. */
static const double OTHER_JOB_FACTOR = 2;
static const double OTHER_JOB_CHANGE = 10;
/* Shorter regions drift by chance. */
static const double SHORTEST_SECONDS = 0.001;
static const double FEWEST_INSTRUCTIONS = 1e5;

enum { MAX_WARNED_REGIONS = 5 };

struct pass_checks {
    struct analysis *analysis;
    const struct values *usual_work;
    uint32_t *moved_regions; /* for each pass, where work moved between threads; else NO_INDEX */
    GThread *task;
};

double percent_change(double value, double reference)
{
    return reference > 0 ? 100 * (value / reference - 1) : NAN;
}

const struct pass_figures *pass_checks_figures(const struct analysis *analysis, uint32_t region)
{
    return &analysis->pass_figures[region * analysis->joined.pass_count];
}

static double job_value(const struct analysis *analysis, struct evaluation *evaluation,
                        uint32_t metric, uint32_t region)
{
    const struct values *values = evaluate_metric(evaluation, metric);
    const uint32_t row = analysis->job_rows[region];
    return is_present(values->states[row]) ? values->numbers[row] : NAN;
}

/* The region in which a thread's share of the work moved in this pass, or NO_INDEX. */
static uint32_t find_moved_work(const struct joined *joined, const struct values *usual,
                                const struct values *work)
{
    for (size_t row = 0; row < joined->whole_row_count; row++) {
        const struct row *key = &joined->rows[row];
        if (key->kind != ROW_THREAD || !is_present(work->states[row]) ||
            work->states[row] != usual->states[row] || usual->numbers[row] < FEWEST_INSTRUCTIONS ||
            usual->numbers[row] < 0.001 * usual->numbers[key->process_row])
            continue;
        if (fabs(percent_change(work->numbers[row], usual->numbers[row])) > THREAD_WORK_LIMIT &&
            fabs(percent_change(work->numbers[key->job_row], usual->numbers[key->job_row])) <=
                WORK_LIMIT)
            return key->region;
    }
    return NO_INDEX;
}

/* It may run beside the analysis, so it has evaluations of its own and adds no note. */
static void *measure_passes(void *argument)
{
    const struct pass_checks *checks = argument;
    const struct analysis *analysis = checks->analysis;
    const struct joined *joined = &analysis->joined;
    const struct model_roles *roles = &analysis->model->roles;
    for (size_t p = 0; p < joined->pass_count; p++) {
        /* A pass of another kind than the first sees no counts, so it has no time and no drift. */
        struct evaluation *alone = evaluation_new(
            joined, analysis->model,
            joined->passes[p].kind == joined->passes[0].kind ? p : joined->pass_count);
        for (uint32_t region = 0; region < joined->regions.count; region++)
            analysis->pass_figures[region * joined->pass_count + p] =
                (struct pass_figures){job_value(analysis, alone, roles->time, region),
                                      job_value(analysis, alone, roles->clock, region),
                                      job_value(analysis, alone, roles->work, region)};
        checks->moved_regions[p] =
            find_moved_work(joined, checks->usual_work, evaluate_metric(alone, roles->work));
        evaluation_free(alone);
    }
    return NULL;
}

struct pass_checks *pass_checks_begin(struct analysis *analysis)
{
    const struct joined *joined = &analysis->joined;
    struct pass_checks *checks = allocate(1, sizeof *checks);
    checks->analysis = analysis;
    checks->usual_work = analysis_metric(analysis, analysis->model->roles.work);
    checks->moved_regions = allocate(joined->pass_count, sizeof *checks->moved_regions);
    analysis->pass_figures =
        allocate(joined->regions.count * joined->pass_count, sizeof(struct pass_figures));
    checks->task = side_task_start(joined->row_count, measure_passes, checks);
    return checks;
}

static void finish_measuring(struct pass_checks *checks)
{
    const struct analysis *analysis = checks->analysis;
    if (checks->task)
        g_thread_join(checks->task);
    else
        measure_passes(checks);
    for (size_t p = 0; p < analysis->joined.pass_count; p++)
        if (checks->moved_regions[p] != NO_INDEX)
            run_note(
                analysis->run, NOTE_WARNING,
                "region '%s': work moved between threads from pass to pass, as under a dynamic "
                "schedule; trust the process's figures rather than a thread's",
                analysis->joined.regions.items[checks->moved_regions[p]]);
    free(checks->moved_regions);
    free(checks);
}

/* The first instruction count among the passes. */
static double usual_work(const struct analysis *analysis, const struct pass_figures *figures)
{
    for (size_t p = 0; p < analysis->joined.pass_count; p++)
        if (!isnan(figures[p].work))
            return figures[p].work;
    return NAN;
}

/* The node of the lowest rank, which does not depend on the order of rows. */
static const char *first_node(const struct pass *pass)
{
    const struct recording *recording = pass->recordings[0];
    const struct recorded_thread *lowest = recording->threads;
    for (size_t i = 1; i < recording->thread_count; i++)
        if (recording->threads[i].process < lowest->process)
            lowest = &recording->threads[i];
    return lowest ? lowest->node : "";
}

/* Start-up and spinning make the whole program vary, so the longest marked region decides.
 * Returns a region that shows another job, or NO_INDEX. */
static uint32_t find_other_job(const struct analysis *analysis, size_t pass, bool other_node)
{
    const struct names *regions = &analysis->joined.regions;
    for (uint32_t i = 0; i < regions->count; i++) {
        const uint32_t region = analysis->regions_by_time[i];
        if (regions->count > 1 && same_text(regions->items[region], WHOLE_PROGRAM))
            continue;
        const struct pass_figures *figures = pass_checks_figures(analysis, region);
        const double longer = fmax(figures[pass].time, figures[0].time);
        const double factor = longer / fmin(figures[pass].time, figures[0].time);
        const double work = fabs(percent_change(figures[pass].work, usual_work(analysis, figures)));
        const double work_ratio = figures[pass].work / usual_work(analysis, figures);
        const bool time_differs = 100 * (factor - 1) > OTHER_JOB_CHANGE;
        const bool differs = fmax(factor, fmax(work_ratio, 1 / work_ratio)) >= OTHER_JOB_FACTOR ||
                             (time_differs && work > 2 * OTHER_JOB_CHANGE) ||
                             (other_node && (time_differs || work > OTHER_JOB_CHANGE));
        return longer >= 10 * SHORTEST_SECONDS && differs ? region : NO_INDEX;
    }
    return NO_INDEX;
}

static bool check_same_job(const struct analysis *analysis, size_t p, bool vouched,
                           struct error *error)
{
    const struct pass *first = &analysis->joined.passes[0];
    const struct pass *pass = &analysis->joined.passes[p];
    const struct recording *recording = pass->recordings[0];
    const bool other_node =
        recording->thread_count && !same_text(first_node(pass), first_node(first));
    /* A run folder's passes carry their job's mark, and a file's groups are of one command. */
    const bool is_marked =
        recording_is_own(recording) ||
        (recording->pass && same_text(recording->path, first->recordings[0]->path));
    const uint32_t region =
        vouched || is_marked ? NO_INDEX : find_other_job(analysis, p, other_node);
    if (region != NO_INDEX) {
        const struct pass_figures *figures = pass_checks_figures(analysis, region);
        const double work = figures[p].work / usual_work(analysis, figures);
        return FAIL(
            error,
            "%s:%" PRIu32 ": this pass looks to be from a different job than %s: region '%s' "
            "takes %.3g s against %.3g s%s%s; report each job on its own, or pass --same-job "
            "if they do belong together",
            recording->path, recording->line, first->recordings[0]->path,
            analysis->joined.regions.items[region], figures[p].time, figures[0].time,
            isnan(work)
                ? ""
                : arena_format(&analysis->run->arena, ", with %.3g times the instructions", work),
            other_node ? ", on another node" : "");
    }
    if (other_node)
        run_note(analysis->run, is_marked ? NOTE_REMARK : NOTE_WARNING,
                 "the passes did not all run on the same nodes%s",
                 is_marked ? "" : "; check that they are of one program and one input");
    return true;
}

struct extreme {
    double change;
    const char *pass;
};

static void keep_extreme(struct extreme *extreme, double change, const struct pass *pass)
{
    if (fabs(change) > fabs(extreme->change))
        *extreme = (struct extreme){change, pass->name};
}

static bool warn_of_region(const struct analysis *analysis, uint32_t region)
{
    const struct joined *joined = &analysis->joined;
    const struct pass_figures *figures = pass_checks_figures(analysis, region);
    const char *name = joined->regions.items[region];
    const double work_reference = usual_work(analysis, figures);
    struct extreme time = {0};
    struct extreme work = {0};
    struct extreme clock = {0};
    double slowest_later = 0;
    for (size_t p = 1; p < joined->pass_count; p++) {
        slowest_later = fmax(slowest_later, figures[p].time);
        if (figures[0].time >= SHORTEST_SECONDS) {
            keep_extreme(&time, percent_change(figures[p].time, figures[0].time),
                         &joined->passes[p]);
            keep_extreme(&clock, percent_change(figures[p].clock, figures[0].clock),
                         &joined->passes[p]);
        }
        if (work_reference >= FEWEST_INSTRUCTIONS)
            keep_extreme(&work, percent_change(figures[p].work, work_reference),
                         &joined->passes[p]);
    }
    const size_t notes_before = analysis->run->note_count;
    if (fabs(work.change) > WORK_LIMIT)
        run_note(
            analysis->run, NOTE_WARNING,
            "region '%s': pass %s ran %.1f%% %s instructions, so the passes did different work "
            "or spun for different times; figures that join passes are unreliable there",
            name, work.pass, fabs(work.change), work.change > 0 ? "more" : "fewer");
    const double cold = percent_change(figures[0].time, slowest_later);
    if (time.pass && joined->pass_count > 2 && !isnan(figures[2].time) && cold > DRIFT_LIMIT)
        run_note(analysis->run, NOTE_WARNING,
                 "region '%s': the first pass looks cold, %.1f%% slower than any other, and times "
                 "come from it; warm the program up before measuring, and check that all passes "
                 "are of one build",
                 name, cold);
    else if (fabs(time.change) > DRIFT_LIMIT)
        run_note(analysis->run, NOTE_WARNING,
                 "region '%s': time drifts between passes, by %+.1f%% in pass %s; figures that "
                 "join passes may be off by as much",
                 name, time.change, time.pass);
    if (fabs(clock.change) > DRIFT_LIMIT)
        run_note(analysis->run, NOTE_WARNING,
                 "region '%s': the clock speed changes by %+.1f%% in pass %s", name, clock.change,
                 clock.pass);
    return analysis->run->note_count > notes_before;
}

bool pass_checks_end(struct pass_checks *checks, bool same_job, struct error *error)
{
    struct analysis *analysis = checks->analysis;
    finish_measuring(checks);
    for (size_t p = 1; p < analysis->joined.pass_count; p++)
        if (!check_same_job(analysis, p, same_job, error))
            return false;
    const struct joined *joined = &analysis->joined;
    if (joined->row_count > joined->whole_row_count && joined->pass_count > 1 &&
        !joined->passes[1].recordings[0]->is_of_one_run)
        run_note(analysis->run, NOTE_REMARK,
                 "the intervals of separate passes are joined by time, so their phases must keep "
                 "the same pace");
    size_t warned = 0;
    for (uint32_t i = 0; i < analysis->joined.regions.count; i++) {
        const size_t notes_before = analysis->run->note_count;
        if (warn_of_region(analysis, analysis->regions_by_time[i]) && ++warned > MAX_WARNED_REGIONS)
            analysis->run->note_count = notes_before;
    }
    if (warned > MAX_WARNED_REGIONS)
        run_note(
            analysis->run, NOTE_WARNING,
            "the passes differ in %zu more regions; the JSON output gives each region's passes",
            warned - MAX_WARNED_REGIONS);
    return true;
}
