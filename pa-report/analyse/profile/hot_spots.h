/* Samples summed by object, function, source line, address unit and instruction. */
#ifndef REPORT_ANALYSE_PROFILE_HOT_SPOTS_H
#define REPORT_ANALYSE_PROFILE_HOT_SPOTS_H

#include "pa-report/analyse/judge/analysis.h"
#include "pa-report/analyse/judge/place_figures.h"
#include "pa-report/analyse/profile/sample_filter.h"

enum spot_kind {
    SPOT_LINE,
    SPOT_FUNCTION,
    SPOT_OBJECT,
    SPOT_UNIT,
    SPOT_INSTRUCTION,
    SPOT_KIND_COUNT
};
extern const char *const spot_kind_names[];

enum { DEFAULT_ADDRESS_UNIT = 64, SMALLEST_ADDRESS_UNIT = 8, LARGEST_ADDRESS_UNIT = 4096 };

/* Texts are "" where they are unknown or finer than the spot's kind. NAN is unknown too. */
struct spot {
    const char *object;
    const char *function;
    const char *file;
    uint32_t line;
    uint64_t address; /* of a unit or an instruction */
    uint32_t site;    /* its hottest */
    double samples;
    double seconds;
    double share_of_all; /* in percent, like the bands */
    double share_of_selected;
    double bands[MAX_SPOT_BANDS];
    double instructions;
    double error; /* half the range of that and of the CPI, as a part of them; 0 if it is exact */
    double classified_seconds; /* in functions whose instructions are all listed */
    double cpi;
    double relative_cpi; /* over its object's */
};

struct spot_list {
    struct spot *items; /* hottest first */
    size_t count;
};

struct spot_request {
    struct sample_filters filters;
    uint32_t address_unit;
};

struct hot_spots {
    const struct spot_request *request;
    const char *region;
    uint32_t region_index;
    double samples;
    double selected_samples;
    bool is_part;          /* a filter, a delay or a duration left some of the region out */
    const uint32_t *bands; /* their metrics */
    size_t band_count;
    bool has_estimates; /* the instructions come from bursts */
    const char *no_cpi; /* why no spot has a CPI, or NULL */
    struct spot_list lists[SPOT_KIND_COUNT];
};

struct sample_index;
struct spot_finder;

/* For each selected region that has samples, the longest first. */
struct hot_regions {
    struct hot_spots *items;
    size_t count;
    struct spot_finder *finder; /* that made them */
};

/* The analysis and the request must outlive it, and it must outlive what it finds. */
struct spot_finder *spot_finder_new(const struct analysis *analysis,
                                    const struct spot_request *request);
void spot_finder_free(struct spot_finder *finder);
/* Which of the sampled bands a text of the code map names; MAX_SPOT_BANDS if none. */
size_t spot_finder_band(const struct spot_finder *finder, uint32_t text);

const struct sample_index *spot_finder_samples(const struct spot_finder *finder);

struct hot_regions hot_regions_find(struct spot_finder *finder, const bool *selected);
/* Only the lines, and no CPI, of one row: a thread's, a process's or the job's. */
struct hot_regions hot_lines_find(struct spot_finder *finder, const bool *selected, uint32_t row);
void hot_regions_free(struct hot_regions *regions);
/* A region's lines and instructions, whatever is selected or filtered; NULL if it has no samples.
 * The finder owns them. */
const struct hot_spots *hot_spots_unfiltered(struct spot_finder *finder, uint32_t region);

/* A spot's numbers, under their names in CSV and JSON. */
enum { SPOT_FIGURE_COUNT = 7 };
struct spot_figure {
    const char *name;
    double value;
};
void spot_figures(const struct spot *spot, struct spot_figure figures[SPOT_FIGURE_COUNT]);

/* Half the width of its CPI's error range; NAN if it has none. */
double spot_cpi_range(const struct spot *spot);

/* SIZE_MAX if none is above 0. */
size_t largest_band(const double *bands, size_t count);
/* Among the hot spots' bands, the spot's largest; SIZE_MAX if it has none. */
size_t spot_main_band(const struct hot_spots *spots, const struct spot *spot);

#endif
