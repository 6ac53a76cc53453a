#include "pa-report/analyse/judge/other_work.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/util/text.h"
#include "pa-report/analyse/judge/pass_checks.h"
#include "pa-report/analyse/judge/quality.h"

/* CPU time varies widely on a shared machine, and instructions with spinning. */
static const double OTHER_WORK_FACTOR = 2;
static const double LEAST_DIFFERENCE_NS = 30e6;
static const double MUCH_SPINNING = 0.2;
static const double FEWEST_INSTRUCTIONS = 1e6;

/* Of all threads, over the whole program. */
static double total_of(const struct recording *recording, const char *const *events)
{
    const uint32_t whole = names_find(&recording->regions, WHOLE_PROGRAM);
    double total = 0;
    for (size_t i = 0; i < recording->column_count; i++) {
        const struct count_column *column = &recording->columns[i];
        const size_t rows = word_index(column->event, events) < 0 ? 0 : recording->row_count;
        for (size_t row = 0; row < rows; row++)
            if (column->counted[row] && recording->rows[row].region == whole &&
                !recording->rows[row].interval_ns)
                total += (double)column->counts[row];
    }
    return total;
}

/* The CPU time that went into work lies between these. Cold caches and waits add to the rest. */
struct work_time {
    double least_ns;
    double most_ns;
};

static struct work_time work_time_of(const struct recording *recording)
{
    const double cpu_ns = total_of(recording, WORDS("cpu_ns", "SAMPLING_CPU_NS"));
    const double rest_ns = total_of(
        recording, WORDS("kernel_ns", "kernel_estimate_ns", "wait_cpu_ns", "SAMPLED_SYNC_NS"));
    return (struct work_time){cpu_ns - rest_ns, cpu_ns};
}

static bool exceeds(struct work_time one, struct work_time other)
{
    return other.most_ns > 0 && one.least_ns >= OTHER_WORK_FACTOR * other.most_ns &&
           one.least_ns - other.most_ns >= LEAST_DIFFERENCE_NS;
}

/* Only samples show a program's own spin loops, which take as long as they like. */
static bool spins(const struct recording *recording)
{
    return total_of(recording, WORDS("SAMPLED_SYNC_NS")) >
           fmax(LEAST_DIFFERENCE_NS, MUCH_SPINNING * total_of(recording, WORDS("SAMPLED_NS")));
}

static void mark_exact(struct run *run, struct recording *exact, const struct recording *before)
{
    if (same_text(run_info_get(&exact->parameters, "exact_same_work"), "0")) {
        exact->other_work = "the program behaved otherwise when it was counted";
        return;
    }
    if (!before || !before->other_work)
        return;
    exact->other_work = "it followed a pass that did, and so found the same state";
    run_note(run, NOTE_WARNING,
             "the program did other work when it was run again, so the exact pass's counts are "
             "only estimates; reset its files with pa-collect --before-pass");
    run_info_set(&exact->parameters, "exact_same_work", "0");
    exact->profile.is_whole = false;
    for (size_t i = 0; i < exact->column_count; i++)
        exact->columns[i].basis = BASIS_ESTIMATED;
}

/* The recordings are one rank's, in order. */
static void mark_rank(struct run *run, struct recording *const *passes, size_t count)
{
    bool is_steady = true;
    for (size_t i = 0; i < count; i++)
        is_steady = is_steady && !spins(passes[i]);
    const struct work_time usual = work_time_of(passes[0]);
    for (size_t i = 0; i < count; i++) {
        const struct work_time own = work_time_of(passes[i]);
        if (passes[i]->kind == PASS_EXACT)
            mark_exact(run, passes[i], i ? passes[i - 1] : NULL);
        else if (is_steady && (exceeds(usual, own) || exceeds(own, usual)))
            passes[i]->other_work = arena_format(
                &run->arena, "it used %.3g s of CPU time against %.3g s in pass %" PRIu32,
                own.most_ns / 1e9, usual.most_ns / 1e9, passes[0]->pass);
    }
}

static int by_rank_and_pass(const void *left, const void *right)
{
    const struct recording *a = *(struct recording *const *)left;
    const struct recording *b = *(struct recording *const *)right;
    return a->part != b->part ? COMPARE(a->part, b->part) : COMPARE(a->pass, b->pass);
}

void other_work_mark(struct run *run)
{
    AUTO_FREE struct recording **own = allocate(run->recording_count, sizeof(struct recording *));
    size_t count = 0;
    for (size_t i = 0; i < run->recording_count; i++)
        if (recording_is_own(run->recordings[i]) && run->recordings[i]->status == PASS_COMPLETE)
            own[count++] = run->recordings[i];
    qsort(own, count, sizeof(struct recording *), by_rank_and_pass);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && own[end]->part == own[first]->part)
            end++;
        mark_rank(run, own + first, end - first);
    }
}

/* Counters that took turns within one run saw the same work, whatever they were scaled to. */
static const char *compare_instructions(const struct analysis *analysis, size_t pass,
                                        uint32_t region)
{
    const struct joined *joined = &analysis->joined;
    const struct pass_figures *figures = pass_checks_figures(analysis, region);
    const double more = fmax(figures[pass].work, figures[0].work);
    const double ratio = figures[pass].work / figures[0].work;
    if (!(more >= FEWEST_INSTRUCTIONS && fmax(ratio, 1 / ratio) >= OTHER_WORK_FACTOR) ||
        quality_lowest_coverage(joined, &joined->passes[pass], analysis->job_rows[region],
                                analysis_region_end(analysis, region)) < 100)
        return NULL;
    return arena_format(&analysis->run->arena,
                        "in region '%s' it ran %.3g times the instructions of pass %s",
                        joined->regions.items[region], ratio, joined->passes[0].name);
}

const char *other_work_evidence(const struct analysis *analysis, size_t pass, uint32_t region)
{
    const struct pass *own = &analysis->joined.passes[pass];
    for (size_t i = 0; i < own->recording_count; i++)
        if (own->recordings[i]->other_work)
            return own->recordings[i]->other_work;
    return compare_instructions(analysis, pass, region);
}
