/* Lays out the rows, and puts each pass's counts on them by key, never by position. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/order.h"
#include "core/util/text.h"
#include "pa-report/analyse/join/join_columns.h"
#include "pa-report/analyse/join/thread_match.h"

struct interval {
    uint64_t end_ns;
    uint32_t region;
};

/* A thread row's key has its thread in the low half. The high half is its region, or counts on
 * from the regions through the intervals. */
struct joiner {
    struct joined *joined;
    const struct model *model;
    uint64_t *keys; /* sorted */
    uint32_t *rows; /* for each key */
    size_t key_count;
    struct interval *intervals; /* sorted */
    size_t interval_count;
    uint32_t **first_targets; /* the joined row of each row of the first pass's recordings */
    struct error *error;
};

static int by_region_name(const void *left, const void *right)
{
    const char *a = *(const char *const *)left;
    const char *b = *(const char *const *)right;
    const int whole_first = same_text(b, WHOLE_PROGRAM) - same_text(a, WHOLE_PROGRAM);
    return whole_first ? whole_first : strcmp(a, b);
}

static void add_thread_regions(struct names *found, const struct recording *recording)
{
    for (size_t row = 0; row < recording->row_count; row++)
        if (recording->rows[row].thread != NO_INDEX && !recording->rows[row].interval_ns)
            names_add(found, recording->regions.items[recording->rows[row].region]);
}

static void collect_regions(struct joined *joined)
{
    AUTO(names_free) struct names found = {0};
    for (size_t p = 0; p < joined->pass_count; p++)
        for (size_t r = 0; r < joined->passes[p].recording_count; r++)
            if (!joined->passes[p].are_twins[r])
                add_thread_regions(&found, joined->passes[p].recordings[r]);
    if (found.count)
        qsort(found.items, found.count, sizeof *found.items, by_region_name);
    for (uint32_t i = 0; i < found.count; i++)
        names_add(&joined->regions, found.items[i]);
}

static int by_region_and_end(const void *left, const void *right)
{
    const struct interval *a = left;
    const struct interval *b = right;
    return a->region != b->region ? COMPARE(a->region, b->region) : COMPARE(a->end_ns, b->end_ns);
}

static struct interval interval_of(const struct joined *joined, const struct recording *recording,
                                   size_t row)
{
    return (struct interval){
        recording->rows[row].interval_ns,
        names_find(&joined->regions, recording->regions.items[recording->rows[row].region])};
}

/* A total has none, nor has an interval of a region that is not known as a whole. */
static bool has_thread_row(const struct joined *joined, const struct recording *recording,
                           size_t row)
{
    return recording->rows[row].thread != NO_INDEX &&
           interval_of(joined, recording, row).region != NO_INDEX;
}

static void collect_intervals(struct joiner *joiner)
{
    const struct joined *joined = joiner->joined;
    size_t count = 0;
    for (size_t p = 0; p < joined->pass_count; p++) {
        for (size_t r = 0; r < joined->passes[p].recording_count; r++) {
            const struct recording *recording = joined->passes[p].recordings[r];
            for (size_t row = 0; !joined->passes[p].are_twins[r] && row < recording->row_count;
                 row++)
                if (recording->rows[row].interval_ns && has_thread_row(joined, recording, row))
                    *APPEND(joiner->intervals, count) = interval_of(joined, recording, row);
        }
    }
    if (count)
        qsort(joiner->intervals, count, sizeof *joiner->intervals, by_region_and_end);
    for (size_t i = 0; i < count; i++)
        if (i == 0 || by_region_and_end(&joiner->intervals[i - 1], &joiner->intervals[i]))
            joiner->intervals[joiner->interval_count++] = joiner->intervals[i];
}

static uint64_t key_of(const struct joiner *joiner, const struct recording *recording,
                       const uint32_t *thread_map, size_t row)
{
    const struct interval wanted = interval_of(joiner->joined, recording, row);
    const struct interval *found = wanted.end_ns && joiner->intervals
                                       ? bsearch(&wanted, joiner->intervals, joiner->interval_count,
                                                 sizeof wanted, by_region_and_end)
                                       : NULL;
    const uint64_t scope =
        found ? joiner->joined->regions.count + (uint64_t)(found - joiner->intervals)
              : wanted.region;
    return scope << 32 | thread_map[recording->rows[row].thread];
}

