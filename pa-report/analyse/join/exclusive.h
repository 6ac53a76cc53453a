#ifndef REPORT_ANALYSE_JOIN_EXCLUSIVE_H
#define REPORT_ANALYSE_JOIN_EXCLUSIVE_H

#include "core/counts/counts.h"

/* Puts each count's exclusive form in its place, so that the whole report leaves out the regions
 * open inside a region. A count that has no such form becomes "not counted". */
bool exclusive_apply(struct run *run, struct error *error);

#endif
