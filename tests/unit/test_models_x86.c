/* The x86 models' event codes against libpfm4, and their detection against the vendors' lists. */
#include "tests/unit/core_checks.h"

#include "core/model/model.h"
#include "core/util/text.h"

#ifdef HAVE_LIBPFM
#include <perfmon/pfmlib.h>

#include "tests/unit/x86_references.h"

/* Where libpfm4 lacks the CPU, its predecessor has the codes that the table above does not give. */
static const struct {
    const char *model;
    const char *pmu;
} CPUS[] = {{"skylake", "skl"},
            {"skylake-sp", "skx"},
            {"skylake-sp-1fma", "skx"},
            {"cascade-lake", "clx"},
            {"icelake", "icl"},
            {"icelake-sp", "icx"},
            {"sapphire-rapids", "spr"},
            {"emerald-rapids", "spr"},
            {"granite-rapids", "spr"},
            {"alder-lake", "spr"},
            {"meteor-lake", "spr"},
            {"zen2", "amd64_fam17h_zen2"},
            {"zen3", "amd64_fam19h_zen3"},
            {"zen4", "amd64_fam19h_zen4"},
            {"zen5", "amd64_fam19h_zen4"},
            {"zen5-mobile", "amd64_fam19h_zen4"}};

static struct reference reference_of(const char *model, const char *event)
{
    char *word = format_text(" %s ", model);
    struct reference found = {.libpfm = event};
    for (size_t i = COUNT_OF(REFERENCES); i-- > 0;)
        if (same_text(REFERENCES[i].event, event) &&
            (!*REFERENCES[i].models || strstr(REFERENCES[i].models, word)))
            found = REFERENCES[i];
    free(word);
    return found;
}

static bool agrees(const char *model, const char *pmu, const struct event *event)
{
    /* User, kernel, interrupt and enable: perf sets these itself. */
    const uint64_t control_bits = 0x530000;
    const struct reference reference = reference_of(model, event->name);
    uint64_t codes[2] = {reference.code, reference.config1};
    pfm_pmu_encode_arg_t encoding = {.codes = codes, .count = 2, .size = sizeof encoding};
    int status = PFM_SUCCESS;
    if (reference.libpfm) {
        /* A PMU that was forced earlier stays active, so the name says which is meant. */
        char *name = format_text("%s::%s", pmu, reference.libpfm);
        status = pfm_get_os_event_encoding(name, PFM_PLM3, PFM_OS_NONE, &encoding);
        free(name);
        codes[0] &= ~control_bits;
    }
    if (status == PFM_SUCCESS && codes[0] == event->code && codes[1] == event->config1)
        return true;
    print_error("%s: %s is %#lx, %#lx and not %#lx, %#lx (%s)\n", model, event->name, event->code,
                event->config1, codes[0], codes[1], pfm_strerror(status));
    return false;
}

TEST(every_code_is_that_of_libpfm_or_of_the_vendor)
{
#ifndef __x86_64__
    print_message("libpfm4 has the x86 tables only on x86.\n");
    skip();
#endif
    size_t checked = 0;
    size_t wrong = 0;
    for (size_t i = 0; i < COUNT_OF(CPUS); i++) {
        setenv("LIBPFM_FORCE_PMU", CPUS[i].pmu, 1);
        assert_int_equal(pfm_initialize(), PFM_SUCCESS);
        struct error error;
        struct model *model = must_exist(model_load(CPUS[i].model, &error));
        for (size_t e = 0; e < model->event_count; e++) {
            if (model->events[e].type != EVENT_RAW || !model->events[e].has_code)
                continue;
            wrong += !agrees(CPUS[i].model, CPUS[i].pmu, &model->events[e]);
            checked++;
        }
        model_free(model);
        pfm_terminate();
    }
    assert_int_equal(wrong, 0);
    assert_true(checked > 40 * COUNT_OF(CPUS));
}
#else
TEST(every_code_is_that_of_libpfm_or_of_the_vendor)
{
    print_message("Built without libpfm4.\n");
    skip();
}
#endif

/* Linux's rules for the events that only counters 0 to 3 can count. */
static bool needs_a_low_counter(uint64_t code, bool is_golden_cove)
{
    const uint64_t event = code & 0xff;
    if (event >= 0xd0 && event <= 0xdf)
        return true;
    if (is_golden_cove)
        return event >= 0x01 && event <= 0x8f && event != 0x2e;
    if (event == 0xa3)
        return (code & 0xffff) != 0x04a3 && (code & 0xffff) != 0x14a3;
    return (event >= 0x03 && event <= 0x0a) || (event >= 0x1f && event <= 0x28) ||
           (event >= 0x48 && event <= 0x56) || event == 0xb7 || (event >= 0xf0 && event <= 0xf4);
}

