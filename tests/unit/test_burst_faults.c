/* A program whose page faults take 3,300 ns each, of which only 3,000 were taken off its bursts. */
#include <math.h>
#include <stdlib.h>

#include "pa-collect/burst/faults.h"
#include "tests/unit/core_checks.h"

enum { BURSTS = 40, FAULTS_IN_BURST = 200, FAULTS = 1000000, UNIT = FIRST_OWN_UNIT };
#define BURST_NS 1e6
#define TRUE_COST_NS 3300.0
#define GUESSED_COST_NS 3000.0

/* By how much the faulting code's rates are multiplied, if the kernel counted so many faults. */
static double factor_for(uint64_t counted, double *doubt_ns)
{
    struct thread_table table;
    thread_table_init(&table, 0);
    struct followed_thread *thread = thread_table_add(&table, 1, 1);
    const double user_ns = (BURST_NS / FAULTS_IN_BURST - TRUE_COST_NS) * FAULTS;
    thread->usage.page_faults = counted;
    thread->kernel_ns = (uint64_t)(TRUE_COST_NS * FAULTS);
    struct presence presence = {.unit = UNIT, .weight_ns = user_ns};
    struct evidence evidence = {.threads = &table, .presences = &presence, .presence_count = 1};
    const double seeming_ns = BURST_NS - FAULTS_IN_BURST * GUESSED_COST_NS;
    struct observation *seen = calloc(BURSTS, sizeof *seen);
    for (uint32_t i = 0; i < BURSTS; i++)
        seen[i] = (struct observation){.source = i,
                                       .unit = UNIT,
                                       .weight = 1,
                                       .base = seeming_ns,
                                       .values[PAGE_FAULTS] = FAULTS_IN_BURST};
    rates_want(&evidence.per_ns, presence.group, UNIT);
    rates_add(&evidence.per_ns, &(struct observations){seen, BURSTS});
    struct fault_correction *correction = faults_correct(&evidence);
    const double factor =
        faults_factor(correction->more_ns[ALL_FOLDS], FAULTS_IN_BURST / seeming_ns);
    *doubt_ns = correction->doubt_ns;
    free(correction);
    free(seen);
    rates_free(&evidence.per_ns);
    thread_table_free(&table);
    return factor;
}

static void the_count_of_faults_corrects_their_cost(void **state)
{
    (void)state;
    double doubt_ns;
    assert_true(fabs(factor_for(FAULTS, &doubt_ns) - 400.0 / 340.0) < 0.02);
    assert_true(doubt_ns < 100);
}

/* As when they came while the program set itself up. */
static void faults_that_no_burst_met_change_little(void **state)
{
    (void)state;
    double doubt_ns;
    assert_true(factor_for(50 * (uint64_t)FAULTS, &doubt_ns) < 1.02);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_count_of_faults_corrects_their_cost),
                                       cmocka_unit_test(faults_that_no_burst_met_change_little)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
