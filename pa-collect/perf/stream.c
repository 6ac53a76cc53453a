#include "pa-collect/perf/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "core/memory.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/perf/counter.h"
#include "pa-collect/perf/creation_cost.h"
#include "pa-collect/perf/ring.h"
#include "pa-collect/perf/ring_budget.h"
#include "pa-collect/os/proc_task.h"

enum { JOINING_ATTEMPTS = 4, MOST_FEEDS = 2, MOST_EVENTS = 2, LONGEST_RECORD_WORDS = (PATH_MAX + 256) / 8 };
/* PERF_FORMAT_LOST, which older headers lack. */
enum { READ_LOSSES = 1 << 4 };

struct descriptors {
    int *items;
    size_t count;
};

/* A feed on one CPU. The ring belongs to the first descriptor of the first event. */
struct cpu_feed {
    uint32_t cpu;
    struct descriptors events[MOST_EVENTS];
    struct perf_ring *ring; /* NULL until the program is seen there, if memory is short */
};

struct perf_feed {
    struct perf_stream *stream;
    struct id_list threads; /* those that it was opened on */
    struct perf_event_attr events[MOST_EVENTS];
    size_t event_count;
    size_t ring_bytes;
    struct cpu_feed *cpus;
    size_t cpu_count;
    record_reader *reader;
    void *context;
    uint64_t reported_lost;
    uint64_t dropped_event_lost;
};

/* A record that waits for its turn. */
struct queued {
    uint64_t time_ns;
    uint64_t arrival;
    uint32_t cpu;
    const struct perf_feed *feed;
    struct perf_event_header *header;
};

struct perf_stream {
    pid_t pid;
    cpu_set_t own_cpus;
    struct ring_budget budget;
    struct perf_feed feeds[MOST_FEEDS];
    size_t feed_count;
    struct queued *queue;
    size_t queued_count;
    size_t queue_capacity;
    uint64_t arrivals;
};

struct perf_stream *perf_stream_new(pid_t pid, uint32_t collectors)
{
    struct perf_stream *stream = allocate(1, sizeof *stream);
    stream->pid = pid;
    const struct id_list threads = proc_task_list_threads(pid);
    for (size_t i = 0; i < threads.count; i++) {
        cpu_set_t allowed;
        if (sched_getaffinity(threads.ids[i], sizeof allowed, &allowed) == 0)
            CPU_OR(&stream->own_cpus, &stream->own_cpus, &allowed);
    }
    free(threads.ids);
    if (CPU_COUNT(&stream->own_cpus) == 0)
        memset(&stream->own_cpus, UINT8_MAX, sizeof stream->own_cpus);
    const uint32_t cpus = (uint32_t)sysconf(_SC_NPROCESSORS_ONLN);
    const uint32_t own_cpus = (uint32_t)amount_min(cpus, (uint64_t)CPU_COUNT(&stream->own_cpus));
    stream->budget = (struct ring_budget){cpus, own_cpus, collectors ? collectors : cpus / own_cpus,
                                          (size_t)sysconf(_SC_PAGESIZE)};
    return stream;
}

static bool is_own_cpu(const struct perf_stream *stream, uint32_t cpu)
{
    return cpu >= CPU_SETSIZE || CPU_ISSET(cpu, &stream->own_cpus);
}

static void close_descriptors(struct descriptors *descriptors)
{
    while (descriptors->count > 0)
        close(descriptors->items[--descriptors->count]);
    free(descriptors->items);
    descriptors->items = NULL;
}

static void close_feed(struct perf_feed *feed)
{
    for (struct cpu_feed *cpu = feed->cpus; cpu < feed->cpus + feed->cpu_count; cpu++) {
        perf_ring_unmap(cpu->ring);
        for (size_t event = 0; event < MOST_EVENTS; event++)
            close_descriptors(&cpu->events[event]);
    }
    free(feed->threads.ids);
    free(feed->cpus);
    feed->cpus = NULL;
    feed->cpu_count = 0;
}

