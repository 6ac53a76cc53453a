#include "pa-collect/os/kernel_file.h"

#include <ctype.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/util/memory.h"

enum { LONGEST_LIST_BYTES = 4096 };

bool kernel_file_read(char *text, size_t size, const char *path_format, ...)
{
    char path[PATH_MAX];
    va_list arguments;
    va_start(arguments, path_format);
    vsnprintf(path, sizeof path, path_format, arguments);
    va_end(arguments);

    text[0] = '\0';
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    const ssize_t length = read(descriptor, text, size - 1);
    close(descriptor);
    if (length > 0)
        text[length] = '\0';
    return length > 0;
}

bool kernel_file_number(const char *path, int64_t *number)
{
    char text[32];
    char *end = text;
    if (kernel_file_read(text, sizeof text, "%s", path))
        *number = strtoll(text, &end, 10);
    return end != text;
}

uint32_t *kernel_file_cpu_list(const char *path, size_t *count)
{
    char text[LONGEST_LIST_BYTES];
    uint32_t *cpus = NULL;
    *count = 0;
    kernel_file_read(text, sizeof text, "%s", path);
    for (char *rest = text; isdigit((unsigned char)*rest); rest += *rest == ',') {
        const unsigned long first = strtoul(rest, &rest, 10);
        const unsigned long last = *rest == '-' ? strtoul(rest + 1, &rest, 10) : first;
        for (unsigned long cpu = first; cpu <= last && cpu <= UINT16_MAX; cpu++)
            *APPEND(cpus, *count) = (uint32_t)cpu;
    }
    return cpus;
}

const char *kernel_file_field(const char *text, const char *key)
{
    for (const char *found = text; (found = strstr(found, key)); found++) {
        const char *after = found + strlen(key);
        after += strspn(after, " \t");
        if ((found == text || found[-1] == '\n') && *after == ':')
            return after + 1 + strspn(after + 1, " \t");
    }
    return NULL;
}

uint64_t kernel_file_field_number(const char *text, const char *key)
{
    const char *field = kernel_file_field(text, key);
    return field ? strtoull(field, NULL, 10) : 0;
}