static const uint64_t *find_key(const struct joiner *joiner, size_t count, uint64_t key)
{
    return count ? bsearch(&key, joiner->keys, count, sizeof key, compare_wholes) : NULL;
}

static void collect_keys(struct joiner *joiner)
{
    const struct joined *joined = joiner->joined;
    for (size_t p = 0; p < joined->pass_count; p++) {
        const size_t known = joiner->key_count;
        for (size_t r = 0; r < joined->passes[p].recording_count; r++) {
            const struct recording *recording = joined->passes[p].recordings[r];
            for (size_t row = 0; !joined->passes[p].are_twins[r] && row < recording->row_count;
                 row++) {
                if (!has_thread_row(joined, recording, row))
                    continue;
                const uint64_t key =
                    key_of(joiner, recording, joined->passes[p].thread_maps[r], row);
                if (!find_key(joiner, known, key))
                    *APPEND(joiner->keys, joiner->key_count) = key;
            }
        }
        /* A key that comes twice stays twice; filling the pass reports it. */
        if (joiner->key_count > known)
            qsort(joiner->keys, joiner->key_count, sizeof *joiner->keys, compare_wholes);
    }
}

static uint32_t add_row(struct joined *joined, struct row row)
{
    row.whole_row = NO_INDEX;
    *APPEND(joined->rows, joined->row_count) = row;
    return (uint32_t)joined->row_count - 1;
}

/* `group_rows` and `peers` hold the latest such row of each group, or 0. */
static void lay_out_region(struct joiner *joiner, size_t first, size_t end, uint32_t *group_rows,
                           uint32_t *peers)
{
    struct joined *joined = joiner->joined;
    const uint32_t job_row = (uint32_t)joined->row_count;
    const uint32_t scope = (uint32_t)(joiner->keys[first] >> 32);
    const struct interval interval = scope < joined->regions.count
                                         ? (struct interval){0, scope}
                                         : joiner->intervals[scope - joined->regions.count];
    struct row row = {ROW_JOB,  interval.region, NO_INDEX,        NO_INDEX, job_row, NO_INDEX,
                      NO_INDEX, NO_INDEX,        interval.end_ns, NO_INDEX, 1};
    add_row(joined, row);
    row.kind = ROW_GROUP;
    for (size_t i = first; i < end; i++) {
        row.item = joined->threads[(uint32_t)joiner->keys[i]].group;
        row.group_row = (uint32_t)joined->row_count;
        if (group_rows[row.item] <= job_row)
            group_rows[row.item] = add_row(joined, row);
    }
    for (size_t i = first; i < end; i++) {
        const struct thread *thread = &joined->threads[(uint32_t)joiner->keys[i]];
        if (i == first || thread->process != row.process) {
            row = (struct row){ROW_PROCESS, row.region, thread->process,
                               NO_INDEX,    job_row,    (uint32_t)joined->row_count,
                               NO_INDEX,    NO_INDEX,   interval.end_ns,
                               NO_INDEX,    1};
            add_row(joined, row);
        }
        if (peers[thread->group] <= row.process_row)
            peers[thread->group] = (uint32_t)joined->row_count;
        row.kind = ROW_THREAD;
        row.item = (uint32_t)joiner->keys[i];
        row.group_row = group_rows[thread->group];
        row.group_peer = peers[thread->group];
        joiner->rows[i] = add_row(joined, row);
    }
    if (!interval.end_ns)
        joined->whole_row_count = joined->row_count;
}

static void link_intervals(const struct joiner *joiner)
{
    struct row *rows = joiner->joined->rows;
    for (size_t i = 0; i < joiner->key_count; i++) {
        struct row *part = &rows[joiner->rows[i]];
        const uint64_t *key =
            part->interval_ns
                ? find_key(joiner, joiner->key_count, (uint64_t)part->region << 32 | part->item)
                : NULL;
        if (!key)
            continue;
        part->whole_row = joiner->rows[key - joiner->keys];
        const struct row *whole = &rows[part->whole_row];
        rows[part->process_row].whole_row = whole->process_row;
        rows[part->group_row].whole_row = whole->group_row;
        rows[part->job_row].whole_row = whole->job_row;
    }
}

static void measure_spans(const struct joined *joined)
{
    for (size_t i = joined->row_count; i-- > 0;) {
        struct row *row = &joined->rows[i];
        const bool goes_on = row->kind == ROW_THREAD && i + 1 < joined->row_count &&
                             row[1].kind == ROW_THREAD && row[1].group_row == row->group_row &&
                             row_role(joined, i + 1) == row_role(joined, i);
        row->span = goes_on ? row[1].span + 1 : 1;
    }
}

