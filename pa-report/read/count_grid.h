/* Fills a recording from counts that come in any order: rows and columns are found by their keys,
 * and made on first use. */
#ifndef REPORT_READ_COUNT_GRID_H
#define REPORT_READ_COUNT_GRID_H

#include "core/counts/counts.h"
#include "core/util/number_set.h"

/* The models' names for what tools count without a hardware counter. */
#define ELAPSED_EVENT "elapsed_ns"
#define CPU_TIME_EVENT "cpu_ns"
#define KERNEL_TIME_EVENT "kernel_ns"

/* Starts as {RUN, RECORDING}, with a recording that is empty. */
struct count_grid {
    struct run *run;
    struct recording *recording;
    struct names columns;
    struct names regions;
    struct number_set threads;
    struct number_set intervals;
    struct number_set series; /* a region and a thread */
    struct number_set rows;   /* an interval and a series */
};

/* `pmu` may be NULL. The result is valid until the next column is made. */
struct count_column *grid_column(struct count_grid *grid, const char *event, const char *pmu);
uint32_t grid_thread(struct count_grid *grid, uint32_t process, enum thread_kind kind,
                     uint32_t number, const char *name);
size_t grid_row(struct count_grid *grid, const char *region, uint32_t thread, uint64_t interval_ns,
                size_t line);
/* Adds to the cell. False if the sum is negative or does not fit in 64 bits. */
bool column_add(struct count_column *column, size_t row, long double count);

/* Gives each thread with intervals its row for the whole run, unless it has one. A count that some
 * intervals lack is scaled up, but an interval with nothing but its time is taken as idle. */
bool grid_sum_intervals(struct count_grid *grid, struct error *error);
/* Whether it is within the limits. `given` is the number of counts that the input has for it. */
bool grid_check_size(const struct count_grid *grid, size_t given, size_t line, struct error *error);
void grid_free(struct count_grid *grid);

/* The model's name for a time or a system count as perf spells it, such as task-clock; else NULL.
 */
const char *system_event_name(const char *name);
/* N for a file named like rank_000012.json or perf-rank12.txt; else NO_INDEX. */
uint32_t rank_in_file_name(const char *path);

#endif
