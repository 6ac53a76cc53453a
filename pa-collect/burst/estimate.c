#include "pa-collect/burst/estimate.h"

#include <math.h>

#include "pa-collect/burst/faults.h"

/* Student's t for the folds, at 92%. */
#define STANDARD_ERRORS 2.0
/* Code that no burst saw is taken to be like the rest, to within this share. */
#define UNSEEN_DOUBT 0.6
/* One standard error of a single burst or window. */
#define LONELY_ERROR 0.25
#define LEAST_COUNT_DOUBT 0.005
#define LEAST_MISS_DOUBT 0.04
/* Rare misses come in clumps, which all of a few dozen windows can meet or miss. */
#define RARE_MISS_DOUBT 0.4
#define RARE_MISSES 0.008 /* of L1D, for each instruction */
/* Half of the misses that a warm cache might have spared are counted. */
#define COLD_DOUBT 0.6

static bool is_simulated(size_t quantity)
{
    return quantity >= QUANTITY_MISSES;
}

void estimate_of(const struct evidence *evidence, const struct presence *presence,
                 struct estimate *estimate)
{
    const double time_ns = presence->weight_ns;
    *estimate = (struct estimate){.samples = (double)presence->samples};
    *(presence->unit == UNIT_UNSEEN    ? &estimate->unseen_ns
      : presence->unit == UNIT_WAITING ? &estimate->waiting_ns
                                       : &estimate->work_ns) = time_ns;
    if (presence->unit == UNIT_UNSEEN || time_ns <= 0)
        return;
    struct folded misses;
    const struct rate_doubt doubt =
        rates_find(&evidence->per_ns, presence->group, presence->unit, &estimate->known);
    const struct rate_doubt miss_doubt =
        rates_find(&evidence->per_instruction, presence->group, presence->unit, &misses);
    const struct fault_correction *correction =
        &evidence->fault_corrections[evidence->threads->threads[presence->group.thread]
                                         ->process->number];
    const double fault_doubt =
        STANDARD_ERRORS * correction->doubt_ns * estimate->known.values[ALL_FOLDS][PAGE_FAULTS];
    for (size_t fold = 0; fold <= FOLDS; fold++) {
        double *values = estimate->known.values[fold];
        const double factor = faults_factor(correction->more_ns[fold], values[PAGE_FAULTS]);
        for (size_t i = 0; i < VALUE_WIDTH; i++)
            values[i] = is_simulated(i) ? values[QUANTITY_INSTRUCTIONS] * misses.values[fold][i]
                                        : values[i] * factor * time_ns;
    }
    const double *values = estimate->known.values[ALL_FOLDS];
    const bool is_unsimulated = miss_doubt.of_borrowing >= 1;
    for (size_t i = 0; i < QUANTITY_COUNT; i++) {
        estimate->squares[i] = values[i] * values[i] / time_ns;
        const struct rate_doubt *own = is_simulated(i) ? &miss_doubt : &doubt;
        estimate->borrowed[i] =
            is_simulated(i) && is_unsimulated ? 0 : values[i] * own->of_borrowing;
        estimate->lonely[i] = own->is_lonely ? values[i] * values[i] : 0;
    }
    estimate->unsimulated = is_unsimulated ? values[QUANTITY_INSTRUCTIONS] : 0;
    estimate->timing_doubt =
        values[QUANTITY_INSTRUCTIONS] * evidence->unit_doubts[presence->unit].of_time;
    estimate->fault_doubt = values[QUANTITY_INSTRUCTIONS] * fmin(1, fault_doubt);
}

void estimate_add(struct estimate *sum, const struct estimate *more)
{
    for (size_t fold = 0; fold <= FOLDS; fold++)
        for (size_t i = 0; i < VALUE_WIDTH; i++)
            sum->known.values[fold][i] += more->known.values[fold][i];
    for (size_t i = 0; i < QUANTITY_COUNT; i++) {
        sum->squares[i] += more->squares[i];
        sum->borrowed[i] += more->borrowed[i];
        sum->lonely[i] += more->lonely[i];
    }
    sum->unsimulated += more->unsimulated;
    sum->timing_doubt += more->timing_doubt;
    sum->fault_doubt += more->fault_doubt;
    sum->samples += more->samples;
    sum->work_ns += more->work_ns;
    sum->waiting_ns += more->waiting_ns;
    sum->unseen_ns += more->unseen_ns;
}

double estimate_sampled_ns(const struct estimate *estimate)
{
    return estimate->work_ns + estimate->waiting_ns + estimate->unseen_ns;
}

