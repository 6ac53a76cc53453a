#include "pa-collect/sample/timer_source.h"

#include <stdlib.h>
#include <sys/ptrace.h>

#include "core/memory.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/sample/stopped_thread.h"

/* With very many threads, ticks come less often, so that looking takes at most a quarter of a CPU.
 * A thread that has run for only a small part of a period was waiting for a CPU: no sample. */
enum { REST_PER_LOOK = 3, PERIOD_PARTS = 4 };

struct timed_thread {
    uint64_t sampled_cpu_ns; /* its CPU time at its last sample */
    uint64_t kernel_ns;      /* as the kernel last accounted it */
    uint64_t accounted_ns;   /* the part of that which is settled against `in_calls_ns` */
    uint64_t in_calls_ns;    /* the weight of samples that found it in a system call */
    uint32_t cpu;
    bool was_interrupted;
};

struct timer_source {
    struct recorder *recorder;
    uint64_t period_ns;
    uint64_t next_tick_ns; /* FOREVER_NS while it is off */
    struct timed_thread *threads;
    size_t thread_count;
};

struct timer_source *timer_source_open(uint64_t period_ns, struct recorder *recorder)
{
    struct timer_source *source = allocate(1, sizeof *source);
    *source = (struct timer_source){
        .recorder = recorder, .period_ns = period_ns, .next_tick_ns = FOREVER_NS};
    return source;
}

static struct timed_thread *state_of(struct timer_source *source,
                                     const struct followed_thread *thread)
{
    while (source->thread_count <= thread->number)
        APPEND(source->threads, source->thread_count)->cpu = NO_INDEX;
    return &source->threads[thread->number];
}

void timer_source_switch(struct timer_source *source, bool on)
{
    source->next_tick_ns = on ? clock_now_ns() + source->period_ns : FOREVER_NS;
    const struct thread_table *table = source->recorder->threads;
    for (size_t i = 0; on && i < table->live_count; i++) {
        const struct followed_thread *thread = table->live[i];
        struct task_reading reading;
        if (!proc_task_read(thread->process->pid, thread->tid, &reading))
            continue;
        struct timed_thread *state = state_of(source, thread);
        state->sampled_cpu_ns = reading.usage.cpu_ns;
        state->accounted_ns = state->kernel_ns = reading.usage.coarse_kernel_ns;
    }
}

static void interrupt_running(struct timer_source *source)
{
    const struct thread_table *table = source->recorder->threads;
    for (size_t i = 0; i < table->live_count; i++) {
        const struct followed_thread *thread = table->live[i];
        struct timed_thread *state = state_of(source, thread);
        struct task_reading reading;
        if (!thread->started ||
            !proc_task_read_state(thread->process->pid, thread->tid, &reading) ||
            !reading.is_running)
            continue;
        state->cpu = reading.cpu;
        state->kernel_ns = reading.usage.coarse_kernel_ns;
        state->was_interrupted = ptrace(PTRACE_INTERRUPT, thread->tid, NULL, NULL) == 0;
    }
}

uint64_t timer_source_tick(struct timer_source *source)
{
    if (source->next_tick_ns == FOREVER_NS)
        return FOREVER_NS;
    const uint64_t start_ns = clock_now_ns();
    if (start_ns >= source->next_tick_ns) {
        const uint64_t used_before_ns = clock_thread_cpu_ns();
        interrupt_running(source);
        const uint64_t rest_ns = REST_PER_LOOK * (clock_thread_cpu_ns() - used_before_ns);
        const uint64_t missed = (start_ns - source->next_tick_ns) / source->period_ns;
        source->next_tick_ns = amount_max(source->next_tick_ns + (missed + 1) * source->period_ns,
                                          clock_now_ns() + rest_ns);
    }
    return amount_less(source->next_tick_ns, clock_now_ns());
}

/* The CPU time that the thread has used since its last sample, or 0 if that is too little. */
static uint64_t weigh(const struct timer_source *source, const struct followed_thread *thread,
                      struct timed_thread *state)
{
    struct task_usage usage;
    if (!proc_task_read_times(thread->process->pid, thread->tid, &usage))
        return source->period_ns;
    const uint64_t used_ns = amount_less(usage.cpu_ns, state->sampled_cpu_ns);
    if (used_ns < source->period_ns / PERIOD_PARTS)
        return 0;
    state->sampled_cpu_ns = usage.cpu_ns;
    return used_ns;
}

/* On a busy machine a thread tends to lose its CPU in a system call, and is found there too often.
 * So such samples count as kernel time only as far as the kernel agrees. Returns the rest. */
static uint64_t reclaim_user_time(struct timed_thread *state)
{
    const uint64_t in_kernel_ns =
        amount_min(state->in_calls_ns, amount_less(state->kernel_ns, state->accounted_ns));
    const uint64_t rest_ns = state->in_calls_ns - in_kernel_ns;
    state->accounted_ns += in_kernel_ns;
    state->in_calls_ns = 0;
    return rest_ns;
}

void timer_source_take(struct timer_source *source, const struct followed_thread *thread)
{
    struct stopped_thread stopped;
    const bool in_user_code =
        stopped_thread_read(thread->tid, band_judge_register_mask(), &stopped);
    struct timed_thread *state = state_of(source, thread);
    const uint64_t weight_ns = state->was_interrupted ? weigh(source, thread, state) : 0;
    state->was_interrupted = false;
    if (!in_user_code)
        state->in_calls_ns += weight_ns;
    if (!in_user_code || weight_ns == 0)
        return;
    const struct taken_sample sample = {.pid = thread->process->pid,
                                        .tid = thread->tid,
                                        .cpu = state->cpu,
                                        .time_ns = clock_now_ns(),
                                        .weight_ns = weight_ns + reclaim_user_time(state),
                                        .address = stopped.address,
                                        .registers =
                                            stopped.has_registers ? stopped.registers : NULL};
    process_maps_verify(source->recorder->maps, sample.pid, sample.tid, sample.address);
    recorder_take(source->recorder, &sample);
}

void timer_source_close(struct timer_source *source)
{
    if (source)
        free(source->threads);
    free(source);
}
