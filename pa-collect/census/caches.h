/* Simulated caches: least recently used, write-back, with no prefetcher and no coherence. */
#ifndef PA_COLLECT_CENSUS_CACHES_H
#define PA_COLLECT_CENSUS_CACHES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum cache_kind { CACHE_L1I, CACHE_L1D, CACHE_L2, CACHE_L3, CACHE_COUNT };

struct cache_shape {
    uint64_t bytes; /* 0 if the machine lacks this level */
    uint64_t ways;
    uint64_t line_bytes;
    uint64_t copies; /* in the machine */
};

/* False if the kernel does not describe the first two levels. */
bool cache_shapes_read(struct cache_shape shapes[CACHE_COUNT]);

struct cache {
    uint64_t *lines; /* each set's, latest first: twice the line's number, plus 1 if it is dirty */
    uint64_t sets;
    uint64_t ways;
};

void cache_init(struct cache *cache, const struct cache_shape *shape);
void cache_free(struct cache *cache);
/* In each run of `period` sets, makes number `to` hold the lines beside those of number `from`. */
void cache_copy_sets(struct cache *cache, uint64_t period, uint64_t from, uint64_t to);
/* True on a hit. A miss puts the line in, and gives the dirty line that it displaced, or 0. */
static inline bool cache_access(struct cache *cache, uint64_t line, bool dirties,
                                uint64_t *written_back)
{
    const uint64_t mask = cache->sets - 1;
    uint64_t *set =
        cache->lines + (cache->sets & mask ? line % cache->sets : line & mask) * cache->ways;
    uint64_t moved = 2 * line + dirties;
    *written_back = 0;
    if (set[0] / 2 == line) {
        set[0] |= dirties;
        return true;
    }
    for (uint64_t way = 0; way < cache->ways; way++) {
        const uint64_t found = set[way];
        set[way] = moved;
        if (found / 2 == line) {
            set[0] |= found & 1;
            return true;
        }
        moved = found;
    }
    *written_back = moved & 1 ? moved / 2 : 0;
    return false;
}

#endif
