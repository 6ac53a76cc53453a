#include "pa-collect/launch/running.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/util/text.h"
#include "pa-collect/os/message.h"
#include "pa-collect/os/proc_task.h"

enum { LEAST_REST_US = 10000, REST_US_PER_PROCESS = 200 };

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

/* A script has its own name, and its interpreter's program. */
static bool bears_name(pid_t pid, const char *name)
{
    char *path = pid == getpid() ? NULL : proc_task_program(pid);
    struct task_reading reading;
    const bool is_named =
        path && (same_text(base_name(path), name) ||
                 (proc_task_read_state(pid, pid, &reading) && same_text(reading.name, name)));
    free(path);
    return is_named;
}

bool running_process_await(const char *name, pid_t *pid, struct error *error)
{
    for (bool is_first = true;; is_first = false) {
        const struct id_list all = proc_task_list_processes();
        size_t count = 0;
        for (size_t i = 0; i < all.count; i++)
            if (bears_name(all.ids[i], base_name(name)))
                all.ids[count++] = all.ids[i];
        /* Of several that have only just come, the first is likely to have started the others. */
        const bool is_clear = count == 1 || (count > 1 && !is_first);
        if (is_clear)
            *pid = all.ids[0];
        else if (count > 1)
            error_set(error,
                      "%zu processes are named %s, such as %d and %d; give the number of one",
                      count, name, all.ids[0], all.ids[1]);
        free(all.ids);
        if (count > 0)
            return is_clear;
        if (is_first)
            message_print(MESSAGE_PROGRESS, "waiting for a process named %s; Ctrl-C gives up",
                          name);
        usleep((useconds_t)(LEAST_REST_US + REST_US_PER_PROCESS * all.count));
    }
}

/* The kernel's own threads have no program. */
bool running_process_list(struct id_list *processes, struct error *error)
{
    *processes = proc_task_list_processes();
    size_t count = 0;
    for (size_t i = 0; i < processes->count; i++) {
        AUTO_FREE char *path = proc_task_program(processes->ids[i]);
        if (path && processes->ids[i] != getpid())
            processes->ids[count++] = processes->ids[i];
    }
    processes->count = count;
    return count > 0 || FAIL(error, "there is no other process that you may sample; root may "
                                    "sample every user's");
}

void running_process_free(struct running_process *process)
{
    free(process->command);
    arena_free(&process->arena);
}
