#include "pa-collect/bands/loops.h"

#include <stdlib.h>

#include "core/util/memory.h"
#include "core/util/order.h"

enum {
    FEWEST_SAMPLES = 12,
    MOST_MEMBERS = 2048,
    /* More than commit in a cycle, so a stretch this long cannot run without being sampled. */
    LONG_STRETCH = 12,
};

struct mark {
    uint32_t entered; /* when the depth-first search did, from 1 */
    uint32_t left;
    uint32_t root;
    uint32_t header; /* of the last loop that it was found in, plus one */
    double runs;
};

struct search {
    struct graph *graph;
    struct mark *marks;
    uint32_t *pending; /* room for every node */
    uint32_t clock;
    uint64_t few_samples; /* next to those of the loop in hand */
};

static uint32_t unvisited_next(const struct search *search, uint32_t from)
{
    for (size_t way = 0; way < WAYS; way++) {
        const uint32_t to = search->graph->nodes[from].next[way];
        if (to != NO_INDEX && !search->marks[to].entered)
            return to;
    }
    return NO_INDEX;
}

static void search_from(struct search *search, uint32_t root)
{
    size_t depth = 0;
    uint32_t next = root;
    do {
        if (next == NO_INDEX) {
            search->marks[search->pending[--depth]].left = ++search->clock;
        } else {
            search->marks[next] = (struct mark){.entered = ++search->clock, .root = root};
            search->pending[depth++] = next;
        }
        next = depth ? unvisited_next(search, search->pending[depth - 1]) : NO_INDEX;
    } while (depth);
}

static bool descends(const struct search *search, uint32_t node, uint32_t ancestor)
{
    const struct mark *a = &search->marks[ancestor], *n = &search->marks[node];
    return a->entered <= n->entered && n->left <= a->left;
}

/* Puts the nodes that lead back to `header` into `pending`. Returns how many, or 0 if it heads no
 * loop, too long a loop, or one that a switch's cases jump into. */
static size_t gather_body(struct search *search, uint32_t header)
{
    size_t count = 1;
    bool closes = false;
    search->pending[0] = header;
    search->marks[header].header = header + 1;
    for (size_t done = 0; done < count && count <= MOST_MEMBERS; done++) {
        const uint32_t to = search->pending[done];
        for (uint32_t i = NO_INDEX; (i = graph_before(search->graph, to, i)) != NO_INDEX;) {
            struct mark *mark = &search->marks[i];
            const struct node *block = &search->graph->nodes[search->graph->nodes[i].block];
            if (mark->root != search->marks[header].root && block->block_samples && done)
                return 0;
            if (!descends(search, i, header))
                continue;
            closes = true;
            if (mark->header != header + 1)
                search->pending[count++] = i;
            mark->header = header + 1;
        }
    }
    return closes && count <= MOST_MEMBERS ? count : 0;
}

/* Whether the stretch that starts here hardly ever runs. */
static bool is_cold(const struct search *search, const struct node *start)
{
    bool calls = false;
    for (uint32_t i = 0; i < start->block_length; i++)
        calls |= node_calls(&start[i]);
    return calls ? start->block_samples <= search->few_samples
                 : !start->block_samples && start->block_length >= LONG_STRETCH;
}

/* Hands a node's runs on to those after it. False if it closes an inner loop that runs. */
static bool pass_runs_on(struct search *search, uint32_t from, uint32_t header)
{
    const struct node *nodes = search->graph->nodes;
    uint32_t ways[WAYS];
    size_t count = 0;
    for (size_t way = 0; way < WAYS; way++) {
        const uint32_t to = nodes[from].next[way];
        if (to == NO_INDEX || search->marks[to].header != header + 1)
            continue;
        if (to == header || !descends(search, from, to))
            ways[count++] = to;
        else if (nodes[to].block_samples + nodes[nodes[from].block].block_samples >
                 search->few_samples)
            return false;
    }
    if (count == WAYS &&
        is_cold(search, &nodes[ways[FALLS]]) != is_cold(search, &nodes[ways[JUMPS]])) {
        ways[0] = is_cold(search, &nodes[ways[FALLS]]) ? ways[JUMPS] : ways[FALLS];
        count = 1;
    }
    for (size_t i = 0; i < count; i++)
        if (ways[i] != header)
            search->marks[ways[i]].runs += search->marks[from].runs / (double)count;
    return true;
}

/* The search leaves a node after all that follow it, which gives the order of running. */
static bool order_members(struct search *search, size_t count, struct loop *loop)
{
    const uint32_t header = search->pending[0];
    uint64_t *keys = allocate(count, sizeof *keys);
    for (size_t i = 0; i < count; i++) {
        struct mark *mark = &search->marks[search->pending[i]];
        mark->runs = i == 0;
        keys[i] = (uint64_t)~mark->left << 32 | search->pending[i];
    }
    qsort(keys, count, sizeof *keys, compare_wholes);
    bool in_view = true;
    for (size_t i = 0; i < count && in_view; i++) {
        const uint32_t index = (uint32_t)keys[i];
        const struct member member = {&search->graph->nodes[index], search->marks[index].runs};
        in_view =
            pass_runs_on(search, index, header) && !(member.runs > 0 && node_calls(member.node));
        if (member.runs > 0)
            *APPEND(loop->members, loop->count) = member;
    }
    free(keys);
    return in_view;
}

static void find_steps(struct loop *loop)
{
    double runs[SAMPLED_REGISTERS] = {0};
    uint64_t computed = 0;
    for (size_t i = 0; i < loop->count; i++) {
        const struct instruction *is = &loop->members[i].node->is;
        loop->written |= is->writes;
        computed |= is->writes & ~register_bit(is->stepped);
        if (is->stepped >= SAMPLED_REGISTERS)
            continue;
        runs[is->stepped] += loop->members[i].runs;
        loop->steps[is->stepped] += loop->members[i].runs * (double)is->step;
    }
    for (unsigned number = 0; number < SAMPLED_REGISTERS; number++)
        if (runs[number] >= 1 && loop->steps[number] != 0)
            loop->stepped |= register_bit(number) & ~computed;
}

void loops_visit(struct graph *graph, loop_visitor *visit, const void *context)
{
    struct search search = {.graph = graph,
                            .marks = allocate(graph->count, sizeof *search.marks),
                            .pending = allocate(graph->count, sizeof *search.pending)};
    for (int any = 0; any < 2; any++)
        for (uint32_t i = 0; i < graph->count; i++)
            if (!search.marks[i].entered && (any || !i || node_is_orphan(&graph->nodes[i])))
                search_from(&search, i);
    for (uint32_t header = 0; header < graph->count; header++) {
        const size_t count = gather_body(&search, header);
        uint64_t samples = 0;
        for (size_t i = 0; i < count; i++)
            samples += graph->nodes[search.pending[i]].samples;
        search.few_samples = samples / 100;
        struct loop loop = {.graph = graph};
        if (samples >= FEWEST_SAMPLES && order_members(&search, count, &loop)) {
            find_steps(&loop);
            visit(&loop, context);
        }
        free(loop.members);
    }
    free(search.marks);
    free(search.pending);
}

bool loop_contains(const struct loop *loop, uint32_t node)
{
    for (size_t i = 0; i < loop->count && node != NO_INDEX; i++)
        if (loop->members[i].node == &loop->graph->nodes[node])
            return true;
    return false;
}
