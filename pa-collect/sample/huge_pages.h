/* How much memory went into huge pages while the program ran. The figure is the machine's, since a
 * process's own costs a walk of all its page tables. So it is a bound from above. */
#ifndef PA_COLLECT_SAMPLE_HUGE_PAGES_H
#define PA_COLLECT_SAMPLE_HUGE_PAGES_H

#include <stdbool.h>
#include <stdint.h>

struct huge_pages {
    uint64_t bytes_before;
    uint64_t most_bytes; /* beyond those */
    uint64_t due_ns;
};

/* A program that `is_running` may own those that are there already. */
struct huge_pages huge_pages_start(bool is_running);
/* Returns the time until the next look. */
uint64_t huge_pages_poll(struct huge_pages *pages);
/* Transparent ones and hugetlb's, from the text of /proc/meminfo. */
uint64_t huge_pages_bytes_in(const char *meminfo);

#endif
