/* Which regions lie inside which, as the input states it. */
#ifndef REPORT_ANALYSE_FINDINGS_NESTING_H
#define REPORT_ANALYSE_FINDINGS_NESTING_H

#include "pa-report/analyse/judge/analysis.h"

struct child_region {
    uint32_t region;
    double share; /* of its time, that in the parent */
};

struct nesting;

struct nesting *nesting_new(const struct analysis *analysis);
void nesting_free(struct nesting *nesting);

/* If not, the region is taken for a child of the whole program, but may lie in any other. */
bool nesting_knows_parents(const struct nesting *nesting, uint32_t region);
const struct child_region *nesting_children(const struct nesting *nesting, uint32_t region,
                                            size_t *count);
/* Every region, after its children. Where two lie in each other by turns, one comes first. */
const uint32_t *nesting_order(const struct nesting *nesting);

#endif
