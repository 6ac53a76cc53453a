/* Vectors that several formulas may need, of which the longest unused are dropped. */
#ifndef REPORT_ANALYSE_EVALUATE_VECTOR_CACHE_H
#define REPORT_ANALYSE_EVALUATE_VECTOR_CACHE_H

#include <glib.h>

#include "pa-report/analyse/evaluate/vector.h"

/* Starts as {0}. */
struct vector_cache {
    GHashTable *entries;
    GQueue by_use;
    size_t bytes;
};

/* A new reference, or NULL. */
struct vector *vector_cache_find(struct vector_cache *cache, uint64_t key);
/* Keeps a reference of its own, and returns the vector. */
struct vector *vector_cache_add(struct vector_cache *cache, uint64_t key, struct vector *vector);
void vector_cache_trim(struct vector_cache *cache, size_t most_bytes);
void vector_cache_free(struct vector_cache *cache);

#endif
