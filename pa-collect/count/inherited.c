/* The events sit, disabled, on the collector's own thread. So the program's first thread holds
 * copies like any other, and reports its own counts when it ends. */
#include "pa-collect/count/inherited.h"

#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/memory.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/perf/ring.h"

/* What the kernel lets any user lock, less a margin for each ring's control page. */
enum { RING_BYTES_PER_CPU = 448 << 10, RINGS_BESIDE_COUNTERS = 3 };

/* Each event has its own ring: threads that end on different CPUs write at the same time, and the
 * kernel keeps only the records of a single event apart. */
struct source {
    struct perf_ring *ring;
    enum news_kind kind;
    size_t number; /* of the counter; for the news of births and ends, of the CPU */
};

struct inherited_counters {
    struct source *sources;
    size_t source_count;
    size_t ring_bytes;
    size_t parts;
    int anchors[2];
    struct thread_news *news;
    size_t news_count;
    size_t delivered;
};

struct record {
    struct perf_event_header header;
    union {
        struct {
            uint32_t pid, parent_pid, tid, parent_tid;
        } task;
        struct {
            uint32_t pid, tid;
            char name[NEWS_NAME_BYTES];
        } comm;
        struct {
            uint32_t pid, tid;
            uint64_t value;
            struct counter_times times;
        } read;
        char bytes[64];
    };
};

static const struct counter_list cpu_time = {
    .items = {{.type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_TASK_CLOCK}}, .count = 1};
static const struct counter_list page_faults = {
    .items = {{.type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_PAGE_FAULTS}}, .count = 1};

static struct perf_event_attr inherited_attributes(const struct counter *counter, bool with_kernel)
{
    struct perf_event_attr attributes = counter_attributes(counter, with_kernel);
    attributes.sample_type = PERF_SAMPLE_TIME;
    attributes.clockid = CLOCK_MONOTONIC;
    attributes.sample_id_all = attributes.use_clockid = attributes.inherit = 1;
    attributes.disabled = attributes.enable_on_exec = 1;
    return attributes;
}

static bool add_source(struct inherited_counters *counters, int descriptor, struct source source)
{
    source.ring = descriptor < 0 ? NULL : perf_ring_open(descriptor, counters->ring_bytes);
    if (source.ring)
        *APPEND(counters->sources, counters->source_count) = source;
    return source.ring != NULL;
}

static bool add_group(struct inherited_counters *counters, const struct counter_list *list, int cpu,
                      enum news_kind kind)
{
    int leader = -1;
    for (size_t i = 0; i < list->count; i++) {
        struct perf_event_attr attributes =
            inherited_attributes(&list->items[i], list->with_kernel);
        attributes.inherit_stat = 1;
        attributes.disabled = attributes.enable_on_exec = i == 0;
        const int descriptor = counter_open(&attributes, 0, cpu, leader);
        if (!add_source(counters, descriptor, (struct source){.kind = kind, .number = i}))
            return false;
        counters->parts++;
        if (i == 0)
            leader = descriptor;
    }
    return true;
}

/* The kernel gives an inherited event a ring only if the event is tied to one CPU. */
static bool add_cpu(struct inherited_counters *counters, const struct counter_list *list, int cpu)
{
    if (!counter_cpu_is_online(cpu))
        return true;
    struct perf_event_attr attributes = inherited_attributes(&counter_of_nothing, false);
    attributes.task = attributes.comm = attributes.comm_exec = 1;
    attributes.watermark = !list;
    attributes.wakeup_watermark = !list;
    const int descriptor = counter_open(&attributes, 0, cpu, -1);
    if (descriptor < 0 && errno == ENODEV) /* a socket for a CPU that is not there */
        return true;
    if (!add_source(counters, descriptor, (struct source){.number = (size_t)cpu}))
        return false;
    if (!list)
        return perf_ring_signal_news(descriptor);
    return add_group(counters, &cpu_time, cpu, NEWS_CPU_TIME) &&
           add_group(counters, &page_faults, cpu, NEWS_PAGE_FAULTS) &&
           add_group(counters, list, cpu, NEWS_COUNT);
}

bool inherited_counters_are_reported(void)
{
    struct perf_event_attr attributes = inherited_attributes(&cpu_time.items[0], false);
    attributes.inherit_stat = 1;
    const int descriptor = counter_open(&attributes, 0, sched_getcpu(), -1);
    struct perf_ring *ring = descriptor < 0 ? NULL : perf_ring_open(descriptor, 0);
    if (!ring)
        return false;
    const int anchor = counter_open_anchor(&counter_of_nothing, 0);
    const pid_t child = fork();
    if (child == 0)
        _exit(0);
    struct record record;
    const bool reported = child > 0 && waitpid(child, NULL, 0) == child &&
                          perf_ring_next(ring, &record, sizeof record) &&
                          record.header.type == PERF_RECORD_READ;
    if (anchor >= 0)
        close(anchor);
    perf_ring_close(ring);
    return reported;
}

