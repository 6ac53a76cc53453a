#include "pa-collect/translate/guest.h"

#ifdef HAVE_TRANSLATOR

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/util/memory.h"
#include "core/util/text.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/page_copies.h"
#include "pa-collect/os/proc_maps.h"

/* The segment holds the tables, then the area, then the code. */
enum {
    GUEST_CODE_BYTES = 32 << 20,
    CODE_OFFSET = TABLES_BYTES + AREA_BYTES,
    SEGMENT_BYTES = CODE_OFFSET + GUEST_CODE_BYTES
};

/* A guest has few counters, so a long log may start among those that it does not use. */
enum { MOST_GUEST_COUNTERS = MOST_COUNTERS_IN_AREA - GUEST_LOG_BYTES / sizeof(uint64_t) };
_Static_assert((int)GUEST_LOG_BYTES <= (int)LOG_FULL, "the cursor is never negative");

struct guest {
    struct space space; /* first, for review() */
    const struct followed_process *process;
    uint64_t program_inode;
    uint64_t segment;
    uint64_t code_size;       /* of the process, when its mappings were last listed */
    struct page_copies pages; /* from which something was translated */
    struct arena witnesses;
    struct agenda agenda;
    bool needs_one_thread;
    bool is_distrusted;
    uint64_t touched_pages;
    uint64_t logged_pages;
    uint32_t prepared_bytes;
    uint32_t log_start; /* as a cursor */
};

/* Another thread can unload a library and load another in its place during a burst. Its build id
 * then tells. The kernel restarts a restartable sequence only at its own address. */
static void review(struct space *space, struct code_range *range)
{
    struct guest *guest = (struct guest *)space;
    uint64_t address;
    const uint8_t *bytes;
    range->is_refused = same_text(code_object_path(range->object), CODE_OBJECT_ANONYMOUS) ||
                        code_object_section(range->object, "__rseq_cs", &address, &bytes) > 0;
    if (range->is_refused || range->inode == 0 || range->inode == guest->program_inode)
        return;
    const size_t size = code_object_section(range->object, ".note.gnu.build-id", &address, &bytes);
    if (size >= 3 * sizeof(uint64_t)) {
        struct witness *witness = arena_allocate(&guest->witnesses, 1, sizeof *witness);
        const size_t offset = 2 * sizeof(uint64_t) + (0 - address) % sizeof(uint64_t);
        witness->address = range->bias + address + offset;
        range->is_refused = offset + sizeof witness->value > size;
        memcpy(&witness->value, bytes + amount_min(offset, size - sizeof(uint64_t)),
               sizeof witness->value);
        range->witness = witness;
    } else {
        range->is_refused = guest->process->live_threads > 1;
        guest->needs_one_thread |= !range->is_refused;
    }
}

static void forget_all(struct guest *guest)
{
    struct space *space = &guest->space;
    code_cache_free(&space->cache);
    space->cache = (struct code_cache){.tables = (void *)space->shared,
                                       .code = space->shared + CODE_OFFSET,
                                       .address = space->plan.code_address,
                                       .bytes = GUEST_CODE_BYTES,
                                       .has_tables_by_area = true,
                                       .blocks = space->cache.blocks};
    code_cache_init(&space->cache);
    machine_prepare(&space->cache);
    space->range_count = 0;
    page_copies_free(&guest->pages);
    arena_free(&guest->witnesses);
    guest->needs_one_thread = guest->is_distrusted = false;
}

struct landmarks {
    const struct guest *guest;
    uint64_t call;    /* the address of a system call's instruction */
    uint64_t program; /* and of the program's own code */
};

static void find_landmarks(void *context, const struct proc_mapping *mapping)
{
    struct landmarks *found = context;
    if (mapping->inode == found->guest->program_inode && !found->program)
        found->program = mapping->start - mapping->file_offset;
    if (!same_text(mapping->path, CODE_OBJECT_VDSO))
        return;
    uint8_t bytes[4 * PAGE_BYTES];
    const ssize_t length =
        pread(found->guest->space.memory, bytes,
              amount_min(sizeof bytes, mapping->end - mapping->start), (off_t)mapping->start);
    const uint8_t *call = length > 0 ? machine_find_call(bytes, (size_t)length) : NULL;
    found->call = call ? mapping->start + (uint64_t)(call - bytes) : 0;
}

/* A System V segment takes no descriptor, which another thread could close and reuse meanwhile.
 * Just below the program, its data is within reach of a short operand. */
