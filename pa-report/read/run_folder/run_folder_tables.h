/* The tables of a pass in a run folder. run_folder_reader.c reads the info file that leads them. */
#ifndef REPORT_READ_RUN_FOLDER_TABLES_H
#define REPORT_READ_RUN_FOLDER_TABLES_H

#include "core/counts/counts.h"

struct stored_pass_reader {
    struct run *run;
    struct recording *recording;
    const char *info_path;
    const struct run_info *info;
    struct number_set
        thread_keys;  /* a process and a thread, numbered like the recording's threads */
    uint32_t *frames; /* for each row of the frames table, its place in the code map */
    size_t frame_count;
    uint32_t *arrays; /* the same for the arrays table */
    size_t array_count;
    struct error *error;
};

bool run_folder_read_counts(struct stored_pass_reader *reader, uint64_t rows);
/* Comes after the counts. */
bool run_folder_read_sockets(struct stored_pass_reader *reader);
/* Samples, executions, code and source: whichever the info file lists. Comes after the counts. */
bool run_folder_read_profile(struct stored_pass_reader *reader);
/* The length of ".TABLE.csv" at the end of `path`, or 0 if it names no table. */
size_t run_folder_table_suffix(const char *path);

#endif
