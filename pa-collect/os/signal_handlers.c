#include "pa-collect/os/signal_handlers.h"

#include <stdlib.h>

#include "pa-collect/os/kernel_file.h"

enum { STATUS_BYTES = 16384 }; /* the lines come after the user's groups, which can be many */

static bool is_in_set(const char *set, int signal)
{
    return set && strtoull(set, NULL, 16) >> (signal - 1) & 1;
}

bool signal_has_handler(pid_t tid, int signal)
{
    char text[STATUS_BYTES];
    kernel_file_read(text, sizeof text, "/proc/%d/status", tid);
    const char *caught = kernel_file_field(text, "SigCgt");
    return !caught || is_in_set(caught, signal);
}

enum signal_hold signal_find_hold(pid_t tid, int signal)
{
    char text[STATUS_BYTES];
    kernel_file_read(text, sizeof text, "/proc/%d/status", tid);
    if (!is_in_set(kernel_file_field(text, "SigBlk"), signal))
        return HOLD_NONE;
    if (is_in_set(kernel_file_field(text, "SigPnd"), signal))
        return HOLD_OWN;
    return is_in_set(kernel_file_field(text, "ShdPnd"), signal) ? HOLD_SHARED : HOLD_NONE;
}
