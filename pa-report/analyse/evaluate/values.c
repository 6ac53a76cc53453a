#include "pa-report/analyse/evaluate/values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "pa-report/analyse/evaluate/rotation.h"

static size_t whole_blocks(size_t count)
{
    return (count + VALUES_BLOCK - 1) / VALUES_BLOCK * VALUES_BLOCK;
}

struct values values_unset(size_t count)
{
    return (struct values){reallocate(NULL, whole_blocks(count), sizeof(double)),
                           reallocate(NULL, whole_blocks(count), 1), NULL};
}

struct values values_new(size_t count, double number, uint8_t state)
{
    const struct values values = values_unset(count);
    for (size_t i = 0; i < whole_blocks(count); i++)
        values.numbers[i] = number;
    memset(values.states, state, whole_blocks(count));
    return values;
}

void values_free(struct values *values)
{
    free(values->numbers);
    free(values->states);
    free(values->ranges);
    *values = (struct values){0};
}

static void add_to(struct values *values, uint32_t *members, uint32_t target, double number,
                   uint8_t state)
{
    values->states[target] = members[target]++ ? weaker(values->states[target], state) : state;
    values->numbers[target] += number;
}

static void clear_absent(struct values *values, size_t count)
{
    for (size_t row = 0; row < count; row++)
        if (!is_present(values->states[row]))
            values->numbers[row] = 0;
}

/* How many threads read each core group's count: on its group row, and for each process on the
 * row of its first thread in that group. */
static uint32_t *count_readers(const struct joined *joined, const bool *has_read)
{
    uint32_t *readers = allocate(joined->row_count, sizeof *readers);
    for (size_t row = 0; row < joined->row_count; row++) {
        if (joined->rows[row].kind == ROW_THREAD && has_read[row] &&
            row_role(joined, row) != ROLE_HELPER) {
            readers[joined->rows[row].group_row]++;
            readers[joined->rows[row].group_peer]++;
        }
    }
    return readers;
}

/* `readers` is NULL unless the event counts for a whole core group. */
static void add_thread(struct values *values, uint32_t *members, const struct row *key,
                       const uint32_t *readers, double count, uint8_t state)
{
    add_to(values, members, key->process_row, readers ? count / readers[key->group_peer] : count,
           state);
    count = readers ? count / readers[key->group_row] : count;
    add_to(values, members, key->job_row, count, state);
    add_to(values, members, key->group_row, count, state);
}

/* A process that the pass lacks was lost, and the job's total with it. With other threads than the
 * first pass had, a total is whole, but may be of other work. */
static void weaken_incomplete_totals(const struct joined *joined, const struct pass *pass,
                                     struct values *values)
{
    if (pass->has_all_rows && joined->passes[0].has_all_rows)
        return;
    for (size_t row = 0; row < joined->row_count; row++) {
        const struct row *key = &joined->rows[row];
        if (key->kind == ROW_PROCESS && !pass->has_row[row])
            values->states[key->job_row] = ABSENT_NOT_IN_PASS;
        if (key->kind != ROW_THREAD || row_role(joined, row) != ROLE_WORKER ||
            !joined->passes[0].has_row[key->process_row] ||
            pass->has_row[row] == joined->passes[0].has_row[row])
            continue;
        uint32_t parents[PARENT_COUNT];
        row_parents(key, parents);
        for (size_t i = 0; i < PARENT_COUNT; i++)
            values->states[parents[i]] = weaker(values->states[parents[i]], BASIS_ESTIMATED);
    }
}

static void withhold_doubtful_totals(const struct joined *joined, const struct pass_column *column,
                                     struct values *values)
{
    for (size_t row = 0; column->doubtful && row < joined->row_count; row++) {
        const struct row *key = &joined->rows[row];
        if (column->doubtful[row])
            values->states[key->job_row] = values->states[key->process_row] = ABSENT_NOT_COUNTED;
        if (column->doubtful[row] && key->kind == ROW_THREAD)
            values->states[key->group_row] = ABSENT_NOT_COUNTED;
    }
}

static double scaled_count(const struct pass *pass, const struct pass_column *column, size_t row)
{
    const double count = (double)column->counts[row] * column->scale;
    return column->shares_coverage && is_present(column->states[row]) ? count / pass->coverage[row]
                                                                      : count;
}

/* A socket's count is not that of the thread that read it. Nor is it a process's, if another
 * process has no reading, and so shares a socket. */
