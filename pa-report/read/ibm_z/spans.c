#include "pa-report/read/ibm_z/spans.h"

#include <string.h>
#include <sys/param.h>

#include "core/util/memory.h"
#include "core/util/order.h"

static size_t first_ending_from(const struct spans *spans, int64_t time)
{
    return LOWER_BOUND(i, spans->count, spans->items[i].end < time);
}

void spans_add(struct spans *spans, struct span span, int64_t slack)
{
    const size_t first = first_ending_from(spans, span.start - slack);
    size_t end = first;
    for (; end < spans->count && spans->items[end].start <= span.end + slack; end++)
        span = (struct span){MIN(span.start, spans->items[end].start),
                             MAX(span.end, spans->items[end].end)};
    if (end == first)
        spans->items = reallocate(spans->items, spans->count + 1, sizeof span);
    memmove(spans->items + first + 1, spans->items + end, (spans->count - end) * sizeof span);
    spans->items[first] = span;
    spans->count = spans->count + 1 - (end - first);
}

int64_t spans_overlap(const struct spans *spans, struct span span)
{
    int64_t overlap = 0;
    for (size_t i = first_ending_from(spans, span.start);
         i < spans->count && spans->items[i].start < span.end; i++)
        overlap += MIN(span.end, spans->items[i].end) - MAX(span.start, spans->items[i].start);
    return overlap;
}

int64_t spans_length(const struct spans *spans)
{
    return spans_overlap(spans, (struct span){0, INT64_MAX});
}
