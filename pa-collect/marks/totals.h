/* What each region came to on each thread, read from the table once the pass is over. */
#ifndef PA_COLLECT_MARKS_TOTALS_H
#define PA_COLLECT_MARKS_TOTALS_H

#include "pa-collect/marks/catalogue.h"
#include "pa-collect/marks/service.h"

#define NO_REGION NO_INDEX /* the whole program */

struct wait_total {
    char *routine;
    enum engine_wait_kind kind;
    uint32_t size_class;
    uint64_t calls;
    uint64_t values[WAIT_VALUES];
    uint32_t shortest_ns; /* 0 if it is unknown */
};

struct region_total {
    uint32_t region; /* in the catalogue, or NO_REGION */
    const struct followed_thread *thread;
    uint64_t first_ns;
    uint64_t entries; /* the thread's own begins */
    struct table_spread spread;
    uint64_t *inclusive; /* both by enum table_value */
    uint64_t *exclusive; /* of the whole program: the sum of its regions' */
    uint64_t details[DETAIL_COUNT];
    bool lacks_details;
    bool lacks_counts;
    bool is_partial;
    bool is_whole_life; /* the region was open from before the thread's start until after its end */
    bool is_damaged;    /* of the whole program: some of the thread's records could not be read */
    uint32_t timed_waits; /* a bit for each kind */
    struct wait_total *waits;
    size_t wait_count;
    struct followed_thread *part; /* the thread as if it had lived only in the region */
};

/* Starts as {0}. */
struct region_totals {
    struct region_catalogue catalogue;
    struct region_total *items; /* each thread's whole, by number; then by region and thread */
    size_t count;
    bool has_waits;
};

/* Also gives the threads the OpenMP numbers and roles that the program told. */
void region_totals_read(struct region_totals *totals, const struct region_service *service,
                        const struct thread_table *threads, struct warnings *warnings);
void region_totals_free(struct region_totals *totals);
/* The kernel's part of `cpu_ns`, by the ticks among the thread's `values`; or NOT_COUNTED. */
uint64_t region_kernel_time(const struct followed_thread *thread, const uint64_t *values,
                            uint64_t cpu_ns);
/* Takes regions off a context until one has a total for the thread. Returns that total's place in
 * `items`, or NO_INDEX when there is no more. */
uint32_t region_totals_next(const struct region_totals *totals,
                            const struct region_service *service, table_offset *context,
                            size_t thread);

#endif
