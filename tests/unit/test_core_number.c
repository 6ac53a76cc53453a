#include "core/util/number.h"

#include "tests/unit/core_checks.h"

#define assert_count(text, syntax, expected)                                                       \
    do {                                                                                           \
        uint64_t count = 77;                                                                       \
        assert_int_equal(parse_count(text, &count), syntax);                                       \
        assert_int_equal(count, expected);                                                         \
    } while (0)

#define assert_refused(text, syntax) assert_int_equal(parse_count(text, &(uint64_t){0}), syntax)

TEST(counts_are_exact_up_to_64_bits)
{
    assert_count("0", COUNT_OK, 0);
    assert_count("007", COUNT_OK, 7);
    assert_count("9007199254740993", COUNT_OK, (UINT64_C(1) << 53) + 1);
    assert_count("18446744073709551615", COUNT_OK, UINT64_MAX);
    assert_count("18,446,744,073,709,551,615", COUNT_OK, UINT64_MAX);
    assert_refused("18446744073709551616", COUNT_TOO_LARGE);
    assert_refused("18,446,744,073,709,551,616", COUNT_TOO_LARGE);
    assert_refused("1.9E+19", COUNT_TOO_LARGE);
}

TEST(digit_groups_of_any_country_are_read)
{
    assert_count("1,234,567", COUNT_OK, 1234567);
    assert_count("1.234.567", COUNT_OK, 1234567);
    assert_count("1 234 567", COUNT_OK, 1234567);
    assert_count("12,34,567", COUNT_OK, 1234567);
    assert_count("1,2345,6789", COUNT_OK, 123456789);
    assert_count("1'234'567", COUNT_OK, 1234567);
    assert_count("1\u00a0234\u00a0567", COUNT_OK, 1234567);
    assert_count("1\u202f234\u202f567", COUNT_OK, 1234567);
}

TEST(a_cut_digit_group_is_not_taken_for_a_fraction)
{
    assert_refused("1,234,00", COUNT_NOT_A_NUMBER);
    assert_refused("1.234.0", COUNT_NOT_A_NUMBER);
    assert_refused("1,234,", COUNT_NOT_A_NUMBER);
    assert_refused("1 234 56", COUNT_NOT_A_NUMBER);
}

TEST(only_a_fraction_of_zeros_is_accepted)
{
    assert_count("12.0", COUNT_OK, 12);
    assert_count("1234.000", COUNT_OK, 1234);
    assert_count("1,234.00", COUNT_OK, 1234);
    assert_count("1.234,00", COUNT_OK, 1234);
    assert_refused("12.5", COUNT_FRACTION);
    assert_refused("0.125", COUNT_FRACTION);
    assert_refused("1234.567", COUNT_FRACTION);
    assert_refused("1.25e1", COUNT_FRACTION);
}

TEST(the_files_mark_settles_an_open_number)
{
    uint64_t whole;
    double value;
    assert_count("12.000", COUNT_OK, 12000);
    assert_refused("1,2345", COUNT_FRACTION);
    assert_int_equal(parse_marked_count("12.000", '.', &whole), COUNT_OK);
    assert_int_equal(whole, 12);
    assert_int_equal(parse_marked_count("12.345", '.', &whole), COUNT_FRACTION);
    assert_true(parse_marked_real("2.500", ',', &value) && value == 2500);
    assert_true(parse_marked_real("2.500", '.', &value) && value == 2.5);
    assert_true(parse_saved_real("1.234,5", &value) && value == 1234.5);
    assert_true(parse_saved_real("0.1", &value) && value == 0.1);
    assert_true(parse_saved_real("0.0000000000000000000025", &value) && value == 2.5e-21);
}

TEST(a_spreadsheets_exponent_is_marked_as_rounded)
{
    assert_count("1.23E+11", COUNT_ROUNDED, 123000000000);
    assert_count("1,23E+11", COUNT_ROUNDED, 123000000000);
    assert_count("0.00E+00", COUNT_OK, 0);
}

TEST(other_text_is_no_count)
{
    static const char *const cases[] = {"", "-", "nan", "inf", "12x", "1e", "0x1e", "12.", "１２"};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(cases[i], COUNT_NOT_A_NUMBER);
    assert_refused("-1", COUNT_NEGATIVE);
    assert_string_equal(count_syntax_problem(COUNT_NEGATIVE), "is negative");
}

TEST(unsigned_numbers_are_decimal_or_hexadecimal)
{
    uint64_t value;
    assert_true(parse_unsigned("010", &value));
    assert_int_equal(value, 10);
    assert_true(parse_unsigned("0x80C0", &value));
    assert_int_equal(value, 32960);
    static const char *const bad[] = {
        "", "0x", "-1", "+1", " 1", "1 ", "1f", "0x0x1", "18446744073709551616"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(parse_unsigned(bad[i], &value));
}

TEST(real_numbers_are_finite_and_whole_words)
{
    double value;
    assert_true(parse_real("-2.5e-1", &value));
    assert_true(value == -0.25);
    static const char *const bad[] = {"", "nan", "inf", "1e999", "2.5GHz", "2,5"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(parse_real(bad[i], &value));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_are_exact_up_to_64_bits),
        cmocka_unit_test(digit_groups_of_any_country_are_read),
        cmocka_unit_test(a_cut_digit_group_is_not_taken_for_a_fraction),
        cmocka_unit_test(only_a_fraction_of_zeros_is_accepted),
        cmocka_unit_test(the_files_mark_settles_an_open_number),
        cmocka_unit_test(a_spreadsheets_exponent_is_marked_as_rounded),
        cmocka_unit_test(other_text_is_no_count),
        cmocka_unit_test(unsigned_numbers_are_decimal_or_hexadecimal),
        cmocka_unit_test(real_numbers_are_finite_and_whole_words),
    };
    return cmocka_run_group_tests_name("number", tests, NULL, NULL);
}