struct inherited_counters *inherited_counters_open(const struct counter_list *list)
{
    struct inherited_counters *counters = allocate(1, sizeof *counters);
    const size_t count = list ? list->count : 0;
    counters->ring_bytes = RING_BYTES_PER_CPU / (RINGS_BESIDE_COUNTERS + count);
    counters->anchors[0] = counter_open_anchor(&counter_of_nothing, 0);
    counters->anchors[1] = counter_open_anchor(count ? &list->items[0] : &counter_of_nothing, 0);
    bool opened = counters->anchors[0] >= 0 && counters->anchors[1] >= 0;
    const long cpus = sysconf(_SC_NPROCESSORS_CONF);
    for (int cpu = 0; opened && cpu < cpus; cpu++)
        opened = add_cpu(counters, list, cpu);
    if (opened)
        return counters;
    const int cause = errno;
    inherited_counters_close(counters);
    errno = cause;
    return NULL;
}

size_t inherited_counters_parts(const struct inherited_counters *counters)
{
    return counters->parts;
}

static bool decode(const struct source *source, const struct record *record,
                   struct thread_news *news)
{
    if (record->header.size > sizeof *record || record->header.size < 2 * sizeof news->time_ns)
        return false;
    *news = (struct thread_news){.pid = (pid_t)record->comm.pid, .tid = (pid_t)record->comm.tid};
    memcpy(&news->time_ns, (const char *)record + record->header.size - sizeof news->time_ns,
           sizeof news->time_ns);
    switch (record->header.type) {
    case PERF_RECORD_FORK:
    case PERF_RECORD_EXIT:
        news->kind = record->header.type == PERF_RECORD_FORK ? NEWS_BIRTH : NEWS_END;
        news->tid = (pid_t)record->task.tid;
        news->creator_tid = (pid_t)record->task.parent_tid;
        news->cpu = (uint32_t)source->number;
        return true;
    case PERF_RECORD_COMM:
        news->kind = record->header.misc & PERF_RECORD_MISC_COMM_EXEC ? NEWS_EXEC : NEWS_NAME;
        memcpy(news->name, record->comm.name, strnlen(record->comm.name, sizeof news->name - 1));
        return true;
    case PERF_RECORD_READ:
        news->kind = source->kind;
        news->counter = source->number;
        news->value = record->read.value;
        news->times = record->read.times;
        return true;
    default:
        return false;
    }
}

static int compare_times(const void *left, const void *right)
{
    const struct thread_news *a = left;
    const struct thread_news *b = right;
    if (a->time_ns != b->time_ns)
        return a->time_ns < b->time_ns ? -1 : 1;
    return (int)a->kind - (int)b->kind;
}

static void drop_delivered(struct inherited_counters *counters)
{
    struct thread_news *older = counters->news;
    const size_t older_count = counters->news_count;
    counters->news = NULL;
    counters->news_count = 0;
    for (size_t i = counters->delivered; i < older_count; i++)
        *APPEND(counters->news, counters->news_count) = older[i];
    counters->delivered = 0;
    free(older);
}

const struct thread_news *inherited_counters_news(struct inherited_counters *counters,
                                                  size_t *count)
{
    drop_delivered(counters);
    /* Anything later waits for the next call: its cause may be in a ring that was read before. */
    const uint64_t complete_until_ns = clock_now_ns();
    for (size_t i = 0; i < counters->source_count; i++) {
        struct record record = {0};
        struct thread_news news;
        while (perf_ring_next(counters->sources[i].ring, &record, sizeof record))
            if (decode(&counters->sources[i], &record, &news))
                *APPEND(counters->news, counters->news_count) = news;
    }
    *count = 0;
    if (!counters->news)
        return NULL;
    qsort(counters->news, counters->news_count, sizeof *counters->news, compare_times);
    while (*count < counters->news_count && counters->news[*count].time_ns <= complete_until_ns)
        ++*count;
    counters->delivered = *count;
    return counters->news;
}

bool inherited_counters_lost_news(const struct inherited_counters *counters)
{
    for (size_t i = 0; i < counters->source_count; i++)
        if (perf_ring_overflowed(counters->sources[i].ring))
            return true;
    return false;
}

void inherited_counters_close(struct inherited_counters *counters)
{
    if (!counters)
        return;
    for (size_t i = counters->source_count; i-- > 0;)
        perf_ring_close(counters->sources[i].ring);
    for (size_t i = 0; i < COUNT_OF(counters->anchors); i++)
        if (counters->anchors[i] >= 0)
            close(counters->anchors[i]);
    free(counters->sources);
    free(counters->news);
    free(counters);
}
