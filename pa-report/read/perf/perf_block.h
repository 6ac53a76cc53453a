/* The output of one perf stat command: a file holds one or more, among other text. */
#ifndef REPORT_READ_PERF_BLOCK_H
#define REPORT_READ_PERF_BLOCK_H

#include "pa-report/read/perf/perf_line.h"

enum perf_style { PERF_TEXT, PERF_CSV, PERF_JSON };

struct perf_count {
    struct perf_line line; /* its spans are copies in the file's sets */
    size_t line_number;
    uint32_t event; /* these three in those sets */
    uint32_t place;
    uint32_t cgroup;
    uint32_t repeat;   /* how often its event came before, in the same interval, place and cgroup */
    uint32_t series;   /* the event and its repeat; see perf_series.h */
    bool is_recovered; /* from the other count of its pair, and the ratio that perf printed */
};

/* What perf derived from its counts. Its strings live in the file's sets. */
struct perf_figure {
    const char *label; /* as printed, with its unit */
    const char *group; /* the event or group of figures that it follows; may be "" */
    const char *name;  /* of a share or ratio that may be the only copy; else "" */
    const char *unit;
    const char *pmu; /* "" if none is named */
    double value;    /* may be NAN */
    bool is_scaled;
    uint64_t stamp_ns;
    uint32_t place;
    uint32_t cgroup;
    size_t line_number;
};

struct perf_block {
    enum perf_style style;
    size_t line_number;
    const char *started;
    const char *target; /* what the heading says was counted; NULL without a heading */
    uint32_t runs;      /* whose mean it is; 0 if not stated */
    bool is_system_wide;
    bool has_interval_heading;
    bool follows_start_line;
    bool has_other_lines;
    bool has_elapsed;
    bool has_user;
    bool has_kernel;
    uint64_t elapsed_ns;
    uint64_t user_ns;
    uint64_t kernel_ns;
    struct perf_count *counts;
    size_t count;
    struct perf_figure *figures;
    size_t figure_count;
};

/* Starts as {PATH}. The blocks point into it. */
struct perf_file {
    const char *path;
    struct arena arena;
    struct names events, places, cgroups, units, figure_words;
    const char *cpuid;   /* what -v prints; else NULL */
    size_t unended_line; /* a last line that has no end; else 0 */
    size_t odd_line;     /* a line of an interval that cannot be read; else 0 */
    size_t cut_line;     /* a last line that has no end and cannot be read; else 0 */
    struct perf_block *blocks;
    size_t block_count;
};

bool perf_recognise(const char *text);
/* Finds the blocks by their headings, footers and stamps. */
bool perf_file_scan(struct perf_file *file, const char *text, struct error *error);
/* The newest perf prints one count of a pair, and their ratio. This adds the other count. */
void perf_recover_counts(struct perf_file *file, struct perf_block *block);
/* Sets each count's repeat, parts runs that nothing but their events tells apart, and drops the
 * totals that follow intervals. */
bool perf_file_settle(struct perf_file *file, struct error *error);
void perf_file_free(struct perf_file *file);

/* Sets the error for output that several processes wrote. Returns false. */
bool perf_refuse_mixed(const struct perf_file *file, size_t line, const char *sign,
                       struct error *error);

#endif
