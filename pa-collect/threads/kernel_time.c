#include "pa-collect/threads/kernel_time.h"

#include <stdlib.h>

#include "core/util/memory.h"
#include "pa-collect/os/amount.h"

enum { ENOUGH_TICKS = 10 };

/* The time of a process that no long thread and no child accounts for. */
struct unexplained {
    uint64_t cpu_ns;
    uint64_t kernel_ns;
};

static uint64_t share_of(uint64_t whole, uint64_t part, uint64_t total)
{
    return total ? (uint64_t)((double)whole * (double)amount_min(part, total) / (double)total) : 0;
}

static uint64_t coarse_cpu_ns(const struct task_usage *usage)
{
    return amount_or_zero(usage->coarse_user_ns) + amount_or_zero(usage->coarse_kernel_ns);
}

/* A process whose own total is unknown is part of its parent's. */
static size_t payer_of(const struct followed_process *process)
{
    while (process->parent && process->user_ns + process->kernel_ns == 0)
        process = process->parent;
    return process->number;
}

static void explain(struct unexplained *rest, uint64_t cpu_ns, uint64_t kernel_ns)
{
    rest->cpu_ns = amount_less(rest->cpu_ns, cpu_ns);
    rest->kernel_ns = amount_less(rest->kernel_ns, kernel_ns);
}

static struct unexplained *own_totals(const struct thread_table *table)
{
    struct unexplained *rests = allocate(table->process_count, sizeof *rests);
    for (size_t i = 0; i < table->process_count; i++) {
        const struct followed_process *process = table->processes[i];
        rests[i] = (struct unexplained){process->user_ns + process->kernel_ns, process->kernel_ns};
        if (process->parent)
            explain(&rests[payer_of(process->parent)], rests[i].cpu_ns, rests[i].kernel_ns);
    }
    return rests;
}

/* A process that met one tick or none looks all kernel or all user. Together they are a sample. */
static void pool_short_processes(struct unexplained *rests, size_t count, uint64_t tick_ns)
{
    struct unexplained pool = {0};
    for (size_t i = 0; i < count; i++) {
        if (rests[i].cpu_ns >= tick_ns)
            continue;
        pool.cpu_ns += rests[i].cpu_ns;
        pool.kernel_ns += amount_min(rests[i].kernel_ns, rests[i].cpu_ns);
    }
    for (size_t i = 0; i < count; i++)
        if (rests[i].cpu_ns < tick_ns)
            rests[i] = pool;
}

static uint64_t estimate(const struct followed_thread *thread, struct unexplained rest,
                         uint64_t tick_ns)
{
    const struct task_usage *usage = &thread->usage;
    const uint64_t kernel_ns =
        share_of(followed_thread_cpu_ns(thread), rest.kernel_ns, rest.cpu_ns);
    if (usage->coarse_kernel_ns == NOT_COUNTED)
        return kernel_ns;
    if (thread->polled)
        return amount_min(amount_max(kernel_ns, usage->coarse_kernel_ns),
                          amount_less(usage->cpu_ns, usage->coarse_user_ns));
    /* Its own ticks still bound the answer, since each figure was rounded down. */
    const uint64_t most = amount_min(usage->coarse_kernel_ns + tick_ns,
                                     amount_less(usage->cpu_ns, usage->coarse_user_ns));
    const uint64_t least = amount_max(usage->coarse_kernel_ns,
                                      amount_less(usage->cpu_ns, usage->coarse_user_ns + tick_ns));
    return amount_min(amount_max(kernel_ns, least), most);
}

void kernel_time_assign(const struct thread_table *table, uint64_t tick_ns)
{
    struct unexplained *rests = own_totals(table);
    for (size_t i = 0; i < table->thread_count; i++) {
        struct followed_thread *thread = table->threads[i];
        const struct task_usage *usage = &thread->usage;
        if (coarse_cpu_ns(usage) < ENOUGH_TICKS * tick_ns)
            continue;
        const uint64_t kernel_ns =
            share_of(usage->cpu_ns, usage->coarse_kernel_ns, coarse_cpu_ns(usage));
        *(thread->polled ? &thread->kernel_estimate_ns : &thread->kernel_ns) = kernel_ns;
        explain(&rests[payer_of(thread->process)], usage->cpu_ns, kernel_ns);
    }
    pool_short_processes(rests, table->process_count, tick_ns);
    for (size_t i = 0; i < table->thread_count; i++) {
        struct followed_thread *thread = table->threads[i];
        if ((thread->usage.cpu_ns != NOT_COUNTED || thread->cpu_estimate_ns != NOT_COUNTED) &&
            coarse_cpu_ns(&thread->usage) < ENOUGH_TICKS * tick_ns)
            thread->kernel_estimate_ns =
                estimate(thread, rests[payer_of(thread->process)], tick_ns);
    }
    free(rests);
}
