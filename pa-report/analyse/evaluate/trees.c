#include "pa-report/analyse/evaluate/trees.h"

#include <math.h>
#include <stdlib.h>

/* A node that had to move by more than this share of the total is no longer a measurement. */
static const double NOTABLE_SHARE = 0.02;
/* Below this share, a remainder is rounding error. */
static const double ROUNDING = 1e-12;

/* The children of one node, or the tree's top. */
struct family {
    uint32_t parent;    /* NO_INDEX for the top */
    uint32_t rest;      /* NO_INDEX if the children must make up the parent alone */
    uint32_t *children; /* those for which something was counted */
    size_t child_count;
    bool has_gap; /* the model has a formula for some other child */
};

struct closer {
    const struct joined *joined;
    const struct model *model;
    const struct tree *tree;
    struct values *metrics;
    struct values wholes;
    struct family *families; /* a parent's comes before its children's */
    size_t family_count;
};

struct amount {
    double number;
    uint8_t state;
};

static struct amount get(const struct closer *closer, uint32_t metric, size_t row)
{
    return (struct amount){closer->metrics[metric].numbers[row],
                           closer->metrics[metric].states[row]};
}

static void put(const struct closer *closer, uint32_t metric, size_t row, struct amount amount)
{
    closer->metrics[metric].numbers[row] = is_present(amount.state) ? amount.number : 0;
    closer->metrics[metric].states[row] = amount.state;
}

static void make_room_for(const struct closer *closer, uint32_t node)
{
    if (!closer->metrics[node].states)
        closer->metrics[node] = values_new(closer->joined->row_count, 0, ABSENT_NOT_COUNTED);
}

static bool is_counted(const struct closer *closer, uint32_t node)
{
    bool counted = closer->metrics[node].states || node == closer->tree->slack;
    for (uint32_t i = 0; !counted && i < closer->model->metric_count; i++)
        counted = closer->model->metrics[i].parent == node && is_counted(closer, i);
    return counted;
}

static void find_families(struct closer *closer, uint32_t tree, uint32_t parent)
{
    const struct model *model = closer->model;
    struct family family = {.parent = parent, .rest = NO_INDEX};
    for (uint32_t i = 0; i < model->metric_count; i++) {
        if (model->metrics[i].tree != tree || model->metrics[i].parent != parent)
            continue;
        if (model->metrics[i].is_rest)
            family.rest = i;
        else if (is_counted(closer, i))
            *APPEND(family.children, family.child_count) = i;
        else if (model->metrics[i].formula)
            family.has_gap = true;
    }
    if (!family.child_count)
        return;
    *APPEND(closer->families, closer->family_count) = family;
    if (family.rest != NO_INDEX)
        make_room_for(closer, family.rest);
    for (size_t i = 0; i < family.child_count; i++) {
        make_room_for(closer, family.children[i]);
        find_families(closer, tree, family.children[i]);
    }
}

/* The sum of the children that are there. It is absent if none is, or if one that the model counts
 * is not and the family has no rest to stand in for it. */
static struct amount sum_children(const struct closer *closer, const struct family *family,
                                  size_t row)
{
    struct amount sum = {0, BASIS_EXACT};
    uint8_t gap = ABSENT_NOT_COUNTED;
    bool any = false;
    if (family->has_gap && family->rest == NO_INDEX)
        return (struct amount){0, gap};
    for (size_t i = 0; i < family->child_count; i++) {
        const struct amount child = get(closer, family->children[i], row);
        if (is_present(child.state)) {
            sum = (struct amount){sum.number + child.number, weaker(sum.state, child.state)};
            any = true;
        } else if (closer->model->metrics[family->children[i]].formula) {
            gap = weaker(gap, child.state);
            if (family->rest == NO_INDEX)
                return child;
        }
    }
    return any ? sum : (struct amount){0, gap};
}

/* Clamps the children, and raises parents where the closure allows. Returns the overshoot. */
static double settle_upwards(const struct closer *closer, size_t row)
{
    double overshoot = 0;
    for (size_t f = closer->family_count; f-- > 0;) {
        const struct family *family = &closer->families[f];
        for (size_t i = 0; i < family->child_count; i++) {
            double *number = &closer->metrics[family->children[i]].numbers[row];
            *number = *number < 0 ? 0 : *number;
        }
        if (family->parent == NO_INDEX)
            continue;
        const struct amount sum = sum_children(closer, family, row);
        const struct amount parent = get(closer, family->parent, row);
        if (!closer->model->metrics[family->parent].formula) {
            put(closer, family->parent, row, sum);
        } else if (closer->tree->closure == CLOSURE_GROW_PARENT && is_present(parent.state) &&
                   is_present(sum.state) && sum.number > parent.number) {
            overshoot += sum.number - fmax(parent.number, 0);
            put(closer, family->parent, row,
                (struct amount){sum.number, weaker(sum.state, parent.state)});
        }
    }
    return overshoot;
}