static struct values values_of_sockets(const struct joined *joined, const struct pass *pass,
                                       const struct pass_column *column)
{
    struct values values = values_new(joined->row_count, 0, ABSENT_NOT_COUNTED);
    AUTO_FREE uint32_t *members = allocate(joined->row_count, sizeof *members);
    AUTO_FREE bool *is_shared = allocate(joined->row_count, sizeof *is_shared);
    for (size_t row = 0; row < joined->row_count; row++) {
        const struct row *key = &joined->rows[row];
        const uint8_t state = column->states[row];
        if (!is_present(state))
            continue;
        add_to(&values, members, key->process_row, scaled_count(pass, column, row), state);
        add_to(&values, members, key->job_row, scaled_count(pass, column, row), state);
        if (row_thread_kind(joined, row) >= THREAD_DIE)
            add_to(&values, members, (uint32_t)row, scaled_count(pass, column, row), state);
    }
    for (size_t row = 0; row < joined->row_count; row++)
        is_shared[joined->rows[row].job_row] |=
            joined->rows[row].kind == ROW_PROCESS && !members[row];
    for (size_t row = 0; row < joined->row_count; row++) {
        const struct row *key = &joined->rows[row];
        if (key->kind != ROW_JOB && members[key->job_row] &&
            (!members[row] || is_shared[key->job_row]))
            values.states[row] = ABSENT_NOT_APPLICABLE;
    }
    weaken_incomplete_totals(joined, pass, &values);
    clear_absent(&values, joined->row_count);
    return values;
}

/* For each row, whether it read a socket's count. The caller frees it. */
static bool *find_socket_readers(const struct joined *joined, const struct model *model)
{
    bool *reads = allocate(joined->row_count, sizeof *reads);
    for (const struct pass *pass = joined->passes; pass < joined->passes + joined->pass_count;
         pass++) {
        for (size_t i = 0; i < pass->column_count; i++) {
            if (column_scope(model, &pass->columns[i]) != SCOPE_SOCKET)
                continue;
            for (size_t row = 0; row < joined->row_count; row++)
                reads[row] = reads[row] || is_present(pass->columns[i].states[row]);
        }
    }
    return reads;
}

struct values values_of_sockets_read(const struct joined *joined, const struct model *model)
{
    struct values values = values_new(joined->row_count, 0, ABSENT_NOT_IN_PASS);
    AUTO_FREE bool *reads = find_socket_readers(joined, model);
    const bool any_reads = memchr(reads, true, joined->row_count) != NULL;
    for (size_t row = 0; any_reads && row < joined->row_count; row++) {
        if (joined->rows[row].kind != ROW_THREAD)
            continue;
        /* A count of a whole machine does not say how many sockets it has. */
        const bool is_known = !reads[row] || row_thread_kind(joined, row) <= THREAD_SOCKET;
        values.numbers[row] = reads[row] && is_known;
        values.states[row] = is_known ? (uint8_t)BASIS_EXACT : (uint8_t)ABSENT_NOT_APPLICABLE;
    }
    values_aggregate(joined, &values, AGGREGATE_SUM, MEMBERS_ALL);
    return values;
}

/* The usual case, in one sweep: every thread has a whole count, and all of one basis. False if it
 * turns out otherwise. */
static bool sum_whole_counts(const struct joined *joined, const struct pass *pass,
                             const struct pass_column *column, struct values *values)
{
    const uint8_t state = column->states[joined->row_count - 1];
    if (!pass->has_all_rows || !joined->passes[0].has_all_rows || column->doubtful ||
        state > BASIS_MEASURED)
        return false;
    *values = values_new(joined->row_count, 0, state);
    double *numbers = values->numbers;
    for (size_t row = 0, end = 0; row < joined->row_count; row = end) {
        const struct row *key = &joined->rows[row];
        double sum = 0;
        bool is_usual = key->kind == ROW_THREAD || column->states[row] == ABSENT_NOT_COUNTED;
        end = row + key->span;
        for (size_t i = row; key->kind == ROW_THREAD && i < end; i++) {
            is_usual = is_usual && column->states[i] == state;
            sum += numbers[i] = (double)column->counts[i] * column->scale;
        }
        if (!is_usual) {
            values_free(values);
            return false;
        }
        if (key->kind == ROW_THREAD) {
            numbers[key->process_row] += sum;
            numbers[key->group_row] += sum;
            numbers[key->job_row] += sum;
        }
    }
    return true;
}

/* Replaces the totals of a core group's event with the mean of the threads that could read it. */
static void take_once_for_each_group(const struct joined *joined, struct values *values)
{
    AUTO_FREE bool *has_read = allocate(joined->row_count, sizeof *has_read);
    for (size_t row = 0; row < joined->row_count; row++) {
        has_read[row] = joined->rows[row].kind == ROW_THREAD && is_present(values->states[row]) &&
                        row_role(joined, row) != ROLE_HELPER;
        if (joined->rows[row].kind != ROW_THREAD)
            values->numbers[row] = 0;
    }
    AUTO_FREE uint32_t *readers = count_readers(joined, has_read);
    for (size_t row = 0; row < joined->row_count; row++) {
        const struct row *key = &joined->rows[row];
        if (!has_read[row])
            continue;
        values->numbers[key->process_row] += values->numbers[row] / readers[key->group_peer];
        values->numbers[key->job_row] += values->numbers[row] / readers[key->group_row];
        values->numbers[key->group_row] += values->numbers[row] / readers[key->group_row];
    }
    clear_absent(values, joined->row_count);
}

