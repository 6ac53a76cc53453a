#include "pa-report/read/likwid/likwid_runs.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/number.h"
#include "core/util/text.h"

static double clock_mhz(struct arena *arena, const char *value)
{
    double ghz;
    const char *number = arena_format(arena, "%.*s", (int)strcspn(value, " "), value);
    return parse_saved_real(number, &ghz) ? 1000 * ghz : 0;
}

static bool read_banner(struct likwid_runs *runs, const struct likwid_line *line)
{
    struct arena *arena = &runs->file->arena;
    if (strstr(line->value, "CPU name:") || strstr(line->value, "CPU type:") ||
        strstr(line->value, "CPU clock:"))
        return LIKWID_FAIL(runs->file, line->cursor.number,
                           "the output of several processes is interleaved here, so the counts "
                           "cannot be told apart; %s",
                           LIKWID_MIXED_ADVICE);
    if (line->kind == LIKWID_LINE_CPU_NAME) {
        runs->stated.cpu_name = arena_format(arena, "%s", line->value);
    } else if (line->kind == LIKWID_LINE_CPU_TYPE) {
        runs->stated.cpu_type = arena_format(arena, "%s", line->value);
    } else {
        runs->stated.nominal_mhz = clock_mhz(arena, line->value);
        if (!runs->in_csv_banner) {
            runs->overtaken_line = runs->overtaken_line ? runs->overtaken_line : runs->banner_line;
            runs->banner_line = line->cursor.number;
            runs->lines_after = 0;
        }
        runs->in_csv_banner = false;
    }
    return true;
}

/* Of a region that was started twice, never stopped, or moved to another CPU. */
static bool is_marker_warning(const char *text)
{
    return starts_with(text, "WARN: Region ") || starts_with(text, "WARN: Skipping region ") ||
           starts_with(text, "WARN: Stopping an unknown");
}

bool likwid_runs_see(struct likwid_runs *runs, const struct likwid_line *line)
{
    switch (line->kind) {
    case LIKWID_LINE_CPU_NAME:
    case LIKWID_LINE_CPU_TYPE:
    case LIKWID_LINE_CPU_CLOCK:
        return read_banner(runs, line);
    case LIKWID_LINE_CSV_BANNER:
        runs->in_csv_banner = true;
        break;
    case LIKWID_LINE_RULE:
    case LIKWID_LINE_OTHER:
        runs->lines_after++;
        if (!runs->marker_warning && is_marker_warning(line->text))
            runs->marker_warning = arena_format(&runs->file->arena, "%.200s", line->text);
        break;
    default:
        break;
    }
    return true;
}

struct likwid_session *likwid_runs_start(struct likwid_runs *runs)
{
    struct likwid_session *session = APPEND(runs->file->sessions, runs->file->session_count);
    *session = runs->stated;
    names_free(&runs->keys);
    runs->banner_line = 0;
    return session;
}

static bool same_events(const struct likwid_block *a, const struct likwid_block *b)
{
    for (size_t i = 0; i < a->event_count; i++)
        if (!likwid_find_event(b, &a->events[i]))
            return false;
    return a->event_count == b->event_count;
}

static bool is_marked(const struct likwid_block *block)
{
    return !same_text(block->region, WHOLE_PROGRAM);
}

static bool can_belong(const struct likwid_runs *runs, const struct likwid_session *session,
                       const struct likwid_block *block)
{
    if (session->is_timeline || is_marked(session->blocks[0]) != is_marked(block) ||
        (session->blocks[0]->cpus[0].rank == NO_INDEX) != (block->cpus[0].rank == NO_INDEX) ||
        (session->cpu_type && !same_text(session->cpu_type, runs->stated.cpu_type)))
        return false;
    for (size_t i = 0; i < session->block_count; i++)
        if (session->blocks[i]->group == block->group)
            return same_events(session->blocks[i], block);
    return true;
}

bool likwid_runs_place(struct likwid_runs *runs, struct likwid_block *block)
{
    struct likwid_file *file = runs->file;
    struct likwid_session *session =
        file->session_count ? &file->sessions[file->session_count - 1] : NULL;
    const char *key = arena_format(&file->arena, "%" PRIu32 " %s", block->group, block->region);
    /* With -o every table gets a banner and one rule. Only a run's start has more after it. */
    const bool follows_start = runs->banner_line && runs->lines_after > 1;
    if (!session || follows_start || names_find(&runs->keys, key) != NO_INDEX ||
        !can_belong(runs, session, block)) {
        if (runs->overtaken_line && !runs->banner_line)
            return LIKWID_FAIL(file, block->line,
                               "these counts may be those of the run that starts at line %zu or of "
                               "a later one, since the output of several processes is "
                               "interleaved; %s",
                               runs->overtaken_line, LIKWID_MIXED_ADVICE);
        session = likwid_runs_start(runs);
    }
    if (!session->marker_warning)
        session->marker_warning = runs->marker_warning;
    runs->marker_warning = NULL;
    runs->banner_line = 0;
    names_add(&runs->keys, key);
    likwid_add_block(session, block);
    return true;
}

void likwid_runs_finish(struct likwid_runs *runs)
{
    const size_t line = runs->overtaken_line ? runs->overtaken_line : runs->banner_line;
    if (line)
        run_note(runs->file->run, NOTE_WARNING,
                 "%s:%zu: the run that starts here printed no counts, and is left out",
                 runs->file->path, line);
    names_free(&runs->keys);
}
