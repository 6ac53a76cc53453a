#include "pa-collect/perf/tap.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "core/util/memory.h"
#include "pa-collect/perf/counter.h"
#include "pa-collect/perf/ring.h"

/* PERF_FORMAT_LOST, which older headers lack. */
enum { READ_LOSSES = 1 << 4 };

bool tap_open_event(struct tap *tap, size_t event, struct perf_event_attr attributes, pid_t tid)
{
    attributes.read_format = READ_LOSSES;
    int descriptor = counter_open(&attributes, tid, (int)tap->cpu, -1);
    if (descriptor < 0 && errno == EINVAL) { /* before Linux 6.0 */
        attributes.read_format = 0;
        descriptor = counter_open(&attributes, tid, (int)tap->cpu, -1);
    }
    if (descriptor >= 0)
        *APPEND(tap->events[event].items, tap->events[event].count) = descriptor;
    return descriptor >= 0 || errno == ESRCH;
}

bool tap_join_ring(const struct tap *tap, size_t event)
{
    const struct tap_descriptors *joining = &tap->events[event];
    for (size_t i = event == 0; tap->ring && i < joining->count; i++)
        if (ioctl(joining->items[i], PERF_EVENT_IOC_SET_OUTPUT, tap->events[0].items[0]) != 0)
            return false;
    return true;
}

bool tap_map_ring(struct tap *tap, size_t bytes)
{
    if (tap->events[0].count == 0 || bytes == 0)
        return true;
    tap->ring = perf_ring_map(tap->events[0].items[0], bytes);
    if (!tap->ring)
        errno = ENOMEM;
    return tap->ring && tap_join_ring(tap, 0) && tap_join_ring(tap, 1);
}

void tap_switch_event(const struct tap *tap, size_t event, bool on)
{
    const struct tap_descriptors *descriptors = &tap->events[event];
    for (size_t i = 0; i < descriptors->count; i++)
        ioctl(descriptors->items[i], on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
}

void tap_signal(const struct tap *tap, bool on)
{
    const struct tap_descriptors *descriptors = &tap->events[0];
    for (size_t i = 0; i < descriptors->count; i++) {
        fcntl(descriptors->items[i], F_SETOWN, getpid());
        fcntl(descriptors->items[i], F_SETSIG, SIGCHLD);
        fcntl(descriptors->items[i], F_SETFL, on ? O_ASYNC : 0);
    }
}

/* The kernel tells of a loss only with the next record that fits, so the last would go untold. */
uint64_t tap_lost(const struct tap *tap, size_t event)
{
    uint64_t total = 0;
    for (size_t i = 0; i < tap->events[event].count; i++) {
        struct {
            uint64_t count;
            uint64_t lost;
        } reading;
        if (read(tap->events[event].items[i], &reading, sizeof reading) == sizeof reading)
            total += reading.lost;
    }
    return total;
}

void tap_close_event(struct tap *tap, size_t event)
{
    struct tap_descriptors *descriptors = &tap->events[event];
    while (descriptors->count > 0)
        close(descriptors->items[--descriptors->count]);
    free(descriptors->items);
    descriptors->items = NULL;
}

void tap_close(struct tap *tap)
{
    perf_ring_unmap(tap->ring);
    tap->ring = NULL;
    for (size_t event = 0; event < TAP_EVENTS; event++)
        tap_close_event(tap, event);
}
