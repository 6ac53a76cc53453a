/* A file or standard input, gzipped or not, whose first bytes can be looked at before it is read.
 */
#ifndef CORE_BYTE_STREAM_H
#define CORE_BYTE_STREAM_H

#include <stddef.h>
#include <stdint.h>

#include "core/util/error.h"

enum { STREAM_START_SIZE = 4096 };

struct byte_stream {
    const char *path;
    struct gzFile_s *file;
    struct pipe_meter *meter; /* NULL unless it is a pipe */
    size_t size;              /* of an ordinary file that is not compressed; else 0 */
    uint8_t start[STREAM_START_SIZE];
    size_t start_length; /* less than its size only for a shorter file */
    size_t start_used;
};

/* The length of the path without an ending .gz. */
size_t unpacked_path_length(const char *path);
/* The path, with .gz added if only that file exists. The caller frees it. */
char *path_as_stored(const char *path);

/* "-" is standard input. The caller closes the stream if this succeeds. */
bool byte_stream_open(struct byte_stream *stream, const char *path, struct error *error);
/* From the first byte on. *got is less than `length` only at the end. */
bool byte_stream_read(struct byte_stream *stream, void *into, size_t length, size_t *got,
                      struct error *error);
/* The bytes that all streams have given so far, on any thread. */
uint64_t byte_stream_total_read(void);
void byte_stream_close(struct byte_stream *stream);

#endif
