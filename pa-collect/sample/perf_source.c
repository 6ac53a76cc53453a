#include "pa-collect/sample/perf_source.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/sample/core_speed.h"

#define LONGEST_REST_NS (50 * MILLISECOND_NS)
/* The kernel lifts a throttle at its next tick, and ticks at least this often. */
#define LONGEST_THROTTLE_NS (10 * MILLISECOND_NS)

/* The rings are emptied when they can be at most this part full. */
enum { RING_PARTS = 8 };

struct sample_record {
    uint64_t address;
    uint32_t pid, tid;
    uint64_t time_ns;
    uint64_t register_abi;
    uint64_t registers[MOST_REGISTERS];
};

struct mapping_record {
    uint32_t pid, tid;
    uint64_t start, length, file_offset;
    uint32_t major, minor;
    uint64_t inode, generation;
    uint32_t protection, flags;
    char name[PATH_MAX + 64]; /* and what follows it */
};

struct record {
    struct perf_event_header header;
    union {
        struct sample_record sample;
        struct mapping_record mapping;
        struct {
            uint32_t pid, parent_pid;
        } task;
        struct {
            uint64_t id, count;
        } lost;
    };
};

/* A record that waits for its turn. */
struct queued {
    uint64_t time_ns;
    uint64_t arrival;
    size_t cpu_slot;
    size_t size;
    void *record;
};

struct cpu_state {
    struct core_speed speed;
    uint64_t throttled_since_ns;
};

struct perf_source {
    struct perf_events events;
    struct sampling_choice choice;
    struct recorder *recorder;
    struct cpu_state *cpus;
    struct queued *queue;
    size_t queued_count;
    size_t queue_capacity;
    uint64_t arrivals;
    uint64_t rest_ns;
    uint64_t reported_lost;
    uint64_t throttled_ns;
};

struct perf_source *perf_source_open(const struct perf_request *request, struct recorder *recorder)
{
    struct perf_events events;
    if (!perf_events_open(&events, request))
        return NULL;
    struct perf_source *source = allocate(1, sizeof *source);
    *source = (struct perf_source){.events = events,
                                   .choice = request->choice,
                                   .recorder = recorder,
                                   .cpus = allocate(events.cpu_count, sizeof *source->cpus),
                                   .rest_ns = LONGEST_REST_NS};
    const size_t sample_bytes =
        offsetof(struct record, sample.registers) +
        sizeof(uint64_t) * (size_t)__builtin_popcountll(request->register_mask);
    for (size_t i = 0; i < events.cpu_count; i++) {
        const struct perf_ring *ring = events.cpus[i].rings[RING_SAMPLES];
        if (ring)
            source->rest_ns =
                amount_min(source->rest_ns, perf_ring_bytes(ring) / sample_bytes *
                                                source->choice.period_ns / RING_PARTS);
    }
    return source;
}

void perf_source_switch(const struct perf_source *source, bool on)
{
    perf_events_switch(&source->events, on);
}

static void enqueue(struct perf_source *source, size_t cpu_slot, const struct record *record)
{
    const size_t size = record->header.size;
    struct queued item = {.arrival = source->arrivals++, .cpu_slot = cpu_slot, .size = size};
    if (size > sizeof *record || size < sizeof record->header + sizeof item.time_ns)
        return;
    if (record->header.type == PERF_RECORD_SAMPLE)
        item.time_ns = record->sample.time_ns;
    else
        memcpy(&item.time_ns, (const char *)record + size - sizeof item.time_ns,
               sizeof item.time_ns);
    item.record = memcpy(allocate(1, size), record, size);
    if (source->queued_count == source->queue_capacity) {
        source->queue_capacity = 2 * source->queue_capacity + 1;
        source->queue = reallocate(source->queue, source->queue_capacity, sizeof *source->queue);
    }
    source->queue[source->queued_count++] = item;
}

static void take_sample(struct perf_source *source, const struct queued *item,
                        const struct record *record)
{
    const struct sample_record *taken = &record->sample;
    /* A counter's interrupt can arrive after the thread has entered the kernel. */
    if ((record->header.misc & PERF_RECORD_MISC_CPUMODE_MASK) != PERF_RECORD_MISC_USER)
        return;
    const bool has_registers = record->header.size > offsetof(struct record, sample.registers) &&
                               taken->register_abi == PERF_SAMPLE_REGS_ABI_64;
    struct taken_sample sample = {.pid = (pid_t)taken->pid,
                                  .tid = (pid_t)taken->tid,
                                  .cpu = source->events.cpus[item->cpu_slot].cpu,
                                  .time_ns = item->time_ns,
                                  .weight_ns = source->choice.period_ns,
                                  .address = taken->address,
                                  .registers = has_registers ? taken->registers : NULL};
    if (source->choice.source == SOURCE_CYCLES)
        sample.weight_ns = core_speed_weigh(&source->cpus[item->cpu_slot].speed, sample.tid,
                                            sample.time_ns, sample.weight_ns);
    recorder_take(source->recorder, &sample);
}

