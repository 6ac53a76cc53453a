#include "pa-report/analyse/profile/place_survey.h"

#include <math.h>
#include <stdlib.h>

/* A count with a wider error range, as a part of it, could mislead a rule. */
static const double WIDEST_ERROR = 0.6;
/* An access that runs in fewer of the iterations says nothing of the loop. */
static const double LEAST_RUNS = 0.1;
/* Of a group's time, the part that an array needs to be named. */
static const double LEAST_ARRAY_PART = 0.1;
/* A shorter stride than so many elements may skip nothing. */
static const double MOST_UNROLLED = 16;

struct tally {
    const struct place_survey *survey;
    struct code_place *place;
    double *figures;
    double most[CULPRIT_COUNT];    /* the time of each group's longest instruction */
    double seconds[CULPRIT_COUNT]; /* of all of it */
    double vectors, vector_fp, access_bytes, scalar_accesses;
    struct array_time {
        const struct array_line *line;
        double seconds[CULPRIT_COUNT];
        double span_bytes;
    } * arrays;
    size_t array_count;
};

/* Bursts see the strides that the registers do not show, as through a table of rows. */
static struct access_facts access_of(const struct tally *tally, uint32_t index)
{
    const struct site *site = &tally->survey->code->sites[index];
    struct access_facts access = site->access;
    if (site->loop == NO_INDEX || !(site->load_bytes || site->store_bytes) ||
        site->kind == INSTRUCTION_BULK ||
        (access.motion != MOTION_UNKNOWN && access.motion < MOTION_COMPUTED))
        return access;
    const struct site_work *work = &tally->survey->work->sites[index];
    const float bytes = fmaxf(site->load_bytes, site->store_bytes);
    if (isnan(work->stride_bytes) && !access.motion && work->is_watched)
        access.motion = MOTION_COMPUTED;
    else if (work->stride_bytes == 0 && !access.motion)
        access.motion = MOTION_FIXED;
    else if (work->stride_bytes > 0 && work->stride_bytes <= MOST_UNROLLED * bytes)
        access.motion = MOTION_SEQUENTIAL;
    else if (work->stride_bytes > 0 && access.motion != MOTION_CHASED)
        access.motion = MOTION_COLUMN;
    access.step_bytes = (float)work->stride_bytes;
    access.used_bytes = bytes;
    return access;
}

static bool is_strided(enum access_motion motion)
{
    return motion == MOTION_FIELD || motion == MOTION_COLUMN;
}

static double span_of(const struct tally *tally, uint32_t site, const struct access_facts *access)
{
    const struct array_access *touched;
    if (access->span_bytes > 0)
        return access->span_bytes;
    if (!region_arrays_at(tally->survey->arrays, site, &touched))
        return NAN;
    const uint64_t bytes = tally->survey->arrays->lines[touched->line].array->bytes;
    return touched->usage.span_bytes > 0 || !bytes ? touched->usage.span_bytes : (double)bytes;
}

static struct array_time *time_of_array(struct tally *tally, uint32_t line_number)
{
    const struct array_line *line = &tally->survey->arrays->lines[line_number];
    size_t i = 0;
    while (i < tally->array_count && tally->arrays[i].line != line)
        i++;
    if (i == tally->array_count)
        APPEND(tally->arrays, tally->array_count)->line = line;
    return &tally->arrays[i];
}

/* An instruction that is given another array in each call walks one at a time. */
static void add_span(struct tally *tally, uint32_t site, double span)
{
    const struct array_access *touched;
    tally->figures[AT_FOOTPRINT] = fmax(tally->figures[AT_FOOTPRINT], span);
    if (region_arrays_at(tally->survey->arrays, site, &touched)) {
        struct array_time *array = time_of_array(tally, touched->line);
        array->span_bytes = fmax(array->span_bytes, span);
    }
}

/* An instruction with no sample still counts for a little, as stores seldom get their own. */
static void blame(struct tally *tally, enum culprit group, uint32_t site, double seconds)
{
    const struct array_access *touched;
    const size_t count = region_arrays_at(tally->survey->arrays, site, &touched);
    seconds += 1e-3 * tally->figures[AT_SECONDS];
    for (size_t i = 0; i < count; i++)
        time_of_array(tally, touched[i].line)->seconds[group] += seconds * touched[i].part;
    tally->seconds[group] += seconds;
    if (seconds > tally->most[group]) {
        tally->most[group] = seconds;
        tally->place->sites[group] = site;
    }
}

