#include "pa-report/analyse/judge/thresholds.h"

#include <math.h>
#include <stdlib.h>

#include "core/model/data_file.h"
#include "core/util/text.h"

struct judge {
    struct thresholds *thresholds;
    const struct joined *joined;
    const struct model *model;
    struct evaluation *evaluation;
    struct values common; /* the condition of all rules */
    struct error *error;
};

/* True on every row if there is no `when`. */
static bool evaluate_condition(const struct judge *judge, const struct node *map, const char **text,
                               struct values *values)
{
    const struct node *when = node_get(map, "when");
    const struct formula *formula =
        when ? model_parse_formula(judge->model, &judge->thresholds->arena, when, judge->error)
             : NULL;
    if (when && !formula)
        return false;
    *text = when ? when->text : "";
    *values = when ? evaluate_formula(judge->evaluation, formula)
                   : values_new(judge->joined->row_count, 1, BASIS_EXACT);
    return true;
}

static const struct formula *find_varying_term(const struct formula *formula)
{
    if (!formula->operand_count)
        return formula->kind == FORMULA_NUMBER || formula->kind == FORMULA_PARAMETER ? NULL
                                                                                     : formula;
    const struct formula *term = NULL;
    for (size_t i = 0; !term && i < formula->operand_count; i++)
        term = find_varying_term(formula->operands[i]);
    return term;
}

static bool evaluate_limit(const struct judge *judge, const struct node *text, double *number)
{
    const struct formula *formula =
        model_parse_formula(judge->model, &judge->thresholds->arena, text, judge->error);
    if (!formula)
        return false;
    const struct formula *varying = find_varying_term(formula);
    if (varying) {
        node_error(text, varying->offset, judge->error,
                   "a limit may use numbers and parameters only; put '%s' in 'when'",
                   varying->name);
        return false;
    }
    struct values limit = evaluate_formula(judge->evaluation, formula);
    const bool known = is_present(limit.states[0]);
    *number = limit.numbers[0];
    values_free(&limit);
    return known || NODE_FAIL(text, judge->error,
                              "this limit divides by zero or uses a parameter with no value; give "
                              "one with --set NAME=VALUE");
}

static bool read_limit(const struct judge *judge, const struct node *node, struct rule *rule)
{
    const struct node *above = node_get(node, "above");
    const struct node *below = node_get(node, "below");
    /* A later release may add a built-in limit in the other direction than a user's. */
    if (above && below && above->built_in != below->built_in) {
        *(above->built_in ? &above : &below) = NULL;
        rule->why = node_get(node, "why") && node_get(node, "why")->built_in ? "" : rule->why;
    }
    if (!above == !below)
        return NODE_FAIL(node->key, judge->error,
                         "give either 'above' or 'below'; 'above: ~' removes an inherited one");
    if (judge->model->metrics[rule->metric].class_count)
        return NODE_FAIL(node->key, judge->error,
                         "'%s' is a class, which has no limit; judge a number that it comes from",
                         node->key->text);
    const struct node *text = above ? above : below;
    const struct node *good = node_get(node, "good");
    rule->direction = above ? BREACH_ABOVE : BREACH_BELOW;
    rule->limit_text = text->text;
    rule->is_users = !text->built_in;
    rule->good = NAN;
    /* A built-in mark was not made for a user's limit, which may face the other way. */
    return evaluate_limit(judge, text, &rule->limit) &&
           (!good || (good->built_in && rule->is_users) ||
            evaluate_limit(judge, good, &rule->good));
}

/* One bit for each kind of row. */
static bool read_row_kinds(const struct node *list, unsigned *kinds, struct error *error)
{
    *kinds = list ? 0 : ~0U;
    if (!list || !node_expect(list, NODE_LIST, error))
        return !list;
    for (size_t i = 0; i < node_count(list); i++) {
        int kind;
        if (!node_word(list->items[i], row_kind_names, &kind, error))
            return false;
        *kinds |= 1U << kind;
    }
    return true;
}

