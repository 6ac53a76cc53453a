/* A value for each row, and the ways in which threads' values make a process's. */
#ifndef REPORT_ANALYSE_EVALUATE_VALUES_H
#define REPORT_ANALYSE_EVALUATE_VALUES_H

#include "pa-report/analyse/join/joined.h"

struct values {
    double *numbers; /* 0 where the state is an absence */
    uint8_t *states;
    float *ranges; /* half-widths of the error ranges, in the values' unit; NULL if none has one */
};

static inline double values_range(const struct values *values, size_t row)
{
    return values->ranges ? values->ranges[row] : 0;
}

/* Values have room for a whole number of blocks. */
enum { VALUES_BLOCK = 64, VALUE_BYTES = sizeof(double) + 1 };

struct values values_new(size_t count, double number, uint8_t state);
/* For a caller that fills every block. */
struct values values_unset(size_t count);
void values_free(struct values *values);

/* The percent of its time in which an event was counted, on each thread row; for NULL, the lowest
 * of the pass. The other rows have their threads' lowest, or in one run their mean. */
struct values values_of_coverage(const struct joined *joined, const struct pass *pass,
                                 const struct pass_column *column);

/* The process, job and core group rows that a thread row is a part of. */
enum { PARENT_COUNT = 3 };
static inline void row_parents(const struct row *row, uint32_t parents[PARENT_COUNT])
{
    parents[0] = row->process_row;
    parents[1] = row->job_row;
    parents[2] = row->group_row;
}

/* A pass's counts on every row: scaled where multiplexed, and summed as `scope` says. */
struct values values_of_counts(const struct joined *joined, const struct pass *pass,
                               const struct pass_column *column, enum event_scope scope);

static inline bool column_took_turns(const struct pass *pass, const struct pass_column *column,
                                     enum event_scope scope)
{
    return pass->cycle_shares && column->shares_coverage &&
           (scope == SCOPE_THREAD || scope == SCOPE_GROUP);
}

/* One group's column of an event. */
struct group_column {
    const struct pass *group;
    const struct pass_column *column;
};

/* As values_of_counts(), from several groups of the rotation together. */
struct values values_of_turns(const struct joined *joined, const struct group_column *sources,
                              size_t count, enum event_scope scope);

/* How many sockets each row's socket-wide counts cover. */
struct values values_of_sockets_read(const struct joined *joined, const struct model *model);

enum members { MEMBERS_ALL, MEMBERS_BUT_HELPERS, MEMBERS_WORKERS };

/* Replaces the values of all rows but threads with the sum, maximum or mean of their threads'. */
void values_aggregate(const struct joined *joined, struct values *values, enum aggregate aggregate,
                      enum members who);

#endif
