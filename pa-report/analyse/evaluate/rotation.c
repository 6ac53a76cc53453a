#include "pa-report/analyse/evaluate/rotation.h"

#include <math.h>

#include "core/util/text.h"

/* Groups that together ran for this share of a thread's time saw all of it, however short. */
static const double NEARLY_ALL = 0.95;
/* A thread's counts cannot stand for more time than this in which no group ran. */
static const double MOST_MISSED = 0.5;
/* From phase to phase, misses and stalls change by about this much more than instructions do. */
static const double WIDER_SWING = 2.5;

struct preparer {
    struct joined *joined;
    const struct pass_column **cycles; /* for each group; `work` may hold NULL */
    const struct pass_column **work;
    const struct pass_column *cpu_time; /* these three may be NULL */
    const struct pass_column *kernel_time;
    const struct pass_column *kernel_estimate;
};

static bool has_count(const struct pass_column *column, size_t row)
{
    return column && is_present(column->states[row]);
}

static double count_or_zero(const struct pass_column *column, size_t row)
{
    return has_count(column, row) ? (double)column->counts[row] : 0;
}

/* The groups' estimates of one count. */
struct estimates {
    double count, sum, squares;
};

static void add_estimate(struct estimates *estimates, double estimate)
{
    estimates->count++;
    estimates->sum += estimate;
    estimates->squares += estimate * estimate;
}

/* Half the 95% interval of another event. The last factor is close to Student's t. */
static double disagreement(struct estimates estimates)
{
    if (estimates.count < 2 || estimates.sum <= 0)
        return 0;
    const double mean = estimates.sum / estimates.count;
    const double variance = (estimates.squares - estimates.sum * mean) / (estimates.count - 1);
    return WIDER_SWING * sqrt(fmax(0, variance)) / mean * (2 + 4 / (estimates.count - 1));
}

/* A group stands for the share of the cycles that it saw. Counts of user code stand still in the
 * kernel, so the share of the time would not do; and this way an event over any group's cycles is
 * the ratio that its own group saw. Returns the groups' disagreement. */
static double share_out_cycles(const struct preparer *preparer, size_t row, double covered)
{
    const struct joined *joined = preparer->joined;
    double cycles = 0;
    for (size_t g = 0; g < joined->rotation.group_count; g++)
        cycles += count_or_zero(preparer->cycles[g], row) / covered;
    struct estimates of_cycles = {0};
    struct estimates of_work = {0};
    for (size_t g = 0; g < joined->rotation.group_count; g++) {
        const struct pass *group = &joined->passes[g];
        const double coverage = group->coverage[row];
        const double seen = count_or_zero(preparer->cycles[g], row);
        const double share = cycles > 0 && coverage < 1 ? seen / cycles : coverage;
        group->cycle_shares[row] = (float)share;
        if (coverage > 0)
            add_estimate(&of_cycles, seen / coverage);
        if (share > 0 && has_count(preparer->work[g], row))
            add_estimate(&of_work, count_or_zero(preparer->work[g], row) / share);
    }
    return fmax(disagreement(of_cycles), disagreement(of_work));
}