static void add_sharing(struct tally *tally, uint32_t site, double percent_of_second)
{
    const struct array_access *touched;
    const size_t count = region_arrays_at(tally->survey->arrays, site, &touched);
    for (size_t i = 0; i < count; i++) {
        const struct array_usage *usage = &touched[i].usage;
        tally->figures[AT_ON_FALSE_SHARING] += percent_of_second * usage->false_sharing_seconds;
        tally->figures[AT_ON_TRUE_SHARING] += percent_of_second * usage->true_sharing_seconds;
        if (usage->false_sharing_seconds > 0)
            blame(tally, CULPRIT_SHARED, site, usage->false_sharing_seconds);
    }
}

static void add_access(struct tally *tally, uint32_t index, double runs, double seconds)
{
    const struct site *site = &tally->survey->code->sites[index];
    const struct access_facts access = access_of(tally, index);
    double *figures = tally->figures;
    const double stores = site->store_bytes ? runs : 0;
    const double percent = 100 * seconds / figures[AT_SECONDS];
    add_sharing(tally, index, 100 / figures[AT_SECONDS]);
    figures[AT_STORES] += stores;
    if (access.motion == MOTION_STACK) {
        figures[AT_STACK_ACCESSES] += runs;
        return;
    }
    blame(tally, CULPRIT_ACCESS, index, seconds);
    if (stores > 0)
        blame(tally, CULPRIT_STORE, index, seconds);
    if (access.motion == MOTION_FIXED) {
        figures[AT_FIXED_ACCESSES] += runs;
        figures[AT_FIXED_STORES] += stores;
    } else if (access.motion == MOTION_SEQUENTIAL) {
        figures[AT_SEQUENTIAL_ACCESSES] += runs;
        figures[AT_SEQUENTIAL_STORES] += stores;
        figures[AT_ON_SEQUENTIAL] += percent;
        figures[AT_SEQUENTIAL_SPAN] =
            fmax(figures[AT_SEQUENTIAL_SPAN], span_of(tally, index, &access));
    } else if (is_strided(access.motion) && runs >= LEAST_RUNS) {
        figures[AT_STRIDED_ACCESSES] += runs;
        figures[AT_STRIDED_STORES] += stores;
        figures[AT_ON_STRIDED] += percent;
        blame(tally, CULPRIT_STRIDED, index, seconds);
    } else if (access.motion >= MOTION_COMPUTED) {
        figures[AT_IRREGULAR_ACCESSES] += runs;
        figures[AT_IRREGULAR_STORES] += stores;
        figures[AT_ON_IRREGULAR] += percent;
        figures[AT_ON_CHASED] += access.motion == MOTION_CHASED ? percent : 0;
        blame(tally, CULPRIT_IRREGULAR, index, seconds);
    }
    if (access.motion > MOTION_FIXED && !site->vector_bits) {
        tally->access_bytes += runs * fmax(site->load_bytes, site->store_bytes);
        tally->scalar_accesses += runs;
    }
    if (access.motion != MOTION_FIXED && runs >= LEAST_RUNS)
        add_span(tally, index, span_of(tally, index, &access));
}

/* In an iteration. With no counts, an instruction is taken to run once if the loop's usual way has
 * it, or it was sampled. */
static double runs_of(const struct tally *tally, const struct place_member *member)
{
    const struct site *site = &tally->survey->code->sites[member->site];
    if (site->loop == NO_INDEX)
        return tally->place->loop == NO_INDEX || tally->figures[AT_IN_CALLEES] > 0;
    const double counted =
        tally->survey->work->sites[member->site].executions / tally->figures[AT_ITERATIONS];
    if (site->always_runs || isfinite(counted))
        return site->always_runs ? 1 : counted;
    return tally->survey->code->loops[site->loop].throughput_cycles > 0 ? 0
           : member->spot || site->access.motion                        ? 1
                                                                        : 0.5;
}

