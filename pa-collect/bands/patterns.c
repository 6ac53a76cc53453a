#include "pa-collect/bands/patterns.h"

#include <math.h>
#include <stdlib.h>

#include "core/util/memory.h"
#include "core/util/number_set.h"
#include "pa-collect/bands/chains.h"

enum {
    LINE_BYTES = 64,
    L1D_SETS = 64,  /* on every x86-64 core, since a page's offset picks the set */
    NEIGHBOURS = 4, /* accesses so many strides apart are of one stream, as in a stencil */
    MOST_LOOKS = 16,
    FEWEST_COLUMNS = 4,
};
/* A longer stride has an arbitrary number in it. */
static const uint64_t LONGEST_STRIDE = UINT64_C(1) << 31;
/* A stream that uses this part of what it passes is sequential. */
static const double DENSE = 0.75;

/* The bytes of one stride that an access covers. */
struct piece {
    uint64_t start;
    uint64_t bytes;
};

struct stream {
    const struct walk_step *first;
    uint64_t stride;
    struct piece *pieces;
    size_t piece_count;
    bool is_written;
    uint64_t step, used;
    struct number_set columns; /* the offsets within a step that samples found it at */
};

struct streams {
    struct stream *items;
    size_t count;
    size_t *of_step; /* SIZE_MAX for none */
};

static uint64_t distance(uint64_t a, uint64_t b)
{
    return a - b < b - a ? a - b : b - a;
}

static uint64_t stride_of(const struct walk_step *step)
{
    return distance(step->addresses[1].number, step->addresses[0].number);
}

static size_t join_stream(struct streams *streams, const struct walk_step *step)
{
    const uint64_t stride = stride_of(step), address = step->addresses[0].number;
    size_t i = 0;
    while (i < streams->count && (streams->items[i].stride != stride ||
                                  distance(streams->items[i].first->addresses[0].number, address) >
                                      NEIGHBOURS * stride + LINE_BYTES))
        i++;
    if (i == streams->count)
        *APPEND(streams->items, streams->count) = (struct stream){.first = step, .stride = stride};
    struct stream *stream = &streams->items[i];
    const uint64_t start =
        (address - stream->first->addresses[0].number + (NEIGHBOURS + LINE_BYTES) * stride) %
        stride;
    *APPEND(stream->pieces, stream->piece_count) = (struct piece){start, step->is->memory.bytes};
    stream->is_written |= step->is->stores;
    return i;
}

static int compare_pieces(const void *left, const void *right)
{
    return COMPARE(((const struct piece *)left)->start, ((const struct piece *)right)->start);
}

static bool repeats_after(const struct stream *stream, uint64_t step)
{
    for (size_t i = 0; i < stream->piece_count; i++) {
        const struct piece next = {(stream->pieces[i].start + step) % stream->stride, 0};
        if (!bsearch(&next, stream->pieces, stream->piece_count, sizeof next, compare_pieces))
            return false;
    }
    return true;
}

/* An unrolled loop covers the same pattern several times in a stride. */
static void measure_stream(struct stream *stream)
{
    qsort(stream->pieces, stream->piece_count, sizeof *stream->pieces, compare_pieces);
    uint64_t used = 0, end = 0, times = stream->piece_count;
    for (const struct piece *piece = stream->pieces; piece < stream->pieces + stream->piece_count;
         piece++) {
        const uint64_t reach = piece->start + piece->bytes;
        used += reach <= end ? 0 : reach - (piece->start > end ? piece->start : end);
        end = reach > end ? reach : end;
    }
    while (times > 1 && (stream->stride % times || !repeats_after(stream, stream->stride / times)))
        times--;
    stream->step = stream->stride / times;
    stream->used = (used < stream->stride ? used : stream->stride) / times;
}

static double bytes_moved(const struct stream *stream)
{
    const double lines = ceil((double)stream->used / LINE_BYTES) * LINE_BYTES;
    return (double)stream->stride * fmin(1, lines / (double)stream->step);
}

/* Of the lines that one iteration's strided accesses touch. */
static float most_lines_in_a_set(const struct walk *walk, const struct streams *streams)
{
    AUTO(number_set_free) struct number_set lines = {0};
    float in_set[L1D_SETS] = {0}, most = 0;
    for (size_t i = 0; i < walk->count; i++) {
        const struct walked_value address = walk->steps[i].addresses[0];
        const uint32_t known = lines.count;
        if (streams->of_step[i] != SIZE_MAX && !address.is_arbitrary &&
            number_set_add(&lines, address.number / LINE_BYTES) == known)
            most = fmaxf(most, ++in_set[address.number / LINE_BYTES % L1D_SETS]);
    }
    return most;
}

