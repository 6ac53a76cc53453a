#include "pa-report/analyse/findings/nesting.h"

#include <math.h>
#include <stdlib.h>

#include "core/util/memory.h"
#include "core/util/names.h"

/* The markers take time, and a region's longest thread need not be its parent's. */
static const double TOLERANCE = 0.05;
static const double LEAST_ROOM = 1e-6;

/* A region goes where it fills the time not yet accounted for most closely. */
void nesting_find(struct nested_region *regions, size_t count)
{
    double *rooms = allocate(count, sizeof *rooms);
    uint32_t whole = NO_INDEX;
    for (uint32_t i = 0; i < count; i++) {
        const double time = regions[i].time;
        uint32_t parent = NO_INDEX;
        for (uint32_t outer = 0; outer < i; outer++)
            if (rooms[outer] >= (1 - TOLERANCE) * time &&
                (parent == NO_INDEX || rooms[outer] <= rooms[parent]))
                parent = outer;
        /* One that several regions enter fits none of them, and is mostly in the roomiest. */
        for (uint32_t outer = 0; parent == NO_INDEX && outer < i; outer++)
            if (rooms[outer] >= time / 2)
                parent = outer;
        if (parent != NO_INDEX)
            rooms[parent] -= time;
        regions[i].parent = parent == NO_INDEX ? whole : parent;
        rooms[i] = isnan(regions[i].own_time) ? 0 : time - regions[i].own_time;
        /* Where its figures are exclusive, it holds no other. */
        if (regions[i].is_whole_program &&
            (isnan(regions[i].own_time) || rooms[i] > LEAST_ROOM * time))
            whole = i;
    }
    free(rooms);
}
