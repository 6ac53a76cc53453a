#include <fnmatch.h>

#include "core/model/data_file.h"
#include "core/model/model.h"
#include "core/util/builtin_files.h"
#include "core/util/text.h"
#include "tests/unit/core_checks.h"

static struct error error;

static struct model *load(const char *name)
{
    struct model *model = model_load(name, &error);
    if (!model)
        fail_msg("%s", error.text);
    return must_exist(model);
}

TEST(every_built_in_model_loads_and_explains_its_metrics)
{
    size_t models = 0;
    for (const struct builtin_file *file = builtin_files; file->folder; file++) {
        if (!same_text(file->folder, "models"))
            continue;
        struct model *model = load(file->name);
        for (size_t i = 0; i < model->metric_count; i++) {
            const struct metric *metric = &model->metrics[i];
            if (!metric->internal && (!*metric->about || same_text(metric->title, metric->name)))
                fail_msg("%s: %s lacks its title or meaning", file->name, metric->name);
        }
        model_free(model);
        models++;
    }
    assert_true(models >= 3);
}

static void collect_metric_names(struct names *names)
{
    for (const struct builtin_file *file = builtin_files; file->folder; file++) {
        if (!same_text(file->folder, "models"))
            continue;
        struct model *model = load(file->name);
        for (size_t i = 0; i < model->metric_count; i++)
            if (!model->metrics[i].internal)
                names_add(names, model->metrics[i].name);
        model_free(model);
    }
}

/* Of a list's items, or a map's keys. Returns how many it checked. */
static size_t assert_all_known(const struct node *patterns, const struct names *known)
{
    for (size_t i = 0; i < node_count(patterns); i++) {
        const struct node *item = patterns->items[i];
        const char *pattern = item->key ? item->key->text : item->text;
        bool found = same_text(pattern, "others");
        for (uint32_t j = 0; !found && j < known->count; j++)
            found = fnmatch(pattern, known->items[j], 0) == 0;
        if (!found)
            fail_msg("%s:%zu: no model has '%s'", item->path, item->line, pattern);
    }
    return node_count(patterns);
}

/* The program lets a built-in template name what a model lacks, so a slip would go unseen. */
TEST(every_metric_of_the_built_in_template_is_in_some_model)
{
    struct arena arena = {0};
    struct names known = {0};
    struct data_file file;
    collect_metric_names(&known);
    assert_true(data_file_load(&arena, DATA_TEMPLATE, "default", &file, &error));
    const struct node *charts = node_get(file.root, "charts");
    const struct node *sheets = node_get(file.root, "sheets");
    size_t checked = assert_all_known(node_get(file.root, "colours"), &known);
    for (size_t i = 0; i < node_count(charts); i++)
        checked += assert_all_known(node_get(charts->items[i], "metrics"), &known);
    for (size_t i = 0; i < node_count(sheets); i++) {
        const struct node *sections = node_get(sheets->items[i], "sections");
        checked += assert_all_known(node_get(sheets->items[i], "headline"), &known);
        checked += assert_all_known(node_get(sheets->items[i], "regions"), &known);
        for (size_t j = 0; j < node_count(sections); j++)
            checked += assert_all_known(sections->items[j], &known);
    }
    assert_true(checked > 100);
    names_free(&known);
    arena_free(&arena);
}

TEST(the_cpu_is_detected_by_implementer_and_part)
{
    assert_string_equal(model_detect("processor\t: 0\nCPU implementer\t: 0x46\n"
                                     "CPU architecture: 8\nCPU part\t: 0x001\n"),
                        "a64fx");
    static const char *const others[] = {"CPU implementer\t: 0x46\nCPU part\t: 0x0010\n",
                                         "CPU implementer\t: 0x00\nCPU part\t: 0x001\n",
                                         "CPU implementer\t: 0x46\n", "vendor_id\t: Nobody", ""};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_string_equal(model_detect(others[i]), "generic");
}

