/* What a file of LIKWID's holds, between its text and the recordings: docs/inputs.md. */
#ifndef REPORT_READ_LIKWID_FILE_H
#define REPORT_READ_LIKWID_FILE_H

#include "core/counts/counts.h"

/* A column of LIKWID's tables. */
struct likwid_cpu {
    const char *host; /* "" and NO_INDEX, but under likwid-mpirun */
    uint32_t rank;
    uint32_t number;
};

enum likwid_quantity {
    LIKWID_COUNT,
    LIKWID_JOULES,
    LIKWID_SLOT_SHARE, /* a top-down fraction */
    LIKWID_LEVEL,      /* a temperature or a voltage, which does not add up */
    LIKWID_FILLER,     /* the upper half of a pair of counters */
};

struct likwid_event {
    const char *name;
    const char *counter; /* without its options */
    const char *box;     /* the part of the uncore that counted it; NULL for a core's counter */
    enum likwid_quantity quantity;
    bool is_estimate;
    double *values; /* for each CPU; NAN if not counted */
};

/* A row of LIKWID's table of metrics. */
struct likwid_figure {
    const char *title;
    const double *values; /* for each CPU; NAN if it has none */
};

/* One group's counts in one region. */
struct likwid_block {
    const char *region;
    const char *group_name; /* "" if the file does not say */
    uint32_t group;         /* from 1 */
    size_t line;
    double interval_end; /* in seconds; 0 for the whole run */
    const struct likwid_cpu *cpus;
    size_t cpu_count;
    double *seconds; /* these three have an item for each CPU, NAN if it is not stated */
    double *calls;
    double *mhz;
    struct likwid_event *events;
    size_t event_count;
    struct likwid_figure *figures;
    size_t figure_count;
    bool *is_doubtful; /* for each CPU: one of its counts cannot be right */
    bool has_metrics;  /* its events are still LIKWID's metrics, named by their titles */
    const struct likwid_block *whole; /* where groups took turns: all of them together */
};

/* One run of likwid-perfctr or likwid-mpirun. */
struct likwid_session {
    const char *cpu_name; /* NULL if there is no banner */
    const char *cpu_type;
    double nominal_mhz;
    const char *marker_warning; /* the first that LIKWID's library printed, or NULL */
    bool is_timeline;
    bool counts_kernel;
    struct likwid_block **blocks;
    size_t block_count;
};

/* Starts with its path, and the run and error for its messages. */
struct likwid_file {
    const char *path;
    struct run *run;
    struct error *error;
    struct arena arena;
    struct likwid_session *sessions;
    size_t session_count;
};

/* Sets "PATH:LINE: message". */
void likwid_error(const struct likwid_file *file, size_t line, const char *format, ...)
    PRINTF_LIKE(3, 4);
#define LIKWID_FAIL(...) (likwid_error(__VA_ARGS__), false)

/* `count` times NAN. */
double *likwid_blank_values(struct likwid_file *file, size_t count);
/* A block of the whole program, with nothing stated and room for `event_room` events. */
struct likwid_block *likwid_new_block(struct likwid_file *file, const struct likwid_cpu *cpus,
                                      size_t cpu_count, size_t event_room);
/* The title and the values must last as long as the file. */
void likwid_add_figure(struct likwid_file *file, struct likwid_block *block, const char *title,
                       const double *values);
void likwid_add_block(struct likwid_session *session, struct likwid_block *block);
bool likwid_has_several_groups(const struct likwid_session *session);
/* likwid-mpirun has a column of zeros for a CPU that never entered the region. */
bool likwid_took_part(const struct likwid_block *block, size_t cpu);
bool likwid_same_cpu(const struct likwid_cpu *a, const struct likwid_cpu *b);
/* The same event in the same box, or NULL. */
const struct likwid_event *likwid_find_event(const struct likwid_block *block,
                                             const struct likwid_event *like);
/* "-", nan and inf give NAN. A count may have digit groups, and any other value a decimal comma. */
bool likwid_read_value(const struct likwid_file *file, size_t line, const char *cell,
                       const char *row_name, bool is_count, double *value);
void likwid_file_free(struct likwid_file *file);

#endif
