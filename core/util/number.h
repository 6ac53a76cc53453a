/* Numbers as files spell them. Nothing here depends on the locale. */
#ifndef CORE_UTIL_NUMBER_H
#define CORE_UTIL_NUMBER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Digits, with any country's marks between their groups, and a point or a comma before a fraction:
 * 1,234,567.5 or 1.234.567,5 or 1 234 567 or 12,34,567. */
struct number {
    uint64_t whole;
    uint64_t fraction; /* its first `decimals` digits, as a whole number */
    uint8_t decimals;
    bool is_too_large; /* for `whole` */
    char point;        /* the decimal mark that it has, or that its groups' mark implies; else 0 */
    bool is_open;      /* its one mark may stand between groups instead, as in 12.000 */
};

/* The length of the number that starts the text; 0 if none does. */
size_t number_length(const char *text);
/* False unless the bytes are one number. An open mark is read as the decimal one. */
bool number_parse(const char *text, size_t length, struct number *number);
/* Reads an open mark as a group's. */
void number_regroup(struct number *number);
long double number_value(const struct number *number);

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

/* A whole number of events, which may have a fraction of zeros. `point` is the file's decimal mark,
 * or 0 if that is unknown: then 12.000 is 12000, since a count has no fraction. */
enum count_syntax parse_marked_count(const char *text, char point, uint64_t *count);
static inline enum count_syntax parse_count(const char *text, uint64_t *count)
{
    return parse_plain_count(text, count) ? COUNT_OK : parse_marked_count(text, 0, count);
}
/* Completes "the count 'X' ...". */
const char *count_syntax_problem(enum count_syntax syntax);

/* Reads digits of base 10 or 16 for as long as they fit, and returns what follows. */
static inline const char *scan_digits(const char *text, unsigned base, uint64_t *value)
{
    uint64_t sum = 0;
    for (;; text++) {
        const unsigned decimal = (unsigned)*text - '0';
        const unsigned letter = (unsigned)(*text | ('a' - 'A')) - 'a';
        const unsigned digit = decimal < 10 ? decimal : letter < 6 ? letter + 10 : base;
        if (digit >= base || (sum >= UINT64_MAX / 16 && sum > (UINT64_MAX - digit) / base))
            break;
        sum = base * sum + digit;
    }
    *value = sum;
    return text;
}

/* Plain decimal digits, or hexadecimal after 0x. */
bool parse_unsigned(const char *text, uint64_t *value);
/* A finite number, and nothing after it. */
bool parse_real(const char *text, double *value);

/* Also as a spreadsheet may save it. `point` is as above, but if it is 0, 12,500 is 12.5. */
bool parse_marked_real(const char *text, char point, double *value);
static inline bool parse_saved_real(const char *text, double *value)
{
    return parse_marked_real(text, 0, value);
}

#endif
