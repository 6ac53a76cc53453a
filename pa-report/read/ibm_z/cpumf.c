/* Sums CPU MF records as they come, in memory that depends on the report and not on the input. */
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "core/counts/clock_time.h"
#include "core/model/model.h"
#include "core/util/text.h"
#include "pa-report/read/ibm_z/cpumf_store.h"
#include "pa-report/read/ibm_z/his_samples.h"

/* Beyond this many intervals of single CPUs, they are merged, unless the user chose a period. */
enum { MOST_CELLS = 20000 };
static const int64_t AUTOMATIC_PERIODS[] = {900, HOUR_SECONDS, DAY_SECONDS, 7 * DAY_SECONDS};

struct cpumf *cpumf_of(struct run *run, const char *path, const char *format)
{
    struct cpumf *cpumf = run->gathered;
    if (!cpumf) {
        cpumf = run->gathered = allocate(1, sizeof *cpumf);
        cpumf->run = run;
        cpumf->first_path = run_text(run, path);
        cpumf->period = run->options.period;
        cpumf->may_coarsen = !run->options.has_period;
    }
    names_add(&cpumf->formats, format);
    return cpumf;
}

struct his_profile *cpumf_profile(struct cpumf *cpumf)
{
    if (!cpumf->profile)
        cpumf->profile = his_profile_new();
    return cpumf->profile;
}

void cpumf_explain_no_counts(struct cpumf *cpumf, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_adopt(&cpumf->run->arena, format_text_list(format, arguments));
    va_end(arguments);
    run_note(cpumf->run, NOTE_REMARK, "%s", text);
    cpumf->no_counts = cpumf->no_counts ? cpumf->no_counts : text;
}

uint32_t cpumf_host(struct cpumf *cpumf, const char *name)
{
    return names_add(&cpumf->systems, *name ? name : "unnamed");
}

uint32_t cpumf_system(struct cpumf *cpumf, const char *name)
{
    cpumf->names_processes = true;
    return cpumf_host(cpumf, name);
}

uint32_t cpumf_unnamed_system(struct cpumf *cpumf, const char *path, int64_t start_us,
                              int64_t end_us)
{
    for (uint32_t i = 0; i < cpumf->unnamed_systems.count; i++) {
        const uint32_t system = names_find(&cpumf->systems, cpumf->unnamed_systems.items[i]);
        int64_t overlap = 0;
        for (uint32_t s = 0; s < cpumf->stay_keys.count; s++)
            if (cpumf->stays[s].system == system)
                overlap += spans_overlap(&cpumf->stays[s].covered, (struct span){start_us, end_us});
        if (overlap <= MIN(MICROSECONDS, (end_us - start_us) / 2))
            return system;
    }
    const char *file = same_text(path, "-") ? "stdin" : base_name(path);
    const char *ending = strrchr(file + 1, '.');
    const char *name =
        run_text(cpumf->run, arena_format(&cpumf->run->arena, "%.*s",
                                          (int)(ending ? ending - file : INT_MAX), file));
    if (names_find(&cpumf->systems, name) != NO_INDEX)
        name = arena_format(&cpumf->run->arena, "%s#%" PRIu32, name, cpumf->systems.count + 1);
    names_add(&cpumf->unnamed_systems, name);
    return cpumf_host(cpumf, name);
}

void cpumf_name_counter(struct cpumf *cpumf, uint32_t number, const char *name, size_t length)
{
    char key[32];
    snprintf(key, sizeof key, "counter %" PRIu32, number);
    if (*run_info_get(&cpumf->counter_names, key))
        return;
    AUTO_FREE char *copy = format_text("%.*s", (int)length, name);
    AUTO_FREE char *spelling = event_spelling(copy);
    run_info_set(&cpumf->counter_names, key, "%s", spelling);
}

static uint32_t find_stay(struct cpumf *cpumf, uint32_t system, uint32_t version)
{
    uint32_t count = cpumf->stay_keys.count;
    const uint32_t index = number_set_add(&cpumf->stay_keys, number_pair(system, version));
    if (index == count)
        *APPEND(cpumf->stays, count) =
            (struct cpumf_stay){.system = system, .version = version, .first_local_us = INT64_MAX};
    return index;
}