static bool attach(struct guest *guest, pid_t tid)
{
    enum { GAP_BYTES = 64 << 20 };
    struct landmarks found = {.guest = guest};
    proc_maps_visit_code(tid, find_landmarks, &found);
    if (!found.call)
        return false;
    struct system_call call = {SYS_shmat,
                               {guest->segment, found.program > UINT32_MAX
                                                    ? found.program - GAP_BYTES - SEGMENT_BYTES
                                                    : 0}};
    int64_t start = machine_inject_at(tid, found.call, &call);
    call.arguments[1] = 0;
    if (start < 0)
        start = machine_inject_at(tid, found.call, &call);
    if (start < 0)
        return false;
    const uint64_t base = (uint64_t)start;
    guest->space.plan =
        (struct space_plan){guest->process->number, base + CODE_OFFSET, base + TABLES_BYTES, 1};
    const struct system_call calls[] = {
        {SYS_madvise, {base, SEGMENT_BYTES, MADV_DONTFORK}},
        {SYS_madvise, {base, SEGMENT_BYTES, MADV_DONTDUMP}},
        {SYS_mprotect, {base + CODE_OFFSET, GUEST_CODE_BYTES, PROT_READ | PROT_EXEC}}};
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        if (machine_inject_at(tid, found.call, &calls[i]) == 0)
            continue;
        machine_inject_at(tid, found.call, &(struct system_call){SYS_shmdt, {base}});
        return false;
    }
    return true;
}

/* Once removed, it lasts only as long as it is attached. */
static bool make_segment(struct guest *guest)
{
    const int segment = shmget(IPC_PRIVATE, SEGMENT_BYTES, 0600 | SHM_NORESERVE);
    if (segment < 0)
        return false;
    void *shared = shmat(segment, NULL, 0);
    shmctl(segment, IPC_RMID, NULL);
    guest->segment = (uint64_t)segment;
    guest->space.shared = (intptr_t)shared == -1 ? NULL : shared;
    return guest->space.shared != NULL;
}

struct guest *guest_open(struct code_objects *objects, struct blocks *blocks,
                         const struct followed_thread *thread, const char **obstacle)
{
    char path[64];
    struct guest *guest = allocate(1, sizeof *guest);
    snprintf(path, sizeof path, "/proc/%d/mem", thread->tid);
    guest->space = (struct space){.objects = objects,
                                  .cache.blocks = blocks,
                                  .review = review,
                                  .memory = open(path, O_RDONLY | O_CLOEXEC)};
    guest->process = thread->process;
    guest->program_inode = proc_task_inode(thread->tid, "exe");
    if (guest->space.memory < 0)
        *obstacle = "the program's memory cannot be read";
    else if (!make_segment(guest) || !attach(guest, thread->tid))
        *obstacle = "the program cannot be given shared memory for translated code";
    else {
        forget_all(guest);
        return guest;
    }
    guest_close(guest);
    return NULL;
}

void guest_close(struct guest *guest)
{
    if (!guest)
        return;
    if (guest->space.shared)
        shmdt(guest->space.shared);
    guest->space.shared = NULL;
    space_close(&guest->space);
    page_copies_free(&guest->pages);
    arena_free(&guest->witnesses);
    free(guest);
}

struct roll_call {
    const struct guest *guest;
    bool has_ours;
    size_t present;
};

static void call_roll(void *context, const struct proc_mapping *mapping)
{
    struct roll_call *roll = context;
    const struct space *space = &roll->guest->space;
    roll->has_ours |= mapping->start == space->plan.code_address &&
                      mapping->end == mapping->start + GUEST_CODE_BYTES &&
                      mapping->inode == roll->guest->segment;
    for (const struct code_range *range = space->ranges; range < space->ranges + space->range_count;
         range++)
        roll->present += range->addresses.start == mapping->start && !mapping->may_change &&
                         range->addresses.end == mapping->end && range->inode == mapping->inode;
}

/* A change of protection either splits a mapping, or changes the size of the process's code. */
static bool has_same_mappings(const struct guest *guest, pid_t tid, uint64_t code_size)
{
    const struct space *space = &guest->space;
    bool is_same = code_size == guest->code_size &&
                   proc_maps_has_file(tid, space->plan.code_address,
                                      space->plan.code_address + GUEST_CODE_BYTES);
    for (const struct code_range *range = space->ranges;
         is_same && range < space->ranges + space->range_count; range++)
        is_same =
            !range->inode || proc_maps_has_file(tid, range->addresses.start, range->addresses.end);
    return is_same;
}

bool guest_check(struct guest *guest, const struct followed_thread *thread)
{
    struct space *space = &guest->space;
    for (size_t i = space->range_count; i-- > 0;)
        if (!space->ranges[i].is_translated)
            space->ranges[i] = space->ranges[--space->range_count];
    struct roll_call roll = {.guest = guest};
    const uint64_t code_size = proc_maps_code_size(thread->tid);
    if (has_same_mappings(guest, thread->tid, code_size))
        roll = (struct roll_call){guest, true, space->range_count};
    else
        proc_maps_visit_code(thread->tid, call_roll, &roll);
    guest->code_size = code_size;
    if (roll.has_ours && (guest->is_distrusted || roll.present != space->range_count ||
                          (guest->needs_one_thread && guest->process->live_threads > 1) ||
                          !page_copies_hold(&guest->pages, thread->tid)))
        forget_all(guest);
    return roll.has_ours;
}

