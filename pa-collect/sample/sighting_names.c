#include "pa-collect/sample/sighting_names.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/util/memory.h"
#include "core/util/text.h"
#include "pa-collect/code/data_symbols.h"
#include "pa-collect/code/symbol_names.h"
#include "pa-collect/code/system_code.h"
#include "pa-collect/code/variables.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/sample/origin_names.h"

enum { MOST_SUSPECTS = 3, PAGE_BYTES = 4096, FEWEST_FOR_SPAN = 8, FEWEST_FOR_LOCALS = 3 };
static const double CLEAR_MAJORITY = 0.95;

struct namer {
    struct array_catalogue *catalogue;
    uint32_t *of_origins;
    size_t heap_array_count;
    struct number_set symbols;
    uint32_t *of_symbols;
};

static uint32_t name_global(struct namer *namer, const struct array_sighting *seen)
{
    struct code_object *object = seen->global.object;
    const struct data_symbol *symbol =
        data_symbols_find(code_object_data(object), seen->global.address);
    if (!symbol)
        return NO_INDEX;
    uint32_t count = namer->symbols.count;
    const uint32_t number = number_set_add(&namer->symbols, (uintptr_t)symbol);
    if (number == count) {
        AUTO_FREE char *name = symbol_readable_variable(symbol->name);
        struct named_array array = {.kind = ARRAY_GLOBAL, .name = name, .bytes = symbol->bytes};
        if (!is_system_library(code_object_path(object)))
            variables_declaration((struct code_place){object, symbol->start}, seen->sampled,
                                  &array.line);
        *APPEND(namer->of_symbols, count) = array_catalogue_add(namer->catalogue, array);
    }
    return namer->of_symbols[number];
}

/* Only the running function's own variables can be told apart. */
static void name_stack(const struct namer *namer, struct named_sighting *sightings, size_t count)
{
    const struct code_place place = {sightings->seen->sampled.object, sightings->seen->instruction};
    struct local_array *locals = NULL;
    const size_t local_count =
        count >= FEWEST_FOR_LOCALS && !is_system_library(code_object_path(place.object))
            ? variables_local_arrays(place, &locals)
            : 0;
    struct code_function function = {0};
    code_object_function(place.object, place.address, &function);
    for (size_t i = 0; i < count; i++) {
        const struct array_sighting *seen = sightings[i].seen;
        if (seen->kind != SIGHTED_STACK)
            continue;
        struct named_array array = {.kind = ARRAY_STACK};
        for (size_t l = 0; l < local_count; l++) {
            const uint64_t base = locals[l].base == SAMPLED_STACK_POINTER
                                      ? seen->frame.stack_pointer
                                      : seen->frame.frame_pointer;
            if (seen->address - base - (uint64_t)locals[l].offset < locals[l].bytes)
                array = (struct named_array){.kind = ARRAY_STACK,
                                             .name = locals[l].name,
                                             .function = function.name,
                                             .line = locals[l].line,
                                             .bytes = locals[l].bytes};
        }
        sightings[i].array = array_catalogue_add(namer->catalogue, array);
    }
    free(locals);
}

static void add_suspect(struct text *name, const struct named_array *array)
{
    AUTO_FREE char *place =
        array->line.line ? format_text("%s:%" PRIu32, base_name(array->line.file), array->line.line)
                         : copy_text(array->function);
    text_add_item(name, " or ", place);
}

/* Blocks of several lines may lie intermixed, and then the name says so. */
static uint32_t elect(const struct namer *namer, double *votes, double all_votes)
{
    uint32_t suspects[MOST_SUSPECTS];
    size_t count = 0;
    double won = 0;
    for (; count < MOST_SUSPECTS && won < CLEAR_MAJORITY * all_votes; count++) {
        uint32_t best = 0;
        for (uint32_t i = 0; i < namer->heap_array_count; i++)
            best = votes[i] > votes[best] ? i : best;
        won += votes[best];
        votes[best] = 0;
        size_t place = count;
        for (; place && suspects[place - 1] > best; place--)
            suspects[place] = suspects[place - 1];
        suspects[place] = best;
    }
    struct named_array mixture = {.kind = ARRAY_NODES};
    if (won < CLEAR_MAJORITY * all_votes)
        return array_catalogue_add(namer->catalogue, mixture);
    if (count == 1)
        return suspects[0];
    AUTO(text_free) struct text name = {0};
    for (size_t i = 0; i < count; i++) {
        const struct named_array *array = &namer->catalogue->items[suspects[i]];
        add_suspect(&name, array);
        mixture.bytes += array->bytes;
        mixture.blocks += array->blocks;
    }
    mixture.name = name.data;
    return array_catalogue_add(namer->catalogue, mixture);
}

/* An instruction that keeps to one page has some block of its own, and the neighbours say nothing.
 */
static void name_by_neighbours(const struct namer *namer, struct named_sighting *sightings,
                               size_t count)
{
    AUTO_FREE double *votes = allocate(namer->heap_array_count, sizeof *votes);
    double all_votes = 0;
    uint64_t lowest = UINT64_MAX, highest = 0;
    size_t amid = 0;
    for (size_t i = 0; i < count; i++) {
        const struct array_sighting *seen = sightings[i].seen;
        if (seen->kind != SIGHTED_AMID)
            continue;
        amid++;
        lowest = amount_min(lowest, seen->address);
        highest = amount_max(highest, seen->address);
        for (size_t n = 0; n < NEIGHBOURS && seen->origins[n] != NO_INDEX; n++) {
            votes[namer->of_origins[seen->origins[n]]]++;
            all_votes++;
        }
    }
    if (amid >= FEWEST_FOR_SPAN && highest - lowest < PAGE_BYTES)
        return;
    const uint32_t array = elect(namer, votes, all_votes);
    for (size_t i = 0; i < count; i++)
        if (sightings[i].seen->kind == SIGHTED_AMID)
            sightings[i].array = array;
}

static void name_instruction(struct namer *namer, struct named_sighting *sightings, size_t count)
{
    bool has_stack = false, has_nodes = false;
    for (size_t i = 0; i < count; i++) {
        const struct array_sighting *seen = sightings[i].seen;
        sightings[i].array = seen->kind == SIGHTED_GLOBAL  ? name_global(namer, seen)
                             : seen->kind == SIGHTED_BLOCK ? namer->of_origins[seen->origins[0]]
                                                           : NO_INDEX;
        has_stack |= seen->kind == SIGHTED_STACK;
        has_nodes |= seen->kind == SIGHTED_AMID;
    }
    if (has_stack)
        name_stack(namer, sightings, count);
    if (has_nodes)
        name_by_neighbours(namer, sightings, count);
}

void sightings_name(struct named_sighting *sightings, size_t count,
                    const struct block_origins *origins, struct array_catalogue *catalogue)
{
    struct namer namer = {.catalogue = catalogue,
                          .of_origins = origin_names_find(origins, catalogue)};
    namer.heap_array_count = catalogue->keys.count;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && is_same_instruction(sightings[first].seen, sightings[end].seen))
            end++;
        name_instruction(&namer, &sightings[first], end - first);
    }
    free(namer.of_origins);
    free(namer.of_symbols);
    number_set_free(&namer.symbols);
}
