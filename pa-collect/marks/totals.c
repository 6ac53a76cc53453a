#include "pa-collect/marks/totals.h"

#include <stdlib.h>

#include "pa-collect/marks/gathering.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"

#define ENOUGH_TICKS_NS (100 * MILLISECOND_NS)
#define TICK_NS (4 * MILLISECOND_NS) /* the usual one */

static void note_open_regions(struct region_catalogue *catalogue, const struct shared_table *table,
                              table_offset record)
{
    const struct table_process *process = shared_table_at(table, record, sizeof *process);
    struct table_frame frame = {.outer = process ? process->stack.innermost : 0};
    for (size_t left = catalogue->place_count;
         left > 0 && shared_table_copy(table, frame.outer, NODE_OPENING, &frame, sizeof frame);
         left--) {
        const uint32_t region = region_catalogue_find(catalogue, frame.node.key);
        if (region != NO_INDEX)
            catalogue->regions[region].is_open_in_process = true;
    }
}

/* The kinds of wait that a process timed throughout. */
static uint32_t timed_waits_of(const struct shared_table *table, table_offset record,
                               struct names *obstacles)
{
    const struct table_process *process = shared_table_at(table, record, sizeof *process);
    uint32_t timed = 0;
    for (uint32_t kind = 0; process && kind < ENGINE_WAIT_KINDS; kind++) {
        const table_offset obstacle = process->wait_obstacles[kind];
        char *text = shared_table_text(table, obstacle, NODE_TEXT);
        if (text)
            names_add(obstacles, text);
        free(text);
        timed |= obstacle ? 0 : process->timed_waits & 1U << kind;
    }
    return timed;
}

static void find_timed_waits(struct region_totals *totals, const struct region_service *service,
                             struct warnings *warnings)
{
    struct names obstacles = {0};
    for (size_t i = 0; i < totals->count; i++) {
        struct region_total *total = &totals->items[i];
        const struct region_total *whole = &totals->items[total->thread->number];
        const table_offset process = region_service_process_record(service, total->thread->process);
        total->timed_waits = total == whole ? timed_waits_of(&service->table, process, &obstacles)
                                            : whole->timed_waits;
        if (whole->is_damaged || service->table.header->overflowed)
            total->timed_waits = 0;
        totals->has_waits |= total->timed_waits != 0;
    }
    for (uint32_t i = 0; service->settings.reads_details && i < obstacles.count; i++)
        warnings_add(warnings, "%s", obstacles.items[i]);
    names_free(&obstacles);
}

/* The ticks that fell in the region are a sample of its time, and on a busy machine a thin one.
 * Where they are few, the thread's own share of kernel time counts as one more. */
uint64_t region_kernel_time(const struct followed_thread *thread, const uint64_t *values,
                            uint64_t cpu_ns)
{
    const uint64_t whole_ns = amount_min(thread->kernel_ns, thread->kernel_estimate_ns);
    const uint64_t ticks_ns = values[VALUE_TICKS];
    const bool leans =
        ticks_ns < ENOUGH_TICKS_NS && whole_ns != NOT_COUNTED && thread->usage.cpu_ns > 0;
    const double weight_ns = leans ? (double)amount_min(amount_less(cpu_ns, ticks_ns), TICK_NS) : 0;
    const double share = leans ? (double)whole_ns / (double)thread->usage.cpu_ns : 0;
    const double seen_ns = (double)amount_less(ticks_ns, values[VALUE_USER_TICKS]);
    if (ticks_ns == 0 && weight_ns == 0)
        return cpu_ns ? NOT_COUNTED : 0;
    return (uint64_t)((double)cpu_ns * (seen_ns + share * weight_ns) /
                      ((double)ticks_ns + weight_ns));
}

