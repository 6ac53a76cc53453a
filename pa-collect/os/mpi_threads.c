#include "pa-collect/os/mpi_threads.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include "core/memory.h"
#include "core/text.h"

enum { RECORD_WORDS = 160 };

static const char *const library_prefixes[] = {
    "libmpi.", "libmpich", "libmpi_",   "libopen-pal", "libopen-rte", "libpmi",    "mca_",
    "libucs",  "libucp",   "libfabric", "libpsm",      "libtofu",     "libhcoll.", NULL};

static bool is_watching;

void mpi_threads_watch(void)
{
    is_watching = true;
}

static bool is_mpi_library(const char *mapping)
{
    const char *slash = strrchr(mapping, '/');
    for (const char *const *prefix = library_prefixes; slash && *prefix; prefix++)
        if (starts_with(slash + 1, *prefix))
            return true;
    return false;
}

/* glibc's record of a thread holds its list of robust mutexes, whose address the kernel knows. The
 * first pointer to code after that is the thread's function. */
static size_t read_record(pid_t tid, uintptr_t (*words)[RECORD_WORDS])
{
    void *head = NULL;
    size_t length;
    if (syscall(SYS_get_robust_list, tid, &head, &length) != 0 || !head)
        return 0;
    const struct iovec local = {words, sizeof *words};
    const struct iovec remote = {head, local.iov_len};
    const ssize_t bytes = process_vm_readv(tid, &local, 1, &remote, 1, 0);
    return bytes > 0 ? (size_t)bytes / sizeof **words : 0;
}

bool mpi_threads_include(pid_t pid, pid_t tid)
{
    uintptr_t words[RECORD_WORDS];
    size_t first = is_watching && tid != pid ? read_record(tid, &words) : 0;
    if (first == 0)
        return false;
    char *path = format_text("/proc/%d/task/%d/maps", pid, tid);
    FILE *maps = fopen(path, "re");
    free(path);
    if (!maps)
        return false;
    bool is_mpi = false;
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, maps) > 0) {
        char *rest;
        const uintptr_t start = strtoul(line, &rest, 16);
        const uintptr_t end = strtoul(rest + 1, &rest, 16);
        for (size_t i = 0; i < first && starts_with(rest, " r-x"); i++) {
            if (words[i] >= start && words[i] < end) {
                first = i;
                is_mpi = is_mpi_library(rest);
            }
        }
    }
    free(line);
    fclose(maps);
    return is_mpi;
}
