#include "pa-collect/wait/preload.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "pa-collect/os/message.h"
#include "pa-collect/os/proc_task.h"

#define LIBRARY "libpa-wait"

enum { OWN_SETTINGS = 2 };

/* PREFIX/lib/cyclebook for PREFIX/bin/pa-collect. The build folder has the same shape. */
const char *preload_folder(struct arena *arena)
{
    char *prefix = proc_task_program(getpid());
    if (!prefix)
        return "lib/cyclebook";
    arena_adopt(arena, prefix);
    for (int level = 0; level < 2; level++) {
        char *slash = strrchr(prefix, '/');
        if (slash)
            *slash = '\0';
    }
    return arena_format(arena, "%s/lib/cyclebook", prefix);
}

static bool has_library(const char *folder, const char *ending, struct arena *arena)
{
    return access(arena_format(arena, "%s/" LIBRARY "%s", folder, ending), R_OK) == 0;
}

/* Each program's loader expands ${PLATFORM}, and a 32-bit one then finds an empty library. */
static const char *library_in(const char *folder, struct arena *arena)
{
    const bool has_platforms =
        has_library(folder, "-i686.so", arena) && has_library(folder, "-x86_64.so", arena);
    return arena_format(arena, "%s/" LIBRARY "%s.so", folder, has_platforms ? "-${PLATFORM}" : "");
}

static bool is_usable(const char *folder, struct arena *arena)
{
    static bool has_said;
    const bool is_there = folder[0] == '/' && has_library(folder, ".so", arena);
    if (is_there && !strpbrk(folder, " :$"))
        return true;
    if (!has_said && !is_there)
        message_print(MESSAGE_PROGRESS,
                      "waits are not measured: %s/" LIBRARY ".so is missing; `make` builds it, and "
                      "`make install` installs it",
                      folder);
    else if (!has_said)
        message_print(MESSAGE_PROBLEM,
                      "waits are not measured: LD_PRELOAD cannot name a file in %s; install "
                      "Cyclebook in a path with no space, colon or $",
                      folder);
    has_said = true;
    return false;
}

static const char *value_of(const char *name)
{
    const char *value = getenv(name);
    return value ? value : "";
}

char *const *preload_settings(struct arena *arena)
{
    const char *folder = preload_folder(arena);
    char **all = arena_allocate(arena, OWN_SETTINGS + 1, sizeof *all);
    if (!is_usable(folder, arena))
        return all;
    const char *preloaded = value_of("LD_PRELOAD");
    all[0] = arena_format(arena, "LD_PRELOAD=%s%s%s", preloaded, *preloaded ? ":" : "",
                          library_in(folder, arena));
    /* AddressSanitizer refuses to start behind a preloaded library, lest that hide its functions.
     * Ours hides none. */
    const char *options = value_of("ASAN_OPTIONS");
    all[1] = arena_format(arena, "ASAN_OPTIONS=verify_asan_link_order=0%s%s", *options ? ":" : "",
                          options);
    return all;
}
