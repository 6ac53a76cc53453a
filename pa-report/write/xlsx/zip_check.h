#ifndef REPORT_WRITE_XLSX_ZIP_CHECK_H
#define REPORT_WRITE_XLSX_ZIP_CHECK_H

#include <stdbool.h>
#include <unzip.h>

/* Makes each part the current one in turn. False if a visit is, or the zip is unreadable. */
bool zip_every_part(const char *path, bool (*visit)(unzFile zip, void *context), void *context);

/* Whether every part of a workbook unpacks and closes the XML element that it opens with. When a
 * temporary file fills up, libxlsxwriter reports success and packs what it got. */
bool zip_is_whole(const char *path);

/* Whether every part is dated 1980-01-01, as libxlsxwriter and Excel leave them. */
bool zip_is_undated(const char *path);

enum { ZIP_PART_START = 4096 };
/* Up to that many bytes of a part, for the caller to free; empty if there is no such part. */
char *zip_part_start(const char *path, const char *name);

#endif