void perf_stream_free(struct perf_stream *stream)
{
    if (!stream)
        return;
    for (size_t i = 0; i < stream->feed_count; i++)
        close_feed(&stream->feeds[i]);
    for (size_t i = 0; i < stream->queued_count; i++)
        free(stream->queue[i].header);
    free(stream->queue);
    free(stream);
}

static struct perf_event_attr for_stream(struct perf_event_attr event)
{
    event.sample_type |= STREAM_SAMPLE_FIELDS;
    event.read_format = READ_LOSSES;
    event.clockid = CLOCK_MONOTONIC;
    event.sample_id_all = event.use_clockid = event.inherit = 1;
    return event;
}

static int open_event(struct perf_event_attr *event, pid_t tid, uint32_t cpu)
{
    const int descriptor = counter_open(event, tid, (int)cpu, -1);
    if (descriptor >= 0 || errno != EINVAL || !event->read_format)
        return descriptor;
    event->read_format = 0; /* before Linux 6.0 */
    return counter_open(event, tid, (int)cpu, -1);
}

static bool open_on_cpu(struct perf_feed *feed, struct cpu_feed *cpu, size_t event)
{
    for (size_t i = 0; i < feed->threads.count; i++) {
        const int descriptor = open_event(&feed->events[event], feed->threads.ids[i], cpu->cpu);
        if (descriptor >= 0)
            *APPEND(cpu->events[event].items, cpu->events[event].count) = descriptor;
        /* The thread may have ended, and a socket may have no CPU in it. */
        else if (errno != ESRCH && (errno != ENODEV || is_own_cpu(feed->stream, cpu->cpu)))
            return false;
    }
    return true;
}

static bool join_ring(const struct cpu_feed *cpu, size_t event)
{
    const struct descriptors *joining = &cpu->events[event];
    for (size_t i = event == 0; cpu->ring && i < joining->count; i++)
        if (ioctl(joining->items[i], PERF_EVENT_IOC_SET_OUTPUT, cpu->events[0].items[0]) != 0)
            return false;
    return true;
}

static bool map_ring(struct cpu_feed *cpu, size_t bytes)
{
    if (cpu->events[0].count == 0 || bytes == 0)
        return true;
    cpu->ring = perf_ring_map(cpu->events[0].items[0], bytes);
    if (!cpu->ring)
        errno = ENOMEM;
    return cpu->ring && join_ring(cpu, 0) && join_ring(cpu, 1);
}

static bool open_rings(struct perf_feed *feed)
{
    const struct perf_stream *stream = feed->stream;
    const uint32_t cpu_count = (uint32_t)sysconf(_SC_NPROCESSORS_CONF);
    feed->threads = proc_task_list_threads(stream->pid);
    for (uint32_t number = 0; number < cpu_count; number++) {
        if (!counter_cpu_is_online((int)number))
            continue;
        struct cpu_feed *cpu = APPEND(feed->cpus, feed->cpu_count);
        cpu->cpu = number;
        const size_t bytes = is_own_cpu(stream, number)
                                 ? ring_budget_on_own_cpu(&stream->budget, feed->ring_bytes)
                                 : ring_budget_on_other_cpu(&stream->budget, feed->ring_bytes);
        if (!open_on_cpu(feed, cpu, 0) || !map_ring(cpu, bytes))
            return false;
    }
    return true;
}

/* Such a thread may or may not have inherited the events. */
static bool has_new_thread(const struct perf_feed *feed)
{
    const struct id_list now = proc_task_list_threads(feed->stream->pid);
    bool found = false;
    for (size_t i = 0; i < now.count; i++)
        found |= !id_list_has(&feed->threads, now.ids[i]);
    free(now.ids);
    return found;
}

