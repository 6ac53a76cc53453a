#include <math.h>
#include <stdlib.h>

#include "core/util/memory.h"
#include "pa-collect/bands/rule.h"
#include "pa-collect/bands/trace.h"

struct verdict {
    const double *constants;
    const struct loop *loop;
    struct bound bound;
    double pace; /* the cycles that an iteration takes, or 0 */
    struct traffic traffic;
    enum access *accesses;
    double total_ns;
    /* For each member, the part of its time that may be a stall beyond the bound: */
    double *own_ns;    /* in its own band */
    double *branch_ns; /* after a misprediction */
    uint32_t worst_branch;
};

static double sum_of(const struct verdict *verdict, const double *by_member)
{
    double sum = 0;
    for (size_t i = 0; i < verdict->loop->count; i++)
        sum += by_member[i];
    return sum;
}

/* With a pause, or with nothing that changes unless another thread changes it. */
static bool is_spinning(const struct loop *loop)
{
    bool loads = false, progresses = false;
    uint64_t set = 0;
    for (size_t i = 0; i < loop->count; i++) {
        const struct instruction *is = &loop->members[i].node->is;
        if (is->operation == OPERATION_PAUSE && loop->members[i].runs >= 1)
            return true;
        loads |= is->loads;
        progresses |= is->stores || is_slow(is) ||
                      ((is->reads | is->address_reads) & loop->written & ~set) != 0;
        set |= is->writes;
    }
    return loads && !progresses;
}

/* A comparison with memory commits together with its branch, which so takes its samples. */
static double fused_ns(const struct verdict *verdict, size_t member)
{
    const struct node *node = verdict->loop->members[member].node;
    return member && node->is.flow == FLOW_CONDITIONAL && node[-1].is.fuses &&
                   verdict->loop->members[member - 1].node == &node[-1] &&
                   verdict->accesses[member - 1] > ACCESS_HIT
               ? node->held_ns
               : 0;
}

static enum band member_band(const struct verdict *verdict, size_t member)
{
    return fused_ns(verdict, member) > 0 ? BAND_LOAD
                                         : own_band(&verdict->loop->members[member].node->is);
}

static bool may_stall(const struct verdict *verdict, size_t member)
{
    return is_slow(&verdict->loop->members[member].node->is) ||
           verdict->accesses[member] == ACCESS_MAY_MISS;
}

static bool chooses_inside(const struct loop *loop, const struct node *node)
{
    return node->is.flow == FLOW_CONDITIONAL && loop_contains(loop, node->next[FALLS]) &&
           loop_contains(loop, node->next[JUMPS]);
}

static void suspect_branch(struct verdict *verdict, size_t member)
{
    const struct loop *loop = verdict->loop;
    const struct node *branch = loop->members[member].node;
    verdict->branch_ns[member] = branch->held_ns - fused_ns(verdict, member);
    for (size_t i = 0; i < loop->count; i++) {
        struct node *node = loop->members[i].node;
        const uint32_t index = (uint32_t)(node - loop->graph->nodes);
        if (index != branch->next[FALLS] && index != branch->next[JUMPS])
            continue;
        const double ns = may_stall(verdict, i) || verdict->accesses[i] == ACCESS_STREAM
                              ? fmin(node->held_ns, graph_both_sides_ns(loop->graph, branch))
                              : node->held_ns;
        if (ns > verdict->branch_ns[i]) {
            verdict->branch_ns[i] = ns;
            node->culprit = (uint32_t)(branch - loop->graph->nodes);
        }
    }
}

static void suspect_branches(struct verdict *verdict)
{
    const struct loop *loop = verdict->loop;
    double telling_ns = 0, worst_ns = -1;
    for (size_t i = 0; i < loop->count; i++)
        telling_ns += graph_both_sides_ns(loop->graph, loop->members[i].node);
    const bool telling = 2 * telling_ns >= verdict->constants[TELLING_SHARE] * verdict->total_ns;
    const bool slow =
        verdict->pace > verdict->constants[TOLERATED_SLOWNESS] * bound_cycles(&verdict->bound);
    for (size_t i = 0; i < loop->count; i++) {
        const struct node *node = loop->members[i].node;
        const double ns = graph_both_sides_ns(loop->graph, node);
        if (!(telling && ns > 0) && !(slow && chooses_inside(loop, node)))
            continue;
        suspect_branch(verdict, i);
        if (ns > worst_ns) {
            worst_ns = ns;
            verdict->worst_branch = (uint32_t)(node - loop->graph->nodes);
        }
    }
}

