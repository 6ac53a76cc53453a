#include "pa-collect/cli/time_span.h"

#include <stdlib.h>
#include <string.h>

#include "core/util/number.h"
#include "pa-collect/os/clock.h"

#define MOST_SECONDS 1e9

enum { CLOCK_FIELDS = 4 };

static bool parse_clock(const char *word, double *seconds)
{
    static const double unit_seconds[CLOCK_FIELDS] = {86400, 3600, 60, 1};
    size_t colons = 0;
    for (const char *at = word; *at; at++)
        colons += *at == ':';
    if (colons > 2)
        return false;
    *seconds = 0;
    for (size_t unit = strchr(word, '-') ? 0 : CLOCK_FIELDS - 1 - colons; unit < CLOCK_FIELDS;
         unit++) {
        const size_t digits = strspn(word, "0123456789");
        *seconds += (double)strtoull(word, NULL, 10) * unit_seconds[unit];
        if (digits == 0 || word[digits] != (unit ? ':' : '-'))
            return digits > 0 && !word[digits];
        word += digits + 1;
    }
    return false;
}

bool time_span_parse(const char *word, uint64_t *limit_ns, struct error *error)
{
    double seconds;
    const bool in_range = (parse_real(word, &seconds) || parse_clock(word, &seconds)) &&
                          seconds > 0 && seconds <= MOST_SECONDS;
    *limit_ns = in_range ? (uint64_t)(seconds * (double)SECOND_NS) : 0;
    return *limit_ns > 0 ||
           FAIL(error, "--time-limit takes seconds or H:MM:SS, such as 900 or 1:30:00, not '%s'",
                word);
}
