#include "pa-collect/burst/faults.h"

#include <math.h>
#include <stdlib.h>

#include "core/util/memory.h"
#include "pa-collect/os/amount.h"

/* Standard errors, as shares: of the guessed cost, and at least of the faults that bursts imply. */
#define COST_ERROR 0.09
#define COUNT_ERROR 0.04
#define MOST_FACTOR 2.0

struct fault_sums {
    double faults[FOLDS + 1]; /* that the bursts imply */
    double squares;           /* the faults, each by the rate of its code */
    double seen_ns;
    double unseen_ns;
    double counted;
};

double faults_factor(double more_ns, double faults_per_ns)
{
    return fmax(1 / MOST_FACTOR, fmin(MOST_FACTOR, exp(more_ns * faults_per_ns)));
}

static void add_presence(struct fault_sums *sums, const struct evidence *evidence,
                         const struct presence *presence)
{
    if (presence->unit == UNIT_UNSEEN)
        sums->unseen_ns += presence->weight_ns;
    if (presence->unit == UNIT_UNSEEN || presence->unit == UNIT_WAITING)
        return;
    struct folded rates;
    rates_find(&evidence->per_ns, presence->group, presence->unit, &rates);
    for (size_t fold = 0; fold <= FOLDS; fold++)
        sums->faults[fold] += presence->weight_ns * rates.values[fold][PAGE_FAULTS];
    sums->squares += presence->weight_ns * pow(rates.values[ALL_FOLDS][PAGE_FAULTS], 2);
    sums->seen_ns += presence->weight_ns;
}

/* Weighs the guess against the count, each by its error. */
static struct fault_correction correct(const struct fault_sums *sums, double cost_ns)
{
    const double prior_ns = COST_ERROR * cost_ns;
    struct fault_correction correction = {.doubt_ns = prior_ns};
    const double all = sums->faults[ALL_FOLDS];
    double scatter = 0;
    for (size_t fold = 0; fold < FOLDS; fold++)
        scatter += sums->faults[fold] > 0 ? pow(log(sums->faults[fold] / all), 2) : INFINITY;
    if (!isfinite(scatter) || sums->counted <= 0)
        return correction;
    /* Code that no burst met may have its share of the faults, or none. */
    const double unseen = sums->unseen_ns / sums->seen_ns / 2;
    const double bias = hypot(COUNT_ERROR, unseen);
    const double slope = sums->squares / all;
    const double variance = pow(slope * prior_ns, 2) + scatter + bias * bias;
    const double gain = slope * prior_ns * prior_ns / variance;
    for (size_t fold = 0; fold <= FOLDS; fold++)
        correction.more_ns[fold] =
            fmax(-3 * prior_ns,
                 fmin(3 * prior_ns, gain * log(sums->counted / sums->faults[fold] / (1 + unseen))));
    correction.doubt_ns = hypot((1 - gain * slope) * prior_ns, gain * bias);
    return correction;
}

struct fault_correction *faults_correct(const struct evidence *evidence)
{
    const struct thread_table *table = evidence->threads;
    struct fault_sums *sums = allocate(table->process_count, sizeof *sums);
    for (size_t i = 0; i < evidence->presence_count; i++) {
        const struct presence *presence = &evidence->presences[i];
        add_presence(&sums[table->threads[presence->group.thread]->process->number], evidence,
                     presence);
    }
    for (size_t i = 0; i < table->thread_count; i++) {
        const struct followed_thread *thread = table->threads[i];
        sums[thread->process->number].counted += (double)amount_less(
            amount_or_zero(thread->usage.page_faults), thread->overhead.page_faults);
    }
    double *costs_ns = timing_fault_costs(table);
    struct fault_correction *corrections = allocate(table->process_count, sizeof *corrections);
    for (size_t i = 0; i < table->process_count; i++)
        corrections[i] = correct(&sums[i], costs_ns[i]);
    free(costs_ns);
    free(sums);
    return corrections;
}
