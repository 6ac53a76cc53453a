#include "pa-report/read/hpm/hpm_text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/number.h"
#include "core/util/text.h"
#include "pa-report/read/count_grid.h"
#include "pa-report/read/count_limits.h"
#include "pa-report/read/fields.h"
#include "pa-report/read/line_cursor.h"

#define SECTION_HEADING "Instrumented section:"

static const double LONGEST_SECONDS = 1e9;
/* A group may count one event on two counters, which then differ by this share at most. */
static const long double TWIN_DIFFERENCE = 0.01L;

enum figure_kind { STARTS_REPORT, TIME, COUNT, USAGE_TIME, USAGE_COUNT };

static const struct figure {
    const char *label;
    const char *name;
    enum figure_kind kind;
} FIGURES[] = {
    {"Execution time (wall clock time)", ELAPSED_EVENT, STARTS_REPORT},
    {"Total execution time (wall clock time)", ELAPSED_EVENT, STARTS_REPORT},
    {"Total execution time of instrumented code (wall time)", ELAPSED_EVENT, STARTS_REPORT},
    {"Wall Clock Time", ELAPSED_EVENT, TIME},
    {"Exclusive duration", HPM_EXCLUSIVE_TIME, TIME},
    {"Standard deviation", HPM_DEVIATION, TIME},
    {"Total time in user mode", HPM_USER_TIME, TIME},
    {"Count", RUN_CALLS_EVENT, COUNT},
    {"Total amount of time in user mode", HPM_USER_TIME, USAGE_TIME},
    {"Total amount of time in system mode", KERNEL_TIME_EVENT, USAGE_TIME},
    {"Maximum resident set size", "max_resident_kib", USAGE_COUNT},
    {"Average shared memory use in text segment", "text_kib_seconds", USAGE_COUNT},
    {"Average unshared memory use in data segment", "data_kib_seconds", USAGE_COUNT},
    {"Number of page faults without I/O activity", HPM_MINOR_FAULTS, USAGE_COUNT},
    {"Number of page faults with I/O activity", HPM_MAJOR_FAULTS, USAGE_COUNT},
    {"Number of times process was swapped out", "swaps_count", USAGE_COUNT},
    {"Number of times file system performed INPUT", "file_inputs_count", USAGE_COUNT},
    {"Number of times file system performed OUTPUT", "file_outputs_count", USAGE_COUNT},
    {"Number of IPC messages sent", "messages_sent_count", USAGE_COUNT},
    {"Number of IPC messages received", "messages_received_count", USAGE_COUNT},
    {"Number of signals delivered", "signals_count", USAGE_COUNT},
    {"Number of voluntary context switches", HPM_WILLING_SWITCHES, USAGE_COUNT},
    {"Number of involuntary context switches", HPM_FORCED_SWITCHES, USAGE_COUNT},
};

struct scanner {
    struct line_cursor cursor;
    struct run *run;
    struct hpm_text *hpm;
    uint32_t task;           /* of the line's label, or NO_INDEX */
    struct number_set tasks; /* the labels that began a report */
    size_t *latest;          /* for each of those, its last report */
    struct error *error;
};

#define REFUSE(scanner, ...) LINE_FAIL(&(scanner)->cursor, (scanner)->error, __VA_ARGS__)

static char *trimmed(char *text)
{
    return trim(text, BLANKS "\f\v");
}

/* Skips the task's number that poe puts before each line under MP_LABELIO. */
static size_t label_length(const char *line, uint32_t *task)
{
    const size_t blanks = strspn(line, BLANKS);
    const size_t digits = strspn(line + blanks, DIGITS);
    const bool has_label = digits && digits <= 9 && line[blanks + digits] == ':';
    *task = has_label ? (uint32_t)strtoul(line, NULL, 10) : NO_INDEX;
    const size_t length = has_label ? blanks + digits + 1 : 0;
    return length + strspn(line + length, BLANKS);
}

/* The length of the event's name, if the line begins like "PM_CYC (Processor cycles)"; else 0. */
static size_t counter_name_length(const char *line)
{
    size_t length = 0;
    while (isalnum((unsigned char)line[length]) || line[length] == '_')
        length++;
    const char next = line[length + strspn(line + length, BLANKS)];
    return starts_with(line, "PM_") && (next == '(' || next == ':') ? length : 0;
}

