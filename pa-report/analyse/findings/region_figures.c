#include "pa-report/analyse/findings/region_figures.h"

#include <math.h>
#include <stdlib.h>

#include "pa-report/analyse/evaluate/deviations.h"
#include "pa-report/analyse/findings/code_patterns.h"

/* With fewer, a share is not good to 14 points. */
static const double FEWEST_SAMPLES = 50;

static const struct figure ABSENT = {NAN, BASIS_EXACT, 0};

struct column_of_formula {
    const struct formula *formula;
    struct values values;
};

struct known_term {
    const struct judged_region *region; /* for which `figure` holds */
    const struct code_place *place;
    struct figure figure;
    float *weights; /* of a pattern, for each site */
};

struct region_figures {
    const struct analysis *analysis;
    const struct finding_rules *rules;
    struct known_term *terms;
    struct column_of_formula *columns;
    size_t column_count;
};

struct region_figures *region_figures_new(const struct analysis *analysis)
{
    const struct finding_rules *rules = analysis->thresholds.findings;
    struct region_figures *figures = allocate(1, sizeof *figures);
    *figures = (struct region_figures){
        analysis, rules, allocate(rules->term_count, sizeof *figures->terms), NULL, 0};
    return figures;
}

void region_figures_free(struct region_figures *figures)
{
    for (size_t i = 0; i < figures->rules->term_count; i++)
        free(figures->terms[i].weights);
    for (size_t i = 0; i < figures->column_count; i++)
        values_free(&figures->columns[i].values);
    free(figures->terms);
    free(figures->columns);
    free(figures);
}

/* A metric has the very values that the sheets show. */
static const struct values *column_of(struct region_figures *figures, const struct formula *formula)
{
    if (formula->kind == FORMULA_METRIC)
        return analysis_metric(figures->analysis, formula->index);
    for (size_t i = 0; i < figures->column_count; i++) {
        const struct formula *known = figures->columns[i].formula;
        if (known == formula || (!formula->operand_count && known->kind == formula->kind &&
                                 known->index == formula->index))
            return &figures->columns[i].values;
    }
    struct column_of_formula *column = APPEND(figures->columns, figures->column_count);
    *column = (struct column_of_formula){formula,
                                         evaluate_formula(figures->analysis->evaluation, formula)};
    return &column->values;
}

static struct figure figure_at(const struct values *values, size_t row)
{
    return is_present(values->states[row])
               ? (struct figure){values->numbers[row], values->states[row],
                                 values_range(values, row)}
               : ABSENT;
}

static struct figure of_main_threads(struct region_figures *figures, const struct formula *formula,
                                     uint32_t region)
{
    const struct analysis *analysis = figures->analysis;
    const struct joined *joined = &analysis->joined;
    const struct values *values = column_of(figures, formula);
    struct figure greatest = ABSENT;
    for (size_t row = analysis->job_rows[region]; row < analysis_region_end(analysis, region);
         row++) {
        if (joined->rows[row].kind != ROW_THREAD || joined->threads[joined->rows[row].item].number)
            continue;
        const struct figure figure = figure_at(values, row);
        if (isnan(greatest.number) || figure.number > greatest.number)
            greatest = figure;
    }
    return greatest;
}

static const float *weights_of(struct region_figures *figures, uint32_t term)
{
    struct known_term *known = &figures->terms[term];
    if (!known->weights)
        known->weights =
            code_pattern_weights(&figures->analysis->run->code, &figures->rules->terms[term]);
    return known->weights;
}

static double band_part(const struct hot_spots *spots, const struct spot *spot, uint32_t metric)
{
    for (size_t b = 0; b < spots->band_count; b++)
        if (spots->bands[b] == metric)
            return fmax(0, spot->bands[b] / 100);
    return 0;
}

static struct figure share_of_samples(struct region_figures *figures, uint32_t term,
                                      const struct hot_spots *spots)
{
    /* Filtered samples do not stand for the region. */
    if (!spots || spots->is_part)
        return ABSENT;
    const float *weights = weights_of(figures, term);
    const struct spot_list *instructions = &spots->lists[SPOT_INSTRUCTION];
    const bool is_mix = figures->rules->terms[term].kind == TERM_MIX;
    const uint32_t wait = figures->analysis->model->roles.wait;
    double matched = 0;
    double all = 0;
    bool is_known = false;
    for (size_t i = 0; i < instructions->count; i++) {
        const struct spot *spot = &instructions->items[i];
        const double weight = weights[spot->site];
        /* A mix describes the working code, however long the threads spin. */
        const double samples = spot->samples * (is_mix ? 1 - band_part(spots, spot, wait) : 1);
        is_known = is_known || !isnan(weight);
        matched += isnan(weight) ? 0 : weight * samples;
        all += samples;
    }
    return is_known && all >= FEWEST_SAMPLES
               ? (struct figure){100 * matched / all, BASIS_ESTIMATED, 0}
               : ABSENT;
}

