/* Planning against an imaginary PMU, whose faults are those of real ones. */
#include <errno.h>

#include "tests/unit/core_checks.h"

#include "core/util/text.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/plan/packing.h"
#include "pa-collect/plan/plan.h"

static struct imaginary_pmu {
    size_t counters; /* beside the one for cycles */
    bool fixed_instructions;
    bool raw_reads_zero;
    bool all_reads_zero;
    bool lacks_cache_events;
    int hardware_refusal;
} pmu;

static bool is_generic(const struct counter *counter, uint64_t config)
{
    return counter->type == PERF_TYPE_HARDWARE && counter->config == config;
}

static bool is_cycles(const struct counter *counter)
{
    return is_generic(counter, PERF_COUNT_HW_CPU_CYCLES) ||
           (counter->type == PERF_TYPE_RAW && counter->config == 0x11);
}

static struct trial imaginary_trial(const struct counter_list *list)
{
    struct trial trial = {.outcome = TRIAL_COUNTED};
    size_t needed = 0;
    bool fixed_is_free = pmu.fixed_instructions;
    for (size_t i = 0; i < counter_list_hardware_count(list); i++) {
        const struct counter *counter = &list->items[i];
        if (pmu.hardware_refusal || (pmu.lacks_cache_events && counter->type == PERF_TYPE_HW_CACHE))
            return (struct trial){.outcome = TRIAL_REFUSED, .cause = pmu.hardware_refusal};
        if (fixed_is_free && is_generic(counter, PERF_COUNT_HW_INSTRUCTIONS))
            fixed_is_free = false;
        else
            needed += !is_cycles(counter);
        const bool is_own_event = counter->type == PERF_TYPE_RAW && counter->config > 0x11;
        trial.counts[i] = pmu.all_reads_zero || (pmu.raw_reads_zero && is_own_event) ? 0 : 1000;
    }
    return needed > pmu.counters ? (struct trial){.outcome = TRIAL_STARVED} : trial;
}

struct planned {
    struct model *model;
    struct names user_events;
    bool takes_turns;
    struct plan plan;
    struct warnings warnings;
    struct error error;
    bool succeeded;
};

static void plan_for(struct planned *planned, const char *model, enum level level)
{
    planned->model = model_load(model, &planned->error);
    assert_non_null(planned->model);
    const struct plan_request request = {.model = planned->model,
                                         .level = level,
                                         .user_events = &planned->user_events,
                                         .target.run_trial = imaginary_trial,
                                         .takes_turns = planned->takes_turns};
    planned->succeeded = plan_make(&request, &planned->plan, &planned->warnings, &planned->error);
    for (size_t p = 0; p < planned->plan.pass_count; p++)
        assert_int_equal(imaginary_trial(&planned->plan.passes[p]).outcome, TRIAL_COUNTED);
}

static void forget(struct planned *planned)
{
    plan_free(&planned->plan);
    warnings_free(&planned->warnings);
    names_free(&planned->user_events);
    model_free(planned->model);
}

static bool holds(const struct counter_list *pass, const char *name)
{
    for (size_t i = 0; i < pass->count; i++)
        if (same_text(pass->items[i].name, name))
            return true;
    return false;
}

static size_t passes_with(const struct planned *planned, const char *one, const char *other)
{
    size_t count = 0;
    for (size_t p = 0; p < planned->plan.pass_count; p++)
        count += holds(&planned->plan.passes[p], one) && holds(&planned->plan.passes[p], other);
    return count;
}

static void assert_metrics_can_be_had(const struct planned *planned, enum level level)
{
    const struct model *model = planned->model;
    bool *counted = allocate(model->event_count, sizeof *counted);
    bool *all = allocate(model->event_count, sizeof *all);
    for (size_t e = 0; e < model->event_count; e++) {
        all[e] = true;
        counted[e] = model->events[e].type == EVENT_SYSTEM ||
                     passes_with(planned, model->events[e].name, "CPU_CYCLES") > 0;
    }
    for (uint32_t m = 0; m < model->metric_count; m++)
        if (model->metrics[m].level <= level && model_metric_events(model, m, all, NULL) &&
            !model_metric_events(model, m, counted, NULL))
            fail_msg("the plan lacks an event of %s", model->metrics[m].name);
    free(counted);
    free(all);
}

