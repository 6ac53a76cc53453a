#include "pa-report/analyse/evaluate/heap.h"

#include <stdlib.h>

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
    set_smallest_mapping(256 << 10);
}

void heap_reuse_large_blocks(void)
{
    set_smallest_mapping(32 << 20);
}