static bool is_witnessed(const struct guest *guest, const struct witness *witness)
{
    uint64_t value;
    return !witness || (pread(guest->space.memory, &value, sizeof value, (off_t)witness->address) ==
                            sizeof value &&
                        value == witness->value);
}

/* The copies are of what was translated, even if the page has changed since it was read. */
static void copy_sources(struct guest *guest, pid_t tid, size_t first_block)
{
    const struct blocks *blocks = guest->space.cache.blocks;
    for (const struct block *block = blocks->items + first_block;
         block < blocks->items + blocks->count; block++)
        guest->is_distrusted |= !page_copies_add(&guest->pages, tid, block->address,
                                                 blocks->bytes + block->first_byte, block->length);
}

bool guest_enter(struct guest *guest, pid_t tid, struct destination destination,
                 struct registers *registers)
{
    struct space *space = &guest->space;
    const struct code_range *range = space_find_range(space, tid, destination.address);
    if (!range || range->is_refused)
        return false;
    guest->is_distrusted |= !is_witnessed(guest, range->witness);
    const size_t first_block = space->cache.blocks->count;
    destination.agenda = &guest->agenda;
    const enum finding finding =
        guest->is_distrusted ? FOUND_NO_CODE : space_find(space, tid, &destination);
    copy_sources(guest, tid, first_block);
    guest->is_distrusted |=
        finding == FOUND_NO_ROOM || space->cache.counter_count > MOST_GUEST_COUNTERS;
    if (finding != FOUND || guest->is_distrusted)
        return false;
    guest_area(guest)->gate = GATE_IN_CALL; /* so that every system call traps first */
    registers_jump(registers, destination.address);
    registers_set_area(registers, space->plan.areas_address);
    return true;
}

bool guest_work_ahead(struct guest *guest, pid_t tid)
{
    const size_t first_block = guest->space.cache.blocks->count;
    if (guest->is_distrusted || guest->space.cache.counter_count > MOST_GUEST_COUNTERS / 2 ||
        !agenda_advance(&guest->agenda))
        return false;
    copy_sources(guest, tid, first_block);
    return true;
}

void guest_distrust(struct guest *guest)
{
    guest->is_distrusted = true;
}

const struct code_cache *guest_cache(const struct guest *guest)
{
    return &guest->space.cache;
}

struct thread_area *guest_area(const struct guest *guest)
{
    return (void *)(guest->space.shared + TABLES_BYTES);
}

void guest_start_log(struct guest *guest, uint32_t bytes)
{
    guest->log_start = guest_area(guest)->cursor = LOG_FULL - bytes;
}

void guest_prepare_log(struct guest *guest, uint32_t bytes)
{
    uint8_t *end = (uint8_t *)guest_area(guest)->log + LOG_BYTES;
    for (; guest->prepared_bytes < bytes; guest->prepared_bytes += PAGE_BYTES)
        end[-(ptrdiff_t)guest->prepared_bytes - 1] = 0;
}

const uint64_t *guest_log(const struct guest *guest, size_t *count)
{
    const struct thread_area *area = guest_area(guest);
    const uint32_t end = (uint32_t)amount_min(area->cursor, LOG_FULL + LOG_SLACK_BYTES);
    *count = amount_less(end, guest->log_start) / sizeof *area->log;
    return (const void *)((const uint8_t *)area +
                          (offsetof(struct thread_area, log) + guest->log_start - LOG_EMPTY));
}

/* Each page faults once, but the kernel maps the neighbours of one that is only read. */
uint64_t guest_claim_faults(struct guest *guest, uint64_t faults)
{
    enum { PAGES_MAPPED_AT_ONCE = 16, FIRST_FAULTS = 16 };
    const struct code_cache *cache = &guest->space.cache;
    size_t words;
    guest_log(guest, &words);
    guest->logged_pages = amount_max(guest->logged_pages, words * sizeof(uint64_t) / PAGE_BYTES);
    const uint64_t touched = FIRST_FAULTS + guest->logged_pages +
                             cache->counter_count * sizeof(uint64_t) / PAGE_BYTES +
                             cache->zones[ZONE_HOT].next / PAGE_BYTES / PAGES_MAPPED_AT_ONCE;
    const uint64_t claimed = amount_min(faults, amount_less(touched, guest->touched_pages));
    guest->touched_pages += claimed;
    return claimed;
}

uint64_t guest_take_counts(struct guest *guest, void (*take)(void *context, struct execution_count),
                           void *context)
{
    const struct code_cache *cache = &guest->space.cache;
    struct thread_area *area = guest_area(guest);
    uint64_t total = 0;
    for (size_t i = 0; i < cache->counter_count; i++) {
        const uint64_t steps = atomic_load_explicit(&area->counters[i], memory_order_relaxed);
        if (steps == 0)
            continue;
        atomic_store_explicit(&area->counters[i], 0, memory_order_relaxed);
        take(context, execution_count_of(cache, i, (int64_t)steps));
        total += steps;
    }
    return total;
}

#endif