/* With no pace to tell how much time is beyond the bound, the instructions after a branch keep as
 * much as the loop's other cheap ones take. A branch that is predicted leaves little more. */
static void spare_ordinary_time(const struct verdict *verdict)
{
    const struct loop *loop = verdict->loop;
    double ordinary_ns = 0, runs = 0;
    for (size_t i = 0; i < loop->count; i++) {
        const struct node *node = loop->members[i].node;
        if (verdict->branch_ns[i] > 0 || node->is.flow != FLOW_NEXT || may_stall(verdict, i) ||
            verdict->accesses[i] == ACCESS_STREAM)
            continue;
        ordinary_ns += node->held_ns;
        runs += loop->members[i].runs;
    }
    for (size_t i = 0; i < loop->count && runs > 0; i++)
        verdict->branch_ns[i] =
            fmax(verdict->branch_ns[i] - ordinary_ns * loop->members[i].runs / runs, 0);
}

/* With no pace, streams answer for no more than their data could take to arrive. */
static double stream_share(const struct verdict *verdict)
{
    const double bound = bound_cycles(&verdict->bound);
    return verdict->pace > 0 ? 1 : 1 - bound / fmax(bound, verdict->traffic.stream_cycles);
}

static void suspect_stalls(struct verdict *verdict)
{
    const struct loop *loop = verdict->loop;
    double streams_ns = 0;
    for (size_t i = 0; i < loop->count; i++) {
        const size_t cause = fused_ns(verdict, i) > 0 ? i - 1 : i;
        if (may_stall(verdict, cause) || verdict->accesses[cause] == ACCESS_STREAM)
            verdict->own_ns[i] = loop->members[i].node->held_ns - verdict->branch_ns[i];
        streams_ns += may_stall(verdict, cause) ? 0 : verdict->own_ns[i];
    }
    const double allowed_ns = stream_share(verdict) * verdict->total_ns;
    for (size_t i = 0; i < loop->count && streams_ns > allowed_ns; i++)
        if (!may_stall(verdict, fused_ns(verdict, i) > 0 ? i - 1 : i))
            verdict->own_ns[i] *= allowed_ns / streams_ns;
}

/* How the time that the suspects do not take is shared out. */
struct remainder {
    double shares[BAND_COUNT];
    double unexplained; /* goes by where the samples fell */
};

static void add_bound(struct remainder *remainder, const struct verdict *verdict, double share)
{
    const struct bound *bound = &verdict->bound;
    /* Short loops overlap their chains, and so beat the bound. */
    const double cycles =
        verdict->pace > 0 ? fmin(verdict->pace, bound_cycles(bound)) : bound_cycles(bound);
    const double commit = fmin(bound->busy / cycles, 1);
    for (size_t band = 0; band < BAND_COUNT; band++)
        remainder->shares[band] += share * (1 - commit) * bound->chain_shares[band];
    remainder->shares[BAND_COMMIT] += share * commit;
}

/* The band of the loads or stores that hold the most time as suspects. */
static enum band missing_band(const struct verdict *verdict, double *share)
{
    double ns[BAND_COUNT] = {0};
    for (size_t i = 0; i < verdict->loop->count; i++)
        ns[member_band(verdict, i)] += verdict->own_ns[i];
    *share = (ns[BAND_LOAD] + ns[BAND_STORE]) / verdict->total_ns;
    return ns[BAND_LOAD] >= ns[BAND_STORE] ? BAND_LOAD : BAND_STORE;
}

/* A full store queue stops dispatch and not commit, so its samples fall anywhere in the loop. With
 * no pace, the bandwidth tells how much time such stores take at the least. */
static double least_store_share(const struct verdict *verdict)
{
    const double cycles = verdict->traffic.strided_store_cycles;
    return cycles > 0 ? 1 - bound_cycles(&verdict->bound) / cycles : 0;
}

