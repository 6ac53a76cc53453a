#include "pa-collect/os/sleep_cause.h"

#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>

#include "core/util/text.h"
#include "pa-collect/os/kernel_file.h"

/* Newer than some systems' headers, and the same on every architecture. */
enum { CALL_FUTEX_WAITV = 449, CALL_FUTEX_WAIT = 455 };

enum { LINE_BYTES = 256 };

static bool is_asleep(pid_t pid, pid_t tid)
{
    char text[LINE_BYTES];
    kernel_file_read(text, sizeof text, "/proc/%d/task/%d/stat", pid, tid);
    const char *name_end = strrchr(text, ')');
    return name_end && strlen(name_end) > 2 && !strchr("RtZX", name_end[2]);
}

/* Yama does not guard this file, but some kernels always write 0 in it. */
static enum sleep_cause cause_by_kernel_function(pid_t pid, pid_t tid)
{
    char name[LINE_BYTES];
    kernel_file_read(name, sizeof name, "/proc/%d/task/%d/wchan", pid, tid);
    if (strstr(name, "futex"))
        return SLEEP_SYNC;
    if (!is_asleep(pid, tid))
        return SLEEP_NONE;
    if (*name && *name != '0')
        return SLEEP_OTHER;
    /* It may have fallen asleep only just now. */
    kernel_file_read(name, sizeof name, "/proc/%d/task/%d/wchan", pid, tid);
    return *name && *name != '0' ? SLEEP_NONE : SLEEP_HIDDEN;
}

enum sleep_cause sleep_cause_of(pid_t pid, pid_t tid)
{
    char text[LINE_BYTES];
    if (!kernel_file_read(text, sizeof text, "/proc/%d/task/%d/syscall", pid, tid))
        return cause_by_kernel_function(pid, tid);
    if (starts_with(text, "running"))
        return SLEEP_NONE;
    const long call = strtol(text, NULL, 10);
    if (call == SYS_futex || call == CALL_FUTEX_WAITV || call == CALL_FUTEX_WAIT)
        return SLEEP_SYNC;
    if (!is_asleep(pid, tid))
        return SLEEP_NONE;
    return call == SYS_restart_syscall ? SLEEP_RESUMED : SLEEP_OTHER;
}
