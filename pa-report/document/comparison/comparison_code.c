/* The functions and loops whose time changed. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/util/text.h"
#include "pa-report/analyse/compare/code_changes.h"
#include "pa-report/document/comparison/comparer.h"

static const char *function_name(const struct comparer *comparer, const struct code_time *time)
{
    return *time->function
               ? short_name(comparer, time->function)
               : arena_format(comparer->arena, "%s, unnamed code", base_name(time->file));
}

static const char *loop_name(const struct comparer *comparer, const struct code_change *change)
{
    const struct code_time *place = code_change_place(change);
    const char *name =
        arena_format(comparer->arena, "%s:%" PRIu32, base_name(place->file), place->line);
    return change->before.function && change->before.line != place->line
               ? arena_format(comparer->arena, "%s (was %" PRIu32 ")", name, change->before.line)
               : name;
}

static struct cell seconds_cell(const struct code_time *time, uint8_t decimals)
{
    return time->function ? based_cell(time->seconds, decimals, BASIS_ESTIMATED)
                          : text_cell("not seen");
}

static void add_row(const struct comparer *comparer, struct table *table, size_t run,
                    enum code_kind kind, const struct code_change *change, uint8_t decimals)
{
    struct cell *cell = table_add_row(table, WEIGHT_PLAIN);
    if (comparer->run_count > 2)
        *cell++ = text_cell(brief_label(comparer, run));
    if (kind == CODE_LOOP)
        *cell++ = text_cell(loop_name(comparer, change));
    *cell++ = text_cell(function_name(comparer, code_change_place(change)));
    *cell++ = seconds_cell(&change->before, decimals);
    *cell++ = seconds_cell(&change->after, decimals);
    *cell = based_cell(change->after.seconds - change->before.seconds, decimals, BASIS_ESTIMATED);
    cell++->range = (float)change->range;
    const double speedup = change->before.seconds / change->after.seconds;
    if (change->before.function && change->after.function)
        *cell = based_cell(speedup, speedup < 10 ? 2 : 0, BASIS_ESTIMATED);
}

static struct table *new_table(const struct comparer *comparer, enum code_kind kind)
{
    struct table *table = document_new_table(comparer->document);
    if (comparer->run_count > 2)
        table_add_column(table, "Run", "");
    table_add_column(table, kind == CODE_LOOP ? "Loop" : "Function", "");
    table->key_columns = table->column_count;
    if (kind == CODE_LOOP)
        table_add_column(table, "Function", "")->optional = true;
    table_add_column(table, "Before", "s");
    table_add_column(table, "After", "s");
    table_add_column(table, "Change", "s");
    table_add_column(table, "Speed-up", "")->optional = true;
    return table;
}

static void add_kind(const struct comparer *comparer, struct sheet *sheet, uint32_t region,
                     enum code_kind kind)
{
    struct table *table = new_table(comparer, kind);
    const size_t most = comparer->budget->room->changed_findings;
    size_t wanted = 0;
    bool is_known = false;
    for (size_t run = 1; run < comparer->run_count; run++) {
        const struct code_changes changes =
            code_changes_find(comparer->comparison, region, run, kind);
        for (size_t i = 0; i < changes.count && i * (comparer->run_count - 1) < most; i++)
            add_row(
                comparer, table, run, kind, &changes.items[i],
                decimals_for(fmax(changes.items->before.seconds, changes.items->after.seconds)));
        wanted += changes.count;
        is_known = is_known || changes.is_known;
        free(changes.items);
    }
    const char *name = describe_region(comparer, region);
    add_titled_table(comparer, sheet,
                     arena_format(comparer->arena, "%s: the %s CPU time changed", name,
                                  kind == CODE_LOOP ? "loops whose own" : "functions whose"),
                     table, wanted);
    if (is_known && !wanted && kind == CODE_FUNCTION)
        sheet_add_format(comparer->arena, sheet, BLOCK_TEXT,
                         "%s: no function's CPU time changed by more than sampling explains.",
                         name);
}

void add_changed_code(const struct comparer *comparer, struct sheet *sheet, uint32_t region)
{
    if (comparer->comparison->kind != COMPARISON_OF_SPEED)
        return;
    add_kind(comparer, sheet, region, CODE_FUNCTION);
    add_kind(comparer, sheet, region, CODE_LOOP);
}
