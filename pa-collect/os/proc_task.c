#include "pa-collect/os/proc_task.h"

#include <ctype.h>
#include <dirent.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/util/memory.h"
#include "core/util/number.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/os/kernel_file.h"

enum { STAT_BYTES = 2048, STATUS_BYTES = 16384 };

/* Numbered as in proc(5). */
enum stat_field {
    STAT_PARENT = 4,
    STAT_FLAGS = 9,
    STAT_MINOR_FAULTS = 10,
    STAT_MAJOR_FAULTS = 12,
    STAT_USER_TICKS = 14,
    STAT_KERNEL_TICKS = 15,
    STAT_THREADS = 20,
    STAT_RESIDENT_PAGES = 24,
    STAT_PENDING_SIGNALS = 31,
    STAT_CPU = 39,
};

/* The kernel's PF_EXITING and PF_SIGNALED. */
enum { FLAGS_OF_ENDING = 0x4 | 0x400 };

const struct task_usage task_usage_unknown = {NOT_COUNTED, NOT_COUNTED, NOT_COUNTED, NOT_COUNTED,
                                              NOT_COUNTED, NOT_COUNTED, NOT_COUNTED, NOT_COUNTED};

uint64_t proc_task_tick_ns(void)
{
    return SECOND_NS / (uint64_t)sysconf(_SC_CLK_TCK);
}

static uint64_t next_number(const char **text)
{
    char *end;
    const uint64_t number = strtoull(*text, &end, 10);
    *text = end;
    return number;
}

bool proc_task_read_state(pid_t pid, pid_t tid, struct task_reading *reading)
{
    char text[STAT_BYTES];
    kernel_file_read(text, sizeof text, "/proc/%d/task/%d/stat", pid, tid);
    /* The name is in brackets, and may itself hold any character. */
    const char *name = strchr(text, '(');
    const char *name_end = strrchr(text, ')');
    if (!name || !name_end || strlen(name_end) < strlen(") R"))
        return false;
    snprintf(reading->name, sizeof reading->name, "%.*s", (int)(name_end - name - 1), name + 1);
    reading->is_running = name_end[2] == 'R';
    reading->has_exited = strchr("ZX", name_end[2]) != NULL;

    uint64_t fields[STAT_CPU + 1];
    const char *rest = name_end + strlen(") R");
    for (size_t i = STAT_PARENT; i < COUNT_OF(fields); i++)
        fields[i] = next_number(&rest);
    reading->parent_pid = (pid_t)fields[STAT_PARENT];
    reading->has_siblings = fields[STAT_THREADS] > 1;
    /* The kernel turns any signal that is fatal into SIGKILL for each thread. */
    reading->is_dying =
        fields[STAT_FLAGS] & FLAGS_OF_ENDING || fields[STAT_PENDING_SIGNALS] >> (SIGKILL - 1) & 1;
    reading->resident_bytes = fields[STAT_RESIDENT_PAGES] * (uint64_t)sysconf(_SC_PAGESIZE);
    reading->cpu = (uint32_t)fields[STAT_CPU];
    reading->usage.page_faults = fields[STAT_MINOR_FAULTS] + fields[STAT_MAJOR_FAULTS];
    reading->usage.coarse_user_ns = fields[STAT_USER_TICKS] * proc_task_tick_ns();
    reading->usage.coarse_kernel_ns = fields[STAT_KERNEL_TICKS] * proc_task_tick_ns();
    return true;
}

/* Of a mask such as "ff,00000003". */
static uint64_t count_bits(const char *mask)
{
    uint64_t count = 0;
    for (char *end; isxdigit((unsigned char)*mask); mask = end + (*end == ','))
        count += (uint64_t)__builtin_popcountll(strtoull(mask, &end, 16));
    return count;
}

static uint64_t read_migrations(pid_t pid, pid_t tid)
{
    char text[STAT_BYTES];
    kernel_file_read(text, sizeof text, "/proc/%d/task/%d/sched", pid, tid);
    const char *field = kernel_file_field(text, "se.nr_migrations");
    return field ? next_number(&field) : NOT_COUNTED;
}

