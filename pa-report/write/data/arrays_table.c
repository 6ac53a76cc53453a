#include <math.h>

#include "pa-report/write/data/record.h"

static const char *text_of(const struct report *report, uint32_t text)
{
    return text ? report->analysis->run->code.texts.items[text] : "";
}

static double if_known(uint64_t number)
{
    return number ? (double)number : NAN;
}

static void add_array(struct record *record, const struct report *report, const char *region,
                      const struct array_line *line)
{
    const struct model *model = report->analysis->model;
    const struct data_array *array = line->array;
    const struct array_usage *usage = &line->usage;
    record_begin(record, report->analysis);
    record_text(record, "region", region);
    record_text(record, "array", line->label);
    record_number(record, "seconds", usage->seconds);
    record_number(record, "share", line->share);
    record_text(record, "kind", array_kind_names[array->kind]);
    record_text(record, "function", text_of(report, array->function));
    record_text(record, "file", text_of(report, array->file));
    record_number(record, "line", if_known(array->line));
    record_number(record, "bytes", if_known(array->bytes));
    record_number(record, "blocks", if_known(array->blocks));
    record_text(record, "pattern", access_pattern_names[usage->pattern]);
    record_number(record, "stride_bytes", usage->stride_bytes);
    record_number(record, "span_bytes", usage->span_bytes);
    record_number(record, "false_sharing_seconds", usage->false_sharing_seconds);
    record_number(record, "true_sharing_seconds", usage->true_sharing_seconds);
    record_open(record, "bands");
    for (size_t b = 0; b < model->sampled_band_count && b < MAX_SPOT_BANDS; b++)
        record_number(record, model->metrics[model->sampled_bands[b]].name, usage->bands[b]);
    record_close(record);
    record_end(record);
}

void arrays_table(struct record *record, const struct report *report)
{
    if (record->is_heading)
        add_array(record, report, "",
                  &(struct array_line){.array = &(struct data_array){0}, .label = ""});
    for (size_t r = 0; r < report->arrays->count; r++) {
        const struct region_arrays *region = &report->arrays->regions[r];
        for (size_t i = 0; i < region->count && region->lines[i].usage.seconds > 0; i++)
            add_array(record, report, region->spots->region, &region->lines[i]);
    }
}