static enum access_motion motion_apart_from_streams(const struct walk_step *step)
{
    if (!step_has_stride(step))
        return step->addresses[WALKED_ITERATIONS - 1].is_loaded ? MOTION_INDIRECT : MOTION_COMPUTED;
    if (stride_of(step) == 0)
        return step->is->memory.on_stack ? MOTION_STACK : MOTION_FIXED;
    return MOTION_UNKNOWN;
}

static struct streams find_streams(const struct loop *loop, const struct walk *walk)
{
    struct streams streams = {.of_step = allocate(walk->count, sizeof *streams.of_step)};
    for (size_t i = 0; i < walk->count; i++) {
        const struct walk_step *step = &walk->steps[i];
        struct access_facts *access = &loop->members[step->member].node->access;
        streams.of_step[i] = SIZE_MAX;
        if (!step_accesses(step) || access->motion == MOTION_CHASED)
            continue;
        access->motion = motion_apart_from_streams(step);
        /* A gather's index is a vector, which no sample has. */
        if (step->is->operation == OPERATION_BULK)
            access->motion =
                step->is->memory.index == NO_REGISTER ? MOTION_UNKNOWN : MOTION_INDIRECT;
        else if (access->motion == MOTION_UNKNOWN && stride_of(step) < LONGEST_STRIDE)
            streams.of_step[i] = join_stream(&streams, step);
    }
    for (size_t i = 0; i < streams.count; i++)
        measure_stream(&streams.items[i]);
    return streams;
}

static void look_for_columns(struct walk *walk, const struct trace *trace,
                             const struct streams *streams)
{
    for (size_t i = 0; i < trace->count; i += trace->count / MOST_LOOKS + 1)
        if (walk_run(walk, &trace->sightings[i]))
            for (struct stream *stream = streams->items; stream < streams->items + streams->count;
                 stream++)
                number_set_add(&stream->columns, stream->first->addresses[0].number % stream->step);
}

static void describe_access(const struct loop *loop, const struct trace *trace, size_t member,
                            const struct stream *stream)
{
    struct node *node = loop->members[member].node;
    struct access_facts *access = &node->access;
    if (stream) {
        access->motion = (double)stream->used >= DENSE * (double)stream->step ? MOTION_SEQUENTIAL
                         : stream->columns.count >= FEWEST_COLUMNS            ? MOTION_COLUMN
                                                                              : MOTION_FIELD;
        access->step_bytes = (float)stream->step;
        access->used_bytes = (float)stream->used;
        node->part.stride_bytes = (float)stream->stride;
    }
    if (access->motion > MOTION_FIXED) {
        const double span = access_span(trace, loop, member, stream ? (double)stream->step : 0);
        access->span_bytes = isinf(span) ? 0 : (float)span;
    }
}

void patterns_describe_loop(const struct loop *loop, const void *context)
{
    struct loop_facts *facts = &loop->members[0].node->facts;
    struct trace trace = trace_of(loop);
    struct walk walk = walk_plan(loop);
    size_t seen = trace.count / 2;
    while (seen < trace.count && !walk_run(&walk, &trace.sightings[seen]))
        seen++;
    if (seen == trace.count)
        walk_run(&walk, NULL);
    chains_find(loop, &walk, context, facts);
    struct streams streams = find_streams(loop, &walk);
    facts->lines_in_set = most_lines_in_a_set(&walk, &streams);
    for (size_t i = 0; i < walk.count; i++)
        facts->blocked_loads += walk.steps[i].is_blocked ? 1.0F : 0.0F;
    facts->repeated_divisions = (float)walk_repeated_divisions(&walk);
    look_for_columns(&walk, &trace, &streams);
    for (size_t i = 0; i < walk.count; i++)
        describe_access(loop, &trace, walk.steps[i].member,
                        streams.of_step[i] == SIZE_MAX ? NULL : &streams.items[streams.of_step[i]]);
    for (struct stream *stream = streams.items; stream < streams.items + streams.count; stream++) {
        facts->streams++;
        facts->stream_bytes += (float)bytes_moved(stream);
        facts->written_bytes += stream->is_written ? (float)bytes_moved(stream) : 0;
        free(stream->pieces);
        number_set_free(&stream->columns);
    }
    free(streams.items);
    free(streams.of_step);
    free(walk.steps);
    free(trace.sightings);
}
