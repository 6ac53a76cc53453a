#include "pa-collect/cli/listing.h"

#include <stdlib.h>

#include "pa-collect/count/sockets.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/plan/perf_names.h"

static void write_rooms(const struct setup *setup, FILE *file)
{
    const struct core_types *types = setup->target.core_types;
    fputs("Counters: ", file);
    for (size_t i = 0; types && i < types->count; i++)
        fprintf(file, "%s%u on %s", i ? " and " : "", setup->plan.rooms[i].found,
                types->items[i].name);
    if (!types)
        fprintf(file, "%u", setup->plan.rooms[0].found);
    fprintf(file, " beside the cycles, %s\n",
            setup->on_paper ? "as the model says" : "found by trial");
}

static void write_counters(const struct setup *setup, FILE *file)
{
    const struct model *model = setup->model;
    fprintf(file, "Model: %s (%s)\n", model->name, model->title);
    if (setup->no_counters && !setup->on_paper) {
        fprintf(file, "Counters: none; %s\n", setup->no_counters);
        return;
    }
    write_rooms(setup, file);
    if (setup->target.has_smt && model->counters_without_smt > model->counters)
        fprintf(file, "  With SMT off there would be %u more.\n",
                model->counters_without_smt - model->counters);
    if (setup_watchdog_holds_counter(setup))
        fputs("  The NMI watchdog holds one; sysctl kernel.nmi_watchdog=0 frees it.\n", file);
    if (setup->plan.sockets.left_out)
        fprintf(file, "Left out: %s\n", setup->plan.sockets.left_out);
}

static void write_later_passes(const struct setup *setup, FILE *file)
{
    if (setup->sampling_pass)
        fprintf(file, "pass %u: sampling, by %s\n", setup->sampling_pass,
                sample_source_names[setup_sample_source(setup)]);
    if (!setup->exact_pass)
        return;
    fprintf(file, "pass %u: exact counts", setup->exact_pass);
    if (setup->options->exact == EXACT_AUTO)
        fprintf(file, ", if that fits in %g s", clock_seconds(setup->options->exact_budget_ns));
    fputc('\n', file);
}

void listing_write_plan(const struct setup *setup, FILE *file)
{
    write_counters(setup, file);
    fprintf(file, "Level: %s, %u pass%s%s%s\n\n", level_names[setup->options->level],
            setup->counting_passes, setup->counting_passes == 1 ? "" : "es",
            setup->sampling_pass ? ", then one for samples" : "",
            setup->exact_pass ? ", then one for exact counts" : "");
    for (uint32_t pass = 1; pass <= setup->counting_passes; pass++) {
        const struct counter_list *counters = setup_counters(setup, pass);
        fprintf(file, "pass %u:%s", pass, counters->count ? "" : " times and page faults only");
        for (size_t i = 0; i < counters->count; i++)
            fprintf(file, " %s", counters->items[i].name);
        const struct socket_pass sockets = setup_socket_events(setup, pass);
        for (size_t i = 0; i < sockets.count; i++)
            fprintf(file, "%s %s", i ? "" : "; for each socket:", sockets.events[i]->name);
        fputc('\n', file);
    }
    write_later_passes(setup, file);
    if (setup->is_one_run)
        fputs("\nThe program runs once, and gives all of these.\n", file);
    else if (!setup->options->may_rerun)
        fputs("\nWith --rerun, each pass is a run of the program. By default it runs once, and the "
              "events\ntake turns beside the samples: see --plan --one-run.\n",
              file);
}

static bool can_count(const struct setup *setup, const struct counter *counter)
{
    const bool is_hardware = counter_is_hardware(counter);
    if (is_hardware && setup->no_counters)
        return false;
    const struct counter_list list = {.items = {*counter},
                                      .count = 1,
                                      .core_types = is_hardware ? setup->target.core_types : NULL};
    return pmu_trial(&list).outcome == TRIAL_COUNTED;
}

static bool is_listed(const struct survey *survey, uint32_t index, bool hardware)
{
    const struct event *event = &survey->model->events[index];
    if (!hardware || event->type == EVENT_SYSTEM)
        return !hardware && event->type == EVENT_SYSTEM && event->scope == SCOPE_THREAD &&
               event->pass == PASS_COUNTING;
    if (!is_socket_event(event))
        return survey->available[index];
    char *obstacle = socket_event_obstacle(event);
    const bool is_countable = !obstacle;
    free(obstacle);
    return is_countable;
}

static void write_model_events(const struct setup *setup, bool hardware, FILE *file)
{
    struct survey survey;
    survey_open(&survey, setup->model, setup->target);
    if (hardware)
        survey_take(&survey);
    for (uint32_t i = 0; i < setup->model->event_count; i++)
        if (is_listed(&survey, i, hardware))
            fprintf(file, "  %-30s %s\n", setup->model->events[i].name,
                    setup->model->events[i].about);
    survey_close(&survey);
}

void listing_write_events(const struct setup *setup, FILE *file)
{
    fprintf(file, "CPU: %s\n", setup->machine.cpu_model);
    write_counters(setup, file);
    fputs("\nAlways counted:\n", file);
    write_model_events(setup, false, file);
    if (!setup->no_counters) {
        fputs("\nThe model's events; -e also takes raw codes, such as r11:\n", file);
        write_model_events(setup, true, file);
    }
    if (setup->no_perf)
        return;
    fputs("\nThe kernel's generic events, for -e:\n", file);
    for (const struct counter *counter = perf_names; counter->name; counter++)
        if (can_count(setup, counter))
            fprintf(file, "  %s\n", counter->name);
}