bool hpm_text_recognise(const char *text)
{
    AUTO(line_cursor_free) struct line_cursor cursor = {.next = text};
    for (const char *line; (line = line_next(&cursor));) {
        line += label_length(line, &(uint32_t){0});
        if ((counter_name_length(line) && strchr(line, ':')) ||
            starts_with(line, SECTION_HEADING) ||
            starts_with(line + strspn(line, "# "), "Resource Usage Statistics"))
            return true;
    }
    return false;
}

static struct hpm_section *add_section(const struct scanner *scanner, struct hpm_report *report)
{
    struct hpm_section *section = APPEND(report->sections, report->section_count);
    *section = (struct hpm_section){.place = "", .line = scanner->cursor.number};
    report->is_in_set = false;
    return section;
}

/* The report to which the line belongs. With `opens`, one is begun if there is none. */
static struct hpm_report *report_of_line(struct scanner *scanner, bool opens, bool is_new)
{
    uint32_t count = scanner->tasks.count;
    const uint32_t index = opens ? number_set_add(&scanner->tasks, scanner->task)
                                 : number_set_find(&scanner->tasks, scanner->task);
    if (index == NO_INDEX)
        return NULL;
    struct hpm_text *hpm = scanner->hpm;
    if (index == count || is_new) {
        *(index == count ? APPEND(scanner->latest, count) : &scanner->latest[index]) =
            hpm->report_count;
        struct hpm_report *report = APPEND(hpm->reports, hpm->report_count);
        report->task = scanner->task;
        add_section(scanner, report);
    }
    return &hpm->reports[scanner->latest[index]];
}

static struct hpm_section *open_section(const struct hpm_report *report)
{
    return &report->sections[report->section_count - 1];
}

static const struct hpm_value *find_in_set(const struct hpm_section *section, const char *name,
                                           size_t set)
{
    for (size_t i = 0; i < section->value_count; i++)
        if (section->values[i].set == set && same_text(section->values[i].name, name))
            return &section->values[i];
    return NULL;
}

const struct hpm_value *hpm_find(const struct hpm_section *section, const char *name)
{
    return find_in_set(section, name, 0);
}

static bool add_value(const struct scanner *scanner, struct hpm_report *report, const char *label,
                      struct hpm_value value)
{
    struct hpm_section *section = open_section(report);
    const struct hpm_value *twin = find_in_set(section, value.name, value.set);
    value.line = scanner->cursor.number;
    if (!twin)
        *APPEND(section->values, section->value_count) = value;
    else if (fabsl(twin->number - value.number) > TWIN_DIFFERENCE * twin->number)
        return REFUSE(scanner,
                      "'%s' was already given on line %zu, so a heading is lost or several tasks' "
                      "lines are mixed; give hpmcount -o, or set MP_STDOUTMODE=ordered or "
                      "MP_LABELIO=yes, and run hpmstat without -T and -U",
                      label, twin->line);
    return limit_holds(LIMIT_EVENTS, section->value_count, scanner->cursor.path,
                       scanner->cursor.number, scanner->error);
}

static bool read_count(const struct scanner *scanner, const char *label, const char *text,
                       long double *number)
{
    uint64_t count = 0;
    const enum count_syntax syntax = parse_count(text, &count);
    *number = (long double)count;
    if (syntax == COUNT_ROUNDED)
        note_rounded_counts(scanner->run, scanner->cursor.path);
    return syntax == COUNT_OK || syntax == COUNT_ROUNDED ||
           REFUSE(scanner, "the count '%.40s' of '%s' %s; restore the original file", text, label,
                  count_syntax_problem(syntax));
}

/* Cuts the unit off, and returns it. */
static const char *split_unit(char *text)
{
    char *blank = strrchr(text, ' ');
    if (!blank || isdigit((unsigned char)blank[1]))
        return "";
    *blank = '\0';
    trimmed(text);
    return blank + 1;
}

static bool read_seconds(const struct scanner *scanner, const char *label, char *text,
                         double *seconds)
{
    if (word_index(split_unit(text), WORDS("seconds", "second", "sec", "s", "")) < 0)
        return REFUSE(scanner, "'%s' is not in seconds, or is cut short; restore the original file",
                      label);
    return (parse_saved_real(text, seconds) && *seconds >= 0 && *seconds < LONGEST_SECONDS) ||
           REFUSE(scanner, "'%.40s' is no time for '%s'; restore the original file", text, label);
}

