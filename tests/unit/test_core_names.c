#include "core/util/names.h"

#include "tests/unit/core_checks.h"

/* The FNV authors' test vectors. Stored run ids depend on these values. */
TEST(the_hash_is_fnv_1a)
{
    assert_int_equal(hash_bytes(HASH_START, "", 0), 0xcbf29ce484222325);
    assert_int_equal(hash_bytes(HASH_START, "a", 1), 0xaf63dc4c8601ec8c);
    assert_int_equal(hash_bytes(hash_bytes(HASH_START, "foo", 3), "bar", 3), 0x85944171f73967e8);
}

TEST(names_are_numbered_in_order_and_once)
{
    struct names names = {0};
    assert_int_equal(names_find(&names, "solve"), NO_INDEX);
    assert_int_equal(names_add(&names, "solve"), 0);
    assert_int_equal(names_add(&names, "Solve"), 1);
    assert_int_equal(names_add(&names, ""), 2);
    assert_int_equal(names_add(&names, "solve"), 0);
    assert_int_equal(names.count, 3);
    names_free(&names);
    assert_int_equal(names_find(&names, "solve"), NO_INDEX);
}

TEST(numbers_and_addresses_survive_growth)
{
    enum { COUNT = 5000 };
    struct names names = {0};
    names_add(&names, "region0");
    const char *first = names.items[0];
    char name[32];
    for (int i = 0; i < COUNT; i++) {
        snprintf(name, sizeof name, "region%d", i);
        assert_int_equal(names_add(&names, name), i);
        assert_int_equal(names_find(&names, "region"), NO_INDEX);
    }
    for (int i = 0; i < COUNT; i++) {
        snprintf(name, sizeof name, "region%d", i);
        assert_int_equal(names_find(&names, name), i);
        assert_string_equal(names.items[i], name);
    }
    assert_ptr_equal(names.items[0], first);
    names_free(&names);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_hash_is_fnv_1a),
        cmocka_unit_test(names_are_numbered_in_order_and_once),
        cmocka_unit_test(numbers_and_addresses_survive_growth),
    };
    return cmocka_run_group_tests_name("names", tests, NULL, NULL);
}
