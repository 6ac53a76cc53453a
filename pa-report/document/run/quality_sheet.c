/* How far the figures can be trusted: passes, drift, residuals, and what is n/a and why. */
#include <math.h>

#include "core/util/number.h"
#include "core/util/text.h"
#include "pa-report/analyse/judge/absence.h"
#include "pa-report/analyse/judge/pass_checks.h"
#include "pa-report/analyse/judge/quality.h"
#include "pa-report/analyse/judge/rerun_advice.h"
#include "pa-report/document/run/events_to_add.h"
#include "pa-report/document/run/sheets.h"

enum { MOST_PASS_TABLES = 3, MOST_LISTED = 50, NAMES_PER_ROW = 16 };

static void add_notes(const struct composer *composer, struct sheet *sheet)
{
    const struct run *run = composer->analysis->run;
    const size_t blocks_before = sheet->block_count;
    for (size_t i = 0; i < run->note_count; i++)
        if (run->notes[i].kind == NOTE_WARNING)
            sheet_add_text(sheet, BLOCK_WARNING, as_sentence(composer, run->notes[i].text));
    if (sheet->block_count == blocks_before && composer->template->is_survey)
        sheet_add_text(sheet, BLOCK_LEAD, "No warnings.");
    else if (sheet->block_count == blocks_before)
        sheet_add_text(sheet, BLOCK_LEAD,
                       !is_one_run(composer->joined) && composer->joined->pass_count > 1 &&
                               composer->joined->passes[1].kind == PASS_COUNTING
                           ? "No warnings: the passes agree, and the first was not cold."
                           : "No warnings. With one timed run the noise between runs is unknown; "
                             "pa-collect --repeat measures it.");
    for (size_t i = 0; i < run->note_count; i++)
        if (run->notes[i].kind == NOTE_REMARK)
            sheet_add_text(sheet, BLOCK_TEXT, as_sentence(composer, run->notes[i].text));
    if (*composer->model->verified)
        sheet_add_format(composer->arena, sheet, BLOCK_TEXT, "Model %s: %s", composer->model->name,
                         composer->model->verified);
}

/* The columns that a region's table of passes has. */
struct pass_columns {
    bool drift, clock, work, coverage;
};

/* Of one run, the whole region's; else its least covered thread's. */
static double pass_coverage(const struct composer *composer, const struct pass *pass,
                            uint32_t region)
{
    const size_t first = composer->analysis->job_rows[region];
    return pass->cycle_shares
               ? 100.0 * pass->coverage[first]
               : quality_lowest_coverage(composer->joined, pass, first,
                                         analysis_region_end(composer->analysis, region));
}

static void add_pass_row(const struct composer *composer, struct table *table,
                         struct pass_columns has, uint32_t region, size_t p)
{
    const struct pass_figures *figures = pass_checks_figures(composer->analysis, region);
    const struct pass *pass = &composer->joined->passes[p];
    struct cell *cell = table_add_row(table, WEIGHT_PLAIN);
    const bool has_time =
        pass->kind == composer->joined->passes[0].kind && !(p && pass->cycle_shares);
    *cell++ =
        text_cell(pass->kind == PASS_COUNTING ? pass->name
                                              : arena_format(composer->arena, "%s (%s)", pass->name,
                                                             pass_kind_names[pass->kind]));
    *cell++ =
        has_time ? number_cell(figures[p].time, decimals_for(figures[0].time / 10)) : text_cell("");
    if (has.drift)
        *cell++ = p && has_time ? number_cell(percent_change(figures[p].time, figures[0].time), 1)
                                : text_cell("");
    if (has.clock)
        *cell++ = has_time ? number_cell(figures[p].clock, 3) : text_cell("");
    if (has.work)
        *cell++ = isnan(figures[p].work) ? text_cell("") : number_cell(figures[p].work, 0);
    if (has.coverage)
        *cell++ = number_cell(pass_coverage(composer, pass, region), 1);
    *cell++ = text_cell(pass->recordings[0]->started);
    *cell = text_cell(base_name(pass->recordings[0]->path));
}

