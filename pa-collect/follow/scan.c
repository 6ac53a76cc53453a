/* Finding threads and their ends in /proc, where perf has no news of them. */
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "core/util/memory.h"
#include "pa-collect/follow/watcher.h"
#include "pa-collect/os/amount.h"

struct followed_thread *scan_adopt(struct following *following, pid_t pid, pid_t tid,
                                   struct followed_thread *creator)
{
    struct followed_thread *thread = watched_add(following, pid, tid, creator, clock_now_ns());
    watched(following, thread)->was_scanned = true;
    look_fully(following, thread);
    thread->start_ns = amount_less(thread->end_ns, amount_or_zero(thread->usage.cpu_ns) +
                                                       amount_or_zero(thread->usage.run_queue_ns));
    return thread;
}

static bool may_have_unseen(const struct following *following, const struct followed_thread *thread)
{
    return watched(following, thread)->is_polled || following->watcher->needs_scan;
}

/* /proc does not say which thread made another, so a main thread stands in. */
static void find_processes(struct following *following)
{
    struct watcher *watcher = following->watcher;
    const struct id_list all = proc_task_list_processes();
    for (size_t i = 0; i < all.count; i++) {
        const pid_t pid = all.ids[i];
        struct task_reading reading;
        if (id_list_has(&watcher->known_processes, pid) ||
            thread_table_find_live(following->table, pid) ||
            !proc_task_read_state(pid, pid, &reading))
            continue;
        const struct followed_thread *parent =
            thread_table_find(following->table, reading.parent_pid);
        if (parent && parent->process->live_threads > 0 &&
            (!reading.has_exited || reading.has_siblings) && may_have_unseen(following, parent))
            scan_adopt(following, pid, pid, parent->process->main);
    }
    free(watcher->known_processes.ids);
    watcher->known_processes = all;
}

/* One that has ended lately may still be listed. */
static bool is_known(const struct following *following, pid_t pid, pid_t tid)
{
    const struct followed_thread *thread = thread_table_find(following->table, tid);
    return thread && thread->process->pid == pid &&
           (!thread->ended || thread->end_ns + SECOND_NS > clock_now_ns());
}

static void find_threads(struct following *following, const struct followed_process *process)
{
    const struct id_list all = proc_task_list_threads(process->pid);
    for (size_t i = 0; i < all.count; i++)
        if (all.ids[i] != process->pid && !is_known(following, process->pid, all.ids[i]))
            scan_adopt(following, process->pid, all.ids[i], process->main);
    free(all.ids);
}

void scan_for_newcomers(struct following *following)
{
    struct watcher *watcher = following->watcher;
    const struct thread_table *table = following->table;
    bool is_wanted = false;
    for (size_t i = 0; !is_wanted && i < table->live_count; i++)
        is_wanted = may_have_unseen(following, table->live[i]);
    const pid_t latest_id = is_wanted ? proc_task_latest_id() : 0;
    if (!is_wanted || (latest_id && latest_id == watcher->latest_id && !watcher->needs_scan))
        return;
    /* An id is taken some time before /proc lists its thread, so only a later scan settles it. */
    if (latest_id != watcher->unsettled_id) {
        watcher->unsettled_id = latest_id;
        watcher->settling_ns = clock_now_ns() + 2 * SHORTEST_LOOK_NS;
    } else if (clock_now_ns() >= watcher->settling_ns) {
        watcher->latest_id = latest_id;
    }
    find_processes(following);
    bool *was_listed = allocate(table->process_count, sizeof *was_listed);
    /* Threads are added at the end of the list, and none is removed here. */
    for (size_t i = 0, count = table->live_count; i < count; i++) {
        const struct followed_thread *thread = table->live[i];
        if (!was_listed[thread->process->number] && may_have_unseen(following, thread))
            find_threads(following, thread->process);
        was_listed[thread->process->number] = true;
    }
    free(was_listed);
    watcher->needs_scan = false;
}

/* Whether the process's live rows add up to more CPU time than the kernel gives it in all. */
static bool counts_twice(const struct thread_table *table, const struct followed_process *process)
{
    uint64_t sum_ns = 0;
    for (size_t i = 0; i < table->live_count; i++)
        if (table->live[i]->process == process)
            sum_ns += amount_or_zero(table->live[i]->usage.cpu_ns);
    clockid_t clock;
    struct timespec total;
    return clock_getcpuclockid(process->pid, &clock) == 0 && clock_gettime(clock, &total) == 0 &&
           sum_ns >
               (uint64_t)total.tv_sec * SECOND_NS + (uint64_t)total.tv_nsec + proc_task_tick_ns();
}

