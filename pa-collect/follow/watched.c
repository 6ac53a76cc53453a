/* When to look at the threads, and what to make of what they say. */
#include <errno.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "core/util/memory.h"
#include "pa-collect/follow/watcher.h"
#include "pa-collect/os/amount.h"

/* Up to this many short lives are borne, and one more for each 10 ms. */
enum { BEARABLE_SHORT_LIVES = 64 };
/* So looking takes at most a hundredth of one CPU, and more only where it alone finds threads. */
enum { REST_PER_COST = 100, HURRIED_REST_PER_COST = 25 };
#define DYING_NS (200 * MICROSECOND_NS)
#define CHURNING_REST_NS (2 * MILLISECOND_NS)

struct watched_thread *watched(const struct following *following,
                               const struct followed_thread *thread)
{
    return &following->watcher->threads[thread->number];
}

static struct followed_thread *add_row(struct following *following, pid_t pid, pid_t tid,
                                       struct followed_thread *creator)
{
    struct watcher *watcher = following->watcher;
    struct followed_thread *thread = thread_table_add(following->table, pid, tid);
    const bool is_polled = creator ? watched(following, creator)->is_polled : !watcher->news;
    *APPEND(watcher->threads, watcher->thread_count) = (struct watched_thread){
        .is_polled = is_polled, .is_covered = !watcher->inheritance.paused_news};
    if (creator)
        followed_thread_set_creator(thread, creator);
    return thread;
}

struct followed_thread *watched_add(struct following *following, pid_t pid, pid_t tid,
                                    struct followed_thread *creator, uint64_t start_ns)
{
    struct watcher *watcher = following->watcher;
    struct followed_thread *thread = add_row(following, pid, tid, creator);
    thread->start_ns = thread->end_ns = start_ns;
    thread->started = thread->polled = true;
    watched(following, thread)->next_look_ns = start_ns + SHORTEST_LOOK_NS;
    watcher->next_round_ns = amount_min(watcher->next_round_ns, start_ns + SHORTEST_LOOK_NS);
    following_notify(following, THREAD_BORN, thread);
    return thread;
}

static void churn_add(struct churn *churn, uint64_t now_ns)
{
    churn->forgotten_ns = amount_min(amount_max(churn->forgotten_ns, now_ns) + SHORTEST_LOOK_NS,
                                     now_ns + SHORTEST_LOOK_NS * 2 * BEARABLE_SHORT_LIVES);
}

static bool churn_is_high(const struct churn *churn)
{
    return churn->forgotten_ns > clock_now_ns() + BEARABLE_SHORT_LIVES * SHORTEST_LOOK_NS;
}

void watched_end(struct following *following, struct followed_thread *thread, uint64_t end_ns)
{
    if (amount_less(end_ns, thread->start_ns) < SHORTEST_LOOK_NS) {
        churn_add(&following->watcher->short_lives, end_ns);
        if (thread->tid != thread->process->pid)
            churn_add(&following->watcher->short_threads, end_ns);
    }
    if (!watched(following, thread)->has_spoken)
        thread->end_ns = end_ns;
    look_back(following, thread);
    inheritance_note_end(following, thread);
    following_end_thread(following, thread, thread->end_ns);
}

void following_make_ready(struct following *following, struct followed_thread *thread)
{
    struct watched_thread *seen = following->watcher ? watched(following, thread) : NULL;
    if (!seen || seen->is_ready || seen->is_final || !look_may_use_perf(following, thread))
        return;
    seen->is_ready = true;
    look_open_counters(following, thread);
    thread->uncounted_ns = look_at_cpu_time(seen);
    inheritance_note_ready(following, thread);
    following_notify(following, THREAD_READY, thread);
}

/* Counters cost a thread time, so while most die young, they go only to those that do not. A
 * process has no last words, and so needs those of its usage all the same. */