static void add_kind(struct tally *tally, uint32_t site, double runs, double seconds)
{
    double *figures = tally->figures;
    const enum instruction_kind kind = tally->survey->code->sites[site].kind;
    const double percent = 100 * seconds / figures[AT_SECONDS];
    const bool is_of_callee =
        tally->place->loop != NO_INDEX && tally->survey->code->sites[site].loop == NO_INDEX;
    if (is_of_callee && kind >= INSTRUCTION_INDIRECT_JUMP && kind <= INSTRUCTION_INDIRECT_CALL) {
        figures[AT_CALLEE_CALLS] += runs;
        return;
    }
    if (kind == INSTRUCTION_FP_DIVIDE || kind == INSTRUCTION_INT_DIVIDE) {
        figures[kind == INSTRUCTION_FP_DIVIDE ? AT_FP_DIVISIONS : AT_INT_DIVISIONS] += runs;
        figures[AT_ON_DIVISIONS] += percent;
        blame(tally, CULPRIT_DIVISION, site, seconds);
    } else if (kind == INSTRUCTION_CALL || kind == INSTRUCTION_INDIRECT_CALL) {
        figures[AT_CALLS] += runs;
        blame(tally, CULPRIT_CALL, site, seconds);
    } else if (kind == INSTRUCTION_BRANCH) {
        figures[AT_BRANCHES] += runs;
        blame(tally, CULPRIT_BRANCH, site, seconds);
    } else if (kind == INSTRUCTION_ATOMIC) {
        figures[AT_ON_ATOMICS] += percent;
    }
    if (kind == INSTRUCTION_INDIRECT_CALL || kind == INSTRUCTION_INDIRECT_JUMP)
        figures[AT_INDIRECT_CALLS] += runs;
}

static void add_member(struct tally *tally, const struct place_member *member)
{
    const struct site *site = &tally->survey->code->sites[member->site];
    double *figures = tally->figures;
    const double runs = runs_of(tally, member);
    const double seconds = member->spot ? member->spot->seconds : 0;
    if (runs == 0 && seconds == 0)
        return;
    figures[AT_INSTRUCTIONS] += runs;
    figures[AT_FP_INSTRUCTIONS] += site->fp_ops ? runs : 0;
    figures[AT_FP_OPS] += runs * site->fp_ops;
    tally->vectors += site->vector_bits ? runs : 0;
    tally->vector_fp += site->vector_bits && site->fp_ops ? runs : 0;
    if (runs >= LEAST_RUNS && (site->fp_ops || figures[AT_FP_OPS] == 0))
        figures[AT_VECTOR_BITS] = fmax(figures[AT_VECTOR_BITS], site->vector_bits);
    blame(tally, CULPRIT_ANY, member->site, seconds);
    add_kind(tally, member->site, runs, seconds);
    if ((site->load_bytes || site->store_bytes) && site->kind < INSTRUCTION_BRANCH)
        add_access(tally, member->site, runs, seconds);
}

static double trusted(struct amount amount)
{
    return amount.range <= WIDEST_ERROR * amount.number ? amount.number : NAN;
}

static double if_known(double figure)
{
    return figure > 0 ? figure : NAN;
}

static void take_loop(const struct place_survey *survey, uint32_t index, double *figures)
{
    const struct code_loop *loop = &survey->code->loops[index];
    const struct loop_work *work = &survey->work->loops[index];
    const double iterations = if_known(trusted(work->iterations));
    figures[AT_HAS_OUTER_LOOP] = loop->parent != NO_INDEX;
    figures[AT_ITERATIONS] = iterations;
    figures[AT_TRIP_COUNT] = if_known(work->iterations.number) / if_known(work->entries.number);
    figures[AT_CYCLES] = isnan(iterations) ? if_known(code_loop_native_cycles(loop))
                                           : survey->hertz * figures[AT_SECONDS] / iterations;
    figures[AT_THROUGHPUT_CYCLES] = if_known(loop->throughput_cycles);
    figures[AT_FOOTPRINT] = if_known(loop->footprint_bytes);
    if (figures[AT_IS_INNERMOST] != 0) {
        figures[AT_L1D_MISSES] = work->totals[WORK_L1D_MISSES].number / iterations;
        figures[AT_L2_MISSES] = work->totals[WORK_L2_MISSES].number / iterations;
    }
    const struct loop_facts *facts = &loop->facts;
    figures[AT_CHAIN_CYCLES] = facts->chain ? facts->chain_cycles : NAN;
    figures[AT_HAS_REDUCTION] = facts->chain == CHAIN_REDUCTION;
    figures[AT_HAS_RECURRENCE] = facts->chain == CHAIN_RECURRENCE;
    figures[AT_HAS_MEMORY_CHAIN] = facts->chain == CHAIN_MEMORY;
    figures[AT_HAS_POINTER_CHAIN] = facts->chain == CHAIN_POINTER;
    figures[AT_BLOCKED_LOADS] = facts->blocked_loads;
    figures[AT_REPEATED_DIVISIONS] = facts->repeated_divisions;
    figures[AT_STREAMS] = facts->streams;
    figures[AT_STREAM_BYTES] = facts->stream_bytes;
    figures[AT_WRITTEN_BYTES] = facts->written_bytes;
    figures[AT_LINES_IN_SET] = facts->lines_in_set;
}

