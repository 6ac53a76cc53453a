/* Reads a model's metrics, their trees, formulas and levels. */
#include <string.h>

#include "core/model/model_storage.h"
#include "core/util/text.h"

enum { LONGEST_CLASS = 24 };

static struct metric *add_metric(struct model *model, const char *name, const struct node *where,
                                 struct error *error)
{
    if (!model_claim_name(model, &model->storage->metric_names, name, where, error))
        return NULL;
    struct metric *metric = APPEND(model->metrics, model->metric_count);
    *metric = (struct metric){.name = name,
                              .title = name,
                              .about = "",
                              .unit = "",
                              .level = LEVEL_DETAIL,
                              .tree = NO_INDEX,
                              .parent = NO_INDEX,
                              .share = NO_INDEX,
                              .share_of = NO_INDEX};
    return metric;
}

static bool read_classes(struct model *model, const struct node *list, struct metric *metric,
                         struct error *error)
{
    if (!list || !node_expect(list, NODE_LIST, error))
        return !list;
    metric->classes = arena_allocate(&model->storage->arena, list->count, sizeof *metric->classes);
    for (; metric->class_count < list->count; metric->class_count++) {
        const struct node *word = list->items[metric->class_count];
        if (!node_expect(word, NODE_SCALAR, error))
            return false;
        if (!formula_is_name(word->text) || strlen(word->text) > LONGEST_CLASS)
            return NODE_FAIL(word, error, "a class is one word of at most %d letters",
                             LONGEST_CLASS);
        metric->classes[metric->class_count] = word->text;
    }
    return true;
}

const char *metric_class(const struct metric *metric, double value)
{
    return value >= 0 && value < (double)metric->class_count ? metric->classes[(size_t)value] : "";
}

static bool read_metric(struct model *model, const struct node *node, struct error *error)
{
    const struct node *misplaced = node_get(node, "formula");
    if (misplaced)
        return NODE_FAIL(misplaced->key, error,
                         "formulas have a section of their own; write '%s: %s' under 'formulas'",
                         node->key->text, misplaced->text);
    struct metric *metric = add_metric(model, node->key->text, node->key, error);
    int aggregate = AGGREGATE_FORMULA;
    if (!metric ||
        !node_expect_keys(node, WORDS("title", "unit", "about", "aggregate", "internal", "classes"),
                          error) ||
        !read_classes(model, node_get(node, "classes"), metric, error) ||
        !node_read_flag(node, "internal", &metric->internal, error) ||
        (!metric->internal && !metric->classes && !node_require(node, "unit", error)) ||
        !node_read_text(node, "title", &metric->title, error) ||
        !node_read_text(node, "unit", &metric->unit, error) ||
        !node_read_text(node, "about", &metric->about, error) ||
        !node_read_word(node, "aggregate",
                        WORDS("formula", "sum", "max", "min", "team_sum", "team_mean"), &aggregate,
                        error))
        return false;
    metric->aggregate = (enum aggregate)aggregate;
    return true;
}

uint32_t model_expect_metric(const struct model *model, const struct node *scalar,
                             struct error *error)
{
    if (!node_expect(scalar, NODE_SCALAR, error))
        return NO_INDEX;
    const uint32_t found = model_find_metric(model, scalar->text);
    if (found != NO_INDEX && !model->metrics[found].internal)
        return found;
    struct suggestion suggestion = {.word = scalar->text};
    for (size_t i = 0; i < model->metric_count; i++)
        if (!model->metrics[i].internal)
            suggestion_consider(&suggestion, model->metrics[i].name);
    node_error(scalar, 0, error, "the model '%s' has no metric '%s'", model->name, scalar->text);
    suggestion_append(&suggestion, error);
    return NO_INDEX;
}

/* Makes `index` a node of the last tree, and gives it its share. */
static bool adopt_node(struct model *model, uint32_t index, const struct node *where,
                       struct error *error)
{
    struct arena *arena = &model->storage->arena;
    const struct tree *tree = &model->trees[model->tree_count - 1];
    struct metric *node = &model->metrics[index];
    const char *last_dot = strrchr(node->name, '.');
    const char *parent = arena_format(arena, "%.*s", (int)(last_dot - node->name), node->name);
    node->tree = (uint32_t)model->tree_count - 1;
    node->is_rest = same_text(last_dot, ".other");
    node->parent = same_text(parent, tree->name) ? NO_INDEX : model_find_metric(model, parent);
    if (node->parent == NO_INDEX && !same_text(parent, tree->name))
        return NODE_FAIL(where, error, "'%s' needs its parent '%s' under 'metrics'", node->name,
                         parent);
    const struct metric *total = &model->metrics[tree->total];
    if (!same_text(node->unit, total->unit))
        return NODE_FAIL(where, error, "'%s' is a part of '%s', so its unit must be '%s'",
                         node->name, total->name, total->unit);
    node->share = (uint32_t)model->metric_count;
    const char *title = node->title;
    const char *about = arena_format(arena, "%s as a share of %s.", node->name, total->name);
    struct metric *share =
        add_metric(model, arena_format(arena, "share.%s", node->name), where, error);
    if (!share)
        return false;
    share->title = title;
    share->about = about;
    share->unit = "%";
    share->share_of = index;
    return true;
}

