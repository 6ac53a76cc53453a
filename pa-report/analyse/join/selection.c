#include "pa-report/analyse/join/selection.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"

static bool read_rank(const char **text, uint32_t *rank)
{
    const size_t digits = strspn(*text, "0123456789");
    const unsigned long long value = strtoull(*text, NULL, 10);
    *rank = (uint32_t)value;
    *text += digits;
    return digits > 0 && value <= INT32_MAX;
}

bool selection_add_ranks(struct selection *selection, const char *list, struct error *error)
{
    for (const char *at = list;; at++) {
        if (*at && !strchr("0123456789-, ", *at)) {
            AUTO_FREE char *name = format_text("%.*s", (int)strcspn(at, ","), at);
            names_add(&selection->process_names, name);
            at += strlen(name);
            if (!*at)
                return true;
            continue;
        }
        struct rank_range range;
        bool valid = read_rank(&at, &range.first);
        range.last = range.first;
        if (valid && *at == '-') {
            at++;
            valid = read_rank(&at, &range.last);
        }
        if (!valid || range.last < range.first || (*at && *at != ','))
            return FAIL(error, "--process %s: write ranks and ranges like 0,4-7", list);
        *APPEND(selection->ranks, selection->range_count) = range;
        if (!*at)
            return true;
    }
}

/* "solve" also matches fapp's "solve:1". */
static bool matches(const char *pattern, const char *region)
{
    if (same_text(pattern, region) || fnmatch(pattern, region, 0) == 0)
        return true;
    return starts_with(region, pattern) && strrchr(region, ':') == region + strlen(pattern);
}

static bool select_regions(const struct selection *selection, const struct names *regions,
                           bool *wanted, struct error *error)
{
    enum { MOST_LISTED = 12 };
    memset(wanted, selection->pattern_count == 0, regions->count);
    for (size_t p = 0; p < selection->pattern_count; p++) {
        bool any = false;
        for (uint32_t i = 0; i < regions->count; i++)
            if (matches(selection->region_patterns[p], regions->items[i]))
                any = wanted[i] = true;
        if (any)
            continue;
        AUTO(text_free) struct text names = {0};
        for (uint32_t i = 0; i < regions->count && i <= MOST_LISTED; i++)
            text_add_item(&names, ", ", i < MOST_LISTED ? regions->items[i] : "...");
        error_set(error, "--region %s: no region matches; the run has %s",
                  selection->region_patterns[p], names.data);
        return false;
    }
    return true;
}

static bool wants_rank(const struct selection *selection, uint32_t rank)
{
    for (size_t i = 0; i < selection->range_count; i++)
        if (rank >= selection->ranks[i].first && rank <= selection->ranks[i].last)
            return true;
    return selection->range_count == 0;
}

/* The first range that holds no rank of the run, or NULL. */
static const struct rank_range *find_empty_range(const struct selection *selection,
                                                 const struct joined *joined)
{
    for (size_t i = 0; i < selection->range_count; i++) {
        const struct selection alone = {.ranks = &selection->ranks[i], .range_count = 1};
        size_t thread = 0;
        while (thread < joined->thread_count &&
               !wants_rank(&alone, joined->threads[thread].process))
            thread++;
        if (thread == joined->thread_count)
            return &selection->ranks[i];
    }
    return NULL;
}

static bool *select_rows(const struct selection *selection, const struct joined *joined,
                         struct error *error)
{
    bool *regions = allocate(joined->regions.count, sizeof *regions);
    bool *rows = allocate(joined->row_count, sizeof *rows);
    const bool regions_found = select_regions(selection, &joined->regions, regions, error);
    bool any = false;
    for (size_t row = 0; regions_found && row < joined->row_count; row++) {
        const struct row *key = &joined->rows[row];
        if (key->kind == ROW_THREAD && regions[key->region] &&
            wants_rank(selection, key->process)) {
            any = rows[key->process_row] = rows[key->group_row] = rows[key->job_row] = true;
            rows[row] = row_thread_kind(joined, row) != THREAD_UNNAMED;
        }
    }
    free(regions);
    if (any && !find_empty_range(selection, joined))
        return rows;
    if (regions_found)
        error_set(error,
                  "--process: no such rank in the chosen regions; the run has ranks %" PRIu32
                  " to %" PRIu32,
                  joined->threads[0].process, joined->threads[joined->thread_count - 1].process);
    free(rows);
    return NULL;
}

static bool add_named_rank(struct selection *by_rank, const struct names *known, const char *name,
                           struct error *error)
{
    struct text names = {0};
    for (uint32_t rank = 0; rank < known->count; rank++) {
        if (same_text_any_case(known->items[rank], name)) {
            *APPEND(by_rank->ranks, by_rank->range_count) = (struct rank_range){rank, rank};
            free(names.data);
            return true;
        }
        text_add_item(&names, ", ", known->items[rank]);
    }
    error_set(error, "--process %s: no process has this name; the run has %s", name,
              known->count ? names.data : "only ranks, so write ranks and ranges like 0,4-7");
    free(names.data);
    return false;
}

bool *selection_apply(const struct selection *selection, const struct joined *joined,
                      struct error *error)
{
    struct selection by_rank = {.region_patterns = selection->region_patterns,
                                .pattern_count = selection->pattern_count};
    for (size_t i = 0; i < selection->range_count; i++)
        *APPEND(by_rank.ranks, by_rank.range_count) = selection->ranks[i];
    bool known = true;
    for (uint32_t i = 0; known && i < selection->process_names.count; i++)
        known = add_named_rank(&by_rank, joined->process_names, selection->process_names.items[i],
                               error);
    bool *rows = known ? select_rows(&by_rank, joined, error) : NULL;
    free(by_rank.ranks);
    return rows;
}

void selection_free(struct selection *selection)
{
    free(selection->region_patterns);
    free(selection->ranks);
    names_free(&selection->process_names);
}
