/* The first sheet: the answer, the chart, the breaches, and what ran where. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"
#include "pa-report/analyse/evaluate/rotation.h"
#include "pa-report/analyse/judge/absence.h"
#include "pa-report/analyse/judge/rerun_advice.h"
#include "pa-report/document/run/hot_spot_sheets.h"
#include "pa-report/document/run/loops_sheet.h"
#include "pa-report/document/run/timeline_chart.h"

enum { MOST_WARNINGS = 4, MOST_LEADING_WARNINGS = 2, MOST_NODES = 4, MOST_HOT_SPOTS = 5 };

static const char *describe_size(const struct composer *composer)
{
    const struct joined *joined = composer->joined;
    size_t threads = 0;
    for (size_t i = 0; i < joined->thread_count; i++)
        threads +=
            joined->threads[i].role != ROLE_HELPER && joined->threads[i].kind != THREAD_UNNAMED;
    const enum thread_kind kind = joined->thread_count ? joined->threads[0].kind : THREAD_UNNAMED;
    const char *size = kind == THREAD_UNNAMED
                           ? "threads counted together"
                           : arena_format(composer->arena, "%zu %s%s", threads,
                                          thread_kind_names[kind], threads == 1 ? "" : "s");
    if (joined->process_count == 1)
        return size;
    return arena_format(composer->arena, "%zu processes, %s", joined->process_count, size);
}

static const char *describe_passes(const struct composer *composer)
{
    const struct joined *joined = composer->joined;
    const size_t passes = joined->pass_count;
    if (is_one_run(joined))
        return joined->passes[passes - 1].kind == PASS_EXACT ? "one run and an exact pass"
                                                             : "one run";
    return arena_format(composer->arena, "%zu pass%s", passes, passes == 1 ? "" : "es");
}

static void add_scaling(const struct composer *composer, struct sheet *sheet)
{
    const struct joined *joined = composer->joined;
    const uint32_t row = total_row(composer, composer->regions[0]);
    if (joined->rotation.group_count < 2 || joined->rotation.is_short[row])
        return;
    sheet_add_format(composer->arena, sheet, BLOCK_TEXT,
                     "Counts are scaled: %zu groups of counters took turns, with a "
                     "coverage of %.0f%% and an error of about %.0f%%.",
                     joined->rotation.group_count, 100 * rotation_coverage(joined, row),
                     ceil(100.0 * joined->rotation.errors[row]));
}

static size_t count_notes(const struct run *run, enum note_kind kind)
{
    size_t count = 0;
    for (size_t i = 0; i < run->note_count; i++)
        count += run->notes[i].kind == kind;
    return count;
}

/* The warnings that the run is partial stand above all else. */
static bool leads(const struct run *run, size_t note)
{
    size_t earlier = 0;
    for (size_t i = 0; i < note; i++)
        earlier += run->notes[i].is_partial;
    return run->notes[note].is_partial && earlier < MOST_LEADING_WARNINGS;
}

static size_t count_later_warnings(const struct run *run)
{
    size_t count = 0;
    size_t partial = 0;
    for (size_t i = 0; i < run->note_count; i++) {
        const bool is_first = run->notes[i].is_partial && partial++ < MOST_LEADING_WARNINGS;
        count += run->notes[i].kind == NOTE_WARNING && !is_first;
    }
    return count;
}