static void lay_out(struct joiner *joiner)
{
    AUTO_FREE uint32_t *group_rows = allocate(joiner->joined->group_count, sizeof *group_rows);
    AUTO_FREE uint32_t *peers = allocate(joiner->joined->group_count, sizeof *peers);
    joiner->rows = allocate(joiner->key_count, sizeof *joiner->rows);
    for (size_t first = 0, end = 0; first < joiner->key_count; first = end) {
        while (end < joiner->key_count && joiner->keys[end] >> 32 == joiner->keys[first] >> 32)
            end++;
        lay_out_region(joiner, first, end, group_rows, peers);
    }
}

/* The row of a process that has only a total, or NO_INDEX. Keys are by region, then by process. */
static uint32_t find_process_row(const struct joiner *joiner, uint32_t region, uint32_t process)
{
    const struct row *rows = joiner->joined->rows;
    const size_t low =
        LOWER_BOUND(i, joiner->key_count,
                    joiner->keys[i] >> 32 < region || (joiner->keys[i] >> 32 == region &&
                                                       rows[joiner->rows[i]].process < process));
    const bool found = low < joiner->key_count && joiner->keys[low] >> 32 == region &&
                       rows[joiner->rows[low]].process == process;
    return found ? rows[joiner->rows[low]].process_row : NO_INDEX;
}

/* The joined row for each of the recording's, or NO_INDEX. */
static uint32_t *find_targets(const struct joiner *joiner, const struct recording *recording,
                              const uint32_t *thread_map)
{
    uint32_t *targets = allocate(recording->row_count, sizeof *targets);
    for (size_t row = 0; row < recording->row_count; row++) {
        const struct interval interval = interval_of(joiner->joined, recording, row);
        if (recording->rows[row].thread == NO_INDEX || interval.region == NO_INDEX) {
            targets[row] = interval.end_ns
                               ? NO_INDEX
                               : find_process_row(joiner, interval.region, recording->part);
            continue;
        }
        const uint64_t key = key_of(joiner, recording, thread_map, row);
        targets[row] = joiner->rows[find_key(joiner, joiner->key_count, key) - joiner->keys];
    }
    return targets;
}

/* A total stands for all of its process's threads. */
static void mark_total(const struct joined *joined, struct pass *pass, uint32_t process_row)
{
    for (size_t row = process_row;
         row < joined->row_count && joined->rows[row].process_row == process_row; row++) {
        pass->has_row[row] = true;
        pass->coverage[row] = 1;
    }
}

static bool mark_rows(const struct joiner *joiner, struct pass *pass,
                      const struct recording *recording, const uint32_t *targets)
{
    const struct joined *joined = joiner->joined;
    for (size_t row = 0; row < recording->row_count; row++) {
        const uint32_t target = targets[row];
        if (target == NO_INDEX)
            continue;
        if (joined->rows[target].kind == ROW_PROCESS) {
            mark_total(joined, pass, target);
            continue;
        }
        if (pass->has_row[target])
            return FAIL(joiner->error,
                        "%s:%" PRIu32 ": an earlier row already gives this thread's counts for "
                        "region '%s'; remove the repeated row",
                        recording->path, recording->rows[row].line,
                        joined->regions.items[joined->rows[target].region]);
        pass->has_row[target] = true;
        pass->has_row[joined->rows[target].process_row] = true;
        pass->coverage[target] = recording->rows[row].coverage;
    }
    return true;
}

static bool fill_from(const struct joiner *joiner, struct pass *pass, size_t index)
{
    struct recording *recording = pass->recordings[index];
    const bool is_first = pass == joiner->joined->passes;
    uint32_t *own =
        pass->are_twins[index] ? NULL : find_targets(joiner, recording, pass->thread_maps[index]);
    const uint32_t *targets = own ? own : joiner->first_targets[index];
    const bool sound = mark_rows(joiner, pass, recording, targets);
    /* Sampling disturbs a program's times, and instrumentation ruins them. */
    const bool gives_times =
        pass->kind == PASS_COUNTING || (pass->kind == PASS_SAMPLING && is_first);
    if (sound)
        columns_copy(joiner->joined, joiner->model, pass, recording, targets, gives_times);
    for (size_t i = 0; i < recording->quote_count; i++)
        recording->quotes[i].row = targets[recording->quotes[i].row];
    recording_drop_counts(recording);
    if (is_first)
        joiner->first_targets[index] = own;
    else
        free(own);
    return sound;
}

