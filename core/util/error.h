/* A function that can fail takes a `struct error *` last and returns false or NULL. */
#ifndef CORE_UTIL_ERROR_H
#define CORE_UTIL_ERROR_H

#include <stdbool.h>

#define PRINTF_LIKE(format_index, first_argument)                                                  \
    __attribute__((format(printf, format_index, first_argument)))

/* Reads "FILE:LINE: cause; what to do". The program's name is added when it is printed. */
struct error {
    char text[2048];
};

/* The arguments may include error->text, to put context before it. */
void error_set(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* For `return FAIL(error, ...)`. A macro, so that static analysis sees the false. */
#define FAIL(...) (error_set(__VA_ARGS__), false)

#endif
