/* One function's instructions, the ways between them, and the time that fell on each. */
#ifndef PA_COLLECT_BANDS_GRAPH_H
#define PA_COLLECT_BANDS_GRAPH_H

#include "core/util/names.h"
#include "pa-collect/bands/evidence.h"

enum { FALLS, JUMPS, WAYS };

struct node {
    struct instruction is;
    uint32_t next[WAYS];    /* or NO_INDEX */
    uint32_t first_jumper;  /* the first node that jumps here, or NO_INDEX */
    uint32_t next_jumper;   /* the next with this node's target */
    bool fallen_into;       /* from the node before it */
    bool is_padding;        /* never run */
    uint32_t block;         /* the first node of its straight stretch */
    uint64_t block_samples; /* in that first node: the stretch's totals */
    uint32_t block_length;
    uint64_t samples;  /* that landed here */
    double executions; /* in the whole run, by the bursts; 0 if they did not meet it */
    const struct snapshot *snapshots;
    size_t snapshot_count;

    double held_ns;    /* for which it held up commit */
    double arrived_ns; /* landed here straight after a branch */

    bool judged;
    bool is_thin;              /* its stretch has too few samples to compare its instructions */
    double shares[BAND_COUNT]; /* of held_ns */
    uint32_t culprit;          /* the branch that answers for its BAND_BRANCH */

    struct loop_part part;
    struct access_facts access;
    struct loop_measures measures; /* these two of the loop that it heads */
    struct loop_facts facts;
    bool shares_its_time; /* that loop's native cycles include those of the loop around it */
};

struct graph {
    struct node *nodes;
    uint32_t count;
    bool starts_at_entry;
    uint32_t indirect_jumps;
    uint32_t last_indirect_jump;
};

/* The caller sets each node's samples, then calls graph_link(). */
void graph_decode(struct graph *graph, const struct code_piece *piece, uint64_t start,
                  uint64_t end);
void graph_link(struct graph *graph);
/* NO_INDEX unless an instruction starts there. */
uint32_t graph_find(const struct graph *graph, uint64_t address);
void graph_free(struct graph *graph);

/* Walks the nodes that can run just before node `to`: start with NO_INDEX, which also ends it. */
uint32_t graph_before(const struct graph *graph, uint32_t to, uint32_t previous);
/* Whether only an indirect jump or a call leads to it. */
bool node_is_orphan(const struct node *node);
bool node_calls(const struct node *node);

/* A branch that is hard to predict leaves time at the start of both of its ways. This is the lesser
 * of the two. */
double graph_both_sides_ns(const struct graph *graph, const struct node *branch);

enum { MOST_ORIGINS = 4 };

struct origin {
    uint32_t node;
    double share;
};

/* The instructions that a sample at `landed` stands for; their shares total 1. */
size_t graph_origins(const struct graph *graph, uint32_t landed, uint32_t skid,
                     struct origin out[MOST_ORIGINS]);

#endif
