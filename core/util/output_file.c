#include "core/util/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/util/memory.h"

struct output_file {
    char *path;
    char *temporary_path;
    FILE *stream;
    struct output_file *volatile next;
};

/* Each change to this list is one store, so a signal handler always finds it whole. */
static struct output_file *volatile open_files;

static void remove_unfinished(void)
{
    for (const struct output_file *file = open_files; file; file = file->next)
        unlink(file->temporary_path);
}

static void remove_and_end(int number)
{
    remove_unfinished();
    signal(number, SIG_DFL);
    raise(number);
}

static void remove_after_crash(int number)
{
    remove_unfinished();
    memory_explain_crash();
    signal(number, SIG_DFL);
    raise(number);
}

/* A signal that is ignored stays so, and a sanitizer keeps its handlers. */
static void handle(int number, void (*handler)(int))
{
    struct sigaction action;
    if (sigaction(number, NULL, &action) != 0 || action.sa_handler != SIG_DFL)
        return;
    action.sa_handler = handler;
    action.sa_flags = SA_ONSTACK;
    sigaction(number, &action, NULL);
}

void output_file_remove_on_signal(void)
{
    static const int stops[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU, SIGPIPE};
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGABRT, SIGTRAP, SIGILL, SIGFPE};
    static char spare_stack[1 << 16]; /* for when it is the stack that cannot grow */
    stack_t stack;
    if (sigaltstack(NULL, &stack) == 0 && stack.ss_flags & SS_DISABLE)
        sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    for (size_t i = 0; i < COUNT_OF(stops); i++)
        handle(stops[i], remove_and_end);
    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        handle(crashes[i], remove_after_crash);
    atexit(remove_unfinished); /* as when memory runs out */
}

static bool cannot_write(const char *path, int cause, struct error *error)
{
    const bool no_room = cause == ENOSPC || cause == EDQUOT || cause == EFBIG;
    return FAIL(error, "%s: cannot write it: %s%s", path, strerror(cause),
                no_room           ? "; free some space or write elsewhere"
                : cause == ENOENT ? "; create its folder first"
                                  : "");
}

/* An older file keeps its permissions; a new one gets the usual ones. */
static mode_t permissions_for(const char *path)
{
    struct stat older;
    if (stat(path, &older) == 0)
        return older.st_mode & 0777;
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

struct output_file *output_file_open(const char *path, struct error *error)
{
    struct stat older;
    if (stat(path, &older) == 0 && !S_ISREG(older.st_mode)) {
        error_set(error, "%s: cannot write it: it is not an ordinary file", path);
        return NULL;
    }
    struct output_file *output = allocate(1, sizeof *output);
    /* Through a symbolic link, the target is replaced and the link stays. */
    struct stat link_status;
    if (lstat(path, &link_status) == 0 && S_ISLNK(link_status.st_mode))
        output->path = realpath(path, NULL);
    if (!output->path)
        output->path = copy_text(path);
    const char *slash = strrchr(output->path, '/');
    const int folder_length = slash ? (int)(slash + 1 - output->path) : 0;
    output->temporary_path = format_text("%.*s.cyclebook-XXXXXX", folder_length, output->path);

    output->next = open_files;
    open_files = output;
    const int descriptor = mkstemp(output->temporary_path);
    if (descriptor >= 0 && fcntl(descriptor, F_SETFD, FD_CLOEXEC) == 0)
        output->stream = fdopen(descriptor, "w");
    if (!output->stream) {
        cannot_write(path, errno, error);
        if (descriptor >= 0)
            close(descriptor);
        else
            output->temporary_path[0] = '\0';
        output_file_discard(output);
        return NULL;
    }
    return output;
}

FILE *output_file_stream(const struct output_file *output)
{
    return output->stream;
}

const char *output_file_temporary_path(const struct output_file *output)
{
    return output->temporary_path;
}

static bool take_name(const struct output_file *output, enum output_mode mode)
{
    if (mode == OUTPUT_NEVER_REPLACE) {
        /* link() refuses an existing name atomically, on NFS too. Some file systems lack it. */
        if (link(output->temporary_path, output->path) == 0)
            return true;
        if (errno == EEXIST || access(output->path, F_OK) == 0) {
            errno = EEXIST;
            return false;
        }
    }
    return rename(output->temporary_path, output->path) == 0;
}

bool output_file_sync(struct output_file *output, struct error *error)
{
    if (!output->stream)
        return true;
    if (fflush(output->stream) != 0 || ferror(output->stream) ||
        (fsync(fileno(output->stream)) != 0 && errno != EINVAL))
        return cannot_write(output->path, errno ? errno : EIO, error);
    /* FAT refuses; no harm */
    (void)fchmod(fileno(output->stream), permissions_for(output->path));
    fclose(output->stream);
    output->stream = NULL;
    return true;
}

bool output_file_publish(struct output_file *output, enum output_mode mode, struct error *error)
{
    const bool done = output_file_sync(output, error) &&
                      (take_name(output, mode) || cannot_write(output->path, errno, error));
    output_file_discard(output);
    return done;
}

void output_file_discard(struct output_file *output)
{
    if (!output)
        return;
    if (output->stream)
        fclose(output->stream);
    unlink(output->temporary_path);
    struct output_file *volatile *link_to_it = &open_files;
    while (*link_to_it != output)
        link_to_it = &(*link_to_it)->next;
    *link_to_it = output->next;
    free(output->temporary_path);
    free(output->path);
    free(output);
}
