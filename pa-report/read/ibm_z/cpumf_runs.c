/* Describes what was gathered: the machines, the systems, and what is wrong with their counts. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "core/counts/clock_time.h"
#include "core/util/text.h"
#include "pa-report/read/ibm_z/cpumf_store.h"
#include "pa-report/read/ibm_z/his_samples.h"

/* The systems on one generation of machine. */
struct machine {
    struct cpumf *cpumf;
    struct run *run;
    const struct cpumf_stay **stays; /* by name */
    size_t stay_count;
};

static const char *name_of(const struct machine *machine, const struct cpumf_stay *stay)
{
    return machine->cpumf->systems.items[stay->system];
}

static void find_stays(struct machine *machine, uint32_t version)
{
    const struct cpumf *cpumf = machine->cpumf;
    machine->stays =
        arena_allocate(&machine->run->arena, cpumf->stay_keys.count, sizeof(struct cpumf_stay *));
    for (uint32_t i = 0; i < cpumf->stay_keys.count; i++) {
        const struct cpumf_stay *stay = &cpumf->stays[i];
        if (stay->version != version || !stay->covered.count)
            continue;
        size_t place = machine->stay_count++;
        for (; place &&
               strcmp(name_of(machine, machine->stays[place - 1]), name_of(machine, stay)) > 0;
             place--)
            machine->stays[place] = machine->stays[place - 1];
        machine->stays[place] = stay;
    }
}

/* The lines that the models' `detect` entries match. */
static const char *describe_machine(const struct machine *machine)
{
    const struct cpumf *cpumf = machine->cpumf;
    struct text lines = {0};
    text_add(&lines, "counter facility: CPU MF\ncounter version: %" PRIu32 "\nmachine type: %s\n",
             machine->stays[0]->version, machine->stays[0]->type);
    unsigned last = CPUMF_MT_DIAGNOSTIC - 1;
    while (last && !cpumf->has_column[last])
        last--;
    text_add(&lines, "last counter: %u\n", last);
    for (uint32_t i = 0; !machine->stays[0]->version && i < cpumf->counter_names.keys.count; i++)
        text_add(&lines, "%s: %s\n", cpumf->counter_names.keys.items[i],
                 cpumf->counter_names.values[i]);
    return arena_adopt(&machine->run->arena, text_take(&lines));
}

static const char *clock_text(struct run *run, int64_t local_us)
{
    char text[CLOCK_TIME_SIZE];
    return run_text(run, clock_time_format((local_us + MICROSECONDS / 2) / MICROSECONDS, text));
}

static void note_faults(const struct machine *machine, const struct cpumf_stay *stay)
{
    static const char LEFT_OUT[] = "such counts are left out, and so is their time";
    struct run *run = machine->run;
    const char *name = name_of(machine, stay);
    if (stay->lost_count)
        run_note(run, NOTE_WARNING, "%s lost counter data in %zu record%s, first %s; %s", name,
                 stay->lost_count, stay->lost_count == 1 ? "" : "s", stay->first_lost, LEFT_OUT);
    if (stay->reset_count)
        run_note(run, NOTE_WARNING,
                 "%s has counters that went back in %zu record%s, first %s, as after a reset or "
                 "when a CPU leaves a total; %s",
                 name, stay->reset_count, stay->reset_count == 1 ? "" : "s", stay->first_reset,
                 LEFT_OUT);
    if (stay->covered.count > 1)
        run_note(run, NOTE_WARNING,
                 "%s has %zu gap%s in its records, of %.0f s in all; its figures are for the time "
                 "that was recorded",
                 name, stay->covered.count - 1, stay->covered.count == 2 ? "" : "s",
                 (double)(stay->covered.items[stay->covered.count - 1].end -
                          stay->covered.items[0].start - spans_length(&stay->covered)) /
                     1e6);
}

static const char *period_name(int64_t period)
{
    return period < HOUR_SECONDS   ? "quarter of an hour"
           : period < DAY_SECONDS  ? "hour"
           : period == DAY_SECONDS ? "day"
                                   : "week";
}

static void add_facts(const struct machine *machine, struct recording *recording)
{
    const struct cpumf *cpumf = machine->cpumf;
    struct text formats = {0};
    for (uint32_t i = 0; i < cpumf->formats.count; i++)
        text_add_item(&formats, ", ", cpumf->formats.items[i]);
    run_info_set(&recording->facts, "Read from", "%s", formats.data);
    free(formats.data);
    run_info_set(&recording->facts, "Intervals", "%s%s, named by their end in local time",
                 cpumf->period ? "summed by the " : "as recorded",
                 cpumf->period ? period_name(cpumf->period) : "");
    int64_t first_us = INT64_MAX;
    for (size_t i = 0; i < machine->stay_count; i++) {
        const struct cpumf_stay *stay = machine->stays[i];
        first_us = MIN(first_us, stay->first_local_us);
        run_info_set(&recording->facts,
                     arena_format(&machine->run->arena, "System %s", name_of(machine, stay)),
                     "%s to %s%s%s%s%s", clock_text(machine->run, stay->first_local_us),
                     clock_text(machine->run, stay->last_local_us),
                     *stay->type ? ", on the machine " : "", stay->type, *stay->model ? "-" : "",
                     stay->model);
    }
    recording->started = clock_text(machine->run, first_us);
}

