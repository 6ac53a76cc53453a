#include "pa-collect/marks/gathering.h"

#include <stdlib.h>

#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/threads/roles.h"

/* No time in a sound record exceeds the pass's length by more than this. */
#define SLACK_NS SECOND_NS

/* A copy of a thread's record, and what the thread did after its last reading. */
struct ledger {
    struct gathering *gathering;
    struct followed_thread *thread;
    table_offset offset;
    struct table_thread *record;
    uint32_t value_count;
    uint64_t longest_ns;
    uint64_t final[TABLE_MOST_VALUES];
    uint64_t tail[TABLE_MOST_VALUES];
    uint64_t wait_tail[WAIT_VALUES];
    bool has_final_counts;
    bool was_replaced; /* by an exec */
};

static const struct shared_table *table_of(const struct gathering *gathering)
{
    return &gathering->service->table;
}

struct region_total *gathering_append(struct gathering *gathering, uint32_t region,
                                      const struct followed_thread *thread)
{
    const size_t value_count =
        VALUE_GROUPS + counter_set_value_count(gathering->service->request.counters);
    struct region_total *total = APPEND(gathering->totals->items, gathering->totals->count);
    *total = (struct region_total){.region = region,
                                   .thread = thread,
                                   .first_ns = UINT64_MAX,
                                   .inclusive = allocate(value_count, sizeof(uint64_t)),
                                   .exclusive = allocate(value_count, sizeof(uint64_t))};
    return total;
}

static struct region_total *total_of(struct gathering *gathering, uint32_t region,
                                     const struct followed_thread *thread)
{
    struct region_totals *totals = gathering->totals;
    if (region == NO_REGION)
        return &totals->items[thread->number];
    uint32_t *latest = &gathering->latest_totals[region];
    if (*latest != NO_INDEX && totals->items[*latest].thread == thread)
        return &totals->items[*latest];
    *latest = (uint32_t)totals->count;
    return gathering_append(gathering, region, thread);
}

static uint64_t kernel_time_of(const struct followed_thread *thread)
{
    return amount_or_zero(amount_min(thread->kernel_ns, thread->kernel_estimate_ns));
}

static bool put_counts(uint64_t *values, const struct followed_thread *thread,
                       const struct table_settings *settings)
{
    if (settings->group_count == 0 || thread->enabled_ns == NOT_COUNTED)
        return false;
    memcpy(values + VALUE_GROUPS, thread->values,
           (settings->value_count - VALUE_GROUPS) * sizeof *values);
    return true;
}

static void read_final(struct ledger *ledger)
{
    const struct followed_thread *thread = ledger->thread;
    const uint64_t *last = ledger->record->values;
    uint64_t *final = ledger->final;
    memcpy(final, last, ledger->value_count * sizeof *final);
    if (ledger->was_replaced)
        return;
    ledger->has_final_counts = ledger->record->counting == COUNTING_ON &&
                               put_counts(final, thread, &ledger->gathering->service->settings);
    final[VALUE_ELAPSED] = thread->end_ns;
    final[VALUE_CPU] = ledger->has_final_counts ? thread->enabled_ns + ledger->record->uncounted_ns
                                                : amount_or_zero(thread->usage.cpu_ns);
    const uint64_t cpu_ns = amount_less(final[VALUE_CPU], last[VALUE_CPU]);
    const uint64_t earlier_kernel_ns = amount_less(last[VALUE_TICKS], last[VALUE_USER_TICKS]);
    final[VALUE_TICKS] += cpu_ns;
    final[VALUE_USER_TICKS] +=
        amount_less(cpu_ns, amount_less(kernel_time_of(thread), earlier_kernel_ns));
}

static uint64_t excess_of(uint64_t value, uint64_t over)
{
    return value - amount_min(value, over);
}

static void find_tails(struct ledger *ledger)
{
    const struct table_settings *settings = &ledger->gathering->service->settings;
    const struct table_thread *record = ledger->record;
    for (uint32_t i = 0; !record->stack.is_paused && i < ledger->value_count; i++)
        ledger->tail[i] = excess_of(ledger->final[i], record->values[i]);
    uint64_t *tail = ledger->wait_tail;
    table_wait_mark(settings, ledger->final, tail);
    for (size_t i = 0; i < WAIT_VALUES; i++)
        tail[i] = excess_of(tail[i], record->wait_mark[i]);
    tail[WAIT_CPU] = amount_min(tail[WAIT_CPU], tail[WAIT_ELAPSED]);
}