static void greet_newcomers(struct following *following)
{
    struct watcher *watcher = following->watcher;
    following->is_churning = churn_is_high(&watcher->short_lives);
    for (; watcher->greeted < watcher->thread_count; watcher->greeted++) {
        struct followed_thread *thread = following->table->threads[watcher->greeted];
        if (!thread->ended && !following->is_churning)
            following_make_ready(following, thread);
        else if (!thread->ended && thread == thread->process->main)
            look_open_counters(following, thread);
    }
}

static void take_news(struct following *following)
{
    if (following->stream)
        perf_stream_drain(following->stream, clock_now_ns());
    greet_newcomers(following);
}

/* What it has used so far is left out. */
static void add_running(struct following *following, pid_t pid, pid_t tid,
                        struct followed_thread *creator)
{
    struct followed_thread *thread = add_row(following, pid, tid, creator);
    struct task_reading reading;
    if (proc_task_read(pid, tid, &reading))
        thread->overhead = reading.usage;
    thread->start_ns = thread->end_ns = clock_now_ns();
    thread->started = following->joins || !following->stream;
    watched(following, thread)->was_scanned = true;
}

/* The first process stands in as the creator of the others. */
static void add_process(struct following *following, pid_t pid)
{
    const struct thread_table *table = following->table;
    const struct id_list all = proc_task_list_threads(pid);
    if (table->thread_count && !all.count) {
        free(all.ids);
        return;
    }
    add_running(following, pid, pid, table->thread_count ? table->threads[0] : NULL);
    struct followed_thread *main = table->threads[table->thread_count - 1];
    for (size_t i = 0; i < all.count; i++)
        if (all.ids[i] != pid)
            add_running(following, pid, all.ids[i], main);
    free(all.ids);
    if (following->joins)
        followed_process_set_program(main->process, proc_task_program(pid));
}

static void open_stream(struct following *following, const struct id_list *processes)
{
    following->stream = perf_stream_new(processes, following->collectors);
    if (news_open(following))
        return;
    following->stream_failure = errno;
    following->method = FOLLOW_POLLING;
    perf_stream_free(following->stream);
    following->stream = NULL;
    if (!following->joins)
        warnings_add(following->warnings,
                     "threads are found by looking at /proc, and get no counters, because perf "
                     "cannot tell of them: %s",
                     perf_feed_explain(following->stream_failure));
}

void watched_start(struct following *following)
{
    struct watcher *watcher = following->watcher = allocate(1, sizeof *watcher);
    const struct id_list processes = following->all_joined
                                         ? *following->all_joined
                                         : (struct id_list){&following->child->pid, 1};
    if (following->method == FOLLOW_ATTACHING)
        open_stream(following, &processes);
    if (following->joins || !following->stream)
        watcher->known_processes = proc_task_list_processes();
    for (size_t i = 0; i < processes.count; i++)
        add_process(following, processes.ids[i]);
    greet_newcomers(following);
    watcher->next_round_ns = clock_now_ns() + SHORTEST_LOOK_NS;
}

/* One that is gone at two looks in a row has ended, and the news of that was lost. */
static void look_at_reported(struct following *following, struct followed_thread *thread)
{
    struct watched_thread *seen = watched(following, thread);
    if (clock_now_ns() < seen->next_look_ns)
        return;
    const bool was_missed = seen->was_missed;
    seen->was_missed = !look_fully(following, thread);
    if (!seen->was_missed && !seen->is_final) {
        thread->end_ns = clock_now_ns();
        following_make_ready(following, thread);
    } else if (seen->was_missed && was_missed) {
        watched_end(following, thread, thread->end_ns);
    }
}

static void make_round(struct following *following)
{
    struct watcher *watcher = following->watcher;
    const struct thread_table *table = following->table;
    const uint64_t cpu_before_ns = clock_thread_cpu_ns();
    scan_polled(following);
    for (size_t i = table->live_count; i-- > 0;)
        if (!watched(following, table->live[i])->is_polled)
            look_at_reported(following, table->live[i]);
    scan_for_newcomers(following);
    const uint64_t rest = watcher->news ? REST_PER_COST : HURRIED_REST_PER_COST;
    watcher->earliest_round_ns = clock_now_ns() + rest * (clock_thread_cpu_ns() - cpu_before_ns);
    watcher->next_round_ns = FOREVER_NS;
    for (size_t i = 0; i < table->live_count; i++) {
        const struct watched_thread *seen = watched(following, table->live[i]);
        watcher->next_round_ns =
            amount_min(watcher->next_round_ns, seen->is_polled ? 0 : seen->next_look_ns);
    }
    watcher->next_round_ns = amount_max(watcher->next_round_ns, clock_now_ns() + SHORTEST_LOOK_NS);
}

