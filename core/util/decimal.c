/* Numbers of everyday size are converted exactly in integers; printf() does the rest. */
#include "core/util/decimal.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DECIMALS = 27, MOST_FRACTION_BITS = 63, MANTISSA_BITS = 52, EXPONENT_BIAS = 1023 };

/* A number's size times a power of ten, with nothing lost. */
struct scaled {
    uint64_t whole;
    uint64_t fraction; /* over 2^fraction_bits */
    uint64_t ulp;      /* the gap to the next double, likewise */
    int fraction_bits;
};

static uint64_t bits_of(double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

static uint64_t mantissa_of(double number)
{
    return bits_of(number) & ((UINT64_C(1) << MANTISSA_BITS) - 1);
}

static int exponent_of(double number)
{
    return (int)(bits_of(fabs(number)) >> MANTISSA_BITS) - EXPONENT_BIAS;
}

/* m 2^e 10^d is m 5^d 2^(e + d). False if either part needs more than 64 bits. */
static bool scale(double number, int decimals, struct scaled *scaled)
{
#ifdef __SIZEOF_INT128__
    static const uint64_t fives[] = {1, 5, 25, 125, 625, 3125, 15625};
    static const uint64_t sevenths[] = {1, 78125, 6103515625, 476837158203125};
    const int bits = MANTISSA_BITS - exponent_of(number) - decimals;
    if (decimals < 0 || decimals > MOST_DECIMALS || bits < 1 || bits > MOST_FRACTION_BITS)
        return false;
    const uint64_t ulp = fives[decimals % 7] * sevenths[decimals / 7];
    const __uint128_t product =
        (__uint128_t)(mantissa_of(number) | UINT64_C(1) << MANTISSA_BITS) * ulp;
    *scaled = (struct scaled){(uint64_t)(product >> bits),
                              (uint64_t)product & ((UINT64_C(1) << bits) - 1), ulp, bits};
    return product >> bits < INT64_MAX;
#else
    return (void)number, (void)decimals, (void)scaled, false;
#endif
}

/* How many times `unit` comes nearest, and of two that are as near the even one. */
static uint64_t round_to(const struct scaled *scaled, uint64_t unit)
{
    const uint64_t units = scaled->whole / unit;
    const uint64_t half = UINT64_C(1) << (scaled->fraction_bits - 1);
    const uint64_t halves = 2 * (scaled->whole % unit) + (scaled->fraction >= half);
    return units +
           (halves > unit || (halves == unit && (scaled->fraction & (half - 1) || units % 2)));
}

/* Whether no other double is nearer. Below a power of two they lie twice as close. */
static bool reads_back(const struct scaled *scaled, uint64_t rounded, bool is_power_of_two)
{
    const bool is_below = rounded <= scaled->whole;
    const uint64_t wholes = is_below ? scaled->whole - rounded : rounded - scaled->whole - 1;
    const uint64_t rest =
        is_below ? scaled->fraction : (UINT64_C(1) << scaled->fraction_bits) - scaled->fraction;
    const uint64_t reach = scaled->ulp / (is_below && is_power_of_two ? 4 : 2);
    return wholes <= reach >> scaled->fraction_bits &&
           (wholes << scaled->fraction_bits) + rest <= reach;
}

/* Writes `digits` over 10^decimals. */
static size_t write_digits(bool is_negative, uint64_t digits, size_t decimals, char *text)
{
    char padded[NUMBER_TEXT_SIZE];
    char *const end = padded + sizeof padded;
    char *first = end;
    memset(padded, '0', sizeof padded);
    for (; digits; digits /= 10000) {
        const uint32_t four = (uint32_t)(digits % 10000);
        *--first = (char)('0' + four % 10);
        *--first = (char)('0' + four / 10 % 10);
        *--first = (char)('0' + four / 100 % 10);
        *--first = (char)('0' + four / 1000);
    }
    char *const point = end - decimals;
    while (first < point - 1 && *first == '0')
        first++;
    first = first < point ? first : point - 1;
    char *out = text;
    if (is_negative)
        *out++ = '-';
    memcpy(out, first, (size_t)(point - first));
    out += point - first;
    if (decimals) {
        *out++ = '.';
        memcpy(out, point, decimals);
    }
    out[decimals] = '\0';
    return (size_t)(out - text) + decimals;
}

size_t format_count(uint64_t count, char text[NUMBER_TEXT_SIZE])
{
    return write_digits(false, count, 0, text);
}

size_t format_fixed(double number, uint8_t decimals, char text[NUMBER_TEXT_SIZE])
{
    struct scaled scaled;
    if (number == 0 && decimals <= MOST_DECIMALS)
        return write_digits(signbit(number), 0, decimals, text);
    if (scale(number, decimals, &scaled))
        return write_digits(signbit(number), round_to(&scaled, 1), decimals, text);
    snprintf(text, NUMBER_TEXT_SIZE, "%.*f", decimals, number);
    return strlen(text);
}

/* As "%g" would. Returns 0 for a number that is too large or too small. */
static size_t format_fraction(double number, char *text)
{
    const uint64_t ten_to_17 = 100000000000000000;
    /* 1233 / 4096 is log10(2), so the whole part gets 17 or 18 digits. */
    int decimals = 16 - ((exponent_of(number) + 4096) * 1233 / 4096 - 1233);
    struct scaled scaled;
    if (fabs(number) >= 1e14 || !scale(number, decimals, &scaled))
        return 0;
    const bool has_18 = scaled.whole >= ten_to_17;
    uint64_t unit = has_18 ? 1000 : 100;
    decimals -= has_18 ? 3 : 2;
    uint64_t digits = round_to(&scaled, unit);
    int count = 15;
    for (; count < 17 && !reads_back(&scaled, digits * unit, !mantissa_of(number)); count++) {
        unit /= 10;
        decimals++;
        digits = round_to(&scaled, unit);
    }
    const int exponent = count - 1 - decimals + (digits * unit == (has_18 ? 10 : 1) * ten_to_17);
    for (; digits % 10 == 0; digits /= 10)
        decimals--;
    if (exponent >= -4)
        return write_digits(number < 0, digits, (size_t)decimals, text);
    decimals += exponent;
    const size_t length = write_digits(number < 0, digits, (size_t)decimals, text);
    memcpy(text + length,
           (char[]){'e', '-', (char)('0' - exponent / 10), (char)('0' - exponent % 10), '\0'}, 5);
    return length + 4;
}

size_t format_exactly(double number, char text[NUMBER_TEXT_SIZE])
{
    const double size = fabs(number);
    if (size < 0x1p63 && size == (double)(int64_t)size)
        return write_digits(signbit(number), (uint64_t)(int64_t)size, 0, text);
    if (size >= 0x1p63 && size < 1e21)
        return format_fixed(number, 0, text);
    const size_t length = format_fraction(number, text);
    if (length)
        return length;
    int digits = 15;
    do
        snprintf(text, NUMBER_TEXT_SIZE, "%.*g", digits, number);
    while (++digits <= 17 && strtod(text, NULL) != number);
    return strlen(text);
}