static void take_mapping(struct process_maps *maps, const struct mapping_record *mapping,
                         uint64_t time_ns)
{
    const struct code_mapping range = {.path = mapping->name,
                                       .inode = mapping->inode,
                                       .pid = (pid_t)mapping->pid,
                                       .start = mapping->start,
                                       .end = mapping->start + mapping->length,
                                       .time_ns = time_ns};
    process_maps_add(maps, &range, mapping->file_offset);
}

static void end_throttle(struct perf_source *source, struct cpu_state *cpu, uint64_t time_ns)
{
    if (cpu->throttled_since_ns)
        source->throttled_ns +=
            amount_min(amount_less(time_ns, cpu->throttled_since_ns), LONGEST_THROTTLE_NS);
    cpu->throttled_since_ns = 0;
}

static void replay(struct perf_source *source, const struct queued *item)
{
    struct record record;
    memcpy(&record, item->record, item->size);
    struct process_maps *maps = source->recorder->maps;
    struct cpu_state *cpu = &source->cpus[item->cpu_slot];
    switch (record.header.type) {
    case PERF_RECORD_SAMPLE:
        take_sample(source, item, &record);
        break;
    case PERF_RECORD_MMAP2:
        take_mapping(maps, &record.mapping, item->time_ns);
        break;
    case PERF_RECORD_FORK:
        if (record.task.pid != record.task.parent_pid)
            process_maps_fork(maps, (pid_t)record.task.parent_pid, (pid_t)record.task.pid);
        break;
    case PERF_RECORD_COMM:
        if (record.header.misc & PERF_RECORD_MISC_COMM_EXEC)
            process_maps_clear(maps, (pid_t)record.task.pid);
        break;
    case PERF_RECORD_THROTTLE:
    case PERF_RECORD_UNTHROTTLE:
        end_throttle(source, cpu, item->time_ns);
        if (record.header.type == PERF_RECORD_THROTTLE)
            cpu->throttled_since_ns = item->time_ns;
        break;
    default:
        break;
    }
}

/* True if news was lost. */
static bool empty_rings(struct perf_source *source, size_t cpu_slot)
{
    bool lost_news = false;
    for (enum ring_kind kind = 0; kind < RING_KINDS; kind++) {
        struct perf_ring *ring = source->events.cpus[cpu_slot].rings[kind];
        for (struct record record; ring && perf_ring_next(ring, &record, sizeof record);) {
            if (record.header.type != PERF_RECORD_LOST)
                enqueue(source, cpu_slot, &record);
            else if (kind == RING_SAMPLES)
                source->reported_lost += record.lost.count;
            else
                lost_news = true;
        }
    }
    return lost_news;
}

static int compare_turns(const void *left, const void *right)
{
    const struct queued *a = left;
    const struct queued *b = right;
    return a->time_ns != b->time_ns ? COMPARE(a->time_ns, b->time_ns)
                                    : COMPARE(a->arrival, b->arrival);
}

uint64_t perf_source_drain(struct perf_source *source, uint64_t until_ns)
{
    bool lost_news = false;
    for (size_t i = 0; i < source->events.cpu_count; i++)
        lost_news |= empty_rings(source, i);
    if (source->queued_count > 0) {
        qsort(source->queue, source->queued_count, sizeof *source->queue, compare_turns);
        /* A later record waits: its cause may have reached a ring after that one was read. */
        size_t done = 0;
        for (; done < source->queued_count && source->queue[done].time_ns <= until_ns; done++) {
            replay(source, &source->queue[done]);
            free(source->queue[done].record);
        }
        source->queued_count -= done;
        memmove(source->queue, source->queue + done, source->queued_count * sizeof *source->queue);
    }
    if (lost_news)
        recorder_read_maps(source->recorder);
    source->recorder->lost_news |= lost_news;
    return source->rest_ns;
}

void perf_source_close(struct perf_source *source)
{
    if (!source)
        return;
    struct recorder *recorder = source->recorder;
    recorder->lost += amount_max(source->reported_lost, perf_events_lost(&source->events));
    recorder->throttled += source->throttled_ns / source->choice.period_ns;
    perf_events_close(&source->events);
    for (size_t i = 0; i < source->queued_count; i++)
        free(source->queue[i].record);
    free(source->queue);
    free(source->cpus);
    free(source);
}
