/* The layout for counts of whole systems over time, where no process is the one to tune: by
 * process, then region, then interval and thread. A template asks for it with `survey`. */
#ifndef REPORT_DOCUMENT_SURVEY_SURVEY_H
#define REPORT_DOCUMENT_SURVEY_SURVEY_H

#include "pa-report/document/parts/composer.h"

/* One process in one region. */
struct subject {
    const char *name; /* such as "SYSA zIIP" */
    uint32_t row;
    bool is_sum; /* of the subjects before it, which are its process's other regions */
    uint32_t *intervals;
    size_t interval_count;
};

struct subjects {
    struct subject *items;
    size_t count;
    bool has_regions;
};

/* survey_subjects.c. The selected ones; they live in the composer's arena. */
struct subjects survey_subjects(const struct composer *composer);
/* The process's name; for one without, the run's if it is alone, else its rank. */
const char *survey_process_name(const struct composer *composer, uint32_t rank);
/* When the row's interval ends: a date and a time of day, or seconds. */
const char *survey_interval_name(const struct composer *composer, uint32_t row);

/* survey_charts.c */
void add_survey_charts(const struct composer *composer, const struct subjects *subjects,
                       const struct sheet_plan *plan, struct sheet *sheet);

/* survey_sheets.c */
sheet_test survey_sheet_has_content;
sheet_composer compose_survey_sheet;
/* A row for each subject and one for the job; NULL if none of the metrics has a value. */
struct table *survey_overview(const struct composer *composer, const struct subjects *subjects,
                              struct metric_list metrics);

/* survey_summary.c */
sheet_composer compose_survey_summary;

#endif