static uint64_t *part_at(const struct ledger *ledger, uint64_t *values, uint32_t part)
{
    return values + (size_t)part * ledger->value_count;
}

static bool are_possible(const struct ledger *ledger, const uint64_t *values)
{
    for (uint32_t i = 0; i < ledger->value_count; i++) {
        const uint64_t most_count = ledger->has_final_counts ? ledger->final[i] : INT64_MAX;
        if (values[i] > (i <= VALUE_GROUPS ? ledger->longest_ns : most_count))
            return false;
    }
    return true;
}

static bool is_sound_spread(const struct table_spread *spread, uint64_t elapsed_ns)
{
    const double whole_ns = (double)elapsed_ns;
    return spread->count <= elapsed_ns + 1 && spread->least_ns <= spread->most_ns &&
           spread->most_ns <= elapsed_ns && spread->mean_ns >= 0 && spread->mean_ns <= whole_ns &&
           spread->squares >= 0 && spread->squares <= whole_ns * whole_ns;
}

static bool is_sound_row(const struct ledger *ledger, struct table_row *row)
{
    const uint64_t *inclusive = part_at(ledger, row->values, ROW_INCLUSIVE);
    uint64_t sum = 0;
    for (uint32_t i = 0; i < ledger->value_count; i++)
        sum += inclusive[i];
    /* A thread that was killed in the library, or still runs, may be half-way through a row. */
    const bool was_at_rest = !ledger->record->lock && !ledger->thread->partial;
    return (sum == row->checksum || !was_at_rest) && are_possible(ledger, inclusive) &&
           are_possible(ledger, part_at(ledger, row->values, ROW_EXCLUSIVE)) &&
           is_sound_spread(&row->spread, inclusive[VALUE_ELAPSED]) &&
           row->entries <= ledger->longest_ns;
}

static void add_final_details(const struct ledger *ledger, struct table_row *row)
{
    const struct task_usage *usage = &ledger->thread->usage;
    const uint64_t finals[DETAIL_COUNT] = {[DETAIL_RUN_QUEUE] = usage->run_queue_ns,
                                           [DETAIL_FAULTS] = usage->page_faults,
                                           [DETAIL_SWITCHES] = usage->context_switches};
    row->lacks_details |= row->details_at_start[0] == TABLE_UNKNOWN || ledger->was_replaced ||
                          ledger->record->stack.is_paused || row->pauses != ledger->record->pauses;
    for (size_t i = 0; i < DETAIL_COUNT; i++) {
        row->lacks_details |= finals[i] == NOT_COUNTED;
        row->details[i] +=
            excess_of(finals[i] + ledger->record->details_at_birth[i], row->details_at_start[i]);
    }
}

static bool close_row(const struct ledger *ledger, struct table_row *row, bool is_innermost)
{
    const uint64_t *active = part_at(ledger, ledger->record->values, THREAD_ACTIVE);
    uint64_t *call = part_at(ledger, row->values, ROW_START);
    for (uint32_t i = 0; i < ledger->value_count; i++) {
        call[i] = active[i] - call[i] + ledger->tail[i];
        part_at(ledger, row->values, ROW_INCLUSIVE)[i] += call[i];
        part_at(ledger, row->values, ROW_EXCLUSIVE)[i] += is_innermost ? ledger->tail[i] : 0;
    }
    if (call[VALUE_ELAPSED] > 0) {
        table_spread_add(&row->spread, call[VALUE_ELAPSED]);
        add_final_details(ledger, row);
    }
    return are_possible(ledger, call);
}

static void merge_spread(struct table_spread *into, const struct table_spread *more)
{
    const double count = (double)(into->count + more->count);
    const double distance = more->mean_ns - into->mean_ns;
    into->squares +=
        more->squares + distance * distance * (double)into->count * (double)more->count / count;
    into->mean_ns += distance * (double)more->count / count;
    into->least_ns = into->count ? amount_min(into->least_ns, more->least_ns) : more->least_ns;
    into->most_ns = amount_max(into->most_ns, more->most_ns);
    into->count += more->count;
}

static void add_row(const struct ledger *ledger, struct table_row *row, struct region_total *total)
{
    const uint64_t *inclusive = part_at(ledger, row->values, ROW_INCLUSIVE);
    const uint64_t *exclusive = part_at(ledger, row->values, ROW_EXCLUSIVE);
    for (uint32_t i = 0; i < ledger->value_count; i++) {
        total->inclusive[i] += inclusive[i];
        total->exclusive[i] += amount_min(exclusive[i], inclusive[i]);
    }
    for (size_t i = 0; i < DETAIL_COUNT; i++)
        total->details[i] += row->details[i];
    merge_spread(&total->spread, &row->spread);
    total->entries += row->entries;
    total->first_ns = amount_min(total->first_ns, row->first_ns);
    total->lacks_details |= row->lacks_details != 0;
    total->lacks_counts |= ledger->record->counting != COUNTING_ON;
}