/* Scales the suspects' time down to what the pace leaves room for. A stall also has a wake: the
 * latency of the next few instructions is no longer hidden. After a misprediction that is about as
 * long again. */
static struct remainder settle(struct verdict *verdict)
{
    const bool paced = verdict->pace > 0;
    const double own = sum_of(verdict, verdict->own_ns) / verdict->total_ns;
    const double branch = sum_of(verdict, verdict->branch_ns) / verdict->total_ns;
    double miss_wake = fmax(least_store_share(verdict) - own - branch, 0);
    const enum band band = paced ? missing_band(verdict, &miss_wake) : BAND_STORE;
    const double branch_wake = branch;
    const double wake = fmax(fmin(branch_wake + miss_wake, 1 - own - branch), 0);

    const double at_bound = paced ? bound_cycles(&verdict->bound) / verdict->pace : 0;
    const double claimed = own + branch + wake;
    const double stalled = fmin(claimed, fmax(1 - at_bound, 0));
    const double scale = claimed > 0 ? stalled / claimed : 0;
    for (size_t i = 0; i < verdict->loop->count; i++) {
        verdict->own_ns[i] *= scale;
        verdict->branch_ns[i] *= scale;
    }
    struct remainder remainder = {.unexplained = 0};
    const double left = fmax(1 - (own + branch) * scale, 1e-9);
    const double in_wake = wake * scale / left;
    if (wake > 0) {
        remainder.shares[BAND_BRANCH] = in_wake * branch_wake / (branch_wake + miss_wake);
        remainder.shares[band] = in_wake - remainder.shares[BAND_BRANCH];
    }
    if (paced)
        remainder.unexplained =
            fmax(1 - stalled - verdict->constants[TOLERATED_SLOWNESS] * at_bound, 0) / left;
    add_bound(&remainder, verdict, fmax(1 - remainder.unexplained - in_wake, 0));
    return remainder;
}

static void share_out(const struct verdict *verdict, const struct remainder *remainder)
{
    for (size_t i = 0; i < verdict->loop->count; i++) {
        struct node *node = verdict->loop->members[i].node;
        if (node->held_ns == 0)
            continue;
        const enum band band = member_band(verdict, i);
        const double own = verdict->own_ns[i] / node->held_ns;
        const double branch = verdict->branch_ns[i] / node->held_ns;
        const double left = fmax(1 - own - branch, 0);
        for (size_t other = 0; other < BAND_COUNT; other++)
            node->shares[other] = left * remainder->shares[other];
        node->shares[band == BAND_COMMIT ? BAND_OTHER : band] +=
            own + left * remainder->unexplained;
        node->shares[BAND_BRANCH] += branch;
        if (branch == 0 && verdict->worst_branch != NO_INDEX)
            node->culprit = verdict->worst_branch;
    }
}

/* When bandwidth is the limit, the work is done while the data are on their way. */
static void hide_work_behind_streams(struct verdict *verdict)
{
    const double bound = bound_cycles(&verdict->bound), streams = verdict->traffic.stream_cycles;
    if (streams <= bound || (verdict->pace > 0 && verdict->pace <= bound))
        return;
    verdict->bound = (struct bound){.busy = verdict->bound.burst};
    verdict->pace = verdict->pace > 0 ? verdict->pace : streams;
}

/* Other cores can take most of the bandwidth, so streams are cleared only if they are slight and a
 * branch may be the cause. */
static void clear_slight_streams(const struct verdict *verdict)
{
    const struct loop *loop = verdict->loop;
    if (verdict->traffic.stream_cycles >= verdict->constants[SLIGHT_STREAMS] * verdict->pace)
        return;
    bool chooses = false;
    for (size_t i = 0; i < loop->count; i++)
        chooses = chooses || chooses_inside(loop, loop->members[i].node);
    for (size_t i = 0; i < loop->count && chooses; i++)
        if (verdict->accesses[i] == ACCESS_STREAM)
            verdict->accesses[i] = ACCESS_HIT;
}

