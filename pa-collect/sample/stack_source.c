#include "pa-collect/sample/stack_source.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "core/util/memory.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/perf/counter.h"

/* Primes, as for plain samples. So many faults take some milliseconds. */
enum { USUAL_RATE_HZ = 167, SAMPLES_PER_STACK = 9, FAULTS_PER_STACK = 4001 };
/* A modest ring fits beside the others in what the kernel allows every user. */
enum {
    RING_BYTES = 256 << 10,
    MODEST_RING_BYTES = 64 << 10,
    SMALLEST_RING_BYTES = 8 << 10,
    RING_PARTS = 2
};
/* A record is just under this, so that a ring holds a whole number of them. */
enum { RECORD_BYTES = 32 << 10, RECORD_HEAD_BYTES = 512 };
enum { CLOCK_EVENT, FAULT_EVENT };

struct stack_record {
    struct perf_event_header header;
    uint64_t address;
    uint32_t pid, tid;
    uint64_t time_ns;
    uint32_t cpu, reserved;
    uint64_t register_abi;
    uint64_t words[]; /* the registers; the copy's room, its bytes, and how many of them are used */
};

struct data_mapping_record {
    struct perf_event_header header;
    uint32_t pid, tid;
    uint64_t start;
    uint64_t length;
};

struct stack_source {
    struct following *following;
    struct recorder *recorder;
    struct perf_feed *feed;
    uint64_t period_ns;
    size_t ring_bytes;
    uint32_t record_bytes;
    bool sees_kernel;
    bool sees_faults;
};

/* The copy's size is what tells the two events' records apart. */
static uint32_t copy_bytes(const struct stack_source *source, size_t event)
{
    return source->record_bytes - RECORD_HEAD_BYTES - (uint32_t)(event * sizeof(uint64_t));
}

static struct heap_watch *heap_watch_of(const struct stack_source *source)
{
    return source->recorder->arrays ? source->recorder->arrays->heap : NULL;
}

/* New mappings end the names of blocks whose release was not seen. */
static void take_news(const struct stack_source *source, const struct stream_record *record)
{
    struct heap_watch *heap = heap_watch_of(source);
    const struct data_mapping_record *mapping = (const void *)record->header;
    const struct followed_thread *thread =
        record->header->type == PERF_RECORD_MMAP
            ? thread_table_find(source->recorder->threads, (pid_t)mapping->tid)
            : NULL;
    if (heap && thread)
        heap_watch_take_mapping(heap, thread, record->time_ns,
                                (struct remote_span){mapping->start, mapping->length});
}

static void take_record(void *context, const struct stream_record *record)
{
    const struct stack_source *source = context;
    const struct stack_record *taken = (const void *)record->header;
    const size_t registers = (size_t)__builtin_popcountll(frame_registers_mask());
    const size_t fixed_bytes = sizeof *taken + (registers + 2) * sizeof *taken->words;
    take_news(source, record);
    if (taken->header.type != PERF_RECORD_SAMPLE || taken->header.size < fixed_bytes ||
        taken->register_abi != PERF_SAMPLE_REGS_ABI_64 ||
        taken->words[registers] != taken->header.size - fixed_bytes)
        return;
    const uint64_t room = taken->words[registers];
    const uint64_t *copy = &taken->words[registers + 1];
    struct taken_stack stack = {
        .moment = {(pid_t)taken->pid, (pid_t)taken->tid, frame_registers_of_mask(taken->words),
                   (const uint8_t *)copy, amount_min(room, copy[room / sizeof *copy])},
        .time_ns = record->time_ns,
        .kind = STACK_RUNNING,
        .amount = source->period_ns};
    const bool is_in_call =
        recorder_is_at_call(source->recorder, stack.moment.pid, stack.moment.registers.address);
    if (room == copy_bytes(source, FAULT_EVENT)) {
        stack.kind = STACK_PAGE_FAULT;
        stack.amount = FAULTS_PER_STACK;
    } else if ((taken->header.misc & PERF_RECORD_MISC_CPUMODE_MASK) != PERF_RECORD_MISC_USER) {
        if (!is_in_call)
            return;
        stack.kind = STACK_SYSTEM_CALL;
    }
    recorder_take_stack(source->recorder, &stack);
    /* Where the kernel may not be sampled, one that fell due on the way out still shows the call.
     */
    if (stack.kind == STACK_RUNNING && is_in_call && !source->sees_kernel) {
        stack.kind = STACK_SYSTEM_CALL;
        stack.amount = 0;
        recorder_take_stack(source->recorder, &stack);
    }
}

