#include "core/counts/clock_time.h"

#include <time.h>

const char *clock_time_format(int64_t seconds, char text[CLOCK_TIME_SIZE])
{
    const time_t time = (time_t)seconds;
    struct tm parts;
    if (!gmtime_r(&time, &parts) || !strftime(text, CLOCK_TIME_SIZE, "%Y-%m-%d %H:%M:%S", &parts))
        *text = '\0';
    return text;
}
