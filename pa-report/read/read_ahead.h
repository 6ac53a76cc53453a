/* Reads large files on all cores, each into a run of its own, before their turn comes. */
#ifndef REPORT_READ_READ_AHEAD_H
#define REPORT_READ_READ_AHEAD_H

#include "core/util/text.h"
#include "pa-report/read/reader.h"

/* The reader that knows the file, if it reads apart: then `text` holds the file. Else NULL. */
typedef const struct reader *reader_finder(const char *path, struct text *text);

/* Starts as {0}. */
struct read_ahead {
    struct early_file *files;
    size_t count;
    struct names paths; /* numbered like the files */
};

/* The paths must outlive it. */
void read_ahead_start(struct read_ahead *ahead, const char *const *paths, size_t count,
                      reader_finder *find_reader);
/* Moves the file's counts into the run. False if it is yet to be read, as one with a fault is. */
bool read_ahead_take(struct read_ahead *ahead, const char *path, struct run *run);
void read_ahead_free(struct read_ahead *ahead);

#endif