static void describe_culprits(const struct tally *tally)
{
    struct code_place *place = tally->place;
    double *figures = tally->figures;
    for (enum culprit group = CULPRIT_ACCESS; group <= CULPRIT_SHARED; group++) {
        double most = LEAST_ARRAY_PART * tally->seconds[group];
        for (size_t i = 0; i < tally->array_count; i++) {
            if (tally->arrays[i].seconds[group] > most) {
                most = tally->arrays[i].seconds[group];
                place->arrays[group] = tally->arrays[i].line;
            }
        }
    }
    for (size_t i = 0; i < tally->array_count; i++) {
        const ptrdiff_t rank = tally->arrays[i].line - tally->survey->arrays->lines;
        if (rank < 64 && tally->arrays[i].line->array->kind != ARRAY_STACK)
            place->array_bits |= UINT64_C(1) << rank;
    }
    if (place->sites[CULPRIT_STRIDED] != NO_INDEX) {
        const struct access_facts access = access_of(tally, place->sites[CULPRIT_STRIDED]);
        figures[AT_STRIDE] = access.step_bytes;
        const uint64_t step = (uint64_t)fminf(access.step_bytes, 0x1p62F);
        /* The stride that bursts see is doubled by unrolling, which adds accesses. */
        if (tally->survey->code->sites[place->sites[CULPRIT_STRIDED]].access.step_bytes > 0 ||
            figures[AT_STRIDED_ACCESSES] < 2)
            figures[AT_STRIDE_ALIGNMENT] = (double)(step & -step);
        figures[AT_USED_BYTES] = access.used_bytes;
        figures[AT_IS_COLUMN] = access.motion == MOTION_COLUMN;
        figures[AT_STRIDED_SPAN] = span_of(tally, place->sites[CULPRIT_STRIDED], &access);
    }
    if (place->arrays[CULPRIT_IRREGULAR])
        figures[AT_TOUCHED_BYTES] =
            if_known((double)place->arrays[CULPRIT_IRREGULAR]->array->touched_bytes);
    if (place->sites[CULPRIT_IRREGULAR] != NO_INDEX) {
        const struct access_facts access = access_of(tally, place->sites[CULPRIT_IRREGULAR]);
        figures[AT_IS_INDIRECT] = access.motion == MOTION_INDIRECT;
        figures[AT_IRREGULAR_SPAN] = span_of(tally, place->sites[CULPRIT_IRREGULAR], &access);
    }
}

void place_survey(const struct place_survey *survey, const struct place_member *members,
                  size_t count, struct code_place *place)
{
    static const enum place_figure may_be_unknown[] = {
        AT_ITERATIONS, AT_TRIP_COUNT, AT_CYCLES,        AT_THROUGHPUT_CYCLES, AT_CHAIN_CYCLES,
        AT_STRIDE,     AT_USED_BYTES, AT_STRIDED_SPAN,  AT_IRREGULAR_SPAN,    AT_FOOTPRINT,
        AT_L1D_MISSES, AT_L2_MISSES,  AT_TOUCHED_BYTES, AT_SEQUENTIAL_SPAN};
    double *figures = place->figures;
    struct tally tally = {.survey = survey, .place = place, .figures = figures};
    for (size_t i = 0; i < COUNT_OF(may_be_unknown); i++)
        figures[may_be_unknown[i]] = NAN;
    if (place->loop != NO_INDEX)
        take_loop(survey, place->loop, figures);
    for (size_t i = 0; i < count; i++)
        add_member(&tally, &members[i]);
    figures[AT_VECTOR_SHARE] = figures[AT_FP_INSTRUCTIONS] > 0
                                   ? 100 * tally.vector_fp / figures[AT_FP_INSTRUCTIONS]
                                   : 100 * tally.vectors / figures[AT_INSTRUCTIONS];
    figures[AT_ELEMENT_BYTES] = exp2(round(log2(tally.access_bytes / tally.scalar_accesses)));
    double spans = 0;
    for (size_t i = 0; i < tally.array_count; i++)
        spans += tally.arrays[i].span_bytes;
    figures[AT_FOOTPRINT] = fmax(figures[AT_FOOTPRINT], if_known(spans));
    describe_culprits(&tally);
    free(tally.arrays);
}