static uint32_t find_cpu(struct cpumf *cpumf, const struct cpumf_record *record, uint32_t version)
{
    const uint32_t stay = find_stay(cpumf, record->system, version);
    uint32_t count = cpumf->cpu_keys.count;
    const uint32_t index = number_set_add(&cpumf->cpu_keys, number_pair(stay, record->cpu));
    if (index == count)
        *APPEND(cpumf->cpus, count) = (struct cpumf_cpu){.stay = stay, .number = record->cpu};
    return index;
}

void cpumf_describe_machine(struct cpumf *cpumf, const struct cpumf_record *record,
                            const char *type, const char *model)
{
    const uint32_t index = find_stay(cpumf, record->system, record->version);
    struct cpumf_stay *stay = &cpumf->stays[index];
    if (*stay->type)
        return;
    snprintf(stay->type, sizeof stay->type, "%s", type);
    snprintf(stay->model, sizeof stay->model, "%s", model);
}

/* An interval belongs to the period that holds its middle, unless it is the longer of the two. */
static int64_t period_end(int64_t period, int64_t start, int64_t end)
{
    if (2 * (end - start) > 3 * period)
        return end;
    return ((start + end - 1) / 2 / period + 1) * period;
}

/* CPUs are read one after another, a moment after the full minute; they must meet in one row. */
static int64_t common_end(struct cpumf *cpumf, const struct cpumf_record *record, int64_t end)
{
    const int64_t slack = record->slack_us / MICROSECONDS;
    for (int64_t near = end - slack; near <= end + slack; near++)
        if (number_set_find(&cpumf->interval_ends, number_pair((uint32_t)near, record->system)) !=
            NO_INDEX)
            return near;
    const int64_t minute = (end + MINUTE_SECONDS / 2) / MINUTE_SECONDS * MINUTE_SECONDS;
    end = llabs(minute - end) <= slack ? minute : end;
    number_set_add(&cpumf->interval_ends, number_pair((uint32_t)end, record->system));
    return end;
}

static void place_cell(struct cpumf *cpumf, const struct cpumf_cell *part)
{
    uint32_t count = cpumf->cell_keys.count;
    const uint32_t index =
        number_set_add(&cpumf->cell_keys,
                       number_pair((uint32_t)part->end, part->cpu * CLASS_COUNT + part->cpu_class));
    if (index == count)
        *APPEND(cpumf->cells, count) = (struct cpumf_cell){
            .cpu = part->cpu, .cpu_class = part->cpu_class, .start = part->start, .end = part->end};
    cpumf_cell_add(&cpumf->cells[index], part);
}

static void merge_into_periods(struct cpumf *cpumf, int64_t period)
{
    AUTO_FREE struct cpumf_cell *cells = cpumf->cells;
    const uint32_t count = cpumf->cell_keys.count;
    number_set_free(&cpumf->cell_keys);
    cpumf->cells = NULL;
    cpumf->period = period;
    for (uint32_t i = 0; i < count; i++) {
        cells[i].end = period_end(period, cells[i].start, cells[i].end);
        place_cell(cpumf, &cells[i]);
        cpumf_cell_free(&cells[i]);
    }
}

static int64_t local_seconds(const struct cpumf_record *record, int64_t time_us)
{
    return (time_us + record->zone_us + MICROSECONDS / 2) / MICROSECONDS;
}

static void add_cell(struct cpumf *cpumf, const struct cpumf_record *record,
                     struct cpumf_cell *cell)
{
    cell->start = local_seconds(record, record->start_us);
    cell->end = local_seconds(record, record->end_us);
    cell->end = cpumf->period && 2 * (cell->end - cell->start) <= 3 * cpumf->period
                    ? period_end(cpumf->period, cell->start, cell->end)
                    : common_end(cpumf, record, cell->end);
    place_cell(cpumf, cell);
    for (size_t i = 0; i < COUNT_OF(AUTOMATIC_PERIODS); i++)
        if (cpumf->may_coarsen && cpumf->cell_keys.count > MOST_CELLS &&
            AUTOMATIC_PERIODS[i] > cpumf->period)
            merge_into_periods(cpumf, AUTOMATIC_PERIODS[i]);
}

