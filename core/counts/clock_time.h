/* Times of day, held as seconds since 1970 in whatever zone the input used. */
#ifndef CORE_COUNTS_CLOCK_TIME_H
#define CORE_COUNTS_CLOCK_TIME_H

#include <stdint.h>

enum { CLOCK_TIME_SIZE = 32 };

/* Such as "2025-03-26 10:34:19". Returns `text`. */
const char *clock_time_format(int64_t seconds, char text[CLOCK_TIME_SIZE]);

#endif
