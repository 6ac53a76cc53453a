#include "pa-collect/code/variables.h"

#ifdef HAVE_LIBDW

#include <dwarf.h>
#include <stdlib.h>

#include "core/util/memory.h"
#include "core/util/text.h"
#include "pa-collect/code/frame_rules.h"
#include "pa-collect/code/line_scopes.h"
#include "pa-collect/code/pointer_flow.h"

/* Reading every unit of a large program would take seconds. */
enum { DEEPEST_SCOPE = 32, MOST_SEARCHED_UNITS = 24, SMALLEST_ARRAY_BYTES = 128 };

struct entries {
    Dwarf_Die *items;
    size_t count;
};

/* The variables of a scope, and of those of its blocks that hold the address. */
static void add_variables(struct entries *found, Dwarf_Die *scope, uint64_t address, int depth)
{
    Dwarf_Die child;
    if (depth > DEEPEST_SCOPE || dwarf_child(scope, &child) != 0)
        return;
    do {
        const int tag = dwarf_tag(&child);
        if (tag == DW_TAG_variable && dwarf_diename(&child))
            *APPEND(found->items, found->count) = child;
        else if (tag == DW_TAG_namespace ||
                 (tag == DW_TAG_lexical_block && dwarf_haspc(&child, address) > 0))
            add_variables(found, &child, address, depth + 1);
    } while (dwarf_siblingof(&child, &child) == 0);
}

static bool find_scope(struct code_place place, size_t depth, Dwarf_Die *scope)
{
    return line_table_scope(code_object_lines(place.object), place.address, depth, scope);
}

/* Without typedefs and qualifiers. Returns its tag, or 0. */
static int find_type(Dwarf_Die *entry, Dwarf_Die *type)
{
    Dwarf_Attribute attribute;
    return dwarf_formref_die(dwarf_attr_integrate(entry, DW_AT_type, &attribute), type) &&
                   dwarf_peel_type(type, type) == 0
               ? dwarf_tag(type)
               : 0;
}

static bool is_aggregate(int tag)
{
    return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_array_type;
}

enum call_result variables_result_of_caller(const struct source_call *call)
{
    Dwarf_Die scope, type, target;
    if (!find_scope(call->place, call->depth, &scope))
        return RESULT_UNKNOWN;
    if (find_type(&scope, &type) != DW_TAG_pointer_type)
        return RESULT_OTHER;
    return find_type(&type, &target) ? RESULT_POINTER : RESULT_VOID_POINTER;
}

static bool locate(Dwarf_Die *entry, unsigned name, uint64_t address, Dwarf_Op **steps,
                   size_t *count)
{
    Dwarf_Attribute attribute;
    return dwarf_attr(entry, name, &attribute) &&
           dwarf_getlocation_addr(&attribute, address, steps, count, 1) == 1 && *count > 0;
}

static uint8_t register_of(unsigned dwarf_number)
{
    static const uint8_t in_sample[SAMPLED_REGISTERS] = {0, 3, 2,  1,  4,  5,  6,  7,
                                                         8, 9, 10, 11, 12, 13, 14, 15};
    return dwarf_number < SAMPLED_REGISTERS ? in_sample[dwarf_number] : NO_REGISTER;
}

static bool read_nothing(void *context, uint64_t address, uint64_t *word)
{
    (void)context;
    (void)address;
    *word = 0;
    return true;
}

/* The call frame's address as a register and an offset: a step with two values far apart shows
 * which of them it follows. */
static bool find_call_frame(struct code_place place, struct memory_operand *frame)
{
    const uint64_t stack = UINT64_C(1) << 40, base = UINT64_C(1) << 44;
    struct frame_registers registers = frame_registers_of_place(place.address, stack);
    registers.values[FRAME_POINTER] = base;
    registers.known |= UINT64_C(1) << FRAME_POINTER;
    if (frame_rules_step(code_object_frame_rules(place.object), place.address,
                         &(struct stack_memory){read_nothing, NULL}, &registers) != STEP_MADE)
        return false;
    const uint64_t address = registers.values[FRAME_STACK_POINTER];
    frame->base = address >= base ? SAMPLED_FRAME_POINTER : SAMPLED_STACK_POINTER;
    frame->offset = (int64_t)(address - (address >= base ? base : stack));
    return address >= stack;
}

static bool find_frame_base(struct code_place place, struct memory_operand *frame)
{
    Dwarf_Die function;
    Dwarf_Op *steps;
    size_t count;
    if (!find_scope(place, 0, &function) ||
        !locate(&function, DW_AT_frame_base, place.address, &steps, &count) || count != 1)
        return false;
    if (steps->atom == DW_OP_call_frame_cfa)
        return find_call_frame(place, frame);
    *frame = (struct memory_operand){.base = register_of((unsigned)steps->atom - DW_OP_reg0)};
    return frame->base != NO_REGISTER;
}

