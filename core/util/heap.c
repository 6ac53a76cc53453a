#include "core/util/heap.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>

static bool is_limited(int resource)
{
    struct rlimit limit;
    return getrlimit((unsigned)resource, &limit) != 0 || limit.rlim_cur != RLIM_INFINITY;
}

bool heap_is_capped(void)
{
    return is_limited(RLIMIT_AS) || is_limited(RLIMIT_DATA);
}

#ifdef __GLIBC__
#include <malloc.h>

enum { HUGE_PAGE = 2 << 20, HUGE_BYTES = 128 << 20, USUAL_MMAP_MAX = 65536 };

/* Page faults would take a sixth of a large job's time. What is not used costs only addresses. */
static void start_with_huge_pages(void)
{
    if (mallopt(M_MMAP_MAX, 0) != 1)
        return;
    mallopt(M_TRIM_THRESHOLD, 2 * HUGE_BYTES);
    char *block = malloc(HUGE_BYTES);
    if (block)
        madvise(block + -(uintptr_t)block % HUGE_PAGE, HUGE_BYTES - HUGE_PAGE, MADV_HUGEPAGE);
    free(block);
    mallopt(M_MMAP_MAX, USUAL_MMAP_MAX);
}
#endif

void heap_return_large_blocks(void)
{
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 256 << 10);
    mallopt(M_TRIM_THRESHOLD, 8 << 20); /* what stays is not seen as headroom */
    /* Threads that share an arena wait for its lock. But each takes 64 MB of addresses. */
    mallopt(M_ARENA_MAX, heap_is_capped() ? 1 : 3);
    /* libxlsxwriter takes 4 KB for each XML attribute, and each time the fast bins are swept. */
    mallopt(M_MXFAST, 0);
    if (!heap_is_capped())
        start_with_huge_pages();
#endif
}

void heap_keep_one_arena(void)
{
#ifdef __GLIBC__
    mallopt(M_ARENA_MAX, 1);
#endif
}

void heap_reuse_large_blocks(void)
{
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
#endif
}
