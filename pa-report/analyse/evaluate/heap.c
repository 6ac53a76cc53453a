#include "pa-report/analyse/evaluate/heap.h"

#include <stdlib.h>
#include <sys/resource.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

static void set_smallest_mapping(int bytes)
{
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, bytes);
    mallopt(M_TRIM_THRESHOLD, 2 * bytes);
#else
    (void)bytes;
#endif
}

void heap_return_large_blocks(void)
{
#ifdef __GLIBC__
    /* A thread's own arena takes 64 MB of addresses, and twice that while it is made. */
    struct rlimit addresses;
    if (getrlimit(RLIMIT_AS, &addresses) == 0 && addresses.rlim_cur < (rlim_t)2 << 30)
        mallopt(M_ARENA_MAX, 1);
    /* libxlsxwriter takes 4 KB for each XML attribute, and each time the fast bins are swept. */
    mallopt(M_MXFAST, 0);
#endif
    set_smallest_mapping(256 << 10);
}

void heap_reuse_large_blocks(void)
{
    set_smallest_mapping(32 << 20);
}