static void add_warnings(const struct composer *composer, struct sheet *sheet)
{
    const struct run *run = composer->analysis->run;
    const struct joined *joined = composer->joined;
    const size_t warnings = count_later_warnings(run);
    const size_t advice = is_one_run(joined) ? count_notes(run, NOTE_ADVICE) : 0;
    if (!warnings && !joined->missing_pass_count && !run->no_counters && !advice)
        return;
    sheet_add_text(sheet, BLOCK_HEADING, "How far to trust it");
    for (size_t i = 0, shown = 0; i < run->note_count && shown < MOST_WARNINGS; i++) {
        if (run->notes[i].kind == NOTE_WARNING && !leads(run, i)) {
            sheet_add_text(sheet, BLOCK_WARNING, as_sentence(composer, run->notes[i].text));
            shown++;
        }
    }
    if (warnings > MOST_WARNINGS)
        sheet_add_format(composer->arena, sheet, BLOCK_TEXT,
                         "The Quality sheet has %zu more warnings.", warnings - MOST_WARNINGS);
    struct text missing = {0};
    for (size_t i = 0; i < joined->missing_pass_count; i++)
        text_add_item(&missing, ", ", joined->missing_passes[i].name);
    if (missing.length)
        sheet_add_format(composer->arena, sheet, BLOCK_TEXT,
                         "Missing passes: %s. The Quality sheet says what each would add.",
                         missing.data);
    free(missing.data);
    if (run->no_counters)
        sheet_add_format(
            composer->arena, sheet, BLOCK_TEXT,
            "No counter was read: %s. Any bands of user code are estimated from samples.",
            run->no_counters);
    for (size_t i = 0; advice && i < run->note_count; i++)
        if (run->notes[i].kind == NOTE_ADVICE)
            sheet_add_format(composer->arena, sheet, BLOCK_TEXT, "%c%s",
                             toupper((unsigned char)run->notes[i].text[0]), run->notes[i].text + 1);
}

static void add_breaches(const struct composer *composer, const struct breaches *breaches,
                         struct sheet *sheet)
{
    if (!breaches->total)
        return;
    sheet_add_headed_table(sheet, "Threshold breaches", breaches->table);
    if (breaches->total > breaches->table->row_count)
        sheet_add_format(
            composer->arena, sheet, BLOCK_TEXT,
            "%zu more are pink in the workbook's sheets, and flagged in the CSV output.",
            breaches->total - breaches->table->row_count);
}

static void add_regions(const struct composer *composer, const struct metric_list *wanted,
                        struct sheet *sheet)
{
    const struct analysis *analysis = composer->analysis;
    const size_t most = composer->budget->room->regions;
    struct table *table = document_new_table(composer->document);
    uint32_t *metrics = arena_allocate(composer->arena, wanted->count, sizeof *metrics);
    table_add_column(table, "Region", "");
    for (size_t i = 0; i < wanted->count; i++) {
        if (absence_has_values(analysis, wanted->metrics[i])) {
            metrics[table->column_count - 1] = wanted->metrics[i];
            struct column *column = add_metric_column(composer, table, wanted->metrics[i]);
            column->optional = table->column_count > 3;
        }
    }
    const size_t figures_end = table->column_count;
    if (analysis->run->region_places.keys.count)
        table_add_column(table, "Marked at", "")->optional = true;
    for (uint32_t i = 0; i < composer->joined->regions.count && table->row_count < most; i++) {
        const uint32_t region = analysis->regions_by_time[i];
        if (!composer->selected[analysis->job_rows[region]])
            continue;
        struct cell *cells = table_add_texts(table, WORDS(region_name(composer, region)));
        cells[0].link = link_to(composer, composer->model->roles.time, total_row(composer, region));
        for (size_t c = 1; c < figures_end; c++)
            cells[c] = metric_cell(composer, metrics[c - 1], total_row(composer, region), NAN);
        if (table->column_count > figures_end)
            cells[figures_end] = text_cell(base_name(
                run_info_get(&analysis->run->region_places, region_name(composer, region))));
    }
    sheet_add_headed_table(sheet,
                           composer->region_count > most
                               ? arena_format(composer->arena,
                                              "Time by region: the longest %zu of %zu", most,
                                              composer->region_count)
                               : "Time by region",
                           table);
}

static const char *describe_nodes(const struct composer *composer)
{
    AUTO(names_free) struct names nodes = {0};
    struct brief_list list = BRIEF_LIST(", ", MOST_NODES);
    for (size_t i = 0; i < composer->joined->group_count; i++) {
        const char *node = composer->joined->groups[i].node;
        if (*node && names_add(&nodes, node) == list.count)
            brief_list_add(&list, "%s", node);
    }
    return arena_adopt(composer->arena, brief_list_take(&list));
}

