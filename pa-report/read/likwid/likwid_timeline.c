#include "pa-report/read/likwid/likwid_timeline.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"
#include "pa-report/read/likwid/likwid_counters.h"
#include "pa-report/read/likwid/likwid_metrics.h"

/* Which of them LIKWID writes depends on -o and -O. */
static const char DELIMITERS[] = "|,;: \t\"";
static const char TITLE_DELIMITERS[] = "|,;\t\"";
static const char LAST_FIXED_HEADING[] = "Total runtime [s]";

struct words {
    const char **items;
    size_t count;
};

/* They last until the arena is freed. */
static struct words split(struct arena *arena, const char *text, const char *delimiters)
{
    struct words words = {arena_allocate(arena, strlen(text) / 2 + 1, sizeof(char *)), 0};
    char *rest = NULL;
    for (char *word = strtok_r(arena_format(arena, "%s", text), delimiters, &rest); word;
         word = strtok_r(NULL, delimiters, &rest))
        words.items[words.count++] = word;
    return words;
}

static bool is_number(const char *word, uint32_t *number)
{
    return take_small_number(&word, number) && !*word;
}

bool likwid_timeline_recognise(const char *text)
{
    return strstr(text, "# GID") && strstr(text, LAST_FIXED_HEADING);
}

void likwid_timeline_free(struct likwid_timeline *timeline)
{
    free(timeline->groups);
    *timeline = (struct likwid_timeline){0};
}

/* "# HWThreads: 0|1|2" */
static void read_cpus(struct likwid_timeline *timeline, struct likwid_file *file,
                      const struct words *words)
{
    struct likwid_cpu *cpus = arena_allocate(&file->arena, words->count, sizeof *cpus);
    for (size_t i = 2; i < words->count; i++) {
        cpus[i - 2] = (struct likwid_cpu){"", NO_INDEX, 0};
        if (!is_number(words->items[i], &cpus[i - 2].number))
            return;
    }
    likwid_timeline_free(timeline);
    timeline->cpus = cpus;
    timeline->cpu_count = words->count - 2;
}

/* A timeline names no counters, so the kind of each is told from its event. A cycle count that is
 * repeated has other options; any other event that is repeated is in several boxes. */
static const char *likely_counter(struct arena *arena, const struct words *names, size_t index)
{
    static const char *const known[][2] = {
        {"INSTR_RETIRED_ANY", "FIXC0"}, {"CPU_CLK_UNHALTED_CORE", "FIXC1"},
        {"ACTUAL_CPU_CLOCK", "FIXC1"},  {"CPU_CLK_UNHALTED_REF", "FIXC2"},
        {"MAX_CPU_CLOCK", "FIXC2"},     {"TOPDOWN_SLOTS", "FIXC3"},
        {"RETIRING", "TMA0"},           {"BAD_SPECULATION", "TMA1"},
        {"FRONTEND_BOUND", "TMA2"},     {"BACKEND_BOUND", "TMA3"},
        {"HEAVY_OPS", "TMA4"},          {"BR_MISPREDICT", "TMA5"},
        {"FETCH_LATENCY", "TMA6"},      {"MEM_BOUND", "TMA7"},
        {"TEMP_CORE", "TMP0"},          {"VOLTAGE_CORE", "VTG0"}};
    const char *name = names->items[index];
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (same_text(name, known[i][0]))
            return known[i][1];
    if (ends_with_any_case(name, "_TEMP"))
        return "TMP0";
    size_t uses = 0;
    for (size_t i = 0; i < names->count; i++)
        uses += same_text(names->items[i], name);
    const char *kind = uses > 1 && !strstr(name, "CYCLES") ? "BOX" : "PMC";
    return arena_format(arena, "%s%zu", ends_with_any_case(name, "_ENERGY") ? "PWR" : kind, index);
}

/* "# GID|EventCount|CpuCount|Total runtime [s]|EVENT|EVENT" */
static bool read_group(struct likwid_timeline *timeline, struct likwid_runs *runs,
                       const struct likwid_line *line)
{
    struct likwid_file *file = runs->file;
    const bool has_metrics = strstr(line->text, "MetricsCount") != NULL;
    if (!timeline->cpu_count)
        return LIKWID_FAIL(file, line->cursor.number,
                           "no '# HWThreads' line stands above this timeline's heading; restore "
                           "the original file");
    const struct words names =
        split(&file->arena, strstr(line->text, LAST_FIXED_HEADING) + strlen(LAST_FIXED_HEADING),
              has_metrics ? TITLE_DELIMITERS : DELIMITERS);
    struct likwid_block *group = APPEND(timeline->groups, timeline->group_count);
    *group = *likwid_new_block(file, timeline->cpus, timeline->cpu_count, names.count);
    for (; group->event_count < names.count; group->event_count++)
        group->events[group->event_count] =
            likwid_describe_event(file, group, names.items[group->event_count],
                                  likely_counter(&file->arena, &names, group->event_count));
    group->has_metrics = has_metrics;
    return !has_metrics || likwid_metrics_survey(file, group) ||
           LIKWID_FAIL(file, line->cursor.number,
                       "this timeline holds no counts, and no metric that is known; measure again "
                       "with the group's events, as in -t 1s -g EVENT:PMC0,EVENT:PMC1 "
                       "(likwid-perfctr -H -g GROUP names them)");
}

