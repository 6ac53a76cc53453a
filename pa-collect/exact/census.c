#include "pa-collect/exact/census.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>

#include "core/memory.h"
#include "core/text.h"
#include "pa-collect/code/decode.h"
#include "pa-collect/exact/walk.h"
#include "pa-collect/os/program.h"

enum { LEAST_SPINS = 1000 };

struct site_key {
    char text[40];
};

/* Where an object lay in the process: its addresses at run time, less those at link time. */
struct loaded_object {
    struct code_object *object; /* NULL for Valgrind's own and for the unknown one */
    bool is_unknown;
    bool has_bias;
    uint64_t bias;
};

static struct site_key key_of(const struct code_object *object, uint64_t address)
{
    struct site_key key;
    snprintf(key.text, sizeof key.text, "%" PRIxPTR " %" PRIx64, (uintptr_t)object, address);
    return key;
}

const struct counted_site *census_find(const struct census *census,
                                       const struct code_object *object, uint64_t address)
{
    const uint32_t index = names_find(&census->keys, key_of(object, address).text);
    return index == NO_INDEX ? NULL : &census->sites[index];
}

static uint32_t site_at(struct census *census, struct code_object *object, uint64_t address)
{
    const uint32_t index = names_add(&census->keys, key_of(object, address).text);
    if (index < census->site_count)
        return index;
    struct counted_site *site = APPEND(census->sites, census->site_count);
    const uint8_t *bytes = NULL;
    const size_t available = code_object_bytes(object, address, &bytes);
    site->object = object;
    site->address = address;
    site->length = (uint8_t)classify_instruction(bytes, available, &site->kind);
    site->is_waiting = code_is_waiting(object, address);
    return index;
}

/* Callgrind knows only an object's .text, and gives a PLT's addresses as they were at run time.
 * A direct call to one has its target in both forms. */
static void learn_bias(struct loaded_object *loaded, const struct dump_call *call)
{
    if (!loaded->object || loaded->has_bias)
        return;
    const uint8_t *bytes = NULL;
    const size_t available = code_object_bytes(loaded->object, call->from.address, &bytes);
    struct instruction instruction;
    loaded->has_bias = decode_instruction(bytes, available, call->from.address, &instruction) &&
                       (instruction.flow == FLOW_CALL || instruction.flow == FLOW_JUMP);
    if (loaded->has_bias)
        loaded->bias = call->target - instruction.target;
}

static uint32_t site_at_run_time(struct census *census, const struct loaded_object *loaded,
                                 uint32_t count, uint64_t address)
{
    const uint8_t *bytes;
    for (uint32_t i = 0; i < count; i++)
        if (loaded[i].has_bias &&
            code_object_bytes(loaded[i].object, address - loaded[i].bias, &bytes) > 0)
            return site_at(census, loaded[i].object, address - loaded[i].bias);
    return site_at(census, code_object_open(census->objects, CODE_OBJECT_UNKNOWN), address);
}

static struct loaded_object *open_objects(struct census *census, const struct dump *dump)
{
    struct loaded_object *loaded = allocate(dump->objects.count, sizeof *loaded);
    for (uint32_t i = 0; i < dump->objects.count; i++) {
        const char *path = dump->objects.items[i];
        const char *name = program_base_name(path);
        loaded[i].is_unknown = same_text(path, DUMP_UNKNOWN_OBJECT);
        if (!loaded[i].is_unknown && !starts_with(name, "vgpreload_") &&
            fnmatch("callgrind-*-linux", name, 0) != 0)
            loaded[i].object = code_object_open(census->objects, path);
    }
    for (size_t i = 0; i < dump->call_count; i++)
        learn_bias(&loaded[dump->calls[i].from.object], &dump->calls[i]);
    return loaded;
}

void census_add(struct census *census, const struct dump *dump, uint32_t thread, uint32_t context)
{
    struct loaded_object *loaded = open_objects(census, dump);
    for (size_t i = 0; i < dump->line_count; i++) {
        const struct dump_line *line = &dump->lines[i];
        const struct loaded_object *own = &loaded[line->place.object];
        if (!own->object && !own->is_unknown)
            continue;
        struct visit *visit = APPEND(census->visits, census->visit_count);
        visit->thread = thread;
        visit->context = context;
        visit->site = own->object ? site_at(census, own->object, line->place.address)
                                  : site_at_run_time(census, loaded, dump->objects.count,
                                                     line->place.address);
        for (size_t cost = 0; cost < COST_COUNT; cost++) {
            visit->costs[cost] = line->costs[cost];
            census->sites[visit->site].costs[cost] += line->costs[cost];
        }
    }
    for (uint32_t i = 0; i < dump->functions.count; i++)
        names_add(&census->functions, dump->functions.items[i]);
    free(loaded);
}

void census_find_spinning(struct census *census)
{
    for (size_t i = 0; i < census->site_count; i++) {
        struct counted_site *site = &census->sites[i];
        if (!site->is_waiting && site->costs[COST_EXECUTIONS] >= LEAST_SPINS)
            site->is_waiting = walk_from(site->object, site->address).is_spin;
    }
}

void census_free(struct census *census)
{
    names_free(&census->keys);
    names_free(&census->functions);
    free(census->sites);
    free(census->visits);
}

const char *census_match_function(const struct names *functions, const char *const *patterns)
{
    for (; *patterns; patterns++)
        for (uint32_t i = 0; i < functions->count; i++)
            if (fnmatch(*patterns, functions->items[i], 0) == 0)
                return functions->items[i];
    return NULL;
}

uint64_t site_executions(const struct counted_site *site, const uint64_t costs[COST_COUNT])
{
    /* Repeats are on a line of their own, so this may wrap around; the sum is right. */
    return costs[COST_EXECUTIONS] - (site->kind.repeats ? costs[COST_REPEATS] : 0);
}
