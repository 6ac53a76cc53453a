/* Small functions that a loop calls through a table. */
#ifndef CALLS_H
#define CALLS_H

#include "../kernel.h"

struct shape {
    uint64_t (*measure)(const struct shape *shape);
    uint32_t width, height;
};

static uint64_t area(const struct shape *shape)
{
    return (uint64_t)shape->width * shape->height;
}

static uint64_t outline(const struct shape *shape)
{
    return 2 * ((uint64_t)shape->width + shape->height);
}

static uint64_t nothing(const struct shape *shape)
{
    (void)shape;
    return 0;
}

KERNEL uint64_t measure_all(const struct shape *shapes, size_t count)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += shapes[i].measure(&shapes[i]);
    return sum;
}

/* `kind_of` gives 0, 1 or 2 for each shape's number. */
static inline void call_shapes(size_t count, size_t (*kind_of)(size_t))
{
    static uint64_t (*const measures[])(const struct shape *) = {area, outline, nothing};
    struct shape *shapes = new_block(count * sizeof *shapes);
    for (size_t i = 0; i < count; i++)
        shapes[i] = (struct shape){measures[kind_of(i)], 3, (uint32_t)i};
    while (keep_going())
        for (size_t done = 0; done < MIB; done += count) {
            uint64_t sum = measure_all(shapes, count);
            KEEP(sum);
            KEEP_MEMORY(shapes);
        }
}

#endif
