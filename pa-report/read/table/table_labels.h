/* What a table's labels and words stand for. */
#ifndef REPORT_READ_TABLE_LABELS_H
#define REPORT_READ_TABLE_LABELS_H

#include <stdbool.h>

#include "core/util/names.h"

/* In place of the number of a thread or a rank. */
#define LABEL_MISSING NO_INDEX
#define LABEL_DERIVED (NO_INDEX - 1) /* it follows from the others, as their total or mean does */

/* Gives each label of a thread or a rank its number, unless that is LABEL_DERIVED already. Returns
 * whether any got one. If none did, the table has only totals, or no such column. */
bool table_number_labels(const struct names *labels, char point, uint32_t *numbers);

/* "Total" and its like. table_is_total() also takes words that may be a region's name. */
bool table_is_grand_total(const char *label);
bool table_is_total(const char *label);
/* Whether its one mark may be the decimal one or a group's, as in 12.000. */
bool table_is_open_number(const char *text);
bool table_is_unsupported(const char *text);
bool table_is_missing(const char *text);

#endif
