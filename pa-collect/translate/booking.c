/* From a thread's counters and its log to the tally, and when to log. */
#include "pa-collect/translate/runner.h"

#ifdef HAVE_TRANSLATOR

#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>

#include "core/util/memory.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"

/* Windows may cost a small part of the time, and this much more, spread over the early part so
 * that the program's start does not take it all. Each also slows its own thread. */
#define FREE_LOGGING_NS (100 * MILLISECOND_NS)
#define WINDOW_COST_NS (2 * MILLISECOND_NS)
#define LEAST_GAP_NS (4 * MILLISECOND_NS)
#define MOST_GAP_NS (40 * MILLISECOND_NS)
enum { TIME_PER_LOGGING = 30, TIME_PER_EARLY_LOGGING = 6, AGE_PER_GAP = 8, FEW_NEW_BLOCKS = 100 };

static uint32_t group_of(const struct translator *translator, const struct runner *runner)
{
    const struct translator_request *request = &translator->request;
    return execution_tally_group(
        request->tally, (struct tally_group){(uint32_t)runner->thread->number,
                                             request->context_of(request->owner, runner->thread)});
}

/* The thread may be running, so its counters are compared with a copy and never cleared. */
void book_counters(struct translator *translator, struct runner *runner, bool is_last)
{
    const struct code_cache *cache = &runner->space->cache;
    const struct thread_area *area = area_of(runner);
    const uint32_t group = group_of(translator, runner);
    if (!is_last && runner->booked_count < cache->counter_count) {
        runner->booked = reallocate(runner->booked, cache->counter_count, sizeof(uint64_t));
        memset(runner->booked + runner->booked_count, 0,
               (cache->counter_count - runner->booked_count) * sizeof(uint64_t));
        runner->booked_count = cache->counter_count;
    }
    for (size_t i = 0; i < cache->counter_count; i++) {
        const uint64_t now = atomic_load_explicit(&area->counters[i], memory_order_relaxed);
        const int64_t steps = (int64_t)(now - (i < runner->booked_count ? runner->booked[i] : 0));
        if (steps == 0)
            continue;
        if (!is_last)
            runner->booked[i] = now;
        translator->request.tally->counter_steps += (uint64_t)steps;
        struct execution_count count = execution_count_of(cache, i, steps);
        count.group = group;
        cache->blocks->items[count.block].has_run = true;
        (is_last ? execution_tally_add_last : execution_tally_add)(translator->request.tally,
                                                                   count);
    }
}

void book_point(struct translator *translator, const struct runner *runner, struct point point)
{
    if (point.done_bytes == 0 && point.uncounted == 0)
        return;
    const uint16_t length = translator->request.blocks->items[point.block].length;
    if (point.done_bytes == length && point.uncounted == -1)
        return;
    const uint32_t group = group_of(translator, runner);
    if (point.done_bytes)
        execution_tally_add(
            translator->request.tally,
            (struct execution_count){group, point.block, point.done_bytes, false, 1});
    if (point.uncounted)
        execution_tally_add(
            translator->request.tally,
            (struct execution_count){group, point.block, length, false, point.uncounted});
}

void book_log(struct translator *translator, struct runner *runner, bool rewinds)
{
    struct thread_area *area = area_of(runner);
    const size_t written = amount_min(amount_less(area->cursor, LOG_EMPTY), sizeof area->log);
    const size_t warming = translator->request.logging == LOGGING_WINDOWS ? LOG_BYTES / 2 : 0;
    if (written > runner->log_taken) {
        const uint64_t start_ns = clock_now_ns();
        const struct access_log log = {area->log + runner->log_taken / sizeof *area->log,
                                       (written - runner->log_taken) / sizeof *area->log,
                                       amount_less(warming, runner->log_taken) / sizeof *area->log,
                                       group_of(translator, runner),
                                       (uint32_t)runner->thread->number,
                                       (uint32_t)runner->memory_number};
        translator->request.take_log(translator->request.owner, &log);
        translator->logging_ns += clock_now_ns() - start_ns;
    }
    runner->log_taken = rewinds ? 0 : (uint32_t)written;
    if (rewinds) {
        area->cursor = LOG_EMPTY;
        runner->has_full_log = false;
    }
}

static bool start_window(const struct runner *runner)
{
    uint32_t open = GATE_OPEN;
    return runner->course == COURSE_CACHE && runner->flavour == FLAVOUR_COUNTING &&
           atomic_compare_exchange_strong(&area_of(runner)->gate, &open, GATE_STOP_WANTED) &&
           ptrace(PTRACE_INTERRUPT, runner->thread->tid, NULL, NULL) == 0;
}

uint64_t translator_poll(struct translator *translator, const struct thread_table *threads)
{
    if (translator->request.logging != LOGGING_WINDOWS || translator->has_failed)
        return FOREVER_NS;
    const uint64_t now_ns = clock_now_ns();
    if (now_ns < translator->next_window_ns)
        return translator->next_window_ns - now_ns;
    for (size_t i = 0; i < threads->live_count; i++) {
        const size_t number = threads->live[i]->number;
        if (number < translator->runner_count && translator->runners[number].has_full_log)
            book_log(translator, &translator->runners[number], true);
    }
    const uint64_t age_ns = now_ns - translator->start_ns;
    const bool can_afford =
        translator->logging_ns <
        amount_min(FREE_LOGGING_NS, age_ns / TIME_PER_EARLY_LOGGING) + age_ns / TIME_PER_LOGGING;
    /* A window in code that is run for the first time would cost most, and tell least. */
    const bool is_settled =
        translator->request.blocks->count - translator->known_blocks < FEW_NEW_BLOCKS;
    translator->known_blocks = translator->request.blocks->count;
    for (size_t tried = 0; can_afford && is_settled && tried < threads->live_count; tried++) {
        const size_t number =
            threads->live[translator->next_logger++ % threads->live_count]->number;
        if (number < translator->runner_count && start_window(&translator->runners[number])) {
            translator->logging_ns += WINDOW_COST_NS;
            break;
        }
    }
    const uint64_t gap_ns = amount_max(LEAST_GAP_NS, amount_min(age_ns / AGE_PER_GAP, MOST_GAP_NS));
    translator->next_window_ns = clock_now_ns() + gap_ns;
    return gap_ns;
}

#endif
