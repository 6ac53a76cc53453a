#include <math.h>
#include <stdlib.h>

#include "core/util/memory.h"
#include "pa-report/analyse/compare/changes.h"
#include "pa-report/analyse/compare/code_changes.h"
#include "pa-report/analyse/compare/finding_changes.h"
#include "pa-report/write/data/record.h"

static void add_explanation(struct json *json, const struct comparison *comparison, uint32_t region,
                            size_t run)
{
    const struct explanation explanation = changes_explain(comparison, region, run);
    json_open(json, "bands", "[");
    for (size_t i = 0; i < explanation.count; i++) {
        json_open(json, NULL, "{");
        json_add_text(json, "band", explanation.bands[i].before.metric->name);
        json_add_number(json, "change", explanation.bands[i].difference);
        json_add_text(json, "basis", basis_names[explanation.bands[i].basis]);
        json_close(json, "}");
    }
    json_close(json, "]");
    json_add_number(json, "unexplained", explanation.unexplained);
    free(explanation.bands);
}

static void add_code(struct json *json, const char *key, struct code_changes changes)
{
    if (!changes.is_known)
        return;
    json_open(json, key, "[");
    for (size_t i = 0; i < changes.count; i++) {
        const struct code_change *change = &changes.items[i];
        const struct code_time *place = code_change_place(change);
        json_open(json, NULL, "{");
        json_add_text(json, "function", place->function);
        json_add_text(json, place->line ? "file" : "object", place->file);
        if (place->line)
            json_add_number(json, "line", place->line);
        json_add_number(json, "seconds_before", change->before.seconds);
        json_add_number(json, "seconds_after", change->after.seconds);
        json_add_number(json, "error", change->range);
        json_close(json, "}\n");
    }
    json_close(json, "]");
    free(changes.items);
}

static void add_region(struct json *json, const struct comparison *comparison, uint32_t region,
                       size_t run)
{
    const struct standing *own = comparison_standing(comparison, region, run);
    json_open(json, NULL, "{");
    const char *process = comparison->subjects[region].process;
    json_add_text(json, "region", comparison->subjects[region].region);
    json_add_text(json, "process", process ? process : "all");
    json_add_number(json, "speedup", own->speedup);
    if (!isnan(own->speedup)) {
        json_add_text(json, "significance", significance_names[own->significance]);
        add_explanation(json, comparison, region, run);
        add_code(json, "functions", code_changes_find(comparison, region, run, CODE_FUNCTION));
        add_code(json, "loops", code_changes_find(comparison, region, run, CODE_LOOP));
    }
    json_close(json, "}\n");
}

static void add_unshared(struct json *json, const char *key, const struct comparison *comparison,
                         size_t own, size_t other)
{
    json_open(json, key, "[");
    for (uint32_t region = 0; region < comparison->regions.count; region++)
        if (comparison_has_alone(comparison, region, own, other))
            json_add_text(json, NULL, comparison->regions.items[region]);
    json_close(json, "]");
}

static void add_findings(struct json *json, const struct comparison *comparison, size_t run)
{
    size_t count;
    AUTO_FREE struct finding_change *changes = finding_changes_find(comparison, run, &count);
    json_open(json, "findings", "[\n");
    for (const struct finding_change *change = changes; change < changes + count; change++) {
        const struct finding *finding = change->before ? change->before : change->after;
        json_open(json, NULL, "{");
        json_add_text(json, "id", finding->rule->id);
        json_add_text(json, "region", region_shared_name(&comparison->aliases, finding->region));
        json_add_text(json, "fate", finding_fate_names[change->fate]);
        json_add_number(json, "stake_before",
                        change->before ? finding_seconds(change->before, change->before->stake)
                                       : NAN);
        json_add_number(json, "stake_after",
                        change->after ? finding_seconds(change->after, change->after->stake) : NAN);
        json_close(json, "}\n");
    }
    json_close(json, "]");
}

void json_add_comparison(struct json *json, const struct comparison *comparison)
{
    json_open(json, "comparison", "{");
    json_add_text(json, "baseline", comparison_label(comparison, 0));
    json_open(json, "runs", "[");
    for (size_t run = 1; run < comparison->run_count; run++) {
        json_open(json, NULL, "{");
        json_add_text(json, "run", comparison_label(comparison, run));
        json_open(json, "regions", "[\n");
        for (uint32_t region = 0; region < comparison->regions.count; region++)
            if (comparison_shares(comparison, region, run))
                add_region(json, comparison, region, run);
        json_close(json, "]");
        add_findings(json, comparison, run);
        add_unshared(json, "only_in_baseline", comparison, 0, run);
        add_unshared(json, "only_in_run", comparison, run, 0);
        json_close(json, "}\n");
    }
    json_close(json, "]}");
}
