#include "pa-report/analyse/profile/loop_shape.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"

enum { NARROWEST_BITS = 64 };

/* An access that runs in fewer of the iterations says nothing of the loop. */
static const double LEAST_RUNS = 0.1;
/* In a vectorised loop, well over this part of the instructions are SIMD. */
static const double LEAST_SIMD = 0.25;

static size_t width_of(const struct site *site)
{
    size_t width = 0;
    while (width + 1 < VECTOR_WIDTHS && site->vector_bits >= NARROWEST_BITS << width)
        width++;
    return width;
}

/* Keeps them in order. */
static void add_stride(struct loop_shape *shape, double stride)
{
    size_t place = 0;
    while (place < shape->stride_count && shape->strides[place] < stride)
        place++;
    if (place < shape->stride_count && shape->strides[place] == stride)
        return;
    if (shape->stride_count == MOST_STRIDES) {
        shape->has_more_strides = true;
        return;
    }
    memmove(&shape->strides[place + 1], &shape->strides[place],
            (shape->stride_count++ - place) * sizeof *shape->strides);
    shape->strides[place] = stride;
}

static void add_access(struct loop_shape *shape, const struct site_work *own, double iterations)
{
    if (own->executions < LEAST_RUNS * iterations || own->executions == 0)
        return;
    if (own->stride_bytes > 0)
        add_stride(shape, own->stride_bytes);
    else if (isnan(own->stride_bytes))
        *(own->is_watched ? &shape->has_irregular_access : &shape->has_unknown_access) = true;
}

/* Where executions are unknown, every instruction counts alike, and a loop's time stands in. */
struct loop_shape *loop_shapes_find(const struct code_map *code, const struct region_work *work,
                                    const struct loop_time *times)
{
    struct loop_shape *shapes = allocate(code->loop_count, sizeof *shapes);
    for (size_t i = 0; i < work->loop_site_count; i++) {
        const struct site *site = &code->sites[work->loop_sites[i]];
        const struct site_work *own = &work->sites[work->loop_sites[i]];
        struct loop_shape *shape = &shapes[site->loop];
        const double weight =
            isnan(own->executions) ? 1e9 * times[site->loop].own_seconds : own->executions;
        shape->fp_ops[width_of(site)] += weight * site->fp_ops;
        shape->instructions[width_of(site)] += weight;
        if (site->load_bytes || site->store_bytes)
            add_access(shape, own, work->loops[site->loop].iterations.number);
    }
    for (size_t i = code->loop_count; i-- > 0;) {
        const uint32_t parent = code->loops[i].parent;
        for (size_t width = 0; parent != NO_INDEX && width < VECTOR_WIDTHS; width++) {
            shapes[parent].fp_ops[width] += shapes[i].fp_ops[width];
            shapes[parent].instructions[width] += shapes[i].instructions[width];
        }
    }
    return shapes;
}

static size_t greatest(const double *by_width, size_t first)
{
    size_t best = first;
    for (size_t width = first; width < VECTOR_WIDTHS; width++)
        best = by_width[width] > by_width[best] ? width : best;
    return best;
}

double loop_shape_vector_bits(const struct loop_shape *shape)
{
    double all = 0;
    for (size_t width = 0; width < VECTOR_WIDTHS; width++)
        all += shape->instructions[width];
    size_t width = greatest(shape->fp_ops, 0);
    if (shape->fp_ops[width] == 0)
        width =
            shape->instructions[0] > (1 - LEAST_SIMD) * all ? 0 : greatest(shape->instructions, 1);
    return all == 0 ? NAN : width ? ldexp(NARROWEST_BITS, (int)width - 1) : 0;
}

char *loop_shape_strides(const struct loop_shape *shape)
{
    struct text text = {0};
    text_add(&text, "%s", "");
    for (size_t i = 0; i < shape->stride_count; i++)
        text_add(&text, "%s%.0f", i ? " " : "", shape->strides[i]);
    if (shape->has_more_strides)
        text_add_item(&text, " ", "more");
    if (shape->has_irregular_access)
        text_add_item(&text, " ", "irregular");
    if (shape->has_unknown_access && text.length)
        text_add_item(&text, " ", "unknown");
    return text_take(&text);
}
