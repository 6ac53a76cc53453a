#include "core/util/number.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/memory.h"
#include "core/util/text.h"

static const char DIGITS[] = "0123456789";

/* Length of the digit-group mark at `text`, if three digits follow it; else 0. */
static size_t group_mark_length(const char *text)
{
    static const char *const marks[] = {",", ".", " ", "'", "\u00a0", "\u202f", "\u2019"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (starts_with(text, marks[i]) && strspn(text + strlen(marks[i]), DIGITS) == 3)
            return strlen(marks[i]);
    return 0;
}

static enum count_syntax parse_exponent_form(const char *text, uint64_t *count)
{
    double value;
    const bool valid = parse_saved_real(text, &value);
    if (!valid)
        return COUNT_NOT_A_NUMBER;
    if (value >= 0x1p64)
        return COUNT_TOO_LARGE;
    if (value != floor(value))
        return COUNT_FRACTION;
    *count = (uint64_t)value;
    return value > 0 ? COUNT_ROUNDED : COUNT_OK;
}

/* Appends `digits` digits to *value; false on overflow. */
static bool add_digits(const char *text, size_t digits, uint64_t *value)
{
    for (size_t i = 0; i < digits; i++)
        if (__builtin_mul_overflow(*value, 10, value) ||
            __builtin_add_overflow(*value, (uint64_t)(text[i] - '0'), value))
            return false;
    return true;
}

enum count_syntax parse_count(const char *text, uint64_t *count)
{
    if (parse_plain_count(text, count))
        return COUNT_OK;
    if (text[0] == '-' && isdigit((unsigned char)text[1]))
        return COUNT_NEGATIVE;
    const size_t leading = strspn(text, DIGITS);
    if (!leading)
        return COUNT_NOT_A_NUMBER;
    const char *rest = text + leading;
    if (*rest && strpbrk(rest, "eE"))
        return parse_exponent_form(text, count);

    *count = 0;
    if (!add_digits(text, leading, count))
        return COUNT_TOO_LARGE;
    const char mark = *rest;
    size_t mark_length;
    while (mark && leading <= 3 && text[0] != '0' && *rest == mark &&
           (mark_length = group_mark_length(rest)) > 0) {
        if (!add_digits(rest + mark_length, 3, count))
            return COUNT_TOO_LARGE;
        rest += mark_length + 3;
    }
    if (!*rest)
        return COUNT_OK;
    if (*rest == mark && rest != text + leading) /* 1,234,00 is a cut group, not a fraction */
        return COUNT_NOT_A_NUMBER;
    if ((*rest != '.' && *rest != ',') || rest[1 + strspn(rest + 1, DIGITS)] || !rest[1])
        return COUNT_NOT_A_NUMBER;
    return rest[1 + strspn(rest + 1, "0")] ? COUNT_FRACTION : COUNT_OK;
}

const char *count_syntax_problem(enum count_syntax syntax)
{
    static const char *const problems[] = {
        [COUNT_OK] = "is fine",
        [COUNT_ROUNDED] = "was rounded by a spreadsheet",
        [COUNT_NEGATIVE] = "is negative",
        [COUNT_TOO_LARGE] = "does not fit in 64 bits",
        [COUNT_FRACTION] = "is not a whole number",
        [COUNT_NOT_A_NUMBER] = "is not a number",
    };
    return problems[syntax];
}

bool parse_unsigned(const char *text, uint64_t *value)
{
    const bool hexadecimal = text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
    const char *digits = hexadecimal ? text + 2 : text;
    if (!*digits || digits[strspn(digits, hexadecimal ? "0123456789abcdefABCDEF" : DIGITS)])
        return false;
    errno = 0;
    *value = strtoull(digits, NULL, hexadecimal ? 16 : 10);
    return errno == 0;
}

bool parse_real(const char *text, double *value)
{
    char *end;
    *value = strtod(text, &end);
    return end != text && !*end && isfinite(*value);
}

bool parse_saved_real(const char *text, double *value)
{
    char *copy = copy_text(text);
    char *comma = strchr(copy, ',');
    if (comma)
        *comma = '.';
    const bool valid = !copy[strspn(copy, "0123456789.eE+-")] && parse_real(copy, value);
    free(copy);
    return valid;
}
