#include "pa-collect/selftest/checks.h"

#include <fnmatch.h>
#include <math.h>

#include "core/util/builtin_files.h"
#include "core/util/text.h"

#define CHECKS_FOLDER "pa-collect/selftest"

static bool read_formula(struct arena *arena, const struct node *entry, const char *key,
                         const struct formula **formula, struct error *error)
{
    *formula =
        node_require(entry, key, error) ? formula_parse(arena, node_get(entry, key), error) : NULL;
    return *formula != NULL;
}

static bool read_check(struct arena *arena, const struct node *entry, struct check *check,
                       struct error *error)
{
    check->kernels = node_get(entry, "kernels");
    return node_expect_keys(entry, WORDS("metric", "kernels", "expect", "margin", "above"),
                            error) &&
           node_require(entry, "metric", error) &&
           node_read_text(entry, "metric", &check->metric, error) &&
           node_expect(check->kernels, NODE_LIST, error) &&
           read_formula(arena, entry, "expect", &check->expected, error) &&
           read_formula(arena, entry, "margin", &check->below, error) &&
           read_formula(arena, entry, node_get(entry, "above") ? "above" : "margin", &check->above,
                        error);
}

bool checks_load(struct checks *checks, struct error *error)
{
    *checks = (struct checks){0};
    const struct builtin_file *file = builtin_files;
    while (file->folder && !same_text(file->folder, CHECKS_FOLDER))
        file++;
    if (!file->folder)
        return FAIL(error, "this pa-collect was built without " CHECKS_FOLDER "/checks.yaml");
    const struct node *root = yaml_tree_parse(&checks->arena, file->name, file->text, true, error);
    if (!root || !node_expect(root, NODE_LIST, error))
        return false;
    checks->items = arena_allocate(&checks->arena, root->count, sizeof *checks->items);
    for (; checks->count < root->count; checks->count++)
        if (!read_check(&checks->arena, root->items[checks->count], &checks->items[checks->count],
                        error))
            return false;
    return true;
}

void checks_free(struct checks *checks)
{
    arena_free(&checks->arena);
}

bool check_applies(const struct check *check, const struct kernel *kernel)
{
    for (size_t i = 0; i < node_count(check->kernels); i++)
        if (fnmatch(check->kernels->items[i]->text, kernel->name, 0) == 0)
            return true;
    return false;
}

static double value_of(const struct formula *formula, const struct kernel *kernel,
                       const struct model *model)
{
    if (formula->operand_count == 2)
        return formula_apply(formula->kind, value_of(formula->operands[0], kernel, model),
                             value_of(formula->operands[1], kernel, model));
    if (formula->kind != FORMULA_NAME)
        return formula->number;
    const int known = word_index(formula->name, known_names);
    if (known >= 0)
        return kernel->each_round[known] * (double)kernel->rounds;
    const uint32_t parameter = model_find_parameter(model, formula->name);
    return parameter == NO_INDEX ? NAN : model->parameters[parameter].value;
}

struct expectation check_expectation(const struct check *check, const struct kernel *kernel,
                                     const struct model *model)
{
    const double value = value_of(check->expected, kernel, model);
    return (struct expectation){value, value - value_of(check->below, kernel, model),
                                value + value_of(check->above, kernel, model)};
}