static void withhold_children(const struct closer *closer, const struct family *family, size_t row,
                              uint8_t reason)
{
    for (size_t i = 0; i < family->child_count; i++)
        if (is_present(get(closer, family->children[i], row).state))
            put(closer, family->children[i], row, (struct amount){0, reason});
}

/* Fits a family into `whole`, and returns the overshoot. */
static double fit_family(const struct closer *closer, const struct family *family, size_t row,
                         struct amount whole, double total)
{
    const struct amount sum = sum_children(closer, family, row);
    const uint8_t state = weaker(sum.state, whole.state);
    if (!is_present(state) || (family->rest == NO_INDEX && sum.number <= 0 && whole.number > 0)) {
        /* A count is worth showing without its parent; a share of the time is not. */
        if (closer->tree->closure == CLOSURE_SQUEEZE_CHILDREN)
            withhold_children(closer, family, row, weaker(state, ABSENT_DIVISION_BY_ZERO));
        if (family->rest != NO_INDEX)
            put(closer, family->rest, row, (struct amount){0, state});
        return 0;
    }
    const double left = whole.number - sum.number;
    const bool scaled = sum.number > 0 && (left < 0 || family->rest == NO_INDEX);
    const uint8_t floor = scaled && fabs(left) > NOTABLE_SHARE * total
                              ? weaker(whole.state, BASIS_ESTIMATED)
                              : whole.state;
    for (size_t i = 0; scaled && left != 0 && i < family->child_count; i++) {
        const struct amount child = get(closer, family->children[i], row);
        put(closer, family->children[i], row,
            (struct amount){child.number * (whole.number / sum.number),
                            weaker(child.state, floor)});
    }
    if (family->rest != NO_INDEX)
        put(closer, family->rest, row,
            (struct amount){left > ROUNDING * total ? left : 0, weaker(state, floor)});
    return -left > ROUNDING * total ? -left : 0;
}

/* Returns the overshoot, which is absent if the tree is. */
static struct amount settle_downwards(const struct closer *closer, size_t row)
{
    struct amount total = get(closer, closer->tree->total, row);
    const struct amount top = sum_children(closer, &closer->families[0], row);
    struct amount overshoot = {0, weaker(total.state, top.state)};
    if (closer->tree->closure == CLOSURE_GROW_PARENT && top.number > total.number) {
        overshoot.number = top.number - total.number;
        total.number = top.number;
    }
    for (size_t f = 0; f < closer->family_count; f++) {
        const struct family *family = &closer->families[f];
        overshoot.number += fit_family(
            closer, family, row, f == 0 ? total : get(closer, family->parent, row), total.number);
    }
    closer->wholes.numbers[row] = total.number;
    closer->wholes.states[row] = total.state;
    return overshoot;
}

struct tally {
    struct amount sum;
    double threads, total, total_lacking, unexplained;
};

static const struct tally EMPTY_TALLY = {.sum.state = ABSENT_NOT_COUNTED};

static void add_tally(struct tally *whole, const struct tally *part)
{
    whole->threads += part->threads;
    whole->total += part->total;
    whole->total_lacking += part->total_lacking;
    whole->unexplained += part->unexplained;
    whole->sum.number += part->sum.number;
    if (is_present(part->sum.state))
        whole->sum.state = is_present(whole->sum.state) ? weaker(whole->sum.state, part->sum.state)
                                                        : part->sum.state;
}

static struct tally tally_span(const struct closer *closer, const struct values *values,
                               size_t first)
{
    struct tally span = EMPTY_TALLY;
    for (size_t row = first; row < first + closer->joined->rows[first].span; row++) {
        const struct amount total = get(closer, closer->tree->total, row);
        struct tally thread = {.sum = {values->numbers[row], values->states[row]},
                               .threads = 1,
                               .total = total.number};
        if (!is_present(total.state))
            continue;
        if (!is_present(thread.sum.state)) {
            thread.total_lacking = total.number;
            thread.unexplained = closer->metrics[closer->families[0].rest].numbers[row];
        }
        add_tally(&span, &thread);
    }
    return span;
}