struct values values_of_turns(const struct joined *joined, const struct group_column *sources,
                              size_t count, enum event_scope scope)
{
    struct values values = rotation_readings(joined, sources, count);
    values_aggregate(joined, &values, AGGREGATE_SUM,
                     scope == SCOPE_GROUP ? MEMBERS_BUT_HELPERS : MEMBERS_ALL);
    if (scope == SCOPE_GROUP)
        take_once_for_each_group(joined, &values);
    return values;
}

struct values values_of_counts(const struct joined *joined, const struct pass *pass,
                               const struct pass_column *column, enum event_scope scope)
{
    if (column_took_turns(pass, column, scope))
        return values_of_turns(joined, &(struct group_column){pass, column}, 1, scope);
    struct values values;
    if (scope == SCOPE_THREAD && sum_whole_counts(joined, pass, column, &values))
        return values;
    if (scope == SCOPE_SOCKET)
        return values_of_sockets(joined, pass, column);
    values = values_new(joined->row_count, 0, ABSENT_NOT_IN_PASS);
    AUTO_FREE uint32_t *members = allocate(joined->row_count, sizeof *members);
    AUTO_FREE uint32_t *readers =
        scope == SCOPE_GROUP ? count_readers(joined, pass->has_row) : NULL;
    for (size_t row = 0; row < joined->row_count; row++) {
        const struct row *key = &joined->rows[row];
        const uint8_t state = column->states[row];

        if (!pass->has_row[row] || (key->kind != ROW_THREAD && !is_present(state)))
            continue;
        const double count = scaled_count(pass, column, row);
        values.numbers[row] = count;
        values.states[row] = state;
        if (key->kind == ROW_PROCESS)
            add_to(&values, members, key->job_row, count, state);
        else if (is_present(column->states[key->process_row]))
            add_to(&values, members, key->group_row, 0, state);
        else if (!readers || row_role(joined, row) != ROLE_HELPER)
            add_thread(&values, members, key, readers, count, state);
    }
    for (size_t row = 0; scope == SCOPE_SETTING && row < joined->row_count; row++)
        values.numbers[row] /= members[row] ? members[row] : 1;
    weaken_incomplete_totals(joined, pass, &values);
    withhold_doubtful_totals(joined, column, &values);
    clear_absent(&values, joined->row_count);
    return values;
}

/* Some threads' values, combined. With no members, the state says why. */
struct part {
    double number;
    uint32_t members;
    uint8_t state;
};

static void merge_part(struct part *whole, struct part part, enum aggregate aggregate)
{
    if (!whole->members) {
        *whole = part;
    } else if (part.members) {
        const bool is_extreme =
            aggregate == AGGREGATE_MAX ? part.number > whole->number : part.number < whole->number;
        if (aggregate != AGGREGATE_MAX && aggregate != AGGREGATE_MIN)
            whole->number += part.number;
        else if (is_extreme)
            whole->number = part.number;
        whole->members += part.members;
        whole->state = weaker(whole->state, part.state);
    }
}

/* A thread that a pass lacks, that is too short, or for which a requirement fails, is no member. */
static void aggregate_span(const struct joined *joined, struct values *values, uint32_t *members,
                           size_t first, enum aggregate aggregate)
{
    struct part span = {0};
    for (size_t row = first; row < first + joined->rows[first].span; row++) {
        const uint8_t state = values->states[row];
        const bool is_member =
            state != ABSENT_NOT_IN_PASS && state != ABSENT_CONDITION && state != ABSENT_TOO_SHORT;
        merge_part(&span, (struct part){values->numbers[row], is_member, state}, aggregate);
    }
    uint32_t parents[PARENT_COUNT];
    row_parents(&joined->rows[first], parents);
    for (size_t i = 0; i < PARENT_COUNT; i++) {
        const uint32_t row = parents[i];
        struct part whole = {values->numbers[row], members[row], values->states[row]};
        merge_part(&whole, span, aggregate);
        values->numbers[row] = whole.number;
        values->states[row] = whole.state;
        members[row] = whole.members;
    }
}

static bool is_among(const struct joined *joined, size_t row, enum members who)
{
    const enum thread_role role = row_role(joined, row);
    return who == MEMBERS_ALL || role == ROLE_WORKER ||
           (who == MEMBERS_BUT_HELPERS && role != ROLE_HELPER);
}

