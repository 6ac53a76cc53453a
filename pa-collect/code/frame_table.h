/* The `frames` table: a numbered row for each function and line that a stack passes through. */
#ifndef PA_COLLECT_CODE_FRAME_TABLE_H
#define PA_COLLECT_CODE_FRAME_TABLE_H

#include <stdio.h>

#include "pa-collect/code/object.h"

struct frame_table;

/* Writes the header now, and each row when it is first needed. */
struct frame_table *frame_table_new(FILE *file);
/* The rows of a place's function and then of the calls inlined there, with spaces between. The text
 * lasts as long as the table. */
const char *frame_table_numbers(struct frame_table *table, struct code_place place);
void frame_table_free(struct frame_table *table);

#endif
