/* The values of a run's rows as text. What stands around each number is spelled once, and again
 * only when it may have changed, since these are nearly all of a large job's output. */
#ifndef REPORT_WRITE_DATA_VALUE_PRINTER_H
#define REPORT_WRITE_DATA_VALUE_PRINTER_H

#include "core/util/text.h"
#include "pa-report/analyse/judge/listing.h"
#include "pa-report/document/comparison/report_set.h"

/* Adds what goes before the value and after it. A class's word belongs in `before`. */
typedef void value_framer(const struct listed_value *value, struct text *before,
                          struct text *after);

struct value_printer;

struct value_printer *value_printer_new(const struct report_set *set, size_t run,
                                        value_framer *frame);
void value_printer_free(struct value_printer *printer);
/* Adds each of the row's values, with `prefix` before it. */
void value_printer_add_row(struct value_printer *printer, size_t row, const char *prefix,
                           struct text *text);

#endif
