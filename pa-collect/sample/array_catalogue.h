/* The named arrays of a pass, and their table: docs/run-folder.md. */
#ifndef PA_COLLECT_SAMPLE_ARRAY_CATALOGUE_H
#define PA_COLLECT_SAMPLE_ARRAY_CATALOGUE_H

#include <stdio.h>

#include "core/counts/profile.h"
#include "pa-collect/code/object.h"

/* Texts may be NULL. */
struct named_array {
    enum array_kind kind;
    const char *name;
    const char *function;
    struct code_line line;
    uint64_t bytes;
    uint64_t blocks;
    uint64_t touched_bytes; /* of the cache lines that are used; 0 if unknown */
};

/* Starts as {0}. */
struct array_catalogue {
    struct names keys;
    struct named_array *items;
    struct names texts;
    struct number_set listed; /* the items that have a row, numbered like the rows */
};

/* Finds or adds it, with copies of its texts. Its kind may change later. */
uint32_t array_catalogue_add(struct array_catalogue *catalogue, struct named_array array);
/* Gives it a row in the table. Returns that row's number. */
uint32_t array_catalogue_list(struct array_catalogue *catalogue, uint32_t array);
void array_catalogue_write(const struct array_catalogue *catalogue, FILE *file);
void array_catalogue_free(struct array_catalogue *catalogue);

#endif
