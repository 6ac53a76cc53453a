/* Which recordings make which pass, in what order, and which passes are missing. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/counts/run_secrets.h"
#include "core/util/text.h"
#include "pa-report/analyse/join/joined.h"

struct candidate {
    struct recording *recording;
    uint32_t vendor_pass; /* NO_INDEX if its events are no pass of the vendor's tool */
    uint64_t events;      /* a digest that ignores their order */
};

static uint64_t hash_text(uint64_t hash, const char *text)
{
    return hash_bytes(hash, text, strlen(text) + 1);
}

static bool has_event(const struct model *model, const struct recording *recording, uint32_t event)
{
    for (size_t i = 0; i < recording->column_count; i++)
        if (model_find_event(model, recording->columns[i].event) == event)
            return true;
    return false;
}

static uint32_t match_vendor_pass(const struct model *model, const struct recording *recording)
{
    for (uint32_t i = 0; !recording->pass && i < model->vendor_pass_count; i++) {
        const struct event_set *set = &model->vendor_passes[i];
        size_t found = 0;
        while (found < set->event_count && has_event(model, recording, set->events[found]))
            found++;
        if (found == set->event_count)
            return i;
    }
    return NO_INDEX;
}

static struct candidate describe(const struct model *model, struct recording *recording)
{
    struct candidate candidate = {recording, match_vendor_pass(model, recording), 0};
    for (size_t i = 0; !recording->pass && i < recording->column_count; i++)
        candidate.events += hash_text(HASH_START, recording->columns[i].event);
    return candidate;
}

/* The same for the same counts, whatever the order of rows and columns. */
static uint64_t content_digest(const struct recording *recording)
{
    uint64_t digest = 0;
    for (size_t row = 0; row < recording->row_count; row++) {
        const uint32_t thread = recording->rows[row].thread;
        const uint32_t key[] = {thread == NO_INDEX ? NO_INDEX : recording->threads[thread].process,
                                thread == NO_INDEX ? NO_INDEX : recording->threads[thread].order};
        const uint64_t row_hash =
            hash_text(hash_bytes(HASH_START + recording->rows[row].interval_ns, key, sizeof key),
                      recording->regions.items[recording->rows[row].region]);
        for (size_t i = 0; i < recording->column_count; i++) {
            const struct count_column *column = &recording->columns[i];
            if (column->counted[row])
                digest += hash_text(hash_bytes(row_hash, &column->counts[row], sizeof(uint64_t)),
                                    column->event);
        }
    }
    return digest;
}

static int compare_passes(const struct candidate *a, const struct candidate *b)
{
    if (a->recording->pass != b->recording->pass)
        return COMPARE(a->recording->pass, b->recording->pass);
    if (a->vendor_pass != b->vendor_pass)
        return COMPARE(a->vendor_pass, b->vendor_pass);
    return COMPARE(a->events, b->events);
}

static int compare_candidates(const void *left, const void *right)
{
    const struct candidate *a = left;
    const struct candidate *b = right;
    int order = compare_passes(a, b);
    if (!order)
        order = COMPARE(a->recording->part, b->recording->part);
    if (!order)
        order = strcmp(a->recording->path, b->recording->path);
    return order ? order : COMPARE(a->recording->line, b->recording->line);
}

static bool check_traits(const struct recording *first, const struct recording *other,
                         struct error *error)
{
    for (size_t i = 0; i < other->trait_count; i++) {
        const struct job_trait *trait = &other->traits[i];
        for (size_t j = 0; j < first->trait_count; j++)
            if (same_text(trait->name, first->traits[j].name) &&
                !same_text_any_case(trait->value, first->traits[j].value))
                return FAIL(error,
                            "%s:%" PRIu32 ": this pass is from a different job than %s: its %s is "
                            "'%s', not '%s'; report each job on its own",
                            other->path, trait->line, first->path, trait->name, trait->value,
                            first->traits[j].value);
    }
    return true;
}