static void judge_thread(const struct preparer *preparer, size_t row)
{
    const struct joined *joined = preparer->joined;
    const struct rotation *rotation = &joined->rotation;
    const double cpu_ns = count_or_zero(preparer->cpu_time, row);
    const struct pass_column *kernel =
        has_count(preparer->kernel_time, row) ? preparer->kernel_time : preparer->kernel_estimate;
    rotation->weights[row] = (float)fmax(0, cpu_ns - count_or_zero(kernel, row));
    double covered = 0;
    for (size_t g = 0; g < rotation->group_count; g++) {
        float *coverage = &joined->passes[g].coverage[row];
        *coverage = has_count(preparer->cycles[g], row) ? *coverage : 0;
        covered += *coverage;
    }
    const double least = rotation_coverage(joined, row);
    const double spread = covered > 0 ? share_out_cycles(preparer, row, covered) : 0;
    const double turns = least * cpu_ns / rotation->turn_ns;
    const double missed = fmax(0, 1 - covered);
    bool is_short = (least < NEARLY_ALL && turns < FEWEST_TURNS) || missed > MOST_MISSED;
    for (size_t g = 0; g < rotation->group_count; g++)
        is_short = is_short || joined->passes[g].cycle_shares[row] <= 0;
    rotation->is_short[row] = is_short;
    /* Each turn is one sample of a rate, which may vary by half of itself while cycles and
     * instructions show nothing. */
    const double by_turns = sqrt((1 - least) / fmax(1, turns));
    rotation->errors[row] = is_short ? 1 : (float)(hypot(by_turns, spread) + missed);
}

/* Threads that work in step meet the turns in step, so their errors are not taken to cancel. */
static void add_up_threads(const struct joined *joined)
{
    const struct rotation *rotation = &joined->rotation;
    AUTO_FREE double *short_weights = allocate(joined->row_count, sizeof *short_weights);
    for (size_t row = 0; row < joined->row_count; row++) {
        if (joined->rows[row].kind != ROW_THREAD)
            continue;
        const float weight = rotation->weights[row] + 1; /* so that idle threads have a mean */
        uint32_t parents[PARENT_COUNT];
        row_parents(&joined->rows[row], parents);
        for (size_t i = 0; i < PARENT_COUNT; i++) {
            rotation->weights[parents[i]] += weight;
            rotation->errors[parents[i]] += weight * rotation->errors[row];
            short_weights[parents[i]] += rotation->is_short[row] ? weight : 0;
            for (size_t g = 0; g < rotation->group_count; g++)
                joined->passes[g].coverage[parents[i]] += weight * joined->passes[g].coverage[row];
        }
    }
    for (size_t row = 0; row < joined->row_count; row++) {
        if (joined->rows[row].kind == ROW_THREAD)
            continue;
        rotation->errors[row] /= rotation->weights[row];
        rotation->is_short[row] = short_weights[row] > MOST_SHORT_SHARE * rotation->weights[row];
        for (size_t g = 0; g < rotation->group_count; g++)
            joined->passes[g].coverage[row] /= rotation->weights[row];
    }
}

static size_t count_groups(const struct joined *joined, const struct model *model)
{
    size_t count = 0;
    while (count < joined->pass_count && joined->passes[count].kind == PASS_COUNTING &&
           joined->passes[count].recordings[0]->is_of_one_run &&
           pass_find_column(&joined->passes[count], model->cycles_event))
        count++;
    return count;
}

/* The first of the model's counts of instructions that several groups have. */
static void find_work(const struct preparer *preparer, const struct model *model)
{
    const struct joined *joined = preparer->joined;
    for (size_t i = 0, found = 0; found < 2 && i < model->work_events.event_count; i++) {
        found = 0;
        for (size_t g = 0; g < joined->rotation.group_count; g++) {
            preparer->work[g] = pass_find_column(&joined->passes[g], model->work_events.events[i]);
            found += preparer->work[g] != NULL;
        }
    }
}

