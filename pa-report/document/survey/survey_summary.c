/* A survey's first sheet: the busiest subject, all of them side by side, and what was read. */
#include <math.h>

#include "core/model/formula.h"
#include "core/util/text.h"
#include "pa-report/analyse/judge/absence.h"
#include "pa-report/document/run/hot_spot_sheets.h"
#include "pa-report/document/survey/survey.h"

enum { MOST_WARNINGS = 6, MOST_HOT_FUNCTIONS = 5 };

static const struct subject *find_busiest(const struct composer *composer,
                                          const struct subjects *subjects)
{
    const double *work = analysis_metric(composer->analysis, composer->model->roles.work)->numbers;
    const struct subject *busiest = subjects->items;
    for (size_t i = 1; i < subjects->count; i++)
        if (!subjects->items[i].is_sum && work[subjects->items[i].row] > work[busiest->row])
            busiest = &subjects->items[i];
    return busiest;
}

/* A class can change through the day, which the whole time's hides. */
static void add_class(const struct composer *composer, const struct subject *subject,
                      uint32_t index, struct text *lead)
{
    const struct metric *metric = &composer->model->metrics[index];
    AUTO(text_free) struct text tally = {0};
    size_t kinds = 0;
    for (size_t value = 0; value < metric->class_count; value++) {
        size_t count = 0;
        for (size_t i = 0; i < subject->interval_count; i++)
            count +=
                analysis_value(composer->analysis, index, subject->intervals[i]) == (double)value;
        if (count)
            text_add(&tally, "%s%s in %zu", kinds++ ? ", " : "", metric->classes[value], count);
    }
    text_add(lead, " Its %s is %s", metric->title, metric_text(composer, index, subject->row));
    if (kinds > 1)
        text_add(lead, " over the whole time; by interval it is %s", tally.data);
    text_add(lead, ".");
}

static void add_headline(const struct composer *composer, const struct subjects *subjects,
                         const struct metric_list *headline, struct sheet *sheet)
{
    const struct subject *subject = find_busiest(composer, subjects);
    size_t count = 0;
    struct text lead = {0};
    text_add(&lead, "%s%s", subject->name, subjects->count > 1 ? " does the most work, and" : "");
    text_add(&lead, " has the figures below.");
    for (size_t i = 0; i < headline->count && count < MOST_TILES; i++) {
        const uint32_t metric = headline->metrics[i];
        if (isnan(analysis_value(composer->analysis, metric, subject->row)))
            continue;
        count++;
        if (composer->model->metrics[metric].classes)
            add_class(composer, subject, metric, &lead);
    }
    const char *text = arena_adopt(composer->arena, text_take(&lead));
    sheet_add_text(sheet, BLOCK_LEAD,
                   count ? text
                         : "These counters give none of the main figures; Quality says why.");
    add_tiles(composer, sheet, headline, subject->row, BASIS_SIMULATED);
}

/* Such as "rni_factor=2.9, tlb_factor=1". */
static const char *describe_parameters(const struct composer *composer)
{
    const bool *used = shown_parameters(composer);
    struct text text = {0};
    for (size_t i = 0; i < composer->model->parameter_count; i++) {
        const struct parameter *parameter = &composer->model->parameters[i];
        if (used[i] && parameter->has_value &&
            composer->analysis->parameter_sources[i] != FROM_INPUT)
            text_add(&text, "%s%s=%g", text.length ? ", " : "", parameter->name, parameter->value);
    }
    return arena_adopt(composer->arena, text_take(&text));
}

static void add_facts(const struct composer *composer, struct sheet *sheet)
{
    const struct run_info *facts = &composer->joined->passes[0].recordings[0]->facts;
    struct table *table =
        document_new_titled_table(composer->document, WORDS("Item", "This report"));
    for (uint32_t i = 0; i < facts->keys.count; i++)
        table_add_texts(table, WORDS(facts->keys.items[i], facts->values[i]));
    sheet_add_headed_table(sheet, "What was read", table);
}

/* Those that make the figures partial, or else the others. */
static void add_warnings(const struct composer *composer, struct sheet *sheet, bool partial)
{
    const struct run *run = composer->analysis->run;
    size_t count = 0;
    for (size_t i = 0; i < run->note_count; i++) {
        const struct note *note = &run->notes[i];
        if (note->kind != NOTE_WARNING || note->is_partial != partial || ++count > MOST_WARNINGS)
            continue;
        if (count == 1 && !partial)
            sheet_add_text(sheet, BLOCK_HEADING, "How far to trust it");
        sheet_add_text(sheet, BLOCK_WARNING,
                       partial ? arena_format(composer->arena, "Partial: %s.", note->text)
                               : as_sentence(composer, note->text));
    }
    if (count > MOST_WARNINGS)
        sheet_add_format(composer->arena, sheet, BLOCK_TEXT,
                         "The Quality sheet has %zu more warnings.", count - MOST_WARNINGS);
}

static void add_overview(const struct composer *composer, const struct subjects *subjects,
                         const struct sheet_plan *plan, struct sheet *sheet)
{
    enum { ALWAYS_SHOWN = 5 };
    struct table *table = survey_overview(composer, subjects, plan->region_columns);
    if (!table)
        return;
    for (size_t i = table->key_columns + ALWAYS_SHOWN; i < table->column_count; i++)
        table->columns[i].optional = true;
    sheet_add_headed_table(sheet, "Over the whole time", table);
}

void compose_survey_summary(struct composer *composer, const struct sheet_plan *plan,
                            struct sheet *sheet)
{
    const struct subjects subjects = survey_subjects(composer);
    const char *parameters = describe_parameters(composer);
    const char *started = composer->joined->passes[0].recordings[0]->started;
    sheet->title = composer->analysis->run->label;
    sheet->subtitle = arena_format(composer->arena, "%s%s%s", composer->model->title,
                                   *started ? "; from " : "", started);
    add_warnings(composer, sheet, true);
    add_headline(composer, &subjects, &plan->headline, sheet);
    add_overview(composer, &subjects, plan, sheet);
    if (*parameters)
        sheet_add_format(composer->arena, sheet, BLOCK_TEXT, "Factors, which --set changes: %s.",
                         parameters);
    if (!composer->budget->has_one_sheet)
        add_warnings(composer, sheet, false);
    add_survey_charts(composer, &subjects, plan, sheet);
    add_hottest(composer, sheet, 0, SPOT_FUNCTION, MOST_HOT_FUNCTIONS);
    if (!composer->budget->has_one_sheet)
        add_facts(composer, sheet);
}
