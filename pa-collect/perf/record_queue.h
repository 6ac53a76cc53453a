/* Records from several rings, put in order of time. */
#ifndef PA_COLLECT_PERF_RECORD_QUEUE_H
#define PA_COLLECT_PERF_RECORD_QUEUE_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A sample starts with what these ask for, and every other record ends with time and CPU. */
#define STREAM_SAMPLE_FIELDS (PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU)

struct stream_record {
    const struct perf_event_header *header; /* and the body after it */
    uint64_t time_ns;                       /* by clock_now_ns() */
    uint32_t cpu;
};

typedef void record_reader(void *context, const struct stream_record *record);

struct record_sink {
    record_reader *read;
    void *context;
    bool is_paused; /* its records are dropped */
};

/* Starts zeroed. */
struct record_queue {
    struct queued_record *items;
    size_t count;
    size_t capacity;
    uint64_t arrivals;
};

struct perf_ring;

/* Empties the ring. The sink must outlive the queue. Returns how many records the kernel said that
 * it had lost. */
uint64_t record_queue_take(struct record_queue *queue, struct perf_ring *ring,
                           const struct record_sink *sink);
/* A later record waits: its cause may have reached a ring after that one was read. */
void record_queue_hand_on(struct record_queue *queue, uint64_t until_ns);
void record_queue_free(struct record_queue *queue);

#endif
