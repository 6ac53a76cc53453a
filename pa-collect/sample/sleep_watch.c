#include "pa-collect/sample/sleep_watch.h"

#include <sched.h>
#include <stdlib.h>

#include "core/util/memory.h"
#include "core/util/names.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/os/sleep_cause.h"

#define FIRST_INTERVAL_NS MILLISECOND_NS
#define STEADY_INTERVAL_NS (10 * MILLISECOND_NS)
#define YOUTH_NS (160 * MILLISECOND_NS)

enum {
    INTERVAL_PER_COST = 300, /* so looking takes a third of a percent of one CPU */
    AGE_PER_INTERVAL = 16,   /* a young program is looked at more often, since it may be short */
    BUSY_LOOKS = 6,          /* but not after this many in a row found no CPU free for looking */
    LATEST_LOOK = 4,         /* in intervals; any later, and the whole job was stopped */
    LONGEST_KERNEL_GAP = 32, /* in samples; any longer, and the thread was off its CPU */
    KERNEL_PER_CALL_SAMPLE = 16,
    MOST_UNJUDGED_GAPS = 64,
};

/* Missing samples, between two that were taken. */
struct gap {
    struct code_place before;
    struct code_place after;
    uint64_t length_ns;
};

struct watched_thread {
    uint64_t asleep_ns;
    uint64_t asleep_sync_ns;
    uint64_t hidden_ns;
    enum sleep_cause last_cause;

    uint64_t last_sample_ns;
    struct code_place last_site;
    struct gap *unjudged; /* the latest ones, in a ring */
    size_t unjudged_count;
    uint64_t gaps_ns;  /* of missing samples, next to a sample of waiting code */
    uint64_t calls_ns; /* of samples where waiting code returned from the kernel */
};

struct sleep_watch {
    struct watched_thread *threads;
    size_t thread_count;
    uint64_t first_look_ns;
    uint64_t last_look_ns;
    uint64_t next_look_ns;
    size_t cpu_count;
    size_t busy_looks;
    struct sleeper *sleepers;
    size_t sleeper_count;
};

struct sleep_watch *sleep_watch_new(void)
{
    struct sleep_watch *watch = allocate(1, sizeof *watch);
    cpu_set_t allowed;
    watch->cpu_count = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                           ? (size_t)CPU_COUNT(&allowed)
                           : SIZE_MAX;
    return watch;
}

void sleep_watch_free(struct sleep_watch *watch)
{
    if (!watch)
        return;
    for (size_t i = 0; i < watch->thread_count; i++)
        free(watch->threads[i].unjudged);
    free(watch->threads);
    free(watch->sleepers);
    free(watch);
}

static struct watched_thread *watched(struct sleep_watch *watch, size_t number)
{
    while (watch->thread_count <= number)
        APPEND(watch->threads, watch->thread_count)->last_cause = SLEEP_OTHER;
    return &watch->threads[number];
}

/* True if it is awake. */
static bool look_at(struct sleep_watch *watch, const struct followed_thread *thread,
                    uint64_t span_ns)
{
    struct watched_thread *seen = watched(watch, thread->number);
    const enum sleep_cause cause = sleep_cause_of(thread->process->pid, thread->tid);
    if (cause == SLEEP_NONE)
        return true;
    if (cause == SLEEP_HIDDEN) {
        seen->hidden_ns += span_ns;
        return false;
    }
    if (cause != SLEEP_RESUMED)
        seen->last_cause = cause;
    seen->asleep_ns += span_ns;
    if (seen->last_cause == SLEEP_SYNC)
        seen->asleep_sync_ns += span_ns;
    *APPEND(watch->sleepers, watch->sleeper_count) =
        (struct sleeper){thread, span_ns, seen->last_cause == SLEEP_SYNC};
    return false;
}

/* Uneven, so that it cannot keep step with a loop of the program. */
static uint64_t next_interval_ns(uint64_t age_ns, uint64_t cost_ns, bool is_busy)
{
    const uint64_t steady_ns = amount_max(STEADY_INTERVAL_NS, cost_ns * INTERVAL_PER_COST);
    const uint64_t early_ns = amount_max(FIRST_INTERVAL_NS, age_ns / AGE_PER_INTERVAL);
    const uint64_t mean_ns = age_ns < YOUTH_NS && !is_busy ? early_ns : steady_ns;
    return mean_ns / 2 + hash_bytes(HASH_START, &age_ns, sizeof age_ns) % mean_ns;
}