/* One standard error of the quantity, or of its ratio to the instructions, as a share. */
static double jackknife(const struct estimate *estimate, size_t quantity, bool is_ratio)
{
    const double *all = estimate->known.values[ALL_FOLDS];
    double squares = 0;
    for (size_t fold = 0; fold < FOLDS; fold++) {
        const double *values = estimate->known.values[fold];
        const double common =
            is_ratio ? values[QUANTITY_INSTRUCTIONS] / all[QUANTITY_INSTRUCTIONS] : 1;
        const double off = values[quantity] / all[quantity] - common;
        squares += off * off;
    }
    return hypot(sqrt(squares * (FOLDS - 1) / FOLDS),
                 LONELY_ERROR * sqrt(estimate->lonely[quantity]) / all[quantity]);
}

/* The same for the chance of which units the samples fell in. */
static double sampling_error(const struct estimate *estimate, size_t quantity)
{
    const double value = estimate->known.values[ALL_FOLDS][quantity];
    const double time_ns = estimate->work_ns + estimate->waiting_ns;
    return sqrt(fmax(0, estimate->squares[quantity] * time_ns / value / value - 1) /
                estimate->samples);
}

static double simulation_doubt(const struct estimate *estimate, size_t quantity)
{
    const double *values = estimate->known.values[ALL_FOLDS];
    const double *misses = values + QUANTITY_MISSES;
    const double cold =
        misses[MISS_L2] > 0 ? COLD_DOUBT * values[DOUBT_OF_L2] / misses[MISS_L2] : 0;
    const double traffic = misses[MISS_LAST_LEVEL] + misses[MISS_WRITE_BACK];
    const double rarity = pow(misses[MISS_L1D] / values[QUANTITY_INSTRUCTIONS] / RARE_MISSES, 2);
    const double least = LEAST_MISS_DOUBT + RARE_MISS_DOUBT / (1 + rarity);
    if (quantity < QUANTITY_MISSES + MISS_LAST_LEVEL)
        return least + (quantity == QUANTITY_MISSES + MISS_L2 ? cold : 0);
    return least + cold + (traffic > 0 ? values[DOUBT_OF_MEMORY] / traffic : 0);
}

/* The part of a quantity's error that the count of instructions does not share. */
static double own_error(const struct estimate *estimate, size_t quantity, double unseen)
{
    const double value = estimate->known.values[ALL_FOLDS][quantity];
    const double instructions = estimate->known.values[ALL_FOLDS][QUANTITY_INSTRUCTIONS];
    if (quantity == QUANTITY_INSTRUCTIONS || instructions <= 0)
        return 0;
    if (is_simulated(quantity))
        unseen += estimate->unsimulated / instructions;
    if (value <= 0)
        return unseen;
    const double chance =
        hypot(jackknife(estimate, quantity, true), sampling_error(estimate, quantity));
    const double doubt = is_simulated(quantity) ? simulation_doubt(estimate, quantity) +
                                                      estimate->borrowed[quantity] / value
                                                : LEAST_COUNT_DOUBT;
    return hypot(STANDARD_ERRORS * chance, hypot(doubt, unseen));
}

struct estimated estimate_conclude(const struct estimate *own, const struct estimate *usual,
                                   double user_ns, double time_doubt)
{
    const bool only_waits = own->work_ns + own->unseen_ns <= 0 && own->waiting_ns > 0;
    const bool is_own = own->work_ns > 0 || only_waits;
    const struct estimate *estimate = is_own ? own : usual;
    const double *values = estimate->known.values[ALL_FOLDS];
    const double instructions = values[QUANTITY_INSTRUCTIONS];
    const double sampled_ns = estimate_sampled_ns(own);
    const double working_ns =
        sampled_ns > 0 ? user_ns * (1 - own->waiting_ns / sampled_ns) : user_ns;
    const double unseen = only_waits ? 0
                          : is_own ? UNSEEN_DOUBT * own->unseen_ns / (own->work_ns + own->unseen_ns)
                                   : 1;
    struct estimated result = {.common_error = 1};
    if (instructions > 0) {
        const double chance = hypot(jackknife(estimate, QUANTITY_INSTRUCTIONS, false),
                                    sampling_error(estimate, QUANTITY_INSTRUCTIONS));
        const double doubt = hypot(hypot(estimate->timing_doubt, estimate->fault_doubt),
                                   estimate->borrowed[QUANTITY_INSTRUCTIONS]) /
                             instructions;
        result.common_error =
            hypot(hypot(STANDARD_ERRORS * chance, doubt), hypot(unseen, time_doubt));
    }
    for (size_t i = 0; i < QUANTITY_COUNT; i++) {
        const double scale = estimate->work_ns > 0 ? working_ns / estimate->work_ns : 0;
        result.values[i] = fmax(0, values[i] * scale);
        result.errors[i] = hypot(result.common_error, own_error(estimate, i, unseen));
        if (!only_waits && instructions <= 0)
            result.values[i] = NAN;
    }
    result.values[QUANTITY_WAITING] =
        sampled_ns > 0 ? own->known.values[ALL_FOLDS][QUANTITY_WAITING] * user_ns / sampled_ns : 0;
    return result;
}
