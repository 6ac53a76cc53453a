/* The findings that open the Summary. */
#include <math.h>

#include "core/util/text.h"
#include "pa-report/analyse/findings/findings.h"
#include "pa-report/document/run/hot_spot_sheets.h"

enum { MOST_MERGED_NAMED = 4, LONGEST_NAME = 40 };

static const char *figure_text(const struct composer *composer, struct figure figure,
                               const char *unit)
{
    char buffer[CELL_TEXT_SIZE];
    if (same_text(unit, "B") && figure.number >= 1e6)
        return figure_text(composer, (struct figure){figure.number / 1e6, figure.basis, 0}, "MB");
    const bool is_percent = same_text(unit, "%");
    const bool is_count = same_text(unit, "count");
    const struct cell cell =
        number_cell(figure.number, is_percent || is_count ? 0 : decimals_for(fabs(figure.number)));
    return arena_format(composer->arena, "%s%s%s%s", figure.basis > BASIS_MEASURED ? "about " : "",
                        cell_text(&cell, buffer), is_percent || is_count || !*unit ? "" : " ",
                        is_count ? "" : unit);
}

/* It is a bound, so its basis need not be said. */
static const char *stake_text(const struct composer *composer, const struct finding *finding)
{
    const struct model *model = composer->model;
    return figure_text(composer, (struct figure){finding->stake, BASIS_MEASURED, 0},
                       model->metrics[model->roles.time].unit);
}

static bool is_of_program(const struct finding *finding)
{
    return same_text(finding->region, WHOLE_PROGRAM);
}

static const char *place_text(const struct composer *composer, const struct finding *finding)
{
    if (is_of_program(finding))
        return is_system_wide(composer)    ? "all that ran on the counted CPUs"
               : finding->leaves_out_inner ? "the rest of the program"
                                           : "the whole program";
    return arena_format(composer->arena, "region %s%s",
                        shortened(composer, finding->region, LONGEST_NAME),
                        finding->leaves_out_inner ? ", less its inner regions" : "");
}

/* Returns the cells after the label. */
static struct cell *add_row(struct table *card, const char *label, const char *text)
{
    return table_add_texts(card, WORDS(label, text)) + 1;
}

static void add_place(const struct composer *composer, const struct finding *finding,
                      struct table *card)
{
    struct cell *cells = add_row(card, "Where", place_text(composer, finding));
    cells[0].link = link_to(composer, composer->model->roles.time, finding->row);
    const struct spot *spot = &finding->spot;
    if (spot->seconds <= 0)
        return;
    const char *line = describe_spot(composer, SPOT_LINE, spot);
    if (spot->line && *spot->function)
        line = arena_format(composer->arena, "%s in %s", line,
                            shortened(composer, spot->function, LONGEST_NAME));
    if (finding->callee)
        line = arena_format(composer->arena, "%s, which calls %s", line,
                            shortened(composer, finding->callee, LONGEST_NAME));
    if (finding->callee || spot->site == NO_INDEX) {
        cells[1] = text_cell(line);
        cells[1].link = spot->line ? link_to_line(composer, spot->file, spot->line) : NULL;
        return;
    }
    /* A line in a header, such as an intrinsic's, says little without the function that has it. */
    const struct code_map *code = &composer->analysis->run->code;
    const char *outer = code->texts.items[code->sites[spot->site].function];
    if (spot->line && *outer && !same_text(outer, spot->function))
        line = arena_format(composer->arena, "%s, inlined in %s", line,
                            shortened(composer, outer, LONGEST_NAME));
    cells[1] = text_cell(line);
    cells[1].link = link_to_source(composer, spot->site);
}

static void add_evidence(const struct composer *composer, const struct finding *finding,
                         struct table *card)
{
    struct cell *cells = finding->evidence_count ? add_row(card, "Evidence", "") : NULL;
    for (size_t i = 0; i < finding->evidence_count; i++) {
        const struct evidence *evidence = &finding->evidence[i];
        const bool is_metric = evidence->metric != NO_INDEX;
        const char *whole = is_metric ? whole_of(composer, evidence->metric) : NULL;
        cells[i] = text_cell(
            arena_format(composer->arena, "%s %s%s%s", evidence->title,
                         is_metric ? metric_text(composer, evidence->metric, finding->row)
                                   : figure_text(composer, evidence->figure, evidence->unit),
                         whole ? " of " : "", whole ? whole : ""));
        if (is_metric) {
            cells[i].link = link_to(composer, evidence->metric, finding->row);
            cells[i].breached = metric_cell(composer, evidence->metric, finding->row, NAN).breached;
        }
    }
}