/* The bounds of a loop that chooses between ways rest on a guess of how often it takes each. */
static void keep_measures(const struct verdict *verdict, const struct pace *pace)
{
    const struct loop *loop = verdict->loop;
    bool has_one_way = true;
    for (size_t i = 0; i < loop->count; i++)
        has_one_way = has_one_way && loop->members[i].runs == 1;
    for (size_t i = 0; i < loop->count; i++) {
        struct node *node = loop->members[i].node;
        node->part.always_runs = has_one_way;
        if (node->is.loads || node->is.stores)
            node->part.stride_bytes = (float)access_stride(loop, &node->is);
    }
    loop->members[0].node->measures =
        (struct loop_measures){.throughput_cycles = has_one_way ? (float)verdict->bound.busy : 0,
                               .latency_cycles = has_one_way ? (float)verdict->bound.chain : 0,
                               .native_cycles = (float)pace->cycles_with_others,
                               .footprint_bytes = (float)verdict->traffic.footprint_bytes};
    loop->members[0].node->shares_its_time = !pace->runs_alone;
}

/* By the bursts, which are less sure than the registers; 0 if they did not meet the loop. */
static double counted_pace(const struct verdict *verdict, const struct calibration *calibration)
{
    const double iterations = verdict->loop->members[0].node->executions;
    return iterations > 0 ? verdict->total_ns * calibration->mhz / 1000 / iterations : 0;
}

/* Counts say how often each way is taken, where the loop only guesses. */
static struct bound counted_bound(const struct loop *loop, const struct calibration *calibration)
{
    const double iterations = loop->members[0].node->executions;
    AUTO_FREE struct member *members = allocate(loop->count, sizeof *members);
    for (size_t i = 0; i < loop->count; i++) {
        members[i] = loop->members[i];
        if (iterations > 0 && members[i].runs < 1)
            members[i].runs = fmin(members[i].node->executions / iterations, 1);
    }
    struct loop counted = *loop;
    counted.members = members;
    return bound_of(&counted, calibration);
}

static void judge_working_loop(struct verdict *verdict, const struct calibration *calibration)
{
    const struct loop *loop = verdict->loop;
    verdict->accesses = allocate(loop->count, sizeof *verdict->accesses);
    verdict->own_ns = allocate(loop->count, sizeof *verdict->own_ns);
    verdict->branch_ns = allocate(loop->count, sizeof *verdict->branch_ns);
    verdict->bound = counted_bound(loop, calibration);
    const struct trace trace = trace_of(loop);
    const double counted = counted_pace(verdict, calibration);
    struct pace pace = trace_pace(&trace, loop, &verdict->bound, calibration);
    if (counted > 0 &&
        fmax(pace.cycles, counted) > verdict->constants[CREDIBLE_PACE] * fmin(pace.cycles, counted))
        pace = (struct pace){0};
    verdict->pace = pace.cycles > 0 ? pace.cycles : counted;
    verdict->traffic = trace_accesses(&trace, loop, calibration, verdict->accesses);
    free(trace.sightings);
    keep_measures(verdict, &pace);

    hide_work_behind_streams(verdict);
    clear_slight_streams(verdict);
    suspect_branches(verdict);
    suspect_stalls(verdict);
    if (verdict->pace == 0)
        spare_ordinary_time(verdict);
    const struct remainder remainder = settle(verdict);
    share_out(verdict, &remainder);
    free(verdict->accesses);
    free(verdict->own_ns);
    free(verdict->branch_ns);
}

void rule_judge_loop(const struct loop *loop, const void *context)
{
    const struct rule *rule = context;
    const struct calibration *calibration = rule->calibration;
    struct verdict verdict = {.constants = rule->constants, .loop = loop, .worst_branch = NO_INDEX};
    for (size_t i = 0; i < loop->count; i++) {
        if (loop->members[i].node->judged)
            return;
        verdict.total_ns += loop->members[i].node->held_ns;
    }
    const bool spins = is_spinning(loop);
    if (!spins && (verdict.total_ns == 0 || calibration->int_per_cycle == 0))
        return;
    if (!spins)
        judge_working_loop(&verdict, calibration);
    for (size_t i = 0; i < loop->count; i++) {
        loop->members[i].node->judged = true;
        loop->members[i].node->shares[BAND_SYNC] += spins;
    }
}
