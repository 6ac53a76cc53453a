/* How wide text sets in a workbook's body font, a little on the safe side. A workbook cannot ask
 * its viewer to fit merged cells or columns, so their sizes are worked out here. */
#ifndef REPORT_WRITE_XLSX_TEXT_METRICS_H
#define REPORT_WRITE_XLSX_TEXT_METRICS_H

#include <stddef.h>

size_t text_pixels(const char *text);
size_t longest_word_pixels(const char *text);
size_t wrapped_lines(const char *text, size_t pixels);

#endif