static void assign_kernel_time(struct followed_thread *part, const struct region_total *total)
{
    const uint64_t ticks_ns = total->inclusive[VALUE_TICKS];
    const bool is_measured = total->thread->kernel_ns != NOT_COUNTED &&
                             ticks_ns >= ENOUGH_TICKS_NS &&
                             ticks_ns / total->spread.count >= proc_task_tick_ns();
    const uint64_t kernel_ns =
        region_kernel_time(total->thread, total->inclusive, part->usage.cpu_ns);
    part->kernel_ns = is_measured ? kernel_ns : NOT_COUNTED;
    part->kernel_estimate_ns = is_measured ? NOT_COUNTED : kernel_ns;
}

static uint64_t detail_of(const struct region_total *total, enum table_detail detail, uint64_t most)
{
    return total->lacks_details || (most == NOT_COUNTED && total->details[detail] > INT64_MAX)
               ? NOT_COUNTED
               : amount_min(total->details[detail], total->thread->polled ? NOT_COUNTED : most);
}

/* Slots that the table had no room for are not counted. */
static void assign_counts(struct followed_thread *part, const struct region_total *total,
                          size_t value_count, size_t kept_count)
{
    const bool has_counts = kept_count > 0 && !total->lacks_counts;
    part->enabled_ns = has_counts ? total->inclusive[VALUE_CPU] : NOT_COUNTED;
    part->uncounted_ns = 0;
    for (size_t i = 0; i < value_count; i++) {
        if (!has_counts || i >= kept_count)
            part->values[i] = NOT_COUNTED;
        else if (total->thread->values[i] != 0) /* it may be disowned: see counter_group_read() */
            part->values[i] = total->inclusive[VALUE_GROUPS + i];
    }
}

static void assign_usage(struct followed_thread *part, const struct region_total *total)
{
    const struct task_usage *whole = &total->thread->usage;
    const uint64_t *values = total->inclusive;
    /* The clocks are read at slightly different moments. */
    part->usage.cpu_ns =
        amount_min(amount_min(values[VALUE_CPU], values[VALUE_ELAPSED]), whole->cpu_ns);
    part->usage.run_queue_ns =
        detail_of(total, DETAIL_RUN_QUEUE, values[VALUE_ELAPSED] - part->usage.cpu_ns);
    part->usage.page_faults = detail_of(total, DETAIL_FAULTS, whole->page_faults);
    part->usage.context_switches = detail_of(total, DETAIL_SWITCHES, whole->context_switches);
    part->usage.migrations = NOT_COUNTED;
    assign_kernel_time(part, total);
}

static void make_part(struct region_total *total, size_t value_count, size_t kept_count)
{
    const struct followed_thread *thread = total->thread;
    struct followed_thread *part = total->part = followed_thread_copy(thread, value_count);
    part->partial = total->is_partial;
    if (total->is_whole_life)
        return;
    part->start_ns = amount_min(amount_max(total->first_ns, thread->start_ns), thread->end_ns);
    part->end_ns = part->start_ns + total->inclusive[VALUE_ELAPSED];
    part->measuring_kernel_ns = part->measuring_stopped_ns = part->cpu_estimate_ns = NOT_COUNTED;
    assign_usage(part, total);
    assign_counts(part, total, value_count, kept_count);
}

static int compare_totals(const void *left, const void *right)
{
    const struct region_total *a = left;
    const struct region_total *b = right;
    /* Adding one brings NO_REGION round to the front. */
    return a->region != b->region ? COMPARE(a->region + 1, b->region + 1)
                                  : COMPARE(a->thread->number, b->thread->number);
}

static void warn(const struct region_totals *totals, const struct region_service *service,
                 struct warnings *warnings)
{
    if (totals->catalogue.damaged_records)
        warnings_add(warnings, "the program wrote over the table of regions and waits, so some are "
                               "left out; look for a stray write, as with -fsanitize=address");
    else if (service->table.header->overflowed)
        warnings_add(warnings,
                     "the table of regions and waits is full (%u MB), so regions are partial and "
                     "waits are left out; use fewer region names",
                     service->table.settings.bytes >> 20);
    if (service->unplaced_threads)
        warnings_add(warnings,
                     "%zu short thread%s could not be given to regions, which changed too fast",
                     service->unplaced_threads, message_plural(service->unplaced_threads));
}