struct perf_feed *perf_feed_open(struct perf_stream *stream, struct perf_event_attr event,
                                 size_t ring_bytes, record_reader *reader, void *context)
{
    struct perf_feed *feed = &stream->feeds[stream->feed_count];
    *feed = (struct perf_feed){.stream = stream,
                               .events = {for_stream(event)},
                               .event_count = 1,
                               .ring_bytes = ring_bytes,
                               .reader = reader,
                               .context = context};
    for (int attempt = 1;; attempt++) {
        const int cause = open_rings(feed) ? 0 : errno;
        if (!cause && (attempt >= JOINING_ATTEMPTS || !has_new_thread(feed)))
            break;
        close_feed(feed);
        errno = cause;
        /* Where locked memory is short, the first CPUs must not take all of it. */
        if (cause == ENOMEM && feed->ring_bytes > stream->budget.page_bytes)
            feed->ring_bytes /= 2;
        else if (cause)
            return NULL;
    }
    stream->feed_count++;
    return feed;
}

bool perf_feed_add_event(struct perf_feed *feed, struct perf_event_attr event)
{
    feed->events[1] = for_stream(event);
    feed->event_count = 2;
    for (struct cpu_feed *cpu = feed->cpus; cpu < feed->cpus + feed->cpu_count; cpu++) {
        if (open_on_cpu(feed, cpu, 1) && join_ring(cpu, 1))
            continue;
        const int cause = errno;
        perf_feed_drop_event(feed);
        errno = cause;
        return false;
    }
    return true;
}

/* The kernel tells of a loss only with the next record that fits, so the last would go untold. */
static uint64_t lost_by(const struct perf_feed *feed, size_t event)
{
    uint64_t total = 0;
    for (size_t cpu = 0; feed->events[event].read_format && cpu < feed->cpu_count; cpu++) {
        const struct descriptors *descriptors = &feed->cpus[cpu].events[event];
        for (size_t i = 0; i < descriptors->count; i++) {
            struct {
                uint64_t count;
                uint64_t lost;
            } reading;
            if (read(descriptors->items[i], &reading, sizeof reading) == sizeof reading)
                total += reading.lost;
        }
    }
    return total;
}

uint64_t perf_feed_lost(const struct perf_feed *feed)
{
    return amount_max(feed->reported_lost,
                      lost_by(feed, 0) + lost_by(feed, 1) + feed->dropped_event_lost);
}

void perf_feed_drop_event(struct perf_feed *feed)
{
    feed->dropped_event_lost += lost_by(feed, 1);
    for (size_t cpu = 0; cpu < feed->cpu_count; cpu++)
        close_descriptors(&feed->cpus[cpu].events[1]);
    feed->event_count = 1;
}

