/* The threads and processes of one execution, in order of creation. */
#ifndef PA_COLLECT_THREADS_THREADS_H
#define PA_COLLECT_THREADS_THREADS_H

#include "core/counts/run_folder.h"
#include "pa-collect/os/proc_task.h"
#include "pa-collect/perf/counter_set.h"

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
    bool is_protected;    /* the kernel hides it: its program is setuid, or may not be read */
    uint64_t forked_ns;   /* when it was last seen to start a process, or to be started; or 0 */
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
    bool only_sleeps;    /* and is a helper for that */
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
    uint64_t cpu_estimate_ns;     /* of a thread that ended before it could be read */
    uint64_t measuring_kernel_ns; /* estimates of what we cost it, on and off its CPU */
    uint64_t measuring_stopped_ns;

    struct thread_counters *counters; /* while it is counted */
    uint64_t enabled_ns;
    uint64_t uncounted_ns; /* CPU time before its counters were opened */
    uint64_t values[];     /* of the counter set */
};

struct thread_table {
    struct followed_thread **threads;
    size_t thread_count;
    struct followed_process **processes;
    size_t process_count;
    struct followed_thread **live; /* in no order */
    size_t live_count;
    struct followed_thread **by_tid;
    size_t value_count;
    struct names code_files; /* the paths of all the programs and libraries that were mapped */
};

void thread_table_init(struct thread_table *table, size_t value_count);
void thread_table_free(struct thread_table *table);

/* A new thread of process `pid`, which is new too if `tid` equals it. Nothing is counted yet. */
struct followed_thread *thread_table_add(struct thread_table *table, pid_t pid, pid_t tid);
/* The latest thread with this id, which may have ended; NULL if there is none. */
struct followed_thread *thread_table_find(const struct thread_table *table, pid_t tid);
struct followed_thread *thread_table_find_live(const struct thread_table *table, pid_t tid);
/* After its exec, a thread takes over the id of its process. */
void thread_table_promote(struct thread_table *table, struct followed_thread *thread);
void thread_table_end(struct thread_table *table, struct followed_thread *thread, uint64_t end_ns);

/* Adds what /proc lists to `code_files`. */
void thread_table_note_code_files(struct thread_table *table, pid_t tid);

void followed_thread_set_creator(struct followed_thread *thread, struct followed_thread *creator);
/* Takes in what /proc says, less the overhead. */
void followed_thread_update(struct followed_thread *thread, const struct task_reading *reading);
/* Its CPU time, or the estimate of it, or 0. */
uint64_t followed_thread_cpu_ns(const struct followed_thread *thread);
/* The same for its time in the kernel. */
uint64_t followed_thread_kernel_ns(const struct followed_thread *thread);
/* A copy for the caller to free, such as for a part of its life. */
struct followed_thread *followed_thread_copy(const struct followed_thread *thread,
                                             size_t value_count);
/* Whether ptrace may hold one of its threads now. */
bool followed_process_may_be_stopped(const struct followed_process *process);
/* Takes over `program`, unless it is NULL. */
void followed_process_set_program(struct followed_process *process, char *program);

#endif
