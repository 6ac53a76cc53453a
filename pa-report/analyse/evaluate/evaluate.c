/* The metrics, each kept from when it is first asked for until memory is short. */
#include <math.h>
#include <stdlib.h>

#include "core/util/text.h"
#include "pa-report/analyse/evaluate/evaluation_state.h"
#include "pa-report/analyse/evaluate/side_task.h"
#include "pa-report/analyse/evaluate/trees.h"
#include "pa-report/analyse/evaluate/vector_errors.h"

enum { MOST_RESTING_BYTES = 24 << 20 };

/* A thread that closes the trees in an evaluation of its own. */
struct tree_worker {
    GThread *task;
    struct evaluation *evaluation;
};

struct kept_metric {
    struct vector *vector; /* NULL if it is not kept */
    struct vector *rows;   /* the same as it is reported: never uniform, and with ranges */
    uint64_t used;
    struct state_summary summary;
    bool has_summary; /* it outlives the values */
};

struct evaluation *evaluation_new(const struct joined *joined, const struct model *model,
                                  size_t only_pass)
{
    struct evaluation *evaluation = allocate(1, sizeof *evaluation);
    const size_t groups = joined->rotation.group_count;
    size_t pass_count = only_pass >= groups && only_pass < joined->pass_count;
    if (only_pass == ALL_PASSES || (only_pass == 0 && groups))
        pass_count = only_pass ? joined->pass_count : groups;
    *evaluation = (struct evaluation){
        .joined = joined,
        .model = model,
        .first_pass = only_pass == ALL_PASSES ? 0 : only_pass,
        .pass_count = pass_count,
        .columns = allocate(pass_count * model->event_count, sizeof(struct pass_column *)),
        .counted = allocate(model->event_count, sizeof(bool)),
        .metrics = allocate(model->metric_count, sizeof(struct kept_metric)),
        .tree_wholes = allocate(model->tree_count, sizeof(struct vector *))};
    for (size_t p = 0; p < pass_count; p++) {
        const struct pass *pass = &joined->passes[evaluation->first_pass + p];
        for (const struct pass_column *column = pass->columns;
             column < pass->columns + pass->column_count; column++) {
            if (column->event != NO_INDEX) {
                evaluation->columns[p * model->event_count + column->event] = column;
                evaluation->counted[column->event] = true;
            }
        }
    }
    for (size_t i = 0; i < model->event_count; i++)
        if (model->events[i].estimate != NO_INDEX)
            evaluation->counted[i] |= evaluation->counted[model->events[i].estimate];
    return evaluation;
}

static void forget(struct kept_metric *kept)
{
    vector_drop(kept->vector);
    vector_drop(kept->rows);
    kept->vector = kept->rows = NULL;
}

static void take_workers_trees(struct evaluation *evaluation)
{
    const struct model *model = evaluation->model;
    struct evaluation *other = evaluation->worker->evaluation;
    g_thread_join(evaluation->worker->task);
    for (uint32_t i = 0; i < model->metric_count; i++) {
        const uint32_t tree = model_owning_tree(model, i);
        if (tree != NO_INDEX && other->tree_wholes[tree] && !evaluation->tree_wholes[tree]) {
            evaluation->metrics[i] = other->metrics[i];
            other->metrics[i] = (struct kept_metric){0};
        }
    }
    for (size_t tree = 0; tree < model->tree_count; tree++)
        if (other->tree_wholes[tree] && !evaluation->tree_wholes[tree])
            evaluation->tree_wholes[tree] = vector_keep(other->tree_wholes[tree]);
    evaluation_free(other);
    free(evaluation->worker);
    evaluation->worker = NULL;
}

