#include "pa-region/engine.h"

#include <errno.h>
#include <string.h>

#include "pa-region/ledger.h"
#include "pa-region/lock.h"
#include "pa-region/marks.h"
#include "pa-region/records.h"
#include "pa-region/roster.h"

/* A call from a signal handler that has interrupted another is ignored: the locks are taken. */
static _Thread_local struct {
    bool is_busy;
    int saved_errno;
    struct table_thread *caller;
} call;

static void finish_call(void)
{
    if (call.caller)
        atomic_store_explicit(&call.caller->is_in_call, false, memory_order_release);
    call.caller = NULL;
    errno = call.saved_errno;
    atomic_signal_fence(memory_order_seq_cst);
    call.is_busy = false;
}

/* If true, finish_call() must follow. */
static bool start_call(bool explains)
{
    if (pa_engine_idle() || call.is_busy)
        return false;
    call.is_busy = true;
    atomic_signal_fence(memory_order_seq_cst);
    call.saved_errno = errno;
    if (pa_link_ready())
        return true;
    if (explains)
        pa_link_explain();
    finish_call();
    return false;
}

/* NULL if it has no record, or has interrupted a call of another copy of the engine. */
static struct table_thread *find_caller(void)
{
    struct table_thread *thread = pa_roster_self();
    if (!thread || thread->is_in_call)
        return NULL;
    atomic_store_explicit(&thread->is_in_call, true, memory_order_relaxed);
    atomic_signal_fence(memory_order_seq_cst);
    return call.caller = thread;
}

/* If not NULL, finish_locked_call() must follow. */
static struct table_thread *start_locked_call(void)
{
    if (!start_call(false))
        return NULL;
    struct table_thread *thread = find_caller();
    if (thread)
        pa_lock_take(&thread->lock);
    else
        finish_call();
    return thread;
}

static void finish_locked_call(struct table_thread *thread)
{
    pa_lock_release(&thread->lock);
    finish_call();
}

bool pa_engine_active(void)
{
    if (!start_call(false))
        return false;
    finish_call();
    return true;
}

/* NULL if the mark is to be ignored. */
static struct table_text *region_of(const struct engine_mark *mark)
{
    if (mark->level > pa_link.settings.level)
        return NULL;
    if (!pa_link.table->has_regions)
        pa_link.table->has_regions = true;
    struct table_text *region =
        pa_record_of_text(NODE_REGION, mark->name, mark->name ? mark->name_length : 0);
    if (region && mark->name_length > TABLE_LONGEST_TEXT)
        region->problems |= PROBLEM_LONG_NAME;
    if (!region || !mark->file || region->position)
        return region;
    const struct table_text *file = pa_record_of_text(NODE_TEXT, mark->file, mark->file_length);
    const uint64_t line = mark->line > 0 ? (uint64_t)mark->line : 0;
    uint64_t none = 0;
    if (file)
        atomic_compare_exchange_strong(&region->position, &none, line << 32 | offset_of(file));
    return region;
}

static void mark_with(const struct engine_mark *mark, void (*action)(const struct marking *))
{
    if (!start_call(true))
        return;
    struct marking marking = {NULL, region_of(mark), mark->refuses_recursion};
    marking.caller = marking.region ? find_caller() : NULL;
    if (marking.caller)
        action(&marking);
    finish_call();
}

void pa_engine_begin(const struct engine_mark *mark)
{
    mark_with(mark, mark->scope == ENGINE_THREAD ? pa_mark_thread_begin : pa_mark_process_begin);
}

void pa_engine_end(const struct engine_mark *mark)
{
    mark_with(mark, mark->scope == ENGINE_THREAD ? pa_mark_thread_end : pa_mark_process_end);
}

void pa_engine_complain(const struct engine_mark *mark, const char *problem)
{
    if (!start_call(true))
        return;
    struct table_text *region = region_of(mark);
    if (region && !region->complaint)
        region->complaint = pa_record_of_string(problem);
    finish_call();
}

