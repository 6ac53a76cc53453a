#include "pa-collect/bands/bands.h"

#include <stdlib.h>

#include "core/util/memory.h"
#include "pa-collect/bands/nest.h"
#include "pa-collect/bands/patterns.h"
#include "pa-collect/bands/rule.h"
#include "pa-collect/bands/sites.h"
#include "pa-collect/code/object.h"

enum { LONGEST_FUNCTION_BYTES = 256 * 1024, WINDOW_BYTES = 256, FEWEST_LISTED_SAMPLES = 5 };

const char *const band_names[] = {
    "cycle.commit", "cycle.load",  "cycle.store", "cycle.exec.int", "cycle.exec.fp", "cycle.branch",
    "cycle.sync",   "cycle.other", NULL,
};

/* A blame, with what can only be settled once all the code has been seen. */
struct finding {
    struct blame blame;
    bool is_thin;
    bool at_entry;
};

struct band_judge {
    struct band_sites sites;
    struct snapshots snapshots;
    struct band_sites called; /* the functions that sampled code calls directly */
    struct thin_code thin;
    struct finding *findings;
    size_t finding_count;
    struct code_listing listing;
};

struct band_judge *band_judge_new(void)
{
    return allocate(1, sizeof(struct band_judge));
}

void band_judge_free(struct band_judge *judge)
{
    if (!judge)
        return;
    sites_free(&judge->sites);
    sites_free(&judge->called);
    snapshots_free(&judge->snapshots);
    code_listing_free(&judge->listing);
    free(judge->findings);
    free(judge);
}

uint64_t band_judge_register_mask(void)
{
    return decoder_register_mask();
}

void band_judge_observe(struct band_judge *judge, const struct band_sample *sample)
{
    if (decoder_obstacle())
        return;
    struct band_site *site = sites_add(&judge->sites, sample->object, sample->address);
    site->samples++;
    site->ns += sample->period_ns;
    snapshots_offer(&judge->snapshots, sample);
}

/* The function around a site. Where its bounds are unknown, a window does: decoding that starts at
 * the wrong byte falls into step within a few instructions. */
static void decode_around(struct graph *graph, const struct band_site *site)
{
    struct code_function function;
    if (code_object_function(site->object, site->address, &function) &&
        function.end - function.start <= LONGEST_FUNCTION_BYTES) {
        graph_decode(graph, site->object, function.start, function.end);
        graph->starts_at_entry = true;
        if (graph_find(graph, site->address) != NO_INDEX)
            return;
        graph_free(graph);
    }
    for (uint64_t before = WINDOW_BYTES;; before /= 2) {
        const uint64_t start = site->address > before ? site->address - before : 0;
        graph_decode(graph, site->object, start, site->address + WINDOW_BYTES);
        if (!before || graph_find(graph, site->address) != NO_INDEX)
            return;
        graph_free(graph);
    }
}

static void hold_up(struct graph *graph, uint32_t landed, uint64_t ns, uint32_t skid)
{
    struct origin origins[MOST_ORIGINS];
    const size_t count = graph_origins(graph, landed, skid, origins);
    for (size_t i = 0; i < count; i++) {
        struct node *node = &graph->nodes[origins[i].node];
        node->held_ns += origins[i].share * (double)ns;
        if (skid == 1 && node->is.flow == FLOW_CONDITIONAL)
            graph->nodes[landed].arrived_ns += origins[i].share * (double)ns;
    }
}

static void keep_findings(struct band_judge *judge, const struct graph *graph,
                          struct band_site *site, uint32_t landed, uint32_t skid)
{
    struct origin origins[MOST_ORIGINS];
    const size_t count = graph_origins(graph, landed, skid, origins);
    site->first_blame = judge->finding_count;
    for (size_t i = 0; i < count; i++) {
        const struct node *node = &graph->nodes[origins[i].node];
        for (enum band band = 0; band < BAND_COUNT; band++) {
            const uint32_t blamed = band == BAND_BRANCH ? node->culprit : origins[i].node;
            if (node->shares[band] > 0)
                *APPEND(judge->findings, judge->finding_count) = (struct finding){
                    {graph->nodes[blamed].is.address, band, origins[i].share * node->shares[band]},
                    .is_thin = node->is_thin,
                    .at_entry = blamed == 0 && graph->starts_at_entry};
        }
    }
    site->blame_count = judge->finding_count - site->first_blame;
}