void rotation_prepare(struct joined *joined, const struct model *model)
{
    const size_t count = count_groups(joined, model);
    if (!count)
        return;
    const struct pass *first = joined->passes;
    struct arena *arena = &joined->arena;
    joined->rotation =
        (struct rotation){.group_count = count,
                          .turn_ns = (double)first->recordings[0]->turn_ns,
                          .weights = arena_allocate(arena, joined->row_count, sizeof(float)),
                          .errors = arena_allocate(arena, joined->row_count, sizeof(float)),
                          .is_short = arena_allocate(arena, joined->row_count, sizeof(bool))};
    struct preparer preparer = {
        .joined = joined,
        .cycles = arena_allocate(arena, count, sizeof(struct pass_column *)),
        .work = arena_allocate(arena, count, sizeof(struct pass_column *)),
        .cpu_time = pass_find_column(first, model_find_event(model, "cpu_ns"))};
    if (first->recordings[0]->source.kernel != KERNEL_COUNTED) {
        preparer.kernel_time = pass_find_column(first, model_find_event(model, "kernel_ns"));
        preparer.kernel_estimate =
            pass_find_column(first, model_find_event(model, "kernel_estimate_ns"));
    }
    for (size_t g = 0; g < count; g++) {
        joined->passes[g].cycle_shares = arena_allocate(arena, joined->row_count, sizeof(float));
        preparer.cycles[g] = pass_find_column(&joined->passes[g], model->cycles_event);
    }
    find_work(&preparer, model);
    for (size_t row = 0; row < joined->row_count; row++)
        if (joined->rows[row].kind == ROW_THREAD)
            judge_thread(&preparer, row);
    add_up_threads(joined);
}

static void read_thread(const struct joined *joined, const struct group_column *sources,
                        size_t count, size_t row, struct values *values)
{
    double sum = 0;
    double share = 0;
    double coverage = 0;
    uint8_t state = BASIS_EXACT;
    for (const struct group_column *source = sources; source < sources + count; source++) {
        if (source->group->coverage[row] <= 0)
            continue;
        sum += (double)source->column->counts[row] * source->column->scale;
        /* A time is whole in every group. */
        share += source->column->shares_coverage ? source->group->cycle_shares[row] : 1;
        coverage += source->group->coverage[row];
        state = weaker(state, source->column->states[row]);
    }
    if (share <= 0 || (joined->rotation.is_short[row] && coverage < NEARLY_ALL))
        state = ABSENT_TOO_SHORT;
    values->numbers[row] = is_present(state) ? sum / share : 0;
    values->states[row] = state;
}

struct values rotation_readings(const struct joined *joined, const struct group_column *sources,
                                size_t count)
{
    struct values values = values_new(joined->row_count, 0, ABSENT_NOT_IN_PASS);
    for (size_t row = 0; row < joined->row_count; row++)
        if (joined->rows[row].kind == ROW_THREAD && sources->group->has_row[row])
            read_thread(joined, sources, count, row, &values);
    return values;
}

static bool is_any_scaled(const struct joined *joined)
{
    for (size_t row = 0; joined->rotation.group_count && row < joined->row_count; row++)
        if (joined->rotation.errors[row] > 0)
            return true;
    return false;
}

double rotation_coverage(const struct joined *joined, size_t row)
{
    double least = 1;
    for (size_t g = 0; g < joined->rotation.group_count; g++)
        least = fmin(least, joined->passes[g].coverage[row]);
    return least;
}

struct values rotation_coverages(const struct joined *joined)
{
    if (!is_any_scaled(joined))
        return values_new(joined->row_count, 0, ABSENT_NOT_COUNTED);
    struct values values = values_new(joined->row_count, 1, BASIS_MEASURED);
    for (size_t row = 0; row < joined->row_count; row++)
        values.numbers[row] = rotation_coverage(joined, row);
    return values;
}

struct values rotation_errors(const struct joined *joined)
{
    if (!is_any_scaled(joined))
        return values_new(joined->row_count, 0, ABSENT_NOT_COUNTED);
    struct values values = values_new(joined->row_count, 0, ABSENT_TOO_SHORT);
    for (size_t row = 0; row < joined->row_count; row++) {
        if (!joined->rotation.is_short[row]) {
            values.numbers[row] = joined->rotation.errors[row];
            values.states[row] = BASIS_ESTIMATED;
        }
    }
    return values;
}

double rotation_shortest_seconds(const struct joined *joined)
{
    return FEWEST_TURNS * (double)joined->rotation.group_count * joined->rotation.turn_ns / 1e9;
}
