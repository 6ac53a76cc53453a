#include "pa-collect/os/signal_handlers.h"

#include <stdlib.h>

#include "pa-collect/os/kernel_file.h"

bool signal_has_handler(pid_t tid, int signal)
{
    char text[16384]; /* the line comes after the user's groups, which can be many */
    kernel_file_read(text, sizeof text, "/proc/%d/status", tid);
    const char *caught = kernel_file_field(text, "SigCgt");
    return !caught || strtoull(caught, NULL, 16) >> (signal - 1) & 1;
}
