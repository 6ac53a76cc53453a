/* What the files behind cpumf.h share. */
#ifndef REPORT_READ_CPUMF_STORE_H
#define REPORT_READ_CPUMF_STORE_H

#include "core/util/number_set.h"
#include "pa-report/read/ibm_z/cpumf.h"
#include "pa-report/read/ibm_z/spans.h"

/* The version under which dispatch figures are kept, since they do not tell the machine. */
#define ANY_MACHINE NO_INDEX

/* A system's time on one machine. */
struct cpumf_stay {
    uint32_t system;
    uint32_t version;
    char type[8];
    char model[24];
    struct spans covered;
    int64_t first_local_us;
    int64_t last_local_us;
    int64_t readings_us[2]; /* when running totals were last read, and the time before */
    size_t lost_count;
    size_t reset_count;
    const char *first_lost; /* which CPU, and when */
    const char *first_reset;
};

struct cpumf_cpu {
    uint32_t stay;
    uint32_t number;
    struct spans covered;
    struct cpumf_counters *totals; /* its last running totals, or NULL */
    uint64_t epoch;
    int64_t totals_us;
    int64_t usual_length_us;
};

/* One CPU's sums in one interval. */
struct cpumf_cell {
    uint32_t cpu; /* in the store's */
    enum cpu_class cpu_class;
    int64_t start; /* these two in local seconds since 1970 */
    int64_t end;
    uint64_t counted_ns;
    uint64_t lost_ns;
    double dispatched_ns; /* NAN if a record stated no speed */
    uint32_t width;       /* how many of the store's columns it has; 0 if it has no counts */
    uint64_t *values;
    bool *has; /* whether every record that was added had the counter */
    struct cpumf_dispatch dispatch;
};

struct cpumf {
    struct run *run;
    const char *first_path;
    const char *no_counts;
    struct names formats;
    struct names systems;
    struct names unnamed_systems;
    bool names_processes; /* even a single one */
    struct run_info counter_names;
    struct his_profile *profile;

    struct number_set stay_keys;
    struct cpumf_stay *stays;
    struct number_set cpu_keys;
    struct cpumf_cpu *cpus;
    struct number_set cell_keys;
    struct cpumf_cell *cells;
    struct number_set interval_ends;

    uint16_t columns[CPUMF_COUNTERS]; /* counter numbers, as they first came */
    uint32_t column_count;
    bool has_column[CPUMF_COUNTERS];

    int64_t period; /* seconds into which intervals are merged; 0 for none */
    bool may_coarsen;
    size_t repeated_count;
};

/* Adds one cell's sums to another's. */
void cpumf_cell_add(struct cpumf_cell *sum, const struct cpumf_cell *part);
void cpumf_cell_free(struct cpumf_cell *cell);
void cpumf_free(struct cpumf *cpumf);

/* cpumf_recording.c. The stays, which are on one machine, become the processes 0, 1... */
void cpumf_add_rows(struct cpumf *cpumf, const struct cpumf_stay *const *stays, size_t count,
                    struct run *run, struct recording *recording);

#endif
