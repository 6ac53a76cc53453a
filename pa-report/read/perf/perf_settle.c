/* What only a whole block shows: runs that follow one another, mixed processes, and totals. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/number_set.h"
#include "core/util/order.h"
#include "pa-report/read/perf/perf_block.h"

/* Returns how many different counts it has. */
static size_t number_repeats(struct perf_block *block)
{
    struct number_set sites = {0}; /* a place and a cgroup */
    struct number_set keys = {0};  /* an event and a site */
    struct last_seen {
        uint64_t stamp_ns;
        uint32_t times;
    } *seen = allocate(block->count, sizeof *seen);
    for (size_t i = 0; i < block->count; i++) {
        struct perf_count *count = &block->counts[i];
        const uint32_t site = number_set_add(&sites, number_pair(count->cgroup, count->place));
        const uint32_t key = number_set_add(&keys, number_pair(count->event, site));
        struct last_seen *last = &seen[key];
        count->repeat = last->stamp_ns == count->line.stamp_ns ? last->times : 0;
        *last = (struct last_seen){count->line.stamp_ns, count->repeat + 1};
    }
    const size_t different = keys.count;
    number_set_free(&sites);
    number_set_free(&keys);
    free(seen);
    return different;
}

static bool same_event(const struct perf_count *a, const struct perf_count *b)
{
    return a->event == b->event;
}

static void keep_part(struct perf_file *file, const struct perf_block *block, size_t first,
                      size_t end)
{
    struct perf_block *part = APPEND(file->blocks, file->block_count);
    *part = *block;
    part->count = end - first;
    if (first) {
        part->counts += first;
        part->line_number = part->counts[0].line_number;
        part->started = "";
    }
    if (block->figure_count) {
        const struct perf_figure *figures = block->figures;
        const size_t end_line = end < block->count ? block->counts[end].line_number : SIZE_MAX;
        const size_t from =
            LOWER_BOUND(i, block->figure_count, figures[i].line_number < part->line_number);
        part->figure_count =
            LOWER_BOUND(i, block->figure_count, figures[i].line_number < end_line) - from;
        part->figures += from;
    }
    number_repeats(part);
}

/* With -x and -j, nothing marks where a second command's output starts. Metric groups repeat some
 * events; another run repeats them all, or starts with the clock again. */
static bool keep_runs(struct perf_file *file, const struct perf_block *block, size_t different,
                      struct error *error)
{
    const struct perf_count *counts = block->counts;
    uint32_t most_repeats = 0;
    size_t disorder = 0;
    for (size_t i = 1; i < block->count; i++) {
        most_repeats = counts[i].repeat > most_repeats ? counts[i].repeat : most_repeats;
        disorder = !disorder && counts[i].repeat < counts[i - 1].repeat ? i : disorder;
    }
    const bool all_repeat = most_repeats && different * (most_repeats + 1) == block->count;
    if (all_repeat && disorder)
        return perf_refuse_mixed(file, counts[disorder - 1].line_number,
                                 "every event comes several times, out of turn", error);
    const bool starts_with_clock = starts_with(counts[0].line.event.start, "task-clock") ||
                                   starts_with(counts[0].line.event.start, "cpu-clock");
    size_t first = 0;
    for (size_t i = 1; (all_repeat || starts_with_clock) && i < block->count; i++) {
        if (same_event(&counts[i], &counts[0]) && counts[i].repeat > counts[first].repeat) {
            keep_part(file, block, first, i);
            first = i;
        }
    }
    keep_part(file, block, first, block->count);
    return true;
}

/* perf never ends an interval early but the last. Two processes' stamps come close in pairs. */
static bool check_pace(const struct perf_file *file, const struct perf_block *block,
                       struct error *error)
{
    const double usual = (double)block->counts[0].line.stamp_ns;
    size_t early_line = 0;
    for (size_t i = 1; i < block->count; i++) {
        const double length =
            (double)(block->counts[i].line.stamp_ns - block->counts[i - 1].line.stamp_ns);
        if (length > 0 && length < usual / 5 && !early_line)
            early_line = block->counts[i].line_number;
        if (early_line && fabs(length - usual) < usual / 2)
            return perf_refuse_mixed(file, early_line, "the time stamps come in bunches", error);
    }
    return true;
}

/* --summary repeats the intervals' sums. */
static bool is_summary(const struct perf_block *block, const struct perf_block *before)
{
    if (!before->count || !block->count || block->style != before->style ||
        block->follows_start_line || block->counts[0].line.stamp_ns ||
        !same_event(&block->counts[0], &before->counts[0]))
        return false;
    const double end = (double)before->counts[before->count - 1].line.stamp_ns;
    return end > 0 &&
           (!block->has_elapsed || fabs((double)block->elapsed_ns - end) < 0.02 * end + 5e7);
}

/* Text with neither heading nor footer may be a program's own, unless there is nothing else. */
static bool is_stray(const struct perf_block *block)
{
    return block->style == PERF_TEXT && !block->target && !block->has_elapsed &&
           !block->counts[0].line.stamp_ns;
}

static bool settle_block(struct perf_file *file, struct perf_block *block, struct error *error)
{
    struct perf_block *before = file->block_count ? &file->blocks[file->block_count - 1] : NULL;
    if (before && is_summary(block, before)) {
        before->target = block->target;
        before->is_system_wide |= block->is_system_wide;
        return true;
    }
    const bool has_stamps = block->count && block->counts[0].line.stamp_ns;
    if (block->style != PERF_TEXT && !has_stamps)
        return keep_runs(file, block, number_repeats(block), error);
    keep_part(file, block, 0, block->count);
    return !has_stamps || check_pace(file, block, error);
}

bool perf_file_settle(struct perf_file *file, struct error *error)
{
    struct perf_block *found = file->blocks;
    const size_t count = file->block_count;
    size_t strays = 0;
    for (size_t i = 0; i < count; i++)
        strays += is_stray(&found[i]);
    file->blocks = NULL;
    file->block_count = 0;
    bool sound = true;
    for (size_t i = 0; sound && i < count; i++)
        if (strays == count || !is_stray(&found[i]))
            sound = settle_block(file, &found[i], error);
    free(found);
    return sound;
}
