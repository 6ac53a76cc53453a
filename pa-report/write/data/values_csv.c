#include <stdlib.h>

#include "core/util/text.h"
#include "pa-report/write/data/data_formats.h"
#include "pa-report/write/data/record.h"
#include "pa-report/write/data/value_printer.h"

const char *const csv_table_names[] = {"values",   "groups",  "findings",  "printed",
                                       "hotspots", "waits",   "loops",     "arrays",
                                       "stacks",   "callers", "callsites", NULL};

static void frame_value(const struct listed_value *value, struct text *before, struct text *after)
{
    csv_append_field(before, value->metric);
    csv_append_field(before, value->is_class ? value->number : "");
    csv_append_field(after, value->unit);
    csv_append_field(after, value->basis);
    csv_append_field(after, value->flag);
    csv_append_field(after, "");
    if (value->range > 0)
        text_add(after, "%.4g", value->range);
    text_add_string(after, "\n");
}

static void write_values(struct record *record, const struct report_set *set, size_t run,
                         bool groups)
{
    const struct report *report = &set->items[run];
    const struct joined *joined = &report->analysis->joined;
    struct value_printer *printer = value_printer_new(set, run, frame_value);
    struct record key = {0};
    if (!run)
        text_add(&record->pending, "run,region,%s,interval,metric,value,unit,basis,flag,error\n",
                 groups ? "node,group" : "process,thread");
    for (size_t row = 0; row < joined->row_count && !ferror(record->file); row++) {
        if (!report->selected[row] || (joined->rows[row].kind == ROW_GROUP) != groups)
            continue;
        key.pending.length = 0;
        record_begin(&key, report->analysis);
        record_whole_key(&key, joined, &joined->rows[row]);
        value_printer_add_row(printer, row, key.pending.data, &record->pending);
        text_flush(&record->pending, record->file, TEXT_BLOCK);
    }
    free(key.pending.data);
    value_printer_free(printer);
}

static bool has_same_bands(const struct model *a, const struct model *b)
{
    bool same = a->sampled_band_count == b->sampled_band_count;
    for (size_t i = 0; same && i < a->sampled_band_count; i++)
        same =
            same_text(a->metrics[a->sampled_bands[i]].name, b->metrics[b->sampled_bands[i]].name);
    return same;
}

bool csv_write_table(const struct report_set *set, enum csv_table table, FILE *file,
                     struct error *error)
{
    static table_writer *const tables[] = {
        [TABLE_FINDINGS] = findings_table, [TABLE_HOT_SPOTS] = hot_spots_table,
        [TABLE_WAITS] = waits_table,       [TABLE_LOOPS] = loops_table,
        [TABLE_ARRAYS] = arrays_table,     [TABLE_STACKS] = stacks_table,
        [TABLE_CALLERS] = callers_table,   [TABLE_CALL_SITES] = call_sites_table,
        [TABLE_PRINTED] = printed_table};
    const bool has_bands = table == TABLE_HOT_SPOTS || table == TABLE_LOOPS ||
                           table == TABLE_ARRAYS || table == TABLE_STACKS || table == TABLE_CALLERS;
    for (size_t i = 1; has_bands && i < set->count; i++)
        if (!has_same_bands(set->items[0].analysis->model, set->items[i].analysis->model))
            return FAIL(error, "the runs' models have different sampled bands, so their hot spots "
                               "fit no one table; choose one with --run");
    struct record record = {.file = file, .is_heading = true};
    for (size_t run = 0; run < set->count; run++) {
        if (tables[table])
            tables[table](&record, &set->items[run]);
        else
            write_values(&record, set, run, table == TABLE_GROUPS);
    }
    text_flush(&record.pending, file, 0);
    free(record.pending.data);
    return true;
}
