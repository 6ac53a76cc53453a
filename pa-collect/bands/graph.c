#include "pa-collect/bands/graph.h"

#include <math.h>
#include <stdlib.h>

#include "core/util/memory.h"

void graph_decode(struct graph *graph, const struct code_piece *piece, uint64_t start, uint64_t end)
{
    *graph = (struct graph){0};
    for (uint64_t at = start; at < end && at - piece->start < piece->size;) {
        const size_t offset = at - piece->start;
        struct instruction is;
        const size_t length =
            decode_instruction(piece->bytes + offset, piece->size - offset, at, &is);
        if (length)
            *APPEND(graph->nodes, graph->count) = (struct node){.is = is,
                                                                .first_jumper = NO_INDEX,
                                                                .next_jumper = NO_INDEX,
                                                                .part = {.stride_bytes = NAN}};
        at += length ? length : 1;
    }
}

static int compare_address(const void *address, const void *node)
{
    return COMPARE(*(const uint64_t *)address, ((const struct node *)node)->is.address);
}

uint32_t graph_find(const struct graph *graph, uint64_t address)
{
    if (!graph->count)
        return NO_INDEX;
    const struct node *found =
        bsearch(&address, graph->nodes, graph->count, sizeof *found, compare_address);
    return found ? (uint32_t)(found - graph->nodes) : NO_INDEX;
}

void graph_free(struct graph *graph)
{
    free(graph->nodes);
    *graph = (struct graph){0};
}

bool node_is_orphan(const struct node *node)
{
    return !node->fallen_into && node->first_jumper == NO_INDEX;
}

bool node_calls(const struct node *node)
{
    return node->is.flow == FLOW_CALL || node->is.flow == FLOW_INDIRECT_CALL;
}

static void link_jumps(struct graph *graph)
{
    for (uint32_t i = 0; i < graph->count; i++) {
        struct node *node = &graph->nodes[i];
        if (node->is.flow == FLOW_INDIRECT_JUMP) {
            graph->indirect_jumps++;
            graph->last_indirect_jump = i;
        }
        const bool jumps = node->is.flow == FLOW_JUMP || node->is.flow == FLOW_CONDITIONAL;
        node->next[JUMPS] = jumps ? graph_find(graph, node->is.target) : NO_INDEX;
        if (node->next[JUMPS] == NO_INDEX)
            continue;
        node->next_jumper = graph->nodes[node->next[JUMPS]].first_jumper;
        graph->nodes[node->next[JUMPS]].first_jumper = i;
    }
}

static bool does_nothing(const struct instruction *is)
{
    return is->operation == OPERATION_MOVE && is->flow == FLOW_NEXT && !is->writes && !is->loads &&
           !is->stores;
}

void graph_link(struct graph *graph)
{
    link_jumps(graph);
    for (uint32_t i = 0; i < graph->count; i++) {
        struct node *node = &graph->nodes[i];
        const enum flow flow = node->is.flow;
        node->is_padding = i && node_is_orphan(node) && does_nothing(&node->is) && !node->samples;
        const bool falls = (flow == FLOW_NEXT || flow == FLOW_CONDITIONAL || node_calls(node)) &&
                           !node->is_padding && i + 1 < graph->count &&
                           node[1].is.address == node->is.address + node->is.length;
        node->next[FALLS] = falls ? i + 1 : NO_INDEX;
        if (falls)
            node[1].fallen_into = true;
        const bool continues = node->fallen_into && node->first_jumper == NO_INDEX &&
                               node[-1].is.flow != FLOW_CONDITIONAL;
        node->block = continues ? node[-1].block : i;
        node->culprit = i;
        graph->nodes[node->block].block_samples += node->samples;
        graph->nodes[node->block].block_length++;
    }
}

uint32_t graph_before(const struct graph *graph, uint32_t to, uint32_t previous)
{
    const struct node *node = &graph->nodes[to];
    const bool falls = node->fallen_into && node[-1].next[JUMPS] != to;
    if (previous == NO_INDEX)
        return falls ? to - 1 : node->first_jumper;
    return falls && previous == to - 1 ? node->first_jumper : graph->nodes[previous].next_jumper;
}

