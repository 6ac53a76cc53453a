/* One formula over all rows, with each event taken from the pass that suits the formula. */
#include <stdlib.h>

#include "pa-report/analyse/evaluate/across_rows.h"
#include "pa-report/analyse/evaluate/count_errors.h"
#include "pa-report/analyse/evaluate/evaluation_state.h"
#include "pa-report/analyse/evaluate/vector_errors.h"

enum { MOST_STEP_BYTES = 16 << 20 };

struct context {
    struct evaluation *evaluation;
    size_t row_count;
    bool *used;       /* for each event, whether the formula reads it */
    uint32_t *scores; /* for each seen pass, how many of the formula's events it holds */
    uint64_t *pools;  /* for each group, a digest of the groups that are read together with it */
    bool is_in_one_group; /* as far as its events took turns */
    bool *is_marked;      /* for each metric that is written out, whether it is in the scores */
    uint64_t *choices;    /* for each such metric, a digest of its events' passes; 0 until known */
};

static const struct pass_column *column_of(const struct evaluation *evaluation, size_t pass,
                                           uint32_t event)
{
    return evaluation
        ->columns[(pass - evaluation->first_pass) * evaluation->model->event_count + event];
}

/* Such a metric is written out in the formula that names it, so that a ratio's two sides can come
 * from one pass. The others have passes of their own: time always comes from the first. */
static bool is_written_out(const struct metric *metric)
{
    return metric->formula && metric->aggregate == AGGREGATE_FORMULA && metric->tree == NO_INDEX;
}

static void mark_events(const struct context *context, const struct formula *formula, bool *used)
{
    const struct evaluation *evaluation = context->evaluation;
    const struct model *model = evaluation->model;
    if (formula->kind == FORMULA_EVENT) {
        used[formula->index] = true;
    } else if (formula->kind == FORMULA_METRIC) {
        if (is_written_out(&model->metrics[formula->index]) && !context->is_marked[formula->index])
            mark_events(context, model->metrics[formula->index].formula, used);
        context->is_marked[formula->index] = true;
    } else if (formula->kind == FORMULA_BESIDE) {
        mark_events(context, formula->operands[1], used);
    } else if (formula->kind == FORMULA_EITHER) {
        const bool first =
            model_formula_events(model, formula->operands[0], evaluation->counted, NULL);
        mark_events(context, formula->operands[first ? 0 : 1], used);
    } else {
        for (size_t i = 0; i < formula->operand_count; i++)
            mark_events(context, formula->operands[i], used);
    }
}

static bool took_turns(const struct evaluation *evaluation, size_t pass, uint32_t event)
{
    const struct pass_column *column = column_of(evaluation, pass, event);
    return column && column_took_turns(&evaluation->joined->passes[pass], column,
                                       column_scope(evaluation->model, column));
}

/* The pass that holds the event and most of the formula's others, else the first. */
static size_t choose_pass(const struct context *context, uint32_t event)
{
    const struct evaluation *evaluation = context->evaluation;
    size_t best = ALL_PASSES;
    for (size_t i = 0; i < evaluation->pass_count; i++)
        if (column_of(evaluation, evaluation->first_pass + i, event) &&
            (best == ALL_PASSES || context->scores[i] > context->scores[best]))
            best = i;
    return best == ALL_PASSES ? best : evaluation->first_pass + best;
}

static uint64_t pool_of(const struct context *context, size_t pass)
{
    return pass < context->evaluation->joined->rotation.group_count ? context->pools[pass] : pass;
}

/* Every group has the same times, so only its counters speak for it. */
static bool speaks_for(const struct evaluation *evaluation, size_t pass, uint32_t event)
{
    return pass < evaluation->joined->rotation.group_count
               ? took_turns(evaluation, pass, event)
               : column_of(evaluation, pass, event) != NULL;
}

