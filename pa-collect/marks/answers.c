#include "pa-collect/marks/answers.h"

#include <errno.h>

#include "pa-collect/marks/lives.h"
#include "pa-collect/os/amount.h"

enum complaint { COMPLAINT_VERSION, COMPLAINT_NAMESPACE, COMPLAINT_TABLE };

struct answer {
    struct table_reply reply;
    int descriptors[MOST_COUNTERS];
    size_t descriptor_count;
};

static bool is_first(struct region_service *service, enum complaint complaint)
{
    const bool was_made = service->complaints & 1U << complaint;
    service->complaints |= 1U << complaint;
    return !was_made;
}

struct served_thread *answers_thread(struct region_service *service, size_t number)
{
    while (service->thread_count <= number)
        APPEND(service->threads, service->thread_count)->latest = NO_INDEX;
    return &service->threads[number];
}

static table_offset take_record(struct region_service *service, size_t bytes)
{
    return table_take(service->table.header, service->table.settings.bytes, bytes);
}

static bool open_table(struct region_service *service)
{
    if (!shared_table_open(&service->table, &service->settings)) {
        if (is_first(service, COMPLAINT_TABLE))
            warnings_add(service->following->warnings,
                         "regions and waits are not measured, because their table cannot be made: "
                         "%s; it needs 2 MB within ulimit -f",
                         strerror(errno));
        return false;
    }
    lives_open(service);
    for (uint32_t i = 0; service->too_frequent && i < service->too_frequent->count; i++)
        shared_table_add_region(&service->table, service->too_frequent->items[i],
                                PROBLEM_TOO_FREQUENT);
    return true;
}

static void answer_process(struct region_service *service, const struct table_request *request,
                           struct answer *answer)
{
    const struct followed_thread *main =
        following_find(service->following, request->pid, request->pid);
    if (!main || !(service->table.header || open_table(service)))
        return;
    while (service->process_count <= main->process->number)
        APPEND(service->processes, service->process_count)->record = 0;
    struct served_process *served = &service->processes[main->process->number];
    if (!served->record || served->image != request->image)
        *served = (struct served_process){take_record(service, sizeof(struct table_process)),
                                          request->image};
    answer->reply.record = served->record;
    answer->reply.settings = service->table.settings;
    answer->descriptors[answer->descriptor_count++] = service->table.descriptor;
}

static table_offset record_of(struct region_service *service, const struct followed_thread *thread,
                              table_offset process)
{
    struct served_thread *served = answers_thread(service, thread->number);
    if (served->latest != NO_INDEX && service->records[served->latest].process == process)
        return service->records[served->latest].record;
    struct table_thread *record;
    const size_t bytes =
        sizeof *record + sizeof(uint64_t) * THREAD_PARTS * service->settings.value_count;
    const table_offset offset = take_record(service, bytes);
    if (!offset)
        return 0;
    record = shared_table_at(&service->table, offset, bytes);
    record->tid = thread->tid;
    record->cpu_at_birth_ns = amount_or_zero(thread->overhead.cpu_ns);
    record->details_at_birth[DETAIL_RUN_QUEUE] = amount_or_zero(thread->overhead.run_queue_ns);
    record->details_at_birth[DETAIL_FAULTS] = amount_or_zero(thread->overhead.page_faults);
    record->values[VALUE_ELAPSED] = thread->start_ns;
    *APPEND(service->records, service->record_count) =
        (struct served_record){offset, process, served->latest};
    served->latest = (uint32_t)service->record_count - 1;
    return offset;
}

static void lend_counters(struct region_service *service, const struct followed_thread *thread,
                          struct answer *answer)
{
    const struct table_settings *settings = &service->settings;
    if (settings->group_count == 0)
        return;
    /* They take up the program's descriptors, so it gets them only once it has a use for them. */
    if (counter_set_takes_turns(service->request.counters) &&
        !region_service_has_regions(service)) {
        answer->reply.counting = COUNTING_LATER;
        return;
    }
    if (!thread->counters)
        return;
    answer->descriptor_count =
        thread_counters_descriptors(thread->counters, answer->descriptors, settings->group_count);
    answer->reply.counting = COUNTING_ON;
    answer->reply.counters_are_late = thread->uncounted_ns > 0;
}

static void answer_thread(struct region_service *service, const struct table_request *request,
                          struct answer *answer)
{
    struct followed_thread *thread = following_find(service->following, request->pid, request->tid);
    if (!thread || thread->ended || !thread->started)
        return;
    if (region_service_has_regions(service))
        following_make_ready(service->following, thread);
    const table_offset process = region_service_process_record(service, thread->process);
    answer->reply.record = process ? record_of(service, thread, process) : 0;
    if (answer->reply.record)
        lend_counters(service, thread, answer);
}

static bool is_acceptable(struct region_service *service, const struct question *question)
{
    const struct table_request *request = &question->request;
    if (request->version == TABLE_VERSION && request->pid == question->sender)
        return true;
    if (!following_has_relative(service->following, question->sender))
        return false;
    if (request->version != TABLE_VERSION && is_first(service, COMPLAINT_VERSION))
        warnings_add(service->following->warnings,
                     "regions are not measured, because the program's libparegion is of another "
                     "release (table version %u, not %d); link it with this one's",
                     request->version, TABLE_VERSION);
    if (request->version == TABLE_VERSION && is_first(service, COMPLAINT_NAMESPACE))
        warnings_add(service->following->warnings,
                     "regions and waits are not measured in a PID namespace of the program's own; "
                     "run pa-collect inside the container");
    return false;
}

void answers_give(struct region_service *service, const struct question *question)
{
    struct answer answer = {0};
    const struct table_request *request = &question->request;
    switch (is_acceptable(service, question) ? request->kind : REQUEST_NOTICE) {
    case REQUEST_PROCESS:
        answer_process(service, request, &answer);
        break;
    case REQUEST_THREAD:
        answer_thread(service, request, &answer);
        break;
    case REQUEST_LAST_LOOK:
        following_read_process(service->following, request->pid);
        break;
    case REQUEST_INTRODUCTION:
        following_find(service->following, request->pid, request->pid);
        break;
    default:
        following_catch_up(service->following);
    }
    channel_answer(question, answer.reply, answer.descriptors, answer.descriptor_count);
}
