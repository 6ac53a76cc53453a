#include "pa-region/ledger.h"

#include <string.h>

#include "pa-region/records.h"

struct table_row *pa_ledger_row(struct table_thread *thread, table_offset region)
{
    const size_t value_bytes = sizeof(uint64_t) * ROW_PARTS * pa_link.settings.value_count;
    struct table_row *row =
        pa_record_of(NODE_ROW, offset_of(thread), region, sizeof *row + value_bytes);
    if (row && offset_of(row) > thread->last_row) {
        row->earlier = thread->last_row;
        thread->last_row = offset_of(row);
    }
    return row;
}

void pa_ledger_advance(struct table_thread *thread, const struct reading *reading)
{
    if (thread->wait_routine) {
        uint64_t mark[WAIT_VALUES];
        table_wait_mark(&pa_link.settings, reading->values, mark);
        pa_wait_advance(thread, mark);
    }
    uint64_t *last = part_of(thread->values, THREAD_LAST);
    uint64_t *active = part_of(thread->values, THREAD_ACTIVE);
    struct table_row *innermost = optional_at(thread->stack.innermost);
    uint64_t *exclusive = innermost ? part_of(innermost->values, ROW_EXCLUSIVE) : NULL;
    const bool is_paused = thread->stack.is_paused;
    for (uint32_t i = 0, count = pa_link.settings.value_count; i < count; i++) {
        const uint64_t step = excess(reading->values[i], last[i]);
        last[i] += step;
        if (is_paused)
            continue;
        active[i] += step;
        if (exclusive)
            exclusive[i] += step;
    }
}

bool pa_ledger_catch_up(struct table_thread *thread)
{
    struct reading reading;
    if (!pa_reading_take(thread, &reading))
        return false;
    pa_ledger_advance(thread, &reading);
    return true;
}

/* What is still open around a call as it ends has held all of it, even where regions overlap. */
static void add_to_parent(const struct table_row *row, uint64_t elapsed_ns)
{
    const struct table_frame *outer = optional_at(row->frame.outer);
    struct table_nesting *nesting =
        pa_record_of(NODE_NESTING, offset_of(row), outer ? outer->node.key : 0, sizeof *nesting);
    if (nesting)
        nesting->elapsed_ns += elapsed_ns;
}

void pa_ledger_open(struct table_thread *thread, struct table_row *row)
{
    const uint64_t now_ns = thread->values[VALUE_ELAPSED];
    memcpy(part_of(row->values, ROW_START), part_of(thread->values, THREAD_ACTIVE),
           pa_link.settings.value_count * sizeof(uint64_t));
    row->pauses = thread->pauses;
    pa_stack_push(&thread->stack, &row->frame, pa_link.settings.logs_threads, now_ns);
    if (!row->first_ns) {
        row->first_ns = now_ns;
        add_to_parent(row, 0); /* in case it never ends */
    }
}

static void add_details(const struct table_thread *thread, struct table_row *row,
                        const uint64_t *details)
{
    row->lacks_details |= !details || details[0] == TABLE_UNKNOWN ||
                          row->details_at_start[0] == TABLE_UNKNOWN || thread->stack.is_paused ||
                          row->pauses != thread->pauses;
    for (size_t i = 0; details && !row->lacks_details && i < DETAIL_COUNT; i++)
        row->details[i] += excess(details[i], row->details_at_start[i]);
}

void pa_ledger_close(struct table_thread *thread, struct table_row *row, const uint64_t *details)
{
    const uint64_t *active = part_of(thread->values, THREAD_ACTIVE);
    const uint64_t *start = part_of(row->values, ROW_START);
    uint64_t *inclusive = part_of(row->values, ROW_INCLUSIVE);
    pa_stack_remove(&thread->stack, &row->frame, pa_link.settings.logs_threads,
                    thread->values[VALUE_ELAPSED]);
    if (thread->stack.is_paused && active[VALUE_ELAPSED] == start[VALUE_ELAPSED])
        return; /* all of the call was paused */
    for (uint32_t i = 0, count = pa_link.settings.value_count; i < count; i++) {
        inclusive[i] += active[i] - start[i];
        row->checksum += active[i] - start[i];
    }
    add_to_parent(row, active[VALUE_ELAPSED] - start[VALUE_ELAPSED]);
    if (pa_link.settings.is_translated)
        row->spread.count++; /* the arithmetic would be counted as the program's own */
    else
        table_spread_add(&row->spread, active[VALUE_ELAPSED] - start[VALUE_ELAPSED]);
    add_details(thread, row, details);
}

void pa_ledger_pause(struct table_thread *thread, bool is_paused)
{
    thread->pauses++;
    pa_stack_pause(&thread->stack, is_paused, pa_link.settings.logs_threads,
                   thread->values[VALUE_ELAPSED]);
}
