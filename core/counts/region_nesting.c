#include "core/counts/region_nesting.h"

#include <stdlib.h>

#include "core/util/memory.h"

void region_nesting_add(struct region_nesting *nesting, const char *region, const char *parent,
                        double nanoseconds)
{
    const uint32_t inner = names_add(&nesting->regions, region);
    const uint32_t outer = names_add(&nesting->regions, parent);
    size_t count = nesting->pairs.count;
    const uint32_t pair = number_set_add(&nesting->pairs, number_pair(inner, outer));
    if (pair == count)
        *APPEND(nesting->times, count) = (struct nested_time){inner, outer, 0};
    nesting->times[pair].nanoseconds += nanoseconds;
}

void region_nesting_free(struct region_nesting *nesting)
{
    names_free(&nesting->regions);
    number_set_free(&nesting->pairs);
    free(nesting->times);
}
