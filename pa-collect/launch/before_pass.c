#include "pa-collect/launch/before_pass.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/util/memory.h"
#include "pa-collect/os/child.h"
#include "pa-collect/os/signals.h"

bool before_pass_run(const char *command, uint32_t pass, struct error *error)
{
    if (!command)
        return true;
    char shell[] = "sh";
    char flag[] = "-c";
    char *arguments[] = {shell, flag, copy_text(command), NULL};
    /* It must neither eat the program's input nor add to its output. */
    const struct child_request request = {.path = "/bin/sh",
                                          .arguments = arguments,
                                          .input = open("/dev/null", O_RDONLY | O_CLOEXEC),
                                          .output = STDERR_FILENO};
    int status;
    const bool ran = child_run(&request, &status, error);
    close(request.input);
    free(arguments[2]);
    if (ran && status != 0 && !signals_interruption())
        return FAIL(error,
                    "the --before-pass command failed with status %d, so pass %u was not run; "
                    "mend it, and go on with --resume",
                    status, pass);
    return ran;
}
