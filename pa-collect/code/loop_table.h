/* The `loops` table: docs/run-folder.md. */
#ifndef PA_COLLECT_CODE_LOOP_TABLE_H
#define PA_COLLECT_CODE_LOOP_TABLE_H

#include <stdio.h>

#include "pa-collect/code/listing.h"

void loop_table_write(const struct code_listing *listing, FILE *table);

#endif