/* Judges the first of some sorted sites and those in its function. Returns how many that was. */
static size_t judge_function(struct band_judge *judge, struct band_site *sites, size_t available,
                             const struct calibration *calibration)
{
    struct graph graph;
    decode_around(&graph, sites);
    const uint64_t last = graph.count ? graph.nodes[graph.count - 1].is.address : 0;
    size_t count = 1;
    while (count < available && sites[count].object == sites->object &&
           sites[count].address <= last)
        count++;
    uint32_t *landed = allocate(count, sizeof *landed);
    uint64_t samples = 0;
    for (size_t i = 0; i < count; i++) {
        if ((landed[i] = graph_find(&graph, sites[i].address)) == NO_INDEX)
            continue;
        struct node *node = &graph.nodes[landed[i]];
        samples += node->samples = sites[i].samples;
        node->snapshot_count =
            snapshots_at(&judge->snapshots, sites->object, sites[i].address, &node->snapshots);
    }
    graph_link(&graph);
    for (size_t i = 0; i < count; i++)
        if (landed[i] != NO_INDEX)
            hold_up(&graph, landed[i], sites[i].ns, calibration->skid);
    loops_visit(&graph, rule_judge_loop, calibration);
    loops_visit(&graph, patterns_describe_loop, calibration);
    rule_judge_rest(&graph, calibration, &judge->thin);
    for (size_t i = 0; i < count; i++)
        if (landed[i] != NO_INDEX)
            keep_findings(judge, &graph, &sites[i], landed[i], calibration->skid);
    for (uint32_t i = 0; i < graph.count; i++)
        if (graph.nodes[i].is.flow == FLOW_CALL)
            sites_add(&judge->called, sites->object, graph.nodes[i].is.target);
    if (graph.starts_at_entry && samples >= FEWEST_LISTED_SAMPLES &&
        !code_is_waiting(sites->object, sites->address))
        *APPEND(judge->listing.functions, judge->listing.count) = nest_list(&graph, sites->object);
    free(landed);
    graph_free(&graph);
    return count;
}

void band_judge_conclude(struct band_judge *judge, const struct calibration *calibration)
{
    struct calibration used = *calibration;
    /* An interrupt is taken after an instruction, so that is the least skid without a PMU's help.
     */
    if (!used.skid_known)
        used.skid = 1;
    sites_sort(&judge->sites);
    snapshots_sort(&judge->snapshots);
    for (size_t done = 0; done < judge->sites.count;)
        done += judge_function(judge, &judge->sites.items[done], judge->sites.count - done, &used);
    snapshots_free(&judge->snapshots);
    code_listing_trim(&judge->listing);
}

const struct code_listing *band_judge_listing(const struct band_judge *judge)
{
    return &judge->listing;
}

/* Keeps the largest. */
static size_t add_blame(struct blame out[MAX_BLAMES], size_t count, struct blame blame)
{
    if (blame.share < 1e-3)
        return count;
    struct blame *least = out;
    for (size_t i = 0; i < count; i++) {
        if (out[i].address == blame.address && out[i].band == blame.band) {
            out[i].share += blame.share;
            return count;
        }
        if (out[i].share < least->share)
            least = &out[i];
    }
    if (count < MAX_BLAMES)
        out[count++] = blame;
    else if (least->share < blame.share)
        *least = blame;
    return count;
}

size_t band_judge_blame(struct band_judge *judge, struct code_object *object,
                        uint64_t sampled_address, struct blame out[MAX_BLAMES])
{
    const bool waiting = code_is_waiting(object, sampled_address);
    const struct band_site *site =
        waiting ? NULL : sites_find(&judge->sites, object, sampled_address);
    size_t count = 0;
    for (size_t i = 0; site && i < site->blame_count; i++) {
        const struct finding *finding = &judge->findings[site->first_blame + i];
        struct blame stall = finding->blame, commit = {stall.address, BAND_COMMIT, 0};
        /* A direct call is never mispredicted. */
        if (stall.band == BAND_BRANCH && finding->at_entry &&
            sites_find(&judge->called, object, stall.address))
            commit.share = stall.share;
        else if (finding->is_thin)
            commit.share = stall.share * thin_commit_share(&judge->thin, stall.band);
        stall.share -= commit.share;
        count = add_blame(out, add_blame(out, count, stall), commit);
    }
    if (!count)
        out[count++] = (struct blame){sampled_address, waiting ? BAND_SYNC : BAND_OTHER, 1};
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += out[i].share;
    for (size_t i = 0; i < count; i++)
        out[i].share /= total;
    return count;
}
