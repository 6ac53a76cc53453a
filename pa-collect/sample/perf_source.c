#include "pa-collect/sample/perf_source.h"

#include <stdlib.h>

#include "core/util/memory.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/perf/records.h"
#include "pa-collect/sample/core_speed.h"

#define LONGEST_REST_NS (50 * MILLISECOND_NS)
/* The kernel lifts a throttle at its next tick, and ticks at least this often. */
#define LONGEST_THROTTLE_NS (10 * MILLISECOND_NS)
#define SWITCH_AGAIN_NS (20 * MILLISECOND_NS)

enum { RING_BYTES = 256 << 10 };
/* The rings are emptied when they can be at most this part full. */
enum { RING_PARTS = 8 };

struct sample_record {
    struct perf_event_header header;
    uint64_t address;
    uint32_t pid, tid;
    uint64_t time_ns;
    uint32_t cpu, reserved;
    uint64_t period;
    uint64_t register_abi;
    uint64_t registers[];
};

struct cpu_state {
    struct core_speed speed;
    uint64_t throttled_since_ns;
};

/* The kernel cannot change the period of an event that threads have inherited. So they inherit a
 * slow one too, which waits. It is the feed's first, since the other is dropped. */
struct perf_source {
    struct following *following;
    struct perf_feed *feed;
    size_t event; /* the one in use */
    struct sampling_choice choice;
    uint64_t period_ns;
    struct recorder *recorder;
    struct cpu_state *cpus;
    size_t cpu_count;
    uint64_t news_gaps;
    uint64_t switch_again_ns; /* or 0 */
    uint64_t throttled_ns;
};

static void take_sample(struct perf_source *source, const struct stream_record *record)
{
    const struct sample_record *taken = (const void *)record->header;
    /* A counter's interrupt can arrive after the thread has entered the kernel. */
    if ((taken->header.misc & PERF_RECORD_MISC_CPUMODE_MASK) != PERF_RECORD_MISC_USER)
        return;
    const bool has_registers =
        taken->header.size > sizeof *taken && taken->register_abi == PERF_SAMPLE_REGS_ABI_64;
    struct taken_sample sample = {.pid = (pid_t)taken->pid,
                                  .tid = (pid_t)taken->tid,
                                  .cpu = record->cpu,
                                  .time_ns = record->time_ns,
                                  .weight_ns = taken->period,
                                  .address = taken->address,
                                  .registers = has_registers ? taken->registers : NULL};
    if (source->choice.source == SOURCE_CYCLES)
        sample.weight_ns = core_speed_weigh(&source->cpus[record->cpu].speed, sample.tid,
                                            sample.time_ns, source->choice.period_ns);
    if (!perf_stream_is_inherited(source->following->stream)) {
        /* It came just as inheritance paused, and is among those that a warning tells of. */
        if (!thread_table_find(source->recorder->threads, sample.tid))
            return;
        process_maps_verify(source->recorder->maps, sample.pid, sample.tid, sample.address);
    }
    recorder_take(source->recorder, &sample);
}

static void take_throttle(struct perf_source *source, const struct stream_record *record)
{
    struct cpu_state *cpu = &source->cpus[record->cpu];
    if (cpu->throttled_since_ns)
        source->throttled_ns +=
            amount_min(amount_less(record->time_ns, cpu->throttled_since_ns), LONGEST_THROTTLE_NS);
    cpu->throttled_since_ns = record->header->type == PERF_RECORD_THROTTLE ? record->time_ns : 0;
}

static void take_record(void *context, const struct stream_record *record)
{
    struct perf_source *source = context;
    while (source->cpu_count <= record->cpu)
        APPEND(source->cpus, source->cpu_count)->throttled_since_ns = 0;
    perf_stream_cover(source->following->stream, record->cpu);
    const uint32_t type = record->header->type;
    if (type == PERF_RECORD_SAMPLE)
        take_sample(source, record);
    else if (type == PERF_RECORD_THROTTLE || type == PERF_RECORD_UNTHROTTLE)
        take_throttle(source, record);
}

