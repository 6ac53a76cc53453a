/* Counters that every thread of the next child inherits, and the kernel's news of those threads.
 * It needs no ptrace, but a thread's counts come only when it ends, in a part for each CPU. */
#ifndef PA_COLLECT_COUNT_INHERITED_H
#define PA_COLLECT_COUNT_INHERITED_H

#include "pa-collect/perf/counter.h"

enum { NEWS_NAME_BYTES = 16 };

enum news_kind {
    NEWS_BIRTH,
    NEWS_EXEC,
    NEWS_NAME,
    NEWS_END,
    NEWS_CPU_TIME,
    NEWS_PAGE_FAULTS,
    NEWS_COUNT,
};

struct thread_news {
    enum news_kind kind;
    uint64_t time_ns;
    pid_t pid;
    pid_t tid;
    pid_t creator_tid;          /* at birth */
    uint32_t cpu;               /* at the end */
    char name[NEWS_NAME_BYTES]; /* after exec or a change of name */
    size_t counter;             /* of NEWS_COUNT: its place in the list */
    uint64_t value;
    struct counter_times times;
};

struct inherited_counters;

/* Whether this kernel reports the counts of a thread that ends. Many do not. */
bool inherited_counters_are_reported(void);

/* Call before the fork; counting starts at the exec. With no `list` nothing is counted, and each
 * piece of news is announced by SIGCHLD. Returns NULL and sets errno on failure. */
struct inherited_counters *inherited_counters_open(const struct counter_list *list);
/* What happened since the last call, oldest first. Valid until the next call. */
const struct thread_news *inherited_counters_news(struct inherited_counters *counters,
                                                  size_t *count);
/* How many pieces of news, from NEWS_CPU_TIME on, make up a whole thread's counts. */
size_t inherited_counters_parts(const struct inherited_counters *counters);
bool inherited_counters_lost_news(const struct inherited_counters *counters);
/* Accepts NULL. */
void inherited_counters_close(struct inherited_counters *counters);

#endif
