#include "pa-collect/os/program.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/util/memory.h"
#include "core/util/names.h"
#include "core/util/text.h"
#include "pa-collect/os/exit_status.h"

static int obstacle_to_running(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return errno;
    if (S_ISDIR(status.st_mode))
        return EISDIR;
    return S_ISREG(status.st_mode) && access(path, X_OK) == 0 ? 0 : EACCES;
}

char *program_find(const char *name, int *cause)
{
    if (strchr(name, '/')) {
        *cause = obstacle_to_running(name);
        return *cause ? NULL : copy_text(name);
    }
    const char *folders = getenv("PATH");
    if (!folders)
        folders = "/usr/local/bin:/usr/bin:/bin";
    *cause = ENOENT;
    do {
        const int length = (int)strcspn(folders, ":");
        char *path = format_text("%.*s%s/%s", length, folders, length ? "" : ".", name);
        const int obstacle = obstacle_to_running(path);
        if (!obstacle)
            return path;
        if (obstacle == EACCES && access(path, F_OK) == 0)
            *cause = EACCES;
        free(path);
        folders += length;
    } while (*folders++);
    return NULL;
}

int program_refusal(const char *name, int cause, struct error *error)
{
    if (cause != ENOENT && cause != ENOTDIR) {
        error_set(error, "%s: cannot run it: %s%s", name, strerror(cause),
                  cause == EACCES ? "; if it is a program, use chmod +x" : "");
        return EXIT_NOT_EXECUTABLE;
    }
    if (strchr(name, '/') && access(name, F_OK) == 0)
        error_set(error, "%s: its interpreter was not found; check its #! line or its loader",
                  name);
    else if (!strchr(name, '/') && obstacle_to_running(name) == 0)
        error_set(error, "%s: not found on PATH; write ./%s for the one in this folder", name,
                  name);
    else
        error_set(error, "%s: program not found; check its name and PATH", name);
    return EXIT_NOT_FOUND;
}

char *program_digest(const char *path)
{
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rbe") : NULL;
    if (!file)
        return copy_text("");
    uint64_t hash = HASH_START;
    char block[1 << 16];
    for (size_t length; (length = fread(block, 1, sizeof block, file)) > 0;)
        hash = hash_bytes(hash, block, length);
    fclose(file);
    return format_text("%016" PRIx64, hash);
}

char *program_quote(char *const *words)
{
    struct text text = {0};
    for (; *words; words++) {
        if (text.length)
            text_add(&text, " ");
        text_add_shell_word(&text, *words);
    }
    return text_take(&text);
}

const char *program_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool program_changes_user(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && (((status.st_mode & S_ISUID) && status.st_uid != getuid()) ||
                                        ((status.st_mode & S_ISGID) && status.st_gid != getgid()));
}
