#include "pa-collect/threads/machine_loss.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/util/memory.h"
#include "core/util/text.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/cgroup.h"

/* The columns of a CPU's line in /proc/stat. */
enum cpu_field { USER, NICE, SYSTEM, IDLE, IO_WAIT, INTERRUPTS, SOFT_INTERRUPTS, STEAL, FIELDS };

static void add_cpu(const char *line, const cpu_set_t *cpus, struct machine_reading *reading)
{
    if (!starts_with(line, "cpu") || !isdigit((unsigned char)line[3]))
        return;
    char *rest;
    const size_t cpu = strtoul(line + 3, &rest, 10);
    if (cpus && !CPU_ISSET(cpu, cpus))
        return;
    uint64_t ns[FIELDS];
    for (size_t i = 0; i < FIELDS; i++) {
        const char *start = rest;
        ns[i] = strtoull(start, &rest, 10) * proc_task_tick_ns();
        if (rest == start)
            return;
    }
    reading->lost.steal_ns = amount_or_zero(reading->lost.steal_ns) + ns[STEAL];
    reading->busy_ns += ns[USER] + ns[NICE] + ns[SYSTEM] + ns[INTERRUPTS] + ns[SOFT_INTERRUPTS];
}

struct machine_reading machine_loss_read_tree(const char *root, const cpu_set_t *cpus)
{
    struct machine_reading reading = {{NOT_COUNTED, cgroup_quota_read(root).throttled_ns}, 0};
    char *path = format_text("%s/proc/stat", root);
    FILE *file = fopen(path, "re");
    free(path);
    if (!file)
        return reading;
    for (char line[256]; fgets(line, sizeof line, file) && starts_with(line, "cpu");)
        add_cpu(line, cpus, &reading);
    fclose(file);
    return reading;
}

struct machine_reading machine_loss_read(void)
{
    cpu_set_t cpus;
    return machine_loss_read_tree("", sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? &cpus : NULL);
}

static uint64_t growth(uint64_t before, uint64_t after)
{
    return before == NOT_COUNTED ? before : amount_less(after, before);
}

/* Negative if the loss is not known. */
static double rate(uint64_t lost_ns, uint64_t base_ns)
{
    if (lost_ns == NOT_COUNTED)
        return -1;
    return base_ns ? (double)lost_ns / (double)base_ns : 0;
}

static uint64_t part(double rate_per_ns, uint64_t base_ns)
{
    if (rate_per_ns < 0 || (base_ns == NOT_COUNTED && rate_per_ns > 0))
        return NOT_COUNTED;
    return (uint64_t)llround(rate_per_ns * (double)amount_or_zero(base_ns));
}

struct machine_loss machine_loss_between(const struct machine_reading *before,
                                         const struct machine_reading *after,
                                         const struct thread_table *table)
{
    uint64_t cpu_ns = 0;
    uint64_t run_queue_ns = 0;
    for (size_t i = 0; i < table->thread_count; i++) {
        cpu_ns += followed_thread_cpu_ns(table->threads[i]);
        run_queue_ns += amount_or_zero(table->threads[i]->usage.run_queue_ns);
    }
    const struct lost_time total = {growth(before->lost.steal_ns, after->lost.steal_ns),
                                    growth(before->lost.throttled_ns, after->lost.throttled_ns)};
    /* Steal time falls on whoever runs, which other programs do too. Throttled threads wait in the
     * run queue, so what exceeds their waiting was someone else's. */
    const uint64_t busy_ns = amount_max(growth(before->busy_ns, after->busy_ns), cpu_ns);
    return (struct machine_loss){
        .total = total,
        .steal_per_cpu_ns = rate(total.steal_ns, busy_ns),
        .throttled_per_run_queue_ns = fmin(1, rate(total.throttled_ns, run_queue_ns)),
    };
}

struct lost_time machine_loss_of(const struct machine_loss *loss,
                                 const struct followed_thread *thread)
{
    struct lost_time lost = {part(loss->steal_per_cpu_ns, followed_thread_cpu_ns(thread)),
                             part(loss->throttled_per_run_queue_ns, thread->usage.run_queue_ns)};
    if (lost.steal_ns != NOT_COUNTED)
        lost.steal_ns = amount_min(lost.steal_ns, amount_less(thread->end_ns, thread->start_ns));
    return lost;
}
