/* The caller reads and books every thread of its process, so the others need not take part. */
#include "pa-region/ledger.h"
#include "pa-region/lock.h"
#include "pa-region/marks.h"
#include "pa-region/records.h"
#include "pa-region/roster.h"

/* A change to what is open on every thread. */
struct boundary {
    struct table_thread *caller;
    struct table_opening *opening; /* NULL for a pause */
    bool is_paused;
    /* For a thread that is locked, and whose accounts are up to date. */
    void (*apply)(const struct boundary *boundary, struct table_thread *thread);
};

static struct table_row *row_at(const struct boundary *boundary, struct table_thread *thread)
{
    return pa_ledger_row(thread, (table_offset)boundary->opening->frame.node.key);
}

static void cross(const struct boundary *boundary, struct table_thread *thread)
{
    pa_lock_take(&thread->lock);
    if (pa_ledger_catch_up(thread))
        boundary->apply(boundary, thread);
    pa_lock_release(&thread->lock);
}

static void cross_others(const struct boundary *boundary)
{
    for (struct table_thread *thread = optional_at(own_process()->first_live); thread;
         thread = optional_at(thread->next_live))
        if (thread != boundary->caller)
            cross(boundary, thread);
}

static void visit(const struct boundary *boundary, uint32_t count,
                  void (*action)(const struct boundary *, struct table_thread *))
{
    for (struct table_thread *thread = optional_at(own_process()->first_live); thread && count > 0;
         thread = optional_at(thread->next_live), count--) {
        pa_lock_take(&thread->lock);
        action(boundary, thread);
        pa_lock_release(&thread->lock);
    }
}

static void charge_caller(const struct boundary *boundary, uint64_t since_ns)
{
    pa_lock_take(&boundary->caller->lock);
    boundary->caller->marker_ns += time_now() - since_ns;
    pa_lock_release(&boundary->caller->lock);
}

/* The caller goes last, so that the work on the others stays out of its own time. */
static void enter(const struct boundary *boundary, uint64_t start_ns)
{
    cross_others(boundary);
    charge_caller(boundary, start_ns);
    cross(boundary, boundary->caller);
}

/* Here it goes first. Returns when that was. */
static uint64_t leave(const struct boundary *boundary)
{
    cross(boundary, boundary->caller);
    const uint64_t start_ns = time_now();
    pa_roster_sweep();
    cross_others(boundary);
    visit(boundary, pa_roster_discover(), boundary->apply);
    return start_ns;
}

static void prepare_row(const struct boundary *boundary, struct table_thread *thread)
{
    pa_roster_want_counters(thread);
    struct table_row *row = row_at(boundary, thread);
    if (!row || row->frame.is_open)
        return;
    row->details_at_start[0] = TABLE_UNKNOWN;
    if (!boundary->opening->skips_details)
        pa_reading_details(thread->tid, row->details_at_start);
}

static void hold_row(const struct boundary *boundary, struct table_thread *thread)
{
    struct table_row *row = row_at(boundary, thread);
    if (!row)
        return;
    row->is_held = true;
    if (!row->frame.is_open)
        pa_ledger_open(thread, row);
}

static void let_row_go(const struct boundary *boundary, struct table_thread *thread)
{
    static const uint64_t to_follow[DETAIL_COUNT];
    struct table_row *row = row_at(boundary, thread);
    if (!row || !row->is_held)
        return;
    row->is_held = false;
    row->held_depth = 0;
    if (row->depth == 0)
        pa_ledger_close(thread, row, boundary->opening->skips_details ? NULL : to_follow);
}

/* Once every thread has been read, since this is slow. */
static void add_details(const struct boundary *boundary, struct table_thread *thread)
{
    struct table_row *row = row_at(boundary, thread);
    if (!row || row->frame.is_open || row->lacks_details || thread->stack.is_paused)
        return;
    uint64_t details[DETAIL_COUNT];
    pa_reading_details(thread->tid, details);
    row->lacks_details = details[0] == TABLE_UNKNOWN;
    for (size_t i = 0; !row->lacks_details && i < DETAIL_COUNT; i++)
        row->details[i] += excess(details[i], row->details_at_start[i]);
}

