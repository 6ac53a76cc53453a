#include "pa-report/analyse/findings/finding_merge.h"

#include <math.h>
#include <stdlib.h>

#include "core/util/number_set.h"
#include "core/util/text.h"

/* A cause must explain this much of a symptom's time to stand for it. */
static const double LEAST_EXPLAINED = 0.5;

/* The part of its stake that a finding about the code with no forecast is ranked by. */
static const double USUAL_YIELD = 0.3;

/* With no time on it, a fault of the measurement puts all else in doubt; a limit is only news. */
static double weight_of(const struct finding *finding)
{
    if (finding->rule->kind == FINDING_MEASUREMENT)
        return isnan(finding->stake) ? INFINITY : finding->stake;
    if (isnan(finding->stake))
        return 0;
    return isnan(finding->saving.likely) ? USUAL_YIELD * finding->stake : finding->saving.likely;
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

static bool stands_alone(const struct finding *finding)
{
    return finding->leader == NO_INDEX;
}

static bool is_about_code(const struct finding *finding, bool unmarked)
{
    return finding->rule->kind != FINDING_MEASUREMENT &&
           same_text(finding->region, WHOLE_PROGRAM) == unmarked;
}

/* A place has one diagnosis, and says nothing of the others; but it says more than an average. */
static bool explains(const struct finding *cause, const struct finding *symptom)
{
    if (symptom->is_of_places && cause->rule->kind != FINDING_MEASUREMENT)
        return false;
    return (cause->rule->covers[symptom->rule->index] ||
            (cause->is_of_places && cause->rule == symptom->rule)) &&
           !(cause->stake < LEAST_EXPLAINED * symptom->stake);
}

/* Within a region, a cause takes in its symptoms. */
static void merge_symptoms(struct findings *findings)
{
    struct finding *items = findings->items;
    AUTO(number_set_free) struct number_set rows = {0};
    AUTO_FREE uint32_t *firsts = allocate(findings->count, sizeof *firsts); /* for each row */
    AUTO_FREE uint32_t *nexts = allocate(findings->count, sizeof *nexts);   /* on the same row */
    for (uint32_t i = (uint32_t)findings->count; i-- > 0;) {
        const uint32_t known = rows.count;
        const uint32_t row = number_set_add(&rows, items[i].row);
        nexts[i] = row < known ? firsts[row] : NO_INDEX;
        firsts[row] = i;
    }
    for (uint32_t row = 0; row < rows.count; row++)
        for (uint32_t cause = firsts[row]; cause != NO_INDEX; cause = nexts[cause])
            for (uint32_t i = firsts[row]; i != NO_INDEX && stands_alone(&items[cause]);
                 i = nexts[i])
                if (i != cause && stands_alone(&items[i]) && explains(&items[cause], &items[i]))
                    items[i].leader = cause;
}

/* A fault of the measurement is mended once. Regions of unknown nesting may be the same code. */
static void merge_repeats(struct findings *findings)
{
    struct finding *items = findings->items;
    AUTO(number_set_free) struct number_set rules = {0};
    AUTO_FREE uint32_t *firsts = allocate(findings->count, sizeof *firsts); /* for each rule */
    for (uint32_t i = 0; i < findings->count; i++) {
        if (!stands_alone(&items[i]) || is_about_code(&items[i], true))
            continue;
        const uint32_t known = rules.count;
        const uint32_t rule = number_set_add(&rules, items[i].rule->index);
        if (rule == known)
            firsts[rule] = i;
        else if (items[i].rule->kind == FINDING_MEASUREMENT || items[i].may_nest ||
                 items[firsts[rule]].may_nest)
            items[i].leader = firsts[rule];
    }
}

/* People mark the code that they tune, so the rest must not crowd it out. Returns the one finding
 * that is left of it, or NO_INDEX if it has none or no region has. */
static uint32_t merge_unmarked_code(struct findings *findings)
{
    bool has_marked = false;
    uint32_t first = NO_INDEX;
    for (size_t i = 0; i < findings->count; i++)
        has_marked = has_marked || is_about_code(&findings->items[i], false);
    for (uint32_t i = 0; has_marked && i < findings->count; i++) {
        if (stands_alone(&findings->items[i]) && is_about_code(&findings->items[i], true)) {
            findings->items[i].leader = first;
            first = first == NO_INDEX ? i : first;
        }
    }
    return first;
}

/* `unmarked` gives way no further than the last place that is shown, since it may be most of the
 * run. Returns each leader's rank. */
static uint32_t *rank_leaders(struct findings *findings, uint32_t unmarked)
{
    uint32_t *ranks = allocate(findings->count, sizeof *ranks);
    for (uint32_t i = 0; i < findings->count; i++) {
        if (!stands_alone(&findings->items[i]))
            continue;
        ranks[i] = (uint32_t)findings->ranked_count++;
        if (i > unmarked && ranks[i] < MOST_FINDINGS_SHOWN) {
            ranks[i] = ranks[unmarked]++;
            findings->puts_marked_first = true;
        }
    }
    return ranks;
}

static void put_in_order(struct findings *findings, const uint32_t *ranks)
{
    const struct finding *items = findings->items;
    struct finding *ordered = allocate(findings->count, sizeof *ordered);
    AUTO_FREE uint32_t *leaders = allocate(findings->count, sizeof *leaders);
    for (uint32_t i = 0; i < findings->count; i++) {
        for (leaders[i] = i; !stands_alone(&items[leaders[i]]);)
            leaders[i] = items[leaders[i]].leader;
        if (leaders[i] == i)
            ordered[ranks[i]] = items[i];
    }
    for (uint32_t i = 0; i < findings->count; i++)
        ordered[ranks[leaders[i]]].merged_count += leaders[i] != i;
    for (uint32_t rank = 0, end = (uint32_t)findings->ranked_count; rank < findings->ranked_count;
         rank++)
        ordered[rank].first_merged = end += ordered[rank].merged_count;
    for (uint32_t i = (uint32_t)findings->count; i-- > 0;) {
        if (leaders[i] == i)
            continue;
        struct finding *merged = &ordered[--ordered[ranks[leaders[i]]].first_merged];
        *merged = items[i];
        merged->leader = ranks[leaders[i]];
    }
    free(findings->items);
    findings->items = ordered;
}

void findings_merge_and_rank(struct findings *findings)
{
    if (!findings->count)
        return;
    qsort(findings->items, findings->count, sizeof *findings->items, heaviest_first);
    merge_symptoms(findings);
    merge_repeats(findings);
    AUTO_FREE uint32_t *ranks = rank_leaders(findings, merge_unmarked_code(findings));
    put_in_order(findings, ranks);
}