static bool read_values(struct likwid_file *file, struct likwid_block *block,
                        const struct likwid_block *group, const char *const *words)
{
    for (; block->event_count < group->event_count; block->event_count++) {
        struct likwid_event *event = &block->events[block->event_count];
        *event = group->events[block->event_count];
        event->values = likwid_blank_values(file, block->cpu_count);
        for (size_t cpu = 0; cpu < block->cpu_count; cpu++)
            if (!likwid_read_value(file, block->line, *words++, event->name, false,
                                   &event->values[cpu]))
                return false;
    }
    return true;
}

/* "GROUP EVENTS CPUS TIME", and then each event's counts on every CPU since the line before. */
static bool read_interval(struct likwid_timeline *timeline, struct likwid_runs *runs,
                          const struct likwid_line *line, const struct words *words)
{
    enum { GROUP, EVENTS, CPUS, TIME, VALUES };
    struct likwid_file *file = runs->file;
    uint32_t numbers[TIME];
    for (size_t i = 0; i < TIME; i++)
        if (i >= words->count || !is_number(words->items[i], &numbers[i]))
            return true;
    if (!numbers[GROUP] || numbers[GROUP] > timeline->group_count)
        return true;
    const struct likwid_block *group = &timeline->groups[numbers[GROUP] - 1];
    if (numbers[EVENTS] != group->event_count || numbers[CPUS] != group->cpu_count)
        return true;
    if (!line->cursor.is_ended) {
        run_note(file->run, NOTE_WARNING,
                 "%s:%zu: the last line has no end, so it may be cut short, and is left out",
                 file->path, line->cursor.number);
        return true;
    }
    struct likwid_block *block =
        likwid_new_block(file, group->cpus, group->cpu_count, group->event_count);
    block->group = numbers[GROUP];
    block->line = line->cursor.number;
    if (words->count != VALUES + group->event_count * group->cpu_count)
        return LIKWID_FAIL(file, line->cursor.number,
                           "this line of the timeline does not hold %zu counts; it is cut short, "
                           "or mixed with other output, which likwid-perfctr -o avoids",
                           group->event_count * group->cpu_count);
    if (!likwid_read_value(file, line->cursor.number, words->items[TIME], LAST_FIXED_HEADING, false,
                           &block->interval_end))
        return false;
    if (!(block->interval_end > timeline->last_end && block->interval_end < 1e9))
        return LIKWID_FAIL(file, line->cursor.number,
                           "this line's time does not follow the one before, so the output of "
                           "several processes is interleaved; %s",
                           LIKWID_MIXED_ADVICE);
    for (size_t cpu = 0; cpu < block->cpu_count; cpu++)
        block->seconds[cpu] = block->interval_end - timeline->last_end;
    if (timeline->last_end == 0)
        likwid_runs_start(runs)->is_timeline = true;
    timeline->last_end = block->interval_end;
    struct likwid_session *session = &file->sessions[file->session_count - 1];
    likwid_add_block(session, block);
    if (!read_values(file, block, group, words->items + VALUES))
        return false;
    if (group->has_metrics)
        likwid_metrics_convert(file, block, session->nominal_mhz);
    return true;
}

bool likwid_timeline_see(struct likwid_timeline *timeline, struct likwid_runs *runs,
                         const struct likwid_line *line)
{
    const char *text = line->text + (*line->text == '"');
    if (starts_with(text, "# GID") && likwid_timeline_recognise(text))
        return read_group(timeline, runs, line);
    const bool names_cpus = starts_with(text, "# HWThreads") || starts_with(text, "# Cores");
    if (!names_cpus && !timeline->group_count)
        return true;
    struct arena scratch = {0};
    const struct words words = split(&scratch, text, DELIMITERS);
    if (names_cpus)
        read_cpus(timeline, runs->file, &words);
    const bool sound = names_cpus || read_interval(timeline, runs, line, &words);
    arena_free(&scratch);
    return sound;
}
