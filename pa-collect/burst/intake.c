#include "pa-collect/burst/intake.h"

#ifdef HAVE_TRANSLATOR

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/memory.h"
#include "pa-collect/burst/odometer.h"
#include "pa-collect/os/amount.h"

/* A stream of vectors logs about as many bytes as it reads, and twice that once it is warm. */
enum { LOG_BYTES_PER_CACHE_BYTE = 2, WORDS_FOR_STRIDES = 1 << 15, REPEATS_OF_COUNTER = 4 };
enum { MOST_BYTES_FOR_L1 = 4 << 20, LEAST_WARMING_WORDS = 1 << 15 };

static void keep_line(void *reader, uint32_t block, uint64_t line)
{
    struct burst_record *record = reader;
    struct window *window = &record->windows[record->window_count - 1];
    if ((line / LINES_IN_RUN * UINT64_C(0x9e3779b97f4a7c15) >> 32) % RUNS_PER_KEPT == 0)
        *APPEND(window->lines, window->line_count) = (struct missed_line){line, block};
}

void burst_record_init(struct burst_record *record)
{
    *record = (struct burst_record){.odometer = odometer_new()};
    if (!cache_shapes_read(record->caches))
        return;
    memcpy(record->simulated, record->caches, CACHE_L3 * sizeof *record->caches);
    record->window_bytes = (uint32_t)amount_min(
        GUEST_LOG_BYTES, LOG_BYTES_PER_CACHE_BYTE * record->caches[CACHE_L2].bytes);
    record->simulator = simulator_new(record->simulated, &record->blocks);
    simulator_tell_misses(record->simulator, keep_line, record);
}

void burst_record_free(struct burst_record *record)
{
    for (size_t i = 0; i < record->window_count; i++)
        free(record->windows[i].lines);
    simulator_free(record->simulator);
    odometer_free(record->odometer);
    blocks_free(&record->blocks);
    free(record->bursts);
    free(record->counts);
    free(record->windows);
    free(record->votes);
}

static void take_count(void *context, struct execution_count count)
{
    struct burst_record *record = context;
    struct burst *burst = &record->bursts[record->burst_count - 1];
    const struct block *block = &record->blocks.items[count.block];
    *APPEND(record->counts, record->count_count) =
        (struct seen_count){count.block, count.length, count.is_of_idle_lanes, (float)count.times};
    burst->count_count++;
    burst->variety += (double)count.times * (double)count.times;
    burst->runs += (double)count.times;
    const double runs = count.is_of_idle_lanes ? 0 : (double)count.times;
    burst->code_bytes += runs * count.length;
    burst->jumps += block->end == END_INDIRECT ? runs : 0;
    burst->lookups += block->end == END_INDIRECT || block->end == END_RETURN ? runs : 0;
}

void intake_burst(struct burst_record *record, struct guest *guest, struct burst burst)
{
    burst.first_count = record->count_count;
    *APPEND(record->bursts, record->burst_count) = burst;
    const uint64_t steps = guest_take_counts(guest, take_count, record);
    struct burst *taken = &record->bursts[record->burst_count - 1];
    taken->steps = (double)steps;
    taken->variety = steps > 0 ? taken->runs * taken->runs / taken->variety : 1;
}

/* The majority's stride, if there is one, ends in the lead. */
static void cast_vote(struct stride_vote *vote, uint64_t address, uint32_t window)
{
    const int64_t step = (int64_t)(address - vote->latest);
    const bool has_latest = vote->window == window;
    vote->latest = address;
    vote->window = window;
    if (!has_latest)
        return;
    vote->steps++;
    if (vote->lead == 0)
        vote->stride = step;
    vote->lead = step == vote->stride ? vote->lead + 1 : vote->lead - 1;
}

static void follow_operands(struct burst_record *record, const struct access_log *log)
{
    const struct blocks *blocks = &record->blocks;
    while (record->vote_count < blocks->access_count)
        (void)APPEND(record->votes, record->vote_count);
    const bool wants_words = odometer_wants_words(record->odometer, log->thread);
    const uint64_t *end = log->words + log->count;
    for (const uint64_t *word = end - amount_min(log->count, WORDS_FOR_STRIDES); word < end;) {
        if (~*word++ >= blocks->count)
            continue;
        const struct block *block = &blocks->items[~word[-1]];
        for (size_t i = block->first_access; i < block->first_access + block->access_count; i++) {
            const struct logged_access *access = &blocks->accesses[i];
            word += access->repeats;
            if (word >= end || ~*word < blocks->count)
                break;
            struct stride_vote *vote = &record->votes[i];
            if (wants_words && access->stores && *word == vote->latest && vote->stride == 0 &&
                vote->lead >= REPEATS_OF_COUNTER &&
                (access->bytes == sizeof(uint32_t) || access->bytes == sizeof(uint64_t)) &&
                !access->is_implied)
                odometer_offer(record->odometer, log->thread, *word, (uint8_t)access->bytes);
            cast_vote(vote, *word++, log->group + 1);
        }
    }
}

static void ignore_count(void *context, struct execution_count count)
{
    (void)context;
    (void)count;
}

/* The log whose first half would fill a cache, if so many misses were in the latest's second. */
static double bytes_to_fill(const struct burst_record *record, enum cache_kind level,
                            uint64_t misses)
{
    const struct cache_shape *cache = &record->caches[level];
    return (double)record->window_bytes * (double)cache->bytes / (double)cache->line_bytes /
           ((double)misses + 1);
}

/* Windows are as long as it takes to warm both levels, or else the first, within limits. */
static void fit_window(struct burst_record *record, size_t first_result, size_t words)
{
    size_t count;
    const struct simulated_block *results = simulator_results(record->simulator, &count);
    uint64_t misses[MISS_COUNT] = {0};
    for (size_t i = first_result; i < count; i++)
        for (size_t miss = 0; miss < MISS_COUNT; miss++)
            misses[miss] += results[i].misses[miss];
    const double for_l2 = bytes_to_fill(record, CACHE_L2, misses[MISS_L2]) / 2;
    const double wanted =
        for_l2 <= GUEST_LOG_BYTES
            ? for_l2
            : fmin(bytes_to_fill(record, CACHE_L1D, misses[MISS_L1D]), MOST_BYTES_FOR_L1);
    if (words * sizeof(uint64_t) < record->window_bytes)
        return;
    if (wanted > record->window_bytes)
        record->window_bytes =
            (uint32_t)amount_min(GUEST_LOG_BYTES, 2 * (uint64_t)record->window_bytes);
    else if (4 * wanted < record->window_bytes &&
             record->window_bytes > LOG_BYTES_PER_CACHE_BYTE * record->caches[CACHE_L2].bytes)
        record->window_bytes /= 2;
}

void intake_window(struct burst_record *record, struct guest *guest, struct window window)
{
    guest_take_counts(guest, ignore_count, NULL);
    struct access_log log = {.group = (uint32_t)record->window_count,
                             .thread = window.group.thread,
                             .space = window.process};
    log.words = guest_log(guest, &log.count);
    /* Code that makes system calls cuts its windows short, and must still be judged. */
    log.warming = amount_max(log.count / 2, LEAST_WARMING_WORDS);
    *APPEND(record->windows, record->window_count) = window;
    size_t first_result;
    simulator_results(record->simulator, &first_result);
    simulator_run(record->simulator, &log);
    fit_window(record, first_result, log.count);
    follow_operands(record, &log);
}

#endif
