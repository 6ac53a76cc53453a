/* The program can write anywhere in its log, so nothing in it is used as an index unchecked. */
#include "pa-collect/sample/heap_watch.h"

#include <stdlib.h>

#include "core/util/memory.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"

#define LEAST_CENSUS_GAP_NS (40 * MILLISECOND_NS)
/* Samples of different CPUs come a little out of order. */
#define DISORDER_NS (5 * MILLISECOND_NS)

/* Each takes some microseconds, and the samples' rings fill meanwhile. */
enum { MOST_WALKS_A_CENSUS = 1024, CENSUSES_A_DOUBLING = 8 };

struct known_origin {
    uint64_t born_ns;
    uint32_t origin;
};

struct watched_process {
    const struct followed_process *process;
    uint64_t log; /* its address, or 0 */
    uint64_t first_ns;
    uint64_t read_ns;
    uint64_t census_ns;
    uint64_t changes;
    uint64_t unwatched_ns;
    bool is_read;
    bool was_ever_read;
    struct block_list blocks;
    struct known_origin origins[LOGGED_BLOCKS];
};

struct heap_watch {
    struct process_maps *maps;
    const char *own_code;
    struct block_origins *origins;
    struct watched_process **processes; /* by number; NULL where there is none */
    size_t process_count;
    bool hears_mappings;
    bool was_overrun;
    struct logged_block records[LOGGED_BLOCKS];
};

struct heap_watch *heap_watch_new(struct process_maps *maps, const char *own_code,
                                  struct block_origins *origins)
{
    struct heap_watch *watch = allocate(1, sizeof *watch);
    watch->maps = maps;
    watch->own_code = own_code;
    watch->origins = origins;
    return watch;
}

static void forget(struct watched_process **watched)
{
    if (*watched)
        block_list_free(&(*watched)->blocks);
    free(*watched);
    *watched = NULL;
}

void heap_watch_free(struct heap_watch *watch)
{
    for (size_t i = 0; i < watch->process_count; i++)
        forget(&watch->processes[i]);
    free(watch->processes);
    free(watch);
}

static struct watched_process *watched_of(struct heap_watch *watch,
                                          const struct followed_process *process, uint64_t time_ns)
{
    while (watch->process_count <= process->number) /* NOLINTNEXTLINE(bugprone-sizeof-expression) */
        *APPEND(watch->processes, watch->process_count) = NULL;
    struct watched_process **watched = &watch->processes[process->number];
    if (*watched)
        return *watched;
    for (size_t i = 0; i < watch->process_count; i++)
        if (watch->processes[i] && !watch->processes[i]->process->live_threads)
            forget(&watch->processes[i]);
    *watched = allocate(1, sizeof **watched);
    (*watched)->process = process;
    (*watched)->first_ns = time_ns;
    return *watched;
}

static bool read_bytes(pid_t tid, uint64_t address, void *into, size_t bytes)
{
    return remote_memory_read(tid, &(struct remote_span){address, bytes}, 1, into, bytes) == bytes;
}

/* The record is read after the stack, and shows whether that was still the block's. */
static uint32_t origin_of(struct heap_watch *watch, struct watched_process *watched, pid_t tid,
                          const struct listed_block *block)
{
    struct known_origin *known = &watched->origins[block->record];
    if (known->born_ns == block->born_ns)
        return known->origin;
    struct {
        struct logged_stack stack;
        struct logged_block record;
    } copy;
    const struct remote_span spans[] = {
        {watched->log + offsetof(struct block_log, stacks) + block->record * sizeof copy.stack,
         sizeof copy.stack},
        {watched->log + offsetof(struct block_log, blocks) + block->record * sizeof copy.record,
         sizeof copy.record}};
    if (remote_memory_read(tid, spans, COUNT_OF(spans), &copy, sizeof copy) != sizeof copy ||
        copy.record.born_ns != block->born_ns || copy.record.seal != block_seal(&copy.record))
        return NO_INDEX;
    const struct origin_request request = {
        watch->maps, watched->process->pid,     watch->own_code,
        &copy.stack, block->end - block->start, block->record < LOGGED_MAPPINGS};
    *known = (struct known_origin){block->born_ns, block_origins_add(watch->origins, &request)};
    return known->origin;
}

static void take_census(struct heap_watch *watch, struct watched_process *watched, pid_t tid)
{
    const struct block_list *list = &watched->blocks;
    struct holding *holdings = allocate(list->count, sizeof *holdings);
    size_t count = 0, walks = 0;
    for (size_t i = 0; i < list->count; i++) {
        const struct listed_block *block = &list->items[i];
        if (!block_lives_at(block, watched->read_ns) ||
            (watched->origins[block->record].born_ns != block->born_ns &&
             walks++ >= MOST_WALKS_A_CENSUS))
            continue;
        holdings[count] = (struct holding){.origin = origin_of(watch, watched, tid, block),
                                           .bytes = (block->end - block->start) * block->weight,
                                           .blocks = block->weight};
        count += holdings[count].origin != NO_INDEX;
    }
    block_origins_take_census(watch->origins, holdings, count);
    free(holdings);
    watched->census_ns = watched->read_ns;
}

/* glibc marks such a block in the word before it. Its addresses can then be used again only by a
 * new mapping. */
