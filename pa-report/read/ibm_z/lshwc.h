/* The output of Linux's lshwc, as its forms have it in common. */
#ifndef REPORT_READ_LSHWC_H
#define REPORT_READ_LSHWC_H

#include "pa-report/read/ibm_z/cpumf.h"

enum lshwc_label { LSHWC_CPU, LSHWC_TOTAL, LSHWC_DELTA };

struct lshwc_count {
    uint64_t value;
    uint32_t number;
};

struct lshwc_row {
    size_t line;
    enum lshwc_label label;
    uint32_t cpu;
    uint32_t start;   /* counts the starts of lshwc, where outputs follow one another in a file */
    uint32_t version; /* the second counter version; 0 if unstated */
    const char *host; /* or NULL */
    int64_t local;    /* these two in seconds since 1970; `epoch` is 0 if unstated */
    int64_t epoch;
    size_t first_count; /* in the file's counts */
    size_t count_count;
};

struct lshwc_file {
    const char *path;
    struct run *run;
    struct cpumf *cpumf;
    struct error *error;
    struct lshwc_row *rows;
    size_t row_count;
    struct lshwc_count *counts;
    size_t count_count;

    bool is_hexadecimal;
    char point;            /* the decimal mark, if the number at hand needs it */
    size_t long_count;     /* numbers of four digits or more */
    size_t lettered_count; /* those of any length with a digit from a to f, and no 0x */
};

/* lshwc.c. Those that can fail set the file's error. */
struct lshwc_row *lshwc_add_row(struct lshwc_file *file, size_t line);
/* "CPU3" or "3", "Total" or "Delta". */
bool lshwc_read_label(struct lshwc_file *file, struct lshwc_row *row, const char *text);
/* Decimal or hexadecimal; a fall that lshwc printed as negative wraps around. */
bool lshwc_read_number(struct lshwc_file *file, size_t line, const char *text, uint64_t *number);
/* To the last row. */
void lshwc_add_count(struct lshwc_file *file, uint32_t number, uint64_t value);

/* lshwc_csv.c and lshwc_keyed.c */
bool lshwc_csv_recognise(const char *text);
bool lshwc_csv_parse(struct lshwc_file *file, const char *text);
bool lshwc_json_recognise(const char *text);
bool lshwc_json_parse(struct lshwc_file *file, const char *text);
bool lshwc_pairs_recognise(const char *text);
bool lshwc_pairs_parse(struct lshwc_file *file, const char *text);

/* lshwc_readings.c. Hands the rows over as intervals. */
bool lshwc_add_readings(struct lshwc_file *file);

#endif
