/* A file that appears under its name whole, or not at all. */
#ifndef CORE_UTIL_OUTPUT_FILE_H
#define CORE_UTIL_OUTPUT_FILE_H

#include <stdio.h>

#include "core/util/error.h"

enum output_mode { OUTPUT_REPLACE, OUTPUT_NEVER_REPLACE };

struct output_file;

/* Creates a hidden temporary file beside `path`. */
struct output_file *output_file_open(const char *path, struct error *error);
FILE *output_file_stream(const struct output_file *output);
/* For a library that wants to open the file itself. */
const char *output_file_temporary_path(const struct output_file *output);

/* Closes the stream. A file server may report a full disk only now, so sync all files of a set
 * before publishing any. */
bool output_file_sync(struct output_file *output, struct error *error);
/* Syncs, and gives the file its name. Frees `output` either way. */
bool output_file_publish(struct output_file *output, enum output_mode mode, struct error *error);
/* Removes the temporary file and frees `output`. Accepts NULL. */
void output_file_discard(struct output_file *output);

/* From now on, open temporary files are removed at exit(), by the usual fatal signals and by a
 * crash. A crash for want of memory is reported as that. */
void output_file_remove_on_signal(void);

#endif
