/* A wait's time gathers in the rows of the regions that it meets, and is filed when it ends,
 * because only then is its message's size known. */
#include <string.h>

#include "pa-region/ledger.h"
#include "pa-region/records.h"

/* Over so short a time a thread is taken to have stayed on its CPU, which saves a system call. */
#define SHORT_WAIT_NS UINT64_C(20000)
#define FRESH_READING_NS UINT64_C(100000)
/* A loop of MPI_Test spends most of its time between the calls, in these timers. That is waiting
 * too. */
#define POLLING_GAP_NS UINT64_C(500)

/* `known` is a time and the CPU time then, which serves if it is no older than `limit_ns`. */
static void take_mark(struct table_thread *thread, const uint64_t known[2], uint64_t limit_ns,
                      uint64_t mark[WAIT_VALUES])
{
    const bool wants_counts =
        thread->counting == COUNTING_ON &&
        (pa_link.settings.instructions_value || pa_link.settings.cycles_value);
    const uint64_t age_ns = excess(time_now(), known[WAIT_ELAPSED]);
    const uint64_t marker_ns = thread->marker_ns;
    struct reading reading;
    if ((wants_counts || age_ns > limit_ns) && pa_reading_take(thread, &reading)) {
        table_wait_mark(&pa_link.settings, reading.values, mark);
        /* The ticks that it may have read must reach the open regions. */
        const table_offset routine = thread->wait_routine;
        thread->wait_routine = 0;
        reading.values[VALUE_MARKER] = thread->marker_ns = marker_ns;
        pa_ledger_advance(thread, &reading);
        thread->wait_routine = routine;
        return;
    }
    mark[WAIT_ELAPSED] = known[WAIT_ELAPSED] + age_ns;
    mark[WAIT_CPU] = known[WAIT_CPU] + age_ns;
    mark[WAIT_INSTRUCTIONS] = mark[WAIT_CYCLES] = 0;
}

static void gather(struct table_thread *thread, struct table_row *row, const uint64_t *steps)
{
    for (size_t i = 0; i < WAIT_VALUES; i++)
        row->waited[i] += steps[i];
    if (row->is_waiting)
        return;
    row->is_waiting = true;
    row->next_waiting = thread->waiting_rows;
    thread->waiting_rows = offset_of(row);
}

void pa_wait_advance(struct table_thread *thread, const uint64_t mark[WAIT_VALUES])
{
    uint64_t steps[WAIT_VALUES];
    for (size_t i = 0; i < WAIT_VALUES; i++) {
        steps[i] = excess(mark[i], thread->wait_mark[i]);
        thread->wait_mark[i] += steps[i];
    }
    if (steps[WAIT_CPU] > steps[WAIT_ELAPSED])
        steps[WAIT_CPU] = steps[WAIT_ELAPSED];
    gather(thread, record_at(thread->whole_row), steps);
    if (thread->stack.is_paused)
        return;
    for (struct table_row *row = optional_at(thread->stack.innermost); row;
         row = optional_at(row->frame.outer))
        gather(thread, row, steps);
}

void pa_wait_begin(struct table_thread *thread, enum engine_wait_kind kind, const char *routine)
{
    if (!thread->whole_row) {
        const struct table_row *row = pa_ledger_row(thread, 0);
        thread->whole_row = row ? offset_of(row) : 0;
    }
    if (thread->wait_routine || !thread->whole_row)
        return;
    const table_offset name = pa_record_of_string(routine);
    const uint64_t known[] = {thread->clocked_ns, thread->clocked_cpu_ns};
    uint64_t mark[WAIT_VALUES];
    take_mark(thread, known, FRESH_READING_NS, mark);
    const bool is_polling =
        kind == ENGINE_WAIT_MPI && thread->wait_kind == kind &&
        excess(mark[WAIT_ELAPSED], thread->wait_mark[WAIT_ELAPSED]) < POLLING_GAP_NS;
    if (!is_polling)
        memcpy(thread->wait_mark, mark, sizeof mark);
    thread->wait_kind = kind;
    thread->wait_routine = name;
}

static uint32_t size_class_of(uint64_t bytes)
{
    if (bytes > UINT64_MAX / 2)
        return TABLE_NO_MESSAGE;
    return bytes <= 1 ? (uint32_t)bytes : TABLE_SIZE_CLASSES - (uint32_t)__builtin_clzll(bytes - 1);
}

static void file_wait(struct table_row *row, uint64_t key, uint64_t calls)
{
    struct table_wait *wait = pa_record_of(NODE_WAIT, offset_of(row), key, sizeof *wait);
    if (!wait)
        return;
    if (offset_of(wait) > row->last_wait) {
        wait->earlier = row->last_wait;
        row->last_wait = offset_of(wait);
    }
    wait->calls += calls;
    if (calls && row->waited[WAIT_ELAPSED] < (wait->shortest_ns ? wait->shortest_ns : UINT32_MAX))
        wait->shortest_ns = (uint32_t)row->waited[WAIT_ELAPSED];
    for (size_t i = 0; i < WAIT_VALUES; i++)
        wait->values[i] += row->waited[i];
}

/* A `key` of 0 drops the wait. */
static void empty_rows(struct table_thread *thread, uint64_t key, uint64_t calls)
{
    for (struct table_row *row = optional_at(thread->waiting_rows); row && row->is_waiting;
         row = optional_at(row->next_waiting)) {
        if (key)
            file_wait(row, key, calls);
        row->is_waiting = false;
        memset(row->waited, 0, sizeof row->waited);
    }
    thread->waiting_rows = thread->wait_routine = 0;
}

void pa_wait_end(struct table_thread *thread, uint64_t bytes, uint64_t calls)
{
    if (!thread->wait_routine)
        return;
    uint64_t mark[WAIT_VALUES];
    take_mark(thread, thread->wait_mark, SHORT_WAIT_NS, mark);
    pa_wait_advance(thread, mark);
    empty_rows(thread,
               table_wait_key(thread->wait_routine, thread->wait_kind, size_class_of(bytes)),
               calls);
}

void pa_wait_cancel(struct table_thread *thread)
{
    empty_rows(thread, 0, 0);
}
