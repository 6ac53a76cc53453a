/* A set of strings, each with a number: 0, 1, 2... in the order they were added. */
#ifndef CORE_UTIL_NAMES_H
#define CORE_UTIL_NAMES_H

#include <stddef.h>
#include <stdint.h>

#define NO_INDEX UINT32_MAX

/* Starts as {0}. It owns copies of the strings, which keep their addresses. */
struct names {
    char **items;
    uint32_t count;
    uint32_t last; /* what names_add() last gave */
    uint32_t *slots;
    size_t slot_count;
};

/* The name's number, or NO_INDEX. */
uint32_t names_find(const struct names *names, const char *name);
/* The name's number, which is the old count if it was not there yet. */
uint32_t names_add(struct names *names, const char *name);
/* The same for a name that no NUL ends. */
uint32_t names_add_bytes(struct names *names, const char *name, size_t length);
void names_free(struct names *names);

/* A number for each name. Starts as {0}. */
struct name_map {
    struct names keys;
    uint32_t *values;
};

/* The name's value, which is 0 at first. The address holds until the next name is added. */
uint32_t *name_map_at(struct name_map *map, const char *name);
void name_map_free(struct name_map *map);

/* FNV-1a. Start with HASH_START, and pass the result back in to continue. */
#define HASH_START UINT64_C(0xcbf29ce484222325)
uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t length);

#endif
