/* Copies of some pages of a process, to tell later whether they have changed. */
#ifndef PA_COLLECT_OS_PAGE_COPIES_H
#define PA_COLLECT_OS_PAGE_COPIES_H

#include <stdbool.h>
#include <sys/types.h>

#include "pa-collect/os/index_map.h"
#include "pa-collect/os/remote_memory.h"

/* Starts as {0}. */
struct page_copies {
    struct remote_span *spans;
    struct copied_page *pages;
    size_t count;
    struct index_map places;
};

/* Copies the pages of a range, unless that is done. False if the copies lack these bytes there. */
bool page_copies_add(struct page_copies *copies, pid_t tid, uint64_t address, const uint8_t *bytes,
                     size_t length);
/* Whether the process still has every one. */
bool page_copies_hold(const struct page_copies *copies, pid_t tid);
/* Leaves it empty. */
void page_copies_free(struct page_copies *copies);

#endif