static bool add_wait(const struct ledger *ledger, const struct table_wait *wait,
                     struct region_total *total)
{
    const uint64_t key = wait->node.key;
    const uint32_t kind = (uint16_t)(key >> 16);
    const uint32_t size_class = (uint16_t)key;
    if (kind >= ENGINE_WAIT_KINDS || size_class > TABLE_NO_MESSAGE ||
        wait->calls > ledger->longest_ns || wait->values[WAIT_ELAPSED] > ledger->longest_ns ||
        wait->values[WAIT_CPU] > wait->values[WAIT_ELAPSED])
        return false;
    char *routine = shared_table_text(table_of(ledger->gathering), key >> 32, NODE_TEXT);
    if (!routine)
        return false;
    struct wait_total *timed = APPEND(total->waits, total->wait_count);
    *timed = (struct wait_total){routine, kind, size_class, wait->calls, {0}, wait->shortest_ns};
    memcpy(timed->values, wait->values, sizeof timed->values);
    return true;
}

static bool add_waits(const struct ledger *ledger, const struct table_row *row, table_offset offset,
                      struct region_total *total)
{
    struct table_wait wait;
    for (table_offset next = row->last_wait; next; next = wait.earlier)
        if (!shared_table_copy(table_of(ledger->gathering), next, NODE_WAIT, &wait, sizeof wait) ||
            wait.node.owner != offset || wait.earlier >= next || !add_wait(ledger, &wait, total))
            return false;
    const struct table_thread *record = ledger->record;
    const bool meets_tail =
        total->region == NO_REGION || (row->frame.is_open && !record->stack.is_paused);
    if (!record->wait_routine || !(meets_tail || row->is_waiting))
        return true;
    wait = (struct table_wait){
        .node.key = table_wait_key(record->wait_routine, record->wait_kind, TABLE_NO_MESSAGE),
        .calls = 1};
    for (size_t i = 0; i < WAIT_VALUES; i++)
        wait.values[i] = row->waited[i] + (meets_tail ? ledger->wait_tail[i] : 0);
    return add_wait(ledger, &wait, total);
}

/* A thread that has ended stays visible for a moment, and may be given a region then. */
static bool is_posthumous(const struct ledger *ledger, const struct table_row *row)
{
    return row->entries == 0 && row->first_ns > ledger->thread->end_ns && !ledger->thread->polled;
}

static bool take_row(const struct ledger *ledger, struct table_row *row, table_offset offset)
{
    struct gathering *gathering = ledger->gathering;
    struct region_catalogue *catalogue = &gathering->totals->catalogue;
    if (row->frame.node.key == 0)
        return add_waits(ledger, row, offset, total_of(gathering, NO_REGION, ledger->thread));
    const uint32_t number = region_catalogue_find(catalogue, row->frame.node.key);
    if (number == NO_INDEX)
        return false;
    struct listed_region *region = &catalogue->regions[number];
    const bool is_open = row->frame.is_open;
    if (!is_sound_row(ledger, row) ||
        (is_open && !close_row(ledger, row, offset == ledger->record->stack.innermost))) {
        region->is_damaged = true;
        return false;
    }
    const bool is_left_open = is_open && (row->depth > 0 || region->is_open_in_process);
    region->is_left_open |= is_left_open;
    if (row->spread.count == 0 || is_posthumous(ledger, row))
        return true;
    struct region_total *total = total_of(gathering, number, ledger->thread);
    roles_enlist(ledger->thread);
    add_row(ledger, row, total);
    total->is_partial |= is_left_open;
    total->lacks_counts |= is_open && !ledger->has_final_counts && !ledger->was_replaced;
    return add_waits(ledger, row, offset, total);
}

/* Rows are made in order of address, which rules out a loop. */
static bool take_rows(const struct ledger *ledger)
{
    struct table_row *row;
    const size_t bytes = sizeof *row + sizeof(uint64_t) * ROW_PARTS * ledger->value_count;
    row = allocate(1, bytes);
    bool is_whole = true;
    table_offset next = ledger->record->last_row;
    while (next && shared_table_copy(table_of(ledger->gathering), next, NODE_ROW, row, bytes) &&
           row->frame.node.owner == ledger->offset && row->earlier < next) {
        is_whole &= take_row(ledger, row, next);
        next = row->earlier;
    }
    free(row);
    return is_whole && !next;
}

