#include "pa-report/read/count_limits.h"

#include "core/util/input_limits.h"
#include "core/util/memory.h"
#include "core/util/number_set.h"

static const struct {
    size_t most;
    const char *noun;
    const char *advice;
} LIMITS[] = {
    [LIMIT_EVENTS] = {MOST_EVENTS, "events in a pass",
                      "check the heading, or keep the events you need"},
    [LIMIT_THREADS] = {MOST_THREADS, "threads in a file", "give a part of the job"},
    [LIMIT_REGIONS] = {MOST_REGIONS, "regions", "give a region one name for all its calls"},
    [LIMIT_INTERVALS] = {MOST_INTERVALS, "intervals",
                         "give a part of the time, or longer intervals"},
    [LIMIT_PASSES] = {MOST_PASSES, "passes in a run", "keep each run's passes apart"},
    [LIMIT_RUNS] = {MOST_RUNS, "runs in an input", "split it into several files"},
};

bool limit_holds(enum count_limit limit, size_t count, const char *path, size_t line,
                 struct error *error)
{
    return count <= LIMITS[limit].most ||
           FAIL(error, "%s:%zu: it has more than the limit of %zu %s; %s", path, line ? line : 1,
                LIMITS[limit].most, LIMITS[limit].noun, LIMITS[limit].advice);
}

bool recording_within_limits(const struct recording *recording, size_t line, struct error *error)
{
    return limit_holds(LIMIT_EVENTS, recording->column_count, recording->path, line, error) &&
           limit_holds(LIMIT_THREADS, recording->thread_count, recording->path, line, error) &&
           limit_holds(LIMIT_REGIONS, recording->regions.count, recording->path, line, error);
}

static bool intervals_within_limit(const struct recording *recording, struct error *error)
{
    AUTO(number_set_free) struct number_set ends = {0};
    bool holds = true;
    for (size_t i = 0; holds && recording->row_count > MOST_INTERVALS && i < recording->row_count;
         i++) {
        const struct recorded_row *row = &recording->rows[i];
        if (row->interval_ns)
            number_set_add(&ends, row->interval_ns);
        holds = limit_holds(LIMIT_INTERVALS, ends.count, recording->path, row->line, error);
    }
    return holds;
}

bool runs_within_limits(const struct run *first, struct error *error)
{
    size_t run_number = 0;
    for (const struct run *run = first; run; run = run->next) {
        size_t unnumbered = 0;
        run_number++;
        for (size_t i = 0; i < run->recording_count; i++) {
            const struct recording *each = run->recordings[i];
            const size_t pass = each->pass ? each->pass : ++unnumbered;
            if (!limit_holds(LIMIT_RUNS, run_number, each->path, each->line, error) ||
                !limit_holds(LIMIT_PASSES, pass, each->path, each->line, error) ||
                !recording_within_limits(each, each->line, error) ||
                !intervals_within_limit(each, error))
                return false;
        }
    }
    return true;
}
