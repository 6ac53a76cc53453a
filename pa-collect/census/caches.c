#include "pa-collect/census/caches.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/util/memory.h"
#include "core/util/text.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/kernel_file.h"

#define CACHE_FILE "/sys/devices/system/cpu/cpu0/cache/index%u/%s"

static uint64_t read_fact(unsigned index, const char *name)
{
    char text[32];
    char *unit;
    if (!kernel_file_read(text, sizeof text, CACHE_FILE, index, name))
        return 0;
    const uint64_t number = strtoull(text, &unit, 10);
    return *unit == 'K' ? number * 1024 : number;
}

static uint64_t count_copies(unsigned index)
{
    char path[128];
    snprintf(path, sizeof path, CACHE_FILE, index, "shared_cpu_list");
    size_t sharers = 0;
    free(kernel_file_cpu_list(path, &sharers));
    return amount_max(1, (uint64_t)sysconf(_SC_NPROCESSORS_ONLN) / amount_max(sharers, 1));
}

bool cache_shapes_read(struct cache_shape shapes[CACHE_COUNT])
{
    memset(shapes, 0, CACHE_COUNT * sizeof *shapes);
    char type[32];
    for (unsigned i = 0; kernel_file_read(type, sizeof type, CACHE_FILE, i, "type"); i++) {
        const struct cache_shape shape = {read_fact(i, "size"),
                                          read_fact(i, "ways_of_associativity"),
                                          read_fact(i, "coherency_line_size"), count_copies(i)};
        const uint64_t level = starts_with(type, "Instruction") ? CACHE_L1I : read_fact(i, "level");
        if (level < CACHE_COUNT && shape.ways && shape.line_bytes &&
            shape.bytes >= shape.ways * shape.line_bytes)
            shapes[level] = shape;
    }
    return shapes[CACHE_L1I].bytes && shapes[CACHE_L1D].bytes && shapes[CACHE_L2].bytes;
}

void cache_init(struct cache *cache, const struct cache_shape *shape)
{
    cache->ways = shape->ways;
    cache->sets = shape->bytes / shape->line_bytes / shape->ways;
    cache->lines = allocate(cache->sets * cache->ways, sizeof *cache->lines);
}

void cache_free(struct cache *cache)
{
    free(cache->lines);
}

void cache_copy_sets(struct cache *cache, uint64_t period, uint64_t from, uint64_t to)
{
    for (uint64_t first = 0; first < cache->sets; first += period)
        for (uint64_t way = 0; way < cache->ways; way++) {
            const uint64_t held = cache->lines[(first + from) * cache->ways + way];
            cache->lines[(first + to) * cache->ways + way] = held ? held + 2 * (to - from) : 0;
        }
}
