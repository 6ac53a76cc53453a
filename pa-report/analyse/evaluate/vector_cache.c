#include "pa-report/analyse/evaluate/vector_cache.h"

#include <stdlib.h>

struct cached_vector {
    uint64_t key;
    struct vector *vector;
    GList link; /* in the cache's `by_use`, unless the vector is uniform */
};

static size_t bytes_of(const struct vector *vector)
{
    const struct deviations *deviations = vector->deviations;
    return vector->row_count * (VALUE_BYTES + (deviations ? deviations->count * sizeof(float) : 0));
}

static void free_entry(void *entry)
{
    vector_drop(((struct cached_vector *)entry)->vector);
    free(entry);
}

struct vector *vector_cache_find(struct vector_cache *cache, uint64_t key)
{
    struct cached_vector *entry = cache->entries ? g_hash_table_lookup(cache->entries, &key) : NULL;
    if (entry && entry->vector->row_count) {
        g_queue_unlink(&cache->by_use, &entry->link);
        g_queue_push_tail_link(&cache->by_use, &entry->link);
    }
    return entry ? vector_keep(entry->vector) : NULL;
}

struct vector *vector_cache_add(struct vector_cache *cache, uint64_t key, struct vector *vector)
{
    if (!cache->entries)
        cache->entries = g_hash_table_new_full(g_int64_hash, g_int64_equal, free_entry, NULL);
    struct cached_vector *entry = allocate(1, sizeof *entry);
    *entry = (struct cached_vector){key, vector_keep(vector), {.data = entry}};
    g_hash_table_add(cache->entries, entry);
    if (vector->row_count)
        g_queue_push_tail_link(&cache->by_use, &entry->link);
    cache->bytes += bytes_of(vector);
    return vector;
}

void vector_cache_trim(struct vector_cache *cache, size_t most_bytes)
{
    while (cache->bytes > most_bytes && cache->by_use.head) {
        struct cached_vector *oldest = g_queue_pop_head_link(&cache->by_use)->data;
        cache->bytes -= bytes_of(oldest->vector);
        g_hash_table_remove(cache->entries, oldest);
    }
}

void vector_cache_free(struct vector_cache *cache)
{
    if (cache->entries)
        g_hash_table_destroy(cache->entries);
    *cache = (struct vector_cache){0};
}
