/* The small text files of /proc and /sys. */
#ifndef PA_COLLECT_OS_KERNEL_FILE_H
#define PA_COLLECT_OS_KERNEL_FILE_H

#include <stddef.h>
#include <stdint.h>

#include "core/util/error.h"

/* Reads as much as fits, and ends it with a zero byte. False if it is missing or empty. */
bool kernel_file_read(char *text, size_t size, const char *path_format, ...) PRINTF_LIKE(3, 4);
/* The number that a file starts with. */
bool kernel_file_number(const char *path, int64_t *number);
/* The CPUs of a file such as "0-3,8", for the caller to free. */
uint32_t *kernel_file_cpu_list(const char *path, size_t *count);
/* What follows the colon in the first line of the form "KEY : value"; NULL if there is none. */
const char *kernel_file_field(const char *text, const char *key);
/* The number there, or 0. */
uint64_t kernel_file_field_number(const char *text, const char *key);

#endif
