/* What a pass hands to the store: counts columns, tables and info keys. It stays
 * in memory until pass_files_write() publishes it. */
#ifndef PA_COLLECT_STORE_PASS_OUTPUT_H
#define PA_COLLECT_STORE_PASS_OUTPUT_H

#include "core/counts/run_folder.h"
#include "pa-collect/os/index_map.h"
#include "pa-collect/threads/threads.h"

/* Numbers that are not known are NO_INDEX. */
struct output_thread {
    uint32_t thread; /* NO_INDEX is written as `all`: one row for the whole process */
    uint32_t creator;
    uint32_t ordinal;
    const char *name; /* copied; may be NULL */
    enum thread_role role;
};

struct output_thread output_thread_of(const struct followed_thread *thread);

struct output_row {
    struct output_thread who;
    const struct followed_thread *followed; /* gives the row its times; may be NULL */
    char *region;                           /* NULL for the whole program */
    uint64_t calls;                         /* of a region */
    uint64_t interval_ns;                   /* where its interval ends; 0 for a whole life */
    struct counter_times times;             /* of its hardware events */
    char *name;
    uint64_t *values;
};

struct output_table {
    char *name;
    FILE *stream;
    char *text;
    size_t length;
};

/* Starts as {0}. */
struct pass_output {
    struct names columns;
    struct index_map shares; /* the columns that hold one */
    struct output_row *rows;
    size_t row_count;
    struct output_table **tables;
    size_t table_count;
    struct run_info info; /* the pass's own keys */
    char *skipped;        /* why there is no result, or NULL */
};

/* Returns its place in each row's values, where it is NOT_COUNTED so far. */
uint32_t pass_output_add_column(struct pass_output *output, const char *name);
uint32_t pass_output_add_named_column(struct pass_output *output, const char *first,
                                      const char *second);
/* Its values are in parts of OUTPUT_WHOLE_SHARE, and are written as decimals. */
enum { OUTPUT_WHOLE_SHARE = 10000 };
void pass_output_make_share(struct pass_output *output, uint32_t column);
/* Adds an exclusive form of each column so far, in the same order. */
void pass_output_add_exclusive_columns(struct pass_output *output);
/* Returns the row's values to fill in, one for each column, all NOT_COUNTED so far. */
uint64_t *pass_output_add_row(struct pass_output *output, struct output_thread who);
/* The same for a thread that was followed, which must last until the pass is saved. */
struct output_row *pass_output_add_followed(struct pass_output *output,
                                            const struct followed_thread *thread);
/* Adds the followed threads' estimates: of what we cost them, and of CPU time that was not read. */
void pass_output_add_estimates(struct pass_output *output);
/* Makes the last row a region's. */
void pass_output_name_region(struct pass_output *output, const char *region, uint64_t calls);
/* The stream for passNN-rankR.NAME.csv. Write the header and the rows; the store counts them. */
FILE *pass_output_add_table(struct pass_output *output, const char *name);
/* Drops the rows, tables and keys. The reason is a lower-case sentence with cause and remedy. */
void pass_output_skip(struct pass_output *output, const char *format, ...) PRINTF_LIKE(2, 3);
void pass_output_free(struct pass_output *output);

#endif
