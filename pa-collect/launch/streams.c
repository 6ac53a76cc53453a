#include "pa-collect/launch/streams.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "core/util/memory.h"
#include "core/util/names.h"

#define SEPARATORS "=,:@"

static void add_parts(struct names *paths, const char *word)
{
    names_add(paths, word);
    char *copy = copy_text(word);
    char *rest;
    for (char *part = strtok_r(copy, SEPARATORS, &rest); part;
         part = strtok_r(NULL, SEPARATORS, &rest))
        names_add(paths, part);
    free(copy);
}

/* Each argument, and its parts as in -iPATH, if=PATH, @PATH, file:PATH and PATH,PATH. */
static struct names possible_paths(char *const *command)
{
    struct names paths = {0};
    for (char *const *argument = command + 1; *argument; argument++) {
        const char *word = *argument;
        const char *equals = strchr(word, '=');
        add_parts(&paths, word);
        if (equals)
            names_add(&paths, equals + 1);
        if (word[0] == '-' && word[1] && word[1] != '-')
            add_parts(&paths, word + 2);
    }
    return paths;
}

static bool is_open_as(int descriptor, const struct stat *status)
{
    struct stat own;
    return fstat(descriptor, &own) == 0 && own.st_dev == status->st_dev &&
           own.st_ino == status->st_ino;
}

/* Only a path that goes through descriptor 0, as /dev/stdin does, reaches the replay: /dev/fd/3 or
 * a FIFO's own name may be the same pipe, and do not. So see whether it follows the descriptor. */
static bool leads_to_standard_input(const char *path)
{
    const int original = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
    const int other = open("/dev/null", O_RDONLY | O_CLOEXEC);
    struct stat status;
    bool follows = false;
    if (original >= 0 && dup2(other, STDIN_FILENO) == STDIN_FILENO) {
        follows = stat(path, &status) == 0 && is_open_as(STDIN_FILENO, &status);
        dup2(original, STDIN_FILENO);
    }
    close(original);
    close(other);
    return follows;
}

static bool is_anonymous(const char *path)
{
    struct statfs system;
    return statfs(path, &system) == 0 &&
           (system.f_type == PIPEFS_MAGIC || system.f_type == SOCKFS_MAGIC);
}

static bool check_path(const char *path, bool has_before_pass, struct error *error)
{
    struct stat status;
    if (stat(path, &status) != 0 || !(S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)) ||
        is_open_as(STDOUT_FILENO, &status) || is_open_as(STDERR_FILENO, &status) ||
        (is_open_as(STDIN_FILENO, &status) && leads_to_standard_input(path)))
        return true;
    const bool has_name = !is_anonymous(path);
    if (has_name && has_before_pass)
        return true;
    const char *pipe_kind = has_name ? "FIFO" : "pipe";
    return FAIL(error,
                "%s is a %s, which cannot be replayed, and the program is to run more than once; "
                "use a file in its place, %sor measure a single run",
                path, S_ISSOCK(status.st_mode) ? "socket" : pipe_kind,
                has_name ? "serve it anew with --before-pass COMMAND, " : "");
}

bool streams_check_arguments(char *const *command, bool has_before_pass, struct error *error)
{
    struct names paths = possible_paths(command);
    bool is_fine = true;
    for (uint32_t i = 0; is_fine && i < paths.count; i++)
        is_fine = check_path(paths.items[i], has_before_pass, error);
    names_free(&paths);
    return is_fine;
}