TEST(events_keep_to_the_counters_that_the_kernel_gives_them)
{
    static const char *const names[] = {"icelake-sp", "sapphire-rapids", "alder-lake"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct error error;
        struct model *model = must_exist(model_load(names[i], &error));
        for (size_t e = 0; e < model->event_count; e++) {
            const struct event *event = &model->events[e];
            if (event->type == EVENT_RAW && event->has_code && !event->pmu &&
                !starts_with(event->name, "E_") &&
                needs_a_low_counter(event->code, i > 0) != (event->counters == 0xf))
                fail_msg("%s: %s has the wrong counters", names[i], event->name);
        }
        model_free(model);
    }
}

static void assert_detects(const char *machine, const char *expected)
{
    if (!same_text(model_detect(machine), expected))
        fail_msg("%s, not %s, for:\n%s", model_detect(machine), expected, machine);
}

static void assert_cpuinfo(const char *vendor, int family, int model, int stepping,
                           const char *name, const char *expected)
{
    char *cpuinfo = format_text("processor\t: 0\nvendor_id\t: %s\ncpu family\t: %d\nmodel\t\t: %d\n"
                                "model name\t: %s\nstepping\t: %d\n",
                                vendor, family, model, name, stepping);
    assert_detects(cpuinfo, expected);
    free(cpuinfo);
}

/* Every id of family 6 in the map of Intel's event tables. */
TEST(intel_ids_get_their_model_and_all_others_the_generic_one)
{
    static const struct {
        const char *model;
        uint8_t ids[56];
    } lists[] = {{"skylake", {0x4e, 0x5e, 0x8e, 0x9e, 0xa5, 0xa6}},
                 {"icelake", {0x7d, 0x7e, 0x8c, 0x8d, 0xa7}},
                 {"icelake-sp", {0x6a, 0x6c}},
                 {"sapphire-rapids", {0x8f}},
                 {"emerald-rapids", {0xcf}},
                 {"granite-rapids", {0xad, 0xae}},
                 {"alder-lake", {0x97, 0x9a, 0xb7, 0xba, 0xbf}},
                 {"meteor-lake", {0xaa, 0xac, 0xb5}},
                 {"arrow-lake", {0xc5, 0xc6}},
                 {"lunar-lake", {0xbd}},
                 {"sierra-forest", {0xaf}},
                 {"generic", {0x1a, 0x1c, 0x1e, 0x1f, 0x25, 0x26, 0x27, 0x2a, 0x2c, 0x2d, 0x2e,
                              0x2f, 0x35, 0x36, 0x37, 0x3a, 0x3c, 0x3d, 0x3e, 0x3f, 0x45, 0x46,
                              0x47, 0x4a, 0x4c, 0x4d, 0x4f, 0x56, 0x57, 0x5a, 0x5c, 0x5f, 0x7a,
                              0x85, 0x86, 0x96, 0x9c, 0xb6, 0xbe, 0xcc, 0xd5, 0xdd, 0xe5}}};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (const uint8_t *id = lists[i].ids; *id; id++)
            assert_cpuinfo("GenuineIntel", 6, *id, 1, "Some CPU", lists[i].model);
    for (int stepping = 0; stepping < 16; stepping++)
        assert_cpuinfo("GenuineIntel", 6, 0x55, stepping, "Some CPU",
                       stepping < 5 ? "skylake-sp" : "cascade-lake");
    assert_cpuinfo("GenuineIntel", 18, 1, 0, "Some CPU", "generic");
}

TEST(a_xeon_with_one_fma_unit_is_known_by_its_name)
{
    static const char *const names[][2] = {{"Silver 4214 CPU", "skylake-sp-1fma"},
                                           {"Gold 5218 CPU", "skylake-sp-1fma"},
                                           {"Gold 5220R CPU", "skylake-sp-1fma"},
                                           {"Gold 5222 CPU", "cascade-lake"},
                                           {"Gold 6248 CPU", "cascade-lake"}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char *name = format_text("Intel(R) Xeon(R) %s", names[i][0]);
        char *likwid = format_text("CPU name: %s\nCPU type: Intel Cascadelake SP processor", name);
        assert_cpuinfo("GenuineIntel", 6, 0x55, 7, name, names[i][1]);
        assert_detects(likwid, names[i][1]);
        free(likwid);
        free(name);
    }
}

