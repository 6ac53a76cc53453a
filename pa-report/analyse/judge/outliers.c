#include "pa-report/analyse/judge/outliers.h"

#include <math.h>
#include <stdlib.h>

#include "core/util/median.h"
#include "core/util/number_set.h"

/* An outlier is this many standard deviations from the median, which chance does not reach even
 * among a million threads. They are estimated from the median distance, which outliers leave be. */
static const double DEVIATIONS = 5;
static const double DEVIATION_PER_MEDIAN_DISTANCE = 1.4826;
/* It must also matter: this share of the median, and this share of the highest value. */
static const double LEAST_OF_MEDIAN = 0.1;
static const double LEAST_OF_HIGHEST = 0.02;

static void find_members(struct spread *spread, const struct analysis *analysis,
                         const bool *selected, uint32_t region, uint32_t metric)
{
    const struct joined *joined = &analysis->joined;
    const struct values *values = analysis_metric(analysis, metric);
    for (uint32_t row = analysis->job_rows[region]; row < analysis_region_end(analysis, region);
         row++) {
        const struct row *key = &joined->rows[row];
        if (key->kind != ROW_THREAD || !selected[key->process_row] ||
            row_role(joined, row) != ROLE_WORKER || !is_present(values->states[row]))
            continue;
        const struct thread *thread = &joined->threads[key->item];
        const bool is_named = thread->kind != THREAD_UNNAMED;
        *APPEND(spread->members, spread->member_count) =
            (struct member){.row = is_named ? row : key->process_row,
                            .rank = key->process,
                            .thread = is_named ? thread->number : NO_INDEX,
                            .node = joined->groups[thread->group].node,
                            .value = values->numbers[row]};
        spread->basis = (enum basis)weaker(spread->basis, values->states[row]);
    }
}

static void mark_sides(struct spread *spread)
{
    const size_t count = spread->member_count;
    AUTO_FREE double *numbers = allocate(count, sizeof *numbers);
    spread->lowest = spread->highest = spread->members[0].value;
    for (size_t i = 0; i < count; i++) {
        numbers[i] = spread->members[i].value;
        spread->lowest = fmin(spread->lowest, numbers[i]);
        spread->highest = fmax(spread->highest, numbers[i]);
    }
    spread->median = median_of(numbers, count);
    for (size_t i = 0; i < count; i++)
        numbers[i] = fabs(numbers[i] - spread->median);
    const double reach =
        fmax(DEVIATIONS * DEVIATION_PER_MEDIAN_DISTANCE * median_of(numbers, count),
             fmax(LEAST_OF_MEDIAN * fabs(spread->median), LEAST_OF_HIGHEST * spread->highest));
    for (struct member *member = spread->members; member < spread->members + count; member++)
        member->side =
            (member->value > spread->median + reach) - (member->value < spread->median - reach);
}

/* One of the two is in use, as the scope says. */
struct sets {
    struct names nodes;
    struct number_set numbers;
};

static uint32_t set_of(struct sets *sets, const struct member *member, enum outlier_scope scope)
{
    if (scope == OUTLIER_NODE)
        return names_add(&sets->nodes, member->node);
    return number_set_add(&sets->numbers, scope == OUTLIER_RANK            ? member->rank
                                          : scope == OUTLIER_THREAD_NUMBER ? member->thread
                                                                           : member->row);
}

struct tally {
    struct outlier outlier;
    uint32_t last_rank;
    bool is_mixed;
    bool has_news; /* a member that no wider set has named */
};

static bool is_worth_naming(const struct tally *tally)
{
    const struct outlier *outlier = &tally->outlier;
    if (tally->is_mixed || !tally->has_news)
        return false;
    if (outlier->scope == OUTLIER_NODE)
        return outlier->rank_count > 1 && *outlier->first->node;
    return outlier->scope != OUTLIER_THREAD_NUMBER || outlier->rank_count > 1;
}

static void name_sets(struct spread *spread, enum outlier_scope scope, bool *named)
{
    struct sets sets = {0};
    AUTO_FREE struct tally *tallies = allocate(spread->member_count, sizeof *tallies);
    AUTO_FREE uint32_t *set_ids = allocate(spread->member_count, sizeof *set_ids);
    for (size_t i = 0; i < spread->member_count; i++) {
        const struct member *member = &spread->members[i];
        struct tally *tally = &tallies[set_ids[i] = set_of(&sets, member, scope)];
        if (!tally->outlier.member_count++)
            tally->outlier = (struct outlier){scope, member, 1, 1, 0, 0};
        else
            tally->outlier.rank_count += member->rank != tally->last_rank;
        tally->last_rank = member->rank;
        tally->outlier.mean += member->value;
        tally->is_mixed |= !member->side || member->side != tally->outlier.first->side;
        tally->has_news |= !named[i];
    }
    for (size_t i = 0; i < spread->member_count; i++)
        named[i] = named[i] || is_worth_naming(&tallies[set_ids[i]]);
    for (uint32_t set = 0; set < sets.nodes.count + sets.numbers.count; set++) {
        if (!is_worth_naming(&tallies[set]))
            continue;
        struct outlier *outlier = APPEND(spread->outliers, spread->outlier_count);
        *outlier = tallies[set].outlier;
        outlier->mean /= (double)outlier->member_count;
        outlier->distance = outlier->mean - spread->median;
    }
    names_free(&sets.nodes);
    number_set_free(&sets.numbers);
}

static int worst_first(const void *left, const void *right)
{
    const struct outlier *a = left;
    const struct outlier *b = right;
    if (a->first->side != b->first->side)
        return COMPARE(b->first->side, a->first->side);
    return a->distance != b->distance ? COMPARE(fabs(b->distance), fabs(a->distance))
                                      : COMPARE(a->first->row, b->first->row);
}

struct spread spread_find(const struct analysis *analysis, const bool *selected, uint32_t region,
                          uint32_t metric)
{
    struct spread spread = {0};
    find_members(&spread, analysis, selected, region, metric);
    if (!spread.member_count)
        return spread;
    mark_sides(&spread);
    AUTO_FREE bool *named = allocate(spread.member_count, sizeof *named);
    bool has_outliers = false;
    for (size_t i = 0; i < spread.member_count; i++)
        has_outliers = has_outliers || spread.members[i].side;
    for (enum outlier_scope scope = OUTLIER_NODE; has_outliers && scope <= OUTLIER_ALONE; scope++)
        name_sets(&spread, scope, named);
    if (spread.outlier_count)
        qsort(spread.outliers, spread.outlier_count, sizeof *spread.outliers, worst_first);
    return spread;
}

void spread_free(struct spread *spread)
{
    free(spread->members);
    free(spread->outliers);
}
