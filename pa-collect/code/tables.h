/* The `code` and `source` tables, which let the report annotate hot spots without the program. */
#ifndef PA_COLLECT_CODE_TABLES_H
#define PA_COLLECT_CODE_TABLES_H

#include <stdio.h>

#include "core/util/names.h"
#include "pa-collect/code/listing.h"
#include "pa-collect/os/message.h"

/* An address may come more than once. */
struct code_spot {
    struct code_object *object;
    uint64_t address;
    double samples;
};

struct code_table_rows {
    uint64_t code;
    uint64_t source;
};

/* Writes both tables, each with its header line, and warns of source files that were left out
 * because they are newer than their program. `source` may be NULL, and no source is then read. */
struct code_table_rows code_tables_write(const struct code_spot *spots, size_t count,
                                         const struct code_listing *listing, FILE *code,
                                         FILE *source, const struct names *source_moves,
                                         struct warnings *warnings);

#endif
