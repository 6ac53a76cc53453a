#include <math.h>

#include "pa-collect/bands/rule.h"
#include "pa-collect/bands/trace.h"

bool is_slow(const struct instruction *is)
{
    return is->operation == OPERATION_INT_DIVIDE || is->operation >= OPERATION_FP_DIVIDE;
}

static enum band computing_band(const struct instruction *is)
{
    const bool single_cycle = is->operation <= OPERATION_INT || is->operation == OPERATION_VECTOR;
    return single_cycle ? BAND_COMMIT : operation_band(is->operation);
}

enum band own_band(const struct instruction *is)
{
    if (is->operation == OPERATION_BULK)
        return is->stores ? BAND_STORE : BAND_LOAD;
    if (is_slow(is) || (!is->loads && !is->stores))
        return computing_band(is);
    return is->loads ? BAND_LOAD : BAND_STORE;
}

/* The indirect jump that leads to a case: the function's only one, or else the case stands in. */
static uint32_t case_dispatcher(const struct graph *graph, uint32_t node)
{
    return graph->indirect_jumps == 1 ? graph->last_indirect_jump : node;
}

/* The branch that may have been mispredicted just before a node: the node itself if that is not
 * known, and NO_INDEX if there is none. */
static uint32_t branch_before(const struct graph *graph, uint32_t node)
{
    if (node_is_orphan(&graph->nodes[node]))
        return node ? case_dispatcher(graph, node) : graph->starts_at_entry ? 0 : NO_INDEX;
    uint32_t found = NO_INDEX;
    uint64_t most_samples = 0;
    for (uint32_t i = NO_INDEX; (i = graph_before(graph, node, i)) != NO_INDEX;) {
        const uint64_t samples = graph->nodes[graph->nodes[i].block].block_samples;
        if (graph->nodes[i].is.flow == FLOW_CONDITIONAL && samples >= most_samples) {
            found = i;
            most_samples = samples;
        }
    }
    return found;
}

/* A switch's table is small, but its index is often gone by the time of the sample. */
static bool reads_jump_table(const struct graph *graph, uint32_t index)
{
    const struct node *node = &graph->nodes[index], *block = &graph->nodes[node->block];
    const struct node *last = &block[block->block_length - 1];
    return last->is.flow == FLOW_INDIRECT_JUMP && last - node <= 2 &&
           node->is.memory.index != NO_REGISTER && node->is.writes & last->is.reads;
}

static enum band stall_band(struct graph *graph, uint32_t index,
                            const struct calibration *calibration)
{
    struct node *node = &graph->nodes[index];
    const struct instruction *is = &node->is;
    if (is->flow == FLOW_CONDITIONAL || is->flow == FLOW_INDIRECT_JUMP)
        return BAND_BRANCH;
    enum band band = own_band(is);
    if ((is->loads || is->stores) && !is_slow(is) &&
        (is->flow != FLOW_NEXT || reads_jump_table(graph, index) ||
         access_hits(graph, index, calibration)))
        band = computing_band(is);
    /* After a misprediction the pipeline is empty, and the first instruction waits for it. */
    const uint32_t branch = band == BAND_COMMIT ? branch_before(graph, index) : NO_INDEX;
    if (branch == NO_INDEX)
        return band;
    node->culprit = branch;
    return BAND_BRANCH;
}

static void move_share(struct node *node, enum band to, double share)
{
    for (size_t band = 0; band < BAND_COUNT; band++)
        node->shares[band] *= 1 - share;
    node->shares[to] += share;
}

/* All instructions of a stretch run equally often, so the cheap ones show what commit takes. */
static void compare_with_cheap(struct node *first, double cheap_ns)
{
    for (struct node *node = first; node < first + first->block_length; node++)
        if (node->shares[BAND_COMMIT] == 0)
            move_share(node, BAND_COMMIT, node->held_ns > cheap_ns ? cheap_ns / node->held_ns : 1);
}

static void judge_stretch(struct graph *graph, uint32_t first, const struct rule *rule,
                          struct thin_code *thin)
{
    struct node *nodes = &graph->nodes[first];
    const bool is_thin = (double)nodes->block_samples < rule->constants[THIN_SAMPLES];
    struct thin_code own = {{0}, {0}};
    struct thin_code *totals = is_thin ? thin : &own;
    for (uint32_t i = 0; i < nodes->block_length; i++) {
        const enum band band = stall_band(graph, first + i, rule->calibration);
        nodes[i].shares[band] = 1;
        nodes[i].is_thin = is_thin;
        totals->ns[band] += nodes[i].held_ns;
        totals->instructions[band]++;
    }
    if (own.instructions[BAND_COMMIT] > 0)
        compare_with_cheap(nodes, own.ns[BAND_COMMIT] / own.instructions[BAND_COMMIT]);
}

static bool is_hot_and_straight(const struct node *node)
{
    return !node->judged && !node->is_thin && node->held_ns > 0;
}

/* The cases of a switch are short, so part of the wake of its mispredictions lies beyond them. */
static void add_wake_of_switch(struct graph *graph, const struct rule *rule)
{
    double cases_ns = 0, commit_ns = 0;
    uint32_t hottest = 0;
    for (uint32_t i = 1; i < graph->count; i++) {
        const struct node *node = &graph->nodes[i];
        if (!is_hot_and_straight(node))
            continue;
        commit_ns += node->held_ns * node->shares[BAND_COMMIT];
        if (!node_is_orphan(node))
            continue;
        cases_ns += node->held_ns * node->shares[BAND_BRANCH];
        hottest = hottest && graph->nodes[hottest].held_ns > node->held_ns ? hottest : i;
    }
    for (uint32_t i = 1; i < graph->count && cases_ns > 0 && commit_ns > 0; i++) {
        struct node *node = &graph->nodes[i];
        if (!is_hot_and_straight(node))
            continue;
        const double wake = node->shares[BAND_COMMIT] * fmin(cases_ns / commit_ns, 1) *
                            rule->constants[SWITCH_WAKE];
        if (node->shares[BAND_BRANCH] == 0)
            node->culprit = graph->nodes[hottest].culprit;
        node->shares[BAND_COMMIT] -= wake;
        node->shares[BAND_BRANCH] += wake;
    }
}

void rule_judge_rest(struct graph *graph, const struct rule *rule, struct thin_code *thin)
{
    for (uint32_t first = 0; first < graph->count; first += graph->nodes[first].block_length) {
        double ns = 0;
        for (uint32_t i = 0; i < graph->nodes[first].block_length; i++)
            ns += graph->nodes[first + i].held_ns;
        if (ns > 0 && !graph->nodes[first].judged)
            judge_stretch(graph, first, rule, thin);
    }
    rule_spare_predicted(graph, rule);
    add_wake_of_switch(graph, rule);
}

double thin_commit_share(const struct thin_code *thin, enum band band)
{
    if (thin->ns[band] == 0 || thin->instructions[BAND_COMMIT] == 0 || band >= BAND_SYNC)
        return 0;
    const double level = thin->ns[BAND_COMMIT] / thin->instructions[BAND_COMMIT];
    return fmin(level * thin->instructions[band] / thin->ns[band], 1);
}
