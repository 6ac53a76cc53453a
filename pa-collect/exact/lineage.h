/* Whose counts each dump holds. Callgrind numbers a process's threads by the lowest number that is
 * free, and a forked child starts with a copy of its parent's counts. */
#ifndef PA_COLLECT_EXACT_LINEAGE_H
#define PA_COLLECT_EXACT_LINEAGE_H

#include "pa-collect/exact/dump.h"
#include "pa-collect/threads/threads.h"

struct dump_origin {
    struct dump_header header;
    uint32_t thread;     /* in the table; NO_INDEX if it cannot be told */
    uint32_t context;    /* the regions that were open; exact_regions_place() sets it */
    bool is_inherited;   /* a copy of another process's counts */
    bool precedes_exec;  /* so any other thread's counts are lost */
    bool is_forked_copy; /* the process has not executed a program of its own yet */
};

/* Fills in all but the headers, for every dump of a pass. Fails if counts are missing or mixed up.
 */
bool lineage_trace(struct dump_origin *origins, size_t count, const struct thread_table *table,
                   struct error *error);

#endif
