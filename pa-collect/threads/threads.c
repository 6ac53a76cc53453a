#include "pa-collect/threads/threads.h"

#include <stdlib.h>
#include <string.h>

#include "core/util/memory.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/os/proc_maps.h"

void thread_table_init(struct thread_table *table, size_t value_count)
{
    *table = (struct thread_table){
        .by_tid = allocate(TID_LIMIT, sizeof(struct followed_thread *)),
        .value_count = value_count,
    };
}

void thread_table_free(struct thread_table *table)
{
    for (size_t i = 0; i < table->thread_count; i++) {
        thread_counters_close(table->threads[i]->counters);
        free(table->threads[i]);
    }
    for (size_t i = 0; i < table->process_count; i++) {
        free(table->processes[i]->program);
        free(table->processes[i]->started_by);
        free(table->processes[i]);
    }
    free(table->threads);
    free(table->processes);
    free(table->live);
    free(table->by_tid);
    names_free(&table->code_files);
    *table = (struct thread_table){0};
}

struct followed_thread *thread_table_find(const struct thread_table *table, pid_t tid)
{
    return tid > 0 && tid < TID_LIMIT ? table->by_tid[tid] : NULL;
}

struct followed_thread *thread_table_find_live(const struct thread_table *table, pid_t tid)
{
    struct followed_thread *thread = thread_table_find(table, tid);
    return thread && !thread->ended ? thread : NULL;
}

static void index_thread(struct thread_table *table, struct followed_thread *thread)
{
    if (thread->tid > 0 && thread->tid < TID_LIMIT)
        table->by_tid[thread->tid] = thread;
}

static struct followed_process *add_process(struct thread_table *table, pid_t pid,
                                            struct followed_thread *main)
{
    struct followed_process *process = allocate(1, sizeof *process);
    *process = (struct followed_process){.number = table->process_count, .pid = pid, .main = main};
    table->processes =
        make_room(table->processes, table->process_count, sizeof(struct followed_process *));
    table->processes[table->process_count++] = process;
    return process;
}

struct followed_thread *thread_table_add(struct thread_table *table, pid_t pid, pid_t tid)
{
    struct followed_thread *thread =
        allocate(1, sizeof *thread + table->value_count * sizeof *thread->values);
    const struct followed_thread *sibling = pid == tid ? NULL : thread_table_find(table, pid);
    thread->number = table->thread_count;
    thread->tid = tid;
    thread->process = sibling ? sibling->process : add_process(table, pid, thread);
    thread->process->live_threads++;
    thread->usage = task_usage_unknown;
    thread->cpu = thread->bound_core = thread->omp_number = NO_INDEX;
    thread->kernel_ns = thread->kernel_estimate_ns = NOT_COUNTED;
    thread->cpu_estimate_ns = thread->enabled_ns = NOT_COUNTED;
    for (size_t i = 0; i < table->value_count; i++)
        thread->values[i] = NOT_COUNTED;

    const size_t size = sizeof(struct followed_thread *);
    table->threads = make_room(table->threads, table->thread_count, size);
    table->live = make_room(table->live, table->thread_count, size);
    table->threads[table->thread_count++] = thread;
    thread->live_slot = table->live_count;
    table->live[table->live_count++] = thread;
    index_thread(table, thread);
    return thread;
}

void thread_table_promote(struct thread_table *table, struct followed_thread *thread)
{
    if (thread_table_find(table, thread->tid) == thread)
        table->by_tid[thread->tid] = NULL;
    thread->tid = thread->process->pid;
    index_thread(table, thread);
}

void thread_table_end(struct thread_table *table, struct followed_thread *thread, uint64_t end_ns)
{
    thread->end_ns = end_ns;
    thread->ended = true;
    thread->process->live_threads--;
    struct followed_thread *last = table->live[--table->live_count];
    last->live_slot = thread->live_slot;
    table->live[thread->live_slot] = last;
}

static void note_code_file(void *table, const struct proc_mapping *mapping)
{
    if (mapping->inode)
        names_add(&((struct thread_table *)table)->code_files, mapping->path);
}

void thread_table_note_code_files(struct thread_table *table, pid_t tid)
{
    proc_maps_visit_code(tid, note_code_file, table);
}

void followed_thread_set_creator(struct followed_thread *thread, struct followed_thread *creator)
{
    thread->creator = creator;
    thread->ordinal = creator->created++;
    if (!thread->name[0])
        memcpy(thread->name, creator->name, sizeof thread->name);
    struct followed_process *process = thread->process;
    if (process == creator->process)
        return;
    process->parent = creator->process;
    process->forked_ns = process->parent->forked_ns = clock_now_ns();
    if (!process->parent->program)
        return;
    process->started_by = copy_text(process->parent->program);
    if (!process->program)
        process->program = copy_text(process->started_by);
}

void followed_thread_update(struct followed_thread *thread, const struct task_reading *reading)
{
    const struct task_usage *overhead = &thread->overhead;
    struct task_usage *usage = &thread->usage;
    *usage = reading->usage;
    usage->cpu_ns = amount_less(usage->cpu_ns, overhead->cpu_ns);
    usage->run_queue_ns = amount_less(usage->run_queue_ns, overhead->run_queue_ns);
    usage->coarse_user_ns = amount_less(usage->coarse_user_ns, overhead->coarse_user_ns);
    usage->coarse_kernel_ns = amount_less(usage->coarse_kernel_ns, overhead->coarse_kernel_ns);
    usage->page_faults = amount_less(usage->page_faults, overhead->page_faults);
    usage->context_switches = amount_less(usage->context_switches, overhead->context_switches);
    usage->migrations = amount_less(usage->migrations, overhead->migrations);
    memcpy(thread->name, reading->name, sizeof thread->name);
    thread->cpu = reading->cpu;
}

uint64_t followed_thread_cpu_ns(const struct followed_thread *thread)
{
    return amount_or_zero(thread->usage.cpu_ns != NOT_COUNTED ? thread->usage.cpu_ns
                                                              : thread->cpu_estimate_ns);
}

uint64_t followed_thread_kernel_ns(const struct followed_thread *thread)
{
    return thread->kernel_ns != NOT_COUNTED ? thread->kernel_ns
                                            : amount_or_zero(thread->kernel_estimate_ns);
}

struct followed_thread *followed_thread_copy(const struct followed_thread *thread,
                                             size_t value_count)
{
    const size_t bytes = sizeof *thread + value_count * sizeof *thread->values;
    return memcpy(allocate(1, bytes), thread, bytes);
}

/* A debugger or a leak checker traces a process that it has just started, or that has just started
 * it, and would fail if it found us there. */
bool followed_process_may_be_stopped(const struct followed_process *process)
{
    return clock_now_ns() >= process->forked_ns + 20 * MILLISECOND_NS;
}

void followed_process_set_program(struct followed_process *process, char *program)
{
    if (!program)
        return;
    free(process->program);
    process->program = program;
}
