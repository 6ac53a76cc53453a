/* The text that hpmcount, hpmstat and libhpm print, as it stands. */
#ifndef REPORT_READ_HPM_TEXT_H
#define REPORT_READ_HPM_TEXT_H

#include "core/counts/counts.h"

#define HPM_USER_TIME "user_ns"
#define HPM_UTILISATION "utilisation"
#define HPM_EXCLUSIVE_TIME RUN_EXCLUSIVE_PREFIX "elapsed_ns"
#define HPM_DEVIATION "duration_stddev_ns"
#define HPM_MINOR_FAULTS "minor_faults_count"
#define HPM_MAJOR_FAULTS "major_faults_count"
#define HPM_WILLING_SWITCHES "willing_switches_count"
#define HPM_FORCED_SWITCHES "forced_switches_count"

/* A counter; or a time or a count of resources, under the models' name for it. */
struct hpm_value {
    const char *name;
    long double number;
    bool is_counter;
    size_t set;         /* which set of a multiplexed run counted it, from 1; else 0 */
    double set_seconds; /* how long that set counted; 0 if it is not stated */
    size_t line;
};

struct hpm_section {
    const char *label; /* NULL for the whole program */
    const char *place; /* "FILE:LINE", or "" */
    uint32_t id;
    size_t line;
    struct hpm_value *values;
    size_t value_count;
};

/* One task's output, or one interval of hpmstat's. */
struct hpm_report {
    uint32_t task; /* NO_INDEX if the text does not say */
    bool has_usage;
    const char *mode;             /* as in "user+kernel"; NULL if it is not stated */
    struct hpm_section *sections; /* the whole program's is first */
    size_t section_count;
    /* While it is read. */
    bool is_past_heading; /* the open section has a counter */
    size_t sets;          /* how many have begun */
    bool is_in_set;
    double set_seconds;
};

/* Starts as {0}. Its strings live in the run's arena. */
struct hpm_text {
    const char *tool;      /* as its banner names it, or NULL */
    const char *processor; /* likewise */
    struct hpm_report *reports;
    size_t report_count;
};

bool hpm_text_recognise(const char *text);
/* The caller frees `hpm` either way. */
bool hpm_text_read(const char *path, const char *text, struct run *run, struct hpm_text *hpm,
                   struct error *error);
void hpm_text_free(struct hpm_text *hpm);

/* The first of that name outside any set, or NULL. */
const struct hpm_value *hpm_find(const struct hpm_section *section, const char *name);

#endif
