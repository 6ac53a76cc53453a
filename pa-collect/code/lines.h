/* Source lines and inlined functions, from DWARF. */
#ifndef PA_COLLECT_CODE_LINES_H
#define PA_COLLECT_CODE_LINES_H

#include "pa-collect/code/image.h"
#include "pa-collect/code/object.h"

struct line_table;

/* NULL if the image is, or has no debug information, or libdw is missing. The other functions
 * accept that. */
struct line_table *line_table_open(struct elf_image *image);
bool line_table_find(struct line_table *table, uint64_t address, bool with_inlined,
                     struct code_line *line);

struct line_stack line_table_stack(struct line_table *table, uint64_t address);
bool line_table_unit(struct line_table *table, uint64_t address, struct code_unit *found);
bool line_table_is_fortran(struct line_table *table, uint64_t address, bool if_unknown);
void line_table_close(struct line_table *table);

#endif
