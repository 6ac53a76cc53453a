#include "pa-report/document/compose/compose.h"

#include "core/util/text.h"
#include "pa-report/analyse/judge/absence.h"
#include "pa-report/analyse/judge/rerun_advice.h"
#include "pa-report/document/parts/focus.h"
#include "pa-report/document/run/arrays_sheet.h"
#include "pa-report/document/run/callers_sheet.h"
#include "pa-report/document/run/hot_spot_sheets.h"
#include "pa-report/document/run/loops_sheet.h"
#include "pa-report/document/run/report_sheet.h"
#include "pa-report/document/run/sheets.h"
#include "pa-report/document/survey/survey.h"

/* People mark the regions that they tune, so the longest of those is in focus. */
static void order_regions(struct composer *composer)
{
    const struct analysis *analysis = composer->analysis;
    composer->regions =
        arena_allocate(composer->arena, composer->joined->regions.count, sizeof *composer->regions);
    for (uint32_t i = 0; i < composer->joined->regions.count; i++)
        if (composer->selected[analysis->job_rows[analysis->regions_by_time[i]]])
            composer->regions[composer->region_count++] = analysis->regions_by_time[i];
    const uint32_t longest = composer->regions[0];
    if (composer->region_count > 1 &&
        same_text(composer->joined->regions.items[longest], WHOLE_PROGRAM)) {
        composer->regions[0] = composer->regions[1];
        composer->regions[1] = longest;
    }
}

static bool has_what_it_needs(const struct composer *composer, const struct sheet_plan *plan)
{
    bool has_one = !plan->needs.title;
    for (size_t i = 0; !has_one && i < plan->needs.count; i++)
        has_one = absence_has_values(composer->analysis, plan->needs.metrics[i]);
    return has_one;
}

static bool has_any_value(const struct composer *composer, const struct sheet_plan *plan)
{
    for (size_t s = 0; s < plan->section_count; s++)
        for (size_t i = 0; i < plan->sections[s].count; i++)
            if (absence_has_values(composer->analysis, plan->sections[s].metrics[i]))
                return true;
    return false;
}

static bool has_metrics(const struct composer *composer, const struct sheet_plan *plan)
{
    if (composer->template->is_survey)
        return has_what_it_needs(composer, plan) && survey_sheet_has_content(composer, plan);
    /* The Quality sheet says why, and so does a line in an output that has none. */
    const bool says_why = (composer->budget->has_one_process || plan->is_users) &&
                          !(composer->analysis->run->no_counters && is_one_run(composer->joined));
    if (!says_why && !has_any_value(composer, plan))
        return false;
    size_t intervals = 1;
    if (plan->shows_intervals)
        list_interval_rows(composer, &intervals);
    return intervals && has_what_it_needs(composer, plan);
}

static bool has_samples(const struct composer *composer, const struct sheet_plan *plan)
{
    (void)plan;
    return composer->hot_regions->count > 0;
}

static bool has_waits(const struct composer *composer, const struct sheet_plan *plan)
{
    (void)plan;
    return composer->waits->count > 0;
}

/* The summary has the hottest lines and waits; the views of all ranks add nothing for one. */
enum sheet_use { PRINTED, REFERENCE, APPENDIX };

/* The kinds of sheet of one run, in an order in which each finds the cells that it links to. */
static const struct sheet_maker {
    enum sheet_kind kind;
    enum sheet_use use;
    sheet_test *has_content; /* NULL: always */
    sheet_composer *compose;
    sheet_composer *compose_survey; /* NULL: the same */
} MAKERS[] = {
    {SHEET_METRICS, PRINTED, has_metrics, compose_metrics_sheet, compose_survey_sheet},
    {SHEET_REPORT, REFERENCE, report_sheet_is_wanted, compose_report_sheet, NULL},
    {SHEET_SOURCE, REFERENCE, source_sheet_is_wanted, compose_source_sheet, NULL},
    {SHEET_DISASSEMBLY, APPENDIX, disassembly_sheet_is_wanted, compose_disassembly_sheet, NULL},
    {SHEET_HOT_SPOTS, REFERENCE, has_samples, compose_hot_spots_sheet, NULL},
    {SHEET_LOOPS, REFERENCE, loops_sheet_is_wanted, compose_loops_sheet, NULL},
    {SHEET_ARRAYS, REFERENCE, arrays_sheet_is_wanted, compose_arrays_sheet, NULL},
    {SHEET_CALLERS, REFERENCE, callers_sheet_is_wanted, compose_callers_sheet, NULL},
    {SHEET_ROOFLINE, PRINTED, roofline_is_wanted, compose_roofline_sheet, NULL},
    {SHEET_HEAT_MAP, REFERENCE, heat_map_is_wanted, compose_heat_map_sheet, NULL},
    {SHEET_RANKS, REFERENCE, ranks_sheet_is_wanted, compose_ranks_sheet, NULL},
    {SHEET_WAITS, REFERENCE, has_waits, compose_waits_sheet, NULL},
    {SHEET_SUMMARY, PRINTED, NULL, compose_summary_sheet, compose_survey_summary},
    {SHEET_THRESHOLDS, APPENDIX, NULL, compose_thresholds_sheet, NULL},
    {SHEET_QUALITY, REFERENCE, NULL, compose_quality_sheet, NULL},
    {SHEET_COUNTERS, APPENDIX, NULL, compose_counters_sheet, NULL},
    {SHEET_PRINTED, APPENDIX, printed_sheet_is_wanted, compose_printed_sheet, NULL},
    {SHEET_DEFINITIONS, APPENDIX, NULL, compose_definitions_sheet, NULL},
};

