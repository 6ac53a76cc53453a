#include "pa-collect/os/message.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/util/memory.h"
#include "core/util/text.h"
#include "pa-collect/os/clock.h"

static bool progress_is_hidden;
static uint32_t own_rank;

void message_set_rank(uint32_t rank)
{
    own_rank = rank;
}

void message_set_quiet(bool quiet)
{
    progress_is_hidden = quiet;
}

static void print_line(enum message_kind kind, const char *text)
{
    if ((kind == MESSAGE_PROGRESS && progress_is_hidden) || (kind != MESSAGE_PROBLEM && own_rank))
        return;
    char *printable = printable_copy(text);
    if (own_rank)
        fprintf(stderr, "pa-collect: rank %u: %s\n", own_rank, printable);
    else
        fprintf(stderr, "pa-collect: %s%s\n", kind == MESSAGE_WARNING ? "warning: " : "",
                printable);
    free(printable);
}

void message_print(enum message_kind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_text_list(format, arguments);
    va_end(arguments);
    print_line(kind, text);
    free(text);
}

const char *message_plural(size_t count)
{
    return count == 1 ? "" : "s";
}

char *message_duration(uint64_t duration_ns)
{
    const double seconds = ceil((double)duration_ns / (double)SECOND_NS);
    if (seconds < 100)
        return format_text("%.0f s", seconds);
    if (seconds < 100 * 60)
        return format_text("%.0f min", seconds / 60);
    return format_text("%.1f h", seconds / 3600);
}

void warnings_add(struct warnings *warnings, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_text_list(format, arguments);
    va_end(arguments);
    if (!warnings->is_silent)
        print_line(MESSAGE_WARNING, text);
    *APPEND(warnings->items, warnings->count) = text;
}

void warnings_free(struct warnings *warnings)
{
    for (size_t i = 0; i < warnings->count; i++)
        free(warnings->items[i]);
    free(warnings->items);
    *warnings = (struct warnings){0};
}
