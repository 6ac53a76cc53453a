/* The counts that the newest perf stat -d hides behind a ratio. */
#include <math.h>
#include <stdlib.h>

#include "core/util/text.h"
#include "pa-report/read/perf/perf_block.h"

struct pair {
    const char *figure; /* 100 times the misses over the accesses */
    const char *misses;
    const char *accesses;
};

static const struct pair PAIRS[] = {
    {"l1d_miss_rate", "L1-dcache-load-misses", "L1-dcache-loads"},
    {"llc_miss_rate", "LLC-load-misses", "LLC-loads"},
    {"l1i_miss_rate", "L1-icache-load-misses", "L1-icache-loads"},
    {"dtlb_miss_rate", "dTLB-load-misses", "dTLB-loads"},
    {"itlb_miss_rate", "iTLB-load-misses", "iTLB-loads"},
    {"l1_prefetch_miss_rate", "L1-dcache-prefetch-misses", "L1-dcache-prefetches"},
    {"branch_miss_rate", "branch-misses", "branches"}};

static bool shows_event(const struct perf_block *block, const char *name)
{
    for (size_t i = 0; i < block->count; i++)
        if (strcasestr(block->counts[i].line.event.start, name))
            return true;
    return false;
}

static bool has_figure(const struct perf_block *block, const char *name)
{
    for (size_t i = 0; i < block->figure_count; i++)
        if (same_text(block->figures[i].name, name))
            return true;
    return false;
}

/* The same count, but of the other event, with the same PMU and modifiers. */
static struct perf_count renamed(struct perf_file *file, const struct perf_count *count,
                                 const char *shown, const char *hidden)
{
    struct perf_count other = *count;
    const char *event = count->line.event.start;
    const char *found = strcasestr(event, shown);
    AUTO_FREE char *name =
        format_text("%.*s%s%s", (int)(found - event), event, hidden, found + strlen(shown));
    other.event = names_add(&file->events, name);
    other.line.event = (struct span){file->events.items[other.event], strlen(name)};
    other.line.has_metric = false;
    other.is_recovered = true;
    return other;
}

/* If one line has no ratio to go by, the others' sum would pass for the whole. Then none is used.
 */
static void recover(struct perf_file *file, struct perf_block *block, const struct pair *pair,
                    bool shows_misses)
{
    const char *shown = shows_misses ? pair->misses : pair->accesses;
    const struct perf_figure *figure = block->figures;
    const struct perf_figure *last = block->figures + block->figure_count - 1;
    struct perf_count *counts = NULL;
    size_t total = 0;
    bool has_any = false;
    for (const struct perf_count *count = block->counts; count < block->counts + block->count;
         count++) {
        *APPEND(counts, total) = *count;
        if (!strcasestr(count->line.event.start, shown))
            continue;
        while (figure < last && figure->line_number < count->line_number)
            figure++;
        const bool is_own =
            figure->line_number == count->line_number && same_text(figure->name, pair->figure);
        const double ratio = is_own ? figure->value / 100 : NAN;
        struct perf_count other =
            renamed(file, count, shown, shows_misses ? pair->accesses : pair->misses);
        if (count->line.state == PERF_COUNTED && (shows_misses || count->line.value > 0))
            other.line.value =
                roundl(shows_misses ? count->line.value / ratio : count->line.value * ratio);
        if (!(other.line.value >= 0 && other.line.value < 0x1p62L)) {
            free(counts);
            return;
        }
        has_any |= other.line.value > 0;
        *APPEND(counts, total) = other;
    }
    if (!has_any) { /* a rate that was rounded to 0.0 gives no count */
        free(counts);
        return;
    }
    free(block->counts);
    block->counts = counts;
    block->count = total;
}

void perf_recover_counts(struct perf_file *file, struct perf_block *block)
{
    for (const struct pair *pair = PAIRS; pair < PAIRS + COUNT_OF(PAIRS); pair++) {
        if (!has_figure(block, pair->figure))
            continue;
        const bool shows_misses = shows_event(block, pair->misses);
        if (shows_misses != shows_event(block, pair->accesses))
            recover(file, block, pair, shows_misses);
    }
}
