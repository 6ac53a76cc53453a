/* The threads and processes of one pass, in order of creation. */
#ifndef PA_COLLECT_THREADS_THREADS_H
#define PA_COLLECT_THREADS_THREADS_H

#include "core/run_folder.h"
#include "pa-collect/os/proc_task.h"
#include "pa-collect/perf/counter.h"

/* The kernel's own limit. In an index by id, only the pages that are used take memory. */
enum { TID_LIMIT = 1 << 22 };

struct followed_process {
    size_t number;
    pid_t pid;
    char *program;                   /* what it last executed; a path where that is known */
    struct followed_process *parent; /* NULL for the first */
    char *started_by;                /* the parent's program at the time, or NULL */
    struct followed_thread *main;
    uint32_t live_threads;
    bool was_told_to_end; /* it was seen to get SIGTERM or SIGHUP */
    /* From wait4(), so with the children that it waited for. Zero where unknown. */
    uint64_t user_ns;
    uint64_t kernel_ns;
};

struct followed_thread {
    size_t number;
    pid_t tid;
    struct followed_process *process;
    struct followed_thread *creator;
    uint32_t ordinal;
    uint32_t created;
    enum thread_role role;
    bool is_mpi_helper;  /* it was started in an MPI library */
    uint32_t omp_number; /* or NO_INDEX */

    uint64_t start_ns; /* by clock_now_ns() */
    uint64_t end_ns;
    bool started;
    bool ended;
    bool partial; /* it was still running when the pass ended */
    bool polled;  /* its usage was read some time before its end */
    size_t live_slot;

    struct task_usage usage;
    struct task_usage overhead; /* left out of `usage`: our part, and what came before us */
    char name[TASK_NAME_BYTES];
    uint32_t cpu;        /* where it last ran, or NO_INDEX */
    uint32_t bound_core; /* or NO_INDEX */
    uint64_t kernel_ns;
    uint64_t kernel_estimate_ns;

    struct counter_group *group; /* while it is counted */
    struct counter_times times;
    struct counter_reading *further; /* of the other groups of --one-run; or NULL */
    size_t further_count;
    uint64_t uncounted_ns; /* CPU time before its counters were opened */
    uint64_t counts[];     /* one for each counter of the pass */
};

struct thread_table {
    struct followed_thread **threads;
    size_t thread_count;
    struct followed_process **processes;
    size_t process_count;
    struct followed_thread **live; /* in no order */
    size_t live_count;
    struct followed_thread **by_tid;
    size_t counter_count;
};

void thread_table_init(struct thread_table *table, size_t counter_count);
void thread_table_free(struct thread_table *table);

/* A new thread of process `pid`, which is new too if `tid` equals it. Nothing is counted yet. */
struct followed_thread *thread_table_add(struct thread_table *table, pid_t pid, pid_t tid);
/* The latest thread with this id, which may have ended; NULL if there is none. */
struct followed_thread *thread_table_find(const struct thread_table *table, pid_t tid);
struct followed_thread *thread_table_find_live(const struct thread_table *table, pid_t tid);
/* After its exec, a thread takes over the id of its process. */
void thread_table_promote(struct thread_table *table, struct followed_thread *thread);
void thread_table_end(struct thread_table *table, struct followed_thread *thread, uint64_t end_ns);

void followed_thread_set_creator(struct followed_thread *thread, struct followed_thread *creator);
/* Takes in what /proc says, less the overhead. */
void followed_thread_update(struct followed_thread *thread, const struct task_reading *reading);
/* Reads its counters for the last time. */
void followed_thread_stop_counting(struct followed_thread *thread);
/* Whether it had counters for all but a hundredth of its CPU time. */
bool followed_thread_was_counted(const struct followed_thread *thread);
/* Takes over `program`, unless it is NULL. */
void followed_process_set_program(struct followed_process *process, char *program);

#endif
