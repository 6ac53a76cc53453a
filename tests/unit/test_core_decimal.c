/* The C library's printf() and strtod() say what is right. */
#include "core/util/decimal.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

#include "tests/unit/core_checks.h"

#ifndef RANDOM_NUMBERS
#define RANDOM_NUMBERS 20000
#endif

static void check_one(double number)
{
    char expected[NUMBER_TEXT_SIZE];
    char text[NUMBER_TEXT_SIZE];
    for (int digits = 17; digits >= 15; digits--) {
        snprintf(text, sizeof text, "%.*g", digits, number);
        if (digits == 17 || strtod(text, NULL) == number)
            memcpy(expected, text, sizeof text);
    }
    if (number == floor(number) && fabs(number) < 1e21)
        snprintf(expected, sizeof expected, "%.0f", number);
    assert_int_equal(format_exactly(number, text), strlen(expected));
    assert_string_equal(text, expected);
    for (uint8_t decimals = 0; decimals < 60; decimals = (uint8_t)(decimals + 1 + decimals / 4)) {
        if (snprintf(expected, sizeof expected, "%.*f", decimals, number) >= NUMBER_TEXT_SIZE)
            continue;
        assert_int_equal(format_fixed(number, decimals, text), strlen(expected));
        assert_string_equal(text, expected);
    }
}

static void check_with_neighbours(double number)
{
    check_one(-number);
    check_one(nextafter(number, 0));
    check_one(number);
    check_one(nextafter(number, INFINITY));
}

TEST(powers_of_two_and_ten_and_the_ends_of_the_range)
{
    for (int power = -80; power <= 80; power++)
        check_with_neighbours(ldexp(1, power));
    for (int power = -25; power <= 25; power++) {
        char text[16];
        snprintf(text, sizeof text, "1e%d", power);
        check_with_neighbours(strtod(text, NULL));
    }
    const double ends[] = {0, DBL_MIN, DBL_MAX, INFINITY, NAN};
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        check_with_neighbours(ends[i]);
}

TEST(a_tie_goes_to_the_even_digit)
{
    for (int eighths = 1; eighths < 200; eighths++) {
        check_with_neighbours(eighths / 8.0);
        check_with_neighbours(1e13 + eighths / 64.0);
        check_with_neighbours(ldexp(eighths, -22));
    }
}

TEST(numbers_of_every_size_and_length)
{
    uint64_t random = 1;
    for (int i = 0; i < RANDOM_NUMBERS; i++) {
        random = random * 6364136223846793005 + 1442695040888963407;
        check_one(ldexp((double)(random >> 11), i % 120 - 100));
        check_one((double)(random >> (11 + i % 50)) / pow(10, i % 23));
    }
}

TEST(a_count_keeps_all_its_digits)
{
    char expected[NUMBER_TEXT_SIZE];
    char text[NUMBER_TEXT_SIZE];
    for (uint64_t count = UINT64_MAX; count; count /= 7) {
        snprintf(expected, sizeof expected, "%" PRIu64, count);
        assert_int_equal(format_count(count, text), strlen(expected));
        assert_string_equal(text, expected);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(powers_of_two_and_ten_and_the_ends_of_the_range),
        cmocka_unit_test(a_tie_goes_to_the_even_digit),
        cmocka_unit_test(numbers_of_every_size_and_length),
        cmocka_unit_test(a_count_keeps_all_its_digits),
    };
    return cmocka_run_group_tests_name("decimal", tests, NULL, NULL);
}
