/* The first page of a document of several runs. */
#include <math.h>

#include "core/util/text.h"
#include "pa-report/document/comparison/comparer.h"

enum { FOCUS = 0, MOST_LISTED_REGIONS = 12, MOST_LISTED_RUNS = 60, MOST_WARNINGS = 8 };

/* Those that say that a run is partial lead the page, and the others end it. */
static void add_warnings(const struct comparer *comparer, struct sheet *sheet, bool partial)
{
    size_t count;
    size_t wanted = 0;
    AUTO_FREE struct shared_note *notes = report_set_notes(comparer->set, &count);
    for (size_t i = 0; i < count; i++) {
        const struct note *note = notes[i].note;
        if (note->kind != NOTE_WARNING || note->is_partial != partial || wanted++ >= MOST_WARNINGS)
            continue;
        if (!partial && wanted == 1)
            sheet_add_text(sheet, BLOCK_HEADING, "How far to trust it");
        AUTO_FREE char *runs = shared_note_runs(comparer->set, &notes[i]);
        sheet_add_format(comparer->arena, sheet, BLOCK_WARNING, "%s %s: %s.",
                         partial ? "Partial, in" : "In", runs, note->text);
    }
    if (wanted > MOST_WARNINGS)
        sheet_add_format(comparer->arena, sheet, BLOCK_TEXT,
                         "The runs' own reports have %zu more warnings.", wanted - MOST_WARNINGS);
}

/* The regions that run `own` has and run `other` lacks. */
static void list_unshared(const struct comparer *comparer, size_t own, size_t other,
                          struct text *text)
{
    const struct comparison *comparison = comparer->comparison;
    struct brief_list regions = BRIEF_LIST(", ", MOST_LISTED_REGIONS);
    for (uint32_t region = 0; region < comparison->regions.count; region++)
        if (comparison_has_alone(comparison, region, own, other))
            brief_list_add(&regions, "%s", short_name(comparer, comparison->regions.items[region]));
    AUTO_FREE char *names = brief_list_take(&regions);
    if (regions.count)
        text_add(text, "%sOnly in %s, not in %s: %s.", text->length ? " " : "",
                 short_label(comparer, own), short_label(comparer, other), names);
}

static void add_unshared_regions(const struct comparer *comparer, struct sheet *sheet)
{
    size_t listed = 0;
    for (size_t run = 1; run < comparer->run_count && listed < MOST_LISTED_REGIONS; run++) {
        struct text text = {0};
        list_unshared(comparer, 0, run, &text);
        list_unshared(comparer, run, 0, &text);
        if (!text.length)
            continue;
        if (!listed++)
            sheet_add_text(sheet, BLOCK_HEADING, "Regions on one side only");
        sheet_add_text(sheet, BLOCK_TEXT, arena_adopt(comparer->arena, text.data));
    }
}

static void add_runs(const struct comparer *comparer, struct sheet *sheet)
{
    struct table *table = document_new_titled_table(
        comparer->document, WORDS("Run", "CPU", "Processes", "Passes", "Started", "Input"));
    for (size_t run = 0; run < comparer->run_count && run < MOST_LISTED_RUNS; run++) {
        const struct composer *composer = &comparer->composers[run];
        const struct recording *first = composer->joined->passes[0].recordings[0];
        struct cell *cells = table_add_texts(
            table, WORDS(comparison_label(comparer->comparison, run), describe_cpu(composer)));
        cells[2] = number_cell((double)composer->joined->process_count, 0);
        cells[3] = number_cell((double)composer->joined->pass_count, 0);
        cells[4] = text_cell(first->started);
        cells[5] = text_cell(arena_adopt(comparer->arena, printable_copy(first->path)));
    }
    add_titled_table(comparer, sheet, "What ran", table, comparer->run_count);
}

void compose_comparison_sheet(const struct comparer *comparer, struct sheet *sheet)
{
    const bool has_baseline = comparer->comparison->kind != COMPARISON_SIDE_BY_SIDE;
    sheet->title = !has_baseline ? comparer->document->title
                   : comparer->run_count == 2
                       ? arena_format(comparer->arena, "%s against %s", short_label(comparer, 1),
                                      short_label(comparer, 0))
                       : arena_format(comparer->arena, "%zu runs against %s",
                                      comparer->run_count - 1, short_label(comparer, 0));
    sheet->subtitle = arena_format(
        comparer->arena, "%s%s",
        has_baseline ? arena_format(comparer->arena, "%s is the baseline", short_label(comparer, 0))
                     : arena_format(comparer->arena, "%zu runs", comparer->run_count),
        comparer->set->items[0].template->is_survey ? "" : "; each figure is of a whole job");
    add_warnings(comparer, sheet, true);
    add_comparison_lead(comparer, sheet);
    if (focus_is_shared(comparer))
        add_run_charts(comparer, sheet, FOCUS);
    add_speedups(comparer, sheet);
    add_scaling_chart(comparer, sheet, FOCUS);
    add_explaining_bands(comparer, sheet);
    if (has_baseline)
        add_changed_findings(comparer, sheet);
    if (focus_is_shared(comparer))
        add_changed_code(comparer, sheet, FOCUS);
    add_headline_figures(comparer, sheet);
    if (has_baseline)
        add_unshared_regions(comparer, sheet);
    if (comparer->budget->has_one_sheet)
        return;
    add_warnings(comparer, sheet, false);
    add_runs(comparer, sheet);
    sheet_add_text(
        sheet, BLOCK_TEXT,
        "A pink figure breaches a threshold, or is a slow-down beyond the noise. For one "
        "run in full, report on it alone, or choose it with --run.");
}
