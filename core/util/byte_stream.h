/* A file, or standard input, whose first bytes can be looked at before it is read. */
#ifndef CORE_UTIL_BYTE_STREAM_H
#define CORE_UTIL_BYTE_STREAM_H

#include <stdint.h>
#include <stdio.h>

#include "core/util/error.h"

enum { STREAM_START_SIZE = 4096 };

struct byte_stream {
    const char *path;
    FILE *file;
    void *unpacking; /* the unpacker's state, if the file is compressed */
    uint8_t start[STREAM_START_SIZE];
    size_t start_length; /* less than its size only for a shorter file */
    size_t start_used;
};

/* Reads compressed files. A program brings its own, so that core/ needs no library for it. */
struct unpacker {
    /* NULL unless these first bytes, which were already read from the file, are of its format. */
    void *(*open)(const char *path, FILE *file, const uint8_t *start, size_t length);
    bool (*read)(void *state, void *into, size_t length, size_t *got, struct error *error);
    void (*close)(void *state);
};

/* For every stream that is opened from now on. */
void byte_stream_use_unpacker(const struct unpacker *chosen);

/* The length of the path without an ending .gz. */
size_t unpacked_path_length(const char *path);
/* The path, with .gz added if only that file exists. The caller frees it. */
char *path_as_stored(const char *path);

/* "-" is standard input. The caller closes the stream if this succeeds. */
bool byte_stream_open(struct byte_stream *stream, const char *path, struct error *error);
/* From the first byte on. *got is less than `length` only at the end. */
bool byte_stream_read(struct byte_stream *stream, void *into, size_t length, size_t *got,
                      struct error *error);
/* The size of an ordinary file that is not compressed; else 0. */
size_t byte_stream_size(const struct byte_stream *stream);
/* The bytes that all streams have given so far, on any thread. */
uint64_t byte_stream_total_read(void);
void byte_stream_close(struct byte_stream *stream);

#endif
