#include "pa-report/read/table/table_labels.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "core/util/number.h"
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

bool table_is_total(const char *label)
{
    return word_index(label, WORDS("all", "total", "sum")) >= 0;
}

static bool is_statistic(const char *label)
{
    return word_index(label, WORDS("mean", "average", "avg", "min", "max", "median", "stddev")) >=
           0;
}

bool table_label_is_derived(const struct table_labels *labels, const char *label)
{
    return is_statistic(label) || (labels->members.count && table_is_total(label));
}

/* 3, 3.0, "Thread 3" and "cpu3" are all 3. NO_INDEX if it has no number. */
static uint32_t own_number(const char *label)
{
    uint64_t value;
    while (isalpha((unsigned char)*label) || *label == ' ' || *label == '_')
        label++;
    return parse_count(label, &value) == COUNT_OK && value <= INT32_MAX ? (uint32_t)value
                                                                        : NO_INDEX;
}

/* The first label to claim a number keeps it, and the others follow the highest. */
static void give_numbers(struct table_labels *labels)
{
    struct names claimed = {0};
    uint32_t next = 0;
    labels->numbers = allocate(labels->members.count, sizeof *labels->numbers);
    for (uint32_t i = 0; i < labels->members.count; i++) {
        const uint32_t number = own_number(labels->members.items[i]);
        const uint32_t known = claimed.count;
        char *text = format_text("%" PRIu32, number);
        labels->numbers[i] = names_add(&claimed, text) == known ? number : NO_INDEX;
        next = number != NO_INDEX && number >= next ? number + 1 : next;
        free(text);
    }
    for (uint32_t i = 0; i < labels->members.count; i++)
        if (labels->numbers[i] == NO_INDEX)
            labels->numbers[i] = next++;
    names_free(&claimed);
}

void table_labels_find(struct table_labels *labels, const struct plain_table *table,
                       enum table_key key)
{
    for (size_t i = 0; i < table->count; i++) {
        const char *label = table->cells[i].keys[key];
        if (!table_is_missing(label) && !table_is_total(label) && !is_statistic(label))
            names_add(&labels->members, label);
    }
    give_numbers(labels);
}

uint32_t table_label_number(const struct table_labels *labels, const char *label)
{
    const uint32_t index = names_find(&labels->members, label);
    return index == NO_INDEX ? NO_INDEX : labels->numbers[index];
}

void table_labels_free(struct table_labels *labels)
{
    names_free(&labels->members);
    free(labels->numbers);
}
