/* The record and the samples, joined by unit of code. */
#ifndef PA_COLLECT_BURST_EVIDENCE_H
#define PA_COLLECT_BURST_EVIDENCE_H

#include "pa-collect/burst/rates.h"
#include "pa-collect/burst/timing.h"
#include "pa-collect/burst/units.h"

#define UNIT_UNSEEN (NO_INDEX - 1) /* no burst ran that code */

struct sampled_place {
    struct tally_group group;
    struct code_object *object;
    uint64_t address;
    uint64_t samples;
    uint64_t weight_ns;
};

/* The samples of one group in one unit. */
struct presence {
    struct tally_group group;
    uint32_t unit;
    uint64_t samples;
    double weight_ns;
};

/* What is known of one site, for its share of its unit. */
struct site_evidence {
    double executions;  /* in bursts, by weight */
    uint64_t sightings; /* the same, as they were counted */
    double simulated[MISS_COUNT];
    const struct stride_vote *vote;
    bool is_in_sampled_function;
};

/* Shares by which a unit's counts may be off. */
struct unit_doubt {
    double of_time;   /* as in struct burst_time */
    double of_chance; /* by chance, which averages out over units */
};

/* The caller sets the first six fields, and the rest is zero. */
struct evidence {
    const struct burst_record *record;
    const struct thread_table *threads;
    const struct burst_time *times;
    const struct sampled_place *places;
    size_t place_count;
    const char *own_code; /* the folder of the libraries that we preload, or NULL */

    struct execution_tally tally;
    struct census census;
    struct units units;
    struct site_evidence *sites;
    struct site_evidence *unit_totals;
    struct unit_doubt *unit_doubts;
    struct presence *presences;
    size_t presence_count;
    bool has_misses;
    struct rates per_ns;
    struct rates per_instruction;
    struct fault_correction *fault_corrections; /* by process */
};

void evidence_gather(struct evidence *evidence);
void evidence_free(struct evidence *evidence);

#endif