static sheet_composer *composer_for(const struct template *template,
                                    const struct sheet_maker *maker)
{
    return template->is_survey && maker->compose_survey ? maker->compose_survey : maker->compose;
}

/* NULL if the document is not to have the sheet. */
static const struct sheet_maker *maker_if_wanted(const struct composer *composer,
                                                 const struct sheet_plan *plan,
                                                 enum sheet_kind wanted)
{
    if (composer->budget->has_one_sheet && plan->kind != wanted)
        return NULL;
    for (const struct sheet_maker *maker = MAKERS; maker < MAKERS + COUNT_OF(MAKERS); maker++)
        if (maker->kind == plan->kind)
            return !maker->has_content || maker->has_content(composer, plan) ? maker : NULL;
    return NULL;
}

/* The Summary leads with the region in focus, so a picker needs one for each. Each takes a pass
 * over all rows, so a large job has fewer. */
static void compose_summaries(const struct composer *composer, const struct sheet_plan *plan,
                              struct sheet *sheet)
{
    enum { MOST_REGIONS = 12, MOST_ROWS = 50000 };
    const size_t count = composer->region_count;
    const size_t rows = composer->joined->row_count;
    for (size_t r = 0; r < count && r < MOST_REGIONS && r * rows < MOST_ROWS; r++) {
        struct composer focused = *composer;
        const size_t first = sheet->block_count;
        focused.regions = arena_allocate(composer->arena, count, sizeof *focused.regions);
        for (size_t i = 0; i < count; i++)
            focused.regions[i] = composer->regions[i == 0 ? r : i <= r ? i - 1 : i];
        compose_summary_sheet(&focused, plan, sheet);
        sheet_set_region(sheet, first, region_name(composer, focused.regions[0]));
    }
}

static void compose_run(struct document *document, const struct report *report,
                        const struct budget *budget, enum sheet_kind wanted)
{
    const struct analysis *analysis = report->analysis;
    const struct template *template = report->template;
    struct composer composer = composer_of(document, report, budget);
    composer.placements =
        arena_allocate(&document->arena, analysis->model->metric_count, sizeof(struct placement));
    document->title = analysis->run->label;
    document->sheets =
        arena_allocate(&document->arena, template->sheet_count, sizeof *document->sheets);
    order_regions(&composer);
    AUTO(focus_free) struct focus focus = {0};
    if (budget->has_one_process && !template->is_survey)
        narrow_to_focus(&composer, &focus);
    choose_shown_rows(&composer);

    const struct sheet_plan **plans =
        arena_allocate(&document->arena, template->sheet_count, sizeof(struct sheet_plan *));
    for (size_t i = 0; i < template->sheet_count; i++) {
        const struct sheet_plan *plan = &template->sheets[i];
        const struct sheet_maker *maker = maker_if_wanted(&composer, plan, wanted);
        if (maker) {
            plans[document->sheet_count] = plan;
            document->sheets[document->sheet_count++] =
                (struct sheet){.name = plan->name,
                               .title = plan->name,
                               .subtitle = plan->about,
                               .is_reference = maker->use != PRINTED,
                               .is_appendix = maker->use == APPENDIX};
        }
    }
    for (size_t c = 0; c < COUNT_OF(MAKERS); c++)
        for (size_t i = 0; i < document->sheet_count; i++)
            if (plans[i]->kind == MAKERS[c].kind) {
                evaluation_rest(analysis->evaluation);
                sheet_composer *compose = composer_for(template, &MAKERS[c]);
                if (compose == compose_summary_sheet && budget->has_region_picker)
                    compose_summaries(&composer, plans[i], &document->sheets[i]);
                else
                    compose(&composer, plans[i], &document->sheets[i]);
            }
    if (budget->has_place_details)
        add_place_details(&composer);
}

void compose_document(struct document *document, const struct report_set *set,
                      const struct budget *budget, enum sheet_kind wanted)
{
    if (set->comparison)
        compose_comparison(document, set, budget);
    else
        compose_run(document, set->items, budget, wanted);
}
