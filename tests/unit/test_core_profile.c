#include "core/counts/profile.h"

#include "core/util/memory.h"
#include "tests/unit/core_checks.h"

TEST(packed_executions_come_back_as_they_were_added)
{
    static const struct executed_count added[] = {
        {.site = 0, .count = 0},          {.site = 1, .count = UINT64_C(1) << 63},
        {.site = 2, .count = 0},          {.site = 3, .count = UINT64_MAX},
        {.site = 4000000000, .count = 5}, {.site = 7, .count = 5},
        {.site = 8, .count = 5},          {.site = 9, .count = 300}};
    struct profile profile = {0};
    struct executed_count each = {0};
    assert_false(profile_next_execution(&profile, &each));
    for (size_t i = 0; i < COUNT_OF(added); i++)
        profile_add_execution(&profile, added[i].site, added[i].count);
    for (size_t i = 0; i < COUNT_OF(added); i++) {
        assert_true(profile_next_execution(&profile, &each));
        assert_int_equal(each.site, added[i].site);
        assert_int_equal(each.count, added[i].count);
    }
    assert_false(profile_next_execution(&profile, &each));
    profile_free(&profile);
}

TEST(a_site_is_its_object_and_its_whole_address)
{
    struct code_map map = {0};
    for (int round = 0; round < 2; round++) {
        assert_int_equal(code_map_site(&map, "a", 0x10), 0);
        assert_int_equal(code_map_site(&map, "b", 0x10), 1);
        assert_int_equal(code_map_site(&map, "a", 0x10), 0);
        assert_int_equal(code_map_site(&map, "a", UINT64_C(0xffffffff00000010)), 2);
    }
    code_map_free(&map);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(packed_executions_come_back_as_they_were_added),
        cmocka_unit_test(a_site_is_its_object_and_its_whole_address),
    };
    return cmocka_run_group_tests_name("profile", tests, NULL, NULL);
}
