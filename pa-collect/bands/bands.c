#include "pa-collect/bands/bands.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/memory.h"
#include "pa-collect/bands/nest.h"
#include "pa-collect/bands/patterns.h"
#include "pa-collect/bands/rule.h"
#include "pa-collect/os/amount.h"

enum { LONGEST_INSTRUCTION_BYTES = 15, FEWEST_LISTED_SAMPLES = 5 };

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
    struct band_evidence evidence;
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
    band_evidence_free(&judge->evidence);
    sites_free(&judge->called);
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
    struct band_site *site = sites_add(&judge->evidence.sites, sample->object, sample->address);
    site->samples++;
    site->ns += sample->period_ns;
    snapshots_offer(&judge->evidence.snapshots, sample);
}

void band_judge_count(struct band_judge *judge, struct code_place place, double executions)
{
    sites_add(&judge->evidence.counted, place.object, place.address)->executions +=
        (uint64_t)executions;
}

/* The function around a site, or else a window: decoding that starts at the wrong byte falls into
 * step within a few instructions. */
static void decode_around(struct graph *graph, const struct code_piece *piece, uint64_t address)
{
    if (piece->is_function) {
        graph_decode(graph, piece, piece->start, piece->start + piece->size);
        graph->starts_at_entry = true;
        if (graph_find(graph, address) != NO_INDEX)
            return;
        graph_free(graph);
    }
    for (uint64_t before = amount_min(WINDOW_BYTES, address - piece->start);; before /= 2) {
        graph_decode(graph, piece, address - before,
                     address + WINDOW_BYTES - LONGEST_INSTRUCTION_BYTES);
        if (!before || graph_find(graph, address) != NO_INDEX)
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
                             const struct rule *rule)
{
    const struct calibration *calibration = rule->calibration;
    struct graph graph;
    decode_around(&graph, &judge->evidence.pieces[sites->piece], sites->address);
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
        node->snapshot_count = snapshots_at(&judge->evidence.snapshots, sites->object,
                                            sites[i].address, &node->snapshots);
    }
    for (struct node *node = graph.nodes; node && node < graph.nodes + graph.count; node++) {
        const struct band_site *counted =
            sites_find(&judge->evidence.counted, sites->object, node->is.address);
        node->executions = counted ? (double)counted->executions : 0;
    }
    graph_link(&graph);
    for (size_t i = 0; i < count; i++)
        if (landed[i] != NO_INDEX)
            hold_up(&graph, landed[i], sites[i].ns, calibration->skid);
    loops_visit(&graph, rule_judge_loop, rule);
    loops_visit(&graph, patterns_describe_loop, calibration);
    rule_judge_rest(&graph, rule, &judge->thin);
    for (size_t i = 0; i < count; i++)
        if (landed[i] != NO_INDEX)
            keep_findings(judge, &graph, &sites[i], landed[i], calibration->skid);
    for (uint32_t i = 0; i < graph.count; i++)
        if (graph.nodes[i].is.flow == FLOW_CALL)
            sites_add(&judge->called, sites->object, graph.nodes[i].is.target);
    if (graph.starts_at_entry && samples >= FEWEST_LISTED_SAMPLES && !sites->is_waiting)
        *APPEND(judge->listing.functions, judge->listing.count) = nest_list(&graph, sites->object);
    free(landed);
    graph_free(&graph);
    return count;
}

static void judge_evidence(struct band_judge *judge, const double *constants)
{
    struct band_evidence *evidence = &judge->evidence;
    /* An interrupt is taken after an instruction, so that is the least skid without a PMU's help.
     */
    if (!evidence->calibration.skid_known)
        evidence->calibration.skid = 1;
    const struct rule rule = {&evidence->calibration, constants};
    snapshots_sort(&evidence->snapshots);
    for (size_t done = 0; done < evidence->sites.count;)
        done += judge_function(judge, &evidence->sites.items[done], evidence->sites.count - done,
                               &rule);
    snapshots_free(&evidence->snapshots);
    code_listing_trim(&judge->listing);
}

static void record(const struct band_evidence *evidence, const char *path)
{
    FILE *file = fopen(path, "wxe");
    if (file)
        band_evidence_write(evidence, file);
    if (!file || (ferror(file) | fclose(file)))
        fprintf(stderr, "pa-collect: CYCLEBOOK_BAND_EVIDENCE: cannot write %s: %s\n", path,
                strerror(errno));
}

void band_judge_conclude(struct band_judge *judge, const struct calibration *calibration)
{
    judge->evidence.calibration = *calibration;
    band_evidence_gather_code(&judge->evidence);
    const char *path = getenv("CYCLEBOOK_BAND_EVIDENCE");
    if (path && *path)
        record(&judge->evidence, path);
    double constants[RULE_CONSTANT_COUNT];
    for (size_t i = 0; i < RULE_CONSTANT_COUNT; i++)
        constants[i] = rule_constants[i].value;
    judge_evidence(judge, constants);
}

struct band_judge *band_judge_replay(const struct band_evidence *evidence, const double *constants)
{
    struct band_judge *judge = band_judge_new();
    judge->evidence = *evidence;
    judge_evidence(judge, constants);
    return judge;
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
    const struct band_site *site = sites_find(&judge->evidence.sites, object, sampled_address);
    const bool waiting = site ? site->is_waiting : code_is_waiting(object, sampled_address);
    size_t count = 0;
    for (size_t i = 0; site && !waiting && i < site->blame_count; i++) {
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
