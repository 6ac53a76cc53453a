#include "pa-collect/launch/changed_files.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/util/memory.h"
#include "core/util/names.h"
#include "core/util/text.h"
#include "pa-collect/os/clock.h"

enum { MOST_ENTRIES = 5000, NAMES_SHOWN = 4 };

/* All zero for a file that is not there. */
struct file_state {
    uint64_t inode;
    uint64_t bytes;
    uint64_t changed_ns;
};

struct file_states {
    struct names paths;
    struct file_state *states;
};

struct file_watch {
    char *const *command;
    struct stat ignored[3]; /* the run folder, and our own standard output and error */
    struct file_states before;
    char *gap;                  /* the first thing that a scan of this pass missed, or NULL */
    uint64_t pass_began_ns;     /* by the wall clock, as files are stamped */
    struct file_states changes; /* as the pass left them */
    struct names reported;
    bool has_watched;
    bool has_told_scope;
    bool has_told_gap;
};

struct scan {
    struct file_watch *watch;
    struct file_states files;
    struct names folders;
    size_t entries;
};

static void remember(struct file_states *files, const char *path, struct file_state state)
{
    const uint32_t count = files->paths.count;
    if (names_add(&files->paths, path) < count)
        return;
    files->states = make_room(files->states, count, sizeof *files->states);
    files->states[count] = state;
}

static void forget(struct file_states *files)
{
    names_free(&files->paths);
    free(files->states);
    *files = (struct file_states){0};
}

static struct file_state state_from(const struct stat *status)
{
    return (struct file_state){status->st_ino, (uint64_t)status->st_size,
                               clock_ns_of(status->st_ctim)};
}

static bool is_still(const char *path, struct file_state state, struct file_state *now)
{
    struct stat status;
    *now = stat(path, &status) == 0 ? state_from(&status) : (struct file_state){0};
    return now->inode == state.inode && now->bytes == state.bytes &&
           now->changed_ns == state.changed_ns;
}

static bool is_ignored(const struct file_watch *watch, const struct stat *status)
{
    for (size_t i = 0; i < COUNT_OF(watch->ignored); i++)
        if (status->st_dev == watch->ignored[i].st_dev &&
            status->st_ino == watch->ignored[i].st_ino)
            return true;
    return false;
}

static void visit(struct scan *scan, const char *path, bool may_enter)
{
    struct stat status;
    while (starts_with(path, "./") && path[2] && path[2] != '/')
        path += 2;
    if (stat(path, &status) != 0 || is_ignored(scan->watch, &status))
        return;
    if (S_ISREG(status.st_mode))
        remember(&scan->files, path, state_from(&status));
    else if (S_ISDIR(status.st_mode) && may_enter)
        names_add(&scan->folders, path);
}

/* False if the bound is reached with entries left. */
static bool visit_folder(struct scan *scan, const char *path)
{
    char **gap = &scan->watch->gap;
    DIR *folder = opendir(path);
    if (!folder) {
        if (!*gap && errno != ENOENT)
            *gap = format_text("the folder %s cannot be read (%s)", path, strerror(errno));
        return true;
    }
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (same_text(entry->d_name, ".") || same_text(entry->d_name, ".."))
            continue;
        if (++scan->entries > MOST_ENTRIES)
            break;
        char *inner = format_text("%s/%s", path, entry->d_name);
        visit(scan, inner, entry->d_name[0] != '.' && entry->d_type != DT_LNK);
        free(inner);
    }
    closedir(folder);
    if (scan->entries > MOST_ENTRIES && !*gap)
        *gap = format_text("only the first %d files and folders are watched", MOST_ENTRIES);
    return scan->entries <= MOST_ENTRIES;
}

/* Breadth first, so that the bound cuts off what is deepest. */
static struct file_states scan_files(struct file_watch *watch)
{
    struct scan scan = {.watch = watch};
    visit(&scan, ".", true);
    for (char *const *word = watch->command + 1; *word; word++) {
        const char *equals = strchr(*word, '=');
        visit(&scan, *word, true);
        if (equals)
            visit(&scan, equals + 1, true);
    }
    for (uint32_t i = 0; i < scan.folders.count; i++)
        if (!visit_folder(&scan, scan.folders.items[i]))
            break;
    names_free(&scan.folders);
    return scan.files;
}

