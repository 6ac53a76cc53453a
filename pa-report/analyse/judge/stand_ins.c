#include "pa-report/analyse/judge/stand_ins.h"

#include <stdlib.h>

#include "core/util/text.h"

enum { MOST_NAMED = 4 };

static bool uses_printed_figure(const struct model *model, const struct formula *formula,
                                const bool *counted)
{
    AUTO_FREE bool *used = allocate(model->event_count, sizeof *used);
    model_formula_events(model, formula, counted, used);
    for (size_t i = 0; i < model->event_count; i++)
        if (used[i] && starts_with(model->events[i].name, "printed"))
            return true;
    return false;
}

void stand_ins_apply(struct analysis *analysis)
{
    struct model *model = analysis->model;
    struct evaluation *trial = evaluation_new(&analysis->joined, model, ALL_PASSES);
    const bool *counted = evaluation_counted_events(trial);
    AUTO_FREE bool *is_needed = allocate(model->metric_count, sizeof *is_needed);
    struct brief_list printed = BRIEF_LIST("; ", MOST_NAMED);
    for (uint32_t i = 0; i < model->metric_count; i++) {
        const struct metric *metric = &model->metrics[i];
        is_needed[i] = metric->stand_in &&
                       model_formula_events(model, metric->stand_in, counted, NULL) &&
                       !(metric->formula && model_metric_events(model, i, counted, NULL) &&
                         evaluation_summary(trial, i)->has_values);
        if (is_needed[i] && uses_printed_figure(model, metric->stand_in, counted))
            brief_list_add(&printed, "%s", metric->title);
    }
    evaluation_free(trial);
    for (uint32_t i = 0; i < model->metric_count; i++)
        if (is_needed[i])
            model_use_stand_in(model, i);
    AUTO_FREE char *titles = brief_list_take(&printed);
    if (printed.count)
        run_note(analysis->run, NOTE_WARNING,
                 "these are taken from the figures that the tool printed, since the input lacks "
                 "their counts: %s",
                 titles);
}
