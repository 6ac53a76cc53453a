/* The SMF record types that pa-report reads. Each call returns false for a damaged record. */
#ifndef REPORT_READ_SMF_TYPES_H
#define REPORT_READ_SMF_TYPES_H

#include "core/util/text.h"
#include "pa-report/read/ibm_z/cpumf.h"
#include "pa-report/read/ibm_z/smf_dump.h"

/* The CPUs of a system are read within this time of one another. */
#define SMF_SLACK_US (2 * MICROSECONDS)

/* Type 113: a CPU's counters, for an interval (subtype 1) or as running totals (subtype 2). */
bool smf113_read(struct cpumf *cpumf, struct bytes record);

/* RMF breaks a long type 70 record into several, so its sections are collected. Starts as {0}. */
enum smf70_part { PART_CPUS, PART_PARTITIONS, PART_LOGICALS, PART_POOLS, PART_COUNT };
struct smf70_pieces {
    struct text parts[PART_COUNT];
    size_t lengths[PART_COUNT]; /* of one section */
    uint64_t count;
    uint32_t system;
};

/* Type 70, subtype 1: each CPU's parked time, polarity and share. */
bool smf70_read(struct cpumf *cpumf, struct smf70_pieces *pieces, struct bytes record);
void smf70_pieces_free(struct smf70_pieces *pieces);

#endif
