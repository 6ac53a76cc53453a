#include "pa-collect/wait/waits.h"

#include <inttypes.h>
#include <stdlib.h>

#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/wait/columns.h"
#include "pa-collect/wait/preload.h"
#include "pa-wait/block_log.h"

/* Timing one takes 0.1 to 0.2 us, so at this pace it costs 2 to 4%. */
#define HARMLESS_GAP_NS (5 * MICROSECOND_NS)
enum { HARMLESS_CALLS = 10000 };

struct waits {
    struct instrument instrument;
    bool tells_cost;
    bool logs_blocks;
};

/* The library labels only the first thread of a daemon that MPI_Init starts. */
static void spread_roles(const struct thread_table *threads)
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

static void check_cost(const struct region_totals *totals, struct warnings *warnings)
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

static bool prepare(struct instrument *self, struct execution *execution, struct error *error)
{
    (void)error;
    static char no_blocks[] = NO_BLOCK_LOG_SETTING "=1";
    if (!((struct waits *)self)->logs_blocks)
        execution_add_settings(execution, (char *const[]){no_blocks, NULL});
    execution_add_settings(execution, preload_settings(&execution->texts));
    return true;
}

static void finish(struct instrument *self, struct execution *execution)
{
    spread_roles(&execution->threads);
    if (((struct waits *)self)->tells_cost)
        check_cost(&execution->regions, &execution->warnings);
}

static void write_pass(struct instrument *self, struct execution *execution, size_t pass,
                       struct pass_output *output)
{
    (void)self;
    (void)pass;
    if (!execution->regions.has_waits)
        return;
    instrument_add_rows(execution, output);
    wait_columns_write(execution, output);
}

static void free_waits(struct instrument *self)
{
    free(self);
}

struct instrument *waits_new(bool tells_cost, bool logs_blocks)
{
    static const struct instrument_type type = {
        .prepare = prepare, .finish = finish, .write = write_pass, .free = free_waits};
    struct waits *waits = allocate(1, sizeof *waits);
    *waits = (struct waits){{&type}, tells_cost, logs_blocks};
    return &waits->instrument;
}
