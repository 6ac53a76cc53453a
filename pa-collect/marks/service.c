#include "pa-collect/marks/service.h"

#include <errno.h>
#include <stdlib.h>

#include "core/text.h"
#include "pa-collect/marks/answers.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/perf/parts.h"
#include "pa-collect/perf/user_reads.h"

enum {
    TABLE_BYTES = 1 << 29, /* only the pages that are used take memory */
    QUESTIONS_AT_ONCE = 4, /* each holds a descriptor */
};

static uint32_t place_of(const struct counter_list *counters, const char *event)
{
    for (uint32_t i = 0; event && i < counter_list_hardware_count(counters); i++)
        if (same_text(counters->items[i].name, event))
            return VALUE_GROUPS + 1 + i;
    return 0;
}

/* Groups that do not fit have no counts by region. */
static void add_groups(struct table_settings *settings, const struct counter_list *counters)
{
    for (; counters && counters->count > 0 && settings->group_count < TABLE_MOST_GROUPS &&
           settings->value_count + 1 + counters->count <= TABLE_MOST_VALUES;
         counters = counters->next) {
        settings->group_sizes[settings->group_count++] = (uint8_t)counters->count;
        settings->value_count += 1 + (uint32_t)counters->count;
    }
}

_Static_assert((int)MOST_CORE_TYPES <= TABLE_MOST_GROUPS && (int)NOT_IN_PART == TABLE_NOT_IN_PART &&
                   (int)MOST_CORE_TYPES == TABLE_MOST_PARTS &&
                   (int)MOST_COUNTERS == ENGINE_MOST_COUNTERS,
               "the table describes parts as the collector does");

static void add_parts(struct table_settings *settings, const struct counter_list *counters)
{
    settings->part_count = counters->core_types ? (uint32_t)counter_part_count(counters) : 0;
    for (size_t i = 0; i < settings->part_count; i++) {
        const struct counter_part part = counter_part_of(counters, i);
        settings->part_sizes[i] = (uint8_t)part.members.count;
        memcpy(settings->part_places[i], part.places, sizeof part.places);
    }
}

static struct table_settings settings_of(const struct setup *setup, uint32_t pass,
                                         const struct counter_list *counters)
{
    const enum pass_kind kind = setup_pass_kind(setup, pass);
    struct table_settings settings = {
        .bytes = TABLE_BYTES,
        .level = setup->options->region_level,
        .start_ns = clock_now_ns(),
        .value_count = VALUE_GROUPS,
        .instructions_value = place_of(counters, setup->plan.work_event),
        .cycles_value = place_of(counters, setup->model->events[setup->model->cycles_event].name),
        .logs_threads = kind != PASS_COUNTING,
        .reads_in_user_space = !counters->next && !counter_list_has_shares(counters) &&
                               counter_list_hardware_count(counters) == counters->count &&
                               user_reads_are_safe(),
        .reads_details = kind == PASS_COUNTING || setup->options->one_run,
    };
    add_groups(&settings, counters);
    add_parts(&settings, counters);
    return settings;
}

char *const *region_service_open(struct region_service *service, const struct setup *setup,
                                 uint32_t pass, struct following *following, char *const *settings,
                                 struct arena *arena)
{
    *service = (struct region_service){.following = following,
                                       .setup = setup,
                                       .settings = settings_of(setup, pass, following->counters)};
    if (!channel_open(&service->channel)) {
        warnings_add(
            following->warnings,
            "regions and waits are not measured, because no local socket can be opened: %s",
            strerror(errno));
        return settings;
    }
    following->regions = service;
    size_t count = 0;
    while (settings && settings[count])
        count++;
    char **all = arena_allocate(arena, count + 2, sizeof(char *));
    for (size_t i = 0; i < count; i++)
        all[i] = settings[i];
    all[count] = service->channel.setting;
    return all;
}

/* Requests are taken first, so that the update then knows every thread that they name. */
uint64_t region_service_update(struct region_service *service, const struct follow_method *method)
{
    struct question questions[QUESTIONS_AT_ONCE];
    size_t count = 0;
    while (count < QUESTIONS_AT_ONCE && channel_receive(&service->channel, &questions[count]))
        count++;
    const uint64_t timeout_ns = method->update(service->following);
    for (size_t i = 0; i < count; i++)
        answers_give(service, &questions[i]);
    return count == QUESTIONS_AT_ONCE ? 0 : timeout_ns;
}

static void stop_own_group(const struct region_service *service, struct served_thread *served)
{
    if (!served->group)
        return;
    served->counts = allocate(service->following->counters->count, sizeof *served->counts);
    counter_group_read(served->group, served->counts, &served->times);
    size_t further_count;
    served->further = counter_group_read_further(served->group, &further_count);
    counter_group_close(served->group);
    served->group = NULL;
}

void region_service_thread_ended(struct region_service *service,
                                 const struct followed_thread *thread)
{
    if (!service->table.header)
        return;
    struct served_thread *served = answers_thread(service, thread->number);
    stop_own_group(service, served);
    if (served->latest != NO_INDEX) {
        struct table_thread *record = shared_table_at(
            &service->table, service->records[served->latest].record, sizeof *record);
        record->has_ended = true;
        return;
    }
    /* The library would have met it at any change, so the same regions were open all along. */
    const uint64_t middle_ns = thread->start_ns + amount_less(thread->end_ns, thread->start_ns) / 2;
    service->unplaced_threads +=
        !region_service_process_context(service, thread->process, middle_ns, &served->context);
}

void region_service_stop(struct region_service *service)
{
    if (!service->following)
        return;
    channel_close(&service->channel);
    for (size_t i = 0; i < service->thread_count; i++)
        stop_own_group(service, &service->threads[i]);
    service->following->regions = NULL;
    service->following = NULL;
}

void region_service_free(struct region_service *service)
{
    region_service_stop(service);
    shared_table_close(&service->table);
    for (size_t i = 0; i < service->thread_count; i++) {
        free(service->threads[i].counts);
        free(service->threads[i].further);
    }
    free(service->threads);
    free(service->processes);
    free(service->records);
    *service = (struct region_service){0};
}

bool region_service_has_regions(const struct region_service *service)
{
    return service->table.header && service->table.header->has_regions;
}

table_offset region_service_process_record(const struct region_service *service,
                                           const struct followed_process *process)
{
    return process->number < service->process_count ? service->processes[process->number].record
                                                    : 0;
}

struct served_thread region_service_thread(const struct region_service *service, size_t number)
{
    return number < service->thread_count ? service->threads[number]
                                          : (struct served_thread){.latest = NO_INDEX};
}

bool region_service_process_context(const struct region_service *service,
                                    const struct followed_process *process, uint64_t time_ns,
                                    table_offset *context)
{
    const struct table_process *record = shared_table_at(
        &service->table, region_service_process_record(service, process), sizeof *record);
    *context = 0;
    return !record || shared_table_context_at(&service->table, &record->stack, time_ns, context) !=
                          LOG_OVERWRITTEN;
}

bool region_service_context(const struct region_service *service,
                            const struct followed_thread *thread, uint64_t time_ns,
                            table_offset *context)
{
    for (uint32_t i = region_service_thread(service, thread->number).latest; i != NO_INDEX;
         i = service->records[i].earlier) {
        const struct table_thread *record =
            shared_table_at(&service->table, service->records[i].record, sizeof *record);
        const enum log_answer answer =
            shared_table_context_at(&service->table, &record->stack, time_ns, context);
        if (answer != LOG_TOO_EARLY)
            return answer == LOG_FOUND;
    }
    return region_service_process_context(service, thread->process, time_ns, context);
}
