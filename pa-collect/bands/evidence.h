/* All that the band rule judges by. It reads nothing else, so a recording gives the same bands on
 * any machine. */
#ifndef PA_COLLECT_BANDS_EVIDENCE_H
#define PA_COLLECT_BANDS_EVIDENCE_H

#include <stdio.h>

#include "pa-collect/bands/sites.h"
#include "pa-collect/bands/snapshots.h"

/* Where a function's bounds are unknown, this much on each side of a site stands for it. */
enum { WINDOW_BYTES = 256 };

struct code_piece {
    uint64_t start;
    uint8_t *bytes;
    size_t size;
    bool is_function;
};

/* Starts as {0}. */
struct band_evidence {
    struct band_sites sites;
    struct band_sites counted; /* the instructions whose executions are known */
    struct snapshots snapshots;
    struct code_piece *pieces; /* in the order of their sites */
    size_t piece_count;
    struct calibration calibration;
};

/* After the last sample: sorts the sites, and copies the code around each. */
void band_evidence_gather_code(struct band_evidence *evidence);
void band_evidence_free(struct band_evidence *evidence);

/* As text, for tests/replay: docs/testing.md. The snapshots must still be in order of time. */
void band_evidence_write(const struct band_evidence *evidence, FILE *file);

struct recorded_figure {
    const char *name;
    size_t offset; /* of a double in struct calibration */
};

/* Ends with one that has no name. */
extern const struct recorded_figure recorded_figures[];

#endif
