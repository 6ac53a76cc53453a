/* What a model knows of other tools: stand-in formulas for their events, and LIKWID's groups. */
#include <string.h>

#include "core/model/model_storage.h"

/* Without metrics in it, a stand-in can close no circle. */
static bool names_no_metric(const struct formula *formula, const struct node *scalar,
                            struct error *error)
{
    if (formula->kind == FORMULA_METRIC) {
        node_error(scalar, formula->offset, error, "a stand-in names only events and parameters");
        return false;
    }
    for (size_t i = 0; i < formula->operand_count; i++)
        if (!names_no_metric(formula->operands[i], scalar, error))
            return false;
    return true;
}

static bool read_stand_in(struct model *model, const struct node *text, struct error *error)
{
    const uint32_t index = model_find_metric(model, text->key->text);
    if (index == NO_INDEX) /* a model may remove a metric that has an inherited one */
        return text->built_in || model_expect_metric(model, text->key, error) != NO_INDEX;
    struct metric *metric = &model->metrics[index];
    metric->stand_in_text = text->text;
    metric->stand_in = model_parse_formula(model, &model->storage->arena, text, error);
    return metric->stand_in && names_no_metric(metric->stand_in, text, error);
}

static bool read_group(struct model *model, const struct node *list, struct error *error)
{
    if (!node_expect(list, NODE_LIST, error))
        return false;
    for (size_t i = 0; i < list->count; i++) {
        const struct node *name = list->items[i];
        if (name->built_in && model_find_metric(model, name->text) == NO_INDEX)
            continue;
        const uint32_t index = model_expect_metric(model, name, error);
        if (index == NO_INDEX)
            return false;
        const char **groups = &model->metrics[index].likwid_groups;
        *groups = arena_format(&model->storage->arena, "%s%s%s", *groups ? *groups : "",
                               *groups ? " " : "", list->key->text);
    }
    return true;
}

bool model_read_imports(struct model *model, const struct node *root, struct error *error)
{
    const struct node *stand_ins = node_get(root, "stand_ins");
    const struct node *groups = node_get(root, "likwid_groups");
    bool sound = node_expect(stand_ins, NODE_MAP, error) && node_expect(groups, NODE_MAP, error);
    for (size_t i = 0; sound && i < node_count(stand_ins); i++)
        sound = read_stand_in(model, stand_ins->items[i], error);
    for (size_t i = 0; sound && i < node_count(groups); i++)
        sound = read_group(model, groups->items[i], error);
    return sound;
}

void model_use_stand_in(struct model *model, uint32_t metric)
{
    if (model->original && model->metrics == model->original->metrics)
        model->metrics = memcpy(allocate(model->metric_count, sizeof *model->metrics),
                                model->metrics, model->metric_count * sizeof *model->metrics);
    model->metrics[metric].formula = model->metrics[metric].stand_in;
    model->metrics[metric].formula_text = model->metrics[metric].stand_in_text;
}
