/* Whether a run's figures are fit for the gate to judge. */
#include <inttypes.h>

#include "pa-report/analyse/compare/gate.h"
#include "pa-report/analyse/judge/other_work.h"

/* Each of these gives a clause, or NULL if nothing is amiss. */
static const char *find_partial_note(const struct run *run)
{
    for (size_t i = 0; i < run->note_count; i++)
        if (run->notes[i].is_partial)
            return run->notes[i].text;
    return NULL;
}

/* The report leaves such a pass out if others finished, but the program failed all the same. */
static const char *find_unfinished_pass(struct gate *gate, const struct run *run)
{
    for (size_t i = 0; i < run->recording_count; i++) {
        const struct recording *part = run->recordings[i];
        if (part->status != PASS_COMPLETE)
            return arena_format(&gate->arena,
                                "the program %s in pass %" PRIu32 " of rank %" PRIu32
                                " (exit status %s)",
                                part->status == PASS_FAILED ? "failed" : "was stopped", part->pass,
                                part->part, part->exit_status);
    }
    return run->failed_rerun;
}

static const char *find_lost_rank(struct gate *gate, const struct analysis *analysis)
{
    for (size_t p = 0; p < analysis->joined.pass_count; p++) {
        const struct pass *pass = &analysis->joined.passes[p];
        const size_t stated = pass->recordings[0]->part_count;
        const size_t first = analysis->joined.passes[0].recording_count;
        const size_t ranks = stated > first ? stated : first;
        if (recording_is_own(pass->recordings[0]) && pass->recording_count < ranks)
            return arena_format(&gate->arena, "pass %s has %zu of its %zu ranks", pass->name,
                                pass->recording_count, ranks);
    }
    return NULL;
}

bool gate_check_whole(struct gate *gate, const struct analysis *analysis)
{
    const char *lack = find_partial_note(analysis->run);
    lack = lack ? lack : find_unfinished_pass(gate, analysis->run);
    lack = lack ? lack : find_lost_rank(gate, analysis);
    if (lack)
        gate_add_line(gate, GATE_VOID, "cannot check: %s is partial: %s", analysis->run->label,
                      lack);
    return !lack;
}

static bool counts_any(const struct pass *pass, const bool *events)
{
    for (size_t i = 0; i < pass->column_count; i++)
        if (pass->columns[i].event != NO_INDEX && events[pass->columns[i].event])
            return true;
    return false;
}

/* What the first pass counts too, such as the time, comes from there. */
static bool needs_pass(const struct analysis *analysis, uint32_t metric, size_t pass)
{
    const struct pass *first = &analysis->joined.passes[0];
    AUTO_FREE bool *events = allocate(analysis->model->event_count, sizeof *events);
    model_metric_events(analysis->model, metric, evaluation_counted_events(analysis->evaluation),
                        events);
    for (size_t i = 0; pass && i < first->column_count; i++)
        if (first->columns[i].event != NO_INDEX)
            events[first->columns[i].event] = false;
    return counts_any(&analysis->joined.passes[pass], events);
}

bool gate_check_work(struct gate *gate, const struct analysis *analysis, uint32_t metric,
                     uint32_t region)
{
    bool is_usual = true;
    for (size_t p = 0; p < analysis->joined.pass_count; p++) {
        const char *evidence = other_work_evidence(analysis, p, region);
        if (!evidence || !needs_pass(analysis, metric, p))
            continue;
        gate_add_line(gate, GATE_VOID,
                      "cannot check: pass %s of %s did other work than the first: %s; make every "
                      "run do the same, as with pa-collect --before-pass",
                      analysis->joined.passes[p].name, analysis->run->label, evidence);
        is_usual = false;
    }
    return is_usual;
}
