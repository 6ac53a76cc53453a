#include "pa-collect/sample/maps.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/util/memory.h"
#include "core/util/order.h"
#include "core/util/text.h"
#include "pa-collect/code/data_symbols.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/os/proc_maps.h"
#include "pa-collect/threads/threads.h"

/* Only a new reading shows what has replaced a deleted file, or memory with no file. */
#define READING_LIFE_NS (100 * MILLISECOND_NS)

struct mapping {
    uint64_t start;
    uint64_t end;
    uint64_t file_offset;
    struct code_object *object;
    const char *name; /* the kernel's */
    uint64_t inode;   /* 0 if it is no file */
    bool is_anonymous;
};

struct address_space {
    struct mapping *mappings; /* ascending, and apart */
    size_t count;
    uint64_t read_ns;
};

struct process_maps {
    struct code_objects *objects;
    struct names names;
    struct code_object *unknown;
    struct address_space **by_pid;
    pid_t *pids; /* those that have a space */
    size_t pid_count;
};

struct process_maps *process_maps_new(struct code_objects *objects)
{
    struct process_maps *maps = allocate(1, sizeof *maps);
    maps->objects = objects;
    maps->unknown = code_object_open(objects, CODE_OBJECT_UNKNOWN);
    maps->by_pid = allocate(TID_LIMIT, sizeof(struct address_space *));
    return maps;
}

void process_maps_free(struct process_maps *maps)
{
    for (size_t i = 0; i < maps->pid_count; i++) {
        free(maps->by_pid[maps->pids[i]]->mappings);
        free(maps->by_pid[maps->pids[i]]);
    }
    names_free(&maps->names);
    free(maps->by_pid);
    free(maps->pids);
    free(maps);
}

static struct address_space *space_of(struct process_maps *maps, pid_t pid)
{
    if (pid < 0 || pid >= TID_LIMIT)
        pid = 0;
    if (!maps->by_pid[pid]) {
        maps->by_pid[pid] = allocate(1, sizeof(struct address_space));
        *APPEND(maps->pids, maps->pid_count) = pid;
    }
    return maps->by_pid[pid];
}

/* The first mapping that ends above the address. */
static size_t first_reaching(const struct address_space *space, uint64_t address)
{
    return LOWER_BOUND(i, space->count, space->mappings[i].end <= address);
}

static const struct mapping *mapping_at(const struct address_space *space, uint64_t address)
{
    const size_t i = first_reaching(space, address);
    return i < space->count && space->mappings[i].start <= address ? &space->mappings[i] : NULL;
}

static void overlay(struct address_space *space, struct mapping fresh)
{
    struct mapping *result = allocate(space->count + 2, sizeof *result);
    size_t count = 0;
    for (size_t i = 0; i < space->count && space->mappings[i].start < fresh.start; i++) {
        result[count] = space->mappings[i];
        if (result[count].end > fresh.start)
            result[count].end = fresh.start;
        count++;
    }
    result[count++] = fresh;
    for (size_t i = first_reaching(space, fresh.end); i < space->count; i++) {
        result[count] = space->mappings[i];
        if (result[count].start < fresh.end) {
            result[count].file_offset += fresh.end - result[count].start;
            result[count].start = fresh.end;
        }
        count++;
    }
    free(space->mappings);
    space->mappings = result;
    space->count = count;
}

void process_maps_add(struct process_maps *maps, const struct code_mapping *range,
                      uint64_t file_offset)
{
    const uint32_t name = names_add(&maps->names, range->path);
    struct mapping mapping = {.start = range->start,
                              .end = range->end,
                              .file_offset = file_offset,
                              .name = maps->names.items[name],
                              .inode = range->inode};
    mapping.is_anonymous = range->inode == 0 && !same_text(range->path, CODE_OBJECT_VDSO);
    mapping.object = mapping.is_anonymous ? code_object_open(maps->objects, CODE_OBJECT_ANONYMOUS)
                                          : code_object_open_mapped(maps->objects, range);
    overlay(space_of(maps, range->pid), mapping);
}

void process_maps_clear(struct process_maps *maps, pid_t pid)
{
    struct address_space *space = space_of(maps, pid);
    free(space->mappings);
    *space = (struct address_space){0};
}

