/* A sheet that has no figures of its own. Its reader chooses a region and a process, and it looks
 * theirs up in the other sheets' grids. */
#ifndef REPORT_DOCUMENT_LOOKUP_H
#define REPORT_DOCUMENT_LOOKUP_H

#include "pa-report/document/document.h"

/* A total, and twelve threads or processes. */
enum { MOST_VIEW_PLACES = 13 };

/* What one choice shows side by side. */
struct view {
    const char *region;
    const char *process;
    const char *caption;
    uint32_t places[MOST_VIEW_PLACES]; /* their ids */
    const char *labels[MOST_VIEW_PLACES];
    size_t place_count;
};

/* A column of a grid that has places. */
struct grid_column {
    const struct sheet *sheet;
    size_t column;
};

struct lookup_line {
    const char *section;
    const char *label;
    struct grid_column source;
};

struct lookup {
    struct view *views; /* the first is chosen at the start */
    size_t view_count;
    size_t most_places; /* of any view */
    const char **regions;
    size_t region_count;
    const char **processes;
    size_t process_count;
    const char *no_view; /* the caption of any other choice */
    struct lookup_line *lines;
    size_t line_count;
    const struct chart *chart;         /* of the first view, with `most_places` bars; or NULL */
    struct grid_column *chart_sources; /* for each series */
};

#endif
