/* A new thread inherits several perf events for each CPU of the machine, which can cost more than
 * creating it. While threads come and go that fast, and tell of their own lives, they inherit
 * nothing. Those that live on get events of their own. */
#include <stdlib.h>
#include <unistd.h>

#include "core/util/memory.h"
#include "pa-collect/follow/watcher.h"
#include "pa-collect/os/amount.h"

/* A thread with less CPU time would hardly be sampled anyway. */
#define BRIEF_CPU_NS MILLISECOND_NS
/* It doubles with each pause, so a program of many storms pays for few changes. */
#define FIRST_CALM_NS (20 * MILLISECOND_NS)
#define NOTABLE_PERCENT 1.0

/* The cost is judged over this many threads, and borne up to this part of the time. */
enum { JUDGED_LIVES = 256, BEARABLE_PARTS = 50 };
/* To end a pause, each event is opened for each pair of a live thread and a CPU. */
enum { MOST_PAIRS = 8192 };

static uint64_t cost_ns(struct following *following)
{
    struct inheritance *inheritance = &following->watcher->inheritance;
    if (!inheritance->is_costed)
        inheritance->cost_ns = perf_stream_creation_cost_ns(following->stream);
    inheritance->is_costed = true;
    return inheritance->cost_ns;
}

/* The cost is too little to see until there are many. */
static void settle_creations(struct following *following, bool were_inherited)
{
    const struct thread_table *table = following->table;
    for (size_t i = 0; table->thread_count > JUDGED_LIVES && i < table->thread_count; i++) {
        struct followed_thread *thread = table->threads[i];
        uint32_t *settled = &watched(following, thread)->settled_creations;
        if (were_inherited)
            thread->measuring_kernel_ns += (thread->created - *settled) * cost_ns(following);
        *settled = thread->created;
    }
}

void inheritance_note_last_words(struct following *following, const struct last_words *words)
{
    struct inheritance *inheritance = &following->watcher->inheritance;
    if (words->reading.usage.cpu_ns < BRIEF_CPU_NS && inheritance->brief_lives++ == 0 &&
        !inheritance->paused_news)
        inheritance->since_ns = words->start_ns;
}

static void note_covered(struct following *following, const struct followed_thread *thread,
                         uint64_t cpu_ns)
{
    struct watched_thread *seen = watched(following, thread);
    if (!seen->is_covered)
        following->watcher->inheritance.uncovered_ns += amount_or_zero(cpu_ns);
    seen->is_covered = true;
}

static void tap_each_ready(struct following *following)
{
    struct inheritance *inheritance = &following->watcher->inheritance;
    const struct thread_table *table = following->table;
    perf_stream_stop_inheriting(following->stream, inheritance->paused_news);
    inheritance->calm_ns = inheritance->calm_ns ? 2 * inheritance->calm_ns : FIRST_CALM_NS;
    for (size_t i = 0; i < table->live_count; i++)
        if (watched(following, table->live[i])->is_ready)
            inheritance_note_ready(following, table->live[i]);
}

static void begin_pause(struct following *following)
{
    struct watcher *watcher = following->watcher;
    following_catch_up(following);
    settle_creations(following, true);
    watcher->inheritance.paused_news = watcher->news;
    watcher->inheritance.pause_start_ns = clock_now_ns();
    watcher->news = NULL;
    watcher->next_round_ns = 0;
    for (size_t i = 0; i < following->table->thread_count; i++)
        watcher->threads[i].is_polled = true;
    tap_each_ready(following);
}

/* False too if a thread came meanwhile, since it may have inherited only some of the events. */
static bool give_events_back(struct following *following)
{
    const struct thread_table *table = following->table;
    const size_t known = table->thread_count;
    struct id_list threads = {0};
    for (size_t i = 0; i < table->live_count; i++)
        if (look_may_use_perf(following, table->live[i]))
            *APPEND(threads.ids, threads.count) = table->live[i]->tid;
    const bool is_open = perf_stream_inherit_again(following->stream, &threads);
    free(threads.ids);
    scan_for_newcomers(following);
    return is_open && table->thread_count == known;
}

