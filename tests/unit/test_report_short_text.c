#include <stdlib.h>

#include "pa-report/document/short_text.h"
#include "tests/unit/core_checks.h"

static void expect(char *made, const char *expected)
{
    assert_string_equal(made, expected);
    free(made);
}

static void a_name_keeps_what_tells_it_from_others(void **state)
{
    (void)state;
    const char *name = "app::Grid<double, std::less<int>>::sweep(double const*, int) [clone .1]";
    expect(cut_name(name, 80), name);
    expect(cut_name(name, 60), "app::Grid<double, std::less<int>>::sweep(…) [clone .1]");
    expect(cut_name(name, 40), "app::Grid<…>::sweep…");
    expect(cut_name(name, 16), "…::sweep…");
    expect(cut_name("CalcHourglassForce._omp_fn.0", 14), "CalcHourgla….0");
    expect(cut_name("CalcForce(Domain&, int)._omp_fn.12", 20), "CalcForce….12");
    expect(cut_name("CalcHourglassForce….12", 14), "CalcHourgl….12");
    expect(cut_name("/home/me/solver/src/sweep.c", 14), "…/src/sweep.c");
    expect(cut_name("abcdefghijklmnop", 0), "");
    expect(cut_name("operator<(int, int)", 12), "operator<(…)");
}

static void words_lose_their_end(void **state)
{
    (void)state;
    expect(cut_words("a[i] = b[i] + c[i];", 12), "a[i] = b[i]…");
    expect(cut_words("計測した区間", 6), "計測…");
    expect(cut_words("short", 5), "short");
    expect(cut_words("short", 1), "…");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_name_keeps_what_tells_it_from_others),
                                       cmocka_unit_test(words_lose_their_end)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
