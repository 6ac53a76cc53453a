#include "pa-collect/selftest/self_test.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"
#include "core/version.h"
#include "pa-collect/os/kernel_file.h"
#include "pa-collect/selftest/checks.h"
#include "pa-collect/selftest/gauge.h"

enum { PAGE_WIDTH = 100, ROUNDS_A_NOTABLE_COUNT = 100 };

/* The worst that was seen stands. An estimate that misses is rough, not wrong. */
enum verdict { UNCHECKED, RIGHT, ROUGH, WRONG };

struct self_test {
    const struct model *model;
    struct checks checks;
    struct gauge gauge;
    enum verdict *of_metrics;
    enum verdict *of_events;
    FILE *file;
};

static void write_machine(const struct setup *setup, FILE *file)
{
    const struct machine *machine = &setup->machine;
    fprintf(file, "pa-collect " CYCLEBOOK_VERSION " --self-test\nCPU: %s", machine->cpu_model);
    for (const char *const *key =
             WORDS("cpu family", "model", "stepping", "microcode", "CPU variant", "CPU revision");
         *key; key++) {
        const char *value = kernel_file_field(machine->cpuinfo, *key);
        if (value)
            fprintf(file, ", %s %.*s", *key, (int)strcspn(value, "\n"), value);
    }
    fprintf(file, "\nSystem: %s %s on %s%s; SMT %s; NMI watchdog %s\nModel: %s (%s)\n",
            machine->system.sysname, machine->system.release, machine->system.machine,
            machine->is_virtual ? ", virtual machine" : "", machine->has_smt ? "on" : "off",
            machine->has_watchdog ? "on" : "off", setup->model->name, setup->model->title);
}

static void worsen(enum verdict *verdict, enum verdict seen)
{
    *verdict = seen > *verdict ? seen : *verdict;
}

static bool took_part(const struct gauge *gauge, uint32_t event)
{
    return gauge->counts[event] * ROUNDS_A_NOTABLE_COUNT > (double)gauge->kernel->rounds;
}

/* An event that counted nothing proves nothing, and is to blame only if none of them counted. */
static void keep_concerned(const struct gauge *gauge, struct event_list *events,
                           enum verdict verdict)
{
    size_t kept = 0;
    for (size_t i = 0; i < events->count; i++)
        if (took_part(gauge, events->events[i]))
            events->events[kept++] = events->events[i];
    if (kept > 0 || verdict == RIGHT)
        events->count = kept;
}

static void write_number(double value, FILE *file)
{
    fprintf(file, " %12.*f", fabs(value) < 100 && value != floor(value) ? 2 : 0, value);
}

static void write_row(const struct self_test *test, const struct check *check, double expected,
                      const struct gauged *gauged, enum verdict verdict)
{
    static const char *const words[] = {[RIGHT] = "ok", [ROUGH] = "rough", [WRONG] = "WRONG"};
    fprintf(test->file, "%-14s %-17s", test->gauge.kernel->name, check->metric);
    write_number(expected, test->file);
    write_number(gauged->value, test->file);
    fprintf(test->file, "  %s\n", words[verdict]);
    for (size_t i = 0; verdict != RIGHT && i < gauged->events.count; i++) {
        const uint32_t index = gauged->events.events[i];
        const struct event *event = &test->model->events[index];
        fprintf(test->file, "    %s (%s 0x%" PRIx64 ") counted %.0f\n", event->name,
                event->type == EVENT_RAW ? "raw" : "generic", event->code,
                test->gauge.counts[index]);
    }
}

static void run_check(const struct self_test *test, const struct check *check)
{
    const uint32_t metric = model_find_metric(test->model, check->metric);
    if (metric == NO_INDEX || !check_applies(check, test->gauge.kernel))
        return;
    struct gauged gauged = gauge_metric(&test->gauge, metric);
    if (!isnan(gauged.value) && gauged.events.count > 0) {
        const struct expectation expected =
            check_expectation(check, test->gauge.kernel, test->model);
        enum verdict verdict = gauged.is_estimate ? ROUGH : WRONG;
        if (gauged.value >= expected.least && gauged.value <= expected.most)
            verdict = RIGHT;
        worsen(&test->of_metrics[metric], verdict);
        keep_concerned(&test->gauge, &gauged.events, verdict);
        for (size_t i = 0; i < gauged.events.count; i++)
            worsen(&test->of_events[gauged.events.events[i]], verdict);
        write_row(test, check, expected.value, &gauged, verdict);
    }
    free(gauged.events.events);
}

static void run_kernels(struct self_test *test)
{
    const struct kernels *kernels = test->gauge.kernels;
    fprintf(test->file, "%-14s %-17s %12s %12s\n", "Kernel", "Metric", "Expected", "Counted");
    for (size_t k = 0; k < kernels->count; k++) {
        gauge_begin(&test->gauge, &kernels->items[k]);
        for (size_t c = 0; c < test->checks.count; c++)
            run_check(test, &test->checks.items[c]);
    }
}

