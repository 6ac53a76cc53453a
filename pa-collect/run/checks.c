#include "pa-collect/run/checks.h"

#include <math.h>

#include "core/util/number.h"
#include "core/util/text.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"

#define NOTABLE_DRIFT_PERCENT 5.0
/* CPU time varies far more than a count of instructions does. */
#define NOTABLE_CPU_RATIO 3
#define NOTABLE_CPU_NS (100 * MILLISECOND_NS)

void earlier_work_note_stored(struct earlier_work *work, uint32_t pass,
                              const struct stored_pass *stored)
{
    if (stored->is_complete && work->instructions == 0) {
        work->pass = pass;
        work->instructions = stored->work_count;
    }
}

static void compare_instructions(struct earlier_work *work, uint32_t pass, uint64_t instructions,
                                 struct warnings *warnings)
{
    if (work->instructions == 0) {
        work->pass = pass;
        work->instructions = instructions;
        return;
    }
    const double percent = 100 * ((double)instructions / (double)work->instructions - 1);
    if (fabs(percent) > NOTABLE_DRIFT_PERCENT)
        warnings_add(warnings,
                     "pass %u ran %.1f%% %s instructions than pass %u, so figures that join passes "
                     "may be wrong; reset the program's files with --before-pass, or if its "
                     "threads spin while they wait, set OMP_WAIT_POLICY=passive",
                     pass, fabs(percent), percent > 0 ? "more" : "fewer", work->pass);
}

static uint64_t total_cpu_ns(const struct thread_table *table)
{
    uint64_t total_ns = 0;
    for (size_t i = 0; i < table->thread_count; i++)
        total_ns += followed_thread_cpu_ns(table->threads[i]);
    return total_ns;
}

static void compare_cpu_time(uint64_t counted_ns, uint64_t sampled_ns, struct warnings *warnings)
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

void earlier_work_compare(struct earlier_work *work, const struct planned_execution *planned,
                          const struct thread_table *threads, const struct run_info *info,
                          struct warnings *warnings)
{
    uint64_t instructions;
    if (parse_unsigned(run_info_get(info, "work_count"), &instructions))
        compare_instructions(work, planned->first_pass, instructions, warnings);
    if (planned->group_count > 0 && work->cpu_ns == 0)
        work->cpu_ns = total_cpu_ns(threads);
    else if (planned->group_count == 0 && planned->samples && work->cpu_ns)
        compare_cpu_time(work->cpu_ns, total_cpu_ns(threads), warnings);
}

/* Open MPI starts one for a program that has no launcher, and it ends a moment later. */
static bool is_mpi_daemon(const struct followed_thread *thread)
{
    const char *program = thread->process->program;
    return program && word_index(base_name(program), WORDS("orted", "prted", "prte")) >= 0;
}

void check_survivors(const struct thread_table *table, struct warnings *warnings)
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
