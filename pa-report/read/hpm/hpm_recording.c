#include "pa-report/read/hpm/hpm_recording.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/util/text.h"
#include "pa-report/read/count_grid.h"

/* No POWER processor has more counters, so more events must have taken turns. */
enum { MOST_AT_ONCE = 8 };
/* A set that counted for this share of the time was the only one. */
static const double WHOLE_TIME = 0.99;

/* Events that the models know as the sum of two of HPM's figures. */
static const struct {
    const char *event;
    const char *first;
    const char *second;
} SUMS[] = {{CPU_TIME_EVENT, HPM_USER_TIME, KERNEL_TIME_EVENT},
            {"page_faults_count", HPM_MINOR_FAULTS, HPM_MAJOR_FAULTS},
            {"context_switches_count", HPM_WILLING_SWITCHES, HPM_FORCED_SWITCHES}};

struct recorder {
    struct count_grid grid;
    const struct hpm_section *section;
    size_t row;
    struct error *error;
};

static bool put(struct recorder *recorder, const char *event, long double count)
{
    return column_add(grid_column(&recorder->grid, event, NULL), recorder->row, count) ||
           FAIL(recorder->error, "%s:%zu: %s does not fit in 64 bits; restore the original file",
                recorder->grid.recording->path, recorder->section->line, event);
}

static bool has_counter(const struct hpm_section *section, const char *name)
{
    for (size_t i = 0; i < section->value_count; i++)
        if (same_text(section->values[i].name, name))
            return true;
    return false;
}

/* The models take either twin for cycles or instructions. Given both, HPM takes the plain one. */
static const char *column_name(const struct hpm_section *section, const char *name)
{
    if (same_text(name, "PM_RUN_CYC") && has_counter(section, "PM_CYC"))
        return "RUN_LATCH_CYCLES";
    if (same_text(name, "PM_RUN_INST_CMPL") && has_counter(section, "PM_INST_CMPL"))
        return "RUN_LATCH_INSTRUCTIONS";
    return name;
}

/* An event's count in all the sets that have it. */
struct in_sets {
    long double count;
    double seconds;
    size_t sets;
    bool lacks_seconds;
};

static struct in_sets sum_sets(const struct hpm_section *section, const char *name)
{
    struct in_sets sum = {0};
    for (size_t i = 0; i < section->value_count; i++) {
        const struct hpm_value *value = &section->values[i];
        if (!value->set || !same_text(value->name, name))
            continue;
        sum.count += value->number;
        sum.seconds += value->set_seconds;
        sum.lacks_seconds |= value->set_seconds <= 0;
        sum.sets++;
    }
    return sum;
}

static bool has_several_sets(const struct hpm_section *section)
{
    size_t first = 0;
    size_t totals = 0;
    for (size_t i = 0; i < section->value_count; i++) {
        const struct hpm_value *value = &section->values[i];
        first = first ? first : value->set;
        totals += value->is_counter && !value->set;
        if (totals > MOST_AT_ONCE || (value->set && value->set != first))
            return true;
    }
    return false;
}

/* Of sets that took turns, the tool's own total is taken if it is there; else one is made. */
static bool put_counter(struct recorder *recorder, const struct hpm_value *value, bool took_turns)
{
    const struct hpm_section *section = recorder->section;
    const char *event = column_name(section, value->name);
    if (grid_column(&recorder->grid, event, NULL)->counted[recorder->row])
        return true;
    const struct hpm_value *total = hpm_find(section, value->name);
    const struct hpm_value *elapsed = hpm_find(section, ELAPSED_EVENT);
    const struct in_sets sum = sum_sets(section, value->name);
    const bool knows_share = sum.sets && !sum.lacks_seconds && elapsed && elapsed->number > 0;
    const double share = knows_share ? sum.seconds * 1e9 / (double)elapsed->number : 1;
    const bool is_part = share < WHOLE_TIME && took_turns;
    if (took_turns && !total && !knows_share)
        return FAIL(recorder->error,
                    "%s:%zu: the sets took turns, and the time for which %s was counted is not "
                    "given; restore the lines 'Counting duration', or count one set in a run",
                    recorder->grid.recording->path, value->line, value->name);
    if (!put(recorder, event, total ? total->number : sum.count / (is_part ? share : 1)))
        return false;
    struct count_column *column = grid_column(&recorder->grid, event, NULL);
    if (is_part)
        column_set_scaled(recorder->grid.recording, column, recorder->row, (float)share);
    else if (took_turns && !knows_share)
        column->basis = BASIS_SCALED;
    return true;
}

