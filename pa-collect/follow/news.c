/* perf's records of threads that start, execute, map code and end. */
#include <stdio.h>
#include <string.h>

#include "core/util/memory.h"
#include "pa-collect/follow/watcher.h"
#include "pa-collect/perf/records.h"

/* With the samples' ring, within the 516 KiB that any user may lock for each CPU. */
enum { RING_BYTES = 128 << 10 };

static void note_birth(struct following *following, const struct task_record *task,
                       uint64_t time_ns)
{
    struct followed_thread *known = thread_table_find_live(following->table, (pid_t)task->tid);
    if (known && watched(following, known)->was_scanned)
        return;
    if (known) /* its end was lost, and its id has come round again */
        watched_end(following, known, known->end_ns);
    watched_add(following, (pid_t)task->pid, (pid_t)task->tid,
                thread_table_find(following->table, (pid_t)task->parent_tid), time_ns);
}

/* Exec ends all of a process's other threads, so the caller is the one that is left. */
static struct followed_thread *find_exec_caller(const struct thread_table *table, pid_t pid)
{
    struct followed_thread *caller = thread_table_find_live(table, pid);
    for (size_t i = 0; !caller && i < table->live_count; i++)
        if (table->live[i]->process->pid == pid)
            caller = table->live[i];
    return caller;
}

static void note_exec(struct following *following, const struct name_record *named,
                      uint64_t time_ns)
{
    struct followed_thread *thread = find_exec_caller(following->table, (pid_t)named->pid);
    if (!thread)
        return;
    thread_table_promote(following->table, thread);
    followed_process_set_program(thread->process, copy_text(named->name));
    watched(following, thread)->awaits_program = true;
    if (!thread->started)
        thread->start_ns = thread->end_ns = time_ns;
    thread->started = true;
    following_notify(following, THREAD_EXECUTED, thread);
}

static void note_name(struct following *following, const struct name_record *named,
                      uint64_t time_ns)
{
    if (named->header.misc & PERF_RECORD_MISC_COMM_EXEC)
        note_exec(following, named, time_ns);
    struct followed_thread *thread = thread_table_find(following->table, (pid_t)named->tid);
    if (thread)
        snprintf(thread->name, sizeof thread->name, "%s", named->name);
}

/* The first file that is mapped after an exec is the program. */
static void note_mapping(struct following *following, const struct mapping_record *mapping)
{
    struct followed_thread *thread = thread_table_find(following->table, (pid_t)mapping->tid);
    if (!thread || !mapping->inode)
        return;
    names_add(&following->table->code_files, mapping->path);
    struct watched_thread *seen = watched(following, thread);
    if (seen->awaits_program)
        followed_process_set_program(thread->process, copy_text(mapping->path));
    seen->awaits_program = false;
}

static void note_end(struct following *following, const struct task_record *task,
                     const struct stream_record *record)
{
    struct followed_thread *thread = thread_table_find_live(following->table, (pid_t)task->tid);
    if (!thread)
        return;
    struct watched_thread *seen = watched(following, thread);
    thread->cpu = record->cpu;
    if (!seen->awaits_program) {
        watched_end(following, thread, record->time_ns);
        return;
    }
    /* At the exec of a program that it protects, the kernel takes every event away, and tells of
     * that as an end. */
    thread->end_ns = record->time_ns;
    look_back(following, thread);
    thread->process->is_protected = seen->is_polled = true;
    following->watcher->next_round_ns = 0;
}

static void take_record(void *context, const struct stream_record *record)
{
    struct following *following = context;
    const void *body = record->header;
    perf_stream_cover(following->stream, record->cpu);
    switch (record->header->type) {
    case PERF_RECORD_FORK:
        note_birth(following, body, record->time_ns);
        break;
    case PERF_RECORD_COMM:
        note_name(following, body, record->time_ns);
        break;
    case PERF_RECORD_MMAP2:
        note_mapping(following, body);
        break;
    case PERF_RECORD_EXIT:
        note_end(following, body, record);
        break;
    case PERF_RECORD_LOST:
        following->news_gaps++;
        following->watcher->needs_scan = true;
        break;
    default:
        break;
    }
    if (following->on_news)
        following->on_news(following->news_context, record);
}

bool news_open(struct following *following)
{
    struct perf_event_attr event = counter_attributes(&counter_of_nothing, false);
    event.task = event.comm = event.comm_exec = event.mmap = event.mmap2 = 1;
    event.disabled = event.enable_on_exec = !following->joins;
    /* At once, so that a thread gets counters early, and a library is opened before the program can
     * delete it. */
    event.watermark = 1;
    event.wakeup_watermark = 1;
    following->watcher->news =
        perf_feed_open(following->stream, event, RING_BYTES, take_record, following);
    return following->watcher->news != NULL;
}
