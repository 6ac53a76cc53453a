/* How much memory the collectors on a node pin. */
#include "tests/unit/core_checks.h"

#include "pa-collect/perf/ring_budget.h"

enum { PAGE = 4096, KIB = 1024, WANTED = 256 * KIB };

/* Every ring has a control page too. */
static size_t pinned_on_node(uint32_t cpus, uint32_t own_cpus, uint32_t collectors)
{
    const struct ring_budget budget = {cpus, own_cpus, collectors, PAGE};
    const size_t other = ring_budget_on_other_cpu(&budget, WANTED);
    return collectors * (own_cpus * (ring_budget_on_own_cpu(&budget, WANTED) + PAGE) +
                         (other ? (cpus - own_cpus) * (other + PAGE) : 0));
}

TEST(a_lone_collector_gets_what_it_wants_on_its_own_cpus)
{
    const struct ring_budget budget = {256, 4, 1, PAGE};
    assert_int_equal(ring_budget_on_own_cpu(&budget, WANTED), WANTED);
    assert_in_range(ring_budget_on_other_cpu(&budget, WANTED), PAGE, WANTED / 16);
}

TEST(bound_ranks_together_pin_what_one_collector_would)
{
    assert_int_equal(pinned_on_node(256, 2, 128), pinned_on_node(256, 256, 1));
}

TEST(unbound_ranks_get_one_page_on_each_cpu)
{
    assert_int_equal(pinned_on_node(256, 256, 128), (size_t)128 * 256 * 2 * PAGE);
}

TEST(a_ring_is_a_power_of_two_pages)
{
    const struct ring_budget budget = {48, 48, 3, PAGE};
    assert_int_equal(ring_budget_on_own_cpu(&budget, WANTED), 64 * KIB);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lone_collector_gets_what_it_wants_on_its_own_cpus),
        cmocka_unit_test(bound_ranks_together_pin_what_one_collector_would),
        cmocka_unit_test(unbound_ranks_get_one_page_on_each_cpu),
        cmocka_unit_test(a_ring_is_a_power_of_two_pages),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