uint64_t sleep_watch_poll(struct sleep_watch *watch, const struct thread_table *table)
{
    const uint64_t now_ns = clock_now_ns();
    watch->sleeper_count = 0;
    if (now_ns < watch->next_look_ns)
        return watch->next_look_ns - now_ns;
    if (watch->first_look_ns == 0)
        watch->first_look_ns = watch->last_look_ns = watch->next_look_ns = now_ns;

    const uint64_t span_ns = amount_min(now_ns - watch->last_look_ns,
                                        LATEST_LOOK * (watch->next_look_ns - watch->last_look_ns));
    const uint64_t cpu_before_ns = clock_thread_cpu_ns();
    size_t awake = 0;
    for (size_t i = 0; i < table->live_count; i++)
        awake += look_at(watch, table->live[i], span_ns);
    watch->busy_looks = awake >= watch->cpu_count ? watch->busy_looks + 1 : 0;
    const uint64_t interval_ns =
        next_interval_ns(now_ns - watch->first_look_ns, clock_thread_cpu_ns() - cpu_before_ns,
                         watch->busy_looks >= BUSY_LOOKS);
    watch->last_look_ns = now_ns;
    watch->next_look_ns = now_ns + interval_ns;
    return interval_ns;
}

size_t sleep_watch_sleepers(const struct sleep_watch *watch, const struct sleeper **sleepers)
{
    *sleepers = watch->sleepers;
    return watch->sleeper_count;
}

static bool is_waiting(struct code_place site)
{
    return site.object && code_is_waiting(site.object, site.address);
}

static void judge_gaps(struct watched_thread *seen)
{
    for (size_t i = 0; i < amount_min(seen->unjudged_count, MOST_UNJUDGED_GAPS); i++)
        if (is_waiting(seen->unjudged[i].before) || is_waiting(seen->unjudged[i].after))
            seen->gaps_ns += seen->unjudged[i].length_ns;
    seen->unjudged_count = 0;
}

static void note_gap(struct watched_thread *seen, struct gap gap)
{
    if (!seen->unjudged)
        seen->unjudged = allocate(MOST_UNJUDGED_GAPS, sizeof *seen->unjudged);
    seen->unjudged[seen->unjudged_count++ % MOST_UNJUDGED_GAPS] = gap;
}

/* A sample that falls due in the kernel is dropped, so kernel time shows as a gap. To judge one
 * takes symbols, whose reading would slow the program. So that is put off until waiting code makes
 * a system call, without which no gap counts. */
void sleep_watch_sample(struct sleep_watch *watch, size_t thread, uint64_t time_ns,
                        uint64_t period_ns, struct code_object *object, uint64_t address)
{
    struct watched_thread *seen = watched(watch, thread);
    const struct code_place site = {object, address};
    if (code_follows_system_call(site) && is_waiting(site))
        seen->calls_ns += period_ns;
    const uint64_t periods =
        (amount_less(time_ns, seen->last_sample_ns) + period_ns / 2) / amount_max(period_ns, 1);
    if (periods > 1 && periods <= LONGEST_KERNEL_GAP)
        note_gap(seen, (struct gap){seen->last_site, site, (periods - 1) * period_ns});
    if (seen->calls_ns > 0)
        judge_gaps(seen);
    seen->last_sample_ns = time_ns;
    seen->last_site = site;
}

/* One hidden look among many is a thread that woke while we asked. */
static bool is_hidden(const struct watched_thread *seen)
{
    return seen->hidden_ns > seen->asleep_ns;
}

struct thread_waits sleep_watch_result(struct sleep_watch *watch,
                                       const struct followed_thread *thread)
{
    const struct watched_thread *seen = watched(watch, thread->number);
    struct thread_waits waits = {NOT_COUNTED, NOT_COUNTED, NOT_COUNTED, NOT_COUNTED};
    if (!is_hidden(seen)) {
        waits.asleep_ns = seen->asleep_ns;
        waits.asleep_sync_ns = seen->asleep_sync_ns;
    }
    waits.kernel_ns =
        thread->kernel_ns != NOT_COUNTED ? thread->kernel_ns : thread->kernel_estimate_ns;
    /* A gap can also be a short sleep, or the program's own work in the kernel. It counts only as
     * far as the waiting code was seen to make system calls. */
    if (waits.kernel_ns != NOT_COUNTED)
        waits.kernel_sync_ns = amount_min(amount_min(seen->gaps_ns, waits.kernel_ns),
                                          seen->calls_ns * KERNEL_PER_CALL_SAMPLE);
    return waits;
}

const char *sleep_watch_obstacle(const struct sleep_watch *watch)
{
    for (size_t i = 0; i < watch->thread_count; i++)
        if (is_hidden(&watch->threads[i]))
            return "the kernel does not say why threads sleep, so sleeping at a barrier or lock "
                   "shows as time off CPU; for OpenMP, set OMP_WAIT_POLICY=active";
    return NULL;
}
