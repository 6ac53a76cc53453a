#include "pa-collect/perf/stream.h"

#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "core/util/memory.h"
#include "core/util/names.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/perf/counter.h"
#include "pa-collect/perf/creation_cost.h"
#include "pa-collect/perf/ring.h"
#include "pa-collect/perf/ring_budget.h"
#include "pa-collect/perf/tap.h"

enum { JOINING_ATTEMPTS = 4, MOST_FEEDS = 3, THREAD_RING_BYTES = 32 << 10 };

struct perf_feed {
    struct perf_stream *stream;
    struct id_list threads; /* those that it was first opened on */
    struct perf_event_attr events[TAP_EVENTS];
    size_t event_count;
    size_t ring_bytes;
    struct tap *taps; /* if memory is short, a CPU's has no ring until the program is seen there */
    size_t tap_count;
    struct record_sink sink;
    uint64_t reported_lost;
    uint64_t closed_lost; /* by descriptors that are closed */
    bool is_optional;
};

struct perf_stream {
    struct id_list processes;
    cpu_set_t own_cpus;
    struct ring_budget budget;
    struct perf_feed feeds[MOST_FEEDS];
    size_t feed_count;
    struct record_queue queue;
    bool is_by_thread;
};

static struct id_list list_threads(const struct perf_stream *stream)
{
    struct id_list all = {0};
    for (size_t p = 0; p < stream->processes.count; p++) {
        const struct id_list threads = proc_task_list_threads(stream->processes.ids[p]);
        for (size_t i = 0; i < threads.count; i++)
            *APPEND(all.ids, all.count) = threads.ids[i];
        free(threads.ids);
    }
    id_list_sort(&all);
    return all;
}

