/* gzip, over zlib. */
#ifndef REPORT_READ_GZIP_H
#define REPORT_READ_GZIP_H

#include "core/util/byte_stream.h"

extern const struct unpacker gzip_unpacker;

#endif
