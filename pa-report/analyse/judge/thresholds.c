#include "pa-report/analyse/judge/thresholds.h"

#include <math.h>
#include <stdlib.h>

#include "core/model/data_file.h"
#include "core/util/text.h"

/* A number that depends on a run's parameters. */
struct mark {
    const struct node *text;
    const struct formula *formula; /* NULL if there is none */
};

struct parsed_rule {
    struct rule rule; /* without its numbers and verdicts */
    struct mark limit;
    struct mark good;
    unsigned row_kinds; /* a bit for each */
    bool always;
};

struct threshold_file {
    struct arena arena;
    const struct model *model;
    const char *name;
    const struct formula *when; /* of all rules; or NULL */
    const char *condition_text;
    struct parsed_rule *rules;
    size_t rule_count;
    struct finding_rules findings;
};

static bool read_condition(struct threshold_file *file, const struct node *map, const char **text,
                           const struct formula **formula, struct error *error)
{
    const struct node *when = node_get(map, "when");
    *text = when ? when->text : "";
    *formula = when ? model_parse_formula(file->model, &file->arena, when, error) : NULL;
    return !when || *formula;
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

static bool read_mark(struct threshold_file *file, const struct node *text, struct mark *mark,
                      struct error *error)
{
    *mark = (struct mark){text, model_parse_formula(file->model, &file->arena, text, error)};
    const struct formula *varying = mark->formula ? find_varying_term(mark->formula) : NULL;
    if (varying)
        node_error(text, varying->offset, error,
                   "a limit may use numbers and parameters only; put '%s' in 'when'",
                   varying->name);
    return mark->formula && !varying;
}

static bool read_limit(struct threshold_file *file, const struct node *node,
                       struct parsed_rule *parsed, struct error *error)
{
    struct rule *rule = &parsed->rule;
    const struct node *above = node_get(node, "above");
    const struct node *below = node_get(node, "below");
    /* A later release may add a built-in limit in the other direction than a user's. */
    if (above && below && above->built_in != below->built_in) {
        *(above->built_in ? &above : &below) = NULL;
        rule->why = node_get(node, "why") && node_get(node, "why")->built_in ? "" : rule->why;
    }
    if (!above == !below)
        return NODE_FAIL(node->key, error,
                         "give either 'above' or 'below'; 'above: ~' removes an inherited one");
    if (file->model->metrics[rule->metric].class_count)
        return NODE_FAIL(node->key, error,
                         "'%s' is a class, which has no limit; judge a number that it comes from",
                         node->key->text);
    const struct node *text = above ? above : below;
    const struct node *good = node_get(node, "good");
    rule->direction = above ? BREACH_ABOVE : BREACH_BELOW;
    rule->limit_text = text->text;
    rule->is_users = !text->built_in;
    /* A built-in mark was not made for a user's limit, which may face the other way. */
    return read_mark(file, text, &parsed->limit, error) &&
           (!good || (good->built_in && rule->is_users) ||
            read_mark(file, good, &parsed->good, error));
}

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

/* A built-in excuse was not made for a user's limit. */
static bool read_excuse(struct threshold_file *file, const struct node *unless,
                        struct parsed_rule *parsed, struct error *error)
{
    struct rule *rule = &parsed->rule;
    if (!unless || (unless->built_in && rule->is_users))
        return true;
    rule->unless = model_parse_formula(file->model, &file->arena, unless, error);
    if (rule->unless)
        rule->condition_text = arena_format(&file->arena, "%s%sunless %s", rule->condition_text,
                                            *rule->condition_text ? ", " : "", unless->text);
    return rule->unless != NULL;
}

static bool read_rule(struct threshold_file *file, const struct node *node, struct error *error)
{
    /* So that one file that extends a CPU's rules serves every CPU. */
    if (node->built_in && model_find_metric(file->model, node->key->text) == NO_INDEX)
        return true;
    struct parsed_rule *parsed = APPEND(file->rules, file->rule_count);
    struct rule *rule = &parsed->rule;
    *rule = (struct rule){.metric = model_expect_metric(file->model, node->key, error), .why = ""};
    if (rule->metric == NO_INDEX ||
        !node_expect_keys(
            node, WORDS("above", "below", "good", "when", "unless", "always", "rows", "why"),
            error) ||
        !node_read_flag(node, "always", &parsed->always, error) ||
        !node_read_text(node, "why", &rule->why, error) || !read_limit(file, node, parsed, error) ||
        !read_row_kinds(node_get(node, "rows"), &parsed->row_kinds, error) ||
        !read_condition(file, node, &rule->condition_text, &rule->when, error))
        return false;
    if (parsed->always && !rule->when)
        rule->condition_text = "always";
    return read_excuse(file, node_get(node, "unless"), parsed, error);
}

static bool read_file(struct threshold_file *file, const char *name_or_path, struct error *error)
{
    struct data_file data;
    if (!data_file_load(&file->arena, DATA_THRESHOLDS, name_or_path, &data, error) ||
        !node_expect_keys(data.root,
                          WORDS("format", "extends", "when", "rules", "terms", "every_finding",
                                "findings", "places"),
                          error) ||
        !finding_rules_read(&file->findings, &file->arena, data.root, file->model, error) ||
        !read_condition(file, data.root, &file->condition_text, &file->when, error))
        return false;
    file->name = data.name;
    const struct node *rules = node_get(data.root, "rules");
    bool sound = node_expect(rules, NODE_MAP, error);
    for (size_t i = 0; sound && i < node_count(rules); i++)
        sound = read_rule(file, rules->items[i], error);
    return sound;
}

struct threshold_file *threshold_file_load(const char *name_or_path, const struct model *model,
                                           struct error *error)
{
    struct threshold_file *file = allocate(1, sizeof *file);
    file->model = model;
    if (read_file(file, name_or_path, error))
        return file;
    threshold_file_free(file);
    return NULL;
}

void threshold_file_free(struct threshold_file *file)
{
    if (!file)
        return;
    free(file->rules);
    finding_rules_free(&file->findings);
    arena_free(&file->arena);
    free(file);
}

/* NAN if there is none. */
static bool evaluate_mark(struct evaluation *evaluation, struct mark mark, double *number,
                          struct error *error)
{
    *number = NAN;
    if (!mark.formula)
        return true;
    AUTO(values_free) struct values values = evaluate_formula(evaluation, mark.formula);
    const bool known = is_present(values.states[0]);
    *number = values.numbers[0];
    return known || NODE_FAIL(mark.text, error,
                              "this limit divides by zero or uses a parameter with no value; give "
                              "one with --set NAME=VALUE");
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

/* Without numbers, there is no condition. */
static bool surely_holds(const struct values *condition, size_t row)
{
    return !condition->numbers || fabs(condition->numbers[row]) > values_range(condition, row);
}

static bool may_hold(const struct values *excuse, size_t row)
{
    return excuse->numbers && (excuse->numbers[row] != 0 || values_range(excuse, row) > 0);
}

static void judge_rows(struct rule *rule, const struct parsed_rule *parsed,
                       const struct values *common, const struct joined *joined,
                       struct evaluation *evaluation)
{
    const struct values *values = evaluate_metric(evaluation, rule->metric);
    rule->verdicts = allocate(joined->row_count, sizeof *rule->verdicts);
    if (!evaluation_summary(evaluation, rule->metric)->has_values)
        return;
    AUTO(values_free)
    struct values own = rule->when ? evaluate_formula(evaluation, rule->when) : (struct values){0};
    AUTO(values_free)
    struct values excuse =
        rule->unless ? evaluate_formula(evaluation, rule->unless) : (struct values){0};
    for (size_t row = 0; row < joined->row_count; row++) {
        enum verdict verdict;
        if (!is_present(values->states[row]))
            verdict = VERDICT_NO_VALUE;
        else if (!(parsed->row_kinds >> joined->rows[row].kind & 1))
            verdict = VERDICT_OTHER_KIND_OF_ROW;
        else if (row_role(joined, row) != ROLE_WORKER)
            verdict = VERDICT_NO_WORKER;
        else if (!parsed->always && !surely_holds(common, row))
            verdict = VERDICT_COMMON_CONDITION_FAILS;
        else if (!surely_holds(&own, row))
            verdict = VERDICT_CONDITION_FAILS;
        else if (may_hold(&excuse, row))
            verdict = VERDICT_EXCUSED;
        else
            verdict = verdict_on(rule, values->numbers[row], values_range(values, row));
        rule->verdicts[row] = (uint8_t)verdict;
    }
}

bool thresholds_apply(struct thresholds *thresholds, const struct threshold_file *file,
                      const struct joined *joined, struct evaluation *evaluation,
                      struct error *error)
{
    *thresholds = (struct thresholds){file->name,
                                      file->condition_text,
                                      allocate(file->rule_count, sizeof *thresholds->rules),
                                      file->rule_count,
                                      &file->findings,
                                      file->when};
    AUTO(values_free)
    struct values common =
        file->when ? evaluate_formula(evaluation, file->when) : (struct values){0};
    bool sound = true;
    for (size_t i = 0; sound && i < file->rule_count; i++) {
        struct rule *rule = &thresholds->rules[i];
        *rule = file->rules[i].rule;
        sound = evaluate_mark(evaluation, file->rules[i].limit, &rule->limit, error) &&
                evaluate_mark(evaluation, file->rules[i].good, &rule->good, error);
        if (sound)
            judge_rows(rule, &file->rules[i], &common, joined, evaluation);
    }
    return sound;
}

void thresholds_free(struct thresholds *thresholds)
{
    for (size_t i = 0; i < thresholds->rule_count; i++)
        free(thresholds->rules[i].verdicts);
    free(thresholds->rules);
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