static void read_status(pid_t pid, pid_t tid, struct task_usage *usage)
{
    char text[STATUS_BYTES];
    kernel_file_read(text, sizeof text, "/proc/%d/task/%d/status", pid, tid);
    const char *voluntary = kernel_file_field(text, "voluntary_ctxt_switches");
    const char *forced = kernel_file_field(text, "nonvoluntary_ctxt_switches");
    const char *allowed = kernel_file_field(text, "Cpus_allowed");
    if (voluntary && forced)
        usage->context_switches = next_number(&voluntary) + next_number(&forced);
    if (allowed)
        usage->allowed_cpus = count_bits(allowed);
}

bool proc_task_read_times(pid_t pid, pid_t tid, struct task_usage *usage)
{
    char text[128];
    if (!kernel_file_read(text, sizeof text, "/proc/%d/task/%d/schedstat", pid, tid))
        return false;
    const char *rest = text;
    const uint64_t cpu_ns = next_number(&rest);
    const uint64_t run_queue_ns = next_number(&rest);
    if (next_number(&rest) == 0) /* time slices: it never ran, or the accounting is off */
        return false;
    usage->cpu_ns = cpu_ns;
    usage->run_queue_ns = run_queue_ns;
    return true;
}

bool proc_task_read(pid_t pid, pid_t tid, struct task_reading *reading)
{
    struct task_usage *usage = &reading->usage;
    *usage = task_usage_unknown;
    const bool has_times = proc_task_read_times(pid, tid, usage);
    read_status(pid, tid, usage);
    usage->migrations = read_migrations(pid, tid);
    /* Last, so that success shows that the thread was there throughout. */
    if (!proc_task_read_state(pid, tid, reading))
        return false;
    if (!has_times)
        usage->cpu_ns = usage->coarse_user_ns + usage->coarse_kernel_ns;
    return true;
}

pid_t proc_task_process(pid_t tid)
{
    char text[STAT_BYTES];
    kernel_file_read(text, sizeof text, "/proc/%d/status", tid);
    const char *field = kernel_file_field(text, "Tgid");
    return field ? (pid_t)next_number(&field) : 0;
}

uint64_t proc_task_inode(pid_t tid, const char *entry)
{
    char path[64];
    struct stat status;
    snprintf(path, sizeof path, "/proc/%d/%s", tid, entry);
    return stat(path, &status) == 0 ? status.st_ino : 0;
}

char *proc_task_program(pid_t pid)
{
    char path[32];
    char target[PATH_MAX];
    snprintf(path, sizeof path, "/proc/%d/exe", pid);
    const ssize_t length = readlink(path, target, sizeof target);
    return length > 0 ? format_text("%.*s", (int)length, target) : NULL;
}

static int compare_ids(const void *left, const void *right)
{
    return *(const pid_t *)left - *(const pid_t *)right;
}

static struct id_list list_ids(const char *path)
{
    struct id_list list = {0};
    DIR *folder = opendir(path);
    if (!folder)
        return list;
    uint64_t id;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (parse_unsigned(entry->d_name, &id))
            *APPEND(list.ids, list.count) = (pid_t)id;
    closedir(folder);
    id_list_sort(&list);
    return list;
}

void id_list_sort(const struct id_list *list)
{
    if (list->ids)
        qsort(list->ids, list->count, sizeof *list->ids, compare_ids);
}

bool id_list_has(const struct id_list *list, pid_t id)
{
    return list->ids && bsearch(&id, list->ids, list->count, sizeof id, compare_ids);
}

struct id_list proc_task_list_processes(void)
{
    return list_ids("/proc");
}

pid_t proc_task_latest_id(void)
{
    char text[128];
    kernel_file_read(text, sizeof text, "/proc/loadavg");
    const char *last = strrchr(text, ' ');
    return last ? (pid_t)next_number(&last) : 0;
}

struct id_list proc_task_list_threads(pid_t pid)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/task", pid);
    return list_ids(path);
}
