/* HIS's .CNT file: the text of message HIS019I, with what each CPU counted in the whole run. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

#include "core/util/text.h"
#include "pa-report/read/fields.h"
#include "pa-report/read/ibm_z/cpumf.h"
#include "pa-report/read/ibm_z/his_text.h"
#include "pa-report/read/line_cursor.h"

static const char HEXADECIMAL[] = "0123456789ABCDEFabcdef";

struct count_file {
    struct line_cursor cursor;
    struct error *error;
    char type[8];
    char model[24];
    uint32_t version;
    bool is_lost;
    int64_t local_start; /* these three as last stated */
    int64_t start_us;
    int64_t end_us;
    struct cpumf_record *cpus;
    size_t cpu_count;
    size_t current; /* the CPU whose values follow */
    bool in_values;
};

static bool recognise(const char *text)
{
    enum { LOOKED_AT = 512 };
    static const char MESSAGE[] = "HIS019I";
    return memmem(text, strnlen(text, LOOKED_AT), MESSAGE, sizeof MESSAGE - 1);
}

/* What follows a key and its blanks; NULL if the line lacks it. Several keys may share a line. */
static const char *after(const char *line, const char *key)
{
    const char *found = strstr(line, key);
    return found ? found + strlen(key) + strspn(found + strlen(key), " ") : NULL;
}

static void read_machine(struct count_file *file, const char *line)
{
    const char *model = after(line, "MODEL:");
    const char *version = after(line, "NUMBER 2:");
    const char *alert = after(line, "LOSS OF COUNTER DATA ALERT:");
    if (model && sscanf(model, "%7[0-9]-%23s", file->type, file->model) < 1)
        *file->type = '\0';
    if (version)
        file->version = (uint16_t)strtoul(version, NULL, 10);
    file->is_lost = file->is_lost || (alert && starts_with(alert, "YES"));
}

static void read_times(struct count_file *file, const char *line)
{
    const char *local = after(line, "START TIME:");
    const char *start = after(line, "START TOD:");
    const char *end = after(line, "END TOD:");
    char date[16];
    char time[16];
    if (local && !(sscanf(local, "%15s %8s", date, time) == 2 &&
                   parse_clock_time(date, time, &file->local_start)))
        file->local_start = 0;
    if (start) {
        file->start_us = tod_microseconds(strtoull(start, NULL, 16));
        file->end_us = 0;
    }
    if (end)
        file->end_us = tod_microseconds(strtoull(end, NULL, 16));
}

static bool start_cpu(struct count_file *file, const char *number)
{
    if (!file->start_us || !strspn(number, HEXADECIMAL) || strspn(number, HEXADECIMAL) > 4)
        return LINE_FAIL(&file->cursor, file->error,
                         "these values have no CPU number, or no START TOD above them; "
                         "restore the original file");
    const uint32_t cpu = (uint32_t)strtoul(number, NULL, 16);
    for (file->current = 0; file->current < file->cpu_count; file->current++)
        if (file->cpus[file->current].cpu == cpu)
            return true;
    *APPEND(file->cpus, file->cpu_count) = (struct cpumf_record){
        .cpu = cpu,
        .start_us = file->start_us,
        .end_us = file->end_us,
        .zone_us = file->local_start
                       ? zone_offset_us(file->local_start * MICROSECONDS, file->start_us)
                       : 0,
        .slack_us = 2 * MICROSECONDS};
    return true;
}

/* Such as "128-131:" and four values. Dashes stand for a counter that the machine lacks. */
static bool read_values(struct count_file *file, char *line)
{
    struct cpumf_counters *counters = &file->cpus[file->current].counters;
    uint64_t number = strtoull(line, &line, 10);
    line += strspn(line, " ");
    const uint64_t last = *line == '-' ? strtoull(line + 1, &line, 10) : number;
    char *rest = NULL;
    for (char *word = strtok_r(line, " :\t", &rest); word;
         word = strtok_r(NULL, " :\t", &rest), number++) {
        if (!word[strspn(word, "-")])
            continue;
        if (strlen(word) != 16 || word[strspn(word, HEXADECIMAL)] || number > last ||
            last >= CPUMF_COUNTERS)
            return LINE_FAIL(&file->cursor, file->error,
                             "'%.40s' is not one of this row's counts of 16 hexadecimal digits; "
                             "the file looks damaged or cut short, so copy it again",
                             word);
        if (counters->has[number])
            return LINE_FAIL(&file->cursor, file->error,
                             "this CPU already has this counter; give each run's .CNT as a "
                             "file of its own");
        cpumf_set_count(counters, number, strtoull(word, NULL, 16));
    }
    return true;
}