/* Whether the step names a place in the stack frame. */
static bool find_in_frame(struct code_place place, const Dwarf_Op *step,
                          struct memory_operand *word)
{
    *word = (struct memory_operand){.base = register_of((unsigned)step->atom - DW_OP_breg0)};
    if (step->atom == DW_OP_fbreg && !find_frame_base(place, word))
        return false;
    word->offset = (int64_t)((uint64_t)word->offset + step->number);
    return word->base == SAMPLED_STACK_POINTER || word->base == SAMPLED_FRAME_POINTER;
}

struct receiver_search {
    struct code_object *object;
    struct entries variables;
    const char *name;
};

/* An aggregate that is kept in pieces counts by its first. */
static bool holds_pointer(struct code_place place, Dwarf_Die *variable,
                          const struct pointer_holders *holders)
{
    Dwarf_Die type;
    Dwarf_Op *steps;
    size_t count;
    const int tag = find_type(variable, &type);
    if ((tag != DW_TAG_pointer_type && !is_aggregate(tag)) ||
        !locate(variable, DW_AT_location, place.address, &steps, &count) ||
        (count > 1 && steps[1].atom != DW_OP_piece))
        return false;
    if (holders->registers & register_bit(register_of((unsigned)steps->atom - DW_OP_reg0)))
        return true;
    struct memory_operand start;
    if (!holders->word_count || !find_in_frame(place, steps, &start))
        return false;
    for (size_t i = 0; i < holders->word_count; i++)
        if (holders->words[i].base == start.base && holders->words[i].offset == start.offset)
            return true;
    return false;
}

static bool find_holder(void *context, const struct pointer_holders *holders)
{
    struct receiver_search *search = context;
    for (size_t i = 0; !search->name && i < search->variables.count; i++)
        if (holds_pointer((struct code_place){search->object, holders->address},
                          &search->variables.items[i], holders))
            search->name = dwarf_diename(&search->variables.items[i]);
    return search->name != NULL;
}

const char *variables_receiver(const struct source_call *call)
{
    struct receiver_search search = {.object = call->place.object};
    Dwarf_Die scope;
    if (find_scope(call->place, call->depth, &scope))
        add_variables(&search.variables, &scope, call->place.address, 0);
    pointer_follow((struct code_place){call->place.object, call->place.address + 1}, find_holder,
                   &search);
    free(search.variables.items);
    return search.name;
}

static bool is_constructor_of(const char *callee, Dwarf_Die *type)
{
    const char *name = dwarf_diename(type);
    if (!name)
        return false;
    const int length = (int)strcspn(name, "<");
    AUTO_FREE char *plain = format_text("%.*s", length, name);
    AUTO_FREE char *member = format_text("::%.*s(", length, name);
    return same_text(callee, plain) || strstr(callee, member);
}

/* Of several on the line, it is the last that starts before the call. */
const char *variables_constructed(const struct source_call *call, const char *callee)
{
    struct line_table *table = code_object_lines(call->place.object);
    struct entries variables = {0};
    Dwarf_Die scope, type;
    if (find_scope(call->place, call->depth, &scope))
        add_variables(&variables, &scope, call->place.address, 0);
    if (line_table_unit_at(table, call->place.address, &scope))
        add_variables(&variables, &scope, call->place.address, 0);
    Dwarf_Die *best = NULL;
    uint32_t column = 0;
    bool is_tied = false;
    for (size_t i = 0; i < variables.count; i++) {
        struct code_line line;
        if (!line_table_declaration(table, &variables.items[i], &line) ||
            line.line != call->line.line ||
            !same_text(base_name(line.file), base_name(call->line.file)) ||
            line.column > call->line.column || line.column < column)
            continue;
        is_tied = best && line.column == column;
        best = &variables.items[i];
        column = line.column;
    }
    const char *name =
        best && !is_tied && find_type(best, &type) && is_constructor_of(callee, &type)
            ? dwarf_diename(best)
            : NULL;
    free(variables.items);
    return name;
}

static bool is_at(Dwarf_Die *variable, uint64_t address)
{
    Dwarf_Attribute attribute, indirect;
    Dwarf_Op *steps;
    size_t count;
    Dwarf_Addr found;
    if (!dwarf_attr(variable, DW_AT_location, &attribute) ||
        dwarf_getlocation(&attribute, &steps, &count) != 0 || count != 1)
        return false;
    if (steps->atom == DW_OP_addr)
        return steps->number == address;
    return steps->atom == DW_OP_addrx &&
           dwarf_getlocation_attr(&attribute, steps, &indirect) == 0 &&
           dwarf_formaddr(&indirect, &found) == 0 && found == address;
}