static struct perf_event_attr event_of(const struct stack_source *source, size_t event,
                                       bool at_exec)
{
    const bool is_clock = event == CLOCK_EVENT;
    struct perf_event_attr attributes = counter_attributes(
        &(struct counter){.type = PERF_TYPE_SOFTWARE,
                          .config = is_clock ? PERF_COUNT_SW_CPU_CLOCK : PERF_COUNT_SW_PAGE_FAULTS},
        is_clock && source->sees_kernel);
    attributes.sample_period = is_clock ? source->period_ns : FAULTS_PER_STACK;
    attributes.sample_type = PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
    attributes.sample_regs_user = frame_registers_mask();
    attributes.sample_stack_user = copy_bytes(source, event);
    attributes.mmap_data = is_clock && heap_watch_of(source);
    attributes.disabled = 1;
    attributes.enable_on_exec = at_exec;
    return attributes;
}

static bool open_feed(struct stack_source *source, bool sees_kernel, bool at_exec)
{
    source->sees_kernel = sees_kernel;
    source->feed = perf_feed_open(source->following->stream, event_of(source, CLOCK_EVENT, at_exec),
                                  source->ring_bytes, take_record, source);
    return source->feed != NULL;
}

struct stack_source *stack_source_open(struct following *following, uint32_t sample_rate_hz,
                                       bool at_exec, struct recorder *recorder)
{
    const size_t ring_bytes =
        perf_stream_can_spare(following->stream, RING_BYTES) ? RING_BYTES : MODEST_RING_BYTES;
    const size_t room = perf_stream_ring_room(following->stream, ring_bytes);
    if (room < SMALLEST_RING_BYTES) {
        errno = ENOBUFS;
        return NULL;
    }
    const uint64_t rate_hz =
        amount_min(sample_rate_hz, amount_max(USUAL_RATE_HZ, sample_rate_hz / SAMPLES_PER_STACK));
    struct stack_source *source = allocate(1, sizeof *source);
    *source = (struct stack_source){.following = following,
                                    .recorder = recorder,
                                    .period_ns = SECOND_NS / rate_hz,
                                    .ring_bytes = ring_bytes,
                                    .record_bytes = (uint32_t)amount_min(room, RECORD_BYTES)};
    if (!open_feed(source, true, at_exec) && !open_feed(source, false, at_exec)) {
        free(source);
        return NULL;
    }
    if (heap_watch_of(source) && at_exec)
        heap_watch_hear_mappings(heap_watch_of(source));
    perf_feed_make_optional(source->feed);
    source->sees_faults = perf_feed_add_event(source->feed, event_of(source, FAULT_EVENT, at_exec));
    return source;
}

void stack_source_switch(struct stack_source *source, bool on)
{
    if (source)
        perf_feed_switch(source->feed, CLOCK_EVENT, on);
    if (source && source->sees_faults)
        perf_feed_switch(source->feed, FAULT_EVENT, on);
}

/* Small rings are left to overflow: waking more often would cost more than their stacks tell. */
uint64_t stack_source_poll(const struct stack_source *source)
{
    return source ? RING_BYTES / RECORD_BYTES * source->period_ns / RING_PARTS : FOREVER_NS;
}

void stack_source_describe(const struct stack_source *source, struct run_info *info)
{
    if (!source)
        return;
    run_info_set(info, "stacks.rate_hz", "%" PRIu64, SECOND_NS / source->period_ns);
    run_info_set(info, "stacks.copied_bytes", "%u", copy_bytes(source, CLOCK_EVENT));
}

void stack_source_free(struct stack_source *source)
{
    free(source);
}