void evaluation_free(struct evaluation *evaluation)
{
    if (!evaluation)
        return;
    if (evaluation->worker)
        take_workers_trees(evaluation);
    for (size_t i = 0; i < evaluation->model->metric_count; i++)
        forget(&evaluation->metrics[i]);
    for (size_t i = 0; i < evaluation->model->tree_count; i++)
        vector_drop(evaluation->tree_wholes[i]);
    for (size_t i = 0; i < COUNT_OF(evaluation->absent); i++) {
        vector_drop(evaluation->absent[i].vector);
        vector_drop(evaluation->absent[i].rows);
    }
    vector_cache_free(&evaluation->steps);
    free(evaluation->tree_wholes);
    free(evaluation->metrics);
    free(evaluation->counted);
    free(evaluation->columns);
    free(evaluation);
}

const bool *evaluation_counted_events(const struct evaluation *evaluation)
{
    return evaluation->counted;
}

struct values evaluate_formula(struct evaluation *evaluation, const struct formula *formula)
{
    return vector_take_ranged_values(vector_of_formula(evaluation, formula),
                                     evaluation->joined->row_count);
}

static struct state_summary summarise(const struct joined *joined, const struct vector *vector)
{
    struct state_summary summary = {0};
    const uint8_t *states = vector->values.states;
    for (size_t row = 0; row == 0 || row < vector->row_count; row++) {
        summary.has_values = summary.has_values || is_present(states[row]);
        if (!summary.seen[states[row]] && row < joined->whole_row_count)
            summary.seen[states[row]] = joined->rows[row].kind != ROW_GROUP;
    }
    return summary;
}

/* What a range is set against to give points: 100 for a percentage, the whole for a tree's node.
 * NAN for other metrics. */
static double whole_of(const struct evaluation *evaluation, const struct metric *metric, size_t row)
{
    if (metric->tree == NO_INDEX)
        return same_text(metric->unit, "%") ? 100 : NAN;
    const struct vector *whole = evaluation->tree_wholes[metric->tree];
    return whole->values.numbers[whole->row_count ? row : 0];
}

static void withhold_wide_ranges(const struct evaluation *evaluation, const struct metric *metric,
                                 const struct values *values)
{
    for (size_t row = 0; row < evaluation->joined->row_count; row++) {
        if (!range_is_too_wide(metric->widest, values->numbers[row], values->ranges[row],
                               whole_of(evaluation, metric, row)))
            continue;
        values->numbers[row] = values->ranges[row] = 0;
        values->states[row] = ABSENT_TOO_UNCERTAIN;
    }
}

/* Takes the vector over. Formulas go on to use a value that is too uncertain to report, since its
 * error may cancel or be small beside theirs. */
static void keep(struct evaluation *evaluation, uint32_t metric, struct vector *vector)
{
    const size_t row_count = evaluation->joined->row_count;
    struct kept_metric *kept = &evaluation->metrics[metric];
    const uint8_t state = vector->values.states[0];
    if (vector->deviations && !vector_is_uncounted(vector)) {
        kept->vector = vector_keep(vector);
        kept->rows = vector_of_rows(vector_take_ranged_values(vector, row_count), row_count);
        /* The rotation has its own rule for counts that are too short to scale. */
        if (vector->deviations->is_of_estimates)
            withhold_wide_ranges(evaluation, &evaluation->model->metrics[metric],
                                 &kept->rows->values);
    } else if (vector->row_count) {
        kept->rows = vector_of_rows(vector_take_values(vector, row_count), row_count);
        kept->vector = vector_keep(kept->rows);
    } else if (is_present(state)) {
        kept->vector = vector_keep(vector);
        kept->rows = vector_of_rows(vector_take_values(vector, row_count), row_count);
    } else {
        struct absent_metric *absent = &evaluation->absent[state];
        if (!absent->vector)
            *absent =
                (struct absent_metric){vector_uniform(0, state),
                                       vector_of_rows(values_new(row_count, 0, state), row_count)};
        kept->vector = vector_keep(vector->deviations ? vector : absent->vector);
        kept->rows = vector_keep(absent->rows);
        vector_drop(vector);
    }
    if (!kept->has_summary)
        kept->summary =
            summarise(evaluation->joined, kept->vector->deviations ? kept->rows : kept->vector);
    kept->has_summary = true;
}

