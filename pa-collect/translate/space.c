#include "pa-collect/translate/space.h"

#ifdef HAVE_TRANSLATOR

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/util/memory.h"
#include "core/util/text.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/proc_maps.h"

/* The shared file holds the tables, then the code, then the areas. */
#define AREAS_OFFSET ((uint64_t)TABLES_BYTES + CODE_BYTES)

/* A trap costs as much as translating several fragments, so this many are done at each. */
enum { FRAGMENTS_AT_ONCE = 24, LEAST_AREAS = 2, ADDRESS_SPACE_PARTS = 4 };

struct code_range {
    struct address_range addresses;
    struct code_object *object;
    uint64_t bias;
    bool may_change;
    bool is_translated; /* in part */
};

static bool overlap(struct address_range a, struct address_range b)
{
    return a.start < b.end && b.start < a.end;
}

static uint64_t shared_bytes(const struct space *space)
{
    return AREAS_OFFSET + space->plan.area_count * AREA_BYTES;
}

/* Most of a limited address space is left to the program. Returns 0 if too little is left to us. */
static uint64_t count_areas(uint64_t address_limit, struct error *error)
{
    struct rlimit file = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_FSIZE, &file);
    const uint64_t bytes = amount_min(address_limit / ADDRESS_SPACE_PARTS, file.rlim_cur);
    const uint64_t count = amount_min(MOST_AREAS, amount_less(bytes, AREAS_OFFSET) / AREA_BYTES);
    if (count < LEAST_AREAS)
        return FAIL(error, "a process has no room for translated code; raise ulimit -v to 2.5 GB "
                           "and ulimit -f to 700 MB");
    return count;
}

static bool inject(pid_t tid, struct system_call call, uint64_t *result)
{
    const int64_t returned = machine_inject(tid, &call);
    errno = returned < 0 ? (int)-returned : 0;
    if (result)
        *result = (uint64_t)returned;
    return returned >= 0;
}

static bool share(struct space *space, pid_t tid, uint64_t descriptor)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", tid, (int)descriptor);
    const int file = open(path, O_RDWR | O_CLOEXEC);
    void *shared = MAP_FAILED;
    if (file >= 0 && ftruncate(file, (off_t)shared_bytes(space)) == 0)
        shared = mmap(NULL, shared_bytes(space), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    const int cause = errno;
    if (file >= 0)
        close(file);
    errno = cause;
    space->shared = shared == MAP_FAILED ? NULL : shared;
    return space->shared && madvise(shared, shared_bytes(space), MADV_DONTDUMP) == 0;
}

/* The code is mapped last, so that libraries come to lie just below it, within reach of their data.
 * No part is both writable and executable. */
static bool map_into_process(struct space *space, pid_t tid, uint64_t file)
{
    struct space_plan *plan = &space->plan;
    const uint64_t flags = MAP_SHARED | (plan->code_address ? MAP_FIXED : 0);
    const uint64_t area_bytes = plan->area_count * AREA_BYTES;
    uint64_t tables;
    if (!inject(
            tid,
            (struct system_call){SYS_mmap, {TABLES_ADDRESS, TABLES_BYTES, PROT_READ, flags, file}},
            &tables))
        return false;
    errno = EEXIST;
    return tables == TABLES_ADDRESS &&
           inject(tid,
                  (struct system_call){
                      SYS_mmap,
                      {plan->areas_address, area_bytes, PROT_NONE, flags, file, AREAS_OFFSET}},
                  &plan->areas_address) &&
           inject(
               tid,
               (struct system_call){SYS_madvise, {plan->areas_address, area_bytes, MADV_DONTDUMP}},
               NULL) &&
           inject(tid,
                  (struct system_call){SYS_mmap,
                                       {plan->code_address, CODE_BYTES, PROT_READ | PROT_EXEC,
                                        flags, file, TABLES_BYTES}},
                  &plan->code_address);
}

/* The address of a zero byte, as a name for the shared file. */
static uint64_t find_empty_text(const struct space *space, pid_t tid)
{
    struct registers registers;
    if (space->plan.code_address)
        return TABLES_ADDRESS + TABLES_BYTES - 1;
    /* The count of arguments is on top of a new program's stack, and its last byte is zero. */
    return registers_read(tid, &registers) ? registers_stack(&registers) + sizeof(uint64_t) - 1 : 0;
}

