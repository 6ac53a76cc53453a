/* The table of findings that went or came. */
#include <math.h>

#include "core/util/text.h"
#include "pa-report/analyse/compare/finding_changes.h"
#include "pa-report/document/comparison/comparer.h"

static struct cell stake_cell(const struct finding *finding, uint8_t decimals)
{
    if (!finding || isnan(finding_seconds(finding, finding->stake)))
        return text_cell("");
    return based_cell(finding->stake, decimals, (enum basis)finding->basis);
}

static const char *describe_fate(const struct comparer *comparer,
                                 const struct finding_change *change)
{
    const char *other = change->before ? "after" : "before";
    if (change->fate == FATE_UNKNOWN && change->lacking)
        return arena_format(comparer->arena, "unknown: %s is n/a %s", change->lacking, other);
    if (change->fate == FATE_UNKNOWN)
        return arena_format(comparer->arena, "unknown: counted otherwise %s", other);
    if (change->fate == FATE_REMAINS && !(change->before && change->after))
        return change->before ? "now under its limit" : "was under its limit";
    return finding_fate_names[change->fate];
}

static void add_row(const struct comparer *comparer, struct table *table, size_t run,
                    const struct finding_change *change)
{
    const struct finding *finding = change->before ? change->before : change->after;
    const uint8_t decimals = decimals_for(finding->region_time);
    struct cell *cell = table_add_row(table, WEIGHT_PLAIN);
    if (comparer->run_count > 2)
        *cell++ = text_cell(brief_label(comparer, run));
    cell[0] = text_cell(finding->title);
    cell[1] = text_cell(region_shared_name(&comparer->comparison->aliases, finding->region));
    cell[2] = text_cell(describe_fate(comparer, change));
    cell[3] = stake_cell(change->before, decimals);
    cell[4] = stake_cell(change->after, decimals);
}

void add_changed_findings(const struct comparer *comparer, struct sheet *sheet)
{
    const struct model *model = comparer->composers[0].model;
    const size_t most = comparer->budget->room->changed_findings;
    struct table *table = document_new_table(comparer->document);
    if (comparer->run_count > 2)
        table_add_column(table, "Run", "");
    table_add_titles(table, WORDS("Finding", "Region", "It is"));
    table_add_column(table, "At stake before", model->metrics[model->roles.time].unit);
    table_add_column(table, "After", model->metrics[model->roles.time].unit);
    size_t wanted = 0;
    for (size_t run = 1; run < comparer->run_count; run++) {
        size_t count;
        AUTO_FREE struct finding_change *changes =
            finding_changes_find(comparer->comparison, run, &count);
        for (size_t i = 0; i < count; i++)
            if (wanted++ < most)
                add_row(comparer, table, run, &changes[i]);
    }
    add_titled_table(comparer, sheet, "Findings that went or came", table, wanted);
}