/* Ranks on nodes with homes of their own have keys of their own, and that is no cause for doubt. */
static bool check_hidden_values(struct run *run, const struct recording *first,
                                const struct recording *other, struct error *error)
{
    const enum hidden_match match =
        recording_is_own(first) ? run_secrets_match(first->hidden_digest, other->hidden_digest)
                                : HIDDEN_SAME;
    if (match == HIDDEN_UNKNOWN && first->part == other->part)
        run_note(run, NOTE_WARNING,
                 "the passes were not collected with one user's key, so the hidden values of their "
                 "commands cannot be compared; check that they are one job");
    return match != HIDDEN_DIFFERENT ||
           FAIL(error,
                "%s:1: this pass is from a different job than %s: a hidden value of its command "
                "differs; report each job on its own",
                other->path, first->path);
}

static const char *pass_name(struct joined *joined, const struct model *model,
                             const struct candidate *candidate)
{
    const char *path = candidate->recording->path;
    const char *given = candidate->recording->name;
    if (!given && candidate->recording->pass)
        return arena_format(&joined->arena, "%" PRIu32, candidate->recording->pass);
    if (!given && candidate->vendor_pass != NO_INDEX)
        return model->vendor_passes[candidate->vendor_pass].name;
    const char *name = given ? given : base_name(path);
    for (size_t i = 0; i + 1 < joined->pass_count; i++)
        if (same_text(joined->passes[i].name, name))
            return arena_format(&joined->arena, "%s-%zu", name, joined->pass_count);
    return name;
}

static bool add_candidate(struct joined *joined, struct run *run, const struct model *model,
                          const struct candidate *candidate, bool starts_pass, struct error *error)
{
    if (starts_pass) {
        struct pass *fresh = APPEND(joined->passes, joined->pass_count);
        fresh->name = pass_name(joined, model, candidate);
        fresh->kind = candidate->recording->kind;
    }
    struct pass *pass = &joined->passes[joined->pass_count - 1];
    const struct recording *previous =
        starts_pass ? NULL : pass->recordings[pass->recording_count - 1];
    struct recording *recording = candidate->recording;
    if (!previous || previous->part != recording->part) {
        pass->recordings =
            make_room(pass->recordings, pass->recording_count, sizeof(struct recording *));
        pass->recordings[pass->recording_count++] = recording;
    } else if (content_digest(previous) == content_digest(recording)) {
        run_note(run, NOTE_REMARK, "%s is a copy of %s, and is counted once", recording->path,
                 previous->path);
    } else {
        return FAIL(error,
                    "%s:%" PRIu32 ": this is a second copy of pass %s, and its counts conflict "
                    "with those in %s; keep one of them, or if they are separate runs, "
                    "give --compare",
                    recording->path, recording->line, pass->name, previous->path);
    }
    return true;
}

/* Half a run's counts beside a whole run's would give wrong ratios, so a rank's unfinished pass is
 * used only when it is the first and the rank finished none like it. The passes of one run all end
 * together. */
static bool is_usable(const struct joined *joined, size_t pass, const struct recording *recording)
{
    if (recording->is_of_one_run)
        return true;
    if (recording->status == PASS_COMPLETE || pass > 0)
        return recording->status == PASS_COMPLETE;
    for (size_t p = 1; p < joined->pass_count && joined->passes[p].kind == recording->kind; p++)
        for (size_t r = 0; r < joined->passes[p].recording_count; r++)
            if (joined->passes[p].recordings[r]->part == recording->part &&
                joined->passes[p].recordings[r]->status == PASS_COMPLETE)
                return false;
    return true;
}

