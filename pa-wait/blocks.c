#include "pa-wait/blocks.h"

#include <errno.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "pa-wait/block_clock.h"
#include "pa-wait/block_pace.h"

enum { BUCKETS = 1024, WAYS = 8, MOST_PROBES = 16, PAGE_BYTES = 4096, NO_RECORD = LOGGED_BLOCKS };
enum { IDLE_COUNTDOWN = 1 << 12 };
/* The kernel puts no mapping this close below the main stack. */
#define MAIN_STACK_BYTES ((uintptr_t)64 << 20)

/* Whoever makes a record BUSY may change it. */
enum state { UNUSED_OR_DEAD, BUSY, LIVE };

__attribute__((visibility("protected"))) struct block_log pa_timing_blocks;
_Atomic uint16_t blocks_filter[BLOCK_FILTER_SLOTS];

static struct logged_block *const blocks = pa_timing_blocks.blocks;
static _Atomic uint8_t states[LOGGED_BLOCKS];
static _Atomic uint16_t live_records[BUCKETS][WAYS]; /* of heap blocks, by address; 0 for none */
static _Atomic uint32_t mapping_turns;
static uintptr_t main_stack_top;

static uint64_t read_clock(void)
{
    return block_clock_read(CLOCK_MONOTONIC);
}

void blocks_start(void)
{
    main_stack_top = getauxval(AT_RANDOM);
    pa_timing_blocks.head.changes = read_clock(); /* unlike that of the program before an exec */
    pa_timing_blocks.head.magic = BLOCK_LOG_MAGIC;
}

void blocks_give_up(void)
{
    pa_timing_blocks.head.magic = 0;
}

void blocks_stop_watching_heap(void)
{
    pa_timing_blocks.head.unwatched_ns = read_clock();
    pa_timing_blocks.head.changes++;
}

static bool seize(uint32_t record, enum state state)
{
    uint8_t expected = (uint8_t)state;
    return atomic_load_explicit(&states[record], memory_order_relaxed) == expected &&
           atomic_compare_exchange_strong(&states[record], &expected, BUSY);
}

static void publish(uint32_t record)
{
    atomic_thread_fence(memory_order_release);
    blocks[record].seal = block_seal(&blocks[record]);
    atomic_store_explicit(&states[record],
                          blocks[record].died_ns == BLOCK_LIVES ? LIVE : UNUSED_OR_DEAD,
                          memory_order_release);
    pa_timing_blocks.head.changes++;
}

/* The kernel reads the set before it looks at the request, which is none. */
static bool is_readable(uintptr_t page)
{
    const int saved_errno = errno;
    const bool is_there = syscall(SYS_rt_sigprocmask, ~0, page, NULL, 8) != 0 && errno == EINVAL;
    errno = saved_errno;
    return is_there;
}

/* A coroutine's stack may end anywhere. */
static size_t count_readable_words(uintptr_t stack_pointer)
{
    const uintptr_t next_page = (stack_pointer | (PAGE_BYTES - 1)) + 1;
    const size_t on_page = (next_page - stack_pointer) / sizeof(uint64_t);
    if (on_page >= BLOCK_STACK_WORDS)
        return BLOCK_STACK_WORDS;
    const bool goes_on = main_stack_top - next_page < MAIN_STACK_BYTES || is_readable(next_page);
    return goes_on ? BLOCK_STACK_WORDS : on_page;
}

/* The registers with which a function was called. */
struct entry {
    const void *return_address;
    const void *stack_pointer;
    const uintptr_t *frame;
};
#define OWN_ENTRY()                                                                                \
    ((struct entry){__builtin_return_address(0), __builtin_dwarf_cfa(), __builtin_frame_address(0)})

static void fill(uint32_t record, struct logged_block block, struct entry entry)
{
    blocks[record].seal = 0;
    atomic_thread_fence(memory_order_release);
    struct logged_stack *stack = &pa_timing_blocks.stacks[record];
    const uint64_t *words = entry.stack_pointer;
    const size_t count = count_readable_words((uintptr_t)words);
    stack->address = (uintptr_t)entry.return_address;
    stack->stack_pointer = (uintptr_t)words;
    stack->inverted_frame_pointer = ~*entry.frame;
    stack->word_count = count;
    for (size_t i = 0; i < count; i++)
        stack->inverted_words[i] = ~words[i];
    blocks[record] = block;
}

static _Atomic uint16_t *bucket_of(uintptr_t start)
{
    return live_records[(start * UINT64_C(0x9e3779b97f4a7c15) >> 32) % BUCKETS];
}

/* With no time, it is as if the block had never been. */
static void end_life(uint32_t record, uint64_t now_ns)
{
    blocks[record].died_ns = now_ns;
    publish(record);
}

/* The record is BUSY. */
static void unlist(uint32_t record)
{
    const uintptr_t start = ~blocks[record].inverted_start;
    _Atomic uint16_t *bucket = bucket_of(start);
    for (size_t way = 0; way < WAYS; way++)
        if (bucket[way] == record)
            bucket[way] = 0;
    --*blocks_filter_slot(start);
}

