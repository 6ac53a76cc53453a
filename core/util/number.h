/* Numbers as files spell them. Nothing here depends on the locale. */
#ifndef CORE_UTIL_NUMBER_H
#define CORE_UTIL_NUMBER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum count_syntax {
    COUNT_OK,
    COUNT_ROUNDED, /* 1.23E+11: a value, but a spreadsheet dropped digits */
    COUNT_NEGATIVE,
    COUNT_TOO_LARGE,
    COUNT_FRACTION,
    COUNT_NOT_A_NUMBER,
};

/* Nearly every count is just digits, too few to overflow. False for any other. */
static inline bool parse_plain_count(const char *text, uint64_t *count)
{
    enum { SAFE_DIGITS = 19 };
    uint64_t value = 0;
    size_t length = 0;
    for (; length < SAFE_DIGITS && text[length] >= '0' && text[length] <= '9'; length++)
        value = 10 * value + (uint64_t)(text[length] - '0');
    if (!length || text[length])
        return false;
    *count = value;
    return true;
}

/* A whole number of events. Accepts digit groups (1,234,567 or 1.234.567 or 1 234 567), which are
 * unambiguous because a count has no fraction, and a fraction of zeros (12.0). */
enum count_syntax parse_count(const char *text, uint64_t *count);
/* Completes "the count 'X' ...". */
const char *count_syntax_problem(enum count_syntax syntax);

/* Plain decimal digits, or hexadecimal after 0x. */
bool parse_unsigned(const char *text, uint64_t *value);
/* A finite number, and nothing after it. */
bool parse_real(const char *text, double *value);

/* Also with a decimal comma, as a spreadsheet may save it. Digit groups are not accepted. */
bool parse_saved_real(const char *text, double *value);

#endif
