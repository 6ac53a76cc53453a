/* The figures that the input's tool printed, on the rows of the report. */
#ifndef REPORT_ANALYSE_JUDGE_QUOTES_H
#define REPORT_ANALYSE_JUDGE_QUOTES_H

#include "pa-report/analyse/join/joined.h"

/* Why a doubtful one has no value. */
#define QUOTE_WITHHELD "withheld: a count on this row cannot be right"

bool quotes_exist(const struct joined *joined);
/* Those on the wanted rows, by row and then as they were printed. A doubtful one's value is NAN.
 * The caller frees the list. */
struct quote *quotes_list(const struct joined *joined, const bool *wanted, size_t *count);
/* Such as "perf stat". */
const char *quotes_tool(const struct joined *joined);

#endif
