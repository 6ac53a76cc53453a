/* The `source` table: the text around the lines that were hot. */
#ifndef PA_COLLECT_CODE_SOURCE_TABLE_H
#define PA_COLLECT_CODE_SOURCE_TABLE_H

#include <stdio.h>

#include "core/util/names.h"
#include "pa-collect/code/object.h"
#include "pa-collect/os/message.h"

struct wanted_line {
    const char *file;
    uint32_t line;
    const struct code_object *object; /* what was compiled from it */
};

/* Sorts `lines`. Returns the number of rows. Each of `moves`, which may be NULL, is OLD=NEW: what
 * was compiled in the folder OLD is now in NEW. */
uint64_t source_table_write(struct wanted_line *lines, size_t count, const struct names *moves,
                            FILE *table, struct warnings *warnings);

#endif
