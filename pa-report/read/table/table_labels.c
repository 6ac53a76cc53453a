#include "pa-report/read/table/table_labels.h"

#include <ctype.h>
#include <string.h>

#include "core/util/memory.h"
#include "core/util/number.h"
#include "core/util/number_set.h"
#include "core/util/text.h"
#include "pa-report/read/fields.h"

bool table_is_unsupported(const char *text)
{
    return word_index(text, WORDS("<not supported>", "not supported")) >= 0;
}

bool table_is_missing(const char *text)
{
    return field_is_blank(text) || table_is_unsupported(text) ||
           word_index(text, WORDS("<not counted>", "not counted", "n/a", "#N/A", "NA", "NaN",
                                  "null", "None")) >= 0;
}

bool table_is_grand_total(const char *label)
{
    return word_index(label, WORDS("total", "totals", "total:", "grand total")) >= 0;
}

bool table_is_total(const char *label)
{
    return table_is_grand_total(label) || word_index(label, WORDS("all", "sum")) >= 0;
}

bool table_is_open_number(const char *text)
{
    struct number number;
    return number_parse(text, strlen(text), &number) && number.is_open && number.decimals == 3;
}

static bool is_statistic(const char *label)
{
    return word_index(label, WORDS("mean", "average", "avg", "min", "max", "median", "stddev")) >=
           0;
}

/* 3, 3.0, "Thread 3" and "cpu3" are all 3. NO_INDEX if it has no number. */
static uint32_t own_number(const char *label, char point)
{
    uint64_t value;
    while (isalpha((unsigned char)*label) || *label == ' ' || *label == '_')
        label++;
    return parse_marked_count(label, point, &value) == COUNT_OK && value <= INT32_MAX
               ? (uint32_t)value
               : NO_INDEX;
}

/* The first label to claim a number keeps it, and the others follow the highest. */
bool table_number_labels(const struct names *labels, char point, uint32_t *numbers)
{
    enum { UNNUMBERED = INT32_MAX };
    AUTO(number_set_free) struct number_set claimed = {0};
    uint32_t next = 0;
    for (uint32_t i = 0; i < labels->count; i++) {
        const char *label = labels->items[i];
        if (numbers[i] == LABEL_DERIVED || is_statistic(label)) {
            numbers[i] = LABEL_DERIVED;
        } else if (table_is_missing(label) || table_is_total(label)) {
            numbers[i] = LABEL_MISSING;
        } else {
            const uint32_t number = own_number(label, point);
            const uint32_t known = claimed.count;
            const bool is_own = number_set_add(&claimed, number) == known && number != NO_INDEX;
            numbers[i] = is_own ? number : UNNUMBERED;
            next = is_own && number >= next ? number + 1 : next;
        }
    }
    const bool has_members = claimed.count > 0;
    for (uint32_t i = 0; has_members && i < labels->count; i++) {
        if (numbers[i] == UNNUMBERED)
            numbers[i] = next++;
        else if (numbers[i] == LABEL_MISSING && table_is_total(labels->items[i]))
            numbers[i] = LABEL_DERIVED;
    }
    return has_members;
}
