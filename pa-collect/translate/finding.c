/* Where a space's code lies, and translating it. */
#include "pa-collect/translate/space.h"

#ifdef HAVE_TRANSLATOR

#include <unistd.h>

#include "core/util/memory.h"
#include "core/util/text.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/proc_maps.h"

/* A trap costs as much as translating several fragments, so this many are done at each. */
enum { FRAGMENTS_AT_ONCE = 24 };

static bool overlap(struct address_range a, struct address_range b)
{
    return a.start < b.end && b.start < a.end;
}

static struct code_range *range_at(const struct space *space, uint64_t address)
{
    for (size_t i = space->range_count; i-- > 0;)
        if (overlap(space->ranges[i].addresses, (struct address_range){address, address + 1}))
            return &space->ranges[i];
    return NULL;
}

struct search {
    struct space *space;
    pid_t tid;
    uint64_t address;
};

static void add_range_if_sought(void *context, const struct proc_mapping *mapping)
{
    const struct search *search = context;
    struct space *space = search->space;
    const struct address_range addresses = {mapping->start, mapping->end};
    if (!overlap(addresses, (struct address_range){search->address, search->address + 1}) ||
        space_has_ours_in(space, addresses) || same_text(mapping->path, "[vsyscall]"))
        return;
    /* Even a private mapping shows what is written to its file, and a JIT's file has no name. */
    struct code_range range = {.addresses = addresses,
                               .inode = mapping->inode,
                               .may_change =
                                   mapping->may_change || starts_with(mapping->path, "/memfd:")};
    uint64_t linked;
    if (!range.may_change && (mapping->inode || same_text(mapping->path, CODE_OBJECT_VDSO)))
        range.object = code_object_open_mapped(
            space->objects, &(struct code_mapping){mapping->path, mapping->inode, search->tid,
                                                   mapping->start, mapping->end, 0});
    if (range.object &&
        code_object_address(range.object, mapping->file_offset + search->address - mapping->start,
                            &linked))
        range.bias = search->address - linked;
    else
        range.object = code_object_open(space->objects, CODE_OBJECT_ANONYMOUS);
    if (space->review)
        space->review(space, &range);
    space->ranges = reallocate(space->ranges, space->range_count + 1, sizeof range);
    space->ranges[space->range_count++] = range;
}

struct code_range *space_find_range(struct space *space, pid_t tid, uint64_t address)
{
    if (!range_at(space, address))
        proc_maps_visit_code(tid, add_range_if_sought, &(struct search){space, tid, address});
    return range_at(space, address);
}

/* An instruction may run on into the next mapping. */
static bool read_source(struct space *space, pid_t tid, struct source_window *window,
                        struct source *source)
{
    enum { LONGEST_INSTRUCTION = 16 };
    struct code_range *range = range_at(space, source->address);
    if (range->is_refused)
        return false;
    range->is_translated = true;
    source->is_unwatched = space->review != NULL;
    source->witness = range->witness;
    source->object = range->object;
    source->bias = range->bias;
    source->may_change = range->may_change;
    const uint64_t start = range->addresses.start;
    uint64_t end = range->addresses.end;
    range = end - source->address < LONGEST_INSTRUCTION ? space_find_range(space, tid, end) : NULL;
    if (range && !space->review) {
        range->is_translated = true;
        source->may_change |= range->may_change;
        end += LONGEST_INSTRUCTION;
    }
    const uint64_t wanted_end = amount_min(end, source->address + MOST_SOURCE_BYTES);
    if (source->address < window->start || wanted_end > window->start + window->length) {
        window->start = amount_max(start, amount_less(source->address, MOST_SOURCE_BYTES));
        const ssize_t length =
            pread(space->memory, window->bytes,
                  amount_min(end - window->start, sizeof window->bytes), (off_t)window->start);
        window->length = length > 0 ? (size_t)length : 0;
    }
    source->bytes = window->bytes + (source->address - window->start);
    source->length =
        amount_less(amount_min(wanted_end, window->start + window->length), source->address);
    return source->length > 0;
}

/* False if there is no code. */
static bool translate(struct agenda *agenda, struct successor wanted, struct successors *next)
{
    struct space *space = agenda->space;
    struct code_cache *cache = &space->cache;
    const uint32_t fragment = code_cache_fragment(cache, wanted.address, agenda->flavour);
    next->count = 0;
    if (cache->fragments[fragment].body) {
        if (wanted.is_return)
            machine_add_entry(cache, fragment);
        return true;
    }
    struct source source = {.address = wanted.address};
    if (!space_find_range(space, agenda->tid, wanted.address) ||
        !read_source(space, agenda->tid, &agenda->window, &source))
        return false;
    const size_t first_block = cache->blocks->count;
    machine_translate(cache, fragment, &source, wanted.is_return, next);
    if (source.may_change) /* what it leads to may not be written yet */
        next->count = 0;
    else if (cache->blocks->count > first_block)
        cache->fragments[fragment].unlearnt_block = (uint32_t)first_block + 1;
    return true;
}

