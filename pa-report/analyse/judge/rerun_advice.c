#include "pa-report/analyse/judge/rerun_advice.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "core/util/text.h"
#include "pa-report/analyse/evaluate/rotation.h"

/* A greater scaling error gets a warning. */
static const double ERROR_LIMIT = 0.25;

enum { MOST_NAMED_REGIONS = 5 };

static const struct recording *first_recording(const struct joined *joined)
{
    return joined->passes[0].recordings[0];
}

bool is_one_run(const struct joined *joined)
{
    return first_recording(joined)->is_of_one_run;
}

/* The run folder holds no launcher, and the command as a shell would take it, but for bytes that
 * cannot be printed. Pasted, a line break that is stored as \x0a would make another command. */
static char *end_command(struct text *text, const struct recording *recording)
{
    const char *command = recording->command;
    text_add(text, "%s%s -- %s", recording->collect_options,
             recording->part_count > 1 ? " --launcher 'LAUNCHER'" : "",
             *command && !strstr(command, "\\x") ? command : "PROGRAM");
    return text_take(text);
}

char *rerun_command(const struct joined *joined)
{
    struct text text = {0};
    text_add(&text, "pa-collect --rerun");
    return end_command(&text, first_recording(joined));
}

/* A report that hides the command has no paths either. The caller frees it. */
static char *folder_of(const struct recording *recording)
{
    const int length = (int)(base_name(recording->path) - recording->path);
    if (!*recording->command)
        return copy_text("FOLDER");
    return length ? format_text("%.*s", length - 1, recording->path) : copy_text(".");
}

char *rerun_exact_command(const struct joined *joined)
{
    const struct recording *recording = first_recording(joined);
    AUTO_FREE char *folder = folder_of(recording);
    struct text text = {0};
    text_add(&text, "pa-collect -o ");
    text_add_shell_word(&text, folder);
    text_add(&text, " --resume --exact always");
    return end_command(&text, recording);
}

/* Like the samples' bands, it needs a decoder for the machine's code. */
bool rerun_can_add_exact_pass(const struct analysis *analysis)
{
    const struct joined *joined = &analysis->joined;
    return is_one_run(joined) && joined->passes[joined->pass_count - 1].kind != PASS_EXACT &&
           !analysis->run->skipped[PASS_EXACT] && !analysis->run->no_bands;
}

/* Such as "regions 'a', 'b' and 3 more", longest first; NULL if `holds` for no process. */
static char *name_regions(const struct analysis *analysis,
                          bool (*holds)(const struct rotation *, size_t))
{
    const struct joined *joined = &analysis->joined;
    struct brief_list regions = BRIEF_LIST(", ", MOST_NAMED_REGIONS);
    for (uint32_t i = 0; i < joined->regions.count; i++) {
        const uint32_t region = analysis->regions_by_time[i];
        const size_t end = analysis_region_end(analysis, region);
        size_t row = analysis->job_rows[region];
        while (row < end &&
               !(joined->rows[row].kind == ROW_PROCESS && holds(&joined->rotation, row)))
            row++;
        if (row < end)
            brief_list_add(&regions, "'%s'", joined->regions.items[region]);
    }
    AUTO_FREE char *names = brief_list_take(&regions);
    return regions.count ? format_text("region%s %s", regions.count > 1 ? "s" : "", names) : NULL;
}

static bool is_short(const struct rotation *rotation, size_t row)
{
    return rotation->is_short[row];
}

static bool is_uncertain(const struct rotation *rotation, size_t row)
{
    return !rotation->is_short[row] && rotation->errors[row] > ERROR_LIMIT;
}

static bool are_most_intervals_short(const struct joined *joined)
{
    int64_t balance = 0;
    for (size_t row = joined->whole_row_count; row < joined->row_count; row++)
        if (joined->rows[row].kind == ROW_JOB)
            balance += joined->rotation.is_short[row] ? 1 : -1;
    return balance > 0;
}

static bool has_short_worker(const struct joined *joined)
{
    for (size_t row = 0; row < joined->whole_row_count; row++)
        if (joined->rotation.is_short[row] && row_role(joined, row) == ROLE_WORKER)
            return true;
    return false;
}

static void warn_of_shortness(const struct analysis *analysis, const char *where)
{
    const struct joined *joined = &analysis->joined;
    if (joined->rotation.group_count == 1)
        run_note(analysis->run, NOTE_WARNING,
                 "%s: the counters missed too much of the threads' time, so the counts are n/a",
                 where);
    else
        run_note(analysis->run, NOTE_WARNING,
                 "%s: too short for %zu groups of counters to take turns, which needs %.2g s of "
                 "CPU time on a thread, so most counts are n/a; pa-collect --rerun measures them",
                 where, joined->rotation.group_count, rotation_shortest_seconds(joined));
}

static void note_turns(const struct analysis *analysis)
{
    const struct joined *joined = &analysis->joined;
    AUTO_FREE char *short_regions = name_regions(analysis, is_short);
    AUTO_FREE char *uncertain_regions = name_regions(analysis, is_uncertain);
    const bool has_short_intervals = are_most_intervals_short(joined);
    if (short_regions)
        warn_of_shortness(analysis, short_regions);
    else if (has_short_intervals)
        warn_of_shortness(analysis, "most intervals");
    if (uncertain_regions)
        run_note(analysis->run, NOTE_WARNING,
                 "%s: scaled counts may be off by over %.0f%%, since the counters had few turns or "
                 "saw different phases; pa-collect --rerun measures them",
                 uncertain_regions, 100 * ERROR_LIMIT);
    if (uncertain_regions || has_short_intervals || has_short_worker(joined))
        run_note(analysis->run, NOTE_ADVICE,
                 "to measure %s, with a run of the program for each pass: %s",
                 uncertain_regions ? "the scaled counts" : "what was too short to count",
                 (char *)arena_adopt(&analysis->run->arena, rerun_command(joined)));
}

/* Any lesser gap has the command beside its n/a. */
static bool lacks_estimates(const struct analysis *analysis)
{
    const struct model *model = analysis->model;
    const uint32_t row = analysis->job_rows[analysis->regions_by_time[0]];
    return isnan(analysis_value(analysis, model->roles.work, row));
}

void rerun_add_notes(const struct analysis *analysis)
{
    struct run *run = analysis->run;
    if (analysis->joined.rotation.group_count)
        note_turns(analysis);
    else if (run->no_counters && rerun_can_add_exact_pass(analysis) && lacks_estimates(analysis) &&
             first_recording(&analysis->joined)->status == PASS_COMPLETE)
        run_note(run, NOTE_ADVICE,
                 "for instructions, FLOPS, SIMD and cache figures, run it once more: %s",
                 (char *)arena_adopt(&run->arena, rerun_exact_command(&analysis->joined)));
}
