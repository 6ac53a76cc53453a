#include "pa-collect/sample/sighting_evidence.h"

#include <stdlib.h>

#include "core/util/order.h"
#include "pa-collect/os/amount.h"

enum {
    LINE_BYTES = 64,
    PAGE_BYTES = 4096,
    FEWEST_ADDRESSES = 8,
    WIDEST_GAP = 16,
    FEWEST_PAIRS = 4
};
#define SEVERAL (NO_INDEX - 1)

static int compare_lines(const struct named_sighting *a, const struct named_sighting *b)
{
    if (a->seen->process != b->seen->process)
        return COMPARE(a->seen->process, b->seen->process);
    return COMPARE(a->seen->address / LINE_BYTES, b->seen->address / LINE_BYTES);
}

static int by_line_and_time(const void *left, const void *right)
{
    const struct named_sighting *a = left, *b = right;
    const int order = compare_lines(a, b);
    return order ? order : COMPARE(a->seen->time_ns, b->seen->time_ns);
}

static bool writes(const struct array_sighting *seen)
{
    return seen->stores && seen->is_exact;
}

static size_t end_in_line(const struct array_sighting *seen)
{
    return amount_min(LINE_BYTES, seen->address % LINE_BYTES + amount_max(seen->bytes, 1));
}

static bool is_written_by_other(const uint32_t *writers, const struct array_sighting *seen)
{
    for (size_t byte = seen->address % LINE_BYTES; byte < end_in_line(seen); byte++)
        if (writers[byte] != NO_INDEX && writers[byte] != seen->thread)
            return true;
    return false;
}

/* Goes through a line's sightings in one direction, and remembers the last two threads to write. */
static void mark_contended(struct named_sighting *line, size_t count, bool is_backwards,
                           uint64_t window_ns)
{
    const struct array_sighting *last = NULL, *last_other = NULL;
    for (size_t step = 0; step < count; step++) {
        struct named_sighting *sighting = &line[is_backwards ? count - 1 - step : step];
        const struct array_sighting *seen = sighting->seen;
        const struct array_sighting *rival =
            last && last->thread == seen->thread ? last_other : last;
        if (rival && seen->is_exact && rival->cpu != seen->cpu &&
            (is_backwards ? rival->time_ns - seen->time_ns : seen->time_ns - rival->time_ns) <=
                window_ns)
            sighting->sharing = SHARING_FALSE;
        if (writes(seen)) {
            last_other = rival;
            last = seen;
        }
    }
}

static void judge_line(struct named_sighting *line, size_t count, uint64_t window_ns)
{
    uint32_t writers[LINE_BYTES];
    for (size_t byte = 0; byte < LINE_BYTES; byte++)
        writers[byte] = NO_INDEX;
    for (size_t i = 0; i < count; i++) {
        const struct array_sighting *seen = line[i].seen;
        for (size_t byte = seen->address % LINE_BYTES; writes(seen) && byte < end_in_line(seen);
             byte++)
            writers[byte] =
                writers[byte] == NO_INDEX || writers[byte] == seen->thread ? seen->thread : SEVERAL;
    }
    mark_contended(line, count, false, window_ns);
    mark_contended(line, count, true, window_ns);
    for (size_t i = 0; i < count; i++)
        if (line[i].sharing == SHARING_FALSE && is_written_by_other(writers, line[i].seen))
            line[i].sharing = SHARING_TRUE;
}

void sightings_find_sharing(struct named_sighting *sightings, size_t count, uint64_t window_ns)
{
    qsort(sightings, count, sizeof *sightings, by_line_and_time);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && compare_lines(&sightings[first], &sightings[end]) == 0)
            end++;
        if (end - first > 1)
            judge_line(&sightings[first], end - first, window_ns);
    }
}

static uint32_t most_sighted_thread(const struct named_sighting *sightings, size_t count)
{
    struct number_set threads = {0};
    AUTO_FREE size_t *counts = allocate(count, sizeof *counts);
    uint32_t best = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t number = number_set_add(&threads, sightings[i].seen->thread);
        best = ++counts[number] > counts[best] ? number : best;
    }
    const uint32_t thread = (uint32_t)threads.keys[best];
    number_set_free(&threads);
    return thread;
}

/* A gap far wider than most lies between two blocks. */
uint64_t sightings_span(const struct named_sighting *sightings, size_t count)
{
    if (count < FEWEST_ADDRESSES)
        return 0;
    const uint32_t thread = most_sighted_thread(sightings, count);
    AUTO_FREE uint64_t *pages = allocate(count, sizeof *pages);
    size_t known = 0, gaps = 0;
    for (size_t i = 0; i < count; i++)
        if (sightings[i].seen->thread == thread && sightings[i].seen->is_exact)
            pages[known++] = sightings[i].seen->address / PAGE_BYTES;
    if (known < FEWEST_ADDRESSES)
        return 0;
    qsort(pages, known, sizeof *pages, compare_wholes);
    for (size_t i = 1; i < known; i++) {
        const uint64_t gap = pages[i] - pages[i - 1];
        if (gap)
            pages[gaps++] = gap;
    }
    if (!gaps)
        return PAGE_BYTES;
    qsort(pages, gaps, sizeof *pages, compare_wholes);
    uint64_t span = 1;
    for (size_t i = 0; i < gaps; i++)
        span += amount_min(pages[i], WIDEST_GAP * pages[(gaps - 1) / 2]);
    return span * PAGE_BYTES;
}

static int by_array_line_and_sample(const void *left, const void *right)
{
    const struct named_sighting *a = left, *b = right;
    const int order = a->array != b->array ? COMPARE(a->array, b->array) : compare_lines(a, b);
    return order ? order : COMPARE(a->seen->serial, b->seen->serial);
}

/* As with birthdays, two samples among N lines meet with a chance of one in N. */
static uint64_t touched_bytes(const struct named_sighting *sightings, size_t count)
{
    uint64_t samples = 0, pairs = 0, in_line = 0;
    const struct named_sighting *last = NULL;
    for (const struct named_sighting *at = sightings; at < sightings + count; at++) {
        const bool is_same_line = last && compare_lines(last, at) == 0;
        if (!at->seen->is_exact || (is_same_line && last->seen->serial == at->seen->serial))
            continue;
        in_line = is_same_line ? in_line + 1 : 0;
        pairs += in_line;
        samples++;
        last = at;
    }
    return pairs < FEWEST_PAIRS ? 0 : samples * (samples - 1) / 2 / pairs * LINE_BYTES;
}

void sightings_count_lines(struct named_sighting *sightings, size_t count,
                           struct array_catalogue *catalogue)
{
    qsort(sightings, count, sizeof *sightings, by_array_line_and_sample);
    for (size_t first = 0, end = 0; first < count && sightings[first].array != NO_INDEX;
         first = end) {
        while (end < count && sightings[end].array == sightings[first].array)
            end++;
        catalogue->items[sightings[first].array].touched_bytes =
            touched_bytes(&sightings[first], end - first);
    }
}
