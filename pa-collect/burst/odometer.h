/* How much slower translated code runs than the program's own, by the program's own counters.
 *
 * Most programs keep some word in memory that only grows, such as an index or a position in a file.
 * Its pace in bursts, against its pace between them, measures the slowdown at no cost. */
#ifndef PA_COLLECT_BURST_ODOMETER_H
#define PA_COLLECT_BURST_ODOMETER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

struct odometer;

/* One word's verdict on the bursts of one thread. */
struct odometer_reading {
    uint32_t thread;
    uint64_t address;
    const struct odometer_lap *laps;
    size_t lap_count;
};

/* A stretch of native running, and the burst after it. */
struct odometer_lap {
    uint32_t burst;
    float gap_ns; /* of CPU time */
    float in_gap; /* how far the word went */
    float in_burst;
};

struct odometer *odometer_new(void);
void odometer_free(struct odometer *odometer);

/* Whether the thread is short of words, and has not just been offered some. */
bool odometer_wants_words(struct odometer *odometer, uint32_t thread);
/* A word of 4 or 8 bytes that the thread stores to again and again. */
void odometer_offer(struct odometer *odometer, uint32_t thread, uint64_t address, uint8_t bytes);

/* While the thread is stopped, before and after it runs translated code. */
void odometer_start(struct odometer *odometer, uint32_t thread, pid_t tid, uint64_t cpu_ns);
/* `burst` is its number, or NO_INDEX for a window. */
void odometer_stop(struct odometer *odometer, uint32_t thread, pid_t tid, uint64_t cpu_ns,
                   uint32_t burst);

/* Gives each word that has mostly grown, for long enough to judge by. */
void odometer_visit(const struct odometer *odometer,
                    void (*visit)(void *context, const struct odometer_reading *), void *context);

#endif