/* The ranges by which Linux tells the generations. */
TEST(amd_ids_get_their_generation)
{
    static const struct {
        int family, first, last;
        const char *model;
    } ranges[] = {{0x15, 0x00, 0x02, "generic"},     {0x17, 0x00, 0x2f, "generic"},
                  {0x17, 0x30, 0x4f, "zen2"},        {0x17, 0x50, 0x5f, "generic"},
                  {0x17, 0x60, 0x7f, "zen2"},        {0x17, 0x90, 0x91, "zen2"},
                  {0x17, 0xa0, 0xaf, "zen2"},        {0x19, 0x00, 0x0f, "zen3"},
                  {0x19, 0x10, 0x1f, "zen4"},        {0x19, 0x20, 0x5f, "zen3"},
                  {0x19, 0x60, 0xaf, "zen4"},        {0x1a, 0x00, 0x1f, "zen5"},
                  {0x1a, 0x20, 0x2f, "zen5-mobile"}, {0x1a, 0x40, 0x4f, "zen5"},
                  {0x1a, 0x50, 0x5f, "generic"},     {0x1a, 0x60, 0x6f, "zen5-mobile"},
                  {0x1a, 0x70, 0x7f, "zen5"},        {0x1a, 0x80, 0xcf, "generic"},
                  {0x1a, 0xd0, 0xd7, "zen5"},        {0x1a, 0xd8, 0xef, "generic"}};
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        for (int id = ranges[i].first; id <= ranges[i].last; id++)
            assert_cpuinfo("AuthenticAMD", ranges[i].family, id, 1, "Some CPU", ranges[i].model);
}

TEST(other_tools_names_for_a_cpu_are_known)
{
    static const char *const lines[][2] = {
        {"CPU type: Intel Coffeelake processor", "skylake"},
        {"CPU type: Intel Skylake processor", "skylake"},
        {"CPU type: Intel Skylake SP processor", "skylake-sp"},
        {"CPU type: Intel Tigerlake processor", "icelake"},
        {"CPU type: Intel Icelake SP processor", "icelake-sp"},
        {"CPU type: Intel SapphireRapids processor", "sapphire-rapids"},
        {"CPU type: Intel EmeraldRapids processor", "emerald-rapids"},
        {"CPU type: Intel GraniteRapids processor", "granite-rapids"},
        {"CPU type: Intel Xeon Haswell EN/EP/EX processor", "intel-older"},
        {"CPU type: AMD K17 (Zen+) architecture", "generic"},
        {"CPU type: AMD K17 (Zen2) architecture", "zen2"},
        {"CPU type: AMD K19 (Zen3) architecture", "zen3"},
        {"CPU type: AMD K19 (Zen4c) architecture", "zen4"},
        {"CPU type: AMD K1A (Zen5) architecture", "zen5"},
        {"model name: Intel(R) Xeon(R) Gold 6148 CPU @ 2.40GHz", "skylake-sp"},
        {"model name: Intel(R) Xeon(R) Platinum 8280 CPU @ 2.70GHz", "cascade-lake"},
        {"model name: Intel(R) Xeon(R) Platinum 8360Y CPU @ 2.40GHz", "icelake-sp"},
        {"model name: Intel(R) Xeon(R) Platinum 8380H CPU @ 2.90GHz", "generic"},
        {"model name: Intel(R) Xeon(R) Platinum 8480+", "sapphire-rapids"},
        {"model name: INTEL(R) XEON(R) PLATINUM 8592+", "emerald-rapids"},
        {"model name: Intel(R) Xeon(R) 6980P", "granite-rapids"},
        {"model name: Intel(R) Xeon(R) 6780E", "sierra-forest"},
        {"model name: Intel(R) Xeon(R) CPU E5-2680 v4 @ 2.40GHz", "generic"},
        {"model name: AMD EPYC 7601 32-Core Processor", "generic"},
        {"model name: AMD EPYC 7H12 64-Core Processor", "zen2"},
        {"model name: AMD EPYC 7763 64-Core Processor", "zen3"},
        {"model name: AMD EPYC 9654 96-Core Processor", "zen4"},
        {"model name: AMD EPYC 9655 96-Core Processor", "zen5"}};
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        assert_detects(lines[i][0], lines[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_code_is_that_of_libpfm_or_of_the_vendor),
        cmocka_unit_test(events_keep_to_the_counters_that_the_kernel_gives_them),
        cmocka_unit_test(intel_ids_get_their_model_and_all_others_the_generic_one),
        cmocka_unit_test(a_xeon_with_one_fma_unit_is_known_by_its_name),
        cmocka_unit_test(amd_ids_get_their_generation),
        cmocka_unit_test(other_tools_names_for_a_cpu_are_known)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
