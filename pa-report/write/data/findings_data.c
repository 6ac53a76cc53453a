#include "pa-report/write/data/findings_data.h"

#include <math.h>
#include <stdlib.h>

#include "core/util/decimal.h"
#include "core/util/text.h"
#include "pa-report/write/data/csv_fields.h"

/* Text if `text` is set. */
struct field {
    const char *name;
    const char *text;
    double number;
};

enum { FIELD_COUNT = 17 };

struct fields {
    struct field items[FIELD_COUNT];
};

static struct fields fields_of(const struct finding *finding, size_t rank)
{
    const struct finding_rule *rule = finding->rule;
    const struct spot *spot = &finding->spot;
    const bool has_spot = spot->seconds > 0;
    return (struct fields){{
        {"region", finding->region, 0},
        {"rank", NULL, (double)rank + 1},
        {"id", rule->id, 0},
        {"kind", finding_kind_names[rule->kind], 0},
        {"title", rule->title, 0},
        {"stake_seconds", NULL, finding->stake},
        {"stake_share", NULL, 100 * finding->stake / finding->region_time},
        {"basis", isnan(finding->stake) ? "" : basis_names[finding->basis], 0},
        {"max_gain_seconds", NULL, finding->bound},
        {"max_speedup", NULL, speedup_by_saving(finding->bound, finding->region_time)},
        {"max_program_speedup", NULL, speedup_by_saving(finding->bound, finding->program_time)},
        {"confidence", finding->is_guess ? "guess" : "likely", 0},
        {"function", has_spot ? spot->function : "", 0},
        {"file", has_spot ? spot->file : "", 0},
        {"line", NULL, spot->line ? (double)spot->line : NAN},
        {"cause", rule->cause, 0},
        {"try", rule->advice, 0},
    }};
}

static void write_heading(struct csv *csv)
{
    const struct fields fields = fields_of(&(struct finding){.rule = &(struct finding_rule){0}}, 0);
    csv_add_literal(csv, "run");
    for (size_t i = 0; i < FIELD_COUNT; i++)
        csv_add_text(csv, fields.items[i].name);
    csv_add_literal(csv, ",evidence,also");
    csv_end_row(csv);
}

static void add_and_empty(struct csv *csv, struct text *text)
{
    char *taken = text_take(text);
    csv_add_text(csv, taken);
    free(taken);
}

static void write_lists(const struct findings *findings, size_t rank, struct csv *csv)
{
    const struct finding *finding = &findings->items[rank];
    struct text list = {0};
    char number[NUMBER_TEXT_SIZE];
    for (size_t i = 0; i < finding->evidence_count; i++) {
        format_exactly(finding->evidence[i].figure.number, number);
        text_add(&list, "%s%s=%s", i ? " " : "", finding->evidence[i].name, number);
    }
    add_and_empty(csv, &list);
    for (size_t i = 0; i < finding->merged_count; i++) {
        const struct finding *merged = &findings->items[finding->first_merged + i];
        if (finding_adds_news(finding, merged))
            text_add(&list, "%s%s in %s", list.length ? "; " : "", merged->rule->id,
                     merged->region);
    }
    add_and_empty(csv, &list);
}

void csv_write_findings(const struct analysis *analysis, const bool *selected,
                        const struct hot_regions *hot_regions, bool with_heading, struct csv *csv)
{
    struct findings findings = findings_find(analysis, selected, hot_regions);
    if (with_heading)
        write_heading(csv);
    for (size_t rank = 0; rank < findings.ranked_count; rank++) {
        const struct fields fields = fields_of(&findings.items[rank], rank);
        csv_put_text(csv, analysis->run->label);
        for (const struct field *field = fields.items; field < fields.items + FIELD_COUNT;
             field++) {
            if (field->text)
                csv_add_text(csv, field->text);
            else
                csv_add_number(csv, field->number);
        }
        write_lists(&findings, rank, csv);
        csv_end_row(csv);
    }
    findings_free(&findings);
}

static void add_members(struct json *json, const struct finding *finding, size_t rank)
{
    const struct fields fields = fields_of(finding, rank);
    for (const struct field *field = fields.items; field < fields.items + FIELD_COUNT; field++) {
        if (field->text)
            json_add_text(json, field->name, field->text);
        else
            json_add_number(json, field->name, field->number);
    }
    json_open(json, "evidence", "[");
    for (size_t i = 0; i < finding->evidence_count; i++) {
        const struct evidence *evidence = &finding->evidence[i];
        json_open(json, NULL, "{");
        json_add_text(json, "name", evidence->name);
        json_add_number(json, "value", evidence->figure.number);
        json_add_text(json, "unit", evidence->unit);
        json_add_text(json, "basis", basis_names[evidence->figure.basis]);
        json_close(json, "}");
    }
    json_close(json, "]");
}

void json_add_findings(struct json *json, const struct analysis *analysis, const bool *selected,
                       const struct hot_regions *hot_regions)
{
    struct findings findings = findings_find(analysis, selected, hot_regions);
    json_open(json, "findings", "[");
    for (size_t rank = 0; rank < findings.ranked_count; rank++) {
        json_open(json, NULL, "{");
        add_members(json, &findings.items[rank], rank);
        json_open(json, "also", "[");
        for (size_t i = 0; i < findings.items[rank].merged_count; i++) {
            const struct finding *merged = &findings.items[findings.items[rank].first_merged + i];
            if (!finding_adds_news(&findings.items[rank], merged))
                continue;
            json_open(json, NULL, "{");
            add_members(json, merged, rank);
            json_close(json, "}");
        }
        json_close(json, "]");
        json_close(json, "}\n");
    }
    json_close(json, "]\n");
    findings_free(&findings);
}
