#include "pa-collect/sample/recorder.h"

#include <stdlib.h>

#include "core/util/memory.h"
#include "core/util/text.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/os/stopped_thread.h"

enum { MOST_SLEEPERS_A_LOOK = 2 };

void recorder_init(struct recorder *recorder, struct thread_table *threads,
                   const struct region_service *regions, const struct intervals *intervals)
{
    *recorder = (struct recorder){.threads = threads,
                                  .regions = regions,
                                  .intervals = intervals,
                                  .until_ns = FOREVER_NS,
                                  .objects = code_objects_new(),
                                  .judge = band_judge_new(),
                                  .waits = sleep_watch_new()};
    recorder->maps = process_maps_new(recorder->objects);
    tally_init(&recorder->tally);
}

static void add_to_thread(struct recorder *recorder, size_t thread, uint64_t weight_ns)
{
    while (recorder->sampled_count <= thread)
        *APPEND(recorder->sampled_ns, recorder->sampled_count) = 0;
    recorder->sampled_ns[thread] += weight_ns;
    recorder->longest_sampled_ns =
        amount_max(recorder->longest_sampled_ns, recorder->sampled_ns[thread]);
}

static table_offset context_of(const struct recorder *recorder,
                               const struct followed_thread *thread, uint64_t time_ns,
                               uint64_t *failures)
{
    table_offset context = 0;
    if (region_service_has_regions(recorder->regions))
        *failures += !region_service_context(recorder->regions, thread, time_ns, &context);
    return context;
}

static bool is_own_code(const struct recorder *recorder, struct code_place place)
{
    return recorder->own_code && starts_with(code_object_path(place.object), recorder->own_code);
}

void recorder_take(struct recorder *recorder, const struct taken_sample *sample)
{
    if (sample->time_ns < recorder->from_ns || sample->time_ns >= recorder->until_ns)
        return;
    const struct followed_thread *thread = thread_table_find(recorder->threads, sample->tid);
    if (!thread) {
        recorder->lost++;
        return;
    }
    if (bursts_claim_sample(recorder->bursts, thread, sample->address, sample->weight_ns)) {
        sleep_watch_sample(recorder->waits, thread->number, sample->time_ns, sample->weight_ns,
                           code_object_open(recorder->objects, CODE_OBJECT_ANONYMOUS), 0);
        return;
    }
    const struct tally_cell cell = {
        .place = process_maps_find(recorder->maps, sample->pid, sample->address),
        .thread = (uint32_t)thread->number,
        .cpu = sample->cpu,
        .context = context_of(recorder, thread, sample->time_ns, &recorder->unplaced),
        .interval = intervals_at(recorder->intervals, sample->time_ns),
        .samples = 1,
        .weight_ns = sample->weight_ns,
    };
    tally_add(&recorder->tally, cell, sample->time_ns - recorder->from_ns);
    recorder->taken++;
    add_to_thread(recorder, thread->number, sample->weight_ns);
    sleep_watch_sample(recorder->waits, thread->number, sample->time_ns, sample->weight_ns,
                       cell.place.object, cell.place.address);
    region_sleep_take(&recorder->region_sleep, recorder->waits, thread->number, cell.context);
    if (!is_own_code(recorder, cell.place))
        array_watch_take(recorder->arrays,
                         &(struct array_sample){thread, cell.cpu, cell.context, sample->time_ns,
                                                cell.place, sample->address - cell.place.address,
                                                sample->registers});
    band_judge_observe(recorder->judge, &(struct band_sample){.thread = cell.thread,
                                                              .time_ns = sample->time_ns,
                                                              .period_ns = sample->weight_ns,
                                                              .object = cell.place.object,
                                                              .address = cell.place.address,
                                                              .registers = sample->registers});
}

bool recorder_is_at_call(const struct recorder *recorder, pid_t pid, uint64_t address)
{
    return code_follows_system_call(process_maps_find(recorder->maps, pid, address));
}

/* Our wrappers are not among the program's callers, unless it is they that read the clock. */
static void drop_own_frames(const struct recorder *recorder, struct call_stack *stack)
{
    if (same_text(code_object_path(stack->frames->object), CODE_OBJECT_VDSO))
        return;
    size_t kept = 1;
    for (size_t i = 1; i < stack->depth; i++)
        if (!is_own_code(recorder, stack->frames[i]))
            stack->frames[kept++] = stack->frames[i];
    stack->depth = kept;
}

