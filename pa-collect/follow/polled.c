/* Following by reading /proc at intervals: the last resort, with neither ptrace nor perf. */
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "pa-collect/follow/polling.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"

#define NOTABLE_UNSEEN_SHARE 0.05

struct poller {
    struct id_list known_processes; /* all those on the machine at the last look */
    uint64_t next_look_ns;
};

/* /proc does not say which thread made another, so a main thread stands in. */
static void add(struct following *following, pid_t pid, pid_t tid, struct followed_thread *creator)
{
    struct followed_thread *thread = thread_table_add(following->table, pid, tid);
    followed_thread_set_creator(thread, creator);
    placement_thread_started(following->placement, thread);
    polling_read(thread);
    thread->end_ns = clock_now_ns();
    thread->start_ns = amount_less(thread->end_ns, amount_or_zero(thread->usage.cpu_ns) +
                                                       amount_or_zero(thread->usage.run_queue_ns));
}

static void find_processes(struct following *following)
{
    struct poller *poller = following->state;
    const struct id_list all = proc_task_list_processes();
    for (size_t i = 0; i < all.count; i++) {
        const pid_t pid = all.ids[i];
        struct task_reading reading;
        if (id_list_has(&poller->known_processes, pid) ||
            thread_table_find_live(following->table, pid) || !proc_task_read(pid, pid, &reading))
            continue;
        const struct followed_thread *parent =
            thread_table_find(following->table, reading.parent_pid);
        if (parent && parent->process->live_threads > 0 && !reading.has_exited)
            add(following, pid, pid, parent->process->main);
    }
    free(poller->known_processes.ids);
    poller->known_processes = all;
}

static void find_threads(struct following *following, const struct followed_process *process)
{
    const struct id_list all = proc_task_list_threads(process->pid);
    for (size_t i = 0; i < all.count; i++)
        if (all.ids[i] != process->pid && !thread_table_find_live(following->table, all.ids[i]))
            add(following, process->pid, all.ids[i], process->main);
    free(all.ids);
}

/* After an exec by another thread, /proc shows that thread under the main thread's id. The sign is
 * more CPU time than the main thread can have used since the last look. */
static struct followed_thread *find_exec_caller(const struct thread_table *table,
                                                const struct followed_thread *main,
                                                const struct task_usage *earlier)
{
    if (amount_less(amount_or_zero(main->usage.cpu_ns), amount_or_zero(earlier->cpu_ns)) <
        clock_now_ns() - amount_max(main->start_ns, main->end_ns) + proc_task_tick_ns())
        return NULL;
    struct followed_thread *caller = NULL;
    for (size_t i = 0; i < table->live_count; i++) {
        struct followed_thread *other = table->live[i];
        if (other == main || other->process != main->process)
            continue;
        if (proc_task_process(other->tid)) /* exec would have ended it */
            return NULL;
        if (other->usage.cpu_ns <= main->usage.cpu_ns + main->overhead.cpu_ns &&
            (!caller || other->usage.cpu_ns > caller->usage.cpu_ns))
            caller = other;
    }
    return caller;
}

/* Returns whether it still runs. One that is gone ends where it was last seen, to match the CPU
 * time read then. */
static bool note_seen(struct followed_thread *thread, bool is_running)
{
    if (is_running || !thread->polled)
        thread->end_ns = clock_now_ns();
    return is_running;
}

/* Returns the thread that has taken its id by an exec, or NULL. */
static struct followed_thread *read_main(const struct thread_table *table,
                                         struct followed_thread *main, bool *is_running)
{
    const struct task_usage earlier = main->usage;
    char name[sizeof main->name];
    memcpy(name, main->name, sizeof name);
    *is_running = polling_read(main);
    struct followed_thread *caller = find_exec_caller(table, main, &earlier);
    if (caller) {
        main->usage = earlier;
        memcpy(main->name, name, sizeof name);
    }
    *is_running = !caller && note_seen(main, *is_running);
    return caller;
}

/* An exec can fall between any two readings. So main threads are read last, each reading is itself
 * what is judged, and no thread ends until all are read. */
