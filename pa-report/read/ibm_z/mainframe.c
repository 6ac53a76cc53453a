#include "pa-report/read/ibm_z/mainframe.h"

#include <math.h>
#include <string.h>
#include <time.h>

#include "core/util/text.h"

uint64_t bytes_number(struct bytes bytes, size_t offset, size_t size)
{
    const struct bytes field = bytes_part(bytes, offset, size);
    uint64_t number = 0;
    for (size_t i = 0; i < field.length; i++)
        number = number << 8 | field.data[i];
    return number;
}

struct bytes bytes_part(struct bytes bytes, size_t offset, size_t length)
{
    if (!length || offset > bytes.length || length > bytes.length - offset)
        return (struct bytes){0};
    return (struct bytes){bytes.data + offset, length};
}

/* Not iconv: small systems and cross builds lack its EBCDIC modules. These are the characters on
 * which the code pages 037 and 1047 agree. */
char ebcdic_character(uint8_t code)
{
    static const struct {
        uint8_t first;
        const char *characters;
    } RUNS[] = {{0xf0, "0123456789"}, {0xe2, "STUVWXYZ"},  {0xd1, "JKLMNOPQR"}, {0xc1, "ABCDEFGHI"},
                {0xa2, "stuvwxyz"},   {0x91, "jklmnopqr"}, {0x81, "abcdefghi"}, {0x7a, ":#@'=\""},
                {0x6b, ",%_>?"},      {0x60, "-/"},        {0x5a, "!$*);"},     {0x50, "&"},
                {0x4b, ".<(+|"},      {0x40, " "},         {0x25, "\n"},        {0x15, "\n"},
                {0x0d, "\n"},         {0x00, " "}};
    size_t run = 0;
    while (code < RUNS[run].first)
        run++;
    const size_t place = (size_t)(code - RUNS[run].first);
    return (char)(place < strlen(RUNS[run].characters) ? RUNS[run].characters[place] : '?');
}

void bytes_ebcdic(struct bytes bytes, size_t offset, size_t size, char *text)
{
    const struct bytes field = bytes_part(bytes, offset, size);
    size_t length = field.length;
    for (size_t i = 0; i < length; i++)
        text[i] = ebcdic_character(field.data[i]);
    while (length && text[length - 1] == ' ')
        length--;
    text[length] = '\0';
}

int64_t packed_decimal(uint64_t packed)
{
    if ((packed & 0xf) != 0xf && (packed & 0xf) != 0xc)
        return -1;
    int64_t number = 0;
    for (int shift = 60; shift > 0; shift -= 4) {
        const int64_t digit = (int64_t)(packed >> shift & 0xf);
        if (digit > 9)
            return -1;
        number = 10 * number + digit;
    }
    return number;
}

int64_t packed_date_seconds(uint64_t packed)
{
    const int64_t digits = packed_decimal(packed);
    const int64_t years = digits / 1000; /* since 1900 */
    const int64_t day = digits % 1000;
    if (years < 70 || years > 199 || day < 1 || day > 366)
        return -1;
    return ((years - 70) * 365 + (years - 69) / 4 + day - 1) * DAY_SECONDS;
}

int64_t tod_microseconds(uint64_t tod)
{
    const int64_t from_1900_to_1970 = INT64_C(2208988800) * MICROSECONDS;
    const int64_t since_1970 = (int64_t)(tod >> 12) - from_1900_to_1970;
    return since_1970 > 0 ? since_1970 : 0;
}

int64_t zone_offset_us(int64_t local_us, int64_t tod_us)
{
    const int64_t quarter_hour = 900 * MICROSECONDS;
    return quarter_hour * llround((double)(local_us - tod_us) / (double)quarter_hour);
}

static bool parse_whole(const char *text, const char *format, struct tm *time)
{
    const char *end = strptime(text, format, time);
    return end && !*end;
}

/* A spreadsheet's 3/26/2025 can be told from 26/3/2025, and 3/4/2025 cannot. */
static bool parse_date(const char *date, struct tm *parts)
{
    for (const char *const *format =
             WORDS("%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d %b %Y", "%d-%b-%Y");
         *format; format++)
        if (parse_whole(date, *format, parts))
            return true;
    return (parse_whole(date, "%m/%d/%Y", parts) || parse_whole(date, "%d/%m/%Y", parts)) &&
           (parts->tm_mday > 12 || parts->tm_mday == parts->tm_mon + 1);
}

bool parse_clock_time(const char *date, const char *time, int64_t *seconds)
{
    struct tm parts = {0};
    if (!parse_date(date, &parts) ||
        !(parse_whole(time, "%H:%M:%S", &parts) || parse_whole(time, "%I:%M:%S %p", &parts)))
        return false;
    const int day = parts.tm_mday;
    *seconds = timegm(&parts);
    return parts.tm_mday == day && parts.tm_year >= 71 && parts.tm_year < 200;
}
