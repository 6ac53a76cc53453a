/* --interval: each thread's figures over time. */
#ifndef PA_COLLECT_THREADS_INTERVALS_H
#define PA_COLLECT_THREADS_INTERVALS_H

#include "pa-collect/threads/threads.h"

struct interval_row {
    uint32_t interval;
    struct followed_thread *part; /* a copy of the thread, with this interval's figures */
};

/* One thread's rows, in order of time. */
struct interval_series {
    struct interval_row *rows;
    size_t count;
    size_t first; /* the place of its first row among all threads' */
};

/* Starts as {.width_ns = W}; with a width of 0 it does nothing. */
struct intervals {
    uint64_t width_ns;
    uint64_t start_ns; /* the program's; 0 until it has started */
    uint32_t current;
    struct interval_series *threads; /* by number */
    size_t thread_count;
};

/* The interval that holds a reading of the clock. */
uint32_t intervals_at(const struct intervals *intervals, uint64_t time_ns);
/* From the program's start. Later intervals are wider, in the same way in every pass. */
uint64_t intervals_end_ns(const struct intervals *intervals, uint32_t interval);

/* Reads every thread if an interval has ended. Returns how soon it wants the next call. */
uint64_t intervals_update(struct intervals *intervals, const struct thread_table *table);
/* Once every thread has ended. A thread's rows then add up to its whole. */
void intervals_finish(struct intervals *intervals, const struct thread_table *table);
/* The place, among all rows, of the thread's row that covers an interval, or of its nearest. */
size_t intervals_place(const struct intervals *intervals, size_t thread, uint32_t interval);
void intervals_free(struct intervals *intervals);

#endif
