/* Which events a formula needs. Each metric is looked at once, however many formulas name it. */
#include <stdlib.h>

#include "core/model/formula.h"
#include "core/model/model.h"

enum { IS_KNOWN = 1, IS_POSSIBLE = 2, IS_MARKED = 4 };

struct search {
    const struct model *model;
    const bool *available;
    uint8_t *metrics; /* those flags, for each */
};

static bool metric_events(const struct search *search, uint32_t index, bool *used);

/* As require(PARAMETER, ...) is while that is 0. */
static bool is_switched_off(const struct model *model, const struct formula *formula)
{
    return formula->kind == FORMULA_REQUIRE && formula->operands[0]->kind == FORMULA_PARAMETER &&
           model->parameters[formula->operands[0]->index].value == 0;
}

static bool formula_events(const struct search *search, const struct formula *formula, bool *used)
{
    if (formula->kind == FORMULA_EVENT) {
        if (used)
            used[formula->index] = true;
        return search->available[formula->index];
    }
    if (formula->kind == FORMULA_METRIC)
        return metric_events(search, formula->index, used);
    if (formula->kind == FORMULA_PARAMETER)
        return search->model->parameters[formula->index].has_value;
    if (is_switched_off(search->model, formula))
        return false;
    if (formula->kind == FORMULA_EITHER) {
        const bool first = formula_events(search, formula->operands[0], NULL);
        return (first && !used) || formula_events(search, formula->operands[first ? 0 : 1], used);
    }
    bool possible = true;
    for (size_t i = 0; i < formula->operand_count; i++)
        possible = formula_events(search, formula->operands[i], used) && possible;
    return possible;
}

static bool definition_events(const struct search *search, uint32_t index, bool *used)
{
    const struct model *model = search->model;
    const struct metric *metric = &model->metrics[index];
    if (metric->formula)
        return formula_events(search, metric->formula, used);
    if (metric->share_of != NO_INDEX)
        return metric_events(search, metric->share_of, used);
    if (metric->is_rest && metric->parent != NO_INDEX)
        return metric_events(search, metric->parent, NULL);
    const uint32_t tree = model_owning_tree(model, index);
    if (tree == NO_INDEX)
        return false;
    if (metric->is_rest || model->trees[tree].slack == index ||
        model->trees[tree].residual == index)
        return metric_events(search, model->trees[tree].total, used);
    bool possible = false;
    for (uint32_t i = 0; i < model->metric_count; i++)
        if (model->metrics[i].parent == index && !model->metrics[i].is_rest &&
            metric_events(search, i, NULL))
            possible = metric_events(search, i, used);
    return possible;
}

static bool metric_events(const struct search *search, uint32_t index, bool *used)
{
    const uint8_t wanted = used ? IS_KNOWN | IS_MARKED : IS_KNOWN;
    if ((search->metrics[index] & wanted) != wanted) {
        const bool possible = definition_events(search, index, used);
        search->metrics[index] |= (uint8_t)(wanted | (possible ? IS_POSSIBLE : 0));
    }
    return search->metrics[index] & IS_POSSIBLE;
}

bool model_formula_events(const struct model *model, const struct formula *formula,
                          const bool *available, bool *used)
{
    const struct search search = {model, available, allocate(model->metric_count, 1)};
    const bool possible = formula_events(&search, formula, used);
    free(search.metrics);
    return possible;
}

bool model_metric_events(const struct model *model, uint32_t index, const bool *available,
                         bool *used)
{
    return model_formula_events(model, &(struct formula){.kind = FORMULA_METRIC, .index = index},
                                available, used);
}
