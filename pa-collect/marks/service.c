#include "pa-collect/marks/service.h"

#include <errno.h>
#include <stdlib.h>

#include "core/util/text.h"
#include "pa-collect/marks/answers.h"
#include "pa-collect/marks/lives.h"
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

/* The library takes each slot for a group. Those that do not fit have no counts by region. */
static void add_groups(struct table_settings *settings, const struct counter_set *counters)
{
    for (size_t i = 0; i < amount_min(counter_set_slot_count(counters), TABLE_MOST_GROUPS); i++) {
        const size_t count = counter_set_slot(counters, i)->count;
        if (settings->value_count + 1 + count > TABLE_MOST_VALUES)
            return;
        settings->group_sizes[settings->group_count++] = (uint8_t)count;
        settings->value_count += 1 + (uint32_t)count;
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

static struct table_settings settings_of(const struct service_request *request)
{
    struct table_settings settings = {.bytes = TABLE_BYTES,
                                      .level = request->level,
                                      .start_ns = clock_now_ns(),
                                      .value_count = VALUE_GROUPS};
    add_groups(&settings, request->counters);
    /* Groups that take turns would cost each wait a system call apiece, and miss most of it. */
    if (counter_set_slot_count(request->counters) != 1)
        return settings;
    const struct counter_list *group = counter_set_slot(request->counters, 0);
    add_parts(&settings, group);
    settings.instructions_value = place_of(group, request->work_event);
    settings.cycles_value = place_of(group, request->cycles_event);
    settings.reads_in_user_space = !counter_list_has_shares(group) &&
                                   counter_list_hardware_count(group) == group->count &&
                                   user_reads_are_safe();
    return settings;
}

char *region_service_open(struct region_service *service, const struct service_request *request,
                          struct following *following)
{
    *service = (struct region_service){
        .following = following, .request = *request, .settings = settings_of(request)};
    if (channel_open(&service->channel))
        return service->channel.setting;
    warnings_add(following->warnings,
                 "regions and waits are not measured, because no local socket can be opened: %s",
                 strerror(errno));
    return NULL;
}

/* What the program has said is taken first, so that the update then knows every thread it names. */
uint64_t region_service_update(struct region_service *service)
{
    struct question questions[QUESTIONS_AT_ONCE];
    size_t count = 0;
    while (count < QUESTIONS_AT_ONCE && channel_receive(&service->channel, &questions[count]))
        count++;
    const table_offset last_words = lives_take(service);
    const uint64_t timeout_ns = following_update(service->following);
    lives_pass_on(service, last_words);
    for (size_t i = 0; i < count; i++)
        answers_give(service, &questions[i]);
    return count == QUESTIONS_AT_ONCE ? 0 : timeout_ns;
}

void region_service_thread_ended(struct region_service *service,
                                 const struct followed_thread *thread)
{
    if (!service->table.header)
        return;
    struct served_thread *served = answers_thread(service, thread->number);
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
    service->following = NULL;
}

void region_service_free(struct region_service *service)
{
    region_service_stop(service);
    shared_table_close(&service->table);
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
