/* Makes a tree add up: no node is negative, and each parent is the sum of its children. */
#ifndef REPORT_ANALYSE_EVALUATE_TREES_H
#define REPORT_ANALYSE_EVALUATE_TREES_H

#include "pa-report/analyse/evaluate/values.h"

/* `metrics` holds the tree's total, and what each node's formula gave, or no states if nothing was
 * counted for it. The nodes are closed in place, and the residual is filled in. Returns what the
 * top nodes add up to. */
struct values tree_close(const struct joined *joined, const struct model *model, uint32_t tree,
                         struct values *metrics);

#endif
