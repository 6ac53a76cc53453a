#include "pa-report/read/links.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "core/util/memory.h"
#include "core/util/text.h"

static char *folder_of(const char *path)
{
    return format_text("%.*s.", (int)(base_name(path) - path), path);
}

static bool lies_in(const char *path, const char *folder)
{
    char *inner = realpath(path, NULL);
    char *outer = realpath(folder, NULL);
    const bool is_inside = inner && outer && starts_with(inner, outer) &&
                           (!outer[1] || !inner[strlen(outer)] || inner[strlen(outer)] == '/');
    free(inner);
    free(outer);
    return is_inside;
}

bool implied_file_check(const char *path, struct error *error)
{
    struct stat status;
    if (lstat(path, &status) != 0 || S_ISREG(status.st_mode) || stat(path, &status) != 0)
        return true; /* if it is not there, opening it will say so */
    if (!S_ISREG(status.st_mode))
        return FAIL(error, "%s: it is not an ordinary file; copy the folder again", path);
    AUTO_FREE char *folder = folder_of(path);
    return lies_in(path, folder) ||
           FAIL(error,
                "%s: it is a link out of its folder, and is not followed; if you trust "
                "it, copy the folder with cp -rL",
                path);
}

bool output_link_check(const char *path, bool was_named, const char *const *inputs, size_t count,
                       struct error *error)
{
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISLNK(status.st_mode))
        return true;
    AUTO_FREE char *folder = folder_of(path);
    bool is_trusted = was_named;
    for (size_t i = 0; is_trusted && i < count; i++)
        is_trusted = !lies_in(folder, inputs[i]);
    return is_trusted ||
           FAIL(error,
                "%s: it is a link, and its target would be replaced; give another name with -o",
                path);
}