TEST(every_metric_gets_its_events_with_any_number_of_counters)
{
    for (size_t counters = 1; counters <= 9; counters += 2) {
        for (enum level level = LEVEL_SINGLE; level <= LEVEL_DETAIL; level++) {
            pmu = (struct imaginary_pmu){.counters = counters};
            struct planned planned = {0};
            plan_for(&planned, "a64fx", level);
            assert_int_equal(planned.plan.rooms[0].found, counters);
            assert_metrics_can_be_had(&planned, level);
            forget(&planned);
        }
    }
}

TEST(events_that_belong_together_share_a_pass)
{
    pmu = (struct imaginary_pmu){.counters = 8};
    struct planned planned = {0};
    plan_for(&planned, "a64fx", LEVEL_STANDARD);
    assert_in_range(planned.plan.pass_count, 1, 11);
    assert_true(passes_with(&planned, "1INST_COMMIT", "WFE_WFI_CYCLE"));
    assert_true(passes_with(&planned, "L1D_CACHE_REFILL", "L1D_CACHE_REFILL_PRF"));
    assert_true(passes_with(&planned, "FLA_VAL", "FLB_VAL_PRD_CNT"));
    forget(&planned);
}

TEST(groups_that_take_turns_hold_both_sides_of_a_ratio)
{
    static const char *const ratios[][2] = {
        {"BR_MIS_PRED", "BR_PRED"},          {"L1D_CACHE_REFILL", "LD_SPEC"},
        {"L1D_TLB_REFILL", "ST_SPEC"},       {"L2D_TLB_REFILL", "LD_SPEC"},
        {"L2D_CACHE_REFILL", "LD_SPEC"},     {"L1I_CACHE_REFILL", "EFFECTIVE_INST_SPEC"},
        {"UOP_SPEC", "EFFECTIVE_INST_SPEC"}, {"L1_PIPE_ABORT_STLD_INTLK", "L1_PIPE0_VAL"}};
    pmu = (struct imaginary_pmu){.counters = 8};
    struct planned planned = {.takes_turns = true};
    plan_for(&planned, "a64fx", LEVEL_DETAIL);
    assert_metrics_can_be_had(&planned, LEVEL_DETAIL);
    for (size_t i = 0; i < COUNT_OF(ratios); i++)
        assert_true(passes_with(&planned, ratios[i][0], ratios[i][1]));
    assert_in_range(planned.plan.pass_count, 1, 20);
    forget(&planned);
}

TEST(groups_that_take_turns_give_up_ratios_to_stay_within_32)
{
    pmu = (struct imaginary_pmu){.counters = 4};
    struct planned planned = {.takes_turns = true};
    plan_for(&planned, "a64fx", LEVEL_DETAIL);
    assert_metrics_can_be_had(&planned, LEVEL_DETAIL);
    assert_in_range(planned.plan.pass_count, 1, 32);
    forget(&planned);
}

TEST(a_fixed_counter_gives_every_pass_its_instructions)
{
    pmu = (struct imaginary_pmu){.counters = 3, .fixed_instructions = true};
    struct planned planned = {0};
    plan_for(&planned, "generic", LEVEL_STANDARD);
    assert_metrics_can_be_had(&planned, LEVEL_STANDARD);
    assert_int_equal(passes_with(&planned, "CPU_CYCLES", "INSTRUCTIONS"), planned.plan.pass_count);
    forget(&planned);
}

TEST(an_instruction_count_that_reads_zero_is_replaced)
{
    pmu = (struct imaginary_pmu){.counters = 8, .raw_reads_zero = true};
    struct planned planned = {0};
    plan_for(&planned, "a64fx", LEVEL_SINGLE);
    assert_string_equal(planned.plan.work_event, "INST_RETIRED");
    assert_int_equal(planned.warnings.count, 1);
    assert_contains(planned.warnings.items[0], "EFFECTIVE_INST_SPEC reads zero");
    forget(&planned);
}

