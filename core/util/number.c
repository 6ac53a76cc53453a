#include "core/util/number.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/memory.h"
#include "core/util/text.h"

enum { MOST_DECIMALS = 18 };
static const double TENS[MOST_DECIMALS + 1] = {1,    1e1,  1e2,  1e3,  1e4,  1e5,  1e6,
                                               1e7,  1e8,  1e9,  1e10, 1e11, 1e12, 1e13,
                                               1e14, 1e15, 1e16, 1e17, 1e18};

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static bool is_point(char byte)
{
    return byte == '.' || byte == ',';
}

static size_t count_digits(const char *text)
{
    size_t length = 0;
    while (is_digit(text[length]))
        length++;
    return length;
}

/* The length of a mark between two runs of digits; else 0. */
static size_t mark_length(const char *text)
{
    /* The last two are what remains of a no-break space in Latin-1 and in ASCII. */
    static const char *const marks[] = {" ",      "'",      "\u00a0", "\u202f", "\u2009",
                                        "\u2019", "\u066c", "\xa0",   "?"};
    if (is_point(*text))
        return is_digit(text[1]);
    for (size_t i = 0; *text && i < COUNT_OF(marks); i++) {
        if (*text != *marks[i] || !starts_with(text, marks[i]))
            continue;
        const size_t length = strlen(marks[i]);
        return count_digits(text + length) == 3 && !isalpha((unsigned char)text[length + 3])
                   ? length
                   : 0;
    }
    return 0;
}

size_t number_length(const char *text)
{
    size_t length = count_digits(text);
    for (size_t mark; length && (mark = mark_length(text + length));)
        length += mark + count_digits(text + length + mark);
    return length;
}

/* Returns how many there are before `end`. */
static inline size_t add_digits(struct number *number, const char *text, const char *end)
{
    const char *at = text;
    uint64_t whole = number->whole;
    for (; at < end && is_digit(*at) && whole < UINT64_MAX / 10; at++)
        whole = 10 * whole + (uint64_t)(*at - '0');
    for (; at < end && is_digit(*at); at++)
        number->is_too_large |= __builtin_mul_overflow(whole, 10, &whole) ||
                                __builtin_add_overflow(whole, (uint64_t)(*at - '0'), &whole);
    number->whole = whole;
    return (size_t)(at - text);
}

/* Groups have three digits, but for the earlier ones in India, and four in Taiwan. */
static bool are_groups(const char *text, size_t first, size_t middle, size_t last, char mark)
{
    return (last == 3 || (last == 4 && mark == ',')) && first <= last && *text != '0' &&
           (!middle || middle == last || (middle == 2 && last == 3));
}

static void add_fraction(struct number *number, const char *at, size_t length)
{
    struct number digits = {0};
    number->decimals =
        (uint8_t)add_digits(&digits, at, at + (length < MOST_DECIMALS ? length : MOST_DECIMALS));
    number->fraction = digits.whole;
}

bool number_parse(const char *text, size_t length, struct number *number)
{
    const char *end = text + length;
    *number = (struct number){0};
    const size_t first = add_digits(number, text, end);
    const char *at = text + first;
    if (!first || at == end)
        return first > 0;
    const char *tail = end; /* the last run of digits */
    while (is_digit(tail[-1]))
        tail--;
    const char mark = *at;
    const bool is_alone = tail - 1 == at;
    if (tail < end && is_point(tail[-1]) && (is_alone || tail[-1] != mark)) {
        add_fraction(number, tail, (size_t)(end - tail));
        number->point = tail[-1];
        number->is_open = is_alone && are_groups(text, first, 0, (size_t)(end - tail), mark);
        end = tail - 1;
    } else if (is_point(mark)) {
        number->point = mark == '.' ? ',' : '.';
    }
    size_t middle = 0;
    size_t last = 0;
    while (at < end) {
        if (*at != mark || !mark_length(at) || (middle && middle != last))
            return false;
        at += mark_length(at);
        middle = last;
        last = add_digits(number, at, end);
        at += last;
    }
    return is_alone && number->point == mark ? true : are_groups(text, first, middle, last, mark);
}

void number_regroup(struct number *number)
{
    if (number->is_open)
        *number = (struct number){.whole = number->whole * (uint64_t)TENS[number->decimals] +
                                           number->fraction};
}

long double number_value(const struct number *number)
{
    const long double scale = TENS[number->decimals];
    if (number->is_too_large)
        return 0x1p64L;
    return number->fraction ? (number->whole * scale + number->fraction) / scale : number->whole;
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

enum count_syntax parse_marked_count(const char *text, char point, uint64_t *count)
{
    struct number number;
    if (text[0] == '-' && is_digit(text[1]))
        return COUNT_NEGATIVE;
    if (!number_parse(text, strlen(text), &number))
        return is_digit(*text) && strpbrk(text, "eE") ? parse_exponent_form(text, count)
                                                      : COUNT_NOT_A_NUMBER;
    if (number.point != point && number.decimals == 3)
        number_regroup(&number);
    *count = number.whole;
    return number.is_too_large ? COUNT_TOO_LARGE : number.fraction ? COUNT_FRACTION : COUNT_OK;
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
    uint64_t sum;
    if (!*digits || *scan_digits(digits, hexadecimal ? 16 : 10, &sum))
        return false;
    *value = sum;
    return true;
}

bool parse_real(const char *text, double *value)
{
    char *end;
    *value = strtod(text, &end);
    return end != text && !*end && isfinite(*value);
}

bool parse_marked_real(const char *text, char point, double *value)
{
    struct number number;
    if (number_parse(text, strlen(text), &number)) {
        if (point && number.point != point && number.decimals == 3)
            number_regroup(&number);
        /* Below 2^53, only the division rounds, so the result is strtod()'s. */
        const double digits =
            (double)number.whole * TENS[number.decimals] + (double)number.fraction;
        *value = digits / TENS[number.decimals];
        if (!number.is_too_large && digits < 0x1p53 && number.decimals < MOST_DECIMALS)
            return true;
    }
    AUTO_FREE char *copy = copy_text(text);
    char *comma = strchr(copy, ',');
    if (comma)
        *comma = '.';
    return !copy[strspn(copy, "0123456789.eE+-")] && parse_real(copy, value);
}
