#include "pa-collect/code/lines.h"

#ifdef HAVE_LIBDW

/* Not libdwfl, whose search for debug files may ask a debuginfod server. */
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <stdlib.h>

#include "core/util/memory.h"
#include "core/util/names.h"
#include "core/util/text.h"
#include "pa-collect/code/line_scopes.h"
#include "pa-collect/code/symbol_names.h"

enum { DEEPEST_SCOPE = 256 };

struct scope_range {
    uint64_t start;
    uint64_t end;
    Dwarf_Die scope;
    size_t unit;
};

struct scope_ranges {
    struct scope_range *items;
    size_t count;
};

struct unit {
    Dwarf_Die root;
    Dwarf_Die contents; /* differs from the root after -gsplit-dwarf */
    bool is_indexed;
    struct scope_ranges functions;
};

struct line_table {
    Dwarf *dwarf;
    struct unit *units;
    size_t unit_count;
    struct scope_ranges unit_ranges; /* clang writes no .debug_aranges, so we index them */
    struct names texts;
};

const char *code_lines_obstacle(void)
{
    return NULL;
}

static void add_ranges(struct scope_ranges *ranges, Dwarf_Die *scope, size_t unit)
{
    Dwarf_Addr base, start, end;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(scope, at, &base, &start, &end)) > 0;)
        if (start > 1 && start < end) /* code that the linker dropped is left at 0 or 1 */
            *APPEND(ranges->items, ranges->count) = (struct scope_range){start, end, *scope, unit};
}

static int compare_starts(const void *left, const void *right)
{
    return COMPARE(((const struct scope_range *)left)->start,
                   ((const struct scope_range *)right)->start);
}

static int compare_to_range(const void *key, const void *item)
{
    const uint64_t address = *(const uint64_t *)key;
    const struct scope_range *range = item;
    return address < range->start ? -1 : address >= range->end;
}

static void sort_ranges(const struct scope_ranges *ranges)
{
    if (ranges->count > 0)
        qsort(ranges->items, ranges->count, sizeof *ranges->items, compare_starts);
}

static const struct scope_range *find_range(const struct scope_ranges *ranges, uint64_t address)
{
    if (ranges->count == 0)
        return NULL;
    return bsearch(&address, ranges->items, ranges->count, sizeof *ranges->items, compare_to_range);
}

struct line_table *line_table_open(struct elf_image *image)
{
    if (!image || image->descriptor < 0)
        return NULL;
    struct line_table *table = allocate(1, sizeof *table);
    Dwarf *dwarf = table->dwarf = dwarf_begin_elf(image->elf, DWARF_C_READ, NULL);
    Dwarf_Die root, split;
    uint8_t type;
    for (Dwarf_CU *at = NULL; dwarf_get_units(dwarf, at, &at, NULL, &type, &root, &split) == 0;) {
        if (type != DW_UT_compile && type != DW_UT_skeleton)
            continue;
        add_ranges(&table->unit_ranges, &root, table->unit_count);
        *APPEND(table->units, table->unit_count) =
            (struct unit){.root = root, .contents = split.addr ? split : root};
    }
    sort_ranges(&table->unit_ranges);
    if (table->unit_ranges.count > 0 && elf_image_is_unchanged(image))
        return table;
    line_table_close(table);
    return NULL;
}

void line_table_close(struct line_table *table)
{
    if (!table)
        return;
    for (size_t i = 0; i < table->unit_count; i++)
        free(table->units[i].functions.items);
    free(table->units);
    free(table->unit_ranges.items);
    names_free(&table->texts);
    dwarf_end(table->dwarf);
    free(table);
}

static struct unit *find_unit(const struct line_table *table, uint64_t address)
{
    const struct scope_range *range = table ? find_range(&table->unit_ranges, address) : NULL;
    return range ? &table->units[range->unit] : NULL;
}

/* An OpenMP region or a lambda is described inside a function whose code does not contain it, so
 * the whole tree is searched. dwarf_getscopes() misses those. */
static void index_functions(struct unit *unit, Dwarf_Die *parent, int depth)
{
    Dwarf_Die child;
    if (depth > DEEPEST_SCOPE || dwarf_child(parent, &child) != 0)
        return;
    do {
        if (dwarf_tag(&child) == DW_TAG_subprogram)
            add_ranges(&unit->functions, &child, 0);
        index_functions(unit, &child, depth + 1);
    } while (dwarf_siblingof(&child, &child) == 0);
}