static void record_machine(struct machine *machine)
{
    struct cpumf *cpumf = machine->cpumf;
    struct run *run = machine->run;
    struct recording *recording = run_add_recording(run, cpumf->first_path);
    recording->line = recording->pass = 1;
    run->machine = describe_machine(machine);
    run->has_clock_intervals = true;
    if (machine->stays[0]->version)
        run_info_set(&recording->parameters, "counter_version", "%" PRIu32,
                     machine->stays[0]->version);
    add_facts(machine, recording);
    for (uint32_t i = 0; i < cpumf->systems.count; i++)
        names_add(&run->hosts, cpumf->systems.items[i]);
    for (size_t i = 0; i < machine->stay_count; i++) {
        if (cpumf->names_processes || machine->stay_count > 1)
            names_add(&run->process_names, name_of(machine, machine->stays[i]));
        note_faults(machine, machine->stays[i]);
    }
    if (cpumf->period && cpumf->may_coarsen)
        run_note(run, NOTE_WARNING,
                 "there are so many intervals that they are summed by the %s; --per interval or "
                 "--per hour keeps more, and takes more memory",
                 period_name(cpumf->period));
    if (cpumf->repeated_count)
        run_note(run, NOTE_REMARK,
                 "%zu records repeat an interval, as SMF 113's two subtypes and overlapping files "
                 "do; each interval is counted once",
                 cpumf->repeated_count);
    cpumf_add_rows(cpumf, machine->stays, machine->stay_count, run, recording);
}

/* The lowest version from `first` on that has counts; ANY_MACHINE if there is none. */
static uint32_t next_version(const struct cpumf *cpumf, uint32_t first)
{
    uint32_t version = ANY_MACHINE;
    for (uint32_t i = 0; i < cpumf->stay_keys.count; i++)
        if (cpumf->stays[i].covered.count && cpumf->stays[i].version >= first)
            version = MIN(version, cpumf->stays[i].version);
    return version;
}

static bool has_counts(const struct cpumf *cpumf, struct error *error)
{
    if (cpumf->column_count)
        return true;
    if (next_version(cpumf, 0) != ANY_MACHINE)
        return FAIL(error,
                    "%s: in every interval, counter data was lost or the counters were reset; "
                    "record for longer",
                    cpumf->first_path);
    if (cpumf->profile)
        return FAIL(error,
                    "%s: HIS's samples and map need the run's .CNT file, which tells how long each "
                    "CPU worked; give it too",
                    cpumf->first_path);
    if (cpumf->no_counts)
        return FAIL(error, "%s", cpumf->no_counts);
    return FAIL(error,
                "%s: it holds one reading of running totals, and counts are the difference of two; "
                "record for longer, as with lshwc -i 60 -l 10",
                cpumf->first_path);
}

/* Several runs are shown as a comparison, which is not what a dump of a sysplex is for. */
static void note_own_run(const struct machine *machine, size_t number)
{
    AUTO(text_free) struct text names = {0};
    for (size_t i = 0; i < machine->stay_count; i++)
        text_add_item(&names, ", ", name_of(machine, machine->stays[i]));
    run_note(machine->run, NOTE_WARNING,
             "the counts are from several generations of machine; --run %zu gives the whole "
             "report of this one, with %s",
             number, names.data);
}

static bool make_runs(struct cpumf *cpumf, struct run *run, struct error *error)
{
    if (run->recording_count)
        return FAIL(error, "%s: CPU MF counts cannot be joined with those of %s; report each alone",
                    cpumf->first_path, run->recordings[0]->path);
    if (!has_counts(cpumf, error))
        return false;
    size_t number = 0;
    const size_t file_note_count = run->note_count;
    for (uint32_t version = next_version(cpumf, 0); version != ANY_MACHINE;
         version = next_version(cpumf, version + 1)) {
        run = run->recording_count ? run_next(run) : run;
        for (size_t i = 0; run != cpumf->run && i < file_note_count; i++)
            run_note(run,
                     cpumf->run->notes[i].is_partial ? NOTE_PARTIAL : cpumf->run->notes[i].kind,
                     "%s", cpumf->run->notes[i].text);
        struct machine machine = {.cpumf = cpumf, .run = run};
        find_stays(&machine, version);
        if (cpumf->profile && (machine.stay_count > 1 || run != cpumf->run))
            return FAIL(error, "%s: HIS samples do not name their system; give one system's files",
                        cpumf->first_path);
        if (!machine.stay_count)
            continue;
        record_machine(&machine);
        if (++number > 1 || next_version(cpumf, version + 1) != ANY_MACHINE)
            note_own_run(&machine, number);
    }
    his_profile_note_unused(cpumf->profile, run);
    return true;
}

bool cpumf_finish(struct run *run, bool sound, struct error *error)
{
    struct cpumf *cpumf = run->gathered;
    if (!cpumf)
        return sound;
    sound = sound && make_runs(cpumf, run, error);
    cpumf_free(cpumf);
    run->gathered = NULL;
    return sound;
}