static struct figure sampled(double number)
{
    return isfinite(number) ? (struct figure){number, BASIS_ESTIMATED, 0} : ABSENT;
}

/* A place is all in one function and object, which for a call are the library's. */
static struct figure match_of_place(const struct code_map *code, const struct term *term,
                                    const struct code_place *place)
{
    const uint32_t text = term->kind == TERM_OBJECT                 ? place->object
                          : place->figures[AT_IS_LIBRARY_CALL] != 0 ? place->callee
                                                                    : place->function;
    return sampled(regexec(term->pattern, code->texts.items[text], 0, NULL, 0) == 0 ? 100 : 0);
}

static struct figure work_out_term(struct region_figures *figures, uint32_t index,
                                   const struct judged_region *region)
{
    const struct term *term = &figures->rules->terms[index];
    if (term->kind == TERM_FORMULA)
        return region_figure(figures, term->formula, region);
    if (term->kind == TERM_MAIN_THREAD)
        return of_main_threads(figures, term->formula, region->region);
    if (term->kind == TERM_PLACE)
        return sampled(region->place ? region->place->figures[term->figure] : NAN);
    if (term->kind == TERM_LONE)
        return sampled(region->spots ? region->lone_seconds : NAN);
    if (region->place && (term->kind == TERM_FUNCTION || term->kind == TERM_OBJECT))
        return match_of_place(&figures->analysis->run->code, term, region->place);
    return share_of_samples(figures, index, region->spots);
}

static struct figure of_term(struct region_figures *figures, uint32_t index,
                             const struct judged_region *region)
{
    struct known_term *known = &figures->terms[index];
    if (known->region != region || known->place != region->place) {
        known->figure = work_out_term(figures, index, region);
        known->region = region;
        known->place = region->place;
    }
    return known->figure;
}

static struct figure no_better_than(struct figure figure, uint8_t basis)
{
    return (struct figure){figure.number, weaker(figure.basis, basis), figure.range};
}

/* The operands' errors are taken as independent, which overstates that of a ratio. */
static double range_of(enum formula_kind kind, struct figure left, struct figure right)
{
    if (kind == FORMULA_AND || kind == FORMULA_OR)
        return logic_is_in_doubt(kind, left.number, left.range, right.number, right.range);
    if (kind == FORMULA_IF || kind == FORMULA_REQUIRE)
        return right.range +
               (left.range > 0 && fabs(left.number) <= left.range ? fabs(right.number) : 0);
    const struct slopes slopes = operation_slopes(kind, left.number, right.number);
    const double range = hypot(slopes.left * left.range, slopes.right * right.range);
    return operation_is_comparison(kind) ? range > 0 && fabs(left.number - right.number) <= range
                                         : range;
}

static struct figure of_operation(struct region_figures *figures, const struct formula *formula,
                                  const struct judged_region *region)
{
    const struct figure first = region_figure(figures, formula->operands[0], region);
    if (formula->kind == FORMULA_EITHER)
        return isnan(first.number) ? region_figure(figures, formula->operands[1], region) : first;
    if (isnan(first.number) || (formula->kind == FORMULA_REQUIRE && first.number == 0))
        return ABSENT;
    if (formula->kind == FORMULA_ESTIMATE)
        return no_better_than(first, BASIS_ESTIMATED);
    const size_t operand = formula->kind == FORMULA_IF && first.number == 0 ? 2 : 1;
    const struct figure second = region_figure(figures, formula->operands[operand], region);
    const double range = range_of(formula->kind, first, second);
    if (formula->kind == FORMULA_REQUIRE || isnan(second.number))
        return (struct figure){second.number, second.basis, range};
    const double number = formula->kind == FORMULA_IF
                              ? second.number
                              : formula_apply(formula->kind, first.number, second.number);
    return isfinite(number) ? (struct figure){number, weaker(first.basis, second.basis), range}
                            : ABSENT;
}

struct figure region_figure(struct region_figures *figures, const struct formula *formula,
                            const struct judged_region *region)
{
    if (formula->kind == FORMULA_NUMBER)
        return (struct figure){formula->number, BASIS_EXACT, 0};
    if (formula->kind == FORMULA_NAME)
        return of_term(figures, formula->index, region);
    return formula_is_of_one_row(formula) ? of_operation(figures, formula, region)
                                          : figure_at(column_of(figures, formula), region->row);
}

double region_figures_blame(struct region_figures *figures, const struct formula *name,
                            const struct hot_spots *spots, const struct spot *instruction)
{
    double part = 0;
    if (name->kind == FORMULA_NAME && figures->rules->terms[name->index].pattern)
        part = weights_of(figures, name->index)[instruction->site];
    else if (name->kind == FORMULA_METRIC) /* samples with no band could be of any */
        part = spot_main_band(spots, instruction) == SIZE_MAX
                   ? 1
                   : band_part(spots, instruction, name->index);
    return isnan(part) ? 0 : part * instruction->seconds;
}
