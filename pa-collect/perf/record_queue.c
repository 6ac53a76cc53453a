#include "pa-collect/perf/record_queue.h"

#include <stdlib.h>
#include <string.h>

#include "core/util/memory.h"
#include "pa-collect/perf/ring.h"

enum { LOST_COUNT_WORD = 2, SAMPLE_TIME_WORD = 3 };

struct queued_record {
    uint64_t time_ns;
    uint64_t arrival;
    uint32_t cpu;
    const struct record_sink *sink;
    struct perf_event_header *header;
};

/* Takes over `words`. */
static void enqueue(struct record_queue *queue, const struct record_sink *sink, uint64_t *words)
{
    struct perf_event_header header;
    memcpy(&header, words, sizeof header);
    const size_t word_count = header.size / sizeof *words;
    if (queue->count == queue->capacity) {
        queue->capacity = 2 * queue->capacity + 1;
        queue->items = reallocate(queue->items, queue->capacity, sizeof *queue->items);
    }
    const size_t time_word = header.type == PERF_RECORD_SAMPLE ? SAMPLE_TIME_WORD : word_count - 2;
    struct queued_record *item = &queue->items[queue->count++];
    *item = (struct queued_record){
        .time_ns = words[time_word],
        .arrival = queue->arrivals++,
        .sink = sink,
        .header = (struct perf_event_header *)words,
    };
    memcpy(&item->cpu, &words[time_word + 1], sizeof item->cpu);
}

uint64_t record_queue_take(struct record_queue *queue, struct perf_ring *ring,
                           const struct record_sink *sink)
{
    uint64_t lost = 0;
    for (size_t size; (size = perf_ring_peek(ring)) > 0;) {
        uint64_t *words = reallocate(NULL, size, 1);
        if (!perf_ring_next(ring, words, size) || size / sizeof *words < SAMPLE_TIME_WORD + 2) {
            free(words);
            continue;
        }
        if (((const struct perf_event_header *)words)->type == PERF_RECORD_LOST)
            lost += words[LOST_COUNT_WORD];
        enqueue(queue, sink, words);
    }
    return lost;
}

static int compare_turns(const void *left, const void *right)
{
    const struct queued_record *a = left;
    const struct queued_record *b = right;
    return a->time_ns != b->time_ns ? COMPARE(a->time_ns, b->time_ns)
                                    : COMPARE(a->arrival, b->arrival);
}

void record_queue_hand_on(struct record_queue *queue, uint64_t until_ns)
{
    if (queue->count == 0)
        return;
    qsort(queue->items, queue->count, sizeof *queue->items, compare_turns);
    size_t done = 0;
    for (; done < queue->count && queue->items[done].time_ns <= until_ns; done++) {
        const struct queued_record item = queue->items[done]; /* a reader may add to the queue */
        if (!item.sink->is_paused)
            item.sink->read(item.sink->context,
                            &(struct stream_record){item.header, item.time_ns, item.cpu});
        free(item.header);
    }
    queue->count -= done;
    memmove(queue->items, queue->items + done, queue->count * sizeof *queue->items);
}

void record_queue_free(struct record_queue *queue)
{
    for (size_t i = 0; i < queue->count; i++)
        free(queue->items[i].header);
    free(queue->items);
    *queue = (struct record_queue){0};
}