static bool read_figure(struct scanner *scanner, const struct figure *figure, char *text)
{
    const bool starts = figure->kind == STARTS_REPORT;
    const bool is_usage = figure->kind == USAGE_TIME || figure->kind == USAGE_COUNT;
    struct hpm_report *report = report_of_line(scanner, starts || is_usage, starts);
    /* Outside a section's heading, such a line is the program's own. */
    if (!starts && !is_usage && (!report || report->is_past_heading))
        return true;
    struct hpm_value value = {.name = figure->name};
    report->has_usage |= is_usage;
    if (figure->kind == COUNT || figure->kind == USAGE_COUNT) {
        split_unit(text);
        if (!read_count(scanner, figure->label, text, &value.number))
            return false;
    } else {
        double seconds;
        if (!read_seconds(scanner, figure->label, text, &seconds))
            return false;
        value.number = (long double)seconds * 1e9L;
    }
    return add_value(scanner, report, figure->label, value);
}

static bool read_counter(struct scanner *scanner, char *line)
{
    char *colon = strrchr(line, ':');
    const char *count = colon ? trimmed(colon + 1) : NULL;
    line[counter_name_length(line)] = '\0';
    if (!count || !*count)
        return REFUSE(scanner, "%s has no count, so the line is cut or wrapped; restore the file",
                      line);
    struct hpm_report *report = report_of_line(scanner, true, false);
    struct hpm_value value = {.name = run_text(scanner->run, line), .is_counter = true};
    if (report->is_in_set) {
        value.set = report->sets;
        value.set_seconds = report->set_seconds;
    }
    report->is_past_heading = true;
    return read_count(scanner, line, count, &value.number) &&
           add_value(scanner, report, line, value);
}

/* "7 - Label: TEXT - process: 3". The label may hold anything, so its end is found from behind. */
static bool read_section_heading(struct scanner *scanner, char *text)
{
    static const char label_key[] = "Label:";
    static const char process_key[] = "- process:";
    char *label = strstr(text, label_key);
    char *process = NULL;
    for (char *next = label; next && (next = strstr(next + 1, process_key));)
        process = next;
    const char *task = process ? trimmed(process + strlen(process_key)) : "";
    const size_t digits = strspn(task, DIGITS);
    if (!process || !isdigit((unsigned char)*text) || !digits || digits > 9)
        return REFUSE(scanner,
                      "this is not '%s ID - Label: TEXT - process: TASK'; restore the file",
                      SECTION_HEADING);
    struct hpm_report *report = report_of_line(scanner, true, false);
    const uint32_t number = (uint32_t)strtoul(task, NULL, 10);
    if (report->section_count > 1 && report->task != number)
        return REFUSE(scanner, "sections of tasks %u and %u are mixed; give each task's own file",
                      (unsigned)report->task, (unsigned)number);
    report->task = number;
    report->is_past_heading = false;
    *process = '\0';
    struct hpm_section *section = add_section(scanner, report);
    section->id = (uint32_t)strtoul(text, NULL, 10);
    section->label = run_text(scanner->run, trimmed(label + strlen(label_key)));
    return true;
}

/* "solve.f, lines: 10 <--> 20" */
static void read_place(const struct scanner *scanner, struct hpm_section *section, char *text)
{
    static const char key[] = ", lines:";
    char *lines = strstr(text, key);
    if (!lines || !section->label || section->value_count)
        return;
    *lines = '\0';
    const char *first = trimmed(lines + strlen(key));
    section->place = run_text(scanner->run, arena_format(&scanner->run->arena, "%s:%.*s", text,
                                                         (int)strspn(first, DIGITS), first));
}

/* After a set's counters, it heads the totals of all sets. */
static void close_counted_set(struct hpm_report *report)
{
    const struct hpm_section *section = open_section(report);
    if (section->value_count && section->values[section->value_count - 1].set == report->sets)
        report->is_in_set = false;
}