static void run_on_each_type(struct self_test *test, const struct core_types *types)
{
    if (types->count == 0) {
        fputc('\n', test->file);
        run_kernels(test);
    }
    for (size_t i = 0; i < types->count; i++) {
        cpu_set_t before;
        const bool has_entered = core_type_enter(&types->items[i], &before);
        fprintf(test->file, "\nOn %s%s\n", types->items[i].name,
                has_entered ? ":" : ": not checked, since this job may use no such core");
        if (!has_entered)
            continue;
        run_kernels(test);
        core_type_leave(&before);
    }
}

/* Takes over the names. Returns how many there were. */
static uint32_t write_names(FILE *file, const char *label, struct names *names)
{
    const uint32_t count = names->count;
    size_t column = strlen(label) + 1;
    for (uint32_t i = 0; i < count; i++) {
        if (i == 0)
            fprintf(file, "%s:", label);
        column += 1 + strlen(names->items[i]);
        if (column > PAGE_WIDTH) {
            fputs("\n ", file);
            column = 2 + strlen(names->items[i]);
        }
        fprintf(file, " %s%s", names->items[i], i + 1 == count ? "\n" : "");
    }
    names_free(names);
    return count;
}

static uint32_t write_metrics(const struct self_test *test, const char *label, enum verdict verdict)
{
    struct names names = {0};
    for (size_t c = 0; c < test->checks.count; c++) {
        const uint32_t metric = model_find_metric(test->model, test->checks.items[c].metric);
        if (metric != NO_INDEX && test->of_metrics[metric] == verdict)
            names_add(&names, test->checks.items[c].metric);
    }
    return write_names(test->file, label, &names);
}

static void write_events(const struct self_test *test, const char *label, enum verdict verdict)
{
    struct names names = {0};
    for (size_t i = 0; i < test->model->event_count; i++)
        if (test->of_events[i] == verdict && test->model->events[i].type != EVENT_SYSTEM)
            names_add(&names, test->model->events[i].name);
    write_names(test->file, label, &names);
}

static enum self_test_outcome conclude(const struct self_test *test)
{
    fputc('\n', test->file);
    const uint32_t right = write_metrics(test, "Metrics to trust", RIGHT);
    const uint32_t rough = write_metrics(test, "Estimates that are far off here", ROUGH);
    const uint32_t wrong = write_metrics(test, "Metrics NOT to trust", WRONG);
    write_metrics(test, "Metrics that these counters do not give", UNCHECKED);
    write_events(test, "Events to trust", RIGHT);
    write_events(test, "Events in those estimates", ROUGH);
    write_events(test, "Events in the wrong counts", WRONG);
    fputs("No other event or metric was checked.\n", test->file);
    if (wrong)
        fputs("Run it again on an idle machine. If it stays wrong, paste all of this into a bug "
              "report.\n",
              test->file);
    if (wrong + rough + right == 0)
        return SELF_TEST_IMPOSSIBLE;
    return wrong ? SELF_TEST_FAILED : SELF_TEST_PASSED;
}

static void set_parameter(const struct model *model, const char *name, uint32_t value)
{
    const uint32_t index = model_find_parameter(model, name);
    if (index == NO_INDEX || value == 0)
        return;
    model->parameters[index].value = value;
    model->parameters[index].has_value = true;
}

static enum self_test_outcome run_checks(struct self_test *test, const struct setup *setup)
{
    const struct model *model = test->model;
    set_parameter(model, "vector_bits", setup->machine.vector_bits);
    set_parameter(model, "line_bytes", setup->machine.line_bytes);
    struct survey survey;
    struct plan_target target = setup->target;
    target.proves_events = false; /* so that a dead event gets its verdict too */
    survey_open(&survey, model, target);
    survey_take(&survey);
    test->gauge.survey = &survey;
    test->of_metrics = allocate(model->metric_count, sizeof *test->of_metrics);
    test->of_events = allocate(model->event_count, sizeof *test->of_events);
    run_on_each_type(test, &setup->machine.core_types);
    const enum self_test_outcome outcome = conclude(test);
    free(test->of_metrics);
    free(test->of_events);
    free(test->gauge.counts);
    test->gauge = (struct gauge){0};
    survey_close(&survey);
    return outcome;
}

enum self_test_outcome self_test_run(const struct setup *setup, FILE *file)
{
    write_machine(setup, file);
    if (setup->no_counters) {
        fprintf(file,
                "\nNothing can be checked: %s.\nTimes, samples and exact counts need no counters; "
                "pa-collect --doctor says what a report will hold.\n",
                setup->no_counters);
        return SELF_TEST_IMPOSSIBLE;
    }
    struct kernels kernels;
    struct self_test test = {.model = setup->model, .gauge = {.kernels = &kernels}, .file = file};
    struct error error;
    enum self_test_outcome outcome = SELF_TEST_IMPOSSIBLE;
    if (!kernels_open(&kernels, KERNELS_LONG))
        fputs("\nNothing can be checked: the kernels need x86-64 or AArch64, and 8 MB.\n", file);
    else if (!checks_load(&test.checks, &error))
        fprintf(file, "\nNothing can be checked: %s.\n", error.text);
    else
        outcome = run_checks(&test, setup);
    checks_free(&test.checks);
    kernels_close(&kernels);
    return outcome;
}
