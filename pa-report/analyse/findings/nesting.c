#include "pa-report/analyse/findings/nesting.h"

#include <stdlib.h>

struct region_node {
    struct child_region *children;
    size_t child_count;
    size_t children_ordered;
    double time; /* in all of its parents; 0 if none is known */
    bool is_reached;
};

struct nesting {
    struct region_node *nodes;
    uint32_t *order;
    uint32_t count;
};

/* A parent with no time is that of a call which began in it, and counts only if none ended. */
static void add_stated(struct nesting *nesting, const struct analysis *analysis, bool with_time)
{
    const struct region_nesting *stated = &analysis->run->nesting;
    for (uint32_t i = 0; i < stated->pairs.count; i++) {
        const struct nested_time *pair = &stated->times[i];
        const uint32_t child =
            names_find(&analysis->joined.regions, stated->regions.items[pair->region]);
        const uint32_t parent =
            names_find(&analysis->joined.regions, stated->regions.items[pair->parent]);
        if (child == NO_INDEX || parent == NO_INDEX || child == parent ||
            (with_time ? pair->nanoseconds <= 0 : nesting_knows_parents(nesting, child)))
            continue;
        const double time = with_time ? pair->nanoseconds : 1;
        nesting->nodes[child].time += time;
        *APPEND(nesting->nodes[parent].children, nesting->nodes[parent].child_count) =
            (struct child_region){child, time};
    }
}

/* Depth first, with a stack of its own, since an input may nest to any depth. */
static void order_from(struct nesting *nesting, uint32_t root, uint32_t *stack, uint32_t *ordered)
{
    size_t depth = 0;
    if (!nesting->nodes[root].is_reached)
        stack[depth++] = root;
    while (depth) {
        struct region_node *node = &nesting->nodes[stack[depth - 1]];
        node->is_reached = true;
        if (node->children_ordered == node->child_count) {
            nesting->order[(*ordered)++] = stack[--depth];
            continue;
        }
        const uint32_t child = node->children[node->children_ordered++].region;
        if (!nesting->nodes[child].is_reached)
            stack[depth++] = child;
    }
}

struct nesting *nesting_new(const struct analysis *analysis)
{
    const uint32_t count = analysis->joined.regions.count;
    const uint32_t whole = names_find(&analysis->joined.regions, WHOLE_PROGRAM);
    struct nesting *nesting = allocate(1, sizeof *nesting);
    *nesting = (struct nesting){allocate(count, sizeof *nesting->nodes),
                                allocate(count, sizeof *nesting->order), count};
    if (!analysis->is_exclusive) {
        add_stated(nesting, analysis, true);
        add_stated(nesting, analysis, false);
    }
    for (struct region_node *node = nesting->nodes; node < nesting->nodes + count; node++)
        for (size_t i = 0; i < node->child_count; i++)
            node->children[i].share /= nesting->nodes[node->children[i].region].time;
    for (uint32_t region = 0; region < count; region++) {
        if (analysis->is_exclusive)
            nesting->nodes[region].time = 1;
        else if (whole != NO_INDEX && region != whole && !nesting_knows_parents(nesting, region))
            *APPEND(nesting->nodes[whole].children, nesting->nodes[whole].child_count) =
                (struct child_region){region, 1};
    }
    AUTO_FREE uint32_t *stack = allocate(count, sizeof *stack);
    for (uint32_t i = 0, ordered = 0; i < count; i++)
        order_from(nesting, analysis->regions_by_time[i], stack, &ordered);
    return nesting;
}

void nesting_free(struct nesting *nesting)
{
    for (uint32_t i = 0; i < nesting->count; i++)
        free(nesting->nodes[i].children);
    free(nesting->nodes);
    free(nesting->order);
    free(nesting);
}

bool nesting_knows_parents(const struct nesting *nesting, uint32_t region)
{
    return nesting->nodes[region].time > 0;
}

const struct child_region *nesting_children(const struct nesting *nesting, uint32_t region,
                                            size_t *count)
{
    *count = nesting->nodes[region].child_count;
    return nesting->nodes[region].children;
}

const uint32_t *nesting_order(const struct nesting *nesting)
{
    return nesting->order;
}