/* The thread that may now have the process's id, under which /proc shows this CPU time. */
static struct followed_thread *find_heir(const struct thread_table *table,
                                         const struct followed_process *process, uint64_t cpu_ns)
{
    struct followed_thread *heir = NULL;
    for (size_t i = 0; i < table->live_count; i++) {
        struct followed_thread *other = table->live[i];
        if (other->process != process || other->tid == process->pid)
            continue;
        if (proc_task_process(other->tid)) /* exec would have ended it */
            return NULL;
        if (other->usage.cpu_ns <= cpu_ns && (!heir || other->usage.cpu_ns > heir->usage.cpu_ns))
            heir = other;
    }
    return heir;
}

/* After an exec by another thread, /proc shows that thread under the main thread's id. One sign is
 * more CPU time than the main thread can have used since the last look. If that look is long ago,
 * as on a busy machine, the sign is that the caller's time is in two rows. */
static struct followed_thread *find_exec_caller(const struct thread_table *table,
                                                const struct followed_thread *main,
                                                const struct task_usage *earlier, uint64_t seen_ns)
{
    if (main->process->live_threads < 2)
        return NULL;
    const bool has_leapt =
        amount_less(amount_or_zero(main->usage.cpu_ns), amount_or_zero(earlier->cpu_ns)) >=
        clock_now_ns() - amount_max(main->start_ns, seen_ns) + proc_task_tick_ns();
    struct followed_thread *caller =
        find_heir(table, main->process, main->usage.cpu_ns + main->overhead.cpu_ns);
    return caller && (has_leapt || counts_twice(table, main->process)) ? caller : NULL;
}

/* Returns whether it still runs. One that is gone ends where it was last seen, to match the CPU
 * time read then. */
static bool look_and_note(struct following *following, struct followed_thread *thread)
{
    const bool is_running = look_as_due(following, thread);
    const struct watched_thread *seen = watched(following, thread);
    if (!seen->has_spoken && (is_running || seen->is_final))
        thread->end_ns = clock_now_ns();
    if (is_running && thread->end_ns >= thread->start_ns + SHORTEST_LOOK_NS)
        following_make_ready(following, thread);
    return is_running;
}

/* Returns the thread that has taken its id by an exec, or NULL. */
static struct followed_thread *read_main(struct following *following, struct followed_thread *main,
                                         bool *is_running)
{
    const struct task_usage earlier = main->usage;
    const uint64_t seen_ns = main->end_ns;
    char name[sizeof main->name];
    memcpy(name, main->name, sizeof name);
    *is_running = look_and_note(following, main);
    struct followed_thread *caller = find_exec_caller(following->table, main, &earlier, seen_ns);
    if (caller) {
        main->usage = earlier;
        main->end_ns = seen_ns;
        memcpy(main->name, name, sizeof name);
        *is_running = false;
    }
    return caller;
}

/* An exec ends the main thread some time before the caller takes its id, which then runs again. */
static struct followed_thread *find_late_exec_caller(const struct thread_table *table,
                                                     const struct followed_process *process)
{
    struct task_reading leader;
    return !thread_table_find_live(table, process->pid) &&
                   proc_task_read(process->pid, process->pid, &leader) && !leader.has_exited
               ? find_heir(table, process, leader.usage.cpu_ns)
               : NULL;
}

enum fate { FATE_RUNS, FATE_ENDED, FATE_TOOK_OVER };

/* An exec can fall between any two readings. So main threads are read last, each reading is itself
 * what is judged, and no thread ends until all are read. */
void scan_polled(struct following *following)
{
    struct thread_table *table = following->table;
    const size_t count = table->live_count;
    enum fate *fates = allocate(count, sizeof *fates); /* by place among the live */
    for (size_t i = 0; i < count; i++) {
        struct followed_thread *thread = table->live[i];
        if (watched(following, thread)->is_polled && thread->tid != thread->process->pid)
            fates[i] = look_and_note(following, thread) ? FATE_RUNS : FATE_ENDED;
    }
    for (size_t i = 0; i < count; i++) {
        struct followed_thread *thread = table->live[i];
        const struct followed_thread *caller = NULL;
        if (watched(following, thread)->is_polled && thread->tid == thread->process->pid) {
            bool is_running;
            caller = read_main(following, thread, &is_running);
            fates[i] = is_running ? FATE_RUNS : FATE_ENDED;
        } else if (fates[i] == FATE_ENDED) {
            caller = find_late_exec_caller(table, thread->process);
        }
        if (caller)
            fates[caller->live_slot] = FATE_TOOK_OVER;
    }
    /* From the last, since an end moves the last live thread into its place. */
    for (size_t i = count; i-- > 0;) {
        struct followed_thread *thread = table->live[i];
        if (fates[i] == FATE_TOOK_OVER) {
            thread_table_promote(table, thread);
            fates[i] = look_and_note(following, thread) ? FATE_RUNS : FATE_ENDED;
        }
        if (fates[i] == FATE_ENDED)
            watched_end(following, thread, thread->end_ns);
    }
    free(fates);
}
