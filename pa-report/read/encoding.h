/* Which encoding a file has. ICU tells UTF-16, with or without a mark, and GLib tells UTF-8. */
#ifndef REPORT_READ_ENCODING_H
#define REPORT_READ_ENCODING_H

#include "core/util/text_file.h"

/* An encoding_finder. */
const char *encoding_find(const char *bytes, size_t length);
/* Names the encoding of text that is neither UTF-8 nor UTF-16. Until then its bytes are kept, since
 * Shift_JIS and Latin-1 cannot be told apart for sure. */
bool encoding_set_other(const char *name, struct error *error);
/* The first line that is not UTF-8; 0 if there is none. */
size_t text_line_not_utf8(const char *text);

#endif
