/* Up to two perf events that write into one ring, on one CPU or on one thread. */
#ifndef PA_COLLECT_PERF_TAP_H
#define PA_COLLECT_PERF_TAP_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

enum { TAP_EVENTS = 2 };

struct tap_descriptors {
    int *items;
    size_t count;
};

/* Starts with only `cpu` and `tid` set. The ring belongs to the first event's first descriptor. */
struct tap {
    uint32_t cpu; /* or NO_INDEX */
    pid_t tid;    /* or 0 */
    struct tap_descriptors events[TAP_EVENTS];
    struct perf_ring *ring; /* or NULL */
};

/* These three are false, with errno, on failure. A thread that has ended is no failure. */
bool tap_open_event(struct tap *tap, size_t event, struct perf_event_attr attributes, pid_t tid);
/* Of at most `bytes`; 0 maps none. The events that are open write into it. */
bool tap_map_ring(struct tap *tap, size_t bytes);
/* For an event that was opened after the ring was mapped. */
bool tap_join_ring(const struct tap *tap, size_t event);

void tap_switch_event(const struct tap *tap, size_t event, bool on);
/* Whether the first event's wake-ups raise SIGCHLD. */
void tap_signal(const struct tap *tap, bool on);
/* Records that found the ring full. Always 0 before Linux 6.0. */
uint64_t tap_lost(const struct tap *tap, size_t event);
void tap_close_event(struct tap *tap, size_t event);
void tap_close(struct tap *tap);

#endif