static void add_passes(const struct composer *composer, struct sheet *sheet, uint32_t region)
{
    const struct model_roles *roles = &composer->model->roles;
    const struct pass_figures *figures = pass_checks_figures(composer->analysis, region);
    struct pass_columns has = {.drift = !is_one_run(composer->joined)};
    for (size_t p = 0; p < composer->joined->pass_count; p++) {
        has.clock |= !isnan(figures[p].clock) && !composer->analysis->run->no_counters;
        has.work |= !isnan(figures[p].work);
        has.coverage |= pass_coverage(composer, &composer->joined->passes[p], region) < 100;
    }
    struct table *table = document_new_titled_table(composer->document, WORDS("Pass"));
    add_metric_column(composer, table, roles->time);
    if (has.drift)
        table_add_column(table, "Drift", "% of the first");
    if (has.clock)
        add_metric_column(composer, table, roles->clock);
    if (has.work)
        add_metric_column(composer, table, roles->work);
    if (has.coverage)
        table_add_column(table, has.drift ? "Least coverage" : "Coverage", "% of time");
    table_add_titles(table, WORDS("Started", "File"));
    for (size_t p = 0; p < composer->joined->pass_count; p++)
        add_pass_row(composer, table, has, region, p);
    sheet_add_headed_table(
        sheet, arena_format(composer->arena, "Passes: region %s", region_name(composer, region)),
        table);
}

static void add_missing_passes(const struct composer *composer, struct sheet *sheet)
{
    struct table *table = document_new_titled_table(composer->document, WORDS("Pass", "Would add"));
    for (size_t i = 0; i < composer->joined->missing_pass_count; i++) {
        const struct event_set *pass = &composer->joined->missing_passes[i];
        table_add_texts(
            table, WORDS(pass->name,
                         arena_adopt(composer->arena,
                                     absence_pass_would_add(composer->analysis, pass, SIZE_MAX))));
    }
    sheet_add_headed_table(sheet, "Missing passes", table);
}

static void add_residuals(const struct composer *composer, struct sheet *sheet)
{
    const struct model *model = composer->model;
    struct table *table =
        document_new_titled_table(composer->document, WORDS("Region", "Residual", "Worst thread"));
    table_add_column(table, "Of its total", "%");
    table_add_column(table, "Meaning", "");
    for (size_t i = 0; i < composer->region_count && table->row_count < MOST_LISTED; i++) {
        for (size_t t = 0; t < model->tree_count; t++) {
            const struct residual worst =
                quality_worst_residual(composer->analysis, &model->trees[t], composer->regions[i]);
            if (isnan(worst.percent))
                continue;
            struct cell *cells = table_add_texts(
                table, WORDS(region_name(composer, composer->regions[i]),
                             model->metrics[model->trees[t].residual].title,
                             worst.percent > 0 ? describe_row(composer, worst.row) : "none"));
            cells[3] = number_cell(worst.percent, 3);
            cells[4] = text_cell(model->metrics[model->trees[t].residual].about);
        }
    }
    sheet_add_headed_table(sheet, "Residuals", table);
}

static void add_absent_threads(const struct composer *composer, struct sheet *sheet)
{
    struct table *table = document_new_titled_table(
        composer->document, WORDS("Region", "Thread", "Missing from passes"));
    size_t total = 0;
    for (size_t row = 0; row < composer->joined->whole_row_count; row++) {
        if (composer->joined->rows[row].kind != ROW_THREAD || !composer->selected[row])
            continue;
        AUTO_FREE char *passes = quality_passes_lacking(composer->joined, row);
        if (*passes && ++total <= MOST_LISTED)
            table_add_texts(table, WORDS(region_name(composer, composer->joined->rows[row].region),
                                         describe_row(composer, row),
                                         arena_format(composer->arena, "%s", passes)));
    }
    sheet_add_headed_table(sheet,
                           total > MOST_LISTED
                               ? arena_format(composer->arena,
                                              "Threads that some passes lack: the first %d of %zu",
                                              MOST_LISTED, total)
                               : "Threads that some passes lack",
                           table);
}

/* Lists the metrics whose item in `reasons` is `wanted`. */
static void add_reason_rows(const struct composer *composer, struct table *table,
                            const char *reason, const uint32_t *reasons, uint32_t wanted)
{
    struct text names = {0};
    AUTO(names_free) struct names listed = {0};
    size_t count = 0;
    for (size_t i = 0; i <= composer->model->metric_count; i++) {
        const bool last = i == composer->model->metric_count;
        const uint32_t old_count = listed.count;
        if (!last && reasons[i] == wanted &&
            names_add(&listed, composer->model->metrics[i].title) == old_count) {
            text_add_item(&names, "; ", composer->model->metrics[i].title);
            count++;
        }
        if (names.length && (last || count == NAMES_PER_ROW)) {
            table_add_texts(table, WORDS(arena_adopt(composer->arena, text_take(&names)),
                                         arena_format(composer->arena, "%s", reason)));
            reason = "The same.";
            count = 0;
        }
    }
}

