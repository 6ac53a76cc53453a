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
#include "pa-collect/os/amount.h"

/* The shared file holds the tables, then the code, then the areas. */
#define AREAS_OFFSET ((uint64_t)TABLES_BYTES + CODE_BYTES)

enum { LEAST_AREAS = 2, ADDRESS_SPACE_PARTS = 4 };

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

static int open_memory(pid_t tid)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/mem", tid);
    return open(path, O_RDONLY | O_CLOEXEC);
}

void space_turn_to(struct space *space, pid_t tid, uint64_t memory_number)
{
    if (space->memory_number == memory_number)
        return;
    if (space->memory >= 0)
        close(space->memory);
    space->memory = open_memory(tid);
    space->memory_number = memory_number;
}

bool space_open(struct space *space, pid_t tid, struct error *error)
{
    space->memory = open_memory(tid);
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
    space->cache.bytes = CODE_BYTES;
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
    index_map_free(&space->foreseen);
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
}

/* The code goes last, since the calls are made from it. */
void space_vacate(const struct space *space, pid_t tid)
{
    const struct space_plan *plan = &space->plan;
    const struct system_call calls[] = {
        {SYS_munmap, {plan->areas_address, plan->area_count * AREA_BYTES}},
        {SYS_munmap, {TABLES_ADDRESS, TABLES_BYTES}},
        {SYS_munmap, {plan->code_address, CODE_BYTES}}};
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        machine_inject_at(tid, machine_call_place(&space->cache), &calls[i]);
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
    /* It may have been made writable in another process. */
    if ((number == space->area_count || space->has_had_forks) &&
        !inject(tid,
                (struct system_call){SYS_mprotect, {address, AREA_BYTES, PROT_READ | PROT_WRITE}},
                NULL))
        return FAIL(error, "a thread cannot be given memory for its counts (%s)", strerror(errno));
    if (number == space->area_count)
        (void)APPEND(space->areas_in_use, space->area_count);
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

#endif
