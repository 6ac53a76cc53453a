/* The output of hpmcount, hpmstat and libhpm: docs/inputs.md. A report is one task's part of a
 * pass.
 */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/util/text.h"
#include "pa-report/read/count_grid.h"
#include "pa-report/read/hpm/hpm_recording.h"
#include "pa-report/read/reader.h"

struct hpm_file {
    const char *path;
    struct hpm_text text;
    struct run *run;
    struct names lists; /* of events, among the reports that name no task */
    uint32_t *tasks;    /* how many have each */
    struct error *error;
};

/* The caller frees it. */
static char *list_events(const struct hpm_section *section)
{
    struct text list = {0};
    for (size_t i = 0; i < section->value_count; i++)
        if (section->values[i].is_counter)
            text_add_item(&list, " ", section->values[i].name);
    return text_take(&list);
}

static const struct hpm_section *first_counted(const struct hpm_report *report)
{
    return &report->sections[report->section_count > 1];
}

static const char *tool_of(const struct hpm_file *file, const struct hpm_report *report)
{
    if (report->section_count > 1)
        return "libhpm";
    return file->text.tool ? file->text.tool : report->has_usage ? "hpmcount" : "hpmstat";
}

static bool is_system_wide(const struct hpm_file *file, const struct hpm_report *report)
{
    return same_text(tool_of(file, report), "hpmstat");
}

static bool check_section(const struct hpm_file *file, const struct hpm_section *section,
                          const char *events)
{
    char *own = list_events(section);
    const char *lack = !*own                                                 ? "has no counters"
                       : !same_text(own, events)                             ? "lacks some counters"
                       : section->label && !hpm_find(section, ELAPSED_EVENT) ? "has no time"
                                                                             : NULL;
    free(own);
    return !lack ||
           FAIL(file->error,
                "%s:%zu: this %s %s, so the file is cut short or several tasks' lines are mixed; "
                "restore it, or write a file for each task",
                file->path, section->line, section->label ? "section" : "report", lack);
}

static bool check_report(const struct hpm_file *file, const struct hpm_report *report)
{
    char *events = list_events(first_counted(report));
    bool sound = true;
    for (size_t i = report->section_count > 1; sound && i < report->section_count; i++)
        sound = check_section(file, &report->sections[i], events);
    free(events);
    if (sound && report->section_count == 1 && !hpm_find(report->sections, ELAPSED_EVENT))
        run_note(file->run, NOTE_WARNING,
                 "%s:%zu: the line 'Execution time' is missing, so there is no time and no rate",
                 file->path, report->sections->line);
    return sound;
}

/* A list that stops early would pass for another set's. */
static bool check_last_report(const struct hpm_file *file)
{
    const struct hpm_text *text = &file->text;
    if (text->report_count < 2)
        return true;
    const struct hpm_section *last = first_counted(&text->reports[text->report_count - 1]);
    AUTO_FREE char *before = list_events(first_counted(&text->reports[text->report_count - 2]));
    AUTO_FREE char *own = list_events(last);
    return !starts_with(before, own) || check_section(file, last, before);
}

/* The tools number their files as in out_0003.4711, solve_0003.hpm and perfhpm0003.4711. */
static uint32_t task_in_name(const char *path)
{
    enum { WIDTH = 4 };
    const char *name = base_name(path);
    const char *dot = strrchr(name, '.');
    if (dot && dot - name > WIDTH && strspn(dot - WIDTH, "0123456789") == WIDTH &&
        strchr("_m", dot[-WIDTH - 1]) &&
        (same_text(dot, ".hpm") || !dot[1 + strspn(dot + 1, "0123456789")]))
        return (uint32_t)strtoul(dot - WIDTH, NULL, 10);
    const uint32_t rank = rank_in_file_name(path);
    return rank == NO_INDEX ? 0 : rank;
}