static uint64_t round_due_ns(const struct watcher *watcher)
{
    return amount_max(watcher->next_round_ns, watcher->earliest_round_ns);
}

/* A stop by ptrace is the business of whoever asked for it. */
static void check_child(struct following *following)
{
    const pid_t pid = following->child->pid;
    siginfo_t news = {0};
    if (waitid(P_PID, (id_t)pid, &news, WEXITED | WSTOPPED | WCONTINUED | WNOHANG | WNOWAIT) != 0 ||
        news.si_pid == 0 || news.si_code == CLD_TRAPPED)
        return;
    /* Until it is reaped, its last figures are still in /proc. */
    if (news.si_code != CLD_STOPPED && news.si_code != CLD_CONTINUED) {
        take_news(following);
        scan_polled(following);
        look_fully(following, thread_table_find(following->table, pid));
    }
    struct rusage usage;
    int status;
    if (wait4(pid, &status, WUNTRACED | WCONTINUED | WNOHANG, &usage) != pid)
        return;
    child_note_status(following->child, status);
    following_note_rusage(following->table->processes[0], &usage);
}

uint64_t watched_update(struct following *following)
{
    struct watcher *watcher = following->watcher;
    if (!following->joins)
        check_child(following);
    take_news(following);
    inheritance_review(following);
    if (clock_now_ns() >= round_due_ns(watcher))
        make_round(following);
    const bool wakes = !churn_is_high(&watcher->short_threads);
    if (watcher->news && wakes != watcher->news_wakes) {
        perf_feed_signal(watcher->news, watcher->news_wakes = wakes);
        return 0; /* for what came in between */
    }
    return amount_min(amount_less(round_due_ns(watcher), clock_now_ns()),
                      watcher->news && !wakes ? CHURNING_REST_NS : FOREVER_NS);
}

static void warn_of_protection(const struct following *following)
{
    const struct thread_table *table = following->table;
    for (size_t i = 0; i < table->process_count; i++) {
        const struct followed_process *process = table->processes[i];
        if (!process->is_protected)
            continue;
        warnings_add(following->warnings,
                     "'%s' has times, but no counts and no hot spots: the kernel hides a program "
                     "that is setuid, or that you may not read; measure a plain copy of it",
                     process->main->name);
        return;
    }
}

/* One that the program killed as it ended may not have had a CPU to die on yet. */
static bool lives_on(const struct followed_thread *thread)
{
    struct task_reading reading;
    return proc_task_read_state(thread->process->pid, thread->tid, &reading) && !reading.is_dying;
}

/* A thread that was stopped by ptrace as it was killed shows that only once it has run. */
static void let_the_killed_die(const struct thread_table *table)
{
    for (size_t i = 0; i < table->live_count; i++) {
        struct task_reading reading;
        if (proc_task_read_state(table->live[i]->process->pid, table->live[i]->tid, &reading) &&
            reading.is_running && !reading.is_dying) {
            nanosleep(&(struct timespec){.tv_nsec = (long)SHORTEST_LOOK_NS}, NULL);
            return;
        }
    }
}

