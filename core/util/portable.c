#include "core/util/portable.h"

#include <string.h>
#include <strings.h>

char *cut_piece(char **rest, const char *separators)
{
    char *piece = *rest;
    if (!piece)
        return NULL;
    *rest = strpbrk(piece, separators);
    if (*rest)
        *(*rest)++ = '\0';
    return piece;
}

const char *find_any_case(const char *text, const char *word)
{
    const size_t length = strlen(word);
    while (strncasecmp(text, word, length) != 0)
        if (!*text++)
            return NULL;
    return text;
}

const char *find_bytes(const void *bytes, size_t length, const void *wanted, size_t wanted_length)
{
    for (size_t at = 0; at + wanted_length <= length; at++)
        if (memcmp((const char *)bytes + at, wanted, wanted_length) == 0)
            return (const char *)bytes + at;
    return NULL;
}

/* Years are counted from March, so that a leap day comes last, and from 400 BC. */
static int64_t day_number(int64_t year, int64_t month, int64_t day)
{
    const int64_t years = year + 400 - (month < 2);
    const int64_t months = (month + 10) % 12;
    return years * 365 + years / 4 - years / 100 + years / 400 + (months * 153 + 2) / 5 + day;
}

int64_t utc_seconds(struct tm *parts)
{
    const int64_t days = day_number(parts->tm_year + INT64_C(1900), parts->tm_mon, parts->tm_mday) -
                         day_number(1970, 0, 1);
    const int64_t seconds =
        ((days * 24 + parts->tm_hour) * 60 + parts->tm_min) * 60 + parts->tm_sec;
    gmtime_r(&(time_t){(time_t)seconds}, parts);
    return seconds;
}
