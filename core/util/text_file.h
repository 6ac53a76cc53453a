/* The one place where a text file's bytes become a string. */
#ifndef CORE_UTIL_TEXT_FILE_H
#define CORE_UTIL_TEXT_FILE_H

#include "core/util/byte_stream.h"
#include "core/util/text.h"

enum text_file_status { TEXT_FILE_OK, TEXT_FILE_UNREADABLE, TEXT_FILE_BINARY };

/* Gives iconv's name for the encoding of the bytes, or NULL if they are to be kept. */
typedef const char *encoding_finder(const char *bytes, size_t length);
/* For every file that is read from now on. Until then, only a byte-order mark tells UTF-16. */
void text_file_use_finder(encoding_finder *finder);

#define ENCODING_ADVICE "save it as UTF-8, or give --encoding, such as cp932 (Shift_JIS) or latin1"

/* The number of the line that holds text[offset]. */
size_t text_line_at(const char *text, size_t offset);

/* For text from a terminal or a web page: drops colour codes, and makes no-break spaces blanks.
 * Returns whether that changed it. */
bool text_clean_pasted(char *text);

/* Reads a file, or standard input for "-". UTF-16 becomes UTF-8, a byte-order mark is dropped and
 * every line end becomes \n. On TEXT_FILE_OK the caller frees *text; otherwise `error` is set. */
enum text_file_status text_file_read(const char *path, char **text, struct error *error);
/* The same, for a stream that is open and unread. */
enum text_file_status text_stream_read(struct byte_stream *stream, char **text,
                                       struct error *error);
/* The same into buffer->data, which the caller frees in any case. One buffer for many large files
 * spares the cost of fresh pages. */
enum text_file_status text_stream_refill(struct byte_stream *stream, struct text *buffer,
                                         struct error *error);

#endif
