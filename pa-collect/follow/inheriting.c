/* Following without ptrace, through inherited perf events. They give each thread's life, CPU time,
 * page faults and counts; /proc adds the rest for threads that live long enough to be read. */
#include <stdlib.h>

#include "core/memory.h"
#include "pa-collect/follow/news.h"
#include "pa-collect/follow/polling.h"
#include "pa-collect/os/amount.h"

/* A thread's parts from each CPU end a moment apart, so their times do not add up exactly. */
#define ENOUGH_RUNNING 0.999

/* The sum of the parts that have come for one thread. */
struct tally {
    size_t parts;
    uint64_t cpu_ns;
    uint64_t page_faults;
};

struct heir {
    struct news_reader reader;
    struct tally *tallies; /* by thread number */
    size_t tally_count;
};

static struct tally *tally_of(struct heir *heir, const struct followed_thread *thread)
{
    while (heir->tally_count <= thread->number)
        APPEND(heir->tallies, heir->tally_count)->parts = 0;
    return &heir->tallies[thread->number];
}

static void note_part(struct following *following, struct followed_thread *thread,
                      const struct thread_news *news)
{
    if (news->kind < NEWS_CPU_TIME)
        return;
    struct tally *tally = tally_of(following->state, thread);
    tally->parts++;
    if (news->kind == NEWS_CPU_TIME)
        tally->cpu_ns += news->value;
    else if (news->kind == NEWS_PAGE_FAULTS)
        tally->page_faults += news->value;
    else
        thread->counts[news->counter] = amount_or_zero(thread->counts[news->counter]) + news->value;
    /* Each part is enabled on every CPU, and runs on its own. */
    struct counter_times *times = &thread->times;
    if (news->kind == NEWS_COUNT && news->counter == 0 && news->times.enabled_ns > 0) {
        times->enabled_ns = amount_min(times->enabled_ns, news->times.enabled_ns);
        times->running_ns = amount_or_zero(times->running_ns) + news->times.running_ns;
    }
}

static void settle(struct followed_thread *thread, const struct tally *tally)
{
    news_settle_usage(thread, tally->cpu_ns, tally->page_faults);
    if ((double)thread->times.running_ns >= ENOUGH_RUNNING * (double)thread->times.enabled_ns)
        thread->times.enabled_ns = thread->times.running_ns;
}

static void inheriting_finish(struct following *following)
{
    struct heir *heir = following->state;
    news_finish(following);
    for (size_t i = 0; i < following->table->thread_count; i++) {
        struct followed_thread *thread = following->table->threads[i];
        const struct tally *tally = tally_of(heir, thread);
        if (tally->parts == inherited_counters_parts(heir->reader.counters)) {
            settle(thread, tally);
            continue;
        }
        thread->times = (struct counter_times){NOT_COUNTED, NOT_COUNTED};
        for (size_t counter = 0; counter < following->counters->count; counter++)
            thread->counts[counter] = NOT_COUNTED;
    }
}

static bool inheriting_open(struct following *following, struct error *error)
{
    struct heir *heir = allocate(1, sizeof *heir);
    following->state = heir;
    heir->reader.react = note_part;
    return news_open(&heir->reader, following->counters, error);
}

static bool inheriting_attach(struct following *following, struct error *error)
{
    (void)error;
    following_add_running(following, following->child->pid);
    return true;
}

static void inheriting_close(struct following *following)
{
    struct heir *heir = following->state;
    inherited_counters_close(heir->reader.counters);
    free(heir->tallies);
    free(heir);
}

const struct follow_method follow_by_inheritance = {
    .name = "inheritance",
    .limits = "run-queue time and context switches date from up to 10 ms before a thread's end, "
              "and short threads lack them; a thread that outlives the program, or runs a setuid "
              "one, has no counts",
    .open = inheriting_open,
    .attach = inheriting_attach,
    .update = news_update,
    .finish = inheriting_finish,
    .close = inheriting_close,
};
