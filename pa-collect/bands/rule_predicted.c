/* Fetch pauses after a predicted branch too, and samples alone cannot tell that from a
 * misprediction. The time for each execution can. */
#include <math.h>

#include "core/util/memory.h"
#include "pa-collect/bands/rule.h"

/* None of a wait while it is as short as after a predicted branch, and all from twice that. */
static double stalled_share(double cycles, double predicted_cycles)
{
    return fmin(fmax(cycles / predicted_cycles - 1, 0), 1);
}

/* The share of its executions in which a conditional branch takes its rarer way, at the most. */
static double rarer_way(const struct graph *graph, const struct node *branch)
{
    const uint32_t after = branch->next[FALLS];
    if (after == NO_INDEX || graph->nodes[after].first_jumper != NO_INDEX)
        return 0.5;
    const double falls = fmin(graph->nodes[after].executions / branch->executions, 1);
    return fmin(falls, 1 - falls);
}

static double cycles_each(const struct node *node, double ns, const struct rule *rule)
{
    return ns * rule->calibration->mhz / 1000 / node->executions;
}

static double mispredicted_share(const struct graph *graph, const struct node *branch, double ns,
                                 const struct rule *rule)
{
    if (branch->executions == 0 || ns == 0)
        return 1;
    const double cycles = cycles_each(branch, ns, rule);
    if (branch->is.flow != FLOW_CONDITIONAL || node_is_orphan(branch))
        return stalled_share(cycles, rule->constants[PREDICTED_INDIRECT_CYCLES]);
    return fmin(stalled_share(cycles, rule->constants[PREDICTED_BRANCH_CYCLES]),
                rule->constants[RARE_WAY_CYCLES] * rarer_way(graph, branch) / cycles);
}

static void spare(struct node *node, enum band band, double kept_share)
{
    node->shares[BAND_COMMIT] += node->shares[band] * (1 - kept_share);
    node->shares[band] *= kept_share;
}

void rule_spare_predicted(struct graph *graph, const struct rule *rule)
{
    if (rule->calibration->mhz == 0)
        return;
    AUTO_FREE double *ns = allocate(graph->count, sizeof *ns); /* by branch */
    for (uint32_t i = 0; i < graph->count; i++) {
        const struct node *node = &graph->nodes[i];
        ns[node->culprit] += node->held_ns * node->shares[BAND_BRANCH];
    }
    for (uint32_t i = 0; i < graph->count; i++) {
        struct node *node = &graph->nodes[i];
        spare(node, BAND_BRANCH,
              mispredicted_share(graph, &graph->nodes[node->culprit], ns[node->culprit], rule));
        /* That pause falls on the first instruction of a function or case, even if it loads. */
        if (node_is_orphan(node) && node->executions > 0)
            spare(node, BAND_LOAD,
                  stalled_share(cycles_each(node, node->held_ns, rule),
                                rule->constants[PREDICTED_INDIRECT_CYCLES]));
    }
}
