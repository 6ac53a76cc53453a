/* Following without ptrace on kernels whose inherited events report no counts for each thread
 * (Linux 6.1 is one). A thread gets counters of its own as soon as the news of its birth comes. */
#include <stdlib.h>

#include "core/memory.h"
#include "pa-collect/follow/news.h"
#include "pa-collect/follow/polling.h"
#include "pa-collect/os/amount.h"

enum usage_counter { USAGE_CPU_TIME, USAGE_PAGE_FAULTS, USAGE_COUNTERS };

static const struct counter_list usage_counters = {
    .items = {{.type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_TASK_CLOCK},
              {.type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_PAGE_FAULTS}},
    .count = USAGE_COUNTERS,
};

struct attachment {
    struct counter_group *usage;
    uint64_t earlier_faults;
};

struct attacher {
    struct news_reader reader;
    struct attachment *attachments; /* by thread number */
    size_t attachment_count;
};

static void attach(struct following *following, struct followed_thread *thread)
{
    struct attacher *attacher = following->state;
    struct attachment *attachment = APPEND(attacher->attachments, attacher->attachment_count);
    struct counter_group *(*open_group)(const struct counter_list *, pid_t) =
        thread->number == 0 ? counter_group_open_at_exec : counter_group_open;
    if (following->counters->count > 0)
        thread->group = open_group(following->counters, thread->tid);
    attachment->usage = open_group(&usage_counters, thread->tid);
    if (thread->number == 0 || !polling_read(thread))
        return;
    /* What /proc has seen beyond the new counters happened before them. */
    uint64_t counts[USAGE_COUNTERS] = {0};
    struct counter_times times;
    if (attachment->usage)
        counter_group_read(attachment->usage, counts, &times);
    thread->uncounted_ns = amount_less(thread->usage.cpu_ns, counts[USAGE_CPU_TIME]);
    attachment->earlier_faults = amount_less(thread->usage.page_faults, counts[USAGE_PAGE_FAULTS]);
}

static void detach(struct following *following, struct followed_thread *thread)
{
    const struct attacher *attacher = following->state;
    struct attachment *attachment = &attacher->attachments[thread->number];
    uint64_t counts[USAGE_COUNTERS];
    struct counter_times times;
    if (attachment->usage && counter_group_read(attachment->usage, counts, &times))
        news_settle_usage(thread, thread->uncounted_ns + counts[USAGE_CPU_TIME],
                          attachment->earlier_faults + counts[USAGE_PAGE_FAULTS]);
    counter_group_close(attachment->usage);
    attachment->usage = NULL;
    followed_thread_stop_counting(thread);
}

static void react(struct following *following, struct followed_thread *thread,
                  const struct thread_news *news)
{
    if (news->kind == NEWS_BIRTH)
        attach(following, thread);
    else if (news->kind == NEWS_END)
        detach(following, thread);
}

static bool attaching_open(struct following *following, struct error *error)
{
    struct attacher *attacher = allocate(1, sizeof *attacher);
    following->state = attacher;
    attacher->reader.react = react;
    return news_open(&attacher->reader, NULL, error);
}

static bool attaching_attach(struct following *following, struct error *error)
{
    (void)error;
    following_add_running(following, following->child->pid);
    attach(following, following->table->threads[0]);
    return true;
}

static void attaching_finish(struct following *following)
{
    news_finish(following);
    size_t late_count = 0;
    for (size_t i = 0; i < following->table->thread_count; i++) {
        struct followed_thread *thread = following->table->threads[i];
        detach(following, thread);
        late_count += thread->usage.cpu_ns == NOT_COUNTED ||
                      (following->counters->count > 0 && !followed_thread_was_counted(thread));
    }
    if (late_count)
        warnings_add(following->warnings,
                     "%zu thread%s got counters too late or not at all; measure with ptrace if "
                     "you can",
                     late_count, message_plural(late_count));
}

static void attaching_close(struct following *following)
{
    struct attacher *attacher = following->state;
    for (size_t i = 0; i < attacher->attachment_count; i++)
        counter_group_close(attacher->attachments[i].usage);
    inherited_counters_close(attacher->reader.counters);
    free(attacher->attachments);
    free(attacher);
}

const struct follow_method follow_by_attaching = {
    .name = "attaching",
    .limits = "on this kernel a new thread is counted only once it has been noticed, so its first "
              "moments can be missed, and a very short one may have only its lifetime; run-queue "
              "time and context switches date from up to 10 ms before its end",
    .open = attaching_open,
    .attach = attaching_attach,
    .update = news_update,
    .finish = attaching_finish,
    .close = attaching_close,
};
