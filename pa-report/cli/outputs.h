/* Hands a report to the writer that each output asks for, and publishes the files. */
#ifndef REPORT_CLI_OUTPUTS_H
#define REPORT_CLI_OUTPUTS_H

#include "pa-report/document/compose/compose.h"
#include "pa-report/write/data/data_formats.h"

enum output_format {
    FORMAT_TEXT,
    FORMAT_CSV,
    FORMAT_JSON,
    FORMAT_FOLDED,
    FORMAT_XLSX,
    FORMAT_PNG,
    FORMAT_SVG,
    FORMAT_PDF,
    FORMAT_HTML,
    FORMAT_CHART_LIST
};
/* Both end with NULL. The first formats can go to standard output, and have a name for that. */
extern const char *const output_endings[];
extern const char *const stream_format_names[];

struct output {
    const char *path; /* NULL for standard output */
    enum output_format format;
    enum csv_table table; /* of CSV, and for hot spots also of text */
    const char *chart;    /* of a picture; NULL for the first */
    bool must_be_new;     /* fail, rather than replace a file that has come since */
};

/* No file is replaced until all are written. */
bool outputs_write(const struct report_set *set, const struct output *outputs, size_t count,
                   struct error *error);

#endif