/* The library's last reading can be later than the last look at /proc. */
static void take_facts(struct followed_thread *thread, const struct table_thread *record)
{
    if (record->omp_number && record->omp_number <= TID_LIMIT) {
        thread->omp_number = record->omp_number - 1;
        roles_enlist(thread);
    }
    if (record->role == ENGINE_ROLE_HELPER || record->role == ENGINE_ROLE_WORKER)
        thread->role = record->role == ENGINE_ROLE_HELPER ? ROLE_HELPER : ROLE_WORKER;
    if (!thread->polled)
        return;
    thread->end_ns = amount_max(thread->end_ns, record->values[VALUE_ELAPSED]);
    thread->usage.cpu_ns =
        amount_max(amount_or_zero(thread->usage.cpu_ns), record->values[VALUE_CPU]);
}

static bool take_record(struct ledger *ledger)
{
    const size_t bytes =
        sizeof *ledger->record + sizeof(uint64_t) * THREAD_PARTS * ledger->value_count;
    const struct table_thread *record =
        memcpy(ledger->record = allocate(1, bytes),
               shared_table_at(table_of(ledger->gathering), ledger->offset, bytes), bytes);
    bool is_sound = record->values[VALUE_ELAPSED] <= clock_now_ns() && record->tid > 0 &&
                    record->values[VALUE_CPU] <= ledger->longest_ns &&
                    record->counting <= COUNTING_LOST;
    if (is_sound) {
        take_facts(ledger->thread, record);
        read_final(ledger);
        find_tails(ledger);
        total_of(ledger->gathering, NO_REGION, ledger->thread)->lacks_counts |=
            record->counting != COUNTING_ON;
        is_sound = take_rows(ledger);
    }
    free(ledger->record);
    return is_sound;
}

static void fill_with_life(struct region_total *total, const struct table_settings *settings)
{
    const struct followed_thread *thread = total->thread;
    uint64_t *values = total->inclusive;
    values[VALUE_ELAPSED] = thread->end_ns - thread->start_ns;
    values[VALUE_CPU] = values[VALUE_TICKS] = amount_or_zero(thread->usage.cpu_ns);
    values[VALUE_USER_TICKS] = amount_less(values[VALUE_CPU], kernel_time_of(thread));
    total->lacks_counts = !put_counts(values, thread, settings);
    total->details[DETAIL_RUN_QUEUE] = thread->usage.run_queue_ns;
    total->details[DETAIL_FAULTS] = thread->usage.page_faults;
    total->details[DETAIL_SWITCHES] = thread->usage.context_switches;
    total->first_ns = thread->start_ns;
    total->is_whole_life = true;
    table_spread_add(&total->spread, values[VALUE_ELAPSED]);
}

/* For a thread that lived between two changes of the regions. */
static void take_life(struct gathering *gathering, const struct followed_thread *thread,
                      table_offset context)
{
    const struct region_catalogue *catalogue = &gathering->totals->catalogue;
    const uint32_t value_count = gathering->service->settings.value_count;
    bool is_innermost = true;
    for (table_offset offset; (offset = shared_table_next_region(table_of(gathering), &context));
         is_innermost = false) {
        const uint32_t region = region_catalogue_find(catalogue, offset);
        struct region_total *total =
            region == NO_INDEX ? NULL : total_of(gathering, region, thread);
        if (!total || total->spread.count)
            continue;
        fill_with_life(total, &gathering->service->settings);
        if (is_innermost)
            memcpy(total->exclusive, total->inclusive, value_count * sizeof(uint64_t));
        total->is_partial = catalogue->regions[region].is_open_in_process;
    }
}

void gathering_add_thread(struct gathering *gathering, struct followed_thread *thread)
{
    const struct region_service *service = gathering->service;
    const struct served_thread served = region_service_thread(service, thread->number);
    if (served.latest == NO_INDEX)
        take_life(gathering, thread, served.context);
    for (uint32_t i = served.latest; i != NO_INDEX; i = service->records[i].earlier) {
        struct ledger ledger = {
            .gathering = gathering,
            .thread = thread,
            .offset = service->records[i].record,
            .value_count = service->settings.value_count,
            .longest_ns = gathering->now_ns - service->settings.start_ns + SLACK_NS,
            .was_replaced = i != served.latest,
        };
        if (take_record(&ledger))
            continue;
        gathering->totals->catalogue.damaged_records++;
        gathering->totals->items[thread->number].is_damaged = true;
    }
}