static bool read_metric_name(const struct model *model, const struct node *map, const char *key,
                             uint32_t *metric, struct error *error)
{
    const struct node *name = node_get(map, key);
    *metric = name ? model_expect_metric(model, name, error) : NO_INDEX;
    return !name || *metric != NO_INDEX;
}

static bool read_tree(struct model *model, const struct node *node, const struct node *described,
                      struct error *error)
{
    struct tree *tree = APPEND(model->trees, model->tree_count);
    int closure = CLOSURE_SQUEEZE_CHILDREN;
    tree->name = node->key->text;
    if (!node_expect_keys(node, WORDS("total", "residual", "slack", "divisor", "closure"), error) ||
        !node_require(node, "total", error) || !node_require(node, "residual", error) ||
        !read_metric_name(model, node, "total", &tree->total, error) ||
        !read_metric_name(model, node, "residual", &tree->residual, error) ||
        !read_metric_name(model, node, "slack", &tree->slack, error) ||
        !read_metric_name(model, node, "divisor", &tree->divisor, error) ||
        !node_read_word(node, "closure", WORDS("squeeze_children", "grow_parent"), &closure, error))
        return false;
    tree->closure = (enum tree_closure)closure;
    const char *prefix = arena_format(&model->storage->arena, "%s.", tree->name);
    for (uint32_t i = 0; i < node_count(described); i++)
        if (starts_with(model->metrics[i].name, prefix) &&
            !adopt_node(model, i, described->items[i]->key, error))
            return false;
    if (!node_get(described, arena_format(&model->storage->arena, "%sother", prefix)))
        return NODE_FAIL(node->key, error, "the tree cannot close; add '%sother' under 'metrics'",
                         prefix);
    if (tree->slack != NO_INDEX && (model->metrics[tree->slack].tree != model->tree_count - 1 ||
                                    model->metrics[tree->slack].parent != NO_INDEX))
        return NODE_FAIL(node_get(node, "slack"), error, "name a node at the top of this tree");
    return true;
}

static bool is_computed_by_its_tree(const struct model *model, uint32_t index)
{
    for (size_t i = 0; i < model->tree_count; i++)
        if (model->trees[i].residual == index || model->trees[i].slack == index)
            return true;
    return model->metrics[index].is_rest || model->metrics[index].share_of != NO_INDEX;
}

static bool read_formulas(struct model *model, const struct node *formulas, struct error *error)
{
    for (size_t i = 0; i < node_count(formulas); i++) {
        const struct node *name = formulas->items[i]->key;
        if (model_find_metric(model, name->text) != NO_INDEX)
            continue;
        struct metric *step = add_metric(model, name->text, name, error);
        if (!step)
            return false;
        step->internal = true;
    }
    for (size_t i = 0; i < node_count(formulas); i++) {
        const struct node *text = formulas->items[i];
        const uint32_t index = model_find_metric(model, text->key->text);
        if (is_computed_by_its_tree(model, index))
            return NODE_FAIL(text->key, error, "'%s' follows from its tree; remove this formula",
                             text->key->text);
        struct metric *metric = &model->metrics[index];
        metric->formula_text = text->text;
        metric->formula = model_parse_formula(model, &model->storage->arena, text, error);
        if (!metric->formula)
            return false;
    }
    return model_check_formulas(model, formulas, error);
}

static bool read_missing(struct model *model, const struct node *missing, struct error *error)
{
    for (size_t i = 0; i < node_count(missing); i++) {
        const uint32_t index = model_expect_metric(model, missing->items[i]->key, error);
        if (index == NO_INDEX || !node_expect(missing->items[i], NODE_SCALAR, error))
            return false;
        model->metrics[index].missing = missing->items[i]->text;
    }
    return true;
}

