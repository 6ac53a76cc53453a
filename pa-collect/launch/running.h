/* A process that is running already, for --attach. */
#ifndef PA_COLLECT_LAUNCH_RUNNING_H
#define PA_COLLECT_LAUNCH_RUNNING_H

#include <sys/types.h>

#include "core/util/memory.h"
#include "pa-collect/os/proc_task.h"

struct running_process {
    pid_t pid;
    char *program;  /* a path that leads to its binary, even a deleted one */
    char **command; /* ends with NULL */
    struct arena arena;
};

/* `id` may be that of any of its threads. The caller frees `process` either way. */
bool running_process_find(pid_t id, struct running_process *process, struct error *error);
/* Waits until a process that we may look into bears this name. Fails if several do. */
bool running_process_await(const char *name, pid_t *pid, struct error *error);
/* All that we may look into, but for ourselves. The caller frees them either way. */
bool running_process_list(struct id_list *processes, struct error *error);
void running_process_free(struct running_process *process);

#endif
