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

/* What has been read of the program during one trap. */
struct window {
    uint64_t start;
    size_t length;
    uint8_t bytes[4 * MOST_SOURCE_BYTES];
};

/* An instruction may run on into the next mapping. */
static bool read_source(struct space *space, pid_t tid, struct window *window,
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

struct agenda {
    struct successor items[FRAGMENTS_AT_ONCE];
    size_t count;
    enum flavour flavour;
    struct window window;
};

static bool translate(struct space *space, pid_t tid, struct successor wanted,
                      struct agenda *agenda)
{
    struct code_cache *cache = &space->cache;
    const uint32_t fragment = code_cache_fragment(cache, wanted.address, agenda->flavour);
    if (cache->fragments[fragment].body) {
        if (wanted.is_return)
            machine_add_entry(cache, fragment);
        return true;
    }
    struct source source = {.address = wanted.address};
    if (!space_find_range(space, tid, wanted.address) ||
        !read_source(space, tid, &agenda->window, &source))
        return false;
    struct successors next = {.count = 0};
    machine_translate(cache, fragment, &source, wanted.is_return, &next);
    /* The last exits are the likeliest. Code that may change may not be written yet. */
    while (!source.may_change && next.count-- > 0 && agenda->count < FRAGMENTS_AT_ONCE) {
        const struct successor *successor = &next.items[next.count];
        const struct code_range *range = range_at(space, successor->address);
        if (range && !range->may_change &&
            (successor->is_return ||
             !code_cache_is_translated(cache, successor->address, agenda->flavour)))
            agenda->items[agenda->count++] = *successor;
    }
    return true;
}

enum finding space_find(struct space *space, pid_t tid, struct destination *destination)
{
    struct code_cache *cache = &space->cache;
    struct agenda agenda = {.items = {{destination->address, destination->is_looked_up}},
                            .count = 1,
                            .flavour = destination->flavour};
    for (size_t i = 0; i < agenda.count; i++) {
        if (!code_cache_has_room(cache))
            return FOUND_NO_ROOM;
        if (!translate(space, tid, agenda.items[i], &agenda) && i == 0)
            return FOUND_NO_CODE;
    }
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