struct file_watch *file_watch_open(char *const *command, const char *run_folder)
{
    struct file_watch *watch = allocate(1, sizeof *watch);
    watch->command = command;
    stat(run_folder, &watch->ignored[0]);
    fstat(STDOUT_FILENO, &watch->ignored[1]);
    fstat(STDERR_FILENO, &watch->ignored[2]);
    return watch;
}

void file_watch_before_pass(struct file_watch *watch)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    watch->pass_began_ns = clock_ns_of(now);
    forget(&watch->before);
    free(watch->gap);
    watch->gap = NULL;
    watch->before = scan_files(watch);
}

size_t file_watch_after_pass(struct file_watch *watch)
{
    const struct file_states *before = &watch->before;
    struct file_state now;
    forget(&watch->changes);
    for (uint32_t i = 0; i < before->paths.count; i++)
        if (!is_still(before->paths.items[i], before->states[i], &now))
            remember(&watch->changes, before->paths.items[i], now);

    const bool saw_everything = !watch->gap;
    struct file_states after = scan_files(watch);
    for (uint32_t i = 0; i < after.paths.count; i++)
        if (names_find(&before->paths, after.paths.items[i]) == NO_INDEX &&
            (saw_everything || after.states[i].changed_ns >= watch->pass_began_ns))
            remember(&watch->changes, after.paths.items[i], after.states[i]);
    forget(&after);
    watch->has_watched = true;
    return watch->changes.paths.count;
}

/* Lest silence be taken to mean that nothing changed. */
static void tell_limits(struct file_watch *watch, uint32_t pass, struct warnings *warnings)
{
    if (!watch->has_watched)
        return;
    if (watch->gap && !watch->has_told_gap) {
        warnings_add(warnings,
                     "pass %u may have made changes that go unnoticed, since %s; if the program "
                     "writes files that it also reads, reset them with --before-pass COMMAND",
                     pass, watch->gap);
        watch->has_told_gap = true;
    }
    if (!watch->has_told_scope)
        message_print(MESSAGE_PROGRESS, "changes to files are noticed only in the working folder "
                                        "and in the paths that the arguments name");
    watch->has_told_scope = true;
}

const char *file_watch_find_leftover(const struct file_watch *watch, uint64_t from_ns,
                                     uint64_t to_ns)
{
    const struct file_states *before = &watch->before;
    struct file_state now;
    for (uint32_t i = 0; i < before->paths.count; i++)
        if (before->states[i].changed_ns > from_ns && before->states[i].changed_ns <= to_ns &&
            is_still(before->paths.items[i], before->states[i], &now))
            return before->paths.items[i];
    return NULL;
}

void file_watch_warn(struct file_watch *watch, uint32_t pass, struct warnings *warnings)
{
    struct text shown = {0};
    size_t count = 0;
    for (uint32_t i = 0; i < watch->changes.paths.count; i++) {
        const char *path = watch->changes.paths.items[i];
        struct file_state now;
        if (names_find(&watch->reported, path) != NO_INDEX ||
            !is_still(path, watch->changes.states[i], &now))
            continue;
        names_add(&watch->reported, path);
        if (count++ < NAMES_SHOWN)
            text_add_item(&shown, ", ", path);
    }
    if (count > NAMES_SHOWN)
        text_add(&shown, " and %zu more", count - NAMES_SHOWN);
    if (count)
        warnings_add(warnings,
                     "pass %u changed files that the next pass will find: %s; if the program reads "
                     "them, or you need them kept, use --before-pass COMMAND",
                     pass, shown.data);
    free(shown.data);
    forget(&watch->changes);
    tell_limits(watch, pass, warnings);
}

void file_watch_close(struct file_watch *watch)
{
    if (!watch)
        return;
    forget(&watch->before);
    forget(&watch->changes);
    names_free(&watch->reported);
    free(watch->gap);
    free(watch);
}