static bool lower_level(struct model *model, const struct node *pattern, enum level level,
                        struct error *error)
{
    bool matched = false;
    for (size_t i = 0; i < model->metric_count; i++) {
        struct metric *metric = &model->metrics[i];
        if (!metric->internal && fits_pattern(metric->name, pattern->text)) {
            matched = true;
            metric->level = level < metric->level ? level : metric->level;
        }
    }
    return matched || model_expect_metric(model, pattern, error) != NO_INDEX;
}

static bool read_levels(struct model *model, const struct node *levels, struct error *error)
{
    if (!node_expect_keys(levels, level_names, error))
        return false;
    for (size_t i = 0; i < node_count(levels); i++) {
        const struct node *list = levels->items[i];
        const enum level level = (enum level)word_index(list->key->text, level_names);
        if (!node_expect(list, NODE_LIST, error))
            return false;
        for (size_t j = 0; j < list->count; j++)
            if (!lower_level(model, list->items[j], level, error))
                return false;
    }
    for (size_t i = 0; i < model->metric_count; i++)
        if (model->metrics[i].internal)
            model->metrics[i].level = LEVEL_NEVER;
    return true;
}

static bool read_roles(struct model *model, const struct node *root, struct error *error)
{
    const char *const *keys = WORDS("time", "work", "clock", "busy", "wait", "useful_work",
                                    "useful_rate", "capacity", "mean_clock", "clocked_time");
    uint32_t *const metrics[] = {&model->roles.time,        &model->roles.work,
                                 &model->roles.clock,       &model->roles.busy,
                                 &model->roles.wait,        &model->roles.useful_work,
                                 &model->roles.useful_rate, &model->roles.capacity,
                                 &model->roles.mean_clock,  &model->roles.clocked_time};
    const struct node *roles = node_get(root, "roles");
    if (!node_require(root, "roles", error) || !node_expect_keys(roles, keys, error))
        return false;
    for (size_t i = 0; i < COUNT_OF(metrics); i++) {
        if (!node_require(roles, keys[i], error))
            return false;
        *metrics[i] = model_find_metric(model, node_get(roles, keys[i])->text); /* a step will do */
        if (*metrics[i] == NO_INDEX)
            return read_metric_name(model, roles, keys[i], metrics[i], error);
    }
    return true;
}

static bool find_wait_metrics(struct model *model, const struct node *root, struct error *error)
{
    for (size_t kind = 0; kind < WAIT_KIND_COUNT; kind++) {
        const char *time =
            arena_format(&model->storage->arena, "%s_wait_time", wait_kind_names[kind]);
        const char *calls =
            arena_format(&model->storage->arena, "%s_wait_calls", wait_kind_names[kind]);
        model->waits[kind] =
            (struct wait_metrics){model_find_metric(model, time), model_find_metric(model, calls)};
        if (model->waits[kind].time == NO_INDEX || model->waits[kind].calls == NO_INDEX)
            return NODE_FAIL(root, error,
                             "a model needs the metrics %s and %s; let it extend 'base'", time,
                             calls);
    }
    return true;
}

static bool read_sampled_bands(struct model *model, const struct node *list, struct error *error)
{
    if (!node_expect(list, NODE_LIST, error))
        return false;
    model->sampled_band_count = node_count(list);
    model->sampled_bands =
        arena_allocate(&model->storage->arena, node_count(list), sizeof(uint32_t));
    for (size_t i = 0; i < node_count(list); i++) {
        model->sampled_bands[i] = model_expect_metric(model, list->items[i], error);
        if (model->sampled_bands[i] == NO_INDEX)
            return false;
    }
    return true;
}

bool model_read_metrics(struct model *model, const struct node *root, struct error *error)
{
    const struct node *metrics = node_get(root, "metrics");
    const struct node *trees = node_get(root, "trees");
    const struct node *formulas = node_get(root, "formulas");
    const struct node *missing = node_get(root, "missing");
    if (!node_expect(metrics, NODE_MAP, error) || !node_expect(trees, NODE_MAP, error) ||
        !node_expect(formulas, NODE_MAP, error) || !node_expect(missing, NODE_MAP, error))
        return false;
    for (size_t i = 0; i < node_count(metrics); i++)
        if (!read_metric(model, metrics->items[i], error))
            return false;
    for (size_t i = 0; i < node_count(trees); i++)
        if (!read_tree(model, trees->items[i], metrics, error))
            return false;
    return read_formulas(model, formulas, error) && read_missing(model, missing, error) &&
           read_levels(model, node_get(root, "levels"), error) && read_roles(model, root, error) &&
           model_read_ranges(model, node_get(root, "ranges"), error) &&
           find_wait_metrics(model, root, error) &&
           read_sampled_bands(model, node_get(root, "sampled_bands"), error);
}