static void add_forecast(const struct composer *composer, const struct finding *finding,
                         struct table *card)
{
    /* Counts of whole CPUs last as long as they were asked to, however fast the code is. */
    const struct forecast forecast = finding->forecast;
    if (isnan(forecast.low) || is_system_wide(composer))
        return;
    const int decimals = forecast.high < 1.5 ? 2 : forecast.low < 5 ? 1 : 0;
    const char *range = isnan(forecast.high)
                            ? arena_format(composer->arena, "At least %.*f", decimals, forecast.low)
                            : arena_format(composer->arena, "%.*f to %.*f", decimals, forecast.low,
                                           decimals, forecast.high);
    add_row(card, "Expect",
            arena_format(composer->arena, "%s times the speed of the whole run.", range));
}

static void add_merged(const struct composer *composer, const struct findings *findings,
                       uint32_t leader, struct table *card)
{
    const struct finding *first = &findings->items[leader];
    struct brief_list list = BRIEF_LIST("; ", MOST_MERGED_NAMED);
    for (size_t i = 0; i < first->merged_count; i++) {
        const struct finding *other = &findings->items[first->first_merged + i];
        if (!finding_adds_news(first, other) ||
            !brief_list_add(&list, "%s", other->rule == first->rule ? "The same" : other->title))
            continue;
        if (other->row != first->row)
            text_add(&list.text, " in %s", place_text(composer, other));
        if (!isnan(finding_seconds(other, other->stake)))
            text_add(&list.text, " (%s)", stake_text(composer, other));
    }
    if (list.count)
        add_row(card, "Also", arena_adopt(composer->arena, brief_list_take(&list)));
}

static void add_card(const struct composer *composer, const struct findings *findings,
                     uint32_t rank, struct sheet *sheet)
{
    const struct finding *finding = &findings->items[rank];
    struct table *card = document_new_table(composer->document);
    for (size_t i = 0; i <= MOST_EVIDENCE; i++)
        table_add_column(card, "", "");
    add_place(composer, finding, card);
    add_evidence(composer, finding, card);
    add_row(card, finding->is_guess ? "A guess" : "Likely cause",
            arena_format(composer->arena, "%s", finding->cause));
    add_row(card, "Try", arena_format(composer->arena, "%s", finding->advice));
    add_forecast(composer, finding, card);
    add_merged(composer, findings, rank, card);
    const char *title = arena_format(composer->arena, "%u. %s%s", (unsigned)rank + 1,
                                     finding->title, finding->is_guess ? "?" : "");
    if (!isnan(finding->stake) && finding->is_untimed)
        title = arena_format(composer->arena, "%s (%.0f%% of the %s at stake)", title,
                             100 * finding->stake / finding->region_time,
                             is_of_program(finding) ? "run" : "region");
    else if (!isnan(finding->stake))
        title =
            arena_format(composer->arena, "%s (%s at stake, %.0f%% of the %s)", title,
                         stake_text(composer, finding), 100 * finding->stake / finding->region_time,
                         is_of_program(finding) ? "run" : "region");
    sheet_add_finding(sheet, title, card);
}

static const char *heading_text(const struct composer *composer, const struct findings *findings)
{
    /* The rest of a printed report is about one process. */
    const bool is_wider = composer->budget->has_one_process && composer->joined->process_count > 1;
    return arena_format(composer->arena, "Findings%s%s%s", is_wider ? " for the whole job" : "",
                        findings->puts_marked_first ? ", marked regions first" : "",
                        findings->ranked_count > 1
                            ? ", by likely gain (the gains overlap, so do not add them)"
                            : "");
}

void add_findings(const struct composer *composer, struct sheet *sheet)
{
    AUTO(findings_free)
    struct findings findings =
        findings_find_within(composer->analysis, composer->report->selected, composer->hot_regions,
                             composer->budget->has_one_process ? composer->regions[0] : NO_INDEX);
    if (findings.ranked_count)
        sheet_add_text(sheet, BLOCK_HEADING, heading_text(composer, &findings));
    else if (composer->analysis->thresholds.findings->count && !findings.unselected_inner)
        sheet_add_text(sheet, BLOCK_TEXT,
                       findings.could_judge
                           ? "No findings: no known cause costs enough time to name."
                           : "No findings, but too little was measured to rule out stalls.");
    for (uint32_t rank = 0; rank < findings.ranked_count && rank < MOST_FINDINGS_SHOWN; rank++)
        add_card(composer, &findings, rank, sheet);
    if (findings.ranked_count > MOST_FINDINGS_SHOWN)
        sheet_add_format(composer->arena, sheet, BLOCK_TEXT,
                         "--table findings --format csv lists all %zu findings.",
                         findings.ranked_count);
    if (findings.unselected_inner)
        sheet_add_format(composer->arena, sheet, BLOCK_TEXT,
                         "--region hides the findings of %zu inner region%s.",
                         findings.unselected_inner, findings.unselected_inner == 1 ? "" : "s");
}
