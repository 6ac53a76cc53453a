/* Following every thread of a program: its birth, its end, and what it used. */
#ifndef PA_COLLECT_FOLLOW_FOLLOW_H
#define PA_COLLECT_FOLLOW_FOLLOW_H

#include "pa-collect/os/child.h"
#include "pa-collect/os/message.h"
#include "pa-collect/perf/stream.h"
#include "pa-collect/threads/threads.h"

enum follow_method {
    FOLLOW_ATTACHING, /* perf tells of each thread, which is never stopped */
    FOLLOW_POLLING,   /* the same with only /proc */
    FOLLOW_PTRACE,    /* each thread is stopped at its start and end */
};
extern const char *const follow_method_names[];

enum thread_event {
    THREAD_BORN,  /* any but the first */
    THREAD_READY, /* for counters. If it has not `started`, they are to start at its exec */
    THREAD_EXECUTED,
    THREAD_ENDED,
};

enum resumption { RESUME_FREELY, RESUME_TO_CALL, RESUME_ONE_STEP };

/* A stop by ptrace, for an instrument that steers the program's threads. */
struct trace_stop {
    struct followed_thread *thread;
    int event; /* PTRACE_EVENT_..., or 0 */
    int signal;
    bool is_at_call;
    bool is_release; /* the thread is about to be let go for good */
    /* The instrument's answer. */
    int delivered; /* starts as the signal that the thread is about to get, or 0 */
    enum resumption resumption;
    bool wants_release; /* of every thread, with this one last */
    bool must_return;   /* for one more stop, before it is let go */
};

/* The caller sets what comes before `stream`. Thread 0 is the child's. */
struct following {
    enum follow_method method;
    struct child *child;
    bool joins;                       /* the process is running already, and is not our child */
    const struct id_list *all_joined; /* that process and others beside it; or NULL */
    uint32_t collectors;              /* on this node, as for perf_stream_new() */
    struct thread_table *table;
    struct warnings *warnings;
    void (*notify)(void *context, enum thread_event event, struct followed_thread *thread);
    void *context;
    void (*steer)(void *steerer, struct trace_stop *stop); /* under ptrace; may be NULL */
    bool (*work_ahead)(void *steerer); /* with it: a short job for a spare CPU; false if none */
    void *steerer;

    struct perf_stream *stream; /* NULL unless it is attaching */
    int stream_failure;         /* the errno that made it poll instead, or 0 */
    record_reader *on_news;     /* another reader of forks, execs and mappings; or NULL */
    void *news_context;
    uint64_t news_gaps; /* how often some were lost */
    bool is_churning;   /* threads come and go so fast that none should wait for us */
    struct tracer *tracer;
    struct watcher *watcher;
};

/* What a thread says of itself as it ends. */
struct last_words {
    pid_t pid;
    pid_t tid;
    pid_t creator_tid;
    uint64_t start_ns;
    uint64_t end_ns;
    uint64_t held_ns; /* while it waited for us */
    bool has_slept;
    struct task_reading reading;
};

/* The errno with which ptrace is denied here, or 0. */
int follow_ptrace_obstacle(void);

/* While the child is held before its exec. following_close() follows even if this fails. */
bool following_start(struct following *following, struct error *error);
/* Takes in what has happened, without waiting. Returns how soon it wants the next call. */
uint64_t following_update(struct following *following);
/* Ends the row of each thread that still runs, and leaves that thread alone from then on. */
void following_finish(struct following *following);
/* Under ptrace: lets every thread go on untraced, and ends its row. */
void following_release(struct following *following);
/* Once nothing more is learnt: gives each row its kernel time and its role. */
void following_settle(const struct following *following);
void following_close(struct following *following);

/* Learns of every thread that has started so far, even if no look is due. */
void following_catch_up(struct following *following);
/* A thread that is known to exist, or NULL if it is not the program's. */
struct followed_thread *following_find(struct following *following, pid_t pid, pid_t tid);
/* Whether the process, or one of its ancestors, is or was followed. */
bool following_has_relative(const struct following *following, pid_t pid);
/* For a process that is about to end. */
void following_read_process(struct following *following, pid_t pid);
/* For one that needs counters now, however short its life may be. */
void following_make_ready(struct following *following, struct followed_thread *thread);
void following_take_last_words(struct following *following, const struct last_words *words);

#endif
