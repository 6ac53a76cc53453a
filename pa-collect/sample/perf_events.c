#include "pa-collect/sample/perf_events.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "core/memory.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/perf/counter.h"

/* Any user may lock 516 KiB for each CPU, which the two rings share. */
enum { MOST_RING_BYTES = 256 << 10, NEWS_RING_BYTES = 128 << 10 };
/* PERF_FORMAT_LOST, which older headers lack. */
enum { READ_LOSSES = 1 << 4 };

static struct perf_event_attr attributes_of(const struct perf_events *events,
                                            const struct perf_request *request, enum ring_kind kind)
{
    struct perf_event_attr attributes = kind == RING_SAMPLES
                                            ? sampling_attributes(&request->choice)
                                            : counter_attributes(&counter_of_nothing, false);
    attributes.sample_type = SAMPLE_FIELDS;
    attributes.clockid = CLOCK_MONOTONIC;
    attributes.sample_id_all = attributes.use_clockid = attributes.inherit = 1;
    if (kind == RING_NEWS) {
        attributes.mmap = attributes.mmap2 = attributes.task = 1;
        attributes.comm = attributes.comm_exec = 1;
        attributes.disabled = attributes.enable_on_exec = request->news_at_exec;
        /* At once, so that a library is opened before the program can delete it. */
        attributes.watermark = 1;
        attributes.wakeup_watermark = 1;
        return attributes;
    }
    attributes.read_format = events->counts_losses ? READ_LOSSES : 0;
    attributes.sample_regs_user = request->register_mask;
    if (request->register_mask)
        attributes.sample_type |= PERF_SAMPLE_REGS_USER;
    attributes.disabled = 1;
    attributes.enable_on_exec = request->samples_at_exec;
    return attributes;
}

static int open_event(struct perf_events *events, const struct perf_request *request,
                      enum ring_kind kind, pid_t tid, uint32_t cpu)
{
    for (;;) {
        struct perf_event_attr attributes = attributes_of(events, request, kind);
        const int descriptor = counter_open(&attributes, tid, (int)cpu, -1);
        if (descriptor >= 0 || errno != EINVAL || !events->counts_losses)
            return descriptor;
        events->counts_losses = false;
    }
}

static bool give_ring(struct perf_events *events, struct cpu_rings *cpu, enum ring_kind kind,
                      int descriptor, size_t ring_bytes)
{
    if (cpu->rings[kind]) {
        *APPEND(events->sharers, events->sharer_count) = descriptor;
        return ioctl(descriptor, PERF_EVENT_IOC_SET_OUTPUT, cpu->owners[kind]) == 0;
    }
    cpu->owners[kind] = descriptor;
    cpu->rings[kind] = perf_ring_open(
        descriptor, kind == RING_NEWS ? amount_min(ring_bytes, NEWS_RING_BYTES) : ring_bytes);
    if (!cpu->rings[kind]) {
        errno = ENOMEM;
        return false;
    }
    return kind != RING_NEWS || perf_ring_signal_news(descriptor);
}

static bool add_cpu(struct perf_events *events, const struct perf_request *request, uint32_t number,
                    size_t ring_bytes)
{
    struct cpu_rings *cpu = APPEND(events->cpus, events->cpu_count);
    cpu->cpu = number;
    for (size_t i = 0; i < request->tid_count; i++) {
        for (enum ring_kind kind = 0; kind < RING_KINDS; kind++) {
            const int descriptor = open_event(events, request, kind, request->tids[i], number);
            /* The thread has ended, or there is no CPU in that socket. */
            if (descriptor < 0 && (errno == ESRCH || (errno == ENODEV && kind == RING_NEWS)))
                break;
            if (descriptor < 0 || !give_ring(events, cpu, kind, descriptor, ring_bytes))
                return false;
            if (kind == RING_SAMPLES)
                *APPEND(events->samplers, events->sampler_count) = descriptor;
        }
    }
    return true;
}

/* Our events change the order of a thread's events. If the kernel then swapped them with another
 * thread's, it would put their counts into the wrong ones. */
static bool add_anchor(struct perf_events *events, pid_t tid)
{
    const int descriptor = counter_open_anchor(&counter_of_nothing, tid);
    if (descriptor >= 0)
        *APPEND(events->sharers, events->sharer_count) = descriptor;
    return descriptor >= 0;
}

static bool open_all(struct perf_events *events, const struct perf_request *request,
                     size_t ring_bytes)
{
    memset(events, 0, sizeof *events);
    events->counts_losses = true;
    const long cpu_count = sysconf(_SC_NPROCESSORS_CONF);
    bool opened = !request->anchored || add_anchor(events, request->tids[0]);
    for (int cpu = 0; opened && cpu < cpu_count; cpu++)
        opened = !counter_cpu_is_online(cpu) || add_cpu(events, request, (uint32_t)cpu, ring_bytes);
    if (opened)
        return true;
    const int cause = errno;
    perf_events_close(events);
    errno = cause;
    return false;
}

bool perf_events_open(struct perf_events *events, const struct perf_request *request)
{
    /* Where locked memory is short, the first CPUs must not take all of it. */
    size_t ring_bytes = MOST_RING_BYTES;
    while (!open_all(events, request, ring_bytes)) {
        ring_bytes /= 2;
        if (errno != ENOMEM || ring_bytes < (size_t)sysconf(_SC_PAGESIZE))
            return false;
    }
    return true;
}

const char *perf_events_explain(int cause)
{
    if (cause == ENOMEM)
        return "there is no locked memory left for its buffers; raise the limit (ulimit -l)";
    if (cause == EMFILE)
        return "it needs two descriptors for each thread and CPU; raise the hard limit (ulimit "
               "-Hn)";
    if (cause == EACCES || cause == EPERM)
        return "the kernel does not permit it; pa-collect --doctor says what would";
    return strerror(cause);
}

void perf_events_switch(const struct perf_events *events, bool on)
{
    for (size_t i = 0; i < events->sampler_count; i++)
        ioctl(events->samplers[i], on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
}

uint64_t perf_events_lost(const struct perf_events *events)
{
    uint64_t total = 0;
    for (size_t i = 0; events->counts_losses && i < events->sampler_count; i++) {
        struct {
            uint64_t count;
            uint64_t lost;
        } reading;
        if (read(events->samplers[i], &reading, sizeof reading) == sizeof reading)
            total += reading.lost;
    }
    return total;
}

void perf_events_close(struct perf_events *events)
{
    for (size_t i = 0; i < events->sharer_count; i++)
        close(events->sharers[i]);
    for (size_t i = 0; i < events->cpu_count; i++)
        for (enum ring_kind kind = 0; kind < RING_KINDS; kind++)
            if (events->cpus[i].rings[kind])
                perf_ring_close(events->cpus[i].rings[kind]);
    free(events->cpus);
    free(events->samplers);
    free(events->sharers);
}
