#include "pa-collect/sample/origin_names.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/util/memory.h"
#include "core/util/text.h"
#include "pa-collect/code/data_symbols.h"
#include "pa-collect/code/pointer_flow.h"
#include "pa-collect/code/symbol_names.h"
#include "pa-collect/code/system_code.h"
#include "pa-collect/code/variables.h"
#include "pa-collect/os/amount.h"

enum { MOST_WRAPPERS = 4, FEWEST_NODES = 64 };

/* A call in the source; an instruction in inlined code makes several. */
struct link {
    struct source_call call;
    const char *function; /* "" if unknown */
    bool is_own;
    uint32_t place; /* a number for its line and column */
};

struct chain {
    struct link *links; /* innermost first */
    size_t count;
    size_t chosen; /* `count` if none is the user's */
    size_t plain;  /* the links below this one hand the pointer on as their result */
    bool is_large;
};

struct namer {
    const struct block_origins *origins;
    struct chain *chains;
    size_t count;
    struct names places;
};

static bool has_any(const char *text, const char *const *parts)
{
    while (*parts && !strcasestr(text, *parts))
        parts++;
    return *parts != NULL;
}

static void add_link(struct namer *namer, struct chain *chain, struct link link)
{
    const struct code_line *line = &link.call.line;
    AUTO_FREE char *key =
        line->file
            ? format_text("%" PRIu32 " %" PRIu32 " %s", line->line, line->column, line->file)
            : format_text("%p %" PRIx64, (void *)link.call.place.object, link.call.place.address);
    link.place = names_add(&namer->places, key);
    link.function = link.function ? link.function : "";
    *APPEND(chain->links, chain->count) = link;
}

static void add_links(struct namer *namer, struct chain *chain, struct code_place place)
{
    struct code_function function = {0};
    code_object_function(place.object, place.address, &function);
    bool is_program;
    const struct line_stack lines = own_line_stack(place, &is_program);
    if (!lines.count)
        add_link(
            namer, chain,
            (struct link){.call.place = place, .function = function.name, .is_own = is_program});
    for (size_t i = lines.count; i-- > 0;)
        add_link(namer, chain,
                 (struct link){.call = {place, i, lines.frames[i]},
                               .function = i ? lines.frames[i].inlined : function.name,
                               .is_own = !is_system_header(lines.frames[i].file)});
    free(lines.frames);
}

static size_t next_own(const struct chain *chain, size_t from)
{
    while (from < chain->count && !chain->links[from].is_own)
        from++;
    return from;
}

static struct chain chain_of(struct namer *namer, const struct block_origin *origin)
{
    struct chain chain = {.is_large = origin->largest_bytes >= LARGE_BLOCK_BYTES};
    for (size_t i = 0; i < origin->depth; i++)
        add_links(namer, &chain, origin->frames[i]);
    chain.chosen = next_own(&chain, 0);
    while (chain.plain < chain.chosen &&
           starts_with_any(chain.links[chain.plain].function,
                           WORDS("operator new", "posix_memalign", "reallocarray")))
        chain.plain++;
    return chain;
}

struct global_search {
    struct code_object *object;
    const struct data_symbol *symbol;
    uint64_t address; /* of the word in it */
};

static bool find_global(void *context, const struct pointer_holders *holders)
{
    struct global_search *search = context;
    for (size_t i = 0; !search->symbol && i < holders->word_count; i++) {
        search->address = (uint64_t)holders->words[i].offset;
        if (holders->words[i].base == NO_REGISTER)
            search->symbol = data_symbols_find(code_object_data(search->object), search->address);
    }
    return search->symbol != NULL;
}

/* Whether the block is what the chosen link's instruction gets back from its call. */
static bool gets_block(const struct chain *chain)
{
    const struct link *link = &chain->links[chain->chosen];
    const struct code_place inner = chain->links[chain->plain].call.place;
    return inner.object == link->call.place.object && inner.address == link->call.place.address;
}