struct perf_stream *perf_stream_new(const struct id_list *processes, uint32_t collectors)
{
    struct perf_stream *stream = allocate(1, sizeof *stream);
    stream->processes = *processes;
    const struct id_list threads = list_threads(stream);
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

static void close_feed(struct perf_feed *feed)
{
    for (size_t i = 0; i < feed->tap_count; i++)
        tap_close(&feed->taps[i]);
    free(feed->threads.ids);
    feed->threads = (struct id_list){0};
    free(feed->taps);
    feed->taps = NULL;
    feed->tap_count = 0;
}

void perf_stream_free(struct perf_stream *stream)
{
    if (!stream)
        return;
    for (size_t i = 0; i < stream->feed_count; i++)
        close_feed(&stream->feeds[i]);
    record_queue_free(&stream->queue);
    free(stream);
}

static struct perf_event_attr for_stream(struct perf_event_attr event)
{
    event.sample_type |= STREAM_SAMPLE_FIELDS;
    event.clockid = CLOCK_MONOTONIC;
    event.sample_id_all = event.use_clockid = event.inherit = 1;
    return event;
}

static bool open_on_cpu(struct perf_feed *feed, struct tap *tap, size_t event,
                        const struct id_list *threads)
{
    for (size_t i = 0; i < threads->count; i++)
        /* A socket may have no CPU in it. */
        if (!tap_open_event(tap, event, feed->events[event], threads->ids[i]) &&
            (errno != ENODEV || is_own_cpu(feed->stream, tap->cpu)))
            return false;
    return true;
}

static bool open_rings(struct perf_feed *feed, const struct id_list *threads)
{
    const struct perf_stream *stream = feed->stream;
    const uint32_t cpu_count = (uint32_t)sysconf(_SC_NPROCESSORS_CONF);
    for (uint32_t number = 0; number < cpu_count; number++) {
        if (!counter_cpu_is_online((int)number))
            continue;
        struct tap *tap = APPEND(feed->taps, feed->tap_count);
        tap->cpu = number;
        const size_t bytes = is_own_cpu(stream, number)
                                 ? ring_budget_on_own_cpu(&stream->budget, feed->ring_bytes)
                                 : ring_budget_on_other_cpu(&stream->budget, feed->ring_bytes);
        for (size_t event = 0; event < feed->event_count; event++)
            if (!open_on_cpu(feed, tap, event, threads))
                return false;
        if (!tap_map_ring(tap, bytes))
            return false;
    }
    return true;
}

/* Such a thread may or may not have inherited the events. */
static bool has_new_thread(const struct perf_feed *feed)
{
    const struct id_list now = list_threads(feed->stream);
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
                               .sink = {.read = reader, .context = context}};
    for (int attempt = 1;; attempt++) {
        feed->threads = list_threads(stream);
        const int cause = open_rings(feed, &feed->threads) ? 0 : errno;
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
    for (struct tap *tap = feed->taps; tap < feed->taps + feed->tap_count; tap++) {
        if (open_on_cpu(feed, tap, 1, &feed->threads) && tap_join_ring(tap, 1))
            continue;
        const int cause = errno;
        perf_feed_drop_event(feed);
        errno = cause;
        return false;
    }
    return true;
}

static uint64_t lost_by(const struct perf_feed *feed, size_t event)
{
    uint64_t total = 0;
    for (size_t i = 0; i < feed->tap_count; i++)
        total += tap_lost(&feed->taps[i], event);
    return total;
}

uint64_t perf_feed_lost(const struct perf_feed *feed)
{
    return amount_max(feed->reported_lost, lost_by(feed, 0) + lost_by(feed, 1) + feed->closed_lost);
}

void perf_feed_drop_event(struct perf_feed *feed)
{
    feed->closed_lost += lost_by(feed, 1);
    for (size_t tap = 0; tap < feed->tap_count; tap++)
        tap_close_event(&feed->taps[tap], 1);
    feed->event_count = 1;
}

void perf_feed_switch(struct perf_feed *feed, size_t event, bool on)
{
    feed->events[event].disabled = !on;
    feed->events[event].enable_on_exec = 0;
    for (size_t tap = 0; tap < feed->tap_count; tap++)
        tap_switch_event(&feed->taps[tap], event, on);
}

void perf_feed_signal(const struct perf_feed *feed, bool on)
{
    for (size_t tap = 0; tap < feed->tap_count; tap++)
        tap_signal(&feed->taps[tap], on);
}

void perf_feed_make_optional(struct perf_feed *feed)
{
    feed->is_optional = true;
}

size_t perf_stream_ring_room(const struct perf_stream *stream, size_t wanted)
{
    return ring_budget_on_own_cpu(&stream->budget, wanted);
}

/* The kernel's allowance is one for all of a user's processes. Past it, each has its own limit. */
bool perf_stream_can_spare(const struct perf_stream *stream, size_t ring_bytes)
{
    size_t bytes = perf_stream_ring_room(stream, ring_bytes);
    for (size_t i = 0; stream->budget.collectors > 1 && i < stream->feed_count; i++)
        bytes += perf_feed_ring_bytes(&stream->feeds[i]);
    struct rlimit limit;
    return getrlimit(RLIMIT_MEMLOCK, &limit) == 0 &&
           limit.rlim_cur / stream->budget.own_cpus >= bytes;
}

size_t perf_feed_ring_bytes(const struct perf_feed *feed)
{
    size_t least = feed->ring_bytes;
    for (const struct tap *tap = feed->taps; tap < feed->taps + feed->tap_count; tap++)
        if (tap->ring && is_own_cpu(feed->stream, tap->cpu))
            least = amount_min(least, perf_ring_bytes(tap->ring));
    return least;
}

const char *perf_feed_explain(int cause)
{
    if (cause == ENOMEM)
        return "there is no locked memory left for its buffers; raise the limit (ulimit -l)";
    if (cause == ENOBUFS)
        return "too many ranks share the node's CPUs to leave room for its buffers; bind the ranks "
               "to cores";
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
        for (struct tap *tap = feed->taps; tap < feed->taps + feed->tap_count; tap++) {
            if (tap->cpu != number || tap->ring)
                continue;
            was_bare = true;
            tap_map_ring(tap, ring_budget_on_own_cpu(&stream->budget, feed->ring_bytes));
        }
    }
    return was_bare;
}

