#include <stdlib.h>

#include "core/util/text.h"
#include "pa-report/write/data/csv_fields.h"
#include "pa-report/write/data/data_formats.h"
#include "pa-report/write/data/findings_data.h"
#include "pa-report/write/data/loops_data.h"
#include "pa-report/write/data/value_printer.h"

const char *const csv_table_names[] = {"values", "groups", "findings", "hotspots",
                                       "waits",  "loops",  NULL};

/* The fields before `metric`, which all of a row's lines share. */
static void write_row_key(struct csv *csv, const struct analysis *analysis, const struct row *key)
{
    csv_write_key(csv, analysis, key);
    char time[CLOCK_TIME_SIZE];
    if (row_clock_time(&analysis->joined, key, time))
        csv_add_text(csv, time);
    else if (key->interval_ns)
        csv_add_number(csv, (double)key->interval_ns / 1e9);
    else
        csv_add_text(csv, "all");
}

static void frame_value(const struct listed_value *value, struct text *before, struct text *after)
{
    struct csv fields = {.pending = *before};
    csv_add_text(&fields, value->metric);
    csv_add_text(&fields, value->is_class ? value->number : "");
    *before = fields.pending;
    fields.pending = *after;
    csv_add_text(&fields, value->unit);
    csv_add_text(&fields, value->basis);
    csv_add_text(&fields, value->flag);
    csv_add_literal(&fields, ",");
    if (value->range > 0)
        text_add(&fields.pending, "%.4g", value->range);
    csv_add_literal(&fields, "\n");
    *after = fields.pending;
}

static void write_values(const struct report_set *set, size_t run, enum csv_table table,
                         struct csv *csv)
{
    const struct report *report = &set->items[run];
    const struct joined *joined = &report->analysis->joined;
    struct value_printer *printer = value_printer_new(set, run, frame_value);
    struct csv key = {0};
    for (size_t row = 0; row < joined->row_count && !ferror(csv->file); row++) {
        if (!report->selected[row] ||
            (joined->rows[row].kind == ROW_GROUP) != (table == TABLE_GROUPS))
            continue;
        key.pending.length = 0;
        write_row_key(&key, report->analysis, &joined->rows[row]);
        value_printer_add_row(printer, row, key.pending.data, &csv->pending);
        text_flush(&csv->pending, csv->file, TEXT_BLOCK);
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

static bool check_bands(const struct report_set *set, struct error *error)
{
    for (size_t i = 1; i < set->count; i++)
        if (!has_same_bands(set->items[0].analysis->model, set->items[i].analysis->model))
            return FAIL(error, "the runs' models have different sampled bands, so their hot spots "
                               "fit no one table; choose one with --run");
    return true;
}

static void write_hot_spots(const struct report_set *set, struct csv *csv)
{
    bool needs_heading = true;
    for (const struct report *report = set->items; report < set->items + set->count; report++) {
        if (report->hot_regions->count) {
            csv_write_hot_spots(report->analysis, report->hot_regions, needs_heading, csv);
            needs_heading = false;
        }
    }
}

static bool write_table(const struct report_set *set, enum csv_table table, struct csv *csv,
                        struct error *error)
{
    if ((table == TABLE_HOT_SPOTS || table == TABLE_LOOPS) && !check_bands(set, error))
        return false;
    if (table == TABLE_HOT_SPOTS) {
        write_hot_spots(set, csv);
        return true;
    }
    if (table == TABLE_VALUES || table == TABLE_GROUPS)
        text_add(&csv->pending, "run,region,%s,interval,metric,value,unit,basis,flag,error\n",
                 table == TABLE_GROUPS ? "node,group" : "process,thread");
    for (size_t i = 0; i < set->count; i++) {
        if (table == TABLE_WAITS)
            csv_write_waits(set->items[i].analysis, set->items[i].waits, i == 0, csv);
        else if (table == TABLE_LOOPS)
            csv_write_loops(set->items[i].analysis, set->items[i].loops, i == 0, csv);
        else if (table == TABLE_FINDINGS)
            csv_write_findings(set->items[i].analysis, set->items[i].selected,
                               set->items[i].hot_regions, i == 0, csv);
        else
            write_values(set, i, table, csv);
    }
    return true;
}

bool csv_write_table(const struct report_set *set, enum csv_table table, FILE *file,
                     struct error *error)
{
    struct csv csv = {.file = file};
    const bool written = write_table(set, table, &csv, error);
    text_flush(&csv.pending, file, 0);
    free(csv.pending.data);
    return written;
}
