#include "pa-collect/sample/timer_source.h"

#include <stdlib.h>

#include "core/util/memory.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/brief_stop.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/os/signals.h"
#include "pa-collect/os/stopped_thread.h"

/* With very many threads, ticks come less often, so that looking takes at most a quarter of a CPU.
 * A thread that has run for only a small part of a period was waiting for a CPU: no sample. */
enum { REST_PER_LOOK = 3, PERIOD_PARTS = 4 };

#define LONGEST_STOP_NS (200 * MICROSECOND_NS)
#define FINISHING_TIMEOUT_NS SECOND_NS
#define RELEASE_TIMEOUT_NS (2 * SECOND_NS)

struct timed_thread {
    uint64_t sampled_cpu_ns; /* its CPU time at its last sample */
    uint64_t kernel_ns;      /* as the kernel last accounted it */
    uint64_t accounted_ns;   /* the part of that which is settled against `in_calls_ns` */
    uint64_t in_calls_ns;    /* the weight of samples that found it in a system call */
    uint32_t cpu;
    bool is_stopping;
};

struct awaited {
    struct brief_stop stop;
    struct followed_thread *thread;
    uint64_t asked_ns;
};

struct timer_source {
    struct following *following;
    struct recorder *recorder;
    struct awaited *awaited;
    size_t awaited_count;
    uint64_t period_ns;
    uint64_t next_tick_ns; /* FOREVER_NS while it is off */
    struct timed_thread *threads;
    size_t thread_count;
};

