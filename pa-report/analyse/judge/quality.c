#include "pa-report/analyse/judge/quality.h"

#include <inttypes.h>
#include <math.h>

#include "core/util/text.h"
#include "pa-report/analyse/judge/absence.h"
#include "pa-report/analyse/judge/rerun_advice.h"

static const double RESIDUAL_LIMIT = 2; /* percent */

static bool reads_zero(const struct analysis *analysis, const struct pass_column *column)
{
    if (column->event == NO_INDEX || analysis->model->events[column->event].type == EVENT_SYSTEM)
        return false;
    for (size_t row = 0; row < analysis->joined.row_count; row++)
        if (column->counts[row])
            return false;
    return true;
}

/* A group that had a moment on the counters may have spent it in the kernel. */
static bool ran_long_enough(const struct joined *joined, const struct pass *pass)
{
    for (size_t row = 0; pass->cycle_shares && row < joined->row_count; row++)
        if (!joined->rotation.is_short[row])
            return true;
    return !pass->cycle_shares;
}

static const char *find_dead_event(const struct analysis *analysis)
{
    for (size_t p = 0; p < analysis->joined.pass_count; p++) {
        const struct pass *pass = &analysis->joined.passes[p];
        for (size_t i = 0; i < pass->column_count; i++)
            if (reads_zero(analysis, &pass->columns[i]) &&
                ran_long_enough(&analysis->joined, pass) &&
                analysis->model->events[pass->columns[i].event].never_zero)
                return pass->columns[i].name;
    }
    return NULL;
}

/* The collector has warned of the PMU. */
static void drop_doubted_zeros(struct analysis *analysis)
{
    for (size_t p = 0; p < analysis->joined.pass_count; p++) {
        struct pass *pass = &analysis->joined.passes[p];
        for (size_t i = 0; i < pass->column_count; i++)
            if (names_find(&analysis->run->doubted_events, pass->columns[i].name) != NO_INDEX &&
                reads_zero(analysis, &pass->columns[i]))
                pass->columns[i].event = NO_INDEX;
    }
}

void quality_drop_dead_counters(struct analysis *analysis)
{
    drop_doubted_zeros(analysis);
    const char *dead = find_dead_event(analysis);
    if (!dead)
        return;
    run_note(analysis->run, NOTE_WARNING,
             "%s reads zero on every thread, which a working counter cannot; this PMU may be "
             "virtual, so every event that reads zero is taken as not counted",
             dead);
    for (size_t p = 0; p < analysis->joined.pass_count; p++) {
        struct pass *pass = &analysis->joined.passes[p];
        for (size_t i = 0; i < pass->column_count; i++)
            if (reads_zero(analysis, &pass->columns[i]))
                pass->columns[i].event = NO_INDEX;
    }
}

struct residual quality_worst_residual(const struct analysis *analysis, const struct tree *tree,
                                       uint32_t region)
{
    const struct joined *joined = &analysis->joined;
    struct residual worst = {NAN, 0};
    for (size_t row = analysis->job_rows[region]; row < analysis_region_end(analysis, region);
         row++) {
        if (joined->rows[row].kind != ROW_THREAD || row_role(joined, row) != ROLE_WORKER)
            continue;
        const double total = analysis_value(analysis, tree->total, row);
        const double percent =
            total > 0 ? 100 * analysis_value(analysis, tree->residual, row) / total : NAN;
        if (!isnan(percent) && !(percent <= worst.percent))
            worst = (struct residual){percent, row};
    }
    return worst;
}

static void note_residual(const struct analysis *analysis, const struct tree *tree)
{
    struct residual worst = {0, 0};
    for (uint32_t region = 0; region < analysis->joined.regions.count; region++) {
        const struct residual residual = quality_worst_residual(analysis, tree, region);
        if (residual.percent > worst.percent)
            worst = residual;
    }
    const struct rotation *rotation = &analysis->joined.rotation;
    const bool took_turns = rotation->group_count > 1;
    if (worst.percent <= RESIDUAL_LIMIT + (took_turns ? 100 * rotation->errors[worst.row] : 0))
        return;
    AUTO_FREE char *who = row_description(&analysis->joined, analysis->model, worst.row);
    run_note(analysis->run, NOTE_WARNING,
             "region '%s': on %s, %s add up to %.0f%% more than its '%s'; see '%s'",
             analysis->joined.regions.items[analysis->joined.rows[worst.row].region], who,
             is_one_run(&analysis->joined) ? "the counts" : "counts from different passes",
             worst.percent, analysis->model->metrics[tree->total].title,
             analysis->model->metrics[tree->residual].title);
}

