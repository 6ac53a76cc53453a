/* The first half of a search for hot spots: the samples and instructions of each site. */
#ifndef REPORT_ANALYSE_PROFILE_SITE_TOTALS_H
#define REPORT_ANALYSE_PROFILE_SITE_TOTALS_H

#include "pa-report/analyse/profile/hot_spots.h"

struct site_total {
    double samples;
    double seconds;
    double instructions;
    double instructions_range;
    double bands[MAX_SPOT_BANDS];
};

struct spot_finder {
    const struct analysis *analysis;
    const struct code_map *code;
    const struct spot_request *request;
    struct sample_index *samples;
    const struct recording **profiled; /* those of sampling and exact passes */
    size_t profiled_count;
    struct region_bursts *bursts; /* for each region */
    size_t band_count;
    uint8_t *band_of_text;         /* from 1; 0 if the text names none */
    bool *takes_site;              /* by the request's filters */
    struct hot_spots **unfiltered; /* for each region, once asked for */

    /* The rest is about the search in hand. It touches only the sites that have something. */
    struct hot_spots *spots;
    struct site_total *totals; /* for each site */
    bool *is_touched;
    uint32_t *touched;
    size_t touched_count;
    double all_seconds;
    double selected_seconds;
    double cycles_per_second; /* NAN if there is to be no CPI */
};

/* Starts a search, whose results go to `spots`: sums a row's samples. `selected` is NULL for all.
 */
void site_totals_start(struct spot_finder *finder, struct hot_spots *spots,
                       const struct spot_request *request, const bool *selected, uint32_t row);
/* Adds what the sampling and exact passes of the selected ranks tell. */
void site_totals_add_passes(struct spot_finder *finder, const bool *selected,
                            bool with_instructions);

/* `spots` may be NULL. */
void hot_spots_free_lists(const struct hot_spots *spots);

#endif
