/* One line of perf stat's output, in any of its three styles. */
#ifndef REPORT_READ_PERF_LINE_H
#define REPORT_READ_PERF_LINE_H

#include <string.h>
#include <strings.h>

#include "core/counts/counts.h"
#include "pa-report/read/line_cursor.h"

/* A part of a line. */
struct span {
    const char *start;
    size_t length;
};

enum perf_state { PERF_COUNTED, PERF_NOT_COUNTED, PERF_NOT_SUPPORTED };

struct perf_line {
    uint64_t stamp_ns; /* where its interval ends; else 0 */
    bool is_summary;   /* CSV marks the totals that follow intervals */
    enum thread_kind kind;
    struct span place; /* CPU3, S0-D0-C1, or a thread's name and id */
    uint32_t cpus;     /* in a core, die, socket or node; else 1 */
    enum perf_state state;
    long double value; /* as perf scaled it */
    bool has_fraction;
    bool is_rounded; /* by a spreadsheet */
    struct span unit;
    struct span event;
    struct span cgroup;
    bool has_running; /* it states the next two, or the second */
    uint64_t run_ns;
    double coverage;
    double spread;   /* over repeats, in percent */
    bool has_metric; /* perf derives a figure here, as it does at the head of a metric's group */
    bool is_aligned; /* text: padded as perf pads it, and so no program's output */
};

enum perf_parse {
    PERF_OTHER,  /* a program's output, or a line of derived figures */
    PERF_BROKEN, /* it starts as a count does */
    PERF_COUNT,
};

enum { PERF_SEPARATOR_SIZE = 8 };

/* Each takes a line without its end. */
enum perf_parse perf_parse_text(const char *text, struct perf_line *line);
enum perf_parse perf_parse_json(const char *text, struct perf_line *line);
enum perf_parse perf_parse_csv(const char *text, const char *separator, struct perf_line *line);
/* False unless the line is a count in the style of -x. */
bool perf_find_separator(const char *text, char separator[PERF_SEPARATOR_SIZE]);

/* Each reads only the stamp and the place that open a line. The first returns what follows. */
const char *perf_read_text_key(const char *text, struct perf_line *line);
void perf_read_csv_key(const char *text, const char *separator, struct perf_line *line);
void perf_read_json_key(const char *text, struct perf_line *line);

/* The words are not empty, and have the figure's unit. */
struct perf_comment {
    struct span value;
    struct span words;
};

/* Each finds the figure that ends a count's line, or that has a line of its own. */
bool perf_read_text_comment(const char *text, struct perf_comment *comment);
bool perf_read_csv_comment(const char *text, const char *separator, struct perf_comment *comment);
bool perf_read_json_comment(const char *text, struct perf_comment *comment);

/* Reads the spread and the coverage that end a line of text. */
void perf_read_text_ending(const char *text, struct perf_line *line);
/* Whether the line holds only a further derived figure of the count above it. */
bool perf_is_continuation(const char *text);
/* Whether the line is "1.25 seconds WHAT". */
bool perf_parse_seconds(const char *text, const char *what, uint64_t *nanoseconds);

/* What the styles share. Those that take a cursor move it past what they read. */
/* In any letter case. */
static inline bool span_is(struct span span, const char *text)
{
    return strlen(text) == span.length &&
           (!span.length || !strncasecmp(span.start, text, span.length));
}
bool perf_scan_stamp(const char **cursor, uint64_t *nanoseconds);
/* A number in any locale, or perf's words for none. Its length is 0 if there is neither. */
struct span perf_scan_value(const char **cursor);
/* Sets the state and the value. Set the unit first: it tells a fraction from a digit group. */
bool perf_read_value(struct span text, struct perf_line *line);
/* A number whose one mark, if any, is the decimal one. */
bool perf_read_decimal(struct span text, long double *value);
/* THREAD_UNNAMED if it is no CPU, core, cache, cluster, die, socket or node. */
enum thread_kind perf_place_kind(struct span place);
bool perf_is_unit(struct span word);
bool perf_is_event_name(const char *name);

#endif
