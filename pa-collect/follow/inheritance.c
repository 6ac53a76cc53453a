/* A new thread inherits several perf events for each CPU of the machine, which can cost more than
 * creating it. Where threads come and go that fast, and tell of their own lives, they inherit
 * nothing more. Those that live on get events of their own. */
#include "pa-collect/follow/watcher.h"
#include "pa-collect/os/amount.h"

/* A thread with less CPU time would hardly be sampled anyway. */
#define BRIEF_CPU_NS MILLISECOND_NS

/* The cost is judged over this many threads, and borne up to this part of the time. */
enum { JUDGED_LIVES = 256, BEARABLE_PARTS = 50 };

static uint64_t cost_ns(struct following *following)
{
    struct inheritance *inheritance = &following->watcher->inheritance;
    if (!inheritance->is_costed)
        inheritance->cost_ns = perf_stream_creation_cost_ns(following->stream);
    inheritance->is_costed = true;
    return inheritance->cost_ns;
}

/* The cost is too little to see until there are many. */
static void charge_creators(struct following *following)
{
    const struct thread_table *table = following->table;
    for (size_t i = 0; table->thread_count > JUDGED_LIVES && i < table->thread_count; i++)
        table->threads[i]->measuring_kernel_ns += table->threads[i]->created * cost_ns(following);
}

void inheritance_note_last_words(struct following *following, const struct last_words *words)
{
    struct inheritance *inheritance = &following->watcher->inheritance;
    if (words->reading.usage.cpu_ns < BRIEF_CPU_NS && inheritance->brief_lives++ == 0)
        inheritance->since_ns = words->start_ns;
}

static void end_inheritance(struct following *following)
{
    struct watcher *watcher = following->watcher;
    const struct thread_table *table = following->table;
    following_catch_up(following);
    charge_creators(following);
    perf_feed_close(watcher->news);
    watcher->news = NULL;
    perf_stream_stop_inheriting(following->stream);
    watcher->inheritance.ended_ns = clock_now_ns();
    watcher->next_round_ns = 0;
    for (size_t i = 0; i < table->thread_count; i++)
        watcher->threads[i].is_polled = true;
    for (size_t i = 0; i < table->live_count; i++)
        if (watched(following, table->live[i])->is_ready)
            inheritance_note_ready(following, table->live[i]);
}

void inheritance_review(struct following *following)
{
    struct inheritance *inheritance = &following->watcher->inheritance;
    if (!following->watcher->news || inheritance->brief_lives < JUDGED_LIVES)
        return;
    const uint64_t span_ns = amount_less(clock_now_ns(), inheritance->since_ns);
    if (inheritance->brief_lives * cost_ns(following) > span_ns / BEARABLE_PARTS)
        end_inheritance(following);
    inheritance->brief_lives = 0;
}

void inheritance_note_ready(struct following *following, struct followed_thread *thread)
{
    struct inheritance *inheritance = &following->watcher->inheritance;
    if (!inheritance->ended_ns || !look_may_use_perf(following, thread))
        return;
    watched(following, thread)->tapped_tid = thread->tid;
    inheritance->untapped += !perf_stream_add_thread(following->stream, thread->tid);
}

void inheritance_note_end(struct following *following, const struct followed_thread *thread)
{
    const pid_t tid = watched(following, thread)->tapped_tid;
    if (tid)
        perf_stream_drop_thread(following->stream, tid);
}

void inheritance_conclude(struct following *following)
{
    const struct inheritance *inheritance = &following->watcher->inheritance;
    if (following->watcher->news)
        charge_creators(following);
    if (inheritance->ended_ns)
        warnings_add(following->warnings,
                     "threads came and went too fast to follow each, so after %.2f s a new one is "
                     "sampled only once it is noticed; short ones have only times, and short "
                     "processes can be missed",
                     clock_seconds(inheritance->ended_ns - following->table->threads[0]->start_ns));
    if (inheritance->untapped)
        warnings_add(following->warnings,
                     "%u threads could not be sampled; raise the limits on locked memory and on "
                     "open files (ulimit -l, ulimit -Hn)",
                     inheritance->untapped);
}
