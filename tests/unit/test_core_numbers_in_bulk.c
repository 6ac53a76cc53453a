#include <stdlib.h>

#include "core/util/median.h"
#include "core/util/number_set.h"
#include "core/util/order.h"
#include "tests/unit/core_checks.h"

TEST(the_median_is_the_middle_of_the_sorted_numbers)
{
    enum { MOST = 200 };
    uint64_t chance = HASH_START;
    for (size_t count = 1; count <= MOST; count++) {
        for (uint64_t distinct = 1; distinct <= 1024; distinct *= 4) {
            double numbers[MOST];
            double sorted[MOST];
            for (size_t i = 0; i < count; i++) {
                chance = hash_bytes(chance, &i, sizeof i);
                numbers[i] = sorted[i] = (double)((chance >> 20) % distinct) - 3;
            }
            qsort(sorted, count, sizeof *sorted, compare_reals);
            assert_true(median_of(numbers, count) ==
                        (sorted[(count - 1) / 2] + sorted[count / 2]) / 2);
        }
    }
}

TEST(keys_keep_their_numbers_when_they_stop_ascending)
{
    enum { COUNT = 3000 };
    struct number_set set = {0};
    for (int round = 0; round < 2; round++)
        for (uint32_t i = 0; i < COUNT; i++)
            assert_int_equal(number_set_add(&set, number_pair(i, 1)), i);
    for (uint32_t i = 0; i < COUNT; i++) {
        assert_int_equal(number_set_add(&set, number_pair(i, 0)), COUNT + i);
        assert_int_equal(number_set_add(&set, number_pair(i, 1)), i);
    }
    assert_int_equal(number_set_add(&set, 0), COUNT);
    assert_int_equal(set.count, 2 * COUNT);
    number_set_free(&set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_median_is_the_middle_of_the_sorted_numbers),
        cmocka_unit_test(keys_keep_their_numbers_when_they_stop_ascending),
    };
    return cmocka_run_group_tests_name("numbers in bulk", tests, NULL, NULL);
}
