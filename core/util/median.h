#ifndef CORE_UTIL_MEDIAN_H
#define CORE_UTIL_MEDIAN_H

#include <stddef.h>

/* Of at least one number, none of them NaN. It changes their order, and takes linear time. */
double median_of(double *numbers, size_t count);

#endif
