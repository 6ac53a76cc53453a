#include "pa-report/cli/default_output.h"

#include <sys/stat.h>

#include "pa-report/write/xlsx/xlsx.h"

struct output default_output(struct arena *arena, const char *stem, const char **taken)
{
    const char *usual = arena_format(arena, "%s.xlsx", stem);
    const char *path = usual;
    for (unsigned number = 1;; number++) {
        struct stat status;
        const bool is_free = lstat(path, &status) != 0;
        /* A link is refused later, with its own reason. */
        if (is_free || S_ISLNK(status.st_mode) || (S_ISREG(status.st_mode) && xlsx_is_own(path)))
            return (struct output){.path = path, .format = FORMAT_XLSX, .must_be_new = is_free};
        *taken = usual;
        path = number == 1 ? arena_format(arena, "%s-report.xlsx", stem)
                           : arena_format(arena, "%s-report%u.xlsx", stem, number);
    }
}
