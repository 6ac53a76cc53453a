#include "pa-collect/marks/answers.h"

#include <errno.h>

#include "pa-collect/follow/polling.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"

enum complaint { COMPLAINT_VERSION, COMPLAINT_NAMESPACE, COMPLAINT_TABLE, COMPLAINT_SHARING };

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

static const struct followed_thread *nearest_ancestor(const struct thread_table *table, pid_t pid)
{
    struct task_reading reading;
    for (; !thread_table_find(table, pid); pid = reading.parent_pid)
        if (pid <= 1 || !proc_task_read(pid, pid, &reading))
            return NULL;
    return thread_table_find(table, pid);
}

/* Polling may not have looked since it started. */
static struct followed_thread *adopt(struct following *following, pid_t pid, pid_t tid)
{
    const struct followed_thread *relative = nearest_ancestor(following->table, pid);
    if (!relative || proc_task_process(tid) != pid)
        return NULL;
    struct followed_thread *creator = relative->process->main;
    if (relative->process->pid != pid && tid != pid)
        return NULL;
    struct followed_thread *thread = thread_table_add(following->table, pid, tid);
    followed_thread_set_creator(thread, creator);
    placement_thread_started(following->placement, thread);
    polling_read(thread);
    thread->end_ns = clock_now_ns();
    thread->start_ns = amount_less(thread->end_ns, amount_or_zero(thread->usage.cpu_ns) +
                                                       amount_or_zero(thread->usage.run_queue_ns));
    return thread;
}

static struct followed_thread *find_thread(const struct region_service *service, pid_t pid,
                                           pid_t tid)
{
    struct followed_thread *thread = thread_table_find(service->following->table, tid);
    if (service->setup->method == &follow_by_polling && (!thread || (thread->ended && tid != pid)))
        thread = adopt(service->following, pid, tid);
    return thread && thread->process->pid == pid ? thread : NULL;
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
    for (uint32_t i = 0; service->undumped && i < service->undumped->count; i++)
        shared_table_add_region(&service->table, service->undumped->items[i],
                                PROBLEM_TOO_MANY_DUMPS);
    return true;
}

static void answer_process(struct region_service *service, const struct table_request *request,
                           struct answer *answer)
{
    /* A new program asks at once, and the main thread's id may just have passed to another. */
    if (service->setup->method == &follow_by_polling)
        polled_catch_up(service->following);
    const struct followed_thread *main = find_thread(service, request->pid, request->pid);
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

/* Inherited events cannot be read for one thread while it runs, so regions need a second group. */
static const struct counter_group *own_group(struct region_service *service,
                                             const struct followed_thread *thread)
{
    const struct counter_list *counters = service->following->counters;
    struct served_thread *served = answers_thread(service, thread->number);
    if (!served->group)
        served->group = counter_group_open(counters, thread->tid);
    if (counter_list_hardware_count(counters) > 0 && is_first(service, COMPLAINT_SHARING))
        warnings_add(service->following->warnings,
                     "without ptrace, regions need counters of their own, so counts may be scaled; "
                     "measure with ptrace if you can");
    return served->group;
}

static void lend_counters(struct region_service *service, const struct followed_thread *thread,
                          struct answer *answer)
{
    if (service->settings.group_count == 0)
        return;
    const bool is_inherited = service->setup->method == &follow_by_inheritance;
    if (is_inherited && !region_service_has_regions(service)) {
        answer->reply.counting = COUNTING_LATER;
        return;
    }
    const struct counter_group *group = is_inherited ? own_group(service, thread) : thread->group;
    if (!group)
        return;
    answer->descriptor_count = counter_group_descriptors(group, answer->descriptors);
    answer->reply.counting = COUNTING_ON;
    answer->reply.counters_are_late = is_inherited || thread->uncounted_ns > 0;
}

static void answer_thread(struct region_service *service, const struct table_request *request,
                          struct answer *answer)
{
    const struct followed_thread *thread = find_thread(service, request->pid, request->tid);
    if (!thread || thread->ended ||
        (service->setup->method == &follow_by_ptrace && !thread->started))
        return;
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
    if (!nearest_ancestor(service->following->table, question->sender))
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
    if (is_acceptable(service, question)) {
        if (question->request.kind == REQUEST_PROCESS)
            answer_process(service, &question->request, &answer);
        else
            answer_thread(service, &question->request, &answer);
    }
    channel_answer(question, answer.reply, answer.descriptors, answer.descriptor_count);
}