/* False if the CPU already has this interval, as where dumps overlap. */
static bool claim_interval(struct cpumf_cpu *cpu, const struct cpumf_record *record)
{
    const struct span span = {record->start_us, record->end_us};
    if (2 * spans_overlap(&cpu->covered, span) > span.end - span.start)
        return false;
    spans_add(&cpu->covered, span, record->slack_us);
    return true;
}

static void tally_fault(struct cpumf *cpumf, const struct cpumf_record *record, size_t *count,
                        const char **first)
{
    char time[CLOCK_TIME_SIZE];
    if ((*count)++)
        return;
    clock_time_format(local_seconds(record, record->end_us), time);
    *first = record->cpu == CPUMF_ALL_CPUS
                 ? arena_format(&cpumf->run->arena, "at %s", time)
                 : arena_format(&cpumf->run->arena, "on CPU %" PRIu32 " at %s", record->cpu, time);
}

static void take_counts(struct cpumf *cpumf, const struct cpumf_record *record,
                        struct cpumf_cell *cell)
{
    const struct cpumf_counters *counters = &record->counters;
    if (memcmp(counters->has, cpumf->has_column, sizeof counters->has) != 0) {
        for (size_t number = 0; number < CPUMF_COUNTERS; number++) {
            if (counters->has[number] && !cpumf->has_column[number]) {
                cpumf->has_column[number] = true;
                cpumf->columns[cpumf->column_count++] = (uint16_t)number;
            }
        }
    }
    cell->width = cpumf->column_count;
    for (uint32_t i = 0; i < cell->width; i++) {
        cell->has[i] = counters->has[cpumf->columns[i]];
        cell->values[i] = counters->values[cpumf->columns[i]];
    }
    cell->dispatched_ns = record->mhz && counters->has[CPUMF_CYCLES]
                              ? 1e3 * (double)counters->values[CPUMF_CYCLES] / record->mhz
                              : NAN;
}

/* A difference below zero has wrapped around. */
static bool has_fallen(const struct cpumf_counters *counters)
{
    uint64_t any = 0;
    for (size_t number = 0; number < counters->end; number++)
        any |= counters->values[number];
    return any > INT64_MAX;
}

void cpumf_add_interval(struct cpumf *cpumf, const struct cpumf_record *record)
{
    uint64_t values[CPUMF_COUNTERS];
    bool has[CPUMF_COUNTERS];
    struct cpumf_cell cell = {.cpu = find_cpu(cpumf, record, record->version),
                              .cpu_class = record->cpu_class,
                              .values = values,
                              .has = has};
    if (!claim_interval(&cpumf->cpus[cell.cpu], record)) {
        cpumf->repeated_count++;
        return;
    }
    struct cpumf_stay *stay = &cpumf->stays[cpumf->cpus[cell.cpu].stay];
    spans_add(&stay->covered, (struct span){record->start_us, record->end_us}, record->slack_us);
    stay->first_local_us = MIN(stay->first_local_us, record->start_us + record->zone_us);
    stay->last_local_us = MAX(stay->last_local_us, record->end_us + record->zone_us);
    const uint64_t length_ns = 1000 * (uint64_t)(record->end_us - record->start_us);
    if (record->is_lost) {
        tally_fault(cpumf, record, &stay->lost_count, &stay->first_lost);
        cell.lost_ns = length_ns;
    } else if (has_fallen(&record->counters)) {
        tally_fault(cpumf, record, &stay->reset_count, &stay->first_reset);
        cell.lost_ns = length_ns;
    } else {
        take_counts(cpumf, record, &cell);
        cell.counted_ns = length_ns;
    }
    add_cell(cpumf, record, &cell);
}

/* A CPU that missed its system's readings was offline and counted nothing, so what it has counted
 * since belongs to the system's last interval. */
static int64_t start_of_totals(struct cpumf_stay *stay, const struct cpumf_cpu *cpu,
                               const struct cpumf_record *record)
{
    if (record->end_us > stay->readings_us[0] + record->slack_us) {
        stay->readings_us[1] = stay->readings_us[0];
        stay->readings_us[0] = record->end_us;
    }
    const int64_t previous = stay->readings_us[1];
    const bool missed_one = previous > cpu->totals_us + record->slack_us &&
                            previous < record->end_us - record->slack_us &&
                            2 * (record->end_us - cpu->totals_us) > 3 * cpu->usual_length_us;
    return missed_one ? previous : cpu->totals_us;
}

