#include <math.h>

#include "core/model/formula.h"
#include "tests/unit/core_checks.h"

static struct arena arena;
static struct error error;

/* The formula starts in column 4. */
static const struct formula *parse(const char *text)
{
    const struct node *root =
        yaml_tree_parse(&arena, "f.yaml", arena_format(&arena, "f: %s\n", text), false, &error);
    assert_non_null(root);
    return formula_parse(&arena, node_get(root, "f"), &error);
}

static double value_of(const struct formula *formula)
{
    assert_non_null(formula);
    if (formula->kind == FORMULA_NUMBER)
        return formula->number;
    return formula_apply(formula->kind, value_of(formula->operands[0]),
                         value_of(formula->operands[1]));
}

TEST(operators_bind_as_in_c)
{
    static const struct {
        const char *text;
        double value;
    } cases[] = {{"1 + 2 * 3", 7},
                 {"(1 + 2) * 3", 9},
                 {"10 - 4 - 3", 3},
                 {"24 / 4 / 2", 3},
                 {"24/4*2", 12},
                 {"-2 * -3", 6},
                 {"2 - -3", 5},
                 {"-2 + 3", 1},
                 {"1e3+.5", 1000.5},
                 {"25e-2 - 1", -0.75},
                 {"1 + 1 == 2", 1},
                 {"2 != 2", 0},
                 {"2 < 2", 0},
                 {"2 <= 2", 1},
                 {"2 > 2", 0},
                 {"2 >= 2", 1},
                 {"1 or 0 and 0", 1},
                 {"(1 or 0) and 0", 0},
                 {"3 > 2 and 5 > 4", 1},
                 {"min(4, 2, 3)", 2},
                 {"power(9, 0.5) + 1", 4},
                 {"max(1, min(9, 5), 2) * 2", 10}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (value_of(parse(cases[i].text)) != cases[i].value)
            fail_msg("%s is not %g", cases[i].text, cases[i].value);
}

TEST(a_division_by_zero_has_no_value)
{
    assert_true(isnan(value_of(parse("1 / 0"))));
    assert_true(isnan(value_of(parse("0 / (2 - 2)"))));
}

TEST(a_name_may_start_with_a_digit_or_like_an_operator)
{
    static const char *const names[] = {
        "0INST_COMMIT", "cycle.commit.1", "order", "android", "1e3x", "inf", "nan", "max_ops"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const struct formula *sum = parse(arena_format(&arena, "1 + %s", names[i]));
        assert_non_null(sum);
        assert_int_equal(sum->operands[1]->kind, FORMULA_NAME);
        assert_string_equal(sum->operands[1]->name, names[i]);
        assert_true(formula_is_name(names[i]));
    }
    static const char *const others[] = {"", "12", "1e3", "and", "or", "a-b", "a b", "é"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_false(formula_is_name(others[i]));
}

TEST(either_tries_its_arguments_from_the_left)
{
    const struct formula *call = parse("either(a, b, c)");
    assert_non_null(call);
    assert_int_equal(call->kind, FORMULA_EITHER);
    assert_string_equal(call->operands[0]->operands[0]->name, "a");
    assert_string_equal(call->operands[0]->operands[1]->name, "b");
    assert_string_equal(call->operands[1]->name, "c");
}

TEST(a_mistake_is_located)
{
    static const struct {
        const char *text, *place, *cause;
    } cases[] = {{"1 + * 2", "f.yaml:1:8: ", "a number"},
                 {"1 2", "f.yaml:1:6: ", "operator"},
                 {"a = b", "f.yaml:1:6: ", "operator"},
                 {"a ^ 2", "f.yaml:1:6: ", "operator"},
                 {"a orb", "f.yaml:1:6: ", "operator"},
                 {"1 + 2)", "f.yaml:1:9: ", "operator"},
                 {"(1 + 2", "f.yaml:1:", "')'"},
                 {"1 +", "f.yaml:1:", "ends"},
                 {"if(a, b)", "f.yaml:1:11: ", "argument"},
                 {"estimate(a, b)", "f.yaml:1:14: ", "')'"},
                 {"1 + eihter(a, b)", "f.yaml:1:8: ", "'either'"},
                 {"1 +\n   2 + /", "f.yaml:2:8: ", "a number"},
                 {"[1, 2]", "f.yaml:1:4: ", "single value"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_null(parse(cases[i].text));
        assert_contains(error.text, cases[i].place);
        assert_contains(error.text, cases[i].cause);
    }
}

TEST(endless_nesting_is_refused_before_the_stack_ends)
{
    enum { DEPTH = 1000000 };
    char *text = arena_allocate(&arena, DEPTH + 1, 1);
    for (const char *symbol = "(-"; *symbol; symbol++) {
        assert_null(parse(memset(text, *symbol, DEPTH)));
        assert_contains(error.text, "terms");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operators_bind_as_in_c),
        cmocka_unit_test(a_division_by_zero_has_no_value),
        cmocka_unit_test(a_name_may_start_with_a_digit_or_like_an_operator),
        cmocka_unit_test(either_tries_its_arguments_from_the_left),
        cmocka_unit_test(a_mistake_is_located),
        cmocka_unit_test(endless_nesting_is_refused_before_the_stack_ends),
    };
    const int failed = cmocka_run_group_tests_name("formula", tests, NULL, NULL);
    arena_free(&arena);
    return failed;
}
