#include "pa-region/ledger.h"
#include "pa-region/lock.h"
#include "pa-region/marks.h"
#include "pa-region/roster.h"

static void read_details(struct table_thread *thread, struct table_row *row, uint64_t *details)
{
    const uint64_t start_ns = time_now();
    pa_reading_details(thread->tid, details);
    const uint64_t cost_ns = time_now() - start_ns;
    row->detail_ns += cost_ns;
    thread->marker_ns += cost_ns;
}

/* The slow steps come before the reading here, and after it at the end. */
static void open_row(const struct marking *marking, struct table_row *row)
{
    struct table_thread *thread = marking->caller;
    pa_roster_want_counters(thread);
    row->details_at_start[0] = TABLE_UNKNOWN;
    if (!row->lacks_details &&
        details_are_affordable(row->spread.count, row->detail_ns,
                               part_of(row->values, ROW_INCLUSIVE)[VALUE_ELAPSED]))
        read_details(thread, row, row->details_at_start);
    pa_mark_announce(marking->region, ENGINE_THREAD);
    pa_ledger_catch_up(thread);
    pa_ledger_open(thread, row);
}

static void close_row(const struct marking *marking, struct table_row *row)
{
    struct table_thread *thread = marking->caller;
    pa_mark_announce(marking->region, ENGINE_THREAD);
    pa_ledger_catch_up(thread);
    uint64_t details[DETAIL_COUNT] = {TABLE_UNKNOWN};
    if (row->details_at_start[0] != TABLE_UNKNOWN)
        read_details(thread, row, details);
    pa_ledger_close(thread, row, details);
}

void pa_mark_thread_begin(const struct marking *marking)
{
    struct table_thread *thread = marking->caller;
    if (!marking->region->has_thread_scope)
        marking->region->has_thread_scope = true;
    pa_lock_take(&thread->lock);
    struct table_row *row = pa_ledger_row(thread, offset_of(marking->region));
    if (row && row->depth > 0 && marking->refuses_recursion) {
        marking->region->problems |= PROBLEM_SECOND_START;
    } else if (row) {
        row->depth++;
        row->entries += !thread->stack.is_paused;
        if (!row->frame.is_open)
            open_row(marking, row);
    }
    pa_lock_release(&thread->lock);
}

void pa_mark_thread_end(const struct marking *marking)
{
    struct table_thread *thread = marking->caller;
    pa_lock_take(&thread->lock);
    struct table_row *row = pa_ledger_row(thread, offset_of(marking->region));
    if (row && row->depth == 0)
        marking->region->problems |= PROBLEM_NO_START;
    else if (row && --row->depth == 0 && !row->is_held)
        close_row(marking, row);
    pa_lock_release(&thread->lock);
}
