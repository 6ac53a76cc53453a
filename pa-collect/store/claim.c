#include "pa-collect/store/claim.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/util/memory.h"

struct claim {
    char *path;
    FILE *file;
};

/* Where the file system has no locks this succeeds; publishing still never overwrites. */
static bool lock(FILE *file, const char *path)
{
    struct flock whole = {.l_type = F_WRLCK};
    if (fcntl(fileno(file), F_OFD_SETLK, &whole) != 0 && (errno == EAGAIN || errno == EACCES))
        return false;
    /* Its last owner may have removed it since we opened it. */
    struct stat opened;
    struct stat named;
    return fstat(fileno(file), &opened) == 0 && stat(path, &named) == 0 &&
           opened.st_ino == named.st_ino;
}

static bool write_identity(FILE *file, const struct run_info *identity)
{
    if (!file || ftruncate(fileno(file), 0) != 0)
        return false;
    run_info_write(identity, 0, file);
    return fflush(file) == 0 && !ferror(file);
}

/* Takes over `path`. */
static struct claim *take(char *path, const char *folder, uint32_t pass,
                          const struct run_info *identity, struct error *error)
{
    struct claim *claim = allocate(1, sizeof *claim);
    claim->path = path;
    const int descriptor = open(
        claim->path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0666);
    claim->file = descriptor < 0 ? NULL : must_exist(fdopen(descriptor, "a"));
    if (claim->file && !lock(claim->file, claim->path)) {
        error_set(error,
                  "%s: another pa-collect is running pass %u there; wait for it, or give another "
                  "folder with -o",
                  folder, pass);
        fclose(claim->file);
        claim->file = NULL;
    } else if (!write_identity(claim->file, identity)) {
        error_set(error, "%s: cannot write there: %s; give another folder with -o", folder,
                  strerror(errno));
    } else {
        return claim;
    }
    claim_release(claim);
    return NULL;
}

struct claim *claim_take(const char *folder, uint32_t pass, uint32_t rank,
                         const struct run_info *identity, struct error *error)
{
    return take(format_text("%s/.pass%02u-rank%u" CLAIM_SUFFIX, folder, pass, rank), folder, pass,
                identity, error);
}

struct claim *claim_take_for_job(const char *folder, uint32_t pass, struct error *error)
{
    return take(format_text("%s/.pass%02u-job" CLAIM_SUFFIX, folder, pass), folder, pass,
                &(struct run_info){0}, error);
}

void claim_release(struct claim *claim)
{
    if (!claim)
        return;
    if (claim->file) {
        unlink(claim->path);
        fclose(claim->file);
    }
    free(claim->path);
    free(claim);
}

bool claim_is_held(const char *path)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return false;
    struct flock whole = {.l_type = F_RDLCK};
    const bool held = fcntl(descriptor, F_OFD_GETLK, &whole) == 0 && whole.l_type != F_UNLCK;
    close(descriptor);
    return held;
}