bool space_open(struct space *space, pid_t tid, struct error *error)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/mem", tid);
    space->memory = open(path, O_RDONLY | O_CLOEXEC);
    if (space->memory < 0)
        return FAIL(error,
                    "a process's memory cannot be read (%s); measure a copy of the program that "
                    "you may read",
                    strerror(errno));
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    prlimit(tid, RLIMIT_AS, NULL, &limit);
    if (!space->plan.code_address)
        space->plan.area_count = count_areas(limit.rlim_cur, error);
    if (space->plan.area_count == 0)
        return false;
    uint64_t file;
    const bool has_file = inject(
        tid, (struct system_call){SYS_memfd_create, {find_empty_text(space, tid), MFD_CLOEXEC}},
        &file);
    const bool is_mapped =
        has_file && share(space, tid, file) && map_into_process(space, tid, file);
    const int cause = errno;
    if (has_file)
        inject(tid, (struct system_call){SYS_close, {file}}, NULL);
    if (!is_mapped)
        return FAIL(error, "a process cannot be given memory for translated code (%s)",
                    strerror(cause));
    space->cache.tables = (void *)space->shared;
    space->cache.tables->plan = space->plan;
    space->cache.code = space->shared + TABLES_BYTES;
    space->cache.address = space->plan.code_address;
    code_cache_init(&space->cache);
    machine_prepare(&space->cache);
    return true;
}

void space_close(struct space *space)
{
    if (space->shared)
        munmap(space->shared, shared_bytes(space));
    if (space->memory >= 0)
        close(space->memory);
    code_cache_free(&space->cache);
    free(space->ranges);
    free(space->areas_in_use);
}

static void keep_areas(struct space *space, pid_t tid, uint64_t count)
{
    struct space_plan *plan = &space->plan;
    const uint64_t spare_bytes = amount_less(plan->area_count, count) * AREA_BYTES;
    if (spare_bytes == 0)
        return;
    space->cache.tables->plan.area_count = plan->area_count = count;
    munmap(space->shared + shared_bytes(space), spare_bytes);
    inject(
        tid,
        (struct system_call){SYS_munmap, {plan->areas_address + count * AREA_BYTES, spare_bytes}},
        NULL);
}

bool space_fit_limit(struct space *space, pid_t tid, uint64_t address_limit, struct error *error)
{
    const uint64_t count = count_areas(address_limit, error);
    if (count > 0)
        keep_areas(space, tid, amount_max(count, space->area_count));
    return count > 0;
}

void space_shrink(struct space *space, pid_t tid)
{
    keep_areas(space, tid, space->area_count);
    for (size_t i = 0; i < ZONE_COUNT; i++) {
        struct zone *zone = &space->cache.zones[i];
        const uint32_t end = (zone->next / PAGE_BYTES + 1) * PAGE_BYTES;
        if (end < zone->end)
            inject(tid,
                   (struct system_call){SYS_munmap, {space->cache.address + end, zone->end - end}},
                   NULL);
        zone->end = end;
    }
}

struct thread_area *space_area(const struct space *space, uint64_t address)
{
    return (void *)(space->shared + AREAS_OFFSET + (address - space->plan.areas_address));
}

uint64_t space_take_area(struct space *space, pid_t tid, struct error *error)
{
    size_t number = 0;
    while (number < space->area_count && space->areas_in_use[number])
        number++;
    const uint64_t address = space->plan.areas_address + number * AREA_BYTES;
    if (number == space->plan.area_count)
        return FAIL(error, "a process has more than %zu threads at once", number);
    if (number == space->area_count) {
        if (!inject(
                tid,
                (struct system_call){SYS_mprotect, {address, AREA_BYTES, PROT_READ | PROT_WRITE}},
                NULL))
            return FAIL(error, "a thread cannot be given memory for its counts (%s)",
                        strerror(errno));
        (void)APPEND(space->areas_in_use, space->area_count);
    }
    space->areas_in_use[number] = true;
    space_area(space, address)->cursor = LOG_EMPTY;
    return address;
}

void space_return_area(struct space *space, uint64_t address)
{
    struct thread_area *area = space_area(space, address);
    for (size_t i = 0; i < space->cache.counter_count; i++)
        atomic_store_explicit(&area->counters[i], 0, memory_order_relaxed);
    space->areas_in_use[(address - space->plan.areas_address) / AREA_BYTES] = false;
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
    space->ranges = reallocate(space->ranges, space->range_count + 1, sizeof range);
    space->ranges[space->range_count++] = range;
}

static struct code_range *find_range(struct space *space, pid_t tid, uint64_t address)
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
    range->is_translated = true;
    source->object = range->object;
    source->bias = range->bias;
    source->may_change = range->may_change;
    const uint64_t start = range->addresses.start;
    uint64_t end = range->addresses.end;
    range = end - source->address < LONGEST_INSTRUCTION ? find_range(space, tid, end) : NULL;
    if (range) {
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
    if (!find_range(space, tid, wanted.address) ||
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
        {plan->code_address, plan->code_address + CODE_BYTES},
        {plan->areas_address, plan->areas_address + plan->area_count * AREA_BYTES}};
    return overlap(range, ours[0]) || overlap(range, ours[1]) || overlap(range, ours[2]);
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
