/* A run with its model, metrics, flags and quality checks: all that the outputs draw on. */
#ifndef REPORT_ANALYSE_JUDGE_ANALYSIS_H
#define REPORT_ANALYSE_JUDGE_ANALYSIS_H

#include "pa-report/analyse/judge/rulebooks.h"

struct analysis_request {
    const char *model;      /* NULL: the one that the input names or matches */
    const char *thresholds; /* NULL: the model's */
    const char **settings;  /* NAME=VALUE */
    size_t setting_count;
    bool exclusive;
    bool same_job; /* the user vouches that imported passes belong together */
};

/* The whole job's figures for one region in one pass. NAN where unknown. */
struct pass_figures {
    double time;
    double clock;
    double work;
};

enum parameter_source { FROM_MODEL, FROM_INPUT, FROM_SETTING };

struct analysis {
    struct run *run;
    struct model *model;
    struct joined joined;
    struct evaluation *evaluation;
    struct thresholds thresholds;
    struct pass_figures *pass_figures; /* [region * pass_count + pass] */
    uint32_t *job_rows;                /* for each region */
    uint32_t *regions_by_time;         /* longest first */
    enum parameter_source *parameter_sources;
    bool is_exclusive;        /* each region's figures leave out the regions inside it */
    bool *unsupported_events; /* for each event: the input's machine cannot count it */
};

enum analysis_result { ANALYSIS_DONE, ANALYSIS_FAILED, ANALYSIS_BAD_SETTING };

/* Adds notes to the run. That and the rulebook must outlive the analysis. The caller frees it
 * either way. */
enum analysis_result analysis_make(struct analysis *analysis, struct run *run,
                                   const struct rulebook *rulebook,
                                   const struct analysis_request *request, struct error *error);
void analysis_free(struct analysis *analysis);

const struct values *analysis_metric(const struct analysis *analysis, uint32_t metric);
/* NAN where it is absent. */
double analysis_value(const struct analysis *analysis, uint32_t metric, size_t row);
/* NO_INDEX if the process has no row in the region. */
uint32_t analysis_process_row(const struct analysis *analysis, uint32_t region, uint32_t rank);
/* NO_INDEX if the thread has no row in the region. */
uint32_t analysis_thread_row(const struct analysis *analysis, uint32_t region, uint32_t thread);
/* The row after the last of a region. */
size_t analysis_region_end(const struct analysis *analysis, uint32_t region);
/* The row after those that are part of a thread's, a process's or the job's. */
size_t analysis_row_end(const struct analysis *analysis, uint32_t row);

#endif
