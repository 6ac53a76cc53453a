/* The lines are as Linux's arch/powerpc prints them in /proc/cpuinfo. */
#include <stdlib.h>

#include "core/model/model.h"
#include "tests/unit/core_checks.h"

TEST(the_version_register_outweighs_the_name)
{
    static const struct {
        const char *cpu;
        const char *revision;
        const char *model;
    } cases[] = {{"POWER8E (raw)", "2.1 (pvr 004b 0201)", "power8"},
                 {"POWER8NVL (raw)", "1.0 (pvr 004c 0100)", "power8"},
                 {"POWER9", "2.2 (pvr 004e 1202)", "power9"},
                 {"POWER8 (architected)", "2.2 (pvr 004e 0202)", "power9"},
                 {"POWER9 (architected)", "2.0 (pvr 0080 0200)", "power10"},
                 {"POWER10 (architected)", "2.0 (pvr 0080 0200)", "power10"},
                 {"Power11 (architected)", "2.0 (pvr 0082 0200)", "power10"},
                 {"POWER7 (raw)", "2.3 (pvr 003f 0203)", "generic"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *cpuinfo = format_text("processor\t: 0\ncpu\t\t: %s, altivec supported\n"
                                    "clock\t\t: 3450.000000MHz\nrevision\t: %s\n",
                                    cases[i].cpu, cases[i].revision);
        assert_string_equal(model_detect(cpuinfo), cases[i].model);
        free(cpuinfo);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_version_register_outweighs_the_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
