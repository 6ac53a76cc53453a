#include "pa-report/read/imported_passes.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"

static bool same_counts(const struct recording *a, const struct recording *b)
{
    bool same = a->row_count == b->row_count;
    for (size_t i = 0; same && a->row_count && i < a->column_count; i++)
        same = !memcmp(a->columns[i].counts, b->columns[i].counts, a->row_count * sizeof(uint64_t));
    return same;
}

/* The number kept under a key, which this frees; 0 at first. Valid until the next call. */
static uint32_t *kept_number(struct run *run, char *key)
{
    uint32_t *number = name_map_at(&run->imported_passes, key);
    free(key);
    return number;
}

/* Another file with the same events is of the same pass: another rank's, or a copy. Where a file
 * repeats its events, its Nth recording of them goes with the other files' Nth. */
static bool number_pass(struct run *run, struct recording *recording, struct error *error)
{
    uint64_t events = HASH_START;
    for (size_t i = 0; i < recording->column_count; i++)
        events = hash_bytes(events, recording->columns[i].event,
                            strlen(recording->columns[i].event) + 1);
    const uint32_t turn =
        ++*kept_number(run, format_text("turn %" PRIx64 " %s", events, recording->path));
    const uint32_t highest = *name_map_at(&run->imported_passes, "highest");
    uint32_t *pass = kept_number(run, format_text("pass %" PRIx64 " %" PRIu32, events, turn));
    if (!recording->pass)
        recording->pass = *pass ? *pass : highest + 1;
    *pass = recording->pass;
    if (recording->pass > highest)
        *name_map_at(&run->imported_passes, "highest") = recording->pass;
    uint32_t *first = kept_number(run, format_text("first %" PRIx64 " %" PRIu32 " %" PRIu32, events,
                                                   recording->pass, recording->part));
    *first = *first ? *first : (uint32_t)run->recording_count;
    const struct recording *other = run->recordings[*first - 1];
    return other == recording || same_counts(other, recording) ||
           FAIL(error,
                "%s:%" PRIu32 ": it has the same events as %s, so it is no further pass "
                "of that run; give --compare for separate runs, or put rank0, rank1 and so "
                "on in the names of a job's files",
                recording->path, recording->line, other->path);
}

/* Its stamps in order, after a 0. */
static uint64_t *list_stamps(const struct recording *recording, size_t *count)
{
    uint64_t *stamps = NULL;
    *APPEND(stamps, *count) = 0;
    for (size_t row = 0; row < recording->row_count; row++)
        if (recording->rows[row].interval_ns > stamps[*count - 1])
            *APPEND(stamps, *count) = recording->rows[row].interval_ns;
    return stamps;
}

/* No two commands have the same stamps, so intervals are matched by their number. One that has no
 * like of its length counts for the whole run only. */
static void align_intervals(const struct recording *first, const struct recording *recording)
{
    size_t known = 0;
    size_t own = 0;
    uint64_t *wanted = list_stamps(first, &known);
    uint64_t *stamps = list_stamps(recording, &own);
    for (size_t row = 0, i = 1; known > 1 && row < recording->row_count; row++) {
        struct recorded_row *key = &recording->rows[row];
        if (!key->interval_ns)
            continue;
        while (i + 1 < own && stamps[i] < key->interval_ns)
            i++;
        const double length = i < known ? (double)(wanted[i] - wanted[i - 1]) : 0;
        if (i < own && fabs((double)(stamps[i] - stamps[i - 1]) - length) <= 0.05 * length &&
            length > 0)
            key->interval_ns = wanted[i];
        else
            key->thread = NO_INDEX;
    }
    free(wanted);
    free(stamps);
}

static void compare_commands(struct run *run, const struct recording *first,
                             const struct recording *other)
{
    const char *usual = first->command;
    const char *own = other->command;
    const bool look_alike = same_text(usual, own);
    if (!*usual || !*own || (look_alike && same_text(first->hidden_digest, other->hidden_digest)))
        return;
    if (look_alike || run->options.is_anonymous)
        run_note(run, NOTE_WARNING,
                 "%s and %s measured commands that differ in a hidden value; check that they are "
                 "one job",
                 first->path, other->path);
    else
        run_note(run, NOTE_WARNING,
                 "%s measured '%s', but %s measured '%s'; check that they are one job", first->path,
                 usual, other->path, own);
}

bool imported_pass_place(struct run *run, struct error *error)
{
    struct recording *recording = run->recordings[run->recording_count - 1];
    const struct recording *first = run->recordings[0];
    if (!same_text(first->path, recording->path))
        align_intervals(first, recording);
    compare_commands(run, first, recording);
    return number_pass(run, recording, error);
}