static void drop_unfinished_parts(struct joined *joined, struct run *run, size_t index)
{
    enum { MOST_NAMED = 4 };
    struct pass *pass = &joined->passes[index];
    size_t kept = 0;
    size_t unfinished = 0;
    for (size_t r = 0; r < pass->recording_count; r++) {
        struct recording *part = pass->recordings[r];
        const bool usable = is_usable(joined, index, part);
        const bool is_news = index == 0 || !part->is_of_one_run;
        if (part->status != PASS_COMPLETE && is_news && ++unfinished <= MOST_NAMED)
            run_note(run, usable ? NOTE_PARTIAL : NOTE_WARNING,
                     "pass %s%s is %s (exit status %s), so %s", pass->name,
                     pass->recording_count > 1 || part->part_count > 1
                         ? arena_format(&joined->arena, " of rank %" PRIu32, part->part)
                         : "",
                     part->status == PASS_PARTIAL ? "partial" : "of a program that failed",
                     part->exit_status,
                     usable ? "the figures cover only the part that ran"
                            : "it was left out; pa-collect --resume runs it again");
        if (usable)
            pass->recordings[kept++] = part;
    }
    if (unfinished > MOST_NAMED)
        run_note(run, NOTE_WARNING, "%zu more ranks did not finish pass %s",
                 unfinished - MOST_NAMED, pass->name);
    pass->recording_count = kept;
}

static void drop_unfinished(struct joined *joined, struct run *run)
{
    for (size_t i = 0; i < joined->pass_count; i++)
        drop_unfinished_parts(joined, run, i);
    size_t kept = 0;
    for (size_t i = 0; i < joined->pass_count; i++) {
        if (joined->passes[i].recording_count)
            joined->passes[kept++] = joined->passes[i];
        else
            free(joined->passes[i].recordings);
    }
    joined->pass_count = kept;
}

static bool has_pass(const struct joined *joined, const char *name)
{
    for (size_t i = 0; i < joined->pass_count; i++)
        if (same_text(joined->passes[i].name, name))
            return true;
    return false;
}

static struct event_set planned_events(struct joined *joined, const struct model *model,
                                       const char *name, const char *list)
{
    struct event_set set = {name, arena_allocate(&joined->arena, strlen(list), sizeof(uint32_t)),
                            0};
    char *rest = NULL;
    char *words = arena_format(&joined->arena, "%s", list);
    for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        if (model_find_event(model, word) != NO_INDEX)
            set.events[set.event_count++] = model_find_event(model, word);
    return set;
}

static void list_missing(struct joined *joined, const struct run *run, const struct model *model,
                         bool uses_vendor_passes)
{
    for (size_t i = 0; uses_vendor_passes && i < model->vendor_pass_count; i++)
        if (!has_pass(joined, model->vendor_passes[i].name))
            *APPEND(joined->missing_passes, joined->missing_pass_count) = model->vendor_passes[i];
    for (uint32_t i = 0; i < run->plan.keys.count; i++) {
        const char *name = run->plan.keys.items[i];
        if (!has_pass(joined, name))
            *APPEND(joined->missing_passes, joined->missing_pass_count) =
                planned_events(joined, model, name, run->plan.values[i]);
    }
}

bool passes_arrange(struct joined *joined, struct run *run, const struct model *model,
                    struct error *error)
{
    const char *skipped =
        run->skipped[PASS_SAMPLING] ? run->skipped[PASS_SAMPLING] : run->skipped[PASS_EXACT];
    if (!run->recording_count)
        return FAIL(error, "%s: none of its passes holds counts: %s", run->label,
                    skipped ? skipped : "they need a newer Cyclebook");
    struct candidate *candidates =
        arena_allocate(&joined->arena, run->recording_count, sizeof *candidates);
    for (size_t i = 0; i < run->recording_count; i++)
        candidates[i] = describe(model, run->recordings[i]);
    qsort(candidates, run->recording_count, sizeof *candidates, compare_candidates);
    for (size_t i = 0; i < run->recording_count; i++) {
        const bool starts_pass = i == 0 || compare_passes(&candidates[i - 1], &candidates[i]);
        if (!check_traits(candidates[0].recording, candidates[i].recording, error) ||
            !check_hidden_values(run, candidates[0].recording, candidates[i].recording, error) ||
            !add_candidate(joined, run, model, &candidates[i], starts_pass, error))
            return false;
    }
    drop_unfinished(joined, run);
    list_missing(joined, run, model, candidates[0].vendor_pass != NO_INDEX);
    return true;
}
