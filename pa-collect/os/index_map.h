/* From 64-bit keys to places in an array. */
#ifndef PA_COLLECT_OS_INDEX_MAP_H
#define PA_COLLECT_OS_INDEX_MAP_H

#include "core/util/names.h"

/* Starts as {0}. */
struct index_map {
    struct index_slot *slots;
    size_t capacity;
    size_t count;
};

/* NO_INDEX if the key is not there. */
uint32_t index_map_find(const struct index_map *map, uint64_t key);
/* The key's index, which becomes `fresh` if it had none. */
uint32_t index_map_add(struct index_map *map, uint64_t key, size_t fresh);
void index_map_free(struct index_map *map);

#endif
