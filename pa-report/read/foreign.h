/* Files that users take for counter files: what each is, and what to give instead. */
#ifndef REPORT_READ_FOREIGN_H
#define REPORT_READ_FOREIGN_H

#include "core/util/byte_stream.h"

/* For a file that no reader knows. If its start shows its kind, this sets the error and returns
 * true. */
bool foreign_describe(const struct byte_stream *stream, struct error *error);

#endif