static void score_passes(struct context *context)
{
    const struct evaluation *evaluation = context->evaluation;
    /* It sees all groups, which are the first passes, or none. */
    const size_t groups = evaluation->first_pass ? 0 : evaluation->joined->rotation.group_count;
    AUTO_FREE uint64_t *holdings = allocate(groups, sizeof *holdings);
    uint32_t turn_takers = 0;
    for (uint32_t event = 0; event < evaluation->model->event_count; event++) {
        bool takes_turns = false;
        for (size_t i = 0; context->used[event] && i < evaluation->pass_count; i++) {
            if (!speaks_for(evaluation, evaluation->first_pass + i, event))
                continue;
            context->scores[i]++;
            if (i < groups)
                holdings[i] = hash_bytes(holdings[i] + HASH_START, &event, sizeof event);
            takes_turns = takes_turns || i < groups;
        }
        turn_takers += takes_turns;
    }
    context->is_in_one_group = groups == 0;
    for (size_t p = 0; p < groups; p++) {
        context->is_in_one_group |= context->scores[p] == turn_takers;
        context->pools[p] = HASH_START;
        for (size_t other = 0; other < groups; other++)
            if (holdings[other] == holdings[p])
                context->pools[p] = hash_bytes(context->pools[p], &other, sizeof other);
    }
}

static struct context context_for(struct evaluation *evaluation, const struct formula *formula)
{
    const struct model *model = evaluation->model;
    struct context context = {
        .evaluation = evaluation,
        .row_count = evaluation->joined->row_count,
        .used = allocate(model->event_count, sizeof *context.used),
        .scores = allocate(evaluation->pass_count, sizeof *context.scores),
        .pools = allocate(evaluation->joined->rotation.group_count, sizeof *context.pools),
        .is_marked = allocate(model->metric_count, sizeof *context.is_marked),
        .choices = allocate(model->metric_count, sizeof *context.choices)};
    mark_events(&context, formula, context.used);
    score_passes(&context);
    return context;
}

static void context_free(const struct context *context)
{
    free(context->used);
    free(context->scores);
    free(context->pools);
    free(context->is_marked);
    free(context->choices);
}

static uint64_t digest_choices(const struct context *context, const struct formula *formula)
{
    if (formula->kind == FORMULA_EVENT) {
        const size_t pass = choose_pass(context, formula->index);
        return pass == ALL_PASSES ? HASH_START : pool_of(context, pass);
    }
    if (formula->kind == FORMULA_METRIC) {
        const struct metric *metric = &context->evaluation->model->metrics[formula->index];
        if (is_written_out(metric) && !context->choices[formula->index])
            context->choices[formula->index] = digest_choices(context, metric->formula);
        return context->choices[formula->index];
    }
    uint64_t digest = HASH_START;
    for (size_t i = 0; i < formula->operand_count; i++) {
        const uint64_t operand = digest_choices(context, formula->operands[i]);
        digest = hash_bytes(digest, &operand, sizeof operand);
    }
    return digest;
}

static uint64_t cache_key(enum formula_kind kind, uint32_t index, uint64_t variant)
{
    const uint64_t parts[] = {kind, index, variant};
    return hash_bytes(HASH_START, parts, sizeof parts);
}

/* Groups that hold the same events of the formula are as good as each other, and better together:
 * the cycles, which all of them count, then have no error. */
static struct vector *pooled_vector(const struct context *context, size_t pass, uint32_t event,
                                    enum event_scope scope)
{
    const struct joined *joined = context->evaluation->joined;
    AUTO_FREE struct group_column *sources =
        allocate(joined->rotation.group_count, sizeof *sources);
    size_t count = 0;
    for (size_t p = 0; p < joined->rotation.group_count; p++)
        if (context->pools[p] == context->pools[pass] && column_of(context->evaluation, p, event))
            sources[count++] =
                (struct group_column){&joined->passes[p], column_of(context->evaluation, p, event)};
    const struct values values = values_of_turns(joined, sources, count, scope);
    /* Each group stands for the share of the cycles that it saw. */
    struct deviations *errors = event == context->evaluation->model->cycles_event
                                    ? NULL
                                    : errors_of_turns(joined, sources, count, &values);
    return vector_with(vector_of(values, context->row_count), errors);
}