static struct global_search global_holder(const struct chain *chain)
{
    const struct code_place place = chain->links[chain->chosen].call.place;
    struct global_search search = {.object = place.object};
    if (gets_block(chain))
        pointer_follow((struct code_place){place.object, place.address + 1}, find_global, &search);
    return search;
}

static char *name_of_global(struct global_search global, struct code_place user)
{
    const uint64_t start = global.symbol->start;
    char *member =
        variables_member((struct code_place){global.object, start}, user, global.address - start);
    return member ? member : symbol_readable_variable(global.symbol->name);
}

/* A pool serves many callers, and belongs to none of them. */
static bool may_step_out(const struct chain *chain)
{
    if (chain->chosen == chain->count || next_own(chain, chain->chosen + 1) == chain->count)
        return false;
    const char *function = chain->links[chain->chosen].function;
    return !same_text(function, chain->links[next_own(chain, chain->chosen + 1)].function) &&
           !has_any(function, WORDS("pool", "arena", "slab", "chunk", "morecore")) &&
           word_index(function, WORDS("malloc", "calloc", "realloc")) < 0 &&
           !global_holder(chain).symbol;
}

static bool returns_block(const struct chain *chain)
{
    const struct link *link = &chain->links[chain->chosen];
    const bool is_named_so = has_any(link->function, WORDS("alloc", "memalign", "operator new"));
    switch (variables_result_of_caller(&link->call)) {
    case RESULT_VOID_POINTER:
        return true;
    case RESULT_POINTER:
        return chain->is_large || is_named_so;
    case RESULT_UNKNOWN:
        return is_named_so;
    default:
        return false;
    }
}

/* Which functions allocate on more than one line: they set things up, and wrap nothing. */
static void find_builders(const struct namer *namer, struct names *builders)
{
    struct name_map lines = {0};
    for (const struct chain *chain = namer->chains; chain < namer->chains + namer->count; chain++) {
        const struct link *link =
            chain->chosen < chain->count ? &chain->links[chain->chosen] : NULL;
        uint32_t *line = link ? name_map_at(&lines, link->function) : NULL;
        if (line && *line && *line != link->call.line.line)
            names_add(builders, link->function);
        if (line)
            *line = link->call.line.line;
    }
    name_map_free(&lines);
}

static bool have_other_callers(const struct chain *a, const struct chain *b)
{
    for (size_t i = a->chosen, j = b->chosen; i < a->count && j < b->count;
         i = next_own(a, i + 1), j = next_own(b, j + 1))
        if (a->links[i].place != b->links[j].place)
            return true;
    return false;
}

/* Marks the places that hold large blocks for different callers at once: those are several arrays.
 */
static bool *find_shared_places(const struct namer *namer)
{
    bool *is_shared = allocate(namer->places.count, sizeof *is_shared);
    AUTO_FREE size_t *latest = allocate(namer->places.count, sizeof *latest); /* holdings, from 1 */
    const struct holding *holdings = namer->origins->holdings;
    for (size_t i = 0; i < namer->origins->holding_count; i++) {
        const struct chain *chain = &namer->chains[holdings[i].origin];
        if (!chain->is_large || chain->chosen == chain->count)
            continue;
        const uint32_t place = chain->links[chain->chosen].place;
        const struct holding *other = latest[place] ? &holdings[latest[place] - 1] : NULL;
        is_shared[place] |= other && other->census == holdings[i].census &&
                            have_other_callers(chain, &namer->chains[other->origin]);
        latest[place] = i + 1;
    }
    return is_shared;
}