void watched_finish(struct following *following)
{
    const struct thread_table *table = following->table;
    if (following->child->ended)
        let_the_killed_die(table);
    take_news(following);
    scan_polled(following);
    scan_for_newcomers(following);
    while (table->live_count > 0) {
        struct followed_thread *thread = table->live[0];
        if (look_fully(following, thread) && !watched(following, thread)->has_spoken) {
            thread->end_ns = clock_now_ns();
            thread->partial = lives_on(thread);
        }
        watched_end(following, thread, thread->end_ns);
    }
    if (following->watcher->news && perf_feed_lost(following->watcher->news) > 0)
        warnings_add(following->warnings,
                     "threads and libraries came and went faster than their records could be read, "
                     "so some rows or names may be missing; raise the limit on locked memory "
                     "(ulimit -l)");
    warn_of_protection(following);
    inheritance_conclude(following);
}

void watched_close(struct following *following)
{
    struct watcher *watcher = following->watcher;
    for (size_t i = 0; i < watcher->thread_count; i++)
        counter_group_close(watcher->threads[i].usage);
    perf_stream_free(following->stream);
    free(watcher->known_processes.ids);
    free(watcher->threads);
    free(watcher);
    following->watcher = NULL;
    following->stream = NULL;
}

void following_catch_up(struct following *following)
{
    if (!following->watcher)
        return;
    take_news(following);
    scan_for_newcomers(following);
}

struct followed_thread *following_find(struct following *following, pid_t pid, pid_t tid)
{
    struct followed_thread *thread = thread_table_find(following->table, tid);
    /* A new program asks at once, and the main thread's id may just have passed to another. */
    if (thread && tid == pid && following->watcher && watched(following, thread)->is_polled &&
        thread->process->live_threads > 1) {
        scan_polled(following);
        thread = thread_table_find(following->table, tid);
    }
    if (following->watcher && (!thread || (thread->ended && tid != pid))) {
        const struct followed_thread *relative = following_nearest_relative(following, pid);
        const bool may_be_unseen =
            relative && (watched(following, relative)->is_polled || following->news_gaps);
        if (may_be_unseen && proc_task_process(tid) == pid &&
            (relative->process->pid == pid || tid == pid))
            thread = scan_adopt(following, pid, tid, relative->process->main);
    }
    return thread && thread->process->pid == pid ? thread : NULL;
}

void following_read_process(struct following *following, pid_t pid)
{
    const struct thread_table *table = following->table;
    following_catch_up(following);
    for (size_t i = 0; following->watcher && i < table->live_count; i++) {
        struct followed_thread *thread = table->live[i];
        if (thread->process->pid != pid || watched(following, thread)->is_final ||
            !look_fully(following, thread))
            continue;
        thread->end_ns = clock_now_ns();
        thread->polled = false;
    }
}

void following_take_last_words(struct following *following, const struct last_words *words)
{
    struct thread_table *table = following->table;
    const struct followed_thread *main = thread_table_find(table, words->pid);
    if (!following->watcher || !main || words->tid == words->pid)
        return;
    struct followed_thread *thread = thread_table_find(table, words->tid);
    if (!thread || thread->process != main->process || watched(following, thread)->has_spoken) {
        struct followed_thread *creator = thread_table_find(table, words->creator_tid);
        thread = watched_add(following, words->pid, words->tid,
                             creator ? creator : main->process->main, words->start_ns);
        watched(following, thread)->was_scanned = true;
    }
    struct watched_thread *seen = watched(following, thread);
    const uint64_t migrations = thread->usage.migrations; /* which only /proc has */
    followed_thread_update(thread, &words->reading);
    thread->usage.migrations = migrations;
    if (seen->was_scanned)
        thread->start_ns = words->start_ns;
    thread->end_ns = words->end_ns;
    if (!words->has_slept && thread->usage.run_queue_ns == NOT_COUNTED)
        thread->usage.run_queue_ns =
            amount_less(amount_less(thread->end_ns, thread->start_ns), thread->usage.cpu_ns);
    thread->measuring_stopped_ns += words->held_ns;
    thread->polled = false;
    seen->is_final = seen->has_spoken = true;
    inheritance_note_last_words(following, words);
    /* One that spoke only just now may have destructors left, and is for /proc to tell of. */
    if (seen->is_polled && !thread->ended && thread->end_ns + DYING_NS < clock_now_ns())
        watched_end(following, thread, thread->end_ns);
}