/* `event` as read in the pass, and with the scope, of `partner`. */
static struct vector *event_vector(const struct context *context, uint32_t event, uint32_t partner)
{
    struct evaluation *evaluation = context->evaluation;
    const size_t pass = choose_pass(context, partner);
    if (pass == ALL_PASSES || !column_of(evaluation, pass, event))
        return vector_uniform(0, ABSENT_NOT_COUNTED);
    const enum event_scope scope =
        column_scope(evaluation->model, column_of(evaluation, pass, partner));
    const bool is_pooled = took_turns(evaluation, pass, partner);
    const uint64_t source[] = {is_pooled, is_pooled ? context->pools[pass] : pass, scope};
    const uint64_t key =
        cache_key(FORMULA_EVENT, event, hash_bytes(HASH_START, source, sizeof source));
    struct vector *vector = vector_cache_find(&evaluation->steps, key);
    if (vector)
        return vector;
    const struct joined *joined = evaluation->joined;
    const struct pass_column *column = column_of(evaluation, pass, event);
    if (is_pooled)
        vector = pooled_vector(context, pass, event, scope);
    else if (column->errors)
        vector = vector_of_estimates(joined, evaluation->model, &joined->passes[pass], column);
    else
        vector = vector_of(values_of_counts(joined, &joined->passes[pass], column, scope),
                           context->row_count);
    return vector_cache_add(&evaluation->steps, key, vector);
}

/* On the rows that lack the event, its estimate stands in. */
static struct vector *event_or_estimate(const struct context *context, uint32_t event)
{
    const uint32_t estimate = context->evaluation->model->events[event].estimate;
    struct vector *vector = event_vector(context, event, event);
    return estimate != NO_INDEX && context->evaluation->counted[estimate] &&
                   vector_has_absent(vector)
               ? vector_either(vector, event_vector(context, estimate, estimate))
               : vector;
}

static struct vector *evaluate(const struct context *context, const struct formula *formula);

/* A step is the same in every formula that takes its events from the same passes. */
static struct vector *evaluate_name(const struct context *context, const struct formula *name)
{
    struct evaluation *evaluation = context->evaluation;
    const bool is_size = name->kind == FORMULA_SIZE;
    if (!is_size && !is_written_out(&evaluation->model->metrics[name->index]))
        return vector_of_metric(evaluation, name->index);
    const uint64_t key = cache_key(name->kind, name->index, digest_choices(context, name));
    struct vector *vector = vector_cache_find(&evaluation->steps, key);
    if (vector)
        return vector;
    vector = is_size ? vector_of(across_rows_size(evaluation->joined, evaluation->model,
                                                  (enum row_size)name->index),
                                 context->row_count)
                     : evaluate(context, evaluation->model->metrics[name->index].formula);
    return vector_cache_add(&evaluation->steps, key, vector);
}

static struct vector *evaluate_leaf(const struct context *context, const struct formula *formula)
{
    if (formula->kind == FORMULA_NUMBER)
        return vector_uniform(formula->number, BASIS_EXACT);
    if (formula->kind == FORMULA_EVENT)
        return event_or_estimate(context, formula->index);
    if (formula->kind != FORMULA_PARAMETER)
        return evaluate_name(context, formula);
    const struct parameter *parameter = &context->evaluation->model->parameters[formula->index];
    return vector_uniform(parameter->value, parameter->has_value ? (uint8_t)BASIS_EXACT
                                                                 : (uint8_t)ABSENT_NOT_COUNTED);
}