void cpumf_add_totals(struct cpumf *cpumf, struct cpumf_record *record, uint64_t epoch)
{
    const uint32_t index = find_cpu(cpumf, record, record->version);
    struct cpumf_cpu *cpu = &cpumf->cpus[index];
    const bool continues = cpu->totals && cpu->epoch == epoch && record->end_us >= cpu->totals_us;
    record->start_us = start_of_totals(&cpumf->stays[cpu->stay], cpu, record);
    if (!cpu->totals)
        cpu->totals = allocate(1, sizeof *cpu->totals);
    struct cpumf_counters *now = &record->counters;
    struct cpumf_counters *totals = cpu->totals;
    for (size_t number = 0; number < MAX(now->end, totals->end); number++) {
        const uint64_t before = totals->values[number];
        const bool had = totals->has[number];
        totals->values[number] = now->values[number];
        totals->has[number] = now->has[number];
        now->has[number] &= had;
        now->values[number] = now->has[number] ? now->values[number] - before : 0;
    }
    totals->end = now->end;
    cpu->epoch = epoch;
    cpu->totals_us = record->end_us;
    if (!continues)
        return;
    cpu->usual_length_us = record->end_us - record->start_us;
    cpumf_add_interval(cpumf, record);
}

void cpumf_add_dispatch(struct cpumf *cpumf, const struct cpumf_record *record,
                        const struct cpumf_dispatch *dispatch)
{
    struct cpumf_cell cell = {.cpu = find_cpu(cpumf, record, ANY_MACHINE), .dispatch = *dispatch};
    if (claim_interval(&cpumf->cpus[cell.cpu], record))
        add_cell(cpumf, record, &cell);
}

void cpumf_cell_add(struct cpumf_cell *sum, const struct cpumf_cell *part)
{
    sum->start = MIN(sum->start, part->start);
    sum->counted_ns += part->counted_ns;
    sum->lost_ns += part->lost_ns;
    sum->dispatched_ns += part->dispatched_ns;
    sum->dispatch.watched_ns += part->dispatch.watched_ns;
    sum->dispatch.parked_ns += part->dispatch.parked_ns;
    sum->dispatch.entitled_ns += part->dispatch.entitled_ns;
    for (size_t i = 0; i < POLARITY_COUNT; i++)
        sum->dispatch.polarity_ns[i] += part->dispatch.polarity_ns[i];
    if (!part->width)
        return;
    if (!sum->width) {
        sum->width = part->width;
        sum->values = allocate(sum->width, sizeof *sum->values);
        sum->has = memset(allocate(sum->width, sizeof *sum->has), true, sum->width);
    }
    sum->width = MIN(sum->width, part->width);
    for (uint32_t i = 0; i < sum->width; i++) {
        sum->has[i] &= part->has[i];
        sum->values[i] += part->values[i];
    }
}

void cpumf_cell_free(struct cpumf_cell *cell)
{
    free(cell->values);
    free(cell->has);
    cell->values = NULL;
    cell->has = NULL;
    cell->width = 0;
}

void cpumf_free(struct cpumf *cpumf)
{
    for (uint32_t i = 0; i < cpumf->cell_keys.count; i++)
        cpumf_cell_free(&cpumf->cells[i]);
    for (uint32_t i = 0; i < cpumf->cpu_keys.count; i++) {
        free(cpumf->cpus[i].covered.items);
        free(cpumf->cpus[i].totals);
    }
    for (uint32_t i = 0; i < cpumf->stay_keys.count; i++)
        free(cpumf->stays[i].covered.items);
    names_free(&cpumf->formats);
    names_free(&cpumf->systems);
    names_free(&cpumf->unnamed_systems);
    number_set_free(&cpumf->stay_keys);
    number_set_free(&cpumf->cpu_keys);
    number_set_free(&cpumf->cell_keys);
    number_set_free(&cpumf->interval_ends);
    run_info_free(&cpumf->counter_names);
    his_profile_free(cpumf->profile);
    free(cpumf->cells);
    free(cpumf->cpus);
    free(cpumf->stays);
    free(cpumf);
}
