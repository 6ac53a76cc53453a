#include "pa-report/analyse/judge/analysis.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/heap.h"
#include "core/util/number.h"
#include "core/util/order.h"
#include "core/util/text.h"
#include "pa-report/analyse/evaluate/rotation.h"
#include "pa-report/analyse/join/exclusive.h"
#include "pa-report/analyse/judge/impossible_counts.h"
#include "pa-report/analyse/judge/other_work.h"
#include "pa-report/analyse/judge/pass_checks.h"
#include "pa-report/analyse/judge/quality.h"
#include "pa-report/analyse/judge/stand_ins.h"

static void set_parameter(struct analysis *analysis, uint32_t index, double value,
                          enum parameter_source source)
{
    analysis->model->parameters[index].value = value;
    analysis->model->parameters[index].has_value = true;
    analysis->parameter_sources[index] = source;
}

/* What the source can see reaches the formulas as these parameters of base.yaml. */
static void apply_source(struct analysis *analysis, const struct count_source *source)
{
    const struct {
        const char *name;
        bool is_stated;
        bool value;
    } views[] = {
        {"kernel_counted", source->kernel != KERNEL_UNSTATED, source->kernel == KERNEL_COUNTED},
        {"kernel_unseen", source->is_kernel_unseen, true},
        {"spinning_unseen", source->is_general_tool, true},
        {"imported", source->is_general_tool, true},
        {"idle_counted", source->counts_idle, true}};
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        const uint32_t index = model_find_parameter(analysis->model, views[i].name);
        if (views[i].is_stated && index != NO_INDEX)
            set_parameter(analysis, index, views[i].value, FROM_INPUT);
    }
}

static bool apply_stated_parameters(struct analysis *analysis, const struct recording *recording,
                                    struct error *error)
{
    const struct run_info *stated = &recording->parameters;
    apply_source(analysis, &recording->source);
    for (uint32_t i = 0; i < stated->keys.count; i++) {
        const uint32_t index = model_find_parameter(analysis->model, stated->keys.items[i]);
        double value;
        if (!parse_saved_real(stated->values[i], &value))
            return FAIL(
                error,
                "%s:1: this pass's parameter %s is '%s', not a number; restore the original files",
                recording->path, stated->keys.items[i], stated->values[i]);
        if (index != NO_INDEX)
            set_parameter(analysis, index, value, FROM_INPUT);
    }
    return true;
}

/* Where passes or ranks disagree, the first wins. */
static bool apply_input_parameters(struct analysis *analysis, struct error *error)
{
    for (size_t p = analysis->joined.pass_count; p-- > 0;)
        for (size_t r = analysis->joined.passes[p].recording_count; r-- > 0;)
            if (!apply_stated_parameters(analysis, analysis->joined.passes[p].recordings[r], error))
                return false;
    return true;
}

static bool no_such_parameter(const struct model *model, const char *name, struct error *error)
{
    AUTO(text_free) struct text names = {0};
    struct suggestion suggestion = {.word = name};
    text_add_bytes(&names, "", 0);
    for (size_t i = 0; i < model->parameter_count; i++) {
        text_add_item(&names, ", ", model->parameters[i].name);
        suggestion_consider(&suggestion, model->parameters[i].name);
    }
    error_set(error, "--set %s: the parameters of model '%s' are %s", name, model->name,
              names.data);
    return suggestion_append(&suggestion, error);
}

static bool apply_setting(struct analysis *analysis, const char *setting, struct error *error)
{
    const char *equals = strchr(setting, '=');
    double value;
    if (!equals || !parse_real(equals + 1, &value) || value < 0)
        return FAIL(error, "--set %s: write NAME=VALUE, with a number such as 2.5", setting);
    const char *name =
        arena_format(&analysis->run->arena, "%.*s", (int)(equals - setting), setting);
    const uint32_t index = model_find_parameter(analysis->model, name);
    if (index == NO_INDEX)
        return no_such_parameter(analysis->model, name, error);
    set_parameter(analysis, index, value, FROM_SETTING);
    return true;
}

struct timed_region {
    double time;
    uint32_t region;
};

static int longest_first(const void *left, const void *right)
{
    const struct timed_region *a = left;
    const struct timed_region *b = right;
    return a->time != b->time ? COMPARE(b->time, a->time) : COMPARE(a->region, b->region);
}

static void index_regions(struct analysis *analysis)
{
    const struct joined *joined = &analysis->joined;
    const uint32_t count = joined->regions.count;
    const struct values *times = analysis_metric(analysis, analysis->model->roles.time);
    AUTO_FREE struct timed_region *timed = allocate(count, sizeof *timed);
    analysis->job_rows = allocate(count, sizeof *analysis->job_rows);
    analysis->regions_by_time = allocate(count, sizeof *analysis->regions_by_time);
    for (uint32_t row = 0; row < joined->whole_row_count; row++) {
        const uint32_t region = joined->rows[row].region;
        if (joined->rows[row].kind == ROW_JOB) {
            analysis->job_rows[region] = row;
            timed[region] = (struct timed_region){times->numbers[row], region};
        }
    }
    qsort(timed, count, sizeof *timed, longest_first);
    for (uint32_t i = 0; i < count; i++)
        analysis->regions_by_time[i] = timed[i].region;
}

