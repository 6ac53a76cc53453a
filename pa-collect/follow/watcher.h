/* Following without ever stopping a thread. perf's news gives births, execs and ends, and /proc
 * stands in where there is none. What a thread used comes from its own last words, else from
 * counters that it is given and from looks at /proc. */
#ifndef PA_COLLECT_FOLLOW_WATCHER_H
#define PA_COLLECT_FOLLOW_WATCHER_H

#include "pa-collect/follow/methods.h"
#include "pa-collect/os/clock.h"

#define SHORTEST_LOOK_NS (10 * MILLISECOND_NS)

struct watched_thread {
    struct counter_group *usage; /* its CPU time and page faults, which outlast it; or NULL */
    uint64_t earlier_cpu_ns;     /* before those counters */
    uint64_t earlier_faults;
    uint64_t looked_ns;
    uint64_t next_look_ns;
    pid_t tapped_tid;           /* the id under which it was added to the stream, or 0 */
    uint32_t settled_creations; /* of its `created`, those that are charged for, or were free */
    bool is_ready;
    bool is_covered;     /* by the stream, or its time without is in `uncovered_ns` */
    bool is_final;       /* its usage is known to its end */
    bool has_spoken;     /* its last words */
    bool is_polled;      /* perf has no news of it */
    bool was_scanned;    /* /proc told of it first */
    bool was_missed;     /* at the last look */
    bool awaits_program; /* since its exec, it has mapped nothing */
};

/* Counts short lives, and forgets them at a steady pace. */
struct churn {
    uint64_t forgotten_ns; /* when all will be */
};

/* What it costs that threads inherit perf's events. */
struct inheritance {
    uint64_t cost_ns; /* to a creator, for each thread, once `is_costed` */
    bool is_costed;
    uint32_t brief_lives; /* since `since_ns` */
    uint64_t since_ns;
    struct perf_feed *paused_news; /* during a pause; else NULL */
    uint64_t pause_start_ns;
    uint64_t calm_ns;      /* this long without a storm ends the pause */
    uint64_t paused_ns;    /* the sum of earlier pauses */
    uint64_t uncovered_ns; /* CPU time of threads that had no events */
    uint32_t untapped;     /* threads that could not be added to the stream in a pause */
};

struct watcher {
    struct watched_thread *threads; /* by number */
    size_t thread_count;
    size_t greeted; /* threads that have been offered counters */
    struct perf_feed *news;
    bool news_wakes;
    bool needs_scan; /* news was lost */
    struct inheritance inheritance;
    struct churn short_lives;
    struct churn short_threads;     /* those among them that are no process */
    struct id_list known_processes; /* all those on the machine at the last scan */
    pid_t latest_id; /* on the machine, as of a scan that cannot have missed its thread */
    pid_t unsettled_id;
    uint64_t settling_ns;
    uint64_t earliest_round_ns;
    uint64_t next_round_ns;
};

/* Valid until the next thread is added. */
struct watched_thread *watched(const struct following *following,
                               const struct followed_thread *thread);
struct followed_thread *watched_add(struct following *following, pid_t pid, pid_t tid,
                                    struct followed_thread *creator, uint64_t start_ns);
void watched_end(struct following *following, struct followed_thread *thread, uint64_t end_ns);

/* look.c. These bring a thread's usage up to date, and are false if it is gone or has exited. */
bool look_fully(struct following *following, struct followed_thread *thread);
bool look_as_due(struct following *following, struct followed_thread *thread);
bool look_may_use_perf(const struct following *following, const struct followed_thread *thread);
void look_open_counters(struct following *following, struct followed_thread *thread);
/* At its end: takes the last word of its counters. */
void look_back(struct following *following, struct followed_thread *thread);
/* The CPU time that a thread has used so far, as well as can be told while it runs. */
uint64_t look_at_cpu_time(const struct watched_thread *seen);

/* news.c. False, with errno, on failure. */
bool news_open(struct following *following);

/* inheritance.c */
void inheritance_note_last_words(struct following *following, const struct last_words *words);
/* Pauses it while it is too dear. */
void inheritance_review(struct following *following);
void inheritance_note_ready(struct following *following, struct followed_thread *thread);
void inheritance_note_end(struct following *following, const struct followed_thread *thread);
void inheritance_conclude(struct following *following);

/* scan.c */
struct followed_thread *scan_adopt(struct following *following, pid_t pid, pid_t tid,
                                   struct followed_thread *creator);
/* Reads every polled thread, and so notices its end or an exec. */
void scan_polled(struct following *following);
void scan_for_newcomers(struct following *following);

#endif
