#include "pa-report/analyse/evaluate/vector_cache.h"

#include <stdlib.h>
#include <string.h>

struct cached_vector {
    uint64_t key;
    uint64_t used;
    struct vector *vector;
};

static size_t place_of(const struct vector_cache *cache, uint64_t key)
{
    size_t low = 0;
    for (size_t high = cache->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (cache->entries[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static size_t bytes_of(const struct vector *vector)
{
    const struct deviations *deviations = vector->deviations;
    return vector->row_count * (VALUE_BYTES + (deviations ? deviations->count * sizeof(float) : 0));
}

struct vector *vector_cache_find(struct vector_cache *cache, uint64_t key)
{
    const size_t place = place_of(cache, key);
    if (place == cache->count || cache->entries[place].key != key)
        return NULL;
    cache->entries[place].used = ++cache->clock;
    return vector_keep(cache->entries[place].vector);
}

struct vector *vector_cache_add(struct vector_cache *cache, uint64_t key, struct vector *vector)
{
    if (cache->count == cache->capacity) {
        cache->capacity = 2 * cache->capacity + 1;
        cache->entries = reallocate(cache->entries, cache->capacity, sizeof *cache->entries);
    }
    const size_t place = place_of(cache, key);
    memmove(&cache->entries[place + 1], &cache->entries[place],
            (cache->count++ - place) * sizeof *cache->entries);
    cache->entries[place] = (struct cached_vector){key, ++cache->clock, vector_keep(vector)};
    cache->bytes += bytes_of(vector);
    return vector;
}

void vector_cache_trim(struct vector_cache *cache, size_t most_bytes)
{
    while (cache->bytes > most_bytes) {
        struct cached_vector *end = cache->entries + cache->count;
        struct cached_vector *oldest = NULL;
        for (struct cached_vector *entry = cache->entries; entry < end; entry++)
            if (entry->vector->row_count && (!oldest || entry->used < oldest->used))
                oldest = entry;
        if (!oldest)
            return;
        cache->bytes -= bytes_of(oldest->vector);
        vector_drop(oldest->vector);
        memmove(oldest, oldest + 1, (size_t)(end - oldest - 1) * sizeof *oldest);
        cache->count--;
    }
}

void vector_cache_free(struct vector_cache *cache)
{
    for (size_t i = 0; i < cache->count; i++)
        vector_drop(cache->entries[i].vector);
    free(cache->entries);
    *cache = (struct vector_cache){0};
}