static bool has_own_mapping(pid_t tid, const struct listed_block *block)
{
    enum {
        PAGE_BYTES = 4096,
        IS_MAPPED = 2,
        SMALLEST_BYTES = 128 << 10,
        MOST_SLACK = 2 * PAGE_BYTES
    };
    const uint64_t bytes = block->end - block->start;
    uint64_t word;
    return bytes >= SMALLEST_BYTES &&
           read_bytes(tid, block->start - sizeof word, &word, sizeof word) &&
           word % 8 == IS_MAPPED && word - bytes < MOST_SLACK;
}

/* Releases are no longer seen, so what is not sure to be there ends now. */
static void end_unwatched_blocks(struct heap_watch *watch, struct watched_process *watched,
                                 pid_t tid)
{
    const uint64_t end_ns = watched->unwatched_ns - DISORDER_NS;
    /* A forked child inherits the log, but not what was heard. */
    const bool was_heard = watch->hears_mappings && watched->first_ns <= end_ns;
    struct block_list *list = &watched->blocks;
    for (struct listed_block *block = list->items + list->mapping_count;
         block < list->items + list->count; block++)
        if (!was_heard || !has_own_mapping(tid, block))
            block->died_ns = amount_min(block->died_ns, end_ns);
    watch->was_overrun = true;
}

static bool read_log(struct heap_watch *watch, struct watched_process *watched, pid_t tid,
                     uint64_t from_ns)
{
    struct block_log_head head;
    watched->log = process_maps_find_variable(watch->maps, watched->process->pid, watch->own_code,
                                              BLOCK_LOG_SYMBOL);
    if (!watched->log || !read_bytes(tid, watched->log, &head, sizeof head) ||
        head.magic != BLOCK_LOG_MAGIC)
        return false;
    if (watched->is_read && head.changes == watched->changes)
        return true;
    const size_t count = LOGGED_MAPPINGS + amount_min(head.turns, LOGGED_BLOCKS - LOGGED_MAPPINGS);
    if (!read_bytes(tid, watched->log + offsetof(struct block_log, blocks), watch->records,
                    count * sizeof *watch->records))
        return false;
    block_list_fill(&watched->blocks, watch->records, count, from_ns);
    watched->changes = head.changes;
    watched->unwatched_ns = head.unwatched_ns;
    if (watched->unwatched_ns)
        end_unwatched_blocks(watch, watched, tid);
    return true;
}

static void catch_up(struct heap_watch *watch, struct watched_process *watched, pid_t tid,
                     uint64_t time_ns)
{
    watched->read_ns = clock_now_ns();
    watched->is_read = read_log(watch, watched, tid, amount_less(time_ns, DISORDER_NS));
    watched->was_ever_read |= watched->is_read;
    const uint64_t gap_ns = amount_max(
        LEAST_CENSUS_GAP_NS, amount_less(time_ns, watched->first_ns) / CENSUSES_A_DOUBLING);
    if (watched->is_read && watched->read_ns - watched->census_ns >= gap_ns)
        take_census(watch, watched, tid);
}

/* The thread may have ended since; or the main thread, before the others. */
static pid_t reader_of(const struct followed_thread *thread)
{
    const struct followed_process *process = thread->process;
    return process->main && process->main->ended ? thread->tid : process->pid;
}

void heap_watch_hear_mappings(struct heap_watch *watch)
{
    watch->hears_mappings = true;
}

void heap_watch_take_mapping(struct heap_watch *watch, const struct followed_thread *thread,
                             uint64_t time_ns, struct remote_span span)
{
    const size_t number = thread->process->number;
    struct watched_process *watched =
        number < watch->process_count ? watch->processes[number] : NULL;
    if (watched && time_ns > watched->read_ns)
        catch_up(watch, watched, reader_of(thread), time_ns);
    if (!watched || !watched->unwatched_ns || time_ns + DISORDER_NS < watched->unwatched_ns)
        return;
    const struct block_list *list = &watched->blocks;
    for (const struct listed_block *block = list->items + list->mapping_count;
         block < list->items + list->count; block++)
        if (block->start < span.address + span.bytes && span.address < block->end)
            watched->origins[block->record] = (struct known_origin){block->born_ns, NO_INDEX};
}

bool heap_watch_was_overrun(const struct heap_watch *watch)
{
    return watch->was_overrun;
}

enum heap_answer heap_watch_find(struct heap_watch *watch, const struct followed_thread *thread,
                                 uint64_t time_ns, uint64_t address, uint32_t origins[NEIGHBOURS])
{
    struct watched_process *watched = watched_of(watch, thread->process, time_ns);
    const pid_t tid = reader_of(thread);
    if (time_ns > watched->read_ns)
        catch_up(watch, watched, tid, time_ns);
    if (!watched->is_read)
        return watched->was_ever_read ? HEAP_TOO_LATE : HEAP_NOTHING;
    const struct listed_block *blocks[NEIGHBOURS] = {
        block_list_find(&watched->blocks, address, time_ns)};
    const bool is_inside = blocks[0] != NULL;
    const size_t count =
        is_inside ? 1 : block_list_neighbours(&watched->blocks, address, time_ns, blocks);
    for (size_t i = 0; i < NEIGHBOURS; i++)
        origins[i] = i < count ? origin_of(watch, watched, tid, blocks[i]) : NO_INDEX;
    return origins[0] == NO_INDEX ? HEAP_NOTHING : is_inside ? HEAP_BLOCK : HEAP_AMID;
}
