#include "pa-collect/follow/news.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "core/text.h"
#include "pa-collect/follow/polling.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/os/descriptors.h"

#define NEWS_INTERVAL_NS (5 * MILLISECOND_NS)
/* A reading from /proc stands for a thread only if it covers this much of its CPU time. */
#define ENOUGH_COVERAGE 0.9

bool news_open(struct news_reader *reader, const struct counter_list *list, struct error *error)
{
    reader->counters = inherited_counters_open(list);
    return reader->counters ||
           FAIL(error, "cannot count without ptrace: %s%s", strerror(errno),
                errno == EPERM || errno == ENOMEM ? "; raise the limit on locked memory (ulimit -l)"
                : errno == EMFILE                 ? "; " RAISE_FILE_LIMIT
                                                  : "");
}

static void note_birth(struct following *following, const struct thread_news *news)
{
    struct followed_thread *creator = thread_table_find(following->table, news->creator_tid);
    struct followed_thread *thread = thread_table_add(following->table, news->pid, news->tid);
    thread->start_ns = news->time_ns;
    thread->started = true;
    if (creator)
        followed_thread_set_creator(thread, creator);
    placement_thread_started(following->placement, thread);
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

/* By now the process may be gone, or have gone on to yet another program. */
static char *program_after_exec(const struct thread_news *news)
{
    char *path = proc_task_program(news->pid);
    struct task_reading now;
    if (path && proc_task_read(news->pid, news->pid, &now) && same_text(now.name, news->name))
        return path;
    free(path);
    return copy_text(news->name);
}

static void note_exec(struct following *following, const struct thread_news *news)
{
    struct followed_thread *thread = find_exec_caller(following->table, news->pid);
    if (!thread)
        return;
    thread_table_promote(following->table, thread);
    followed_process_set_program(thread->process, program_after_exec(news));
    placement_thread_executed(following->placement, thread);
    if (!thread->started)
        thread->start_ns = news->time_ns;
    thread->started = true;
}

static void note_news(struct following *following, const struct thread_news *news)
{
    const struct news_reader *reader = following->state;
    if (news->kind == NEWS_BIRTH)
        note_birth(following, news);
    if (news->kind == NEWS_EXEC)
        note_exec(following, news);
    struct followed_thread *thread = thread_table_find(following->table, news->tid);
    if (!thread)
        return;
    if (news->kind == NEWS_EXEC || news->kind == NEWS_NAME)
        memcpy(thread->name, news->name, sizeof thread->name);
    if (news->kind == NEWS_END && !thread->ended) {
        thread->cpu = news->cpu;
        following_end_thread(following, thread, news->time_ns);
    }
    reader->react(following, thread, news);
}

static void take_news(struct following *following)
{
    const struct news_reader *reader = following->state;
    size_t count;
    const struct thread_news *news = inherited_counters_news(reader->counters, &count);
    for (size_t i = 0; i < count; i++)
        note_news(following, &news[i]);
}

static void look(struct following *following)
{
    struct news_reader *reader = following->state;
    const struct thread_table *table = following->table;
    for (size_t i = 0; i < table->live_count; i++)
        polling_read(table->live[i]);
    reader->next_look_ns = polling_next_look_ns(table);
}

/* Until it is reaped, the child's last figures are still in /proc. */
static void read_dead_child(struct following *following)
{
    take_news(following);
    polling_read(thread_table_find(following->table, following->child->pid));
}

uint64_t news_update(struct following *following)
{
    const struct news_reader *reader = following->state;
    polling_check_child(following, read_dead_child);
    take_news(following);
    if (clock_now_ns() >= reader->next_look_ns)
        look(following);
    return NEWS_INTERVAL_NS;
}

void news_finish(struct following *following)
{
    const struct news_reader *reader = following->state;
    const struct thread_table *table = following->table;
    take_news(following);
    while (table->live_count > 0) {
        struct followed_thread *thread = table->live[0];
        thread->partial = polling_read(thread);
        following_end_thread(following, thread, thread->partial ? clock_now_ns() : 0);
    }
    if (inherited_counters_lost_news(reader->counters))
        warnings_add(following->warnings,
                     "threads came and went faster than their records could be read, so some "
                     "lack their rows, times or counts; measure with ptrace if you can");
}

void news_settle_usage(struct followed_thread *thread, uint64_t cpu_ns, uint64_t page_faults)
{
    /* perf leaves out the faults taken in system calls, and what /proc said is old. */
    page_faults = amount_max(page_faults, amount_or_zero(thread->usage.page_faults));
    if ((double)amount_or_zero(thread->usage.cpu_ns) < ENOUGH_COVERAGE * (double)cpu_ns)
        thread->usage = task_usage_unknown;
    thread->usage.cpu_ns = cpu_ns;
    thread->usage.page_faults = page_faults;
}
