#include "pa-collect/os/mpi_threads.h"

#include <stdint.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include "core/util/text.h"
#include "pa-collect/os/proc_maps.h"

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

struct search {
    uintptr_t words[RECORD_WORDS];
    size_t first; /* of the words that point to code, so far */
    bool is_mpi;
};

static void search_mapping(void *context, const struct proc_mapping *mapping)
{
    struct search *search = context;
    for (size_t i = 0; i < search->first; i++) {
        if (search->words[i] >= mapping->start && search->words[i] < mapping->end) {
            search->first = i;
            search->is_mpi = is_mpi_library(mapping->path);
        }
    }
}

bool mpi_threads_include(pid_t pid, pid_t tid)
{
    struct search search = {0};
    search.first = is_watching && tid != pid ? read_record(tid, &search.words) : 0;
    if (search.first > 0)
        proc_maps_visit_code(tid, search_mapping, &search);
    return search.is_mpi;
}