TEST(events_that_the_cpu_lacks_are_left_out_unless_the_user_named_them)
{
    pmu = (struct imaginary_pmu){.counters = 6, .lacks_cache_events = true};
    struct planned planned = {0};
    plan_for(&planned, "generic", LEVEL_DETAIL);
    assert_true(planned.succeeded);
    assert_int_equal(planned.plan.pass_count, 1);
    forget(&planned);

    planned = (struct planned){0};
    names_add(&planned.user_events, "LLC-loads");
    plan_for(&planned, "generic", LEVEL_DETAIL);
    assert_false(planned.succeeded);
    assert_contains(planned.error.text, "cannot count LLC-loads");
    forget(&planned);
}

TEST(user_events_take_the_models_name_where_it_has_one)
{
    static const char *const typed[] = {"r8008", "0x8008", "r7777", "cycles", "dTLB-store-misses"};
    pmu = (struct imaginary_pmu){.counters = 8};
    struct planned planned = {0};
    for (size_t i = 0; i < COUNT_OF(typed); i++)
        names_add(&planned.user_events, typed[i]);
    plan_for(&planned, "a64fx", LEVEL_SINGLE);
    assert_int_equal(planned.plan.pass_count, 2);
    const struct counter_list *pass = &planned.plan.passes[1];
    assert_copy_equal(plan_event_names(pass, true),
                      "CPU_CYCLES UOP_SPEC r7777 dTLB-store-misses EFFECTIVE_INST_SPEC");
    assert_int_equal(pass->items[2].type, PERF_TYPE_RAW);
    assert_int_equal(pass->items[2].config, 0x7777);
    assert_int_equal(pass->items[3].config, 0x10103); /* from perf_event_open(2) */
    forget(&planned);
}

TEST(a_pmu_that_does_not_count_is_no_pmu)
{
    pmu = (struct imaginary_pmu){0};
    assert_null(pmu_obstacle(imaginary_trial, NULL, true));
    pmu.all_reads_zero = true;
    assert_copy_equal(pmu_obstacle(imaginary_trial, NULL, true),
                      "this virtual machine's cycle counter reads zero");
    pmu.hardware_refusal = ENOENT;
    assert_copy_equal(pmu_obstacle(imaginary_trial, NULL, true),
                      "this virtual machine has no hardware counters");
    assert_copy_equal(pmu_obstacle(imaginary_trial, NULL, false),
                      "the kernel has no driver for this CPU's counters");
}

/* Event 0 stands for the cycles. At first every event may use any counter. */
static struct seating seating_of(struct demand *demands, size_t count, struct seating_pmu counters)
{
    for (size_t i = 0; i < count; i++)
        demands[i] = (struct demand){.pmus = 1, .general = UINT32_MAX, .width = 1};
    return (struct seating){
        .pmus = {counters}, .pmu_count = 1, .demands = demands, .event_count = count};
}

static uint32_t next_random(uint64_t *seed, uint32_t below)
{
    *seed = *seed * UINT64_C(2862933555777941757) + 3037000493;
    return (uint32_t)(*seed >> 33) % below;
}

/* Tries every counter for every event. Bit 8 and up are the fixed counters. */
static bool has_assignment(const struct demand *demands, size_t count, uint32_t free_counters,
                           uint32_t room)
{
    if (count == 0)
        return true;
    if (free_counters & demands->fixed_bit << 8 &&
        has_assignment(demands + 1, count - 1, free_counters & ~(demands->fixed_bit << 8), room))
        return true;
    for (uint32_t counter = 0; counter < 8 && demands->width <= room; counter += demands->width) {
        const uint32_t taken = (demands->width == 2 ? 3U : 1U) << counter;
        if (demands->general >> counter & 1 && (free_counters & taken) == taken &&
            has_assignment(demands + 1, count - 1, free_counters & ~taken, room - demands->width))
            return true;
    }
    return false;
}

TEST(a_set_fits_just_when_a_search_of_all_assignments_finds_one)
{
    static const uint32_t events[] = {1, 2, 3, 4, 5};
    uint64_t seed = 1;
    size_t fitting = 0;
    for (int round = 0; round < 3000; round++) {
        struct demand demands[1 + COUNT_OF(events)];
        const struct seating_pmu counters = {6, 6 - next_random(&seed, 2)};
        struct seating seating = seating_of(demands, COUNT_OF(demands), counters);
        for (size_t i = 1; i < COUNT_OF(demands); i++) {
            demands[i].general = next_random(&seed, 64);
            if (next_random(&seed, 6) == 0)
                demands[i].width = 2;
            else if (next_random(&seed, 4) == 0)
                demands[i].fixed_bit = 1U << next_random(&seed, 2);
        }
        seating_find_limits(&seating);
        const bool fits = has_assignment(demands + 1, COUNT_OF(events), 0x33f, counters.room);
        assert_int_equal(seating_fits(&seating, events, COUNT_OF(events)), fits);
        fitting += fits;
    }
    assert_in_range(fitting, 500, 2500);
}

