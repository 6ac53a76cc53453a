#include "pa-report/document/parts/composer.h"

#include "pa-report/document/parts/limit_words.h"

struct composer composer_of(struct document *document, const struct report *report,
                            const struct budget *budget)
{
    const struct analysis *analysis = report->analysis;
    const struct thresholds *thresholds = &analysis->thresholds;
    struct limit *limits = arena_allocate(&document->arena, thresholds->rule_count, sizeof *limits);
    for (size_t i = 0; i < thresholds->rule_count; i++) {
        const struct rule *rule = &thresholds->rules[i];
        limits[i] = (struct limit){.name = analysis->model->metrics[rule->metric].name,
                                   .value = rule->limit,
                                   .breached_above = rule->direction == BREACH_ABOVE,
                                   .why = rule->why};
        if (budget->has_hints) {
            limits[i].exemptions = rule_exemptions(&document->arena, analysis, rule);
            limits[i].exemption_count = VERDICT_COUNT;
        }
    }
    return (struct composer){.document = document,
                             .arena = &document->arena,
                             .report = report,
                             .analysis = analysis,
                             .hot_regions = report->hot_regions,
                             .loops = report->loops,
                             .waits = report->waits,
                             .joined = &analysis->joined,
                             .model = analysis->model,
                             .template = report->template,
                             .selected = report->selected,
                             .budget = budget,
                             .limits = limits};
}
