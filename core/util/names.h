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
    uint32_t *slots;
    size_t slot_count;
};

/* The name's number, or NO_INDEX. */
uint32_t names_find(const struct names *names, const char *name);
/* The name's number, which is the old count if it was not there yet. */
uint32_t names_add(struct names *names, const char *name);
void names_free(struct names *names);

/* FNV-1a. Start with HASH_START, and pass the result back in to continue. */
#define HASH_START UINT64_C(0xcbf29ce484222325)
uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t length);

#endif
