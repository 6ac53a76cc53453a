/* Finds the same thread in every pass, and numbers the threads of each process. */
#ifndef REPORT_ANALYSE_JOIN_THREAD_MATCH_H
#define REPORT_ANALYSE_JOIN_THREAD_MATCH_H

#include "pa-report/analyse/join/joined.h"

/* Fills joined->threads, by process and number, joined->groups, and each pass's thread_maps, where
 * a thread with no counts has NO_INDEX. */
void threads_match(struct joined *joined, struct run *run, const struct model *model);

#endif