/* The exact pass says itself why it leaves out a region. */
static bool lacks_row(const struct joined *joined, size_t pass, size_t row)
{
    const bool *has_row = joined->passes[pass].has_row;
    return !has_row[row] &&
           (joined->passes[pass].kind != PASS_EXACT || has_row[joined->rows[row].process_row]);
}

char *quality_passes_lacking(const struct joined *joined, size_t row)
{
    struct text names = {0};
    for (size_t p = 0; p < joined->pass_count; p++)
        if (lacks_row(joined, p, row))
            text_add_item(&names, ", ", joined->passes[p].name);
    return text_take(&names);
}

static void note_absent_threads(const struct analysis *analysis)
{
    const struct joined *joined = &analysis->joined;
    size_t count = 0;
    size_t example = 0;
    for (size_t row = joined->whole_row_count; row-- > 0;) {
        for (size_t p = 0; joined->rows[row].kind == ROW_THREAD && p < joined->pass_count; p++) {
            if (lacks_row(joined, p, row)) {
                count++;
                example = row;
                break;
            }
        }
    }
    if (!count)
        return;
    AUTO_FREE char *who = row_description(joined, analysis->model, example);
    AUTO_FREE char *passes = quality_passes_lacking(joined, example);
    run_note(analysis->run, NOTE_WARNING,
             "%s is missing from pass %s in region '%s', and is n/a there%s", who, passes,
             joined->regions.items[joined->rows[example].region],
             count > 1 ? "; the Quality sheet lists the others" : "");
}

/* A rank that only some passes lack has rows, and is listed with its threads. */
static void note_lost_ranks(const struct analysis *analysis)
{
    enum { MOST_NAMED = 8 };
    const struct joined *joined = &analysis->joined;
    const uint32_t expected = joined->passes[0].recordings[0]->part_count;
    if (expected <= joined->process_count)
        return;
    AUTO(text_free) struct text ranks = {0};
    size_t named = 0;
    size_t thread = 0;
    for (uint32_t rank = 0; rank < expected && named < MOST_NAMED; rank++) {
        while (thread < joined->thread_count && joined->threads[thread].process < rank)
            thread++;
        if (thread == joined->thread_count || joined->threads[thread].process != rank)
            text_add(&ranks, "%s%" PRIu32, named++ ? ", " : "", rank);
    }
    run_note(analysis->run, NOTE_PARTIAL,
             "no pass has rank %s%s, so the job's figures cover %zu of its %" PRIu32 " ranks",
             ranks.data, expected - joined->process_count > named ? " and more" : "",
             joined->process_count, expected);
}

double quality_lowest_coverage(const struct joined *joined, const struct pass *pass, size_t first,
                               size_t end)
{
    float lowest = 1;
    for (size_t row = first; row < end; row++)
        if (joined->rows[row].kind == ROW_THREAD && pass->has_row[row])
            lowest = fminf(lowest, pass->coverage[row]);
    for (size_t i = 0; i < pass->column_count; i++)
        for (size_t row = first; pass->columns[i].coverage && row < end; row++)
            lowest = fminf(lowest, pass->columns[i].coverage[row]);
    return 100.0 * lowest;
}

static void note_untimed_ranks(const struct analysis *analysis)
{
    const struct joined *joined = &analysis->joined;
    for (size_t row = 0; row < analysis_region_end(analysis, 0); row++) {
        if (joined->rows[row].kind == ROW_PROCESS && !joined->passes[0].has_row[row]) {
            run_note(analysis->run, NOTE_PARTIAL,
                     "rank %" PRIu32
                     " is missing from pass %s, which gives the times, so the job has none",
                     joined->rows[row].process, joined->passes[0].name);
            return;
        }
    }
}

static void note_multiplexing(const struct analysis *analysis)
{
    enum { MOST_NAMED = 4 };
    const struct joined *joined = &analysis->joined;
    struct brief_list passes = BRIEF_LIST(", ", MOST_NAMED);
    double lowest = 100;
    for (size_t p = joined->rotation.group_count; p < joined->pass_count; p++) {
        const double coverage =
            quality_lowest_coverage(joined, &joined->passes[p], 0, joined->whole_row_count);
        lowest = fmin(lowest, coverage);
        if (coverage < 100)
            brief_list_add(&passes, "%s%s", passes.count ? "" : "pass ", joined->passes[p].name);
    }
    AUTO_FREE char *names = brief_list_take(&passes);
    const bool is_in_all = passes.count == joined->pass_count;
    if (passes.count)
        run_note(analysis->run, NOTE_WARNING,
                 "%s%sthe counters ran for as little as %.1f%% of a thread's time, so those "
                 "counts are scaled",
                 is_in_all ? "" : names, is_in_all ? "" : ": ", floor(10 * lowest + 1e-4) / 10);
}