static bool *find_unsupported_events(const struct analysis *analysis)
{
    const struct run *run = analysis->run;
    const bool *counted = evaluation_counted_events(analysis->evaluation);
    bool *unsupported = allocate(analysis->model->event_count, sizeof *unsupported);
    for (size_t r = 0; r < run->recording_count; r++) {
        for (size_t i = 0; i < run->recordings[r]->column_count; i++) {
            const struct count_column *column = &run->recordings[r]->columns[i];
            const uint32_t event =
                column->unsupported ? model_find_event(analysis->model, column->event) : NO_INDEX;
            if (event != NO_INDEX)
                unsupported[event] = !counted[event];
        }
    }
    return unsupported;
}

enum analysis_result analysis_make(struct analysis *analysis, struct run *run,
                                   const struct rulebook *rulebook,
                                   const struct analysis_request *request, struct error *error)
{
    *analysis = (struct analysis){
        .run = run, .is_exclusive = request->exclusive, .model = model_for_run(rulebook->model)};
    const struct model *model = analysis->model;
    other_work_mark(run);
    if ((request->exclusive && !exclusive_apply(run, error)) ||
        !passes_arrange(&analysis->joined, run, model, error) ||
        !join_rows(&analysis->joined, run, model, error))
        return ANALYSIS_FAILED;
    rotation_prepare(&analysis->joined, model);
    heap_reuse_large_blocks();
    analysis->parameter_sources = allocate(model->parameter_count, sizeof(enum parameter_source));
    if (!apply_input_parameters(analysis, error))
        return ANALYSIS_FAILED;
    for (size_t i = 0; i < request->setting_count; i++)
        if (!apply_setting(analysis, request->settings[i], error))
            return ANALYSIS_BAD_SETTING;

    quality_drop_dead_counters(analysis);
    impossible_counts_mark(analysis);
    stand_ins_apply(analysis);
    analysis->evaluation = evaluation_new(&analysis->joined, model, ALL_PASSES);
    analysis->unsupported_events = find_unsupported_events(analysis);
    evaluation_work_ahead(analysis->evaluation);
    index_regions(analysis);
    struct pass_checks *checks = pass_checks_begin(analysis);
    const bool is_judged = thresholds_apply(&analysis->thresholds, rulebook->thresholds,
                                            &analysis->joined, analysis->evaluation, error);
    if (!pass_checks_end(checks, request->same_job, error) || !is_judged)
        return ANALYSIS_FAILED;
    evaluation_rest(analysis->evaluation);
    quality_add_notes(analysis);
    return ANALYSIS_DONE;
}

void analysis_free(struct analysis *analysis)
{
    thresholds_free(&analysis->thresholds);
    evaluation_free(analysis->evaluation);
    joined_free(&analysis->joined);
    model_free(analysis->model);
    free(analysis->pass_figures);
    free(analysis->unsupported_events);
    free(analysis->job_rows);
    free(analysis->regions_by_time);
    free(analysis->parameter_sources);
    *analysis = (struct analysis){0};
}

const struct values *analysis_metric(const struct analysis *analysis, uint32_t metric)
{
    return evaluate_metric(analysis->evaluation, metric);
}

double analysis_value(const struct analysis *analysis, uint32_t metric, size_t row)
{
    const struct values *values = analysis_metric(analysis, metric);
    return is_present(values->states[row]) ? values->numbers[row] : NAN;
}

size_t analysis_region_end(const struct analysis *analysis, uint32_t region)
{
    return region + 1 < analysis->joined.regions.count ? analysis->job_rows[region + 1]
                                                       : analysis->joined.whole_row_count;
}

size_t analysis_row_end(const struct analysis *analysis, uint32_t row)
{
    const struct joined *joined = &analysis->joined;
    if (joined->rows[row].kind == ROW_JOB)
        return analysis_region_end(analysis, joined->rows[row].region);
    size_t end = row + 1;
    while (joined->rows[row].kind == ROW_PROCESS && end < joined->row_count &&
           joined->rows[end].kind == ROW_THREAD)
        end += joined->rows[end].span;
    return end;
}

/* A region's processes and their threads are in the order of their ranks, after its other rows. */
uint32_t analysis_process_row(const struct analysis *analysis, uint32_t region, uint32_t rank)
{
    const struct row *rows = &analysis->joined.rows[analysis->job_rows[region]];
    const size_t count = analysis_region_end(analysis, region) - analysis->job_rows[region];
    const size_t at = LOWER_BOUND(i, count,
                                  (rows[i].kind != ROW_PROCESS && rows[i].kind != ROW_THREAD) ||
                                      rows[i].process < rank);
    return at < count && rows[at].process == rank ? rows[at].process_row : NO_INDEX;
}

uint32_t analysis_thread_row(const struct analysis *analysis, uint32_t region, uint32_t thread)
{
    if (region == NO_INDEX)
        return NO_INDEX;
    /* A region's thread rows are in the order of their threads, and a thread row follows any other.
     */
    const struct row *rows = analysis->joined.rows;
    size_t low = analysis->job_rows[region];
    size_t high = analysis_region_end(analysis, region);
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        size_t row = middle;
        while (rows[row].kind != ROW_THREAD)
            row++;
        if (rows[row].item == thread)
            return (uint32_t)row;
        if (rows[row].item < thread)
            low = row + 1;
        else
            high = middle;
    }
    return NO_INDEX;
}
