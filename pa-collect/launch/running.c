#include "pa-collect/launch/running.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "pa-collect/os/proc_task.h"

/* The main thread may have ended, and /proc then shows neither its program nor its arguments. */
static pid_t find_live_thread(pid_t pid)
{
    const struct id_list threads = proc_task_list_threads(pid);
    pid_t found = 0;
    for (size_t i = 0; i < threads.count && !found; i++) {
        struct task_reading reading;
        if (proc_task_read(pid, threads.ids[i], &reading) && !reading.has_exited)
            found = threads.ids[i];
    }
    free(threads.ids);
    return found;
}

static void read_command(struct running_process *process, pid_t tid, const char *fallback)
{
    size_t count = 0;
    FILE *file = fopen(arena_format(&process->arena, "/proc/%d/cmdline", tid), "re");
    char *word = NULL;
    size_t size = 0;
    while (file && getdelim(&word, &size, '\0', file) > 0)
        *APPEND(process->command, count) = arena_format(&process->arena, "%s", word);
    if (count == 0)
        *APPEND(process->command, count) = arena_format(&process->arena, "%s", fallback);
    *APPEND(process->command, count) = NULL;
    free(word);
    if (file)
        fclose(file);
}

bool running_process_find(pid_t id, struct running_process *process, struct error *error)
{
    *process = (struct running_process){.pid = proc_task_process(id)};
    const pid_t tid = process->pid ? find_live_thread(process->pid) : 0;
    if (!tid)
        return FAIL(error, "there is no running process %d; ps or pgrep shows the right number",
                    id);
    if (process->pid == getpid())
        return FAIL(error, "process %d is pa-collect itself; name another", id);
    char *path = proc_task_program(tid);
    if (!path)
        return FAIL(error,
                    "process %d is another user's, or the kernel protects it; run pa-collect as "
                    "its owner or as root",
                    id);
    process->program = arena_format(&process->arena, "/proc/%d/exe", tid);
    read_command(process, tid, path);
    free(path);
    return true;
}

void running_process_free(struct running_process *process)
{
    free(process->command);
    arena_free(&process->arena);
}