void blocks_drop(const void *start)
{
    _Atomic uint16_t *bucket = bucket_of((uintptr_t)start);
    for (size_t way = 0; way < WAYS; way++) {
        const uint32_t record = bucket[way];
        if (record && ~blocks[record].inverted_start == (uintptr_t)start && seize(record, LIVE)) {
            unlist(record);
            end_life(record, read_clock());
        }
    }
}

static uint64_t mass_of(const struct logged_block *block)
{
    return block->bytes * block->weight;
}

static uint32_t heap_record(uint64_t turn)
{
    return LOGGED_MAPPINGS + (uint32_t)(turn % (LOGGED_BLOCKS - LOGGED_MAPPINGS));
}

/* Another block of its kind takes over what it stood for. */
static void bequeath(uint32_t victim, uint64_t first_turn, struct logged_block *newcomer)
{
    const struct logged_block *gone = &blocks[victim];
    for (uint64_t i = 0; i <= MOST_PROBES; i++) {
        struct logged_block *heir =
            i < MOST_PROBES ? &blocks[heap_record(first_turn + i)] : newcomer;
        if (heir != gone && heir->caller == gone->caller && heir->bytes == gone->bytes &&
            heir->weight < UINT32_MAX - gone->weight) {
            heir->weight += gone->weight;
            return;
        }
    }
}

/* Records are used in turn, so a dead one stays long enough for the collector to read it. Where
 * many in a row are live, the least of them gives way. */
static uint32_t take_record(struct logged_block *block)
{
    uint32_t least = NO_RECORD;
    uint64_t turn = 0;
    for (size_t i = 0; i < MOST_PROBES; i++) {
        const uint32_t record = heap_record(turn = pa_timing_blocks.head.turns++);
        if (seize(record, UNUSED_OR_DEAD))
            return record;
        if (least == NO_RECORD || mass_of(&blocks[record]) < mass_of(&blocks[least]))
            least = record;
    }
    if (mass_of(&blocks[least]) / MOST_PROBES > mass_of(block) || !seize(least, LIVE))
        return NO_RECORD;
    unlist(least);
    bequeath(least, turn + 1 - MOST_PROBES, block);
    return least;
}

static bool list(uint32_t record, uintptr_t start)
{
    _Atomic uint16_t *bucket = bucket_of(start);
    for (size_t way = 0; way < WAYS; way++) {
        uint16_t none = 0;
        if (!bucket[way] && atomic_compare_exchange_strong(&bucket[way], &none, (uint16_t)record)) {
            ++*blocks_filter_slot(start);
            return true;
        }
    }
    return false;
}

__attribute__((noinline)) bool blocks_add(const void *start, size_t bytes, const void *caller)
{
    const uint64_t now_ns = start && !pa_timing_blocks.head.unwatched_ns ? read_clock() : 0;
    if (!now_ns) {
        blocks_countdown = start ? IDLE_COUNTDOWN : 0;
        return true;
    }
    struct logged_block block = {.inverted_start = ~(uintptr_t)start,
                                 .bytes = bytes,
                                 .born_ns = now_ns,
                                 .died_ns = BLOCK_LIVES,
                                 .weight = block_pace_take(bytes, now_ns),
                                 .caller = (uint32_t)(uintptr_t)caller};
    const bool is_overrun = block_pace_is_overrun(block.weight);
    if (blocks_may_hold(start)) /* one wrapped allocator has called another */
        blocks_drop(start);
    const uint32_t record = take_record(&block);
    if (record == NO_RECORD)
        return !is_overrun;
    fill(record, block, OWN_ENTRY());
    if (!list(record, (uintptr_t)start))
        blocks[record].died_ns = 0;
    publish(record);
    return !is_overrun;
}

__attribute__((noinline)) void blocks_add_mapping(const void *start, size_t bytes)
{
    const uint64_t now_ns = read_clock();
    if (!now_ns || !block_pace_takes_mapping(now_ns))
        return;
    const struct logged_block block = {~(uintptr_t)start, bytes, now_ns, BLOCK_LIVES, .weight = 1};
    for (size_t i = 0; i < LOGGED_MAPPINGS; i++) {
        const uint32_t record = mapping_turns++ % LOGGED_MAPPINGS;
        if (seize(record, UNUSED_OR_DEAD)) {
            fill(record, block, OWN_ENTRY());
            publish(record);
            return;
        }
    }
}

/* A mapping that loses only one end, as when it is aligned, lives on. */
void blocks_drop_mappings(const void *start, size_t bytes)
{
    const uintptr_t low = (uintptr_t)start,
                    high = (low + bytes + PAGE_BYTES - 1) & -(uintptr_t)PAGE_BYTES;
    for (uint32_t record = 0; record < LOGGED_MAPPINGS && record < mapping_turns; record++) {
        struct logged_block *block = &blocks[record];
        const uintptr_t first = ~block->inverted_start, end = first + block->bytes;
        if (end <= low || high <= first || !seize(record, LIVE))
            continue;
        if ((low <= first) == (end <= high)) {
            end_life(record, read_clock());
            continue;
        }
        block->inverted_start = ~(low <= first ? high : first);
        block->bytes = low <= first ? end - high : low - first;
        publish(record);
    }
}