void process_maps_fork(struct process_maps *maps, pid_t parent, pid_t child)
{
    process_maps_clear(maps, child);
    const struct address_space *from = space_of(maps, parent);
    struct address_space *to = space_of(maps, child);
    to->mappings = allocate(from->count, sizeof *to->mappings);
    for (; to->count < from->count; to->count++)
        to->mappings[to->count] = from->mappings[to->count];
}

struct listing {
    struct process_maps *maps;
    pid_t pid;
    bool is_begun;
};

static void add_listed(void *context, const struct proc_mapping *mapping)
{
    struct listing *listing = context;
    if (!listing->is_begun)
        process_maps_clear(listing->maps, listing->pid);
    listing->is_begun = true;
    const struct code_mapping range = {.path = mapping->path,
                                       .inode = mapping->inode,
                                       .pid = listing->pid,
                                       .start = mapping->start,
                                       .end = mapping->end};
    process_maps_add(listing->maps, &range, mapping->file_offset);
}

bool process_maps_read(struct process_maps *maps, pid_t pid, pid_t tid)
{
    struct listing listing = {maps, pid, false};
    proc_maps_visit_code(tid, add_listed, &listing);
    space_of(maps, pid)->read_ns = clock_now_ns();
    return listing.is_begun;
}

/* One link costs far less than the whole list. Memory with no file has no link. */
static bool is_still_there(const struct mapping *mapping, pid_t tid)
{
    char path[80];
    char target[PATH_MAX];
    snprintf(path, sizeof path, "/proc/%d/map_files/%" PRIx64 "-%" PRIx64, tid, mapping->start,
             mapping->end);
    const ssize_t length = readlink(path, target, sizeof target - 1);
    if (length <= 0)
        return mapping->inode == 0;
    target[length] = '\0';
    struct stat status;
    return same_text(target, mapping->name) &&
           (stat(target, &status) != 0 || status.st_ino == mapping->inode);
}

void process_maps_verify(struct process_maps *maps, pid_t pid, pid_t tid, uint64_t address)
{
    const struct address_space *space = space_of(maps, pid);
    const struct mapping *mapping = mapping_at(space, address);
    if (!mapping || clock_now_ns() - space->read_ns > READING_LIFE_NS ||
        !is_still_there(mapping, tid))
        process_maps_read(maps, pid, tid);
}

struct code_place process_maps_find(struct process_maps *maps, pid_t pid, uint64_t address)
{
    const struct mapping *mapping = mapping_at(space_of(maps, pid), address);
    if (!mapping)
        return (struct code_place){maps->unknown, address};
    struct code_place place = {mapping->object, address};
    if (mapping->is_anonymous)
        return place;
    const uint64_t file_offset = address - mapping->start + mapping->file_offset;
    if (!code_object_address(place.object, file_offset, &place.address))
        place.address = file_offset;
    return place;
}

static bool find_bias(const struct mapping *mapping, uint64_t *bias)
{
    uint64_t address;
    if (mapping->is_anonymous || !code_object_mapped_at(mapping->object, mapping->file_offset,
                                                        mapping->end - mapping->start, &address))
        return false;
    *bias = mapping->start - address;
    return true;
}

/* An object's data lies next to its code. */
bool process_maps_find_data(struct process_maps *maps, pid_t pid, uint64_t address,
                            struct code_place *place)
{
    const struct address_space *space = space_of(maps, pid);
    const size_t above = first_reaching(space, address);
    for (size_t i = above ? above - 1 : 0; i <= above && i < space->count; i++) {
        uint64_t bias;
        if (find_bias(&space->mappings[i], &bias) &&
            code_object_holds(space->mappings[i].object, address - bias)) {
            *place = (struct code_place){space->mappings[i].object, address - bias};
            return true;
        }
    }
    return false;
}

uint64_t process_maps_find_variable(struct process_maps *maps, pid_t pid, const char *path_start,
                                    const char *name)
{
    const struct address_space *space = space_of(maps, pid);
    for (size_t i = 0; i < space->count; i++) {
        const struct mapping *mapping = &space->mappings[i];
        const struct data_symbol *symbol =
            starts_with(code_object_path(mapping->object), path_start)
                ? data_symbols_named(code_object_data(mapping->object), name)
                : NULL;
        uint64_t bias;
        if (symbol && find_bias(mapping, &bias))
            return bias + symbol->start;
    }
    return 0;
}