uint64_t perf_stream_creation_cost_ns(const struct perf_stream *stream)
{
    struct perf_event_attr events[MOST_FEEDS * TAP_EVENTS];
    size_t count = 0;
    for (size_t feed = 0; feed < stream->feed_count; feed++)
        for (size_t event = 0; event < stream->feeds[feed].event_count; event++)
            events[count++] = stream->feeds[feed].events[event];
    return creation_cost_ns(events, count);
}

static void empty_ring(struct perf_feed *feed, const struct tap *tap)
{
    if (tap->ring)
        feed->reported_lost += record_queue_take(&feed->stream->queue, tap->ring, &feed->sink);
}

static void remove_tap(struct perf_feed *feed, size_t place)
{
    struct tap *tap = &feed->taps[place];
    empty_ring(feed, tap);
    feed->closed_lost += tap_lost(tap, 0) + tap_lost(tap, 1);
    tap_close(tap);
    *tap = feed->taps[--feed->tap_count];
}

static void set_inherited(struct perf_stream *stream, bool is_inherited)
{
    stream->is_by_thread = !is_inherited;
    for (struct perf_feed *feed = stream->feeds; feed < stream->feeds + stream->feed_count;
         feed++) {
        while (feed->tap_count > 0)
            remove_tap(feed, 0);
        feed->sink.is_paused = false;
        for (struct perf_event_attr *event = feed->events; event < feed->events + TAP_EVENTS;
             event++) {
            event->disabled = event->disabled && !event->enable_on_exec;
            event->enable_on_exec = 0;
            event->inherit = is_inherited;
        }
    }
}

void perf_stream_stop_inheriting(struct perf_stream *stream, struct perf_feed *paused)
{
    set_inherited(stream, false);
    paused->sink.is_paused = true;
}

bool perf_stream_inherit_again(struct perf_stream *stream, const struct id_list *threads)
{
    set_inherited(stream, true);
    for (size_t i = 0; i < stream->feed_count; i++)
        if (!open_rings(&stream->feeds[i], threads) && !stream->feeds[i].is_optional)
            return false;
    return true;
}

bool perf_stream_is_inherited(const struct perf_stream *stream)
{
    return !stream->is_by_thread;
}

bool perf_stream_add_thread(struct perf_stream *stream, pid_t tid)
{
    for (struct perf_feed *feed = stream->feeds; feed < stream->feeds + stream->feed_count;
         feed++) {
        if (feed->sink.is_paused)
            continue;
        struct tap *tap = APPEND(feed->taps, feed->tap_count);
        *tap = (struct tap){.cpu = NO_INDEX, .tid = tid};
        bool is_open = true;
        for (size_t event = 0; is_open && event < feed->event_count; event++)
            is_open = tap_open_event(tap, event, feed->events[event], tid);
        if (!(is_open && tap_map_ring(tap, THREAD_RING_BYTES)) && !feed->is_optional)
            return false;
    }
    return true;
}

void perf_stream_drop_thread(struct perf_stream *stream, pid_t tid)
{
    for (struct perf_feed *feed = stream->feeds; feed < stream->feeds + stream->feed_count; feed++)
        for (size_t i = feed->tap_count; i-- > 0;)
            if (feed->taps[i].tid == tid)
                remove_tap(feed, i);
}

void perf_stream_drain(struct perf_stream *stream, uint64_t until_ns)
{
    for (size_t i = 0; i < stream->feed_count; i++)
        for (size_t tap = 0; tap < stream->feeds[i].tap_count; tap++)
            empty_ring(&stream->feeds[i], &stream->feeds[i].taps[tap]);
    record_queue_hand_on(&stream->queue, until_ns);
}