static bool read_line(struct count_file *file, char *line, bool *skips_set)
{
    line += strspn(line, " \t");
    if (strspn(line, DIGITS))
        return !file->in_values || read_values(file, line);
    if (starts_with(line, "COMMAND:")) /* its title is the user's text */
        return true;
    const char *set = after(line, "COUNTER SET=");
    if (set) /* z/OS numbers its own counters from 0 too */
        *skips_set = !strncasecmp(set, "ZOS", 3) || !strncasecmp(set, "Z/OS", 4);
    read_machine(file, line);
    read_times(file, line);
    const char *cpu = after(line, "FOR CPU");
    if (set || strstr(line, "COUNTER VALUES"))
        file->in_values = cpu && !*skips_set;
    if (cpu && file->in_values && !start_cpu(file, cpu))
        return false;
    const char *speed = after(line, "CPU SPEED =");
    if (speed && file->in_values)
        file->cpus[file->current].mhz = (uint16_t)strtoul(speed, NULL, 10);
    return true;
}

static bool lacks_counters_of(const struct cpumf_record *cpu, const struct cpumf_record *other)
{
    for (size_t i = 0; i < CPUMF_COUNTERS; i++)
        if (other->counters.has[i] && !cpu->counters.has[i])
            return true;
    return false;
}

static bool add_cpus(const struct count_file *file, struct run *run)
{
    int64_t start_us = INT64_MAX;
    int64_t end_us = 0;
    for (size_t i = 0; i < file->cpu_count; i++) {
        start_us = MIN(start_us, file->cpus[i].start_us);
        end_us = MAX(end_us, file->cpus[i].end_us);
    }
    if (end_us < start_us)
        return LINE_FAIL(&file->cursor, file->error,
                         "no CPU has counter values and an END TOD; the file looks cut short, "
                         "so copy it again");
    struct cpumf *cpumf = cpumf_of(run, file->cursor.path, "HIS counts");
    const uint32_t system = cpumf_unnamed_system(cpumf, file->cursor.path, start_us, end_us);
    for (struct cpumf_record *cpu = file->cpus; cpu < file->cpus + file->cpu_count; cpu++) {
        if (cpu->end_us < cpu->start_us) {
            run_note(run, NOTE_WARNING,
                     "%s: CPU %u has no end time, so it went offline; its counts are taken over "
                     "the whole run",
                     file->cursor.path, (unsigned)cpu->cpu);
            cpu->end_us = MAX(end_us, cpu->start_us);
        }
        cpu->system = system;
        cpu->version = file->version;
        cpumf_describe_machine(cpumf, cpu, file->type, file->model);
        cpumf_add_interval(cpumf, cpu);
    }
    if (lacks_counters_of(&file->cpus[file->cpu_count - 1], &file->cpus[0]))
        run_note(
            run, NOTE_WARNING,
            "%s:%zu: the last CPU lacks counters that the first has, so the file may be cut short",
            file->cursor.path, file->cursor.number);
    if (file->is_lost)
        run_note(
            run, NOTE_PARTIAL,
            "%s: HIS lost counter data, and does not say on which CPU, so counts may be too low",
            file->cursor.path);
    return true;
}

static bool read_counts(const char *path, const char *text, struct run *run, struct error *error)
{
    struct count_file file = {.cursor = {.path = path, .next = text}, .error = error};
    bool skips_set = false;
    bool sound = true;
    for (char *line; sound && (line = line_next(&file.cursor));)
        sound = read_line(&file, line, &skips_set);
    if (!file.cursor.is_ended)
        note_unended_line(run, path, file.cursor.number);
    sound = sound && add_cpus(&file, run);
    line_cursor_free(&file.cursor);
    free(file.cpus);
    return sound;
}

static bool recognise_ebcdic(const struct byte_stream *stream)
{
    return his_recognise_ebcdic(&his_counts_reader, stream);
}

static bool read_ebcdic(struct byte_stream *stream, struct run *run, struct error *error)
{
    return his_read_ebcdic(&his_counts_reader, stream, run, error);
}

const struct reader his_counts_reader = {.recognise = recognise,
                                         .read = read_counts,
                                         .recognise_bytes = recognise_ebcdic,
                                         .read_bytes = read_ebcdic,
                                         .finish = cpumf_finish};