/* A divisor of 1 leaves the basis alone. */
static void divide_node(struct values *node, const struct values *divisor, size_t row_count)
{
    for (size_t row = 0; row < row_count; row++) {
        if (divisor->numbers[row] > 0 && divisor->numbers[row] != 1) {
            node->numbers[row] /= divisor->numbers[row];
            node->states[row] = weaker(node->states[row], divisor->states[row]);
        }
    }
}

/* Without states if nothing was counted for it. If it has errors, *ranged holds its formula. */
static struct values evaluate_node(struct evaluation *evaluation, uint32_t node,
                                   struct vector **ranged)
{
    const struct metric *metric = &evaluation->model->metrics[node];
    const uint32_t divisor = evaluation->model->trees[metric->tree].divisor;
    struct vector *vector = vector_of_formula(evaluation, metric->formula);
    if (vector_is_uncounted(vector)) {
        vector_drop(vector);
        return (struct values){0};
    }
    *ranged = vector->deviations ? vector_keep(vector) : NULL;
    struct values values = vector_take_values(vector, evaluation->joined->row_count);
    if (divisor != NO_INDEX && evaluation_summary(evaluation, divisor)->has_values)
        divide_node(&values, evaluate_metric(evaluation, divisor), evaluation->joined->row_count);
    return values;
}

static void evaluate_tree(struct evaluation *evaluation, uint32_t index)
{
    const struct model *model = evaluation->model;
    const struct tree *tree = &model->trees[index];
    const size_t row_count = evaluation->joined->row_count;
    AUTO_FREE struct values *nodes = allocate(model->metric_count, sizeof *nodes);
    AUTO_FREE struct vector **ranged = allocate(model->metric_count, sizeof(struct vector *));
    AUTO_FREE struct deviations **errors =
        allocate(model->metric_count, sizeof(struct deviations *));
    struct vector *total = vector_of_metric(evaluation, tree->total);
    errors[tree->total] = deviations_keep(total->deviations);
    nodes[tree->total] = vector_take_values(total, row_count);
    for (uint32_t i = 0; i < model->metric_count; i++)
        if (model->metrics[i].tree == index)
            nodes[i] = evaluate_node(evaluation, i, &ranged[i]);
    evaluation->tree_wholes[index] =
        vector_with(vector_of(tree_close(evaluation->joined, model, index, nodes), row_count),
                    errors[tree->total]);
    errors_close_tree(model, index, ranged, nodes, errors);
    for (uint32_t i = 0; i < model->metric_count; i++) {
        if (model->metrics[i].tree == index || i == tree->residual)
            keep(evaluation, i,
                 vector_with(nodes[i].states ? vector_of(nodes[i], row_count)
                                             : vector_uniform(0, ABSENT_NOT_COUNTED),
                             errors[i]));
        vector_drop(ranged[i]);
    }
    values_free(&nodes[tree->total]);
}

static struct vector *evaluate_share(struct evaluation *evaluation, uint32_t node)
{
    struct vector *percent = vector_combine(FORMULA_MULTIPLY, vector_uniform(100, BASIS_EXACT),
                                            vector_of_metric(evaluation, node));
    const uint32_t tree = evaluation->model->metrics[node].tree;
    return vector_combine(FORMULA_DIVIDE, percent, vector_keep(evaluation->tree_wholes[tree]));
}