static void open_everywhere(const struct marking *marking, struct table_opening *opening)
{
    struct table_process *process = own_process();
    const struct boundary boundary = {marking->caller, opening, false, hold_row};
    const uint64_t start_ns = time_now();
    opening->skips_details |=
        !details_are_affordable(opening->calls++, opening->detail_ns, opening->spent_ns);
    pa_roster_sweep();
    pa_roster_discover();
    const uint64_t found_ns = time_now();
    visit(&boundary, UINT32_MAX, prepare_row);
    pa_mark_announce(marking->region, ENGINE_PROCESS);
    opening->begun_ns = process->boundary_ns = time_now();
    opening->detail_ns += 2 * (opening->begun_ns - found_ns); /* the end costs the same */
    pa_stack_push(&process->stack, &opening->frame, true, opening->begun_ns);
    enter(&boundary, start_ns);
}

static void close_everywhere(const struct marking *marking, struct table_opening *opening)
{
    struct table_process *process = own_process();
    const struct boundary boundary = {marking->caller, opening, false, let_row_go};
    pa_mark_announce(marking->region, ENGINE_PROCESS);
    const uint64_t end_ns = leave(&boundary);
    process->boundary_ns = end_ns;
    pa_stack_remove(&process->stack, &opening->frame, true, end_ns);
    opening->spent_ns += end_ns - opening->begun_ns;
    if (!opening->skips_details)
        visit(&boundary, UINT32_MAX, add_details);
    charge_caller(&boundary, end_ns);
}

static struct table_opening *opening_of(const struct marking *marking)
{
    return pa_record_of(NODE_OPENING, pa_link.process, offset_of(marking->region),
                        sizeof(struct table_opening));
}

/* False if the begin is refused. */
static bool count_entry(const struct marking *marking)
{
    struct table_thread *thread = marking->caller;
    pa_lock_take(&thread->lock);
    struct table_row *row = pa_ledger_row(thread, offset_of(marking->region));
    const bool is_refused = row && row->held_depth > 0 && marking->refuses_recursion;
    if (row && !is_refused) {
        row->held_depth++;
        row->entries += !thread->stack.is_paused;
    }
    pa_lock_release(&thread->lock);
    return !is_refused;
}

static void count_exit(const struct marking *marking)
{
    struct table_thread *thread = marking->caller;
    pa_lock_take(&thread->lock);
    struct table_row *row = pa_ledger_row(thread, offset_of(marking->region));
    if (row && row->held_depth > 0)
        row->held_depth--;
    pa_lock_release(&thread->lock);
}

void pa_mark_process_begin(const struct marking *marking)
{
    struct table_opening *opening = opening_of(marking);
    if (!opening)
        return;
    pa_lock_take(&own_process()->lock);
    if (!count_entry(marking))
        marking->region->problems |= PROBLEM_SECOND_START;
    else if (opening->depth++ == 0)
        open_everywhere(marking, opening);
    pa_lock_release(&own_process()->lock);
}

void pa_mark_process_end(const struct marking *marking)
{
    struct table_opening *opening = opening_of(marking);
    if (!opening)
        return;
    pa_lock_take(&own_process()->lock);
    if (opening->depth == 0)
        marking->region->problems |= PROBLEM_NO_START;
    else if (--opening->depth == 0)
        close_everywhere(marking, opening);
    else
        count_exit(marking);
    pa_lock_release(&own_process()->lock);
}

static void pause_thread(const struct boundary *boundary, struct table_thread *thread)
{
    pa_ledger_pause(thread, boundary->is_paused);
}

void pa_mark_pause(struct table_thread *caller, bool is_paused)
{
    struct table_process *process = own_process();
    const struct boundary boundary = {caller, NULL, is_paused, pause_thread};
    pa_lock_take(&process->lock);
    if (process->stack.is_paused != is_paused) {
        if (!is_paused) {
            pa_roster_sweep();
            pa_roster_discover();
        }
        pa_mark_announce(NULL, ENGINE_PROCESS);
        const uint64_t now_ns = time_now();
        if (is_paused)
            leave(&boundary);
        else
            enter(&boundary, now_ns);
        process->boundary_ns = now_ns;
        pa_stack_pause(&process->stack, is_paused, true, now_ns);
    }
    pa_lock_release(&process->lock);
}