static double samples_each(const struct graph *graph, const struct node *node)
{
    const struct node *block = &graph->nodes[node->block];
    return ((double)block->block_samples + 0.1) / block->block_length;
}

/* A short stretch after a branch may have all of its samples land beyond it, so it is taken to be
 * at least half as hot as the branch. The way out of a loop is not. */
static double heat_of(const struct graph *graph, const struct node *node)
{
    double heat = samples_each(graph, node);
    for (uint32_t i = NO_INDEX; (i = graph_before(graph, node->block, i)) != NO_INDEX;) {
        const struct node *branch = &graph->nodes[i];
        const bool leaves_loop =
            branch->next[FALLS] == node->block && branch->is.target <= branch->is.address;
        if (branch->is.flow == FLOW_CONDITIONAL && !leaves_loop)
            heat = fmax(heat, samples_each(graph, branch) / 2);
    }
    return heat;
}

/* How likely it is that a sample came after this instruction rather than another. A branch commits
 * together with what is before it. */
static double likelihood(const struct graph *graph, const struct node *node)
{
    const struct instruction *is = &node->is;
    if (is->loads || is->stores || is->operation > OPERATION_INT)
        return heat_of(graph, node) * 8;
    const bool follows = node != &graph->nodes[node->block];
    return heat_of(graph, node) / (is->flow != FLOW_NEXT && follows ? 8 : 1);
}

static double side_ns(const struct graph *graph, uint32_t first)
{
    return first == NO_INDEX ? 0 : graph->nodes[first].held_ns + graph->nodes[first].arrived_ns;
}

double graph_both_sides_ns(const struct graph *graph, const struct node *branch)
{
    if (branch->is.flow != FLOW_CONDITIONAL)
        return 0;
    return fmin(side_ns(graph, branch->next[FALLS]), side_ns(graph, branch->next[JUMPS]));
}

/* Keeps the likeliest. */
static size_t add_origin(struct origin out[MOST_ORIGINS], size_t count, struct origin origin)
{
    if (count < MOST_ORIGINS) {
        out[count] = origin;
        return count + 1;
    }
    struct origin *least = out;
    for (size_t i = 1; i < count; i++)
        if (out[i].share < least->share)
            least = &out[i];
    if (least->share < origin.share)
        *least = origin;
    return count;
}

static size_t step_back(const struct graph *graph, struct origin from,
                        struct origin out[MOST_ORIGINS], size_t count)
{
    /* An interrupt stops a block copy midway. */
    const struct node *node = &graph->nodes[from.node];
    if (node_is_orphan(node) || node->is.operation == OPERATION_BULK)
        return add_origin(out, count, from);
    double total = 0;
    for (uint32_t i = NO_INDEX; (i = graph_before(graph, from.node, i)) != NO_INDEX;)
        total += likelihood(graph, &graph->nodes[i]);
    for (uint32_t i = NO_INDEX; (i = graph_before(graph, from.node, i)) != NO_INDEX;) {
        const double share = likelihood(graph, &graph->nodes[i]) / total;
        if (share >= 0.05)
            count = add_origin(out, count, (struct origin){i, from.share * share});
    }
    return count;
}

size_t graph_origins(const struct graph *graph, uint32_t landed, uint32_t skid,
                     struct origin out[MOST_ORIGINS])
{
    size_t count = 1;
    out[0] = (struct origin){landed, 1};
    for (uint32_t step = 0; step < skid; step++) {
        struct origin earlier[MOST_ORIGINS];
        size_t earlier_count = 0;
        for (size_t i = 0; i < count; i++)
            earlier_count = step_back(graph, out[i], earlier, earlier_count);
        if (!earlier_count)
            break;
        double total = 0;
        for (size_t i = 0; i < earlier_count; i++)
            total += earlier[i].share;
        for (count = 0; count < earlier_count; count++)
            out[count] = (struct origin){earlier[count].node, earlier[count].share / total};
    }
    return count;
}