/* The inlined calls that hold an address, outermost first. */
struct calls {
    Dwarf_Die *items;
    size_t count;
};

static void find_calls(Dwarf_Die *scope, uint64_t address, struct calls *calls, int depth)
{
    Dwarf_Die child;
    if (depth > DEEPEST_SCOPE || dwarf_child(scope, &child) != 0)
        return;
    do {
        const int tag = dwarf_tag(&child);
        const bool is_call = tag == DW_TAG_inlined_subroutine && dwarf_haspc(&child, address) > 0;
        if (is_call)
            *APPEND(calls->items, calls->count) = child;
        if (is_call || tag == DW_TAG_lexical_block)
            find_calls(&child, address, calls, depth + 1);
    } while (dwarf_siblingof(&child, &child) == 0);
}

static const char *text_attribute(Dwarf_Die *scope, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(scope, name, &attribute));
}

/* Takes over `text`. */
static const char *keep(struct line_table *table, char *text)
{
    const uint32_t index = names_add(&table->texts, text);
    free(text);
    return table->texts.items[index];
}

static bool is_fortran_unit(struct unit *unit)
{
    const int language = dwarf_srclang(&unit->contents);
    return language == DW_LANG_Fortran77 || language == DW_LANG_Fortran90 ||
           language == DW_LANG_Fortran95 || language == DW_LANG_Fortran03 ||
           language == DW_LANG_Fortran08;
}

/* The caller frees the items. */
static struct calls calls_at(struct unit *unit, uint64_t address)
{
    if (!unit->is_indexed) {
        index_functions(unit, &unit->contents, 0);
        sort_ranges(&unit->functions);
        unit->is_indexed = true;
    }
    struct calls calls = {0};
    const struct scope_range *range = find_range(&unit->functions, address);
    if (range) {
        Dwarf_Die function = range->scope;
        find_calls(&function, address, &calls, 0);
    }
    return calls;
}

static const char *called_name(struct line_table *table, struct unit *unit, Dwarf_Die *call)
{
    const char *linkage_name = text_attribute(call, DW_AT_linkage_name);
    return linkage_name ? keep(table, symbol_readable(linkage_name, is_fortran_unit(unit)))
                        : text_attribute(call, DW_AT_name);
}

static const char *whole_path(struct line_table *table, struct unit *unit, const char *file)
{
    const char *folder = text_attribute(&unit->root, DW_AT_comp_dir);
    return file[0] != '/' && folder && folder[0] == '/'
               ? keep(table, format_text("%s/%s", folder, file))
               : file;
}

bool line_table_find(struct line_table *table, uint64_t address, bool with_inlined,
                     struct code_line *line)
{
    struct unit *unit = find_unit(table, address);
    Dwarf_Line *row = unit ? dwarf_getsrc_die(&unit->root, address) : NULL;
    const char *file = row ? dwarf_linesrc(row, NULL, NULL) : NULL;
    int number = 0;
    if (!file || dwarf_lineno(row, &number) != 0 || number <= 0)
        return false;
    int column = 0;
    dwarf_linecol(row, &column);
    *line =
        (struct code_line){whole_path(table, unit, file), (uint32_t)number, NULL, (uint32_t)column};
    const struct calls calls = with_inlined ? calls_at(unit, address) : (struct calls){0};
    if (calls.count)
        line->inlined = called_name(table, unit, &calls.items[calls.count - 1]);
    free(calls.items);
    return true;
}

static bool find_call_site(struct line_table *table, struct unit *unit, Dwarf_Die *call,
                           struct code_line *line)
{
    Dwarf_Attribute attribute;
    Dwarf_Word index, number;
    Dwarf_Files *files;
    if (dwarf_formudata(dwarf_attr(call, DW_AT_call_file, &attribute), &index) != 0 ||
        dwarf_formudata(dwarf_attr(call, DW_AT_call_line, &attribute), &number) != 0 || !number ||
        dwarf_getsrcfiles(&unit->contents, &files, NULL) != 0)
        return false;
    const char *file = dwarf_filesrc(files, index, NULL, NULL);
    line->file = file ? whole_path(table, unit, file) : NULL;
    line->line = (uint32_t)number;
    line->column = dwarf_formudata(dwarf_attr(call, DW_AT_call_column, &attribute), &number) == 0
                       ? (uint32_t)number
                       : 0;
    return file != NULL;
}