static void set_paused(bool is_paused)
{
    if (!start_call(true))
        return;
    struct table_thread *caller = find_caller();
    if (caller)
        pa_mark_pause(caller, is_paused);
    finish_call();
}

void pa_engine_pause(void)
{
    set_paused(true);
}

void pa_engine_resume(void)
{
    set_paused(false);
}

static void hand_over(const struct table_thread *thread, const uint64_t *values,
                      struct engine_reading *reading)
{
    reading->elapsed_ns = values[VALUE_ELAPSED];
    reading->cpu_ns = values[VALUE_CPU];
    /* Of groups that take turns, one has counted only a part, and a call is too short to scale. */
    const bool is_whole = thread->counting == COUNTING_ON && pa_link.settings.group_count == 1;
    reading->count = is_whole ? pa_link.settings.group_sizes[0] : 0;
    memcpy(reading->counts, &values[VALUE_GROUPS + 1], reading->count * sizeof *values);
}

bool pa_engine_read(struct engine_reading *reading)
{
    *reading = (struct engine_reading){0};
    struct table_thread *thread = start_locked_call();
    if (!thread)
        return false;
    pa_ledger_catch_up(thread);
    hand_over(thread, part_of(thread->values, THREAD_LAST), reading);
    reading->elapsed_ns = excess(reading->elapsed_ns, pa_link.settings.start_ns);
    finish_locked_call(thread);
    return true;
}

bool pa_engine_read_region(const struct engine_mark *mark, struct engine_reading *reading)
{
    *reading = (struct engine_reading){0};
    struct table_thread *thread = start_locked_call();
    if (!thread)
        return false;
    const struct table_text *region = region_of(mark);
    struct table_row *row = region ? pa_ledger_row(thread, offset_of(region)) : NULL;
    if (row) {
        hand_over(thread, part_of(row->values, ROW_INCLUSIVE), reading);
        reading->calls = row->spread.count;
    }
    finish_locked_call(thread);
    return true;
}

static void note_timed(enum engine_wait_kind kind)
{
    const uint32_t bit = UINT32_C(1) << kind;
    if (!(own_process()->timed_waits & bit))
        own_process()->timed_waits |= bit;
}

void pa_engine_times_waits(enum engine_wait_kind kind)
{
    if (!start_call(false))
        return;
    note_timed(kind);
    finish_call();
}

void pa_engine_cannot_time(enum engine_wait_kind kind, const char *why)
{
    if (!start_call(false))
        return;
    own_process()->wait_obstacles[kind] = pa_record_of_string(why);
    finish_call();
}

void pa_engine_wait_begin(enum engine_wait_kind kind, const char *routine)
{
    struct table_thread *thread = start_locked_call();
    if (!thread)
        return;
    note_timed(kind);
    pa_wait_begin(thread, kind, routine);
    finish_locked_call(thread);
}

static void end_wait(uint64_t bytes, uint64_t calls)
{
    struct table_thread *thread = start_locked_call();
    if (!thread)
        return;
    pa_wait_end(thread, bytes, calls);
    finish_locked_call(thread);
}

void pa_engine_wait_end(uint64_t bytes)
{
    end_wait(bytes, 1);
}

void pa_engine_wait_break(void)
{
    end_wait(ENGINE_NO_MESSAGE, 0);
}

void pa_engine_wait_cancel(void)
{
    struct table_thread *thread = start_locked_call();
    if (!thread)
        return;
    pa_wait_cancel(thread);
    finish_locked_call(thread);
}

void pa_engine_set_omp_number(uint32_t number)
{
    struct table_thread *thread = start_locked_call();
    if (!thread)
        return;
    if (!thread->omp_number)
        thread->omp_number = number + 1;
    finish_locked_call(thread);
}

void pa_engine_set_role(enum engine_role role)
{
    struct table_thread *thread = start_locked_call();
    if (!thread)
        return;
    thread->role = role;
    finish_locked_call(thread);
}