/* Sets the other rows of `means` to the mean of their threads' `values`. A thread that lacks the
 * node has that time in a rest node, so the mean is too low. Where that matters, it comes instead
 * from what `means` holds on entry: the formula over the threads' summed counts. */
static void mean_over_threads(const struct closer *closer, const struct values *values,
                              struct values *means)
{
    const struct joined *joined = closer->joined;
    AUTO_FREE struct tally *tallies = reallocate(NULL, joined->row_count, sizeof *tallies);
    for (size_t row = 0; row < joined->row_count; row += joined->rows[row].span)
        tallies[row] = EMPTY_TALLY;
    for (size_t row = 0; row < joined->row_count; row += joined->rows[row].span) {
        if (joined->rows[row].kind != ROW_THREAD || row_role(joined, row) != ROLE_WORKER)
            continue;
        const struct tally span = tally_span(closer, values, row);
        uint32_t parents[PARENT_COUNT];
        row_parents(&joined->rows[row], parents);
        for (size_t i = 0; i < PARENT_COUNT; i++)
            add_tally(&tallies[parents[i]], &span);
    }
    for (size_t row = 0; row < joined->row_count; row += joined->rows[row].span) {
        const struct tally *tally = &tallies[row];
        if (joined->rows[row].kind == ROW_THREAD)
            continue;
        struct amount sum = tally->sum;
        if (tally->unexplained > NOTABLE_SHARE * tally->total &&
            (is_present(means->states[row]) || means->states[row] == ABSENT_TOO_SHORT))
            sum = (struct amount){means->numbers[row], means->states[row]};
        means->numbers[row] = tally->threads > 0 ? sum.number / tally->threads : 0;
        means->states[row] = tally->total_lacking > NOTABLE_SHARE * tally->total
                                 ? weaker(sum.state, BASIS_ESTIMATED)
                                 : sum.state;
    }
}

static void close_means(const struct closer *closer)
{
    const struct tree *tree = closer->tree;
    struct values *metrics = closer->metrics;
    for (size_t f = 0; f < closer->family_count; f++) {
        for (size_t i = 0; i < closer->families[f].child_count; i++) {
            struct values *node = &metrics[closer->families[f].children[i]];
            mean_over_threads(closer, node, node);
        }
    }
    mean_over_threads(closer, &metrics[tree->residual], &metrics[tree->residual]);
    mean_over_threads(closer, &metrics[tree->total], &metrics[tree->slack]);
    for (size_t row = 0; row < closer->joined->row_count; row++) {
        if (closer->joined->rows[row].kind == ROW_THREAD) {
            put(closer, tree->slack, row, (struct amount){0, ABSENT_NOT_APPLICABLE});
            continue;
        }
        const struct amount total = get(closer, tree->total, row);
        const struct amount mean = get(closer, tree->slack, row);
        put(closer, tree->slack, row, (struct amount){0, ABSENT_NOT_COUNTED});
        const uint8_t top = sum_children(closer, &closer->families[0], row).state;
        put(closer, tree->slack, row,
            (struct amount){fmax(0, total.number - mean.number),
                            is_present(top) ? weaker(total.state, mean.state) : top});
        settle_downwards(closer, row);
    }
}

struct values tree_close(const struct joined *joined, const struct model *model, uint32_t tree,
                         struct values *metrics)
{
    struct closer closer = {.joined = joined,
                            .model = model,
                            .tree = &model->trees[tree],
                            .metrics = metrics,
                            .wholes = values_new(joined->row_count, 0, ABSENT_NOT_COUNTED)};
    find_families(&closer, tree, NO_INDEX);
    if (!closer.family_count)
        return closer.wholes;
    make_room_for(&closer, closer.tree->residual);
    const bool takes_means = closer.tree->slack != NO_INDEX;
    for (size_t row = 0; row < joined->row_count; row++) {
        const double grown = settle_upwards(&closer, row);
        if (takes_means && joined->rows[row].kind != ROW_THREAD)
            continue;
        struct amount residual = settle_downwards(&closer, row);
        residual.number += grown;
        put(&closer, closer.tree->residual, row, residual);
    }
    if (takes_means)
        close_means(&closer);
    for (size_t f = 0; f < closer.family_count; f++)
        free(closer.families[f].children);
    free(closer.families);
    return closer.wholes;
}
