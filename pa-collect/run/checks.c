#include "pa-collect/run/checks.h"

#include <math.h>

#include "core/text.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"

#define NOTABLE_DRIFT_PERCENT 5.0
/* CPU time varies far more than a count of instructions does. */
#define NOTABLE_CPU_RATIO 3
#define NOTABLE_CPU_NS (100 * MILLISECOND_NS)

static bool was_multiplexed(const struct followed_thread *thread)
{
    return thread->times.running_ns < thread->times.enabled_ns;
}

uint64_t counts_total_work(const struct thread_table *table, const struct counter_list *counters,
                           const char *work_event)
{
    size_t column = 0;
    while (work_event && column < counters->count &&
           !same_text(counters->items[column].name, work_event))
        column++;
    if (!work_event || column == counters->count)
        return NOT_COUNTED;
    uint64_t total = 0;
    for (size_t i = 0; i < table->thread_count; i++) {
        const struct followed_thread *thread = table->threads[i];
        if (thread->role == ROLE_HELPER)
            continue;
        if (thread->counts[column] == NOT_COUNTED || was_multiplexed(thread) ||
            (thread->uncounted_ns && !followed_thread_was_counted(thread)))
            return NOT_COUNTED;
        total += thread->counts[column];
    }
    return total;
}

void counts_check_work(struct work_reference *reference, struct work_reference pass,
                       struct warnings *warnings)
{
    if (pass.count == NOT_COUNTED)
        return;
    if (reference->count == 0) {
        *reference = pass;
        return;
    }
    const double percent = 100 * ((double)pass.count / (double)reference->count - 1);
    if (fabs(percent) > NOTABLE_DRIFT_PERCENT)
        warnings_add(warnings,
                     "pass %u ran %.1f%% %s instructions than pass %u, so figures that join passes "
                     "may be wrong; reset the program's files with --before-pass, or if its "
                     "threads spin while they wait, set OMP_WAIT_POLICY=passive",
                     pass.pass, fabs(percent), percent > 0 ? "more" : "fewer", reference->pass);
}

uint64_t counts_total_cpu_ns(const struct thread_table *table)
{
    uint64_t total_ns = 0;
    for (size_t i = 0; i < table->thread_count; i++)
        total_ns += amount_or_zero(table->threads[i]->usage.cpu_ns);
    return total_ns;
}

void counts_check_sampled_work(uint64_t counted_ns, uint64_t sampled_ns, struct warnings *warnings)
{
    const uint64_t most_ns = amount_max(counted_ns, sampled_ns);
    if (most_ns > NOTABLE_CPU_NS &&
        most_ns > NOTABLE_CPU_RATIO * amount_min(counted_ns, sampled_ns))
        warnings_add(warnings,
                     "the program used %.2f s of CPU time when it was sampled and %.2f s when it "
                     "was counted, so its hot spots and bands may be those of other work; reset "
                     "its files with --before-pass",
                     clock_seconds(sampled_ns), clock_seconds(counted_ns));
}

void counts_check_multiplexing(const struct thread_table *table, struct warnings *warnings)
{
    size_t count = 0;
    double least_coverage = 1;
    for (size_t i = 0; i < table->thread_count; i++) {
        const struct counter_times times = table->threads[i]->times;
        if (!was_multiplexed(table->threads[i]))
            continue;
        count++;
        least_coverage = fmin(least_coverage, (double)times.running_ns / (double)times.enabled_ns);
    }
    if (count)
        warnings_add(warnings,
                     "the counters of %zu thread%s ran for only part of the time (as little as "
                     "%.1f%%); stop any other profiler",
                     count, message_plural(count), floor(1000 * least_coverage) / 10);
}

/* Open MPI starts one for a program that has no launcher, and it ends a moment later. */
static bool is_mpi_daemon(const struct followed_thread *thread)
{
    const char *program = thread->process->program;
    return program && word_index(base_name(program), WORDS("orted", "prted", "prte")) >= 0;
}

void counts_check_survivors(const struct thread_table *table, struct warnings *warnings)
{
    const struct followed_thread *first = NULL;
    size_t count = 0;
    for (size_t i = 0; i < table->thread_count; i++)
        if (table->threads[i]->partial && !is_mpi_daemon(table->threads[i]) && count++ == 0)
            first = table->threads[i];
    if (first)
        warnings_add(warnings,
                     "%zu thread%s outlived the program ('%s'%s) and went on uncounted; if that is "
                     "part of the work, make the script wait for it",
                     count, message_plural(count), first->name, count > 1 ? " among them" : "");
}
