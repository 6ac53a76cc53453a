/* What variables.c needs of a line table. Only a build with libdw has it. */
#ifndef PA_COLLECT_CODE_LINE_SCOPES_H
#define PA_COLLECT_CODE_LINE_SCOPES_H
#ifdef HAVE_LIBDW

#include <elfutils/libdw.h>

#include "pa-collect/code/lines.h"

/* The function that holds an address at depth 0, or the inlined call that lies so deep in it. */
bool line_table_scope(struct line_table *table, uint64_t address, size_t depth, Dwarf_Die *scope);
bool line_table_unit_at(struct line_table *table, uint64_t address, Dwarf_Die *unit);
/* False after the last. */
bool line_table_nth_unit(struct line_table *table, size_t number, Dwarf_Die *unit);
/* Where a variable or a function is declared. */
bool line_table_declaration(struct line_table *table, Dwarf_Die *entry, struct code_line *line);

#endif
#endif