static bool put_derived_times(struct recorder *recorder)
{
    const struct hpm_section *section = recorder->section;
    const struct hpm_value *elapsed = hpm_find(section, ELAPSED_EVENT);
    const struct hpm_value *user = hpm_find(section, HPM_USER_TIME);
    const struct hpm_value *percent = hpm_find(section, HPM_UTILISATION);
    bool sound = true;
    if (user && !hpm_find(section, KERNEL_TIME_EVENT))
        sound = put(recorder, CPU_TIME_EVENT, user->number);
    /* hpmstat gives its CPU time only so. */
    if (!user && percent && elapsed)
        sound = put(recorder, CPU_TIME_EVENT, elapsed->number * percent->number / 100);
    if (section->label && elapsed && !hpm_find(section, HPM_EXCLUSIVE_TIME))
        sound = sound && put(recorder, HPM_EXCLUSIVE_TIME, elapsed->number);
    return sound;
}

static bool put_section(struct recorder *recorder)
{
    const struct hpm_section *section = recorder->section;
    const bool took_turns = has_several_sets(section);
    bool sound = put_derived_times(recorder);
    for (size_t i = 0; sound && i < COUNT_OF(SUMS); i++) {
        const struct hpm_value *first = hpm_find(section, SUMS[i].first);
        const struct hpm_value *second = hpm_find(section, SUMS[i].second);
        if (first && second)
            sound = put(recorder, SUMS[i].event, first->number + second->number);
    }
    for (size_t i = 0; sound && i < section->value_count; i++) {
        const struct hpm_value *value = &section->values[i];
        if (value->is_counter)
            sound = put_counter(recorder, value, took_turns);
        else if (word_index(value->name, WORDS(HPM_USER_TIME, HPM_UTILISATION, HPM_MINOR_FAULTS,
                                               HPM_WILLING_SWITCHES)) < 0)
            sound = put(recorder, value->name, value->number);
    }
    return sound;
}

/* The sections of one label at one place are a region's threads. */
struct marked_site {
    const char *region;
    uint32_t sections;
    uint32_t next_thread;
};

static const char *name_region(struct run *run, struct names *taken,
                               const struct hpm_section *section)
{
    const char *name = section->label;
    while (!*name || names_find(taken, name) != NO_INDEX)
        name = arena_format(&run->arena, "%s:%" PRIu32, *name ? name : "hpm", section->id);
    names_add(taken, name);
    if (*section->place && !*run_info_get(&run->region_places, name))
        run_info_set(&run->region_places, name, "%s", section->place);
    return name;
}

/* Sets each section's place among the sites, which the caller frees. */
static struct marked_site *find_sites(struct run *run, const struct hpm_report *report,
                                      uint32_t *places)
{
    struct marked_site *sites = allocate(report->section_count, sizeof *sites);
    AUTO(names_free) struct names keys = {0};
    AUTO(names_free) struct names regions = {0};
    names_add(&keys, "");
    names_add(&regions, WHOLE_PROGRAM);
    sites[0] = (struct marked_site){.region = WHOLE_PROGRAM, .sections = 1};
    for (size_t i = 1; i < report->section_count; i++) {
        const struct hpm_section *section = &report->sections[i];
        char *key = format_text("%s\n%s", section->label, section->place);
        places[i] = names_add(&keys, key);
        free(key);
        if (!sites[places[i]].sections++)
            sites[places[i]].region = name_region(run, &regions, section);
    }
    return sites;
}

static bool put_report(struct recorder *recorder, const struct hpm_report *report,
                       uint64_t interval_ns)
{
    struct count_grid *grid = &recorder->grid;
    AUTO_FREE uint32_t *places = allocate(report->section_count, sizeof *places);
    AUTO_FREE struct marked_site *sites = find_sites(grid->run, report, places);
    bool sound = true;
    for (size_t i = 0; sound && i < report->section_count; i++) {
        struct marked_site *site = &sites[places[i]];
        /* A lone section may be the sum of all threads that used its id. */
        const uint32_t thread = grid_thread(
            grid, grid->recording->part, site->sections > 1 ? THREAD_OF_PROGRAM : THREAD_UNNAMED,
            site->sections > 1 ? site->next_thread++ : NO_INDEX, "");
        recorder->section = &report->sections[i];
        recorder->row = grid_row(grid, site->region, thread, interval_ns, recorder->section->line);
        sound = put_section(recorder);
    }
    return sound;
}

bool hpm_record(const struct hpm_report *reports, size_t count, struct run *run,
                struct recording *recording, struct error *error)
{
    struct recorder recorder = {.grid = {.run = run, .recording = recording}, .error = error};
    /* A pass is known by its columns, so the tasks must all have those that only some need. */
    grid_column(&recorder.grid, HPM_DEVIATION, NULL);
    grid_column(&recorder.grid, CPU_TIME_EVENT, NULL);
    bool sound = true;
    uint64_t end_ns = 0;
    for (size_t i = 0; sound && i < count; i++) {
        const struct hpm_value *elapsed = hpm_find(reports[i].sections, ELAPSED_EVENT);
        if (count > 1)
            end_ns += (uint64_t)fmaxl(1, elapsed ? roundl(elapsed->number) : 0);
        sound = put_report(&recorder, &reports[i], end_ns);
    }
    sound = sound && grid_sum_intervals(&recorder.grid, error);
    grid_free(&recorder.grid);
    return sound;
}