static bool is_worth_translating(const struct agenda *agenda, struct successor successor)
{
    const struct code_cache *cache = &agenda->space->cache;
    const struct code_range *range = range_at(agenda->space, successor.address);
    return range && !range->may_change &&
           (successor.is_return ||
            !code_cache_is_translated(cache, successor.address, agenda->flavour));
}

static bool translate_next(struct agenda *agenda)
{
    struct successors next;
    if (!translate(agenda, agenda->items[agenda->done++], &next))
        return false;
    /* The last exits are the likeliest. */
    while (next.count-- > 0 && agenda->count < MOST_FRAGMENTS_AHEAD)
        if (is_worth_translating(agenda, next.items[next.count]))
            agenda->items[agenda->count++] = next.items[next.count];
    return true;
}

bool agenda_advance(struct agenda *agenda)
{
    if (agenda->done == agenda->count || !code_cache_has_room(&agenda->space->cache))
        return false;
    translate_next(agenda);
    return true;
}

static void translate_district(struct agenda *agenda, const struct history *history,
                               uint64_t address)
{
    struct space *space = agenda->space;
    const struct code_range *range = space_find_range(space, agenda->tid, address);
    const uint64_t bias = range ? range->bias : 0;
    const uint32_t number = range ? history_find(history, range->object, address - bias) : NO_INDEX;
    if (number == NO_INDEX || index_map_find(&space->foreseen, number) != NO_INDEX)
        return;
    index_map_add(&space->foreseen, number, 0);
    const struct district *district = &history->districts[number];
    for (size_t i = 0; i < district->start_count && code_cache_has_room(&space->cache); i++) {
        const struct known_start *start = &district->starts[i];
        const struct successor wanted = {start->address + bias, start->is_looked_up};
        struct successors unused;
        if (history_expects(district, start) && is_worth_translating(agenda, wanted))
            translate(agenda, wanted, &unused);
    }
}

enum finding space_find(struct space *space, pid_t tid, struct destination *destination)
{
    struct code_cache *cache = &space->cache;
    struct agenda own;
    struct agenda *agenda = destination->agenda ? destination->agenda : &own;
    /* It is too large to clear at each trap. */
    agenda->space = space;
    agenda->tid = tid;
    agenda->flavour = destination->flavour;
    agenda->items[0] = (struct successor){destination->address, destination->is_looked_up};
    agenda->count = 1;
    agenda->done = agenda->window.start = agenda->window.length = 0;
    if (destination->history)
        translate_district(agenda, destination->history, destination->address);
    if (!code_cache_has_room(cache))
        return FOUND_NO_ROOM;
    if (!translate_next(agenda))
        return FOUND_NO_CODE;
    while (agenda->done < FRAGMENTS_AT_ONCE && agenda_advance(agenda))
        continue;
    const uint32_t fragment =
        code_cache_fragment(cache, destination->address, destination->flavour);
    destination->address = cache->address + cache->fragments[fragment].body;
    return FOUND;
}

bool space_has_ours_in(const struct space *space, struct address_range range)
{
    const struct space_plan *plan = &space->plan;
    const struct address_range ours[] = {
        {TABLES_ADDRESS, TABLES_ADDRESS + TABLES_BYTES},
        {plan->code_address, plan->code_address + space->cache.bytes},
        {plan->areas_address, plan->areas_address + plan->area_count * AREA_BYTES}};
    return (!space->cache.has_tables_by_area && overlap(range, ours[0])) ||
           overlap(range, ours[1]) || overlap(range, ours[2]);
}

bool space_has_changeable_code(const struct space *space)
{
    for (size_t i = 0; i < space->range_count; i++)
        if (space->ranges[i].may_change)
            return true;
    return false;
}

bool space_has_code_in(const struct space *space, struct address_range range)
{
    for (size_t i = 0; i < space->range_count; i++)
        if (overlap(range, space->ranges[i].addresses))
            return true;
    return false;
}

/* What lies on either side of the range stays as it was. */
static bool cut_out(struct space *space, struct address_range range)
{
    bool was_translated = false;
    for (size_t i = space->range_count; i-- > 0;) {
        const struct code_range old = space->ranges[i];
        if (!overlap(range, old.addresses))
            continue;
        was_translated |= old.is_translated;
        space->ranges[i] = space->ranges[--space->range_count];
        const struct address_range sides[] = {{old.addresses.start, range.start},
                                              {range.end, old.addresses.end}};
        space->ranges = reallocate(space->ranges, space->range_count + COUNT_OF(sides), sizeof old);
        for (size_t side = 0; side < COUNT_OF(sides); side++) {
            space->ranges[space->range_count] = old;
            space->ranges[space->range_count].addresses = sides[side];
            space->range_count += sides[side].start < sides[side].end;
        }
    }
    return was_translated;
}

void space_forget(struct space *space, struct address_range range)
{
    struct code_cache *cache = &space->cache;
    if (!cut_out(space, range))
        return;
    for (uint32_t i = 0; i < cache->fragment_count; i++) {
        const struct fragment *fragment = &cache->fragments[i];
        if (fragment->body &&
            overlap(range, (struct address_range){fragment->address,
                                                  fragment->address + fragment->length}))
            machine_unlink(cache, i);
    }
}

#endif