static struct vector *evaluate_plain(struct evaluation *evaluation, const struct metric *metric)
{
    struct vector *vector = vector_of_formula(evaluation, metric->formula);
    if (metric->aggregate == AGGREGATE_FORMULA || vector_is_uncounted(vector))
        return vector;
    const struct joined *joined = evaluation->joined;
    const enum members who = metric->aggregate == AGGREGATE_TEAM_MEAN  ? MEMBERS_WORKERS
                             : metric->aggregate == AGGREGATE_TEAM_SUM ? MEMBERS_BUT_HELPERS
                                                                       : MEMBERS_ALL;
    struct deviations *errors = errors_of_aggregate(joined, vector, metric->aggregate, who);
    struct values values = vector_take_values(vector, joined->row_count);
    values_aggregate(joined, &values, metric->aggregate, who);
    return vector_with(vector_of(values, joined->row_count), errors);
}

static const struct kept_metric *need(struct evaluation *evaluation, uint32_t index)
{
    struct kept_metric *kept = &evaluation->metrics[index];
    kept->used = ++evaluation->clock;
    if (kept->vector)
        return kept;
    const struct metric *metric = &evaluation->model->metrics[index];
    const uint32_t tree = model_owning_tree(evaluation->model, index);
    if (tree != NO_INDEX && tree > 0 && evaluation->worker) {
        take_workers_trees(evaluation);
        return need(evaluation, index);
    }
    if (metric->share_of != NO_INDEX)
        keep(evaluation, index, evaluate_share(evaluation, metric->share_of));
    else if (tree != NO_INDEX)
        evaluate_tree(evaluation, tree);
    else
        keep(evaluation, index, evaluate_plain(evaluation, metric));
    return kept;
}

static void *close_later_trees(void *argument)
{
    struct evaluation *evaluation = argument;
    for (size_t tree = 1; tree < evaluation->model->tree_count; tree++)
        need(evaluation, evaluation->model->trees[tree].residual);
    evaluation_drop_steps(evaluation);
    return NULL;
}

void evaluation_work_ahead(struct evaluation *evaluation)
{
    struct tree_worker *worker = allocate(1, sizeof *worker);
    worker->evaluation = evaluation_new(evaluation->joined, evaluation->model, ALL_PASSES);
    worker->task =
        side_task_start(evaluation->joined->row_count, close_later_trees, worker->evaluation);
    if (worker->task) {
        evaluation->worker = worker;
        return;
    }
    evaluation_free(worker->evaluation);
    free(worker);
}

const struct values *evaluate_metric(struct evaluation *evaluation, uint32_t metric)
{
    return &need(evaluation, metric)->rows->values;
}

struct vector *vector_of_metric(struct evaluation *evaluation, uint32_t metric)
{
    return vector_keep(need(evaluation, metric)->vector);
}

const struct state_summary *evaluation_summary(struct evaluation *evaluation, uint32_t metric)
{
    const struct kept_metric *kept = &evaluation->metrics[metric];
    return &(kept->has_summary ? kept : need(evaluation, metric))->summary;
}

/* A tree is closed as a whole, so its nodes stay. */
static bool is_worth_forgetting(const struct evaluation *evaluation, uint32_t index)
{
    const struct kept_metric *kept = &evaluation->metrics[index];
    return kept->vector && (kept->vector->row_count || kept->summary.has_values) &&
           (evaluation->model->metrics[index].share_of != NO_INDEX ||
            model_owning_tree(evaluation->model, index) == NO_INDEX);
}

void evaluation_drop_steps(struct evaluation *evaluation)
{
    vector_cache_free(&evaluation->steps);
}

void evaluation_rest(struct evaluation *evaluation)
{
    const size_t most = MOST_RESTING_BYTES / VALUE_BYTES / evaluation->joined->row_count;
    while (most < evaluation->model->metric_count) {
        struct kept_metric *oldest = NULL;
        size_t count = 0;
        for (uint32_t i = 0; i < evaluation->model->metric_count; i++) {
            if (!is_worth_forgetting(evaluation, i))
                continue;
            count++;
            if (!oldest || evaluation->metrics[i].used < oldest->used)
                oldest = &evaluation->metrics[i];
        }
        if (count <= most || !oldest)
            return;
        forget(oldest);
    }
}
