/* Which heap block or mapping a process had at an address and a time, from its block log. */
#ifndef PA_COLLECT_SAMPLE_HEAP_WATCH_H
#define PA_COLLECT_SAMPLE_HEAP_WATCH_H

#include "pa-collect/os/remote_memory.h"
#include "pa-collect/sample/block_list.h"
#include "pa-collect/sample/block_origins.h"
#include "pa-collect/threads/threads.h"

enum heap_answer {
    HEAP_NOTHING,
    HEAP_TOO_LATE, /* the process ended before its log could be read again */
    HEAP_BLOCK,    /* the first origin is the block's */
    HEAP_AMID,     /* it lies among blocks that were only sampled, and these are their origins */
};

struct heap_watch;

/* `own_code` is the folder of the preloaded library. All must outlive the watch. */
struct heap_watch *heap_watch_new(struct process_maps *maps, const char *own_code,
                                  struct block_origins *origins);
void heap_watch_free(struct heap_watch *watch);

/* Where a process's heap is no longer watched, a block can keep its name only if the watch hears of
 * all that is mapped afterwards. The first of these promises that. */
void heap_watch_hear_mappings(struct heap_watch *watch);
void heap_watch_take_mapping(struct heap_watch *watch, const struct followed_thread *thread,
                             uint64_t time_ns, struct remote_span span);
/* Whether some process allocated too fast to be watched to its end. */
bool heap_watch_was_overrun(const struct heap_watch *watch);

/* Times must come roughly in order. An origin that there is not is NO_INDEX. */
enum heap_answer heap_watch_find(struct heap_watch *watch, const struct followed_thread *thread,
                                 uint64_t time_ns, uint64_t address, uint32_t origins[NEIGHBOURS]);

#endif
