#include "pa-collect/threads/unread.h"

#include <math.h>

#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"

#define NOTABLE_SHARE 0.05
#define NOTABLE_NS (20 * MILLISECOND_NS)
/* What the kernel does for a thread after its last reading: it frees its stack or its memory. */
#define THREAD_END_NS (50 * MICROSECOND_NS)
#define PROCESS_END_NS (500 * MICROSECOND_NS)

static bool is_unread(const struct followed_thread *thread)
{
    return thread->usage.cpu_ns == NOT_COUNTED;
}

void unread_time_share_out(const struct thread_table *table, struct warnings *warnings)
{
    const uint64_t total_ns = table->processes[0]->user_ns + table->processes[0]->kernel_ns;
    uint64_t rest_ns = amount_less(total_ns, amount_or_zero(table->threads[0]->overhead.cpu_ns));
    uint64_t lives_ns = 0;
    for (size_t i = 0; i < table->thread_count; i++) {
        const struct followed_thread *thread = table->threads[i];
        rest_ns = amount_less(rest_ns, amount_or_zero(thread->usage.cpu_ns));
        lives_ns += is_unread(thread) ? thread->end_ns - thread->start_ns : 0;
    }
    /* With no total, as for a process that was joined, so short a thread mostly runs. */
    const double busy = total_ns && lives_ns ? fmin(1, (double)rest_ns / (double)lives_ns) : 1;
    for (size_t i = 0; i < table->thread_count; i++) {
        struct followed_thread *thread = table->threads[i];
        if (is_unread(thread))
            thread->cpu_estimate_ns =
                (uint64_t)(busy * (double)(thread->end_ns - thread->start_ns));
    }
    rest_ns = amount_less(rest_ns, lives_ns + table->thread_count * THREAD_END_NS +
                                       table->process_count * PROCESS_END_NS);
    if (rest_ns > NOTABLE_NS && (double)rest_ns > NOTABLE_SHARE * (double)total_ns)
        warnings_add(warnings,
                     "%.0f%% of the program's CPU time is in no thread's row: it went to threads "
                     "or processes too short to be seen, or to ending them",
                     100 * (double)rest_ns / (double)total_ns);
}