/* NULL if the stack is not wanted. */
static const struct followed_thread *walk(struct recorder *recorder,
                                          const struct taken_stack *taken, struct call_stack *stack)
{
    const struct stack_moment *moment = &taken->moment;
    const struct followed_thread *thread = thread_table_find(recorder->threads, moment->tid);
    if (!thread || taken->time_ns < recorder->from_ns || taken->time_ns >= recorder->until_ns ||
        bursts_hold_address(recorder->bursts, thread, moment->registers.address))
        return NULL;
    if (!recorder->hears_of_mappings && taken->kind != STACK_RUNNING)
        process_maps_verify(recorder->maps, moment->pid, moment->tid, moment->registers.address);
    stack_walk(recorder->maps, moment, stack);
    drop_own_frames(recorder, stack);
    return thread;
}

static void add_stack(struct recorder *recorder, const struct followed_thread *thread,
                      const struct taken_stack *taken, const struct call_stack *stack)
{
    uint64_t failures = 0;
    const struct stack_key key = {(uint32_t)thread->number,
                                  context_of(recorder, thread, taken->time_ns, &failures),
                                  taken->kind};
    stack_tally_add(&recorder->stacks, key, stack, taken->amount);
}

void recorder_take_stack(struct recorder *recorder, const struct taken_stack *taken)
{
    struct call_stack stack;
    const struct followed_thread *thread = walk(recorder, taken, &stack);
    if (thread)
        add_stack(recorder, thread, taken, &stack);
}

/* The thread is not stopped, so its stack counts only if it is still in the same place after. */
static void take_sleeper(struct recorder *recorder, const struct sleeper *sleeper, uint64_t ns)
{
    const struct followed_thread *thread = sleeper->thread;
    const pid_t pid = thread->process->pid;
    struct stopped_thread before, after;
    if (!stopped_thread_locate(pid, thread->tid, &before))
        return;
    const struct taken_stack taken = {
        {pid, thread->tid, frame_registers_of_place(before.address, before.stack_pointer), NULL, 0},
        clock_now_ns(),
        sleeper->is_sync ? STACK_BLOCKED : STACK_ASLEEP,
        ns};
    struct call_stack stack;
    if (walk(recorder, &taken, &stack) && stopped_thread_locate(pid, thread->tid, &after) &&
        after.address == before.address && after.stack_pointer == before.stack_pointer)
        add_stack(recorder, thread, &taken, &stack);
}

/* Where many sleep they take turns, and each stands for the looks that it sat out. */
static void take_sleepers(struct recorder *recorder)
{
    const struct sleeper *sleepers;
    const size_t count = sleep_watch_sleepers(recorder->waits, &sleepers);
    const size_t taken = amount_min(count, MOST_SLEEPERS_A_LOOK);
    for (size_t i = 0; i < taken; i++) {
        const struct sleeper *sleeper = &sleepers[recorder->next_sleeper++ % count];
        take_sleeper(recorder, sleeper, sleeper->span_ns * count / taken);
    }
}

uint64_t recorder_watch_sleep(struct recorder *recorder)
{
    const struct thread_table *table = recorder->threads;
    const uint64_t now_ns = clock_now_ns();
    if (now_ns < recorder->next_look_ns)
        return recorder->next_look_ns - now_ns;
    const uint64_t rest_ns = sleep_watch_poll(recorder->waits, table);
    uint64_t failures = 0;
    for (size_t i = 0; i < table->live_count; i++)
        region_sleep_take(&recorder->region_sleep, recorder->waits, table->live[i]->number,
                          context_of(recorder, table->live[i], now_ns, &failures));
    if (recorder->takes_stacks)
        take_sleepers(recorder);
    recorder->next_look_ns = now_ns + rest_ns;
    return rest_ns;
}

void recorder_read_maps(struct recorder *recorder)
{
    const struct thread_table *table = recorder->threads;
    bool *was_read = allocate(table->process_count, sizeof *was_read);
    for (size_t i = 0; i < table->live_count; i++) {
        const struct followed_thread *thread = table->live[i];
        bool *done = &was_read[thread->process->number];
        *done = *done || process_maps_read(recorder->maps, thread->process->pid, thread->tid);
    }
    free(was_read);
}

void recorder_free(struct recorder *recorder)
{
    array_watch_free(recorder->arrays);
    bursts_free(recorder->bursts);
    region_sleep_free(&recorder->region_sleep);
    free(recorder->sampled_ns);
    stack_tally_free(&recorder->stacks);
    tally_free(&recorder->tally);
    sleep_watch_free(recorder->waits);
    band_judge_free(recorder->judge);
    process_maps_free(recorder->maps);
    code_objects_free(recorder->objects);
}