void perf_feed_switch(const struct perf_feed *feed, size_t event, bool on)
{
    for (size_t cpu = 0; cpu < feed->cpu_count; cpu++) {
        const struct descriptors *descriptors = &feed->cpus[cpu].events[event];
        for (size_t i = 0; i < descriptors->count; i++)
            ioctl(descriptors->items[i], on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
    }
}

void perf_feed_signal(const struct perf_feed *feed, bool on)
{
    for (size_t cpu = 0; cpu < feed->cpu_count; cpu++) {
        const struct descriptors *descriptors = &feed->cpus[cpu].events[0];
        for (size_t i = 0; i < descriptors->count; i++) {
            fcntl(descriptors->items[i], F_SETOWN, getpid());
            fcntl(descriptors->items[i], F_SETSIG, SIGCHLD);
            fcntl(descriptors->items[i], F_SETFL, on ? O_ASYNC : 0);
        }
    }
}

size_t perf_feed_ring_bytes(const struct perf_feed *feed)
{
    size_t least = feed->ring_bytes;
    for (const struct cpu_feed *cpu = feed->cpus; cpu < feed->cpus + feed->cpu_count; cpu++)
        if (cpu->ring && is_own_cpu(feed->stream, cpu->cpu))
            least = amount_min(least, perf_ring_bytes(cpu->ring));
    return least;
}

const char *perf_feed_explain(int cause)
{
    if (cause == ENOMEM)
        return "there is no locked memory left for its buffers; raise the limit (ulimit -l)";
    if (cause == EMFILE)
        return "it needs three descriptors for each thread and CPU; raise the hard limit (ulimit "
               "-Hn)";
    if (cause == EACCES || cause == EPERM)
        return "the kernel does not permit it; pa-collect --doctor says what would";
    return strerror(cause);
}

bool perf_stream_cover(struct perf_stream *stream, uint32_t number)
{
    if (is_own_cpu(stream, number))
        return false;
    CPU_SET(number, &stream->own_cpus);
    bool was_bare = false;
    for (struct perf_feed *feed = stream->feeds; feed < stream->feeds + stream->feed_count;
         feed++) {
        for (struct cpu_feed *cpu = feed->cpus; cpu < feed->cpus + feed->cpu_count; cpu++) {
            if (cpu->cpu != number || cpu->ring)
                continue;
            was_bare = true;
            map_ring(cpu, ring_budget_on_own_cpu(&stream->budget, feed->ring_bytes));
        }
    }
    return was_bare;
}

uint64_t perf_stream_creation_cost_ns(const struct perf_stream *stream)
{
    struct perf_event_attr events[MOST_FEEDS * MOST_EVENTS];
    size_t count = 0;
    for (size_t feed = 0; feed < stream->feed_count; feed++)
        for (size_t event = 0; event < stream->feeds[feed].event_count; event++)
            events[count++] = stream->feeds[feed].events[event];
    return creation_cost_ns(events, count);
}

static void enqueue(struct perf_stream *stream, const struct perf_feed *feed, uint32_t cpu,
                    const uint64_t *words)
{
    enum { SAMPLE_TIME_WORD = 3 };
    struct perf_event_header header;
    memcpy(&header, words, sizeof header);
    const size_t word_count = header.size / sizeof *words;
    if (word_count > LONGEST_RECORD_WORDS || word_count <= SAMPLE_TIME_WORD)
        return;
    if (stream->queued_count == stream->queue_capacity) {
        stream->queue_capacity = 2 * stream->queue_capacity + 1;
        stream->queue = reallocate(stream->queue, stream->queue_capacity, sizeof *stream->queue);
    }
    stream->queue[stream->queued_count++] = (struct queued){
        .time_ns = words[header.type == PERF_RECORD_SAMPLE ? SAMPLE_TIME_WORD : word_count - 1],
        .arrival = stream->arrivals++,
        .cpu = cpu,
        .feed = feed,
        .header = memcpy(allocate(1, header.size), words, header.size),
    };
}

static void empty_rings(struct perf_stream *stream, struct perf_feed *feed)
{
    for (const struct cpu_feed *cpu = feed->cpus; cpu < feed->cpus + feed->cpu_count; cpu++) {
        union {
            struct {
                struct perf_event_header header;
                uint64_t id, count;
            } lost;
            uint64_t words[LONGEST_RECORD_WORDS];
        } record;
        while (cpu->ring && perf_ring_next(cpu->ring, &record, sizeof record)) {
            if (record.lost.header.type == PERF_RECORD_LOST)
                feed->reported_lost += record.lost.count;
            enqueue(stream, feed, cpu->cpu, record.words);
        }
    }
}

static int compare_turns(const void *left, const void *right)
{
    const struct queued *a = left;
    const struct queued *b = right;
    return a->time_ns != b->time_ns ? COMPARE(a->time_ns, b->time_ns)
                                    : COMPARE(a->arrival, b->arrival);
}

void perf_stream_drain(struct perf_stream *stream, uint64_t until_ns)
{
    for (size_t i = 0; i < stream->feed_count; i++)
        empty_rings(stream, &stream->feeds[i]);
    if (stream->queued_count == 0)
        return;
    qsort(stream->queue, stream->queued_count, sizeof *stream->queue, compare_turns);
    /* A later record waits: its cause may have reached a ring after that one was read. */
    size_t done = 0;
    for (; done < stream->queued_count && stream->queue[done].time_ns <= until_ns; done++) {
        const struct queued *item = &stream->queue[done];
        item->feed->reader(item->feed->context,
                           &(struct stream_record){item->header, item->time_ns, item->cpu});
        free(item->header);
    }
    stream->queued_count -= done;
    memmove(stream->queue, stream->queue + done, stream->queued_count * sizeof *stream->queue);
}
