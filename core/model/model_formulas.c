/* What a model's formulas refer to: their names and their order. */
#include <stdlib.h>

#include "core/model/model_storage.h"
#include "core/util/text.h"

/* Formulas are walked by recursion, through the metrics that they name. */
enum { MAX_DEPTH = 2000 };

static bool resolve_name(const struct model *model, struct formula *name, const struct node *scalar,
                         struct error *error)
{
    const struct model_storage *storage = model->storage;
    const struct {
        const struct names *names;
        enum formula_kind kind;
    } spaces[] = {{&storage->event_names, FORMULA_EVENT},
                  {&storage->metric_names, FORMULA_METRIC},
                  {&storage->parameter_names, FORMULA_PARAMETER}};
    for (size_t i = 0; i < COUNT_OF(spaces); i++) {
        name->kind = spaces[i].kind;
        name->index = names_find(spaces[i].names, name->name);
        if (name->index != NO_INDEX)
            return true;
    }
    const int size = word_index(name->name, row_size_names);
    if (size >= 0) {
        name->kind = FORMULA_SIZE;
        name->index = (uint32_t)size;
        return true;
    }
    struct suggestion suggestion = {.word = name->name};
    /* The built-in findings try many names that this model lacks, and nobody reads that error. */
    for (size_t i = 0; !scalar->built_in && i < COUNT_OF(spaces); i++)
        for (uint32_t j = 0; j < spaces[i].names->count; j++)
            suggestion_consider(&suggestion, spaces[i].names->items[j]);
    node_error(scalar, name->offset, error, "the model has no event, metric or parameter '%s'",
               name->name);
    return suggestion_append(&suggestion, error);
}

static bool resolve(const struct model *model, struct formula *formula, const struct node *scalar,
                    struct error *error)
{
    if (formula->kind == FORMULA_NAME)
        return resolve_name(model, formula, scalar, error);
    for (size_t i = 0; i < formula->operand_count; i++) {
        if (!resolve(model, formula->operands[i], scalar, error))
            return false;
        if (formula->kind == FORMULA_BESIDE && formula->operands[i]->kind != FORMULA_EVENT) {
            node_error(scalar, formula->operands[i]->offset, error, "beside() takes two events");
            return false;
        }
    }
    return true;
}

const struct formula *model_parse_formula(const struct model *model, struct arena *arena,
                                          const struct node *scalar, struct error *error)
{
    struct formula *formula = formula_parse(arena, scalar, error);
    return formula && resolve(model, formula, scalar, error) ? formula : NULL;
}

enum visit { UNVISITED, VISITING, VISITED };

struct order_check {
    const struct model *model;
    const struct node *formulas;
    enum visit *visits; /* for each metric, then for each tree */
    size_t *depths;     /* of each metric's formula */
    size_t open;        /* how many formulas are being visited */
    bool *referenced;
    const struct node *user_formula; /* the innermost one being visited: it is to blame */
    struct error *error;
};

static bool visit_metric(struct order_check *check, uint32_t index);

static bool visit_formula(struct order_check *check, const struct formula *formula, size_t *depth)
{
    size_t deepest = 0;
    bool sound = ++check->open <= MAX_DEPTH;
    if (sound && formula->kind == FORMULA_METRIC) {
        check->referenced[formula->index] = true;
        sound = visit_metric(check, formula->index);
        deepest = check->depths[formula->index];
    }
    for (size_t i = 0; sound && i < formula->operand_count; i++)
        sound = visit_formula(check, formula->operands[i], &deepest);
    *depth = deepest + 1 > *depth ? deepest + 1 : *depth;
    if (check->open-- > MAX_DEPTH || (sound && *depth > MAX_DEPTH))
        return NODE_FAIL(
            check->user_formula, check->error,
            "with its steps written out, this formula is over %d terms deep; simplify it",
            MAX_DEPTH);
    return sound;
}

static bool visit_own_formula(struct order_check *check, uint32_t index)
{
    const struct metric *metric = &check->model->metrics[index];
    if (!metric->formula)
        return true;
    const struct node *text = node_get(check->formulas, metric->name);
    const struct node *outer = check->user_formula;
    if (!text->built_in || !outer)
        check->user_formula = text;
    if (!visit_formula(check, metric->formula, &check->depths[index]))
        return false;
    check->user_formula = outer;
    return true;
}

uint32_t model_owning_tree(const struct model *model, uint32_t index)
{
    for (uint32_t i = 0; i < model->tree_count; i++)
        if (model->trees[i].residual == index)
            return i;
    const uint32_t node = model->metrics[index].share_of;
    return model->metrics[node == NO_INDEX ? index : node].tree;
}

/* A tree is closed as a whole, so each of its metrics depends on all its formulas. */
static bool visit_metric(struct order_check *check, uint32_t index)
{
    const struct model *model = check->model;
    const uint32_t tree = model_owning_tree(model, index);
    enum visit *visit = &check->visits[tree == NO_INDEX ? index : model->metric_count + tree];
    if (*visit == VISITING)
        return NODE_FAIL(check->user_formula ? check->user_formula : check->formulas, check->error,
                         "'%s' depends on itself%s; break the circle", model->metrics[index].name,
                         tree == NO_INDEX ? "" : ", or on another node of its own tree");
    if (*visit == VISITED)
        return true;
    *visit = VISITING;
    if (!(tree == NO_INDEX ? visit_own_formula(check, index)
                           : visit_metric(check, model->trees[tree].total)))
        return false;
    if (tree != NO_INDEX && model->trees[tree].divisor != NO_INDEX &&
        !visit_metric(check, model->trees[tree].divisor))
        return false;
    for (uint32_t i = 0; tree != NO_INDEX && i < model->metric_count; i++)
        if (model->metrics[i].tree == tree && !visit_own_formula(check, i))
            return false;
    *visit = VISITED;
    return true;
}

static bool check_steps_are_used(const struct order_check *check)
{
    const struct model *model = check->model;
    for (size_t i = 0; i < node_count(check->formulas); i++) {
        const struct node *name = check->formulas->items[i]->key;
        const uint32_t index = model_find_metric(model, name->text);
        if (name->built_in || !model->metrics[index].internal || check->referenced[index])
            continue;
        struct suggestion suggestion = {.word = name->text};
        for (size_t j = 0; j < model->metric_count; j++)
            if (j != index)
                suggestion_consider(&suggestion, model->metrics[j].name);
        node_error(name, 0, check->error,
                   "nothing uses '%s'; to report it, give its title and unit under 'metrics'",
                   name->text);
        return suggestion_append(&suggestion, check->error);
    }
    return true;
}

bool model_check_formulas(const struct model *model, const struct node *formulas,
                          struct error *error)
{
    struct order_check check = {
        .model = model,
        .formulas = formulas,
        .visits = allocate(model->metric_count + model->tree_count, sizeof *check.visits),
        .depths = allocate(model->metric_count, sizeof *check.depths),
        .referenced = allocate(model->metric_count, sizeof *check.referenced),
        .error = error};
    bool sound = true;
    for (uint32_t i = 0; sound && i < model->metric_count; i++)
        sound = visit_metric(&check, i);
    sound = sound && check_steps_are_used(&check);
    free(check.visits);
    free(check.depths);
    free(check.referenced);
    return sound;
}