/* Of the threads of a process, core group or job. */
struct short_part {
    double weight;
    double short_weight;
    uint32_t short_count;
};

/* The caller frees them. */
static struct short_part *weigh_short_threads(const struct joined *joined,
                                              const struct values *values, enum members who)
{
    struct short_part *parts = allocate(joined->row_count, sizeof *parts);
    for (size_t row = 0; row < joined->row_count; row++) {
        const bool is_short = values->states[row] == ABSENT_TOO_SHORT;
        if (joined->rows[row].kind != ROW_THREAD || !is_among(joined, row, who) ||
            !(is_short || is_present(values->states[row])))
            continue;
        uint32_t parents[PARENT_COUNT];
        row_parents(&joined->rows[row], parents);
        for (size_t i = 0; i < PARENT_COUNT; i++) {
            parts[parents[i]].weight += joined->rotation.weights[row];
            parts[parents[i]].short_weight += is_short ? joined->rotation.weights[row] : 0;
            parts[parents[i]].short_count += is_short;
        }
    }
    return parts;
}

/* Threads that are too short for counts are taken to have run as the others did, as long as they
 * are a small part. */
static void scale_over_short_threads(const struct joined *joined, struct values *values,
                                     uint32_t *members, enum aggregate aggregate, enum members who)
{
    AUTO_FREE struct short_part *parts = weigh_short_threads(joined, values, who);
    for (size_t row = 0; row < joined->row_count; row++) {
        const struct short_part *part = &parts[row];
        if (!part->short_count)
            continue;
        const double share = part->weight > 0 ? part->short_weight / part->weight : 0;
        if (!members[row] || share > MOST_SHORT_SHARE) {
            values->states[row] = weaker(members[row] ? values->states[row] : 0, ABSENT_TOO_SHORT);
        } else if (aggregate != AGGREGATE_MAX && aggregate != AGGREGATE_MIN) {
            values->numbers[row] /= 1 - share;
            values->states[row] = weaker(values->states[row], BASIS_SCALED);
            members[row] += part->short_count;
        }
    }
}

void values_aggregate(const struct joined *joined, struct values *values, enum aggregate aggregate,
                      enum members who)
{
    AUTO_FREE uint32_t *members = allocate(joined->row_count, sizeof *members);
    for (size_t row = 0; row < joined->row_count; row += joined->rows[row].span) {
        if (joined->rows[row].kind != ROW_THREAD) { /* it comes before its threads */
            values->numbers[row] = 0;
            values->states[row] = ABSENT_NOT_APPLICABLE;
        } else if (is_among(joined, row, who)) {
            aggregate_span(joined, values, members, row, aggregate);
        }
    }
    if (joined->rotation.group_count && memchr(values->states, ABSENT_TOO_SHORT, joined->row_count))
        scale_over_short_threads(joined, values, members, aggregate, who);
    for (size_t row = 0; row < joined->row_count; row += joined->rows[row].span) {
        if (aggregate == AGGREGATE_TEAM_MEAN && members[row])
            values->numbers[row] /= members[row];
        if (joined->rows[row].kind == ROW_PROCESS && values->states[row] == ABSENT_NOT_IN_PASS)
            values->states[joined->rows[row].job_row] = ABSENT_NOT_IN_PASS;
    }
    clear_absent(values, joined->row_count);
}

static float coverage_of(const struct pass *pass, const struct pass_column *only, size_t row)
{
    if (pass->cycle_shares) /* a socket's events take turns on counters of their own */
        return only && only->coverage ? only->coverage[row] : pass->coverage[row];
    float lowest = pass->coverage[row];
    for (size_t i = 0; i < pass->column_count; i++)
        if (pass->columns[i].coverage && (!only || only == &pass->columns[i]))
            lowest = fminf(lowest, pass->columns[i].coverage[row]);
    return lowest;
}

struct values values_of_coverage(const struct joined *joined, const struct pass *pass,
                                 const struct pass_column *column)
{
    struct values values = values_new(joined->row_count, 0, ABSENT_NOT_IN_PASS);
    for (size_t row = 0; row < joined->row_count; row++) {
        values.numbers[row] = 100.0 * coverage_of(pass, column, row);
        values.states[row] = pass->has_row[row] || joined->rows[row].kind != ROW_THREAD
                                 ? (uint8_t)BASIS_MEASURED
                                 : (uint8_t)ABSENT_NOT_IN_PASS;
    }
    if (!pass->cycle_shares || (column && column->coverage))
        values_aggregate(joined, &values, AGGREGATE_MIN, MEMBERS_ALL);
    return values;
}
