#include "pa-collect/count/siblings.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/memory.h"
#include "core/util/text_file.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/os/kernel_file.h"

#define SHORTEST_WINDOW_NS (250 * MILLISECOND_NS)
enum { WINDOWS_IN_TIME_SO_FAR = 50, MOST_CPUS = 8192 };

/* The first columns of a CPU's line in /proc/stat. */
enum cpu_field { USER, NICE, SYSTEM, IDLE, IO_WAIT, FIELDS };

/* All times are in the kernel's ticks. */
struct cpu {
    uint32_t core; /* its first CPU, plus 1; 0 until it has been seen */
    uint64_t busy; /* as last read */
    uint64_t all;
    uint64_t busy_in_window;
    /* Of the core that it is the first of. */
    uint64_t window;
    uint64_t core_busy_in_window; /* summed over its CPUs */
    /* Over all windows. */
    double busy_total;
    double core_total;
};

struct siblings {
    struct instrument instrument;
    struct cpu cpus[MOST_CPUS];
    size_t cpu_count;
    uint64_t start_ns;
    uint64_t due_ns;
};

static uint32_t find_core(size_t cpu)
{
    int64_t first = -1;
    char *path = format_text("/sys/devices/system/cpu/cpu%zu/topology/thread_siblings_list", cpu);
    kernel_file_number(path, &first);
    free(path);
    return (uint32_t)(first >= 0 && first < MOST_CPUS ? (size_t)first : cpu) + 1;
}

static void read_cpu(struct siblings *siblings, const char *line)
{
    char *rest;
    const size_t number = strtoul(line + strlen("cpu"), &rest, 10);
    if (!isdigit((unsigned char)line[strlen("cpu")]) || number >= MOST_CPUS)
        return;
    uint64_t ticks[FIELDS];
    for (size_t i = 0; i < FIELDS; i++)
        ticks[i] = strtoull(rest, &rest, 10);
    const uint64_t busy = ticks[USER] + ticks[NICE] + ticks[SYSTEM];
    const uint64_t all = busy + ticks[IDLE] + ticks[IO_WAIT];
    struct cpu *cpu = &siblings->cpus[number];
    if (cpu->core) {
        struct cpu *core = &siblings->cpus[cpu->core - 1];
        cpu->busy_in_window = amount_less(busy, cpu->busy);
        core->core_busy_in_window += cpu->busy_in_window;
        core->window = amount_max(core->window, amount_less(all, cpu->all));
    } else {
        cpu->core = find_core(number);
        siblings->cpu_count = amount_max(siblings->cpu_count, amount_max(number + 1, cpu->core));
    }
    cpu->busy = busy;
    cpu->all = all;
}

/* Siblings are taken to have overlapped no more than they must have, so a thread that moves from
 * one to the other shares nothing. */
static void close_window(struct siblings *siblings)
{
    char *text;
    struct error unread; /* then the threads get their whole cores */
    if (text_file_read("/proc/stat", &text, &unread) != TEXT_FILE_OK)
        return;
    struct cpu *const end = siblings->cpus + siblings->cpu_count;
    for (struct cpu *cpu = siblings->cpus; cpu < end; cpu++)
        cpu->busy_in_window = cpu->core_busy_in_window = cpu->window = 0;
    for (const char *line = text; starts_with(line, "cpu"); line += strspn(line, "\n")) {
        read_cpu(siblings, line);
        line += strcspn(line, "\n");
    }
    free(text);
    for (struct cpu *cpu = siblings->cpus; cpu < end; cpu++) {
        if (cpu->busy_in_window == 0)
            continue;
        const struct cpu *core = &siblings->cpus[cpu->core - 1];
        cpu->busy_total += (double)cpu->busy_in_window;
        cpu->core_total += (double)cpu->busy_in_window *
                           fmin(1, (double)core->window / (double)core->core_busy_in_window);
    }
}

static bool start(struct instrument *self, struct execution *execution, struct error *error)
{
    (void)execution;
    (void)error;
    struct siblings *siblings = (struct siblings *)self;
    close_window(siblings);
    siblings->start_ns = clock_now_ns();
    siblings->due_ns = siblings->start_ns + SHORTEST_WINDOW_NS;
    return true;
}

static uint64_t poll_cpus(struct instrument *self, struct execution *execution)
{
    (void)execution;
    struct siblings *siblings = (struct siblings *)self;
    const uint64_t now_ns = clock_now_ns();
    if (now_ns >= siblings->due_ns) {
        close_window(siblings);
        siblings->due_ns = now_ns + amount_max(SHORTEST_WINDOW_NS, (now_ns - siblings->start_ns) /
                                                                       WINDOWS_IN_TIME_SO_FAR);
    }
    return siblings->due_ns - now_ns;
}

static void stop(struct instrument *self, struct execution *execution)
{
    (void)execution;
    close_window((struct siblings *)self);
}

/* Each row of a thread gets the whole run's share of the CPU where it last ran. */
static void write_pass(struct instrument *self, struct execution *execution, size_t pass,
                       struct pass_output *output)
{
    (void)pass;
    const struct siblings *siblings = (struct siblings *)self;
    instrument_add_rows(execution, output);
    const uint32_t column = pass_output_add_column(output, "core_ns");
    for (struct output_row *row = output->rows; row < output->rows + output->row_count; row++) {
        const struct followed_thread *thread = row->followed;
        if (thread->usage.cpu_ns == NOT_COUNTED)
            continue;
        const struct cpu *cpu = thread->cpu < MOST_CPUS ? &siblings->cpus[thread->cpu] : NULL;
        const double share = cpu && cpu->busy_total > 0 ? cpu->core_total / cpu->busy_total : 1;
        row->values[column] = (uint64_t)llround(share * (double)thread->usage.cpu_ns);
    }
}

static void free_siblings(struct instrument *self)
{
    free(self);
}

struct instrument *siblings_new(void)
{
    static const struct instrument_type type = {.start = start,
                                                .poll = poll_cpus,
                                                .stop = stop,
                                                .write = write_pass,
                                                .free = free_siblings};
    struct siblings *siblings = allocate(1, sizeof *siblings);
    siblings->instrument.type = &type;
    return &siblings->instrument;
}
