/* The Summary's table of breaches. */
#include <math.h>

#include "core/util/text.h"
#include "pa-report/document/run/sheets.h"

struct breach_count {
    size_t judged;
    size_t breached;
    size_t worst;
};

static void count_breaches(const struct composer *composer, const struct rule *rule,
                           uint32_t region, struct breach_count counts[ROW_GROUP + 1])
{
    const double *numbers = analysis_metric(composer->analysis, rule->metric)->numbers;
    const double sign = rule->direction == BREACH_ABOVE ? 1 : -1;
    for (size_t row = composer->analysis->job_rows[region];
         row < analysis_region_end(composer->analysis, region); row++) {
        const struct row *key = &composer->joined->rows[row];
        struct breach_count *count = &counts[key->kind];
        /* Only some sheets show core groups; elsewhere a group is just a set of threads. */
        if (!composer->selected[row] ||
            (key->kind == ROW_GROUP && !composer->template->by_group[rule->metric]))
            continue;
        count->judged += row_role(composer->joined, row) == ROLE_WORKER;
        if (rule->verdicts[row] == VERDICT_BREACH &&
            (!count->breached++ || sign * numbers[row] > sign * numbers[count->worst]))
            count->worst = row;
    }
}

/* The first kind of row that breaches speaks for the rule; the narrowest tells how far it goes. */
static bool add_breach(const struct composer *composer, struct table *table,
                       const struct rule *rule, uint32_t region, size_t most)
{
    /* The row of the tiles and findings comes first, so that a page has one value for a name. */
    const enum row_kind kinds[] = {composer->joined->rows[total_row(composer, region)].kind,
                                   ROW_PROCESS, ROW_GROUP, ROW_JOB, ROW_THREAD};
    static const char *const plurals[] = {"threads", "processes", "jobs", "groups"};
    struct breach_count counts[ROW_GROUP + 1] = {{0}};
    count_breaches(composer, rule, region, counts);
    size_t i = 0;
    while (i < COUNT_OF(kinds) && !counts[kinds[i]].breached)
        i++;
    if (i == COUNT_OF(kinds) || table->row_count == most)
        return i < COUNT_OF(kinds);
    const size_t row = counts[kinds[i]].worst;
    const enum row_kind extent = counts[ROW_THREAD].breached    ? ROW_THREAD
                                 : counts[ROW_PROCESS].breached ? ROW_PROCESS
                                                                : kinds[i];
    struct cell *cells = table_add_texts(table, WORDS(metric_label(composer, rule->metric)));
    cells[0].link = link_to(composer, rule->metric, row);
    cells[1] = metric_cell(composer, rule->metric, row, NAN);
    cells[2] = text_cell(describe_row(composer, row));
    table->columns[2].optional &= row == total_row(composer, region);
    cells[3] =
        text_cell(arena_format(composer->arena, "%s %.4g",
                               rule->direction == BREACH_ABOVE ? "above" : "below", rule->limit));
    cells[4] = text_cell(region_name(composer, region));
    cells[5] =
        text_cell(counts[extent].judged > 1
                      ? arena_format(composer->arena, "%zu of %zu %s", counts[extent].breached,
                                     counts[extent].judged, plurals[extent])
                      : "");
    cells[6] = text_cell(rule->why);
    return true;
}

struct breaches compose_breaches(const struct composer *composer)
{
    const struct thresholds *thresholds = &composer->analysis->thresholds;
    struct breaches breaches = {.table = document_new_table(composer->document)};
    /* The value need not be the region's own, which a tile has, so its place stands beside it. */
    table_add_column(breaches.table, "Metric", "")->is_terse = true;
    table_add_column(breaches.table, "Value", "");
    table_add_column(breaches.table, "Value is of", "")->is_terse = true;
    breaches.table->columns[2].optional = true; /* while each is the region's own */
    table_add_column(breaches.table, "Limit", "")->is_terse = true;
    table_add_column(breaches.table, "Region", "")->optional = composer->region_count == 1;
    table_add_column(breaches.table, "Extent", "")->is_terse = true;
    table_add_column(breaches.table, "Why it matters", "")->optional = true;
    for (size_t r = 0; r < composer->region_count; r++) {
        for (size_t i = 0; i < thresholds->rule_count; i++)
            breaches.total += add_breach(composer, breaches.table, &thresholds->rules[i],
                                         composer->regions[r], composer->budget->room->breaches);
        if (r == 0)
            breaches.in_focus = breaches.total;
    }
    return breaches;
}
