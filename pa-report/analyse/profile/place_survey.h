/* The figures of a place that come from its instructions. */
#ifndef REPORT_ANALYSE_PROFILE_PLACE_SURVEY_H
#define REPORT_ANALYSE_PROFILE_PLACE_SURVEY_H

#include "pa-report/analyse/profile/code_places.h"
#include "pa-report/analyse/profile/loop_work.h"

struct place_member {
    uint32_t site;
    const struct spot *spot; /* NULL if it has no sample */
};

struct place_survey {
    const struct code_map *code;
    const struct region_work *work;
    const struct region_arrays *arrays;
    double hertz;
};

/* The place has its time and its loop already. */
void place_survey(const struct place_survey *survey, const struct place_member *members,
                  size_t count, struct code_place *place);

#endif