/* Hall's theorem: the events that can use only some set of counters need that many passes. */
static size_t lower_bound(const struct demand *demands, size_t count, struct seating_pmu counters)
{
    size_t bound = 0;
    for (uint32_t set = 1; set < 1U << counters.counters; set++) {
        size_t confined = 0;
        for (size_t i = 0; i < count; i++)
            confined += (demands[i].general & ~set) == 0;
        const size_t places = amount_min((size_t)__builtin_popcount(set), counters.room);
        bound = amount_max(bound, (confined + places - 1) / places);
    }
    return bound;
}

TEST(passes_are_as_few_as_the_lower_bound)
{
    static const uint32_t choices[] = {0xff, 0xff, 0xff, 0x0f, 0x0f, 0x01};
    uint64_t seed = 1;
    for (int round = 0; round < 12; round++) {
        struct demand demands[41];
        uint32_t events[COUNT_OF(demands)];
        struct bundle bundles[(COUNT_OF(demands) - 1) / 4];
        const struct seating_pmu counters = {8, 8 - next_random(&seed, 2)};
        struct seating seating = seating_of(demands, COUNT_OF(demands), counters);
        for (uint32_t i = 0; i < COUNT_OF(demands); i++) {
            demands[i].general = choices[next_random(&seed, COUNT_OF(choices))];
            events[i] = i;
        }
        for (size_t b = 0; b < COUNT_OF(bundles); b++) /* each shares an event with the next */
            bundles[b] = (struct bundle){.members = {&events[1 + 4 * b], b < 9 ? 5 : 4}};
        seating_find_limits(&seating);
        struct packing packing = {.seating = &seating};
        packing_add(&packing, bundles, COUNT_OF(bundles), 0);
        assert_int_equal(packing.pass_count,
                         lower_bound(demands + 1, COUNT_OF(demands) - 1, counters));
        packing_free(&packing);
    }
}

TEST(an_event_is_counted_twice_only_within_the_budget)
{
    uint32_t pairs[][2] = {{1, 2}, {2, 3}, {3, 4}};
    struct bundle bundles[COUNT_OF(pairs)];
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        bundles[i] = (struct bundle){.members = {pairs[i], 2}};
    struct demand demands[5];
    struct seating seating = seating_of(demands, COUNT_OF(demands), (struct seating_pmu){2, 2});
    seating_find_limits(&seating);
    for (size_t budget = 1; budget <= 4; budget++) {
        struct packing packing = {.seating = &seating};
        packing_add(&packing, bundles, COUNT_OF(bundles), budget);
        assert_int_equal(packing.pass_count, budget < 3 ? 2 : 3);
        packing_free(&packing);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_metric_gets_its_events_with_any_number_of_counters),
        cmocka_unit_test(events_that_belong_together_share_a_pass),
        cmocka_unit_test(groups_that_take_turns_hold_both_sides_of_a_ratio),
        cmocka_unit_test(groups_that_take_turns_give_up_ratios_to_stay_within_32),
        cmocka_unit_test(a_fixed_counter_gives_every_pass_its_instructions),
        cmocka_unit_test(an_instruction_count_that_reads_zero_is_replaced),
        cmocka_unit_test(events_that_the_cpu_lacks_are_left_out_unless_the_user_named_them),
        cmocka_unit_test(user_events_take_the_models_name_where_it_has_one),
        cmocka_unit_test(a_pmu_that_does_not_count_is_no_pmu),
        cmocka_unit_test(a_set_fits_just_when_a_search_of_all_assignments_finds_one),
        cmocka_unit_test(passes_are_as_few_as_the_lower_bound),
        cmocka_unit_test(an_event_is_counted_twice_only_within_the_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