static uint32_t task_of(struct hpm_file *file, const struct hpm_report *report)
{
    if (report->task != NO_INDEX)
        return report->task;
    char *events = list_events(first_counted(report));
    uint32_t known = file->lists.count;
    const uint32_t list = names_add(&file->lists, events);
    free(events);
    if (list == known)
        *APPEND(file->tasks, known) = 0;
    if (file->tasks[list] && !is_system_wide(file, report))
        run_note(file->run, NOTE_WARNING,
                 "%s holds several reports with the same events, which are taken as the tasks of "
                 "one job, in order; if they are separate runs, split the file and give --compare",
                 file->path);
    return task_in_name(file->path) + (is_system_wide(file, report) ? 0 : file->tasks[list]++);
}

static void describe(const struct hpm_file *file, const struct hpm_report *report,
                     struct recording *recording)
{
    const bool is_wide = is_system_wide(file, report);
    const bool has_kernel = report->mode ? strstr(report->mode, "kernel") != NULL : is_wide;
    recording_add_trait(recording, "source", tool_of(file, report), recording->line);
    run_info_set(&recording->facts, "Collected by", "%s", tool_of(file, report));
    if (report->mode) {
        recording_add_trait(recording, "counting mode", report->mode, recording->line);
        run_info_set(&recording->details, "Counting mode", "%s", report->mode);
    }
    if (file->text.processor) {
        run_info_set(&recording->facts, "Processor", "%s", file->text.processor);
        file->run->machine = arena_format(&file->run->arena, "cpu: %s\n", file->text.processor);
    }
    recording->source =
        (struct count_source){.kernel = has_kernel ? KERNEL_COUNTED : KERNEL_LEFT_OUT,
                              .is_kernel_unseen = report->section_count > 1 && !has_kernel,
                              .is_general_tool = true};
    if (is_wide)
        run_note(file->run, NOTE_WARNING,
                 "hpmstat counts the whole system: other jobs too and, without -r, the idle loop");
}

/* How many reports from this one on are hpmstat's intervals of one set. */
static size_t count_intervals(const struct hpm_file *file, size_t first)
{
    const struct hpm_report *reports = file->text.reports;
    AUTO_FREE char *events = list_events(reports[first].sections);
    size_t end = first + 1;
    for (; end < file->text.report_count; end++) {
        char *next = list_events(reports[end].sections);
        const bool follows = is_system_wide(file, &reports[first]) &&
                             is_system_wide(file, &reports[end]) &&
                             reports[end].task == reports[first].task && same_text(next, events);
        free(next);
        if (!follows)
            break;
    }
    return end - first;
}

static bool record_reports(struct hpm_file *file)
{
    const struct hpm_text *text = &file->text;
    bool sound = text->report_count ||
                 FAIL(file->error, "%s:1: the file is cut short before its counters; restore it",
                      file->path);
    for (size_t i = 0; sound && i < text->report_count; i++)
        sound = check_report(file, &text->reports[i]);
    sound = sound && check_last_report(file);
    for (size_t i = 0; sound && i < text->report_count;) {
        const struct hpm_report *report = &text->reports[i];
        const size_t count = count_intervals(file, i);
        struct recording *recording = run_add_recording(file->run, file->path);
        recording->line = (uint32_t)report->sections->line;
        recording->part = task_of(file, report);
        describe(file, report, recording);
        sound = hpm_record(report, count, file->run, recording, file->error);
        i += count;
    }
    return sound;
}

static bool read_hpm(const char *path, const char *text, struct run *run, struct error *error)
{
    struct hpm_file file = {.path = path, .run = run, .error = error};
    const bool sound = hpm_text_read(path, text, run, &file.text, error) && record_reports(&file);
    hpm_text_free(&file.text);
    names_free(&file.lists);
    free(file.tasks);
    return sound;
}

/* libhpm writes each task's figures twice, and NAME.hpm stands for the viewer's NAME.viz. */
static char *leading_file(const char *path)
{
    static const char suffix[] = ".viz";
    if (!ends_with_any_case(path, suffix))
        return NULL;
    char *leader = format_text("%.*s.hpm", (int)(strlen(path) - strlen(suffix)), path);
    AUTO_FREE char *stored = path_as_stored(leader);
    const bool exists = access(stored, F_OK) == 0;
    if (exists)
        return leader;
    free(leader);
    return NULL;
}

const struct reader hpm_reader = {
    .recognise = hpm_text_recognise, .read = read_hpm, .leading_file = leading_file};