/* The identifiers are those of Linux's cputype.h. */
TEST(arm_cores_are_told_apart_down_to_their_revision)
{
    static const struct {
        const char *implementer;
        const char *part;
        int revision;
        const char *model;
    } cases[] = {{"0x41", "0xd0c", 1, "neoverse-n1"},      {"0x41", "0xd49", 0, "neoverse-n2-r0p2"},
                 {"0x41", "0xd49", 2, "neoverse-n2-r0p2"}, {"0x41", "0xd49", 3, "neoverse-n2"},
                 {"0x6d", "0xd49", 0, "neoverse-n2-r0p2"}, {"0x41", "0xd40", 1, "neoverse-v1"},
                 {"0x41", "0xd4f", 0, "neoverse-v2"},      {"0x46", "0x003", 0, "monaka"},
                 {"0x41", "0xd08", 3, "generic"},          {"0x41", "0xd84", 0, "neoverse-v3"},
                 {"0x41", "0xd8e", 0, "neoverse-n3"},      {"0xc0", "0xac3", 0, "ampereone"},
                 {"0xc0", "0xac4", 0, "ampereone"},        {"0x61", "0x022", 0, "generic"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *cpuinfo =
            format_text("CPU implementer\t: %s\nCPU architecture: 8\nCPU variant\t: 0x0\n"
                        "CPU part\t: %s\nCPU revision\t: %d\n",
                        cases[i].implementer, cases[i].part, cases[i].revision);
        assert_string_equal(model_detect(cpuinfo), cases[i].model);
        assert_string_equal(model_detect_architecture(cpuinfo),
                            same_text(cases[i].implementer, "0x61") ? "generic" : "armv8");
        free(cpuinfo);
    }
}

TEST(an_event_is_found_by_name_in_any_case_or_by_code)
{
    struct model *model = load("A64FX");
    const uint32_t event = model_find_event(model, "FP_SCALE_OPS_SPEC");
    assert_int_equal(model->events[event].code, 0x80c0);
    assert_int_equal(model_find_event(model, "fp_scale_ops_spec"), event);
    assert_int_equal(model_find_event(model, "0x80C0"), event);
    assert_int_equal(model_find_event(model, "r80c0"), event);
    assert_int_equal(model_find_event(model, "0x0391"), NO_INDEX);
    model_free(model);
}

TEST(a_metrics_events_follow_from_its_formula_and_what_can_be_counted)
{
    write_literal("m.yaml", "format: cyclebook-model 1\nextends: base\n"
                            "events: {A: {code: 1}, B: {code: 2}, C: {code: 3}}\n"
                            "metrics: {mine: {unit: count}}\n"
                            "formulas: {step: 'either(A, B)', mine: step + C}\n");
    struct model *model = load("m.yaml");
    const uint32_t mine = model_find_metric(model, "mine");
    const uint32_t a = model_find_event(model, "A");
    bool *available = allocate(model->event_count, sizeof(bool));
    bool *used = allocate(model->event_count, sizeof(bool));
    available[a + 1] = true;
    assert_false(model_metric_events(model, mine, available, NULL));
    available[a + 2] = true;
    assert_true(model_metric_events(model, mine, available, used));
    assert_true(!used[a] && used[a + 1] && used[a + 2]);
    available[a] = true;
    used[a + 1] = false;
    assert_true(model_metric_events(model, mine, available, used));
    assert_true(used[a] && !used[a + 1]);
    free(available);
    free(used);
    model_free(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_built_in_model_loads_and_explains_its_metrics),
        cmocka_unit_test(every_metric_of_the_built_in_template_is_in_some_model),
        cmocka_unit_test(the_cpu_is_detected_by_implementer_and_part),
        cmocka_unit_test(arm_cores_are_told_apart_down_to_their_revision),
        cmocka_unit_test(an_event_is_found_by_name_in_any_case_or_by_code),
        test_in_empty_folder(a_metrics_events_follow_from_its_formula_and_what_can_be_counted),
    };
    return cmocka_run_group_tests_name("model", tests, NULL, NULL);
}