struct line_stack line_table_stack(struct line_table *table, uint64_t address)
{
    struct unit *unit = find_unit(table, address);
    struct code_line own;
    if (!unit || !line_table_find(table, address, false, &own))
        return (struct line_stack){0};
    const struct calls calls = calls_at(unit, address);
    struct line_stack stack = {allocate(calls.count + 1, sizeof *stack.frames), calls.count + 1};
    stack.frames[calls.count] = own;
    for (size_t i = 0; i < calls.count; i++) {
        if (!find_call_site(table, unit, &calls.items[i], &stack.frames[i]))
            stack.count = 0;
        stack.frames[i + 1].inlined = called_name(table, unit, &calls.items[i]);
    }
    free(calls.items);
    return stack;
}

bool line_table_is_fortran(struct line_table *table, uint64_t address, bool if_unknown)
{
    struct unit *unit = find_unit(table, address);
    return unit ? is_fortran_unit(unit) : if_unknown;
}

bool line_table_unit(struct line_table *table, uint64_t address, struct code_unit *found)
{
    struct unit *unit = find_unit(table, address);
    const char *name = unit ? text_attribute(&unit->contents, DW_AT_name) : NULL;
    if (!name)
        return false;
    const char *folder = text_attribute(&unit->root, DW_AT_comp_dir);
    const char *producer = text_attribute(&unit->contents, DW_AT_producer);
    *found = (struct code_unit){whole_path(table, unit, name), folder ? folder : "",
                                producer ? producer : ""};
    return true;
}

bool line_table_scope(struct line_table *table, uint64_t address, size_t depth, Dwarf_Die *scope)
{
    struct unit *unit = find_unit(table, address);
    if (!unit)
        return false;
    const struct calls calls = calls_at(unit, address);
    const struct scope_range *function = find_range(&unit->functions, address);
    const bool is_found = function && depth <= calls.count;
    if (is_found)
        *scope = depth ? calls.items[depth - 1] : function->scope;
    free(calls.items);
    return is_found;
}

bool line_table_nth_unit(struct line_table *table, size_t number, Dwarf_Die *unit)
{
    if (table && number < table->unit_count)
        *unit = table->units[number].contents;
    return table && number < table->unit_count;
}

bool line_table_unit_at(struct line_table *table, uint64_t address, Dwarf_Die *unit)
{
    const struct unit *found = find_unit(table, address);
    return found && line_table_nth_unit(table, (size_t)(found - table->units), unit);
}

/* Not dwarf_decl_file(), which knows no file number 0. */
bool line_table_declaration(struct line_table *table, Dwarf_Die *entry, struct code_line *line)
{
    Dwarf_Attribute attribute;
    Dwarf_Word index;
    Dwarf_Files *files;
    struct unit unit = {0};
    int number, column = 0;
    if (dwarf_formudata(dwarf_attr_integrate(entry, DW_AT_decl_file, &attribute), &index) != 0 ||
        dwarf_decl_line(entry, &number) != 0 ||
        !dwarf_cu_die(attribute.cu, &unit.root, NULL, NULL, NULL, NULL, NULL, NULL) ||
        dwarf_getsrcfiles(&unit.root, &files, NULL) != 0)
        return false;
    const char *file = dwarf_filesrc(files, index, NULL, NULL);
    dwarf_decl_column(entry, &column);
    if (file)
        *line = (struct code_line){whole_path(table, &unit, file), (uint32_t)number, NULL,
                                   (uint32_t)column};
    return file != NULL;
}

#else

const char *code_lines_obstacle(void)
{
    return "pa-collect was built without libdw; install libdw-dev (Fedora, RHEL: elfutils-devel) "
           "and run make again";
}

struct line_table *line_table_open(struct elf_image *image)
{
    (void)image;
    return NULL;
}

bool line_table_find(struct line_table *table, uint64_t address, bool with_inlined,
                     struct code_line *line)
{
    (void)table, (void)address, (void)with_inlined, (void)line;
    return false;
}

struct line_stack line_table_stack(struct line_table *table, uint64_t address)
{
    (void)table, (void)address;
    return (struct line_stack){0};
}

bool line_table_is_fortran(struct line_table *table, uint64_t address, bool if_unknown)
{
    (void)table, (void)address;
    return if_unknown;
}

bool line_table_unit(struct line_table *table, uint64_t address, struct code_unit *found)
{
    (void)table, (void)address, (void)found;
    return false;
}

void line_table_close(struct line_table *table)
{
    (void)table;
}

#endif