struct timer_source *timer_source_open(struct following *following, uint64_t period_ns,
                                       struct recorder *recorder)
{
    struct timer_source *source = allocate(1, sizeof *source);
    *source = (struct timer_source){.following = following,
                                    .recorder = recorder,
                                    .period_ns = period_ns,
                                    .next_tick_ns = FOREVER_NS};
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

void timer_source_set_period(struct timer_source *source, uint64_t period_ns)
{
    source->period_ns = period_ns;
}

void timer_source_exempt(struct timer_source *source, const struct followed_thread *thread,
                         uint64_t cpu_ns)
{
    state_of(source, thread)->sampled_cpu_ns += cpu_ns;
}

bool timer_source_holds_threads(const struct timer_source *source)
{
    return source && source->awaited_count > 0;
}

static void ask_to_stop(struct timer_source *source, struct followed_thread *thread)
{
    const pid_t pid = thread->process->pid;
    const struct following *following = source->following;
    struct awaited awaited = {{.pid = pid,
                               .tid = thread->tid,
                               .is_our_child = !following->joins && pid == following->child->pid},
                              thread,
                              clock_now_ns()};
    if (!brief_stop_request(&awaited.stop))
        return;
    source->awaited = reallocate(source->awaited, source->awaited_count + 1, sizeof awaited);
    source->awaited[source->awaited_count++] = awaited;
    state_of(source, thread)->is_stopping = true;
}

bool timer_source_check(struct timer_source *source, struct error *error)
{
    const struct thread_table *table = source->recorder->threads;
    for (size_t i = 0; i < table->live_count; i++)
        if (brief_stop_is_permitted(table->live[i]->tid))
            return true;
    return FAIL(error,
                "cannot attach to process %d with ptrace: it is not permitted, or a debugger "
                "holds it; see pa-collect --doctor",
                source->following->child->pid);
}

static void stop_running(struct timer_source *source)
{
    following_catch_up(source->following);
    const struct thread_table *table = source->recorder->threads;
    for (size_t i = 0; i < table->live_count; i++) {
        struct followed_thread *thread = table->live[i];
        struct timed_thread *state = state_of(source, thread);
        struct task_reading reading;
        if (state->is_stopping || !followed_process_may_be_stopped(thread->process) ||
            !proc_task_read_state(thread->process->pid, thread->tid, &reading) ||
            !reading.is_running)
            continue;
        state->cpu = reading.cpu;
        state->kernel_ns = reading.usage.coarse_kernel_ns;
        ask_to_stop(source, thread);
    }
}

static void tick(struct timer_source *source, uint64_t now_ns)
{
    const uint64_t used_before_ns = clock_thread_cpu_ns();
    stop_running(source);
    const uint64_t rest_ns = REST_PER_LOOK * (clock_thread_cpu_ns() - used_before_ns);
    const uint64_t missed = (now_ns - source->next_tick_ns) / source->period_ns;
    source->next_tick_ns = amount_max(source->next_tick_ns + (missed + 1) * source->period_ns,
                                      clock_now_ns() + rest_ns);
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

static void record_stack(const struct timer_source *source, const struct followed_thread *thread,
                         enum stack_kind kind, uint64_t weight_ns)
{
    struct stopped_thread stopped;
    if (!source->recorder->takes_stacks ||
        !stopped_thread_read(thread->tid, frame_registers_mask(), &stopped))
        return;
    const struct frame_registers registers =
        stopped.has_registers ? frame_registers_of_mask(stopped.registers)
                              : frame_registers_of_place(stopped.address, stopped.stack_pointer);
    recorder_take_stack(source->recorder, &(struct taken_stack){{thread->process->pid, thread->tid,
                                                                 registers, NULL, 0},
                                                                clock_now_ns(),
                                                                kind,
                                                                weight_ns});
}

static void record(struct timer_source *source, const struct followed_thread *thread,
                   const struct stopped_thread *stopped)
{
    struct timed_thread *state = state_of(source, thread);
    const uint64_t weight_ns = weigh(source, thread, state);
    if (weight_ns == 0)
        return;
    if (!stopped || stopped->is_in_call) {
        state->in_calls_ns += weight_ns;
        record_stack(source, thread, STACK_SYSTEM_CALL, 0);
        return;
    }
    const struct taken_sample sample = {.pid = thread->process->pid,
                                        .tid = thread->tid,
                                        .cpu = state->cpu,
                                        .time_ns = clock_now_ns(),
                                        .weight_ns = weight_ns + reclaim_user_time(state),
                                        .address = stopped->address,
                                        .registers =
                                            stopped->has_registers ? stopped->registers : NULL};
    process_maps_verify(source->recorder->maps, sample.pid, sample.tid, sample.address);
    recorder_take(source->recorder, &sample);
    record_stack(source, thread, STACK_RUNNING, sample.weight_ns);
}

/* True once the thread is let go. */
static bool serve(struct timer_source *source, struct awaited *awaited)
{
    const enum stop_state state = brief_stop_poll(&awaited->stop);
    if (state != STOP_REACHED)
        return state == STOP_OVER;
    struct followed_thread *thread = awaited->thread;
    struct stopped_thread stopped;
    const bool is_read =
        stopped_thread_read(awaited->stop.tid, band_judge_register_mask(), &stopped);
    if (!thread->ended)
        record(source, thread, is_read ? &stopped : NULL);
    thread->overhead.context_switches++;
    /* Any longer, and it was mostly waiting for a CPU before it could stop. */
    thread->measuring_stopped_ns += amount_min(clock_now_ns() - awaited->asked_ns, LONGEST_STOP_NS);
    return brief_stop_release(&awaited->stop) == STOP_OVER;
}

static void serve_all(struct timer_source *source)
{
    for (size_t i = source->awaited_count; i-- > 0;) {
        if (!serve(source, &source->awaited[i]))
            continue;
        state_of(source, source->awaited[i].thread)->is_stopping = false;
        source->awaited[i] = source->awaited[--source->awaited_count];
    }
}

uint64_t timer_source_poll(struct timer_source *source)
{
    const uint64_t now_ns = clock_now_ns();
    if (now_ns >= source->next_tick_ns)
        tick(source, now_ns);
    serve_all(source);
    return amount_less(source->next_tick_ns, clock_now_ns());
}

static void await_all(struct timer_source *source, uint64_t timeout_ns)
{
    const uint64_t deadline_ns = clock_now_ns() + timeout_ns;
    for (serve_all(source); source->awaited_count > 0 && clock_now_ns() < deadline_ns;
         serve_all(source))
        signals_wait(0, MILLISECOND_NS);
}

void timer_source_close(struct timer_source *source)
{
    if (!source)
        return;
    await_all(source, FINISHING_TIMEOUT_NS);
    for (size_t i = 0; i < source->awaited_count; i++)
        brief_stop_hurry(&source->awaited[i].stop);
    /* One that is stuck in the kernel, as on a dead file server, is let go when we exit. */
    await_all(source, RELEASE_TIMEOUT_NS);
    free(source->awaited);
    free(source->threads);
    free(source);
}