static void add_absences(const struct composer *composer, struct sheet *sheet, bool throughout)
{
    const struct model *model = composer->model;
    AUTO(names_free) struct names known = {0};
    AUTO_FREE uint32_t *reasons = allocate(model->metric_count, sizeof *reasons);
    for (uint32_t i = 0; i < model->metric_count; i++) {
        const struct metric *metric = &model->metrics[i];
        const bool is_wanted = !composer->template->is_survey || composer->template->is_shown[i];
        AUTO_FREE char *reason = !is_wanted || metric->internal || metric->share_of != NO_INDEX ||
                                         metric->is_rest ||
                                         absence_has_values(composer->analysis, i) == throughout
                                     ? NULL
                                     : absence_reason(composer->analysis, i);
        reasons[i] = reason ? names_add(&known, reason) : NO_INDEX;
    }
    struct table *table = document_new_titled_table(composer->document, WORDS("Metrics", "Why"));
    for (uint32_t i = 0; i < known.count; i++)
        add_reason_rows(composer, table, known.items[i], reasons, i);
    sheet_add_headed_table(
        sheet, throughout ? "n/a throughout, and left out of the sheets" : "n/a on some rows",
        table);
}

static void add_parameters(const struct composer *composer, struct sheet *sheet)
{
    struct table *table = document_new_titled_table(
        composer->document, WORDS("Parameter", "Value", "Unit", "From", "Meaning"));
    const bool *used = composer->template->is_survey ? shown_parameters(composer) : NULL;
    for (size_t i = 0; i < composer->model->parameter_count; i++) {
        if (used && !used[i])
            continue;
        const struct parameter *parameter = &composer->model->parameters[i];
        struct cell *cells = table_add_texts(table, WORDS(parameter->name));
        cells[1] = parameter->has_value
                       ? number_cell(parameter->value, parameter->value == floor(parameter->value)
                                                           ? 0
                                                           : decimals_for(parameter->value / 10))
                       : text_cell("");
        cells[2] = text_cell(parameter->unit);
        cells[3] = text_cell(
            parameter->has_value
                ? WORDS("model", "input", "--set")[composer->analysis->parameter_sources[i]]
                : "not set");
        cells[4] = text_cell(parameter->about);
    }
    sheet_add_headed_table(sheet, "Parameters, which --set NAME=VALUE changes", table);
}

static void add_details(const struct composer *composer, struct sheet *sheet)
{
    struct table *table =
        document_new_titled_table(composer->document, WORDS("Item", "Value", "Note"));
    for (size_t p = 0; p < composer->joined->pass_count; p++) {
        const struct run_info *details = &composer->joined->passes[p].recordings[0]->details;
        for (uint32_t i = 0; i < details->keys.count; i++) {
            struct cell *cells = table_add_row(table, WEIGHT_PLAIN);
            double number;
            cells[0] = text_cell(details->keys.items[i]);
            cells[1] = parse_real(details->values[i], &number)
                           ? number_cell(number, number == floor(number) ? 0 : 2)
                           : text_cell(details->values[i]);
            cells[2] = text_cell(i == 0 ? "docs/run-folder.md explains these keys." : "");
        }
    }
    sheet_add_headed_table(sheet, "Sampling, lost samples and calibration", table);
}

void compose_quality_sheet(struct composer *composer, const struct sheet_plan *plan,
                           struct sheet *sheet)
{
    (void)plan;
    const bool has_passes = !composer->template->is_survey || composer->joined->pass_count > 1;
    sheet->subtitle =
        !has_passes ? "What is wrong with the counts, and what they cannot give."
        : is_one_run(composer->joined)
            ? "The counting and sampling passes all come from one run of the program."
            : "Each pass is another run of the program. Time comes from the first, and "
              "drift is another pass's time against it.";
    add_notes(composer, sheet);
    add_missing_passes(composer, sheet);
    events_to_add_blocks(composer, sheet);
    for (size_t i = 0; has_passes && i < composer->region_count && i < MOST_PASS_TABLES; i++)
        add_passes(composer, sheet, composer->regions[i]);
    add_details(composer, sheet);
    add_residuals(composer, sheet);
    add_absent_threads(composer, sheet);
    add_absences(composer, sheet, true);
    add_absences(composer, sheet, false);
    add_parameters(composer, sheet);
}