/* if() and require(). A condition that is the same on every row leaves one side unevaluated. */
static struct vector *choose(const struct context *context, const struct formula *formula,
                             struct vector *condition)
{
    const bool is_if = formula->kind == FORMULA_IF;
    if (condition->row_count || condition->deviations ||
        (is_if && condition->values.states[0] != BASIS_EXACT) ||
        !is_present(condition->values.states[0]))
        return vector_choose(condition, evaluate(context, formula->operands[1]),
                             is_if ? evaluate(context, formula->operands[2]) : NULL);
    const bool holds = condition->values.numbers[0] != 0;
    vector_drop(condition);
    return holds || is_if ? evaluate(context, formula->operands[holds ? 1 : 2])
                          : vector_uniform(0, ABSENT_CONDITION);
}

/* Whether the context would take some events of its part from different groups. */
static bool would_split(const struct context *context, const struct context *part)
{
    size_t group = ALL_PASSES;
    for (uint32_t event = 0; event < context->evaluation->model->event_count; event++) {
        const size_t pass = part->used[event] ? choose_pass(context, event) : ALL_PASSES;
        if (pass == ALL_PASSES || !took_turns(context->evaluation, pass, event))
            continue;
        if (group != ALL_PASSES && pass != group)
            return true;
        group = pass;
    }
    return false;
}

/* A ratio or a difference within a formula that no group holds whole. NULL unless one group holds
 * this part, and the formula's own choice would split it. */
static struct vector *evaluate_in_own_group(const struct context *context,
                                            const struct formula *formula)
{
    const struct context own = context_for(context->evaluation, formula);
    struct vector *vector =
        own.is_in_one_group && would_split(context, &own) ? evaluate(&own, formula) : NULL;
    context_free(&own);
    return vector;
}

static struct vector *evaluate_across_rows(const struct context *context, enum formula_kind kind,
                                           struct vector *operand)
{
    const struct joined *joined = context->evaluation->joined;
    struct vector *ranged = operand->deviations ? vector_keep(operand) : NULL;
    struct values values = vector_take_values(operand, context->row_count);
    across_rows_apply(joined, kind, &values);
    struct deviations *errors = ranged ? errors_across_rows(joined, kind, ranged, &values) : NULL;
    vector_drop(ranged);
    return vector_with(vector_of(values, context->row_count), errors);
}

static struct vector *evaluate(const struct context *context, const struct formula *formula)
{
    if (!formula->operand_count)
        return evaluate_leaf(context, formula);
    if (formula->kind == FORMULA_BESIDE)
        return event_vector(context, formula->operands[0]->index, formula->operands[1]->index);
    if (!context->is_in_one_group &&
        (formula->kind == FORMULA_DIVIDE || formula->kind == FORMULA_SUBTRACT)) {
        struct vector *vector = evaluate_in_own_group(context, formula);
        if (vector)
            return vector;
    }
    struct vector *first = evaluate(context, formula->operands[0]);
    if (formula->kind == FORMULA_EITHER)
        return vector_has_absent(first)
                   ? vector_either(first, evaluate(context, formula->operands[1]))
                   : first;
    if (vector_is_uncounted(first))
        return first;
    if (formula->kind == FORMULA_IF || formula->kind == FORMULA_REQUIRE)
        return choose(context, formula, first);
    if (formula->kind == FORMULA_ESTIMATE)
        return vector_combine(FORMULA_MULTIPLY, first, vector_uniform(1, BASIS_ESTIMATED));
    if (formula->operand_count == 2)
        return vector_combine(formula->kind, first, evaluate(context, formula->operands[1]));
    return evaluate_across_rows(context, formula->kind, first);
}

struct vector *vector_of_formula(struct evaluation *evaluation, const struct formula *formula)
{
    if (!formula)
        return vector_uniform(0, ABSENT_NOT_COUNTED);
    const struct context context = context_for(evaluation, formula);
    struct vector *vector = evaluate(&context, formula);
    /* Only between formulas: one that lost its steps as it went could take exponential time. */
    vector_cache_trim(&evaluation->steps, MOST_STEP_BYTES);
    context_free(&context);
    return vector;
}