static void add_fact(struct table *table, const char *name, const char *value)
{
    if (*value)
        table_add_texts(table, WORDS(name, value));
}

static void add_facts(const struct composer *composer, struct sheet *sheet)
{
    const struct recording *first = composer->joined->passes[0].recordings[0];
    struct table *table = document_new_titled_table(composer->document, WORDS("Item", "This run"));
    for (uint32_t i = 0; i < first->facts.keys.count; i++)
        add_fact(table, first->facts.keys.items[i], first->facts.values[i]);
    add_fact(table, "Started", first->started);
    add_fact(table, "Nodes", describe_nodes(composer));
    add_fact(table, "Size", describe_size(composer));
    add_fact(
        table, "Model",
        arena_format(composer->arena, "%s (%s)", composer->model->title, composer->model->name));
    sheet_add_headed_table(sheet, "What ran, and where", table);
}

void compose_summary_sheet(struct composer *composer, const struct sheet_plan *plan,
                           struct sheet *sheet)
{
    const struct run *run = composer->analysis->run;
    const size_t warnings = count_later_warnings(run);
    const struct budget *budget = composer->budget;
    const struct breaches breaches = compose_breaches(composer);
    sheet->title = run->label;
    sheet->subtitle = arena_format(composer->arena, "%s; %s; %s", describe_cpu(composer),
                                   describe_size(composer), describe_passes(composer));
    if (composer->joined->missing_pass_count)
        sheet->subtitle = arena_format(composer->arena, "%s, and %zu missing", sheet->subtitle,
                                       composer->joined->missing_pass_count);
    if (warnings && !budget->has_one_sheet)
        sheet->subtitle = arena_format(composer->arena, "%s; %zu warning%s below", sheet->subtitle,
                                       warnings, warnings == 1 ? "" : "s");
    for (size_t i = 0, shown = 0; i < run->note_count && shown < MOST_LEADING_WARNINGS; i++) {
        if (run->notes[i].is_partial) {
            sheet_add_format(composer->arena, sheet, BLOCK_WARNING, "Partial: %s.",
                             run->notes[i].text);
            shown++;
        }
    }
    sheet_add_text(sheet, BLOCK_LEAD, compose_lead(composer, plan, &breaches));
    /* A simulation is too rough for a headline. */
    add_tiles(composer, sheet, &plan->headline, total_row(composer, composer->regions[0]),
              BASIS_ESTIMATED);
    add_scaling(composer, sheet);
    add_charts(composer, plan, sheet, composer->regions[0]);
    add_findings(composer, sheet);
    add_hottest(composer, sheet, hot_region_in_focus(composer), SPOT_FUNCTION, MOST_HOT_SPOTS);
    if (!budget->has_one_process ||
        composer->joined->process_count == 1) /* loops are summed over all */
        add_longest_loops(composer, sheet, composer->regions[0], MOST_HOT_SPOTS);
    add_hottest(composer, sheet, hot_region_in_focus(composer), SPOT_LINE, MOST_HOT_SPOTS);
    if (!budget->has_one_sheet)
        add_sample_timeline(composer, sheet, composer->regions[0]);
    add_longest_waits(composer, sheet);
    add_breaches(composer, &breaches, sheet);
    if ((!budget->has_one_sheet && !budget->has_one_process) || composer->region_count > 1)
        add_regions(composer, &plan->region_columns, sheet);
    if (budget->has_one_sheet)
        return;
    add_warnings(composer, sheet);
    if (composer->rows_left_out)
        sheet_add_format(composer->arena, sheet, BLOCK_WARNING,
                         "%zu rows are left out of the sheets, to stay within the budget of %zu. "
                         "They show the longest regions, and of many ranks the slowest, the "
                         "median, the fastest and the outliers; totals still cover everything. "
                         "Choose others with --region and --process; --format csv gives all.",
                         composer->rows_left_out, composer->template->row_budget);
    add_facts(composer, sheet);
}
