/* What /proc says about one thread. */
#ifndef PA_COLLECT_OS_PROC_TASK_H
#define PA_COLLECT_OS_PROC_TASK_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

enum { TASK_NAME_BYTES = 16 };

/* Each may be NOT_COUNTED. */
struct task_usage {
    uint64_t cpu_ns; /* exact for a stopped thread; up to a scheduler tick old for a running one */
    uint64_t run_queue_ns;
    uint64_t coarse_user_ns; /* both are rounded down to proc_task_tick_ns() */
    uint64_t coarse_kernel_ns;
    uint64_t page_faults;
    uint64_t context_switches;
    uint64_t migrations;
    uint64_t allowed_cpus;
};

extern const struct task_usage task_usage_unknown;

struct task_reading {
    struct task_usage usage;
    char name[TASK_NAME_BYTES];
    uint64_t resident_bytes; /* of its process */
    uint32_t cpu;
    pid_t parent_pid;
    bool is_running; /* or waiting for a CPU */
    bool is_dying;   /* it will run none of its own code again */
    bool has_exited;
    bool has_siblings; /* a main thread that has exited stays listed while its siblings run */
};

uint64_t proc_task_tick_ns(void);

/* False if the thread is gone. */
bool proc_task_read(pid_t pid, pid_t tid, struct task_reading *reading);
/* Only cpu_ns and run_queue_ns, which is quicker. False if the kernel does not keep them. */
bool proc_task_read_times(pid_t pid, pid_t tid, struct task_usage *usage);
/* Only the coarse times and the page faults of its usage, which is quicker too. */
bool proc_task_read_state(pid_t pid, pid_t tid, struct task_reading *reading);
/* The id of the thread's process, or 0 if it is gone. */
pid_t proc_task_process(pid_t tid);
/* Of the file that an entry in its folder leads to, such as "exe"; 0 if that cannot be had. */
uint64_t proc_task_inode(pid_t tid, const char *entry);
/* The path of the process's program for the caller to free, or NULL. */
char *proc_task_program(pid_t pid);

/* The caller frees `ids`. */
struct id_list {
    pid_t *ids; /* ascending */
    size_t count;
};

struct id_list proc_task_list_processes(void);
struct id_list proc_task_list_threads(pid_t pid);
/* Changes whenever a thread or process starts on this machine; 0 if the kernel does not say. */
pid_t proc_task_latest_id(void);
void id_list_sort(const struct id_list *list);
bool id_list_has(const struct id_list *list, pid_t id);

#endif