/* A clock speed or a number of calls is mostly the same in every pass. */
static void share_equal_columns(const struct joined *joined, struct pass *pass)
{
    const struct pass *first = joined->passes;
    for (struct pass_column *column = pass->columns; column < pass->columns + pass->column_count;
         column++) {
        for (size_t i = 0; i < first->column_count && !column->is_borrowed; i++) {
            const struct pass_column *like = &first->columns[i];
            if (like->event != column->event ||
                memcmp(like->counts, column->counts, joined->row_count * sizeof *like->counts) !=
                    0 ||
                memcmp(like->states, column->states, joined->row_count) != 0)
                continue;
            pass_column_free(column);
            column->counts = like->counts;
            column->states = like->states;
            column->is_borrowed = true;
        }
    }
}

/* Another tool's passes carry no mark of their job, so they must at least have the same shape. */
static bool check_same_shape(const struct joiner *joiner, const struct pass *pass)
{
    const struct joined *joined = joiner->joined;
    const struct pass *first = &joined->passes[0];
    const struct recording *recording = pass->recordings[0];
    for (size_t row = 0; !recording->pass && row < joined->row_count; row++) {
        if (pass->has_row[row] == first->has_row[row])
            continue;
        AUTO_FREE char *who = row_description(joined, joiner->model, row);
        error_set(joiner->error,
                  "%s:%" PRIu32
                  ": this pass is from a different job than %s, or one of them is cut "
                  "short: %s has %s in region '%s'; report each job on its own",
                  recording->path, recording->line, first->recordings[0]->path,
                  pass->has_row[row] ? "only this one" : "only the other", who,
                  joined->regions.items[joined->rows[row].region]);
        return false;
    }
    return true;
}

static int by_event(const void *left, const void *right)
{
    const struct pass_column *a = left;
    const struct pass_column *b = right;
    return a->event != b->event ? COMPARE(a->event, b->event) : strcmp(a->name, b->name);
}

static bool has_all_rows(const struct joined *joined, const struct pass *pass)
{
    for (size_t row = 0; row < joined->row_count; row++)
        if (!pass->has_row[row] && joined->rows[row].kind == ROW_THREAD)
            return false;
    return true;
}

static bool fill_passes(const struct joiner *joiner)
{
    struct joined *joined = joiner->joined;
    for (size_t p = 0; p < joined->pass_count; p++) {
        struct pass *pass = &joined->passes[p];
        pass->has_row = arena_allocate(&joined->arena, joined->row_count, sizeof *pass->has_row);
        pass->coverage = arena_allocate(&joined->arena, joined->row_count, sizeof *pass->coverage);
        for (size_t r = 0; r < pass->recording_count; r++)
            if (!fill_from(joiner, pass, r))
                return false;
        if (!check_same_shape(joiner, pass))
            return false;
        pass->has_all_rows = has_all_rows(joined, pass);
        if (pass->column_count)
            qsort(pass->columns, pass->column_count, sizeof *pass->columns, by_event);
        if (pass->column_count && p > 0)
            share_equal_columns(joined, pass);
    }
    return true;
}

bool join_rows(struct joined *joined, struct run *run, const struct model *model,
               struct error *error)
{
    struct joiner joiner = {.joined = joined, .model = model, .error = error};
    joined->process_names = &run->process_names;
    joined->has_clock_intervals = run->has_clock_intervals;
    threads_match(joined, run, model);
    collect_regions(joined);
    collect_intervals(&joiner);
    collect_keys(&joiner);
    if (!joiner.key_count)
        return FAIL(error, "%s:1: it holds no thread's counts; measure the program again",
                    joined->passes[0].recordings[0]->path);
    lay_out(&joiner);
    link_intervals(&joiner);
    measure_spans(joined);
    joiner.first_targets = allocate(joined->passes[0].recording_count, sizeof(uint32_t *));
    const bool sound = fill_passes(&joiner);
    for (size_t r = 0; r < joined->passes[0].recording_count; r++)
        free(joiner.first_targets[r]);
    free(joiner.first_targets);
    free(joiner.keys);
    free(joiner.rows);
    free(joiner.intervals);
    return sound;
}