static void note_socket_counts(const struct analysis *analysis)
{
    const struct joined *joined = &analysis->joined;
    for (size_t p = 0; p < joined->pass_count; p++)
        for (size_t i = 0; i < joined->passes[p].column_count; i++)
            if (column_scope(analysis->model, &joined->passes[p].columns[i]) == SCOPE_SOCKET)
                run_note(analysis->run, NOTE_WARNING,
                         "socket-wide counts, such as memory traffic and power, include other jobs "
                         "on the node");
}

static void note_unsupported(struct run *run)
{
    AUTO(names_free) struct names seen = {0};
    AUTO(text_free) struct text events = {0};
    for (size_t r = 0; r < run->recording_count; r++) {
        for (size_t i = 0; i < run->recordings[r]->column_count; i++) {
            const struct count_column *column = &run->recordings[r]->columns[i];
            const uint32_t known = seen.count;
            if (!column->unsupported || names_add(&seen, column->event) < known)
                continue;
            text_add_item(&events, ", ", column->event);
            if (column->pmu)
                text_add(&events, " on %s", column->pmu);
        }
    }
    if (events.length)
        run_note(run, NOTE_WARNING, "not supported on that machine: %s%s%s", events.data,
                 run->no_counters ? "; " : "", run->no_counters ? run->no_counters : "");
}

static void note_missing_passes(const struct analysis *analysis)
{
    const struct joined *joined = &analysis->joined;
    for (size_t i = 0; i < joined->missing_pass_count; i++) {
        AUTO_FREE char *gain = absence_pass_would_add(analysis, &joined->missing_passes[i], 4);
        run_note(analysis->run, NOTE_MISSING_PASS, "pass %s is missing; it would add %s",
                 joined->missing_passes[i].name, gain);
    }
}

static void note_caution(const struct analysis *analysis, const struct caution *caution)
{
    enum { MOST_REGIONS = 5 };
    const struct joined *joined = &analysis->joined;
    AUTO(values_free) struct values holds = evaluate_formula(analysis->evaluation, caution->when);
    struct brief_list regions = BRIEF_LIST(", ", MOST_REGIONS);
    for (size_t row = 0; row < joined->whole_row_count; row++) {
        if (joined->rows[row].kind != ROW_PROCESS || holds.numbers[row] == 0)
            continue;
        brief_list_add(&regions, "'%s'", joined->regions.items[joined->rows[row].region]);
        row = analysis_region_end(analysis, joined->rows[row].region) - 1;
    }
    AUTO_FREE char *where = brief_list_take(&regions);
    if (regions.count == joined->regions.count &&
        names_find(&joined->regions, WHOLE_PROGRAM) != NO_INDEX)
        run_note(analysis->run, NOTE_WARNING, "%s", caution->text);
    else if (regions.count)
        run_note(analysis->run, NOTE_WARNING, "%s %s: %s",
                 regions.count > 1 ? "each of the regions" : "region", where, caution->text);
}

static void note_roles(const struct analysis *analysis)
{
    for (size_t i = 0; i < analysis->joined.thread_count; i++) {
        const enum thread_role role = analysis->joined.threads[i].role;
        if (role != ROLE_WORKER)
            run_note(analysis->run, NOTE_REMARK, "%s",
                     role == ROLE_HELPER
                         ? "helper threads, such as a wrapper script's shell, stay "
                           "out of the balance and the mean bands"
                         : "a main thread that only starts and joins the others "
                           "(a starter) stays out of the balance and the mean bands");
    }
}

void quality_add_notes(struct analysis *analysis)
{
    note_missing_passes(analysis);
    for (enum pass_kind kind = PASS_SAMPLING; kind <= PASS_EXACT; kind++)
        if (analysis->run->skipped[kind])
            run_note(analysis->run, NOTE_WARNING, "the %s pass gave nothing: %s",
                     pass_kind_names[kind], analysis->run->skipped[kind]);
    note_lost_ranks(analysis);
    note_untimed_ranks(analysis);
    note_absent_threads(analysis);
    note_multiplexing(analysis);
    note_unsupported(analysis->run);
    note_socket_counts(analysis);
    for (size_t i = 0; i < analysis->model->tree_count; i++)
        note_residual(analysis, &analysis->model->trees[i]);
    for (size_t i = 0; i < analysis->model->caution_count; i++)
        note_caution(analysis, &analysis->model->cautions[i]);
    note_roles(analysis);
}
