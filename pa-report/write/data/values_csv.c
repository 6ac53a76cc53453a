#include <stdlib.h>

#include "core/util/text.h"
#include "pa-report/analyse/compare/compared_values.h"
#include "pa-report/write/data/csv_fields.h"
#include "pa-report/write/data/data_formats.h"
#include "pa-report/write/data/findings_data.h"

const char *const csv_table_names[] = {"values", "groups", "findings", "hotspots", "waits", NULL};

/* The fields before `metric`, which all of a row's lines share. The caller frees it. */
static char *format_key(const struct analysis *analysis, const struct row *key)
{
    char *text = NULL;
    size_t length;
    FILE *file = must_exist(open_memstream(&text, &length));
    csv_write_key(file, analysis, key);
    char time[CLOCK_TIME_SIZE];
    if (row_clock_time(&analysis->joined, key, time))
        csv_add_text(file, time);
    else if (key->interval_ns)
        csv_add_number(file, (double)key->interval_ns / 1e9);
    fputs(key->interval_ns ? "," : ",all,", file);
    fclose(file);
    return must_exist(text);
}

struct csv_row {
    FILE *file;
    char *key;
};

static void write_value(void *context, const struct listed_value *value)
{
    const struct csv_row *row = context;
    fputs(row->key, row->file);
    csv_put_text(row->file, value->metric);
    fprintf(row->file, ",%s,", value->number);
    csv_put_text(row->file, value->unit);
    fprintf(row->file, ",%s,%s,", value->basis, value->flag);
    if (value->range > 0)
        fprintf(row->file, "%.4g", value->range);
    fputc('\n', row->file);
}

static void write_values(const struct report_set *set, size_t run, enum csv_table table, FILE *file)
{
    const struct report *report = &set->items[run];
    const struct joined *joined = &report->analysis->joined;
    struct listing *listing = listing_new(report->analysis);
    for (size_t row = 0; row < joined->row_count && !ferror(file); row++) {
        if (!report->selected[row] ||
            (joined->rows[row].kind == ROW_GROUP) != (table == TABLE_GROUPS))
            continue;
        struct csv_row line = {file, format_key(report->analysis, &joined->rows[row])};
        list_row_values(listing, set->comparison, run, row, write_value, &line);
        free(line.key);
    }
    listing_free(listing);
}

static bool has_same_bands(const struct model *a, const struct model *b)
{
    bool same = a->sampled_band_count == b->sampled_band_count;
    for (size_t i = 0; same && i < a->sampled_band_count; i++)
        same =
            same_text(a->metrics[a->sampled_bands[i]].name, b->metrics[b->sampled_bands[i]].name);
    return same;
}

static bool write_hot_spots(const struct report_set *set, FILE *file, struct error *error)
{
    for (size_t i = 1; i < set->count; i++)
        if (!has_same_bands(set->items[0].analysis->model, set->items[i].analysis->model))
            return FAIL(error, "the runs' models have different sampled bands, so their hot spots "
                               "fit no one table; choose one with --run");
    bool needs_heading = true;
    for (const struct report *report = set->items; report < set->items + set->count; report++) {
        if (report->hot_regions->count) {
            csv_write_hot_spots(report->analysis, report->hot_regions, needs_heading, file);
            needs_heading = false;
        }
    }
    return true;
}

bool csv_write(const struct report_set *set, enum csv_table table, FILE *file, struct error *error)
{
    if (table == TABLE_HOT_SPOTS)
        return write_hot_spots(set, file, error);
    if (table == TABLE_VALUES || table == TABLE_GROUPS)
        fprintf(file, "run,region,%s,interval,metric,value,unit,basis,flag,error\n",
                table == TABLE_GROUPS ? "node,group" : "process,thread");
    for (size_t i = 0; i < set->count; i++) {
        if (table == TABLE_WAITS)
            csv_write_waits(set->items[i].analysis, set->items[i].waits, i == 0, file);
        else if (table == TABLE_FINDINGS)
            csv_write_findings(set->items[i].analysis, set->items[i].selected,
                               set->items[i].hot_regions, i == 0, file);
        else
            write_values(set, i, table, file);
    }
    return true;
}
