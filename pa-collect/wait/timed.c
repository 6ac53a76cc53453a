#include "pa-collect/wait/timed.h"

#include <inttypes.h>

#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"

/* Timing one takes 0.1 to 0.2 us, so at this pace it costs 2 to 4%. */
#define HARMLESS_GAP_NS (5 * MICROSECOND_NS)
enum { HARMLESS_CALLS = 10000 };

void timed_waits_spread_roles(const struct thread_table *threads)
{
    for (size_t i = 0; i < threads->thread_count; i++)
        if (threads->threads[i]->process->main->role == ROLE_HELPER)
            threads->threads[i]->role = ROLE_HELPER;
}

/* MPI's calls are left out: those that come so fast are polls, which lose nothing by it. */
static uint64_t synchronisations(const struct region_total *total)
{
    uint64_t calls = 0;
    for (size_t i = 0; i < total->wait_count; i++)
        if (total->waits[i].kind != ENGINE_WAIT_MPI)
            calls += total->waits[i].calls;
    return calls;
}

void timed_waits_check_cost(const struct region_totals *totals, struct warnings *warnings)
{
    for (size_t i = 0; i < totals->count && totals->items[i].region == NO_REGION; i++) {
        const struct followed_thread *thread = totals->items[i].thread;
        const uint64_t calls = synchronisations(&totals->items[i]);
        const uint64_t cpu_ns = amount_or_zero(thread->usage.cpu_ns);
        if (thread->role != ROLE_WORKER || calls <= HARMLESS_CALLS ||
            cpu_ns / calls >= HARMLESS_GAP_NS)
            continue;
        warnings_add(warnings,
                     "a thread met %" PRIu64 " barriers and locks, one in every %.2f us of its CPU "
                     "time, and timing them slowed it; use --no-waits to see the program's own "
                     "speed",
                     calls, (double)cpu_ns / (double)calls / (double)MICROSECOND_NS);
        return;
    }
}
