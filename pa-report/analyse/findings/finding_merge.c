#include "pa-report/analyse/findings/finding_merge.h"

#include <math.h>
#include <stdlib.h>

#include "core/util/text.h"

/* A cause must explain this much of a symptom's time to stand for it. */
static const double LEAST_EXPLAINED = 0.5;

typedef bool merge_test(const struct finding *leader, const struct finding *other);

/* With no time on it, a fault of the measurement puts all else in doubt; a limit is only news. */
static double weight_of(const struct finding *finding)
{
    if (!isnan(finding->stake))
        return finding->stake;
    return finding->rule->kind == FINDING_MEASUREMENT ? INFINITY : 0;
}

static int heaviest_first(const void *left, const void *right)
{
    const struct finding *a = left;
    const struct finding *b = right;
    if (weight_of(a) != weight_of(b))
        return COMPARE(weight_of(b), weight_of(a));
    if (a->is_guess != b->is_guess)
        return COMPARE(a->is_guess, b->is_guess);
    return a->row != b->row ? COMPARE(a->row, b->row) : COMPARE(a->rule, b->rule);
}

static bool shares_cause(const struct finding *leader, const struct finding *other)
{
    return leader->row == other->row && leader->rule->covers[other->rule->index] &&
           !(leader->stake < LEAST_EXPLAINED * other->stake);
}

/* A fault of the measurement is mended once. Regions of unknown nesting may be the same code. */
static bool repeats(const struct finding *leader, const struct finding *other)
{
    if (leader >= other || leader->rule != other->rule)
        return false;
    return leader->rule->kind == FINDING_MEASUREMENT ||
           (leader->may_nest && other->may_nest && !same_text(leader->region, WHOLE_PROGRAM) &&
            !same_text(other->region, WHOLE_PROGRAM));
}

static bool is_about_unmarked_code(const struct finding *finding)
{
    return finding->rule->kind != FINDING_MEASUREMENT && same_text(finding->region, WHOLE_PROGRAM);
}

static bool shares_unmarked_code(const struct finding *leader, const struct finding *other)
{
    return leader < other && is_about_unmarked_code(leader) && is_about_unmarked_code(other);
}

static void follow(struct findings *findings, uint32_t follower, uint32_t leader)
{
    for (uint32_t i = 0; i < findings->count; i++)
        if (i == follower || findings->items[i].leader == follower)
            findings->items[i].leader = leader;
}

static void merge(struct findings *findings, merge_test *test)
{
    const struct finding *items = findings->items;
    for (uint32_t leader = 0; leader < findings->count; leader++)
        for (uint32_t other = 0; items[leader].leader == NO_INDEX && other < findings->count;
             other++)
            if (other != leader && items[other].leader == NO_INDEX &&
                test(&items[leader], &items[other]))
                follow(findings, other, leader);
}

static bool has_marked_region(const struct findings *findings)
{
    for (size_t i = 0; i < findings->count; i++)
        if (findings->items[i].rule->kind != FINDING_MEASUREMENT &&
            !same_text(findings->items[i].region, WHOLE_PROGRAM))
            return true;
    return false;
}

static void put_leaders_first(struct findings *findings)
{
    struct finding *ordered = allocate(findings->count, sizeof *ordered);
    uint32_t *places = allocate(findings->count, sizeof *places);
    for (size_t i = 0; i < findings->count; i++) {
        if (findings->items[i].leader == NO_INDEX) {
            places[i] = (uint32_t)findings->ranked_count;
            ordered[findings->ranked_count++] = findings->items[i];
        }
    }
    for (size_t i = 0, place = findings->ranked_count; i < findings->count; i++) {
        if (findings->items[i].leader != NO_INDEX) {
            ordered[place] = findings->items[i];
            ordered[place++].leader = places[findings->items[i].leader];
        }
    }
    free(findings->items);
    free(places);
    findings->items = ordered;
}

static void swap_with_next(struct findings *findings, uint32_t rank)
{
    const struct finding moved = findings->items[rank];
    findings->items[rank] = findings->items[rank + 1];
    findings->items[rank + 1] = moved;
    for (size_t i = findings->ranked_count; i < findings->count; i++) {
        uint32_t *leader = &findings->items[i].leader;
        *leader = *leader == rank ? rank + 1 : *leader == rank + 1 ? rank : *leader;
    }
}

/* It gives way no further than the last place that is shown, since it may be most of the run. */
static void put_unmarked_code_last(struct findings *findings)
{
    for (uint32_t rank = 0; rank + 1 < findings->ranked_count && rank + 1 < MOST_FINDINGS_SHOWN;
         rank++) {
        if (is_about_unmarked_code(&findings->items[rank])) {
            swap_with_next(findings, rank);
            findings->puts_marked_first = true;
        }
    }
}

void findings_merge_and_rank(struct findings *findings)
{
    if (!findings->count)
        return;
    qsort(findings->items, findings->count, sizeof *findings->items, heaviest_first);
    merge(findings, shares_cause);
    merge(findings, repeats);
    /* People mark the code that they tune, so the rest must not crowd it out. */
    const bool has_marked = has_marked_region(findings);
    if (has_marked)
        merge(findings, shares_unmarked_code);
    put_leaders_first(findings);
    if (has_marked)
        put_unmarked_code_last(findings);
}