static void try_to_end_pause(struct following *following)
{
    struct watcher *watcher = following->watcher;
    struct inheritance *inheritance = &watcher->inheritance;
    const struct thread_table *table = following->table;
    if (table->live_count * (size_t)sysconf(_SC_NPROCESSORS_ONLN) > MOST_PAIRS)
        return;
    scan_polled(following);
    following_catch_up(following);
    if (!give_events_back(following)) {
        tap_each_ready(following);
        return;
    }
    settle_creations(following, false);
    for (size_t i = 0; i < table->live_count; i++) {
        const struct followed_thread *thread = table->live[i];
        watched(following, thread)->is_polled = !look_may_use_perf(following, thread);
        note_covered(following, thread, thread->usage.cpu_ns);
    }
    inheritance->paused_ns += clock_now_ns() - inheritance->pause_start_ns;
    watcher->news = inheritance->paused_news;
    inheritance->paused_news = NULL;
    watcher->news_wakes = false;
    following->news_gaps++;
}

void inheritance_review(struct following *following)
{
    struct inheritance *inheritance = &following->watcher->inheritance;
    const uint64_t span_ns = amount_less(clock_now_ns(), inheritance->since_ns);
    if (inheritance->paused_news
            ? span_ns < inheritance->calm_ns
            : !following->watcher->news || inheritance->brief_lives < JUDGED_LIVES)
        return;
    const bool is_dear = inheritance->brief_lives * cost_ns(following) > span_ns / BEARABLE_PARTS;
    if (is_dear && !inheritance->paused_news)
        begin_pause(following);
    else if (!is_dear && inheritance->paused_news)
        try_to_end_pause(following);
    inheritance->brief_lives = 0;
    inheritance->since_ns = clock_now_ns();
}

void inheritance_note_ready(struct following *following, struct followed_thread *thread)
{
    struct inheritance *inheritance = &following->watcher->inheritance;
    if (!inheritance->paused_news || !look_may_use_perf(following, thread))
        return;
    watched(following, thread)->tapped_tid = thread->tid;
    if (perf_stream_add_thread(following->stream, thread->tid))
        note_covered(following, thread, thread->uncounted_ns);
    else
        inheritance->untapped++;
}

void inheritance_note_end(struct following *following, const struct followed_thread *thread)
{
    const pid_t tid = watched(following, thread)->tapped_tid;
    if (tid)
        perf_stream_drop_thread(following->stream, tid);
    note_covered(following, thread, thread->usage.cpu_ns);
}

static double uncovered_percent(const struct following *following)
{
    const struct thread_table *table = following->table;
    const uint64_t uncovered_ns = following->watcher->inheritance.uncovered_ns;
    uint64_t total_ns = 1;
    for (size_t i = 0; i < table->thread_count; i++)
        total_ns += amount_or_zero(table->threads[i]->usage.cpu_ns);
    return 100 * (double)uncovered_ns / (double)amount_max(total_ns, uncovered_ns);
}

void inheritance_conclude(struct following *following)
{
    struct inheritance *inheritance = &following->watcher->inheritance;
    if (following->watcher->news)
        settle_creations(following, true);
    if (inheritance->paused_news)
        inheritance->paused_ns += clock_now_ns() - inheritance->pause_start_ns;
    const double percent = uncovered_percent(following);
    if (percent >= NOTABLE_PERCENT)
        warnings_add(following->warnings,
                     "for %.2f s, threads came and went too fast to follow each, so hot spots "
                     "leave out %.0f%% of the CPU time, and short processes can be missed; "
                     "--no-waits follows each, and slows the program more",
                     clock_seconds(inheritance->paused_ns), percent);
    if (inheritance->untapped)
        warnings_add(following->warnings,
                     "%u threads could not be sampled; raise the limits on locked memory and on "
                     "open files (ulimit -l, ulimit -Hn)",
                     inheritance->untapped);
}
