/* The output of likwid-perfctr and likwid-mpirun: docs/inputs.md.
 *
 * Some of LIKWID's figures have no metric on purpose, and are only quoted. Its "cycles without
 * execution due to" count every cycle with a miss under way, stalled or not. Its MFLOP/s on POWER
 * and ThunderX2 assume a vector width. Its memory bandwidth counts accesses to L1D on Neoverse N1,
 * and guesses at the channels that were not counted on Zen and Zen 2. Its L3 miss rate before
 * Sapphire Rapids is over micro-operations, and on Arm its misprediction ratio is not over BR_PRED
 * alone. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "core/util/text.h"
#include "pa-report/read/likwid/likwid_counters.h"
#include "pa-report/read/likwid/likwid_recordings.h"
#include "pa-report/read/likwid/likwid_tables.h"
#include "pa-report/read/likwid/likwid_timeline.h"
#include "pa-report/read/likwid/likwid_totals.h"
#include "pa-report/read/reader.h"

static bool recognise(const char *text)
{
    return (strstr(text, "CPU type:") && strstr(text, "CPU clock:")) || likwid_has_heading(text) ||
           likwid_timeline_recognise(text);
}

static bool lacks_time(const struct likwid_block *block)
{
    for (size_t cpu = 0; cpu < block->cpu_count; cpu++)
        if (likwid_took_part(block, cpu) && isnan(block->seconds[cpu]))
            return true;
    return false;
}

static bool ran(const struct likwid_block *block)
{
    for (size_t cpu = 0; cpu < block->cpu_count; cpu++)
        if (block->seconds[cpu] != 0 || block->calls[cpu] > 0)
            return true;
    return false;
}

/* A program may end before a later group has had its first turn. */
static void drop_idle_groups(const struct likwid_file *file, struct likwid_session *session)
{
    size_t kept = 1;
    for (size_t b = 1; b < session->block_count; b++) {
        struct likwid_block *block = session->blocks[b];
        if (ran(block))
            session->blocks[kept++] = block;
        else if (same_text(block->region, WHOLE_PROGRAM))
            run_note(file->run, NOTE_WARNING,
                     "%s:%zu: the program ended before group %" PRIu32 " had its turn, so it "
                     "counted nothing; switch sooner with -T, or give the group a run of its own",
                     file->path, block->line, block->group);
    }
    session->block_count = kept;
}

static bool check_times(const struct likwid_file *file, const struct likwid_session *session)
{
    /* Below this, the four decimals of the table of metrics are off by more than 1%. */
    static const double coarse_seconds = 0.005;
    for (size_t b = 0; b < session->block_count; b++) {
        const struct likwid_block *block = session->blocks[b];
        if (lacks_time(block) && likwid_has_several_groups(session))
            return LIKWID_FAIL(
                file, block->line,
                "the groups took turns, and this one has no Runtime row to say for "
                "how long; copy the whole file, or give each group a run of its own");
        if (lacks_time(block))
            run_note(file->run, NOTE_WARNING,
                     "%s:%zu: these counts come with no Runtime row, so they give no time or rate",
                     file->path, block->line);
        else if (!session->is_timeline && isnan(block->calls[0]) &&
                 block->seconds[0] < coarse_seconds)
            run_note(file->run, NOTE_WARNING,
                     "%s:%zu: the run was so short that LIKWID's time has few digits, and so have "
                     "the rates",
                     file->path, block->line);
    }
    return true;
}

static void explain(struct run *run, const struct likwid_session *session)
{
    run_note(run, NOTE_REMARK,
             "LIKWID counts on CPUs, so a thread here is a CPU with all that ran on it%s",
             session->counts_kernel ? "" : "; it leaves the kernel out, and so does the CPU time");
    if (likwid_has_several_groups(session))
        run_note(run, NOTE_REMARK,
                 "LIKWID's groups took turns, so each group's counts are scaled from its own time "
                 "to the whole; that is sound only for a program that behaves alike throughout");
    if (session->marker_warning)
        run_note(run, NOTE_PARTIAL,
                 "LIKWID found fault with the markers, so a region may be missing or partial: %s",
                 session->marker_warning);
    if (session->is_timeline)
        run_note(run, NOTE_REMARK,
                 "LIKWID's timeline ends with the last whole interval, and so does this report");
    if (session->cpu_type && !run->machine)
        run->machine = arena_format(&run->arena, "CPU name: %s\nCPU type: %s\n",
                                    session->cpu_name ? session->cpu_name : "", session->cpu_type);
}

static bool add_session(struct likwid_file *file, struct likwid_session *session)
{
    drop_idle_groups(file, session);
    if (!check_times(file, session))
        return false;
    explain(file->run, session);
    likwid_screen_counts(file, session);
    if (session->is_timeline)
        likwid_add_up_intervals(file, session);
    if (likwid_has_several_groups(session))
        likwid_add_up_groups(file, session);
    likwid_add_recordings(file, session);
    return true;
}

static bool read_likwid(const char *path, const char *text, struct run *run, struct error *error)
{
    struct likwid_file file = {.path = path, .run = run, .error = error};
    bool sound = likwid_tables_read(&file, text);
    for (size_t i = 0; sound && i < file.session_count; i++) {
        file.run = i ? run_next(file.run) : run;
        sound = add_session(&file, &file.sessions[i]);
    }
    likwid_file_free(&file);
    return sound;
}

const struct reader likwid_reader = {.recognise = recognise, .read = read_likwid};
