#include "pa-region/reading.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The kernel's kinds of CPU clock; pthread_getcpuclockid() gives only the last. */
enum cpu_clock { CPU_CLOCK_TICKS, CPU_CLOCK_USER_TICKS, CPU_CLOCK_SCHEDULER };
enum { CPU_CLOCK_OF_THREAD = 4, CPU_CLOCK_ID_SHIFT = 3 };

/* Numbered as in proc(5). */
enum { STAT_STATE = 3, STAT_MINOR_FAULTS = 10, STAT_MAJOR_FAULTS = 12, STAT_BYTES = 512 };

static uint64_t cpu_time_by(int tid, enum cpu_clock kind)
{
    return time_by((clockid_t)(~(uint32_t)tid << CPU_CLOCK_ID_SHIFT | CPU_CLOCK_OF_THREAD | kind));
}

uint64_t pa_reading_cpu_clock(int tid)
{
    return cpu_time_by(tid, CPU_CLOCK_SCHEDULER);
}

/* They change only at a tick, which also moves the coarse clock; and that one is cheap to read. */
static void read_ticks(struct table_thread *thread, struct reading *reading)
{
    const uint64_t tick_ns = time_by(CLOCK_MONOTONIC_COARSE);
    if (tick_ns == thread->tick_ns)
        return;
    thread->tick_ns = tick_ns;
    const uint64_t all_ns = cpu_time_by(thread->tid, CPU_CLOCK_TICKS);
    const uint64_t user_ns = cpu_time_by(thread->tid, CPU_CLOCK_USER_TICKS);
    if (all_ns == TABLE_UNKNOWN || user_ns == TABLE_UNKNOWN)
        return;
    reading->values[VALUE_TICKS] = all_ns;
    reading->values[VALUE_USER_TICKS] = user_ns;
}

bool pa_reading_take(struct table_thread *thread, struct reading *reading)
{
    uint64_t *values = reading->values;
    memcpy(values, thread->values, pa_link.settings.value_count * sizeof *values);
    if (!pa_counters_read(thread, reading)) {
        const uint64_t cpu_ns = pa_reading_cpu_clock(is_caller(thread) ? 0 : thread->tid);
        if (cpu_ns == TABLE_UNKNOWN)
            return false;
        values[VALUE_CPU] = excess(cpu_ns, thread->cpu_at_birth_ns);
    }
    values[VALUE_ELAPSED] = thread->clocked_ns = time_now();
    thread->clocked_cpu_ns = values[VALUE_CPU];
    thread->marker_ns += atomic_load_explicit(&own_process()->reading_ns, memory_order_relaxed);
    values[VALUE_MARKER] = thread->marker_ns;
    read_ticks(thread, reading);
    return true;
}

static bool read_task_file(int tid, const char *name, char text[STAT_BYTES])
{
    snprintf(text, STAT_BYTES, "/proc/self/task/%d/%s", tid, name);
    const int file = (int)syscall(SYS_openat, AT_FDCWD, text, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    const long length = syscall(SYS_read, file, text, STAT_BYTES - 1);
    pa_link_close(file);
    text[length > 0 ? length : 0] = '\0';
    return length > 0;
}

static uint64_t number_after(const char *text, int blanks)
{
    for (; blanks > 0 && *text; text++)
        blanks -= *text == ' ';
    return strtoull(text, NULL, 10);
}

uint64_t pa_reading_run_queue(int tid)
{
    char text[STAT_BYTES];
    return read_task_file(tid, "schedstat", text) && number_after(text, 2) > 0
               ? number_after(text, 1)
               : TABLE_UNKNOWN;
}

void pa_reading_details(int tid, uint64_t details[DETAIL_COUNT])
{
    char text[STAT_BYTES];
    details[0] = TABLE_UNKNOWN;
    /* The name is in brackets, and may itself hold any character. */
    const char *name_end = read_task_file(tid, "stat", text) ? strrchr(text, ')') : NULL;
    if (!name_end)
        return;
    details[DETAIL_FAULTS] = number_after(name_end, STAT_MINOR_FAULTS - STAT_STATE + 1) +
                             number_after(name_end, STAT_MAJOR_FAULTS - STAT_STATE + 1);
    if (!read_task_file(tid, "schedstat", text) || number_after(text, 2) == 0)
        return;
    details[DETAIL_SWITCHES] = number_after(text, 2);
    details[DETAIL_RUN_QUEUE] = number_after(text, 1);
}
