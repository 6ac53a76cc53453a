#include "pa-collect/os/descriptors.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

enum { SPARE = 8, FEWEST_FREE = 11 };

static rlim_t limit(void)
{
    struct rlimit files;
    return getrlimit(RLIMIT_NOFILE, &files) == 0 ? files.rlim_cur : RLIM_INFINITY;
}

bool descriptors_check(struct error *error)
{
    const rlim_t most = limit();
    int free_count = 0;
    for (int number = 0; (rlim_t)number < most && free_count < FEWEST_FREE; number++)
        free_count += fcntl(number, F_GETFD) < 0;
    return free_count == FEWEST_FREE ||
           FAIL(error, "only %d more files can be opened, which is too few; " RAISE_FILE_LIMIT,
                free_count);
}

int descriptors_keep(int descriptor)
{
    if (descriptor < 0 || (rlim_t)descriptor + SPARE < limit())
        return descriptor;
    close(descriptor);
    errno = EMFILE;
    return -1;
}