static void gather(struct region_totals *totals, const struct region_service *service,
                   const struct thread_table *threads)
{
    struct region_catalogue *catalogue = &totals->catalogue;
    struct gathering gathering = {totals, service, NULL, clock_now_ns()};
    if (region_service_has_regions(service))
        region_catalogue_read(catalogue, &service->table);
    for (size_t i = 0; i < service->process_count; i++)
        note_open_regions(catalogue, &service->table, service->processes[i].record);
    for (size_t i = 0; i < service->record_count; i++)
        if (service->records[i].earlier != NO_INDEX)
            note_open_regions(catalogue, &service->table,
                              service->records[service->records[i].earlier].process);
    gathering.latest_totals = allocate(catalogue->names.count, sizeof(uint32_t));
    for (uint32_t i = 0; i < catalogue->names.count; i++)
        gathering.latest_totals[i] = NO_INDEX;
    for (size_t i = 0; i < threads->thread_count; i++)
        gathering_append(&gathering, NO_REGION, threads->threads[i]);
    for (size_t i = 0; i < threads->thread_count; i++)
        gathering_add_thread(&gathering, threads->threads[i]);
    free(gathering.latest_totals);
}

void region_totals_read(struct region_totals *totals, const struct region_service *service,
                        const struct thread_table *threads, struct warnings *warnings)
{
    if (!service->table.header)
        return;
    if (!shared_table_is_intact(&service->table)) {
        totals->catalogue.damaged_records++;
        warn(totals, service, warnings);
        return;
    }
    gather(totals, service, threads);
    qsort(totals->items, totals->count, sizeof *totals->items, compare_totals);
    find_timed_waits(totals, service, warnings);
    for (size_t i = threads->thread_count; i < totals->count; i++) {
        struct region_total *total = &totals->items[i];
        total->is_partial |= service->table.header->overflowed != 0;
        make_part(total, threads->value_count, service->settings.value_count - VALUE_GROUPS);
        for (uint32_t value = 0; value < service->settings.value_count; value++)
            totals->items[total->thread->number].exclusive[value] += total->exclusive[value];
    }
    warn(totals, service, warnings);
}

void region_totals_free(struct region_totals *totals)
{
    for (size_t i = 0; i < totals->count; i++) {
        struct region_total *total = &totals->items[i];
        for (size_t wait = 0; wait < total->wait_count; wait++)
            free(total->waits[wait].routine);
        free(total->waits);
        free(total->inclusive);
        free(total->exclusive);
        free(total->part);
    }
    free(totals->items);
    region_catalogue_free(&totals->catalogue);
    *totals = (struct region_totals){0};
}

/* Its place in `items`, or NO_INDEX. */
static uint32_t find_total(const struct region_totals *totals, uint32_t region, size_t thread)
{
    const struct followed_thread numbered = {.number = thread};
    const struct region_total wanted = {.region = region, .thread = &numbered};
    const struct region_total *found =
        totals->items
            ? bsearch(&wanted, totals->items, totals->count, sizeof wanted, compare_totals)
            : NULL;
    return found ? (uint32_t)(found - totals->items) : NO_INDEX;
}

uint32_t region_totals_next(const struct region_totals *totals,
                            const struct region_service *service, table_offset *context,
                            size_t thread)
{
    for (table_offset offset; (offset = shared_table_next_region(&service->table, context));) {
        const uint32_t region = region_catalogue_find(&totals->catalogue, offset);
        const uint32_t place = region == NO_INDEX ? NO_INDEX : find_total(totals, region, thread);
        if (place != NO_INDEX)
            return place;
    }
    return NO_INDEX;
}
