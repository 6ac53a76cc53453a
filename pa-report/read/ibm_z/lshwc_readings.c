/* Tells lshwc's running totals from its deltas, and its CPUs' rows from their sums. */
#include <stdlib.h>

#include "pa-report/read/ibm_z/lshwc.h"

/* The rows written at one moment: a row for each CPU, with -a, and then their sum. */
struct reading {
    const struct lshwc_row *first;
    const struct lshwc_row *end;
    const struct lshwc_row *sum; /* NULL if it was cut off or filtered out */
    int64_t time;                /* on a clock that does not jump */
};

/* The readings from one start of lshwc. */
struct series {
    struct lshwc_file *file;
    struct reading *readings;
    size_t count;
    bool has_deltas;
    bool has_sums;
};

static const struct lshwc_row *add_reading(struct series *series, const struct lshwc_row *first,
                                           const struct lshwc_row *last)
{
    const struct lshwc_row *end = first + 1;
    while (end < last && end[-1].label == LSHWC_CPU && end->local == first->local &&
           end->start == first->start && (end->label != LSHWC_CPU || end->cpu > end[-1].cpu))
        end++;
    const struct lshwc_row *sum = end[-1].label == LSHWC_CPU ? NULL : &end[-1];
    *APPEND(series->readings, series->count) =
        (struct reading){first, end, sum, first->epoch ? first->epoch : first->local};
    series->has_sums = series->has_sums || sum;
    series->has_deltas = series->has_deltas || (sum && sum->label == LSHWC_DELTA);
    return end;
}

/* CSV has local times only. A step that is an hour off the one before is a change of the clock. */
static bool straighten_clock(const struct series *series)
{
    int64_t shift = 0;
    for (size_t i = 1; i < series->count; i++) {
        struct reading *reading = &series->readings[i];
        const int64_t step = reading->time + shift - reading[-1].time;
        const int64_t surplus = i > 1 ? step - (reading[-1].time - reading[-2].time) : 0;
        if (!reading->first->epoch && llabs(llabs(surplus) - HOUR_SECONDS) <= 2) {
            shift -= surplus > 0 ? HOUR_SECONDS : -HOUR_SECONDS;
            run_note(series->file->run, NOTE_WARNING,
                     "%s:%zu: the time jumps by an hour, which is taken as a change to or from "
                     "summer time",
                     series->file->path, reading->first->line);
        }
        reading->time += shift;
        if (reading->time < reading[-1].time)
            return FAIL(series->file->error,
                        "%s:%zu: this row is earlier than the one above it; put the rows back in "
                        "lshwc's order",
                        series->file->path, reading->first->line);
    }
    return true;
}

static void fill_counters(const struct lshwc_file *file, const struct lshwc_row *row,
                          struct cpumf_counters *counters)
{
    for (size_t i = row->first_count; i < row->first_count + row->count_count; i++)
        cpumf_set_count(counters, file->counts[i].number, file->counts[i].value);
}

static uint64_t first_value(const struct lshwc_file *file, const struct lshwc_row *row)
{
    return row->count_count ? file->counts[row->first_count].value : 0;
}

/* Only the sums' label marks deltas. Without it, rows that never fall are running totals. */
static bool check_totals_rise(const struct series *series)
{
    for (size_t i = 1; !series->has_sums && i < series->count; i++) {
        const struct lshwc_row *row = series->readings[i].first;
        const struct lshwc_row *before = series->readings[i - 1].first;
        if (row->cpu == before->cpu &&
            first_value(series->file, row) < first_value(series->file, before))
            return FAIL(series->file->error,
                        "%s:%zu: without its Total or Delta rows, it cannot be told whether these "
                        "are deltas or totals that were reset; give lshwc's whole output",
                        series->file->path, row->line);
    }
    return true;
}

/* Where the first reading was removed, the first delta is taken to be as long as the second. */
static int64_t start_of(const struct series *series, size_t index)
{
    const struct reading *readings = series->readings;
    if (index)
        return readings[index - 1].time;
    return series->count > 1 ? 2 * readings[0].time - readings[1].time : readings[0].time;
}

static void add_rows(const struct series *series, size_t index, uint32_t system)
{
    const struct reading *reading = &series->readings[index];
    const struct lshwc_row *end =
        reading->sum && reading->sum != reading->first ? reading->sum : reading->end;
    const bool is_baseline = reading->sum ? reading->sum->label == LSHWC_TOTAL : index == 0;
    for (const struct lshwc_row *row = reading->first; row < end; row++) {
        struct cpumf_record record = {.system = system,
                                      .version = row->version,
                                      .cpu = row->cpu,
                                      .start_us = start_of(series, index) * MICROSECONDS,
                                      .end_us = reading->time * MICROSECONDS,
                                      .zone_us = (row->local - reading->time) * MICROSECONDS};
        fill_counters(series->file, row, &record.counters);
        if (!series->has_deltas) /* each start of lshwc counts from zero */
            cpumf_add_totals(series->file->cpumf, &record, (uint64_t)series->readings[0].time);
        else if (!is_baseline)
            cpumf_add_interval(series->file->cpumf, &record);
    }
}

static bool add_series(struct series *series)
{
    struct lshwc_file *file = series->file;
    if (series->has_sums && !series->readings[series->count - 1].sum)
        run_note(file->run, NOTE_PARTIAL,
                 "%s:%zu: the last reading has no Total or Delta row, so it may lack CPUs, and was "
                 "left out",
                 file->path, series->readings[--series->count].first->line);
    if (!straighten_clock(series) || !check_totals_rise(series))
        return false;
    const char *host = series->readings[0].first->host;
    const uint32_t system =
        host
            ? cpumf_host(file->cpumf, host)
            : cpumf_unnamed_system(file->cpumf, file->path, series->readings[0].time * MICROSECONDS,
                                   series->readings[series->count - 1].time * MICROSECONDS);
    for (size_t i = 0; i < series->count; i++)
        add_rows(series, i, system);
    return true;
}

bool lshwc_add_readings(struct lshwc_file *file)
{
    const struct lshwc_row *last = file->rows + file->row_count;
    bool sound = true;
    for (const struct lshwc_row *row = file->rows; sound && row < last;) {
        struct series series = {.file = file};
        const uint32_t start = row->start;
        do
            row = add_reading(&series, row, last);
        while (row < last && row->start == start);
        sound = add_series(&series);
        free(series.readings);
    }
    return sound;
}