static void take_mapping(struct process_maps *maps, const struct mapping_record *mapping,
                         uint64_t time_ns)
{
    const struct code_mapping range = {.path = mapping->path,
                                       .inode = mapping->inode,
                                       .pid = (pid_t)mapping->pid,
                                       .start = mapping->start,
                                       .end = mapping->start + mapping->length,
                                       .time_ns = time_ns};
    process_maps_add(maps, &range, mapping->file_offset);
}

static void take_news(void *context, const struct stream_record *record)
{
    struct process_maps *maps = ((struct perf_source *)context)->recorder->maps;
    const struct perf_event_header *header = record->header;
    const struct task_record *task = (const void *)header;
    if (header->type == PERF_RECORD_MMAP2)
        take_mapping(maps, (const void *)header, record->time_ns);
    else if (header->type == PERF_RECORD_FORK && task->pid != task->parent_pid)
        process_maps_fork(maps, (pid_t)task->parent_pid, (pid_t)task->pid);
    else if (header->type == PERF_RECORD_COMM && header->misc & PERF_RECORD_MISC_COMM_EXEC)
        process_maps_clear(maps, (pid_t)task->pid);
}

static struct perf_event_attr event_of(const struct sampling_choice *choice, bool at_exec)
{
    struct perf_event_attr event = sampling_attributes(choice);
    event.sample_regs_user = band_judge_register_mask();
    event.sample_type = PERF_SAMPLE_PERIOD | (event.sample_regs_user ? PERF_SAMPLE_REGS_USER : 0);
    event.disabled = 1;
    event.enable_on_exec = at_exec;
    return event;
}

struct perf_source *perf_source_open(struct following *following,
                                     const struct sampling_choice *choice, bool at_exec,
                                     struct recorder *recorder)
{
    struct perf_source *source = allocate(1, sizeof *source);
    *source = (struct perf_source){.following = following,
                                   .choice = *choice,
                                   .period_ns = choice->period_ns,
                                   .recorder = recorder};
    struct perf_event_attr first = event_of(choice, at_exec && !choice->slow_period_ns);
    if (choice->slow_period_ns)
        first.sample_period = choice->slow_period_ns;
    source->feed = perf_feed_open(following->stream, first, RING_BYTES, take_record, source);
    source->event = choice->slow_period_ns ? 1 : 0;
    if (!source->feed ||
        (source->event && !perf_feed_add_event(source->feed, event_of(choice, at_exec)))) {
        free(source); /* its feed is off, and so never has a record for it */
        return NULL;
    }
    following->on_news = take_news;
    following->news_context = source;
    return source;
}

/* A thread that is being created just then can miss the change, so it is made twice. */
void perf_source_switch(struct perf_source *source, bool on)
{
    perf_feed_switch(source->feed, source->event, on);
    source->switch_again_ns = on ? clock_now_ns() + SWITCH_AGAIN_NS : 0;
}

void perf_source_slow_down(struct perf_source *source)
{
    perf_feed_switch(source->feed, source->event, false);
    source->event = 0;
    source->period_ns = source->choice.slow_period_ns;
    perf_source_switch(source, true);
    perf_feed_drop_event(source->feed);
}

uint64_t perf_source_poll(struct perf_source *source)
{
    if (source->switch_again_ns && clock_now_ns() >= source->switch_again_ns) {
        perf_feed_switch(source->feed, source->event, true);
        source->switch_again_ns = 0;
    }
    if (source->news_gaps != source->following->news_gaps)
        recorder_read_maps(source->recorder);
    source->news_gaps = source->following->news_gaps;
    const size_t sample_bytes =
        sizeof(struct sample_record) +
        sizeof(uint64_t) * (size_t)__builtin_popcountll(band_judge_register_mask());
    return amount_min(LONGEST_REST_NS, perf_feed_ring_bytes(source->feed) / sample_bytes *
                                           source->period_ns / RING_PARTS);
}

void perf_source_stop(struct perf_source *source)
{
    perf_source_switch(source, false);
    following_catch_up(source->following);
    source->recorder->lost += perf_feed_lost(source->feed);
    source->recorder->throttled += source->throttled_ns / source->period_ns;
}

void perf_source_free(struct perf_source *source)
{
    if (source)
        free(source->cpus);
    free(source);
}