static bool find_static(Dwarf_Die *scope, uint64_t address, Dwarf_Die *found, int depth)
{
    Dwarf_Die child;
    if (depth > DEEPEST_SCOPE || dwarf_child(scope, &child) != 0)
        return false;
    do {
        const int tag = dwarf_tag(&child);
        *found = child;
        if (tag == DW_TAG_variable ? is_at(&child, address)
                                   : (tag == DW_TAG_namespace || tag == DW_TAG_module ||
                                      tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block) &&
                                         find_static(&child, address, found, depth + 1))
            return true;
    } while (dwarf_siblingof(&child, &child) == 0);
    return false;
}

static bool find_global(struct code_place variable, struct code_place user, Dwarf_Die *found)
{
    struct line_table *table = code_object_lines(variable.object);
    Dwarf_Die unit;
    bool is_found = user.object == variable.object &&
                    line_table_unit_at(table, user.address, &unit) &&
                    find_static(&unit, variable.address, found, 0);
    const bool is_small = !line_table_nth_unit(table, MOST_SEARCHED_UNITS, &unit);
    for (size_t i = 0; !is_found && is_small && line_table_nth_unit(table, i, &unit); i++)
        is_found = find_static(&unit, variable.address, found, 0);
    return is_found;
}

bool variables_declaration(struct code_place variable, struct code_place user,
                           struct code_line *line)
{
    Dwarf_Die found;
    return find_global(variable, user, &found) &&
           line_table_declaration(code_object_lines(variable.object), &found, line);
}

/* It is the last that starts at or before the offset. */
static const char *member_at(Dwarf_Die *type, uint64_t offset)
{
    const char *name = NULL;
    Dwarf_Die child;
    for (int end = dwarf_child(type, &child); !end; end = dwarf_siblingof(&child, &child)) {
        Dwarf_Attribute attribute;
        Dwarf_Word start;
        if (dwarf_formudata(dwarf_attr(&child, DW_AT_data_member_location, &attribute), &start) ==
                0 &&
            start <= offset)
            name = dwarf_diename(&child);
    }
    return name;
}

/* A library's own members, which start with an underscore, say nothing to its user. */
char *variables_member(struct code_place variable, struct code_place user, uint64_t offset)
{
    Dwarf_Die found, type;
    const int tag = find_global(variable, user, &found) ? find_type(&found, &type) : 0;
    const char *member =
        tag == DW_TAG_structure_type || tag == DW_TAG_class_type ? member_at(&type, offset) : NULL;
    return member && *member != '_' && dwarf_diename(&found)
               ? format_text("%s.%s", dwarf_diename(&found), member)
               : NULL;
}

size_t variables_local_arrays(struct code_place place, struct local_array **arrays)
{
    struct entries variables = {0};
    Dwarf_Die scope, type;
    for (size_t depth = 0; find_scope(place, depth, &scope); depth++)
        add_variables(&variables, &scope, place.address, 0);
    size_t found = 0;
    *arrays = NULL;
    for (size_t i = 0; i < variables.count; i++) {
        Dwarf_Die *variable = &variables.items[i];
        struct local_array array = {.name = dwarf_diename(variable)};
        struct memory_operand start;
        Dwarf_Op *steps;
        size_t count;
        if (!is_aggregate(find_type(variable, &type)) ||
            dwarf_aggregate_size(&type, &array.bytes) != 0 || array.bytes < SMALLEST_ARRAY_BYTES ||
            !locate(variable, DW_AT_location, place.address, &steps, &count) || count != 1 ||
            !find_in_frame(place, steps, &start))
            continue;
        line_table_declaration(code_object_lines(place.object), variable, &array.line);
        array.base = start.base;
        array.offset = start.offset;
        *APPEND(*arrays, found) = array;
    }
    free(variables.items);
    return found;
}

#else

enum call_result variables_result_of_caller(const struct source_call *call)
{
    (void)call;
    return RESULT_UNKNOWN;
}

const char *variables_receiver(const struct source_call *call)
{
    (void)call;
    return NULL;
}

const char *variables_constructed(const struct source_call *call, const char *callee)
{
    (void)call, (void)callee;
    return NULL;
}

bool variables_declaration(struct code_place variable, struct code_place user,
                           struct code_line *line)
{
    (void)variable, (void)user, (void)line;
    return false;
}

char *variables_member(struct code_place variable, struct code_place user, uint64_t offset)
{
    (void)variable, (void)user, (void)offset;
    return NULL;
}

size_t variables_local_arrays(struct code_place place, struct local_array **arrays)
{
    (void)place;
    *arrays = NULL;
    return 0;
}

#endif