/* A value is past a mark only if all of its range is. */
static enum verdict verdict_on(const struct rule *rule, double value, double range)
{
    const double sign = rule->direction == BREACH_ABOVE ? 1 : -1;
    if (sign * value - range > sign * rule->limit)
        return VERDICT_BREACH;
    if (sign * value + range > sign * rule->limit)
        return VERDICT_IN_DOUBT;
    return sign * value + range <= sign * rule->good ? VERDICT_GOOD : VERDICT_WITHIN;
}

static bool surely_holds(const struct values *condition, size_t row)
{
    return fabs(condition->numbers[row]) > values_range(condition, row);
}

static void judge_rows(const struct judge *judge, struct rule *rule, unsigned kinds,
                       const struct values *condition, bool always)
{
    const struct joined *joined = judge->joined;
    const struct values *values = evaluate_metric(judge->evaluation, rule->metric);
    rule->verdicts = arena_allocate(&judge->thresholds->arena, joined->row_count, 1);
    for (size_t row = 0; row < joined->row_count; row++) {
        if (!is_present(values->states[row]) || !(kinds >> joined->rows[row].kind & 1) ||
            row_role(joined, row) != ROLE_WORKER || !surely_holds(condition, row) ||
            (!always && !surely_holds(&judge->common, row)))
            continue;
        rule->verdicts[row] =
            (uint8_t)verdict_on(rule, values->numbers[row], values_range(values, row));
    }
}

static bool apply_rule(const struct judge *judge, const struct node *node)
{
    /* So that one file that extends a CPU's rules serves every CPU. */
    if (node->built_in && model_find_metric(judge->model, node->key->text) == NO_INDEX)
        return true;
    struct rule rule = {.metric = model_expect_metric(judge->model, node->key, judge->error),
                        .why = ""};
    unsigned kinds;
    bool always = false;
    struct values condition;
    if (rule.metric == NO_INDEX ||
        !node_expect_keys(node, WORDS("above", "below", "good", "when", "always", "rows", "why"),
                          judge->error) ||
        !node_read_flag(node, "always", &always, judge->error) ||
        !node_read_text(node, "why", &rule.why, judge->error) || !read_limit(judge, node, &rule) ||
        !read_row_kinds(node_get(node, "rows"), &kinds, judge->error) ||
        !evaluate_condition(judge, node, &rule.condition_text, &condition))
        return false;
    judge_rows(judge, &rule, kinds, &condition, always);
    if (always && !*rule.condition_text)
        rule.condition_text = "always";
    values_free(&condition);
    *APPEND(judge->thresholds->rules, judge->thresholds->rule_count) = rule;
    return true;
}

bool thresholds_apply(struct thresholds *thresholds, const char *name_or_path,
                      const struct joined *joined, const struct model *model,
                      struct evaluation *evaluation, struct error *error)
{
    struct judge judge = {thresholds, joined, model, evaluation, {0}, error};
    struct data_file file;
    if (!data_file_load(&thresholds->arena, DATA_THRESHOLDS, name_or_path, &file, error) ||
        !node_expect_keys(
            file.root,
            WORDS("format", "extends", "when", "rules", "terms", "every_finding", "findings"),
            error) ||
        !finding_rules_read(&thresholds->findings, &thresholds->arena, file.root, model, error) ||
        !evaluate_condition(&judge, file.root, &thresholds->condition_text, &judge.common))
        return false;
    thresholds->name = file.name;
    const struct node *rules = node_get(file.root, "rules");
    bool sound = node_expect(rules, NODE_MAP, error);
    for (size_t i = 0; sound && i < node_count(rules); i++)
        sound = apply_rule(&judge, rules->items[i]);
    values_free(&judge.common);
    return sound;
}

void thresholds_free(struct thresholds *thresholds)
{
    free(thresholds->rules);
    finding_rules_free(&thresholds->findings);
    arena_free(&thresholds->arena);
    *thresholds = (struct thresholds){0};
}

const struct rule *thresholds_find(const struct thresholds *thresholds, uint32_t metric)
{
    for (size_t i = 0; i < thresholds->rule_count; i++)
        if (thresholds->rules[i].metric == metric)
            return &thresholds->rules[i];
    return NULL;
}

const char *rule_flag(const struct rule *rule, size_t row)
{
    if (!rule || rule->verdicts[row] != VERDICT_BREACH)
        return "";
    return rule->direction == BREACH_ABOVE ? "high" : "low";
}