void polled_catch_up(struct following *following)
{
    struct thread_table *table = following->table;
    bool *is_running = allocate(table->thread_count, sizeof *is_running);
    bool *took_over = allocate(table->thread_count, sizeof *took_over);
    for (size_t i = 0; i < table->live_count; i++) {
        struct followed_thread *thread = table->live[i];
        if (thread->tid != thread->process->pid)
            is_running[thread->number] = note_seen(thread, polling_read(thread));
    }
    for (size_t i = 0; i < table->live_count; i++) {
        struct followed_thread *thread = table->live[i];
        const struct followed_thread *caller =
            thread->tid == thread->process->pid
                ? read_main(table, thread, &is_running[thread->number])
                : NULL;
        if (caller)
            took_over[caller->number] = true;
    }
    for (size_t i = table->live_count; i-- > 0;) {
        struct followed_thread *thread = table->live[i];
        if (!is_running[thread->number] && !took_over[thread->number])
            following_end_thread(following, thread, thread->end_ns);
    }
    for (size_t i = table->live_count; i-- > 0;) {
        struct followed_thread *thread = table->live[i];
        if (!took_over[thread->number])
            continue;
        thread_table_promote(table, thread);
        if (!note_seen(thread, polling_read(thread)))
            following_end_thread(following, thread, thread->end_ns);
    }
    free(is_running);
    free(took_over);
}

static void look(struct following *following)
{
    struct poller *poller = following->state;
    const struct thread_table *table = following->table;
    polled_catch_up(following);
    find_processes(following);
    /* Threads are added at the end of the list, and none is removed here. */
    for (size_t i = 0, count = table->live_count; i < count; i++) {
        const struct followed_thread *thread = table->live[i];
        if (thread->tid == thread->process->pid || thread->process->main->ended)
            find_threads(following, thread->process);
    }
    poller->next_look_ns = polling_next_look_ns(table);
}

static bool polled_open(struct following *following, struct error *error)
{
    (void)error;
    following->state = allocate(1, sizeof(struct poller));
    return true;
}

static bool polled_attach(struct following *following, struct error *error)
{
    (void)error;
    struct poller *poller = following->state;
    poller->known_processes = proc_task_list_processes();
    following_add_running(following, following->child->pid);
    const pid_t pid = following->child->pid;
    const struct id_list all = following->joins ? proc_task_list_threads(pid) : (struct id_list){0};
    for (size_t i = 0; i < all.count; i++)
        if (all.ids[i] != pid)
            following_add_running(following, all.ids[i]);
    free(all.ids);
    poller->next_look_ns = polling_next_look_ns(following->table);
    return true;
}

static uint64_t polled_update(struct following *following)
{
    const struct poller *poller = following->state;
    polling_check_child(following, look);
    if (clock_now_ns() >= poller->next_look_ns)
        look(following);
    return amount_less(poller->next_look_ns, clock_now_ns());
}

static void warn_of_unseen_time(const struct following *following)
{
    const struct thread_table *table = following->table;
    const uint64_t total_ns = table->processes[0]->user_ns + table->processes[0]->kernel_ns;
    uint64_t unseen_ns = amount_less(total_ns, table->threads[0]->overhead.cpu_ns);
    for (size_t i = 0; i < table->thread_count; i++)
        unseen_ns = amount_less(unseen_ns, amount_or_zero(table->threads[i]->usage.cpu_ns));
    if ((double)unseen_ns > NOTABLE_UNSEEN_SHARE * (double)total_ns)
        warnings_add(following->warnings,
                     "%.0f%% of the program's CPU time fell between two looks at /proc, and is in "
                     "no thread's row",
                     100 * (double)unseen_ns / (double)total_ns);
}

static void polled_finish(struct following *following)
{
    const struct thread_table *table = following->table;
    polled_catch_up(following);
    while (table->live_count > 0) {
        table->live[0]->partial = true;
        following_end_thread(following, table->live[0], table->live[0]->end_ns);
    }
    warn_of_unseen_time(following);
}

static void polled_close(struct following *following)
{
    struct poller *poller = following->state;
    free(poller->known_processes.ids);
    free(poller);
}

const struct follow_method follow_by_polling = {
    .name = "polling",
    .limits = "threads are found by looking at /proc every 10 ms or so: shorter ones can be "
              "missed, and the others lose what they do after the last look",
    .open = polled_open,
    .attach = polled_attach,
    .update = polled_update,
    .finish = polled_finish,
    .close = polled_close,
};
