#include <math.h>
#include <stdlib.h>

#include "core/util/decimal.h"
#include "pa-report/analyse/findings/findings.h"
#include "pa-report/write/data/record.h"

static void add_evidence(struct record *record, const struct finding *finding)
{
    struct json *json = record->json;
    struct text list = {0};
    char number[NUMBER_TEXT_SIZE];
    if (json)
        json_open(json, "evidence", "[");
    for (size_t i = 0; i < finding->evidence_count; i++) {
        const struct evidence *evidence = &finding->evidence[i];
        if (!json) {
            format_exactly(evidence->figure.number, number);
            text_add(&list, "%s%s=%s", i ? " " : "", evidence->name, number);
            continue;
        }
        json_open(json, NULL, "{");
        json_add_text(json, "name", evidence->name);
        json_add_number(json, "value", evidence->figure.number);
        json_add_text(json, "unit", evidence->unit);
        json_add_text(json, "basis", basis_names[evidence->figure.basis]);
        json_close(json, "}");
    }
    if (json)
        json_close(json, "]");
    else
        record_text(record, "evidence", list.data ? list.data : "");
    free(list.data);
}

static void add_fields(struct record *record, const struct finding *finding, size_t rank)
{
    const struct finding_rule *rule = finding->rule;
    const struct spot *spot = &finding->spot;
    record_text(record, "region", finding->region);
    record_number(record, "rank", (double)rank + 1);
    record_text(record, "id", rule->id);
    record_text(record, "kind", finding_kind_names[rule->kind]);
    record_text(record, "title", finding->title);
    record_number(record, "stake_seconds", finding_seconds(finding, finding->stake));
    record_number(record, "stake_share", 100 * finding->stake / finding->region_time);
    record_text(record, "basis", isnan(finding->stake) ? "" : basis_names[finding->basis]);
    record_number(record, "max_gain_seconds", finding_seconds(finding, finding->bound));
    record_number(record, "max_speedup", speedup_by_saving(finding->bound, finding->region_time));
    record_number(record, "max_program_speedup",
                  speedup_by_saving(finding->bound, finding->program_time));
    record_text(record, "confidence", finding->is_guess ? "guess" : "likely");
    record_text(record, "function", spot->seconds > 0 ? spot->function : "");
    record_text(record, "file", spot->seconds > 0 ? spot->file : "");
    record_number(record, "line", spot->line ? (double)spot->line : NAN);
    record_text(record, "cause", finding->cause);
    record_text(record, "try", finding->advice);
    add_evidence(record, finding);
}

static void add_later_fields(struct record *record, const struct finding *finding)
{
    record_text(record, "array", finding->array ? finding->array : "");
    record_number(record, "forecast_low", finding->forecast.low);
    record_number(record, "forecast_high", finding->forecast.high);
}

/* JSON has all the fields of those that were merged into it, and CSV their ids and regions. */
static void add_finding(struct record *record, const struct analysis *analysis,
                        const struct findings *findings, const struct finding *finding, size_t rank)
{
    struct text list = {0};
    record_begin(record, analysis);
    add_fields(record, finding, rank);
    if (record->json)
        json_open(record->json, "also", "[");
    for (size_t i = 0; i < finding->merged_count; i++) {
        const struct finding *merged = &findings->items[finding->first_merged + i];
        if (!finding_adds_news(finding, merged))
            continue;
        text_add(&list, "%s%s in %s", list.length ? "; " : "", merged->rule->id, merged->region);
        record_open(record, NULL);
        if (record->json) {
            add_fields(record, merged, rank);
            add_later_fields(record, merged);
        }
        record_close(record);
    }
    if (record->json)
        json_close(record->json, "]");
    else
        record_text(record, "also", list.data ? list.data : "");
    free(list.data);
    add_later_fields(record, finding);
    record_end(record);
}

void findings_table(struct record *record, const struct report *report)
{
    const struct analysis *analysis = report->analysis;
    struct findings findings = findings_find(analysis, report->selected, report->hot_regions);
    if (record->is_heading)
        add_finding(record, analysis, &findings,
                    &(struct finding){.rule = &(struct finding_rule){0}}, 0);
    for (size_t rank = 0; rank < findings.ranked_count; rank++)
        add_finding(record, analysis, &findings, &findings.items[rank], rank);
    findings_free(&findings);
}