static bool read_mode(const struct scanner *scanner, struct hpm_report *report, const char *mode)
{
    close_counted_set(report);
    if (report->mode && !same_text(report->mode, mode))
        return REFUSE(scanner, "the mode '%.40s' follows '%.40s'; count all sets in one mode", mode,
                      report->mode);
    report->mode = run_text(scanner->run, mode);
    return true;
}

static bool read_setting(struct scanner *scanner, const char *label, char *text)
{
    struct hpm_report *report = report_of_line(scanner, false, false);
    double percent;
    if (!report)
        return true;
    if (same_text_any_case(label, "Set")) {
        report->sets++;
        report->is_in_set = true;
        report->set_seconds = 0;
    } else if (same_text_any_case(label, "Counting duration")) {
        return read_seconds(scanner, label, text, &report->set_seconds);
    } else if (same_text_any_case(label, "Counting mode")) {
        return read_mode(scanner, report, text);
    } else if (same_text_any_case(label, "Normalization base")) {
        close_counted_set(report);
    } else if (same_text_any_case(label, "file")) {
        read_place(scanner, open_section(report), text);
    } else if (ends_with_any_case(label, "Utilization rate") && same_text(split_unit(text), "%") &&
               parse_saved_real(text, &percent) && percent > 0 && percent < 1e6) {
        return add_value(scanner, report, label,
                         (struct hpm_value){.name = HPM_UTILISATION, .number = percent});
    }
    return true;
}

/* "libhpm (Version 2.5.4) summary - running on POWER4" */
static void read_banner(const struct scanner *scanner, const char *line)
{
    static const char *const tools[] = {"hpmcount", "hpmstat", "libhpm"};
    static const char key[] = "running on ";
    for (size_t i = 0; i < COUNT_OF(tools); i++) {
        if (!starts_with(line, tools[i]) || !strstr(line, "summary"))
            continue;
        scanner->hpm->tool = tools[i];
        if (strstr(line, key))
            scanner->hpm->processor = run_text(scanner->run, strstr(line, key) + strlen(key));
    }
}

static bool read_line(struct scanner *scanner, char *line)
{
    line = trimmed(line + label_length(line, &scanner->task));
    if (counter_name_length(line))
        return read_counter(scanner, line);
    if (starts_with(line, SECTION_HEADING))
        return read_section_heading(scanner, trimmed(line + strlen(SECTION_HEADING)));
    read_banner(scanner, line);
    char *colon = strchr(line, ':');
    if (!colon)
        return true;
    *colon = '\0';
    const char *label = trimmed(line);
    for (size_t i = 0; i < COUNT_OF(FIGURES); i++)
        if (same_text_any_case(label, FIGURES[i].label))
            return read_figure(scanner, &FIGURES[i], trimmed(colon + 1));
    return read_setting(scanner, label, trimmed(colon + 1));
}

/* Counts are aligned on the right, so a whole last line is as long as the one before it. */
static bool may_be_cut(const struct line_cursor *cursor, size_t previous_length)
{
    uint32_t task;
    const char *line = cursor->line.data;
    return !cursor->is_ended && cursor->line.length != previous_length &&
           counter_name_length(line + label_length(line, &task));
}

bool hpm_text_read(const char *path, const char *text, struct run *run, struct hpm_text *hpm,
                   struct error *error)
{
    struct scanner scanner = {
        .cursor = {.path = path, .next = text}, .run = run, .hpm = hpm, .error = error};
    struct line_cursor *cursor = &scanner.cursor;
    bool sound = true;
    for (size_t previous_length = 0; sound && line_next(cursor);
         previous_length = cursor->line.length)
        sound = may_be_cut(cursor, previous_length)
                    ? REFUSE(&scanner, "the file ends inside this count, so it may be cut short; "
                                       "restore it, or end the line if it is whole")
                    : read_line(&scanner, cursor->line.data);
    if (!cursor->is_ended)
        note_unended_line(run, path, cursor->number);
    line_cursor_free(cursor);
    number_set_free(&scanner.tasks);
    free(scanner.latest);
    return sound;
}

void hpm_text_free(struct hpm_text *hpm)
{
    for (size_t r = 0; r < hpm->report_count; r++) {
        for (size_t s = 0; s < hpm->reports[r].section_count; s++)
            free(hpm->reports[r].sections[s].values);
        free(hpm->reports[r].sections);
    }
    free(hpm->reports);
}