static bool step_out_of_wrappers(struct namer *namer)
{
    AUTO(names_free) struct names builders = {0};
    find_builders(namer, &builders);
    AUTO_FREE bool *is_shared = find_shared_places(namer);
    bool has_stepped = false;
    for (struct chain *chain = namer->chains; chain < namer->chains + namer->count; chain++) {
        if (!may_step_out(chain))
            continue;
        const struct link *link = &chain->links[chain->chosen];
        const bool is_wrapper = returns_block(chain) &&
                                (names_find(&builders, link->function) == NO_INDEX ||
                                 variables_result_of_caller(&link->call) == RESULT_VOID_POINTER);
        if (!is_wrapper &&
            (!is_shared[link->place] || names_find(&builders, link->function) != NO_INDEX))
            continue;
        if (is_wrapper)
            chain->plain = chain->chosen + 1;
        chain->chosen = next_own(chain, chain->chosen + 1);
        has_stepped = true;
    }
    return has_stepped;
}

static struct named_array array_of(const struct chain *chain, struct arena *arena)
{
    if (chain->chosen == chain->count)
        return (struct named_array){
            .function = chain->plain < chain->count ? chain->links[chain->plain].function : NULL};
    const struct link *link = &chain->links[chain->chosen];
    struct named_array array = {.function = link->function, .line = link->call.line};
    const struct global_search global = global_holder(chain);
    if (chain->chosen > 0)
        array.name = variables_constructed(&link->call, link[-1].function);
    if (!array.name && global.symbol)
        array.name = arena_adopt(arena, name_of_global(global, link->call.place));
    if (!array.name && gets_block(chain))
        array.name = variables_receiver(&link->call);
    return array;
}

static void find_sizes(const struct block_origins *origins, const uint32_t *arrays,
                       struct array_catalogue *catalogue)
{
    AUTO_FREE struct holding *sums = allocate(catalogue->keys.count, sizeof *sums);
    for (uint32_t i = 0; i < origins->digests.count; i++) {
        struct named_array *array = &catalogue->items[arrays[i]];
        array->bytes = amount_max(array->bytes, origins->items[i].largest_bytes);
        array->blocks = 1;
    }
    for (size_t i = 0; i < origins->holding_count; i++) {
        const struct holding *holding = &origins->holdings[i];
        struct named_array *array = &catalogue->items[arrays[holding->origin]];
        struct holding *sum = &sums[arrays[holding->origin]];
        if (sum->census != holding->census)
            *sum = (struct holding){.census = holding->census};
        sum->bytes += holding->bytes;
        sum->blocks += holding->blocks;
        if (sum->bytes > array->bytes) {
            array->bytes = sum->bytes;
            array->blocks = sum->blocks;
        }
    }
    for (uint32_t i = 0; i < origins->digests.count; i++) {
        struct named_array *array = &catalogue->items[arrays[i]];
        if (array->kind == ARRAY_HEAP && array->blocks >= FEWEST_NODES &&
            array->bytes / array->blocks < LARGE_BLOCK_BYTES)
            array->kind = ARRAY_NODES;
    }
}

uint32_t *origin_names_find(const struct block_origins *origins, struct array_catalogue *catalogue)
{
    const size_t count = origins->digests.count;
    struct namer namer = {origins, allocate(count, sizeof *namer.chains), count, {0}};
    uint32_t *arrays = allocate(count, sizeof *arrays);
    struct arena arena = {0};
    for (size_t i = 0; i < count; i++)
        namer.chains[i] = chain_of(&namer, &origins->items[i]);
    for (size_t round = 0; round < MOST_WRAPPERS && step_out_of_wrappers(&namer); round++)
        continue;
    for (size_t i = 0; i < count; i++) {
        struct named_array array = array_of(&namer.chains[i], &arena);
        array.kind = origins->items[i].is_mapping ? ARRAY_MAPPED : ARRAY_HEAP;
        arrays[i] = array_catalogue_add(catalogue, array);
        free(namer.chains[i].links);
    }
    find_sizes(origins, arrays, catalogue);
    arena_free(&arena);
    names_free(&namer.places);
    free(namer.chains);
    return arrays;
}
