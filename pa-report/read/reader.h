/* A reader knows one file format and no formula. inputs.c lists them. */
#ifndef REPORT_READ_READER_H
#define REPORT_READ_READER_H

#include "core/counts/counts.h"
#include "core/util/byte_stream.h"

struct reader {
    bool (*recognise)(const char *text);
    /* Adds the file's recordings to the run. */
    bool (*read)(const char *path, const char *text, struct run *run, struct error *error);
    /* For a format of several files: the caller frees the path of the file that stands for this
     * one, or gets NULL. May be NULL. */
    char *(*leading_file)(const char *path);
    /* For a binary format, which need not fit in memory; beside `recognise` and `read`, or in
     * their place. May be NULL. */
    bool (*recognise_bytes)(const struct byte_stream *stream);
    bool (*read_bytes)(struct byte_stream *stream, struct run *run, struct error *error);
    /* For a reader that sums files in run->gathered: makes the recordings if all is `sound`, and
     * frees it. Returns whether all is still sound. May be NULL. */
    bool (*finish)(struct run *run, bool sound, struct error *error);
    bool reads_apart;    /* it needs nothing of the run, and adds only what run_absorb() moves */
    bool keeps_text;     /* no terminal shows it, so odd characters belong to its names */
    bool is_last_resort; /* it knows so many files that it must come last, also in a folder */
};

/* Calls its `read`, and says so if the text is not UTF-8. */
bool read_text(const struct reader *reader, const char *path, const char *text, struct run *run,
               struct error *error);

extern const struct reader fapp_reader;
extern const struct reader fapppx_reader;
extern const struct reader hpm_reader;
extern const struct reader likwid_reader;
extern const struct reader papi_reader;
extern const struct reader perf_stat_reader;
extern const struct reader run_folder_reader;
extern const struct reader table_reader;
extern const struct reader toplev_reader;
extern const struct reader lshwc_reader;
extern const struct reader smf_reader;
extern const struct reader his_counts_reader;
extern const struct reader his_samples_reader;
extern const struct reader his_map_reader;

#endif
