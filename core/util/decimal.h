/* Numbers as decimal text, digit for digit as printf() gives them, and some twenty times as fast.
 * A large job's outputs hold tens of millions. */
#ifndef CORE_UTIL_DECIMAL_H
#define CORE_UTIL_DECIMAL_H

#include <stddef.h>
#include <stdint.h>

enum { NUMBER_TEXT_SIZE = 36 };

/* Each returns the text's length. */
size_t format_count(uint64_t count, char text[NUMBER_TEXT_SIZE]);
/* A whole number in full. Any other with the fewest digits, of 15 to 17, that read back as it. */
size_t format_exactly(double number, char text[NUMBER_TEXT_SIZE]);
/* As "%.*f". */
size_t format_fixed(double number, uint8_t decimals, char text[NUMBER_TEXT_SIZE]);

#endif
