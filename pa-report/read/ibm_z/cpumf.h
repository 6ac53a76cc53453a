/* IBM Z's CPU Measurement Facility. Its readers hand their records over one at a time, and these
 * are summed by system, CPU and interval across all of a run's files. */
#ifndef REPORT_READ_CPUMF_H
#define REPORT_READ_CPUMF_H

#include "core/counts/counts.h"
#include "pa-report/read/ibm_z/mainframe.h"

enum { CPUMF_COUNTERS = 512, CPUMF_CYCLES = 0, CPUMF_EXTENDED = 128, CPUMF_MT_DIAGNOSTIC = 448 };

/* The sum over CPUs that the file does not name. */
#define CPUMF_ALL_CPUS NO_INDEX

enum cpu_class { CLASS_UNSTATED, CLASS_CP, CLASS_ZAAP, CLASS_ZIIP, CLASS_OTHER, CLASS_COUNT };

/* By counter number. The value of one that it lacks is 0. */
struct cpumf_counters {
    uint64_t values[CPUMF_COUNTERS];
    bool has[CPUMF_COUNTERS];
    size_t end; /* it lacks all from this number on */
};

static inline void cpumf_set_count(struct cpumf_counters *counters, size_t number, uint64_t value)
{
    counters->values[number] = value;
    counters->has[number] = true;
    counters->end = number < counters->end ? counters->end : number + 1;
}

/* One CPU in one interval. */
struct cpumf_record {
    uint32_t system;  /* from cpumf_system() */
    uint32_t version; /* the second counter version, which tells the machine; 0 if unstated */
    uint32_t cpu;
    enum cpu_class cpu_class;
    uint32_t mhz;     /* 0 if unstated */
    int64_t start_us; /* since 1970, on a clock that does not jump */
    int64_t end_us;
    int64_t zone_us;  /* makes those local times */
    int64_t slack_us; /* by how much the times of one reading may differ between CPUs */
    bool is_lost;     /* the file says that the counts are incomplete */
    struct cpumf_counters counters;
};

enum polarity { POLARITY_HORIZONTAL, POLARITY_LOW, POLARITY_MEDIUM, POLARITY_HIGH, POLARITY_COUNT };

/* How a CPU was dispatched, in nanoseconds, so that intervals add up. */
struct cpumf_dispatch {
    uint64_t watched_ns;
    uint64_t parked_ns;
    uint64_t polarity_ns[POLARITY_COUNT]; /* all 0 if the polarity and the share are unknown */
    uint64_t entitled_ns;                 /* the time, weighted by its share of a physical CPU */
};

struct cpumf;
struct his_profile;

/* The run's own, made on first use. `path` is the file about to be read, of this `format`. */
struct cpumf *cpumf_of(struct run *run, const char *path, const char *format);

uint32_t cpumf_system(struct cpumf *cpumf, const char *name);
/* The same, but alone in its run it is process 0, as it is when its file has no name for it. */
uint32_t cpumf_host(struct cpumf *cpumf, const char *name);
/* For a file that names no system: the first such system that has no counts in this period yet,
 * else a new one that is called after the file. */
uint32_t cpumf_unnamed_system(struct cpumf *cpumf, const char *path, int64_t start_us,
                              int64_t end_us);
/* Such as "8561" and "704". The first description of a system on a machine is kept. */
void cpumf_describe_machine(struct cpumf *cpumf, const struct cpumf_record *record,
                            const char *type, const char *model);
/* A name that a file gives a counter, from which the models can tell the machine. */
void cpumf_name_counter(struct cpumf *cpumf, uint32_t number, const char *name, size_t length);

/* The record holds what was counted in its interval. One that is already there is left out. */
void cpumf_add_interval(struct cpumf *cpumf, const struct cpumf_record *record);
/* The record holds running totals at its end, and is changed. Totals that differ in `epoch` were
 * counted from different zeros. */
void cpumf_add_totals(struct cpumf *cpumf, struct cpumf_record *record, uint64_t epoch);
/* Of the record, only the system, the CPU and the times are used. */
void cpumf_add_dispatch(struct cpumf *cpumf, const struct cpumf_record *record,
                        const struct cpumf_dispatch *dispatch);

/* For a file that gave no counts: the error, if no other file gives any. */
void cpumf_explain_no_counts(struct cpumf *cpumf, const char *format, ...) PRINTF_LIKE(2, 3);

struct his_profile *cpumf_profile(struct cpumf *cpumf);

/* A reader's `finish`: makes a run for each generation of machine, since a run has one model. */
bool cpumf_finish(struct run *run, bool sound, struct error *error);

#endif
