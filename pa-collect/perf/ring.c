#include "pa-collect/perf/ring.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/util/memory.h"
#include "pa-collect/os/amount.h"

struct perf_ring {
    struct perf_event_mmap_page *control;
    size_t page_bytes;
    size_t data_bytes;
};

struct perf_ring *perf_ring_map(int descriptor, size_t bytes)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t data_bytes = page;
    while (2 * data_bytes <= bytes)
        data_bytes *= 2;
    for (; data_bytes >= page; data_bytes /= 2) {
        void *map =
            mmap(NULL, page + data_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
        if (map == MAP_FAILED)
            continue;
        struct perf_ring *ring = allocate(1, sizeof *ring);
        *ring = (struct perf_ring){.control = map, .page_bytes = page, .data_bytes = data_bytes};
        return ring;
    }
    return NULL;
}

static void copy_out(const struct perf_ring *ring, uint64_t position, void *target, size_t length)
{
    const char *data = (const char *)ring->control + ring->page_bytes;
    const size_t offset = position % ring->data_bytes;
    const size_t before_wrap = amount_min(length, ring->data_bytes - offset);
    memcpy(target, data + offset, before_wrap);
    memcpy((char *)target + before_wrap, data, length - before_wrap);
}

bool perf_ring_next(struct perf_ring *ring, void *record, size_t size)
{
    const uint64_t head = __atomic_load_n(&ring->control->data_head, __ATOMIC_ACQUIRE);
    const uint64_t tail = ring->control->data_tail;
    if (tail >= head)
        return false;
    struct perf_event_header header;
    copy_out(ring, tail, &header, sizeof header);
    /* Before Linux 5.13, threads that end at the same moment can garble each other's records. */
    const bool garbled = header.size < sizeof header || header.size > head - tail;
    if (!garbled)
        copy_out(ring, tail, record, amount_min(size, header.size));
    __atomic_store_n(&ring->control->data_tail, garbled ? head : tail + header.size,
                     __ATOMIC_RELEASE);
    return !garbled;
}

size_t perf_ring_peek(const struct perf_ring *ring)
{
    const uint64_t tail = ring->control->data_tail;
    if (tail >= __atomic_load_n(&ring->control->data_head, __ATOMIC_ACQUIRE))
        return 0;
    struct perf_event_header header;
    copy_out(ring, tail, &header, sizeof header);
    return amount_max(header.size, sizeof header);
}

size_t perf_ring_bytes(const struct perf_ring *ring)
{
    return ring->data_bytes;
}

void perf_ring_unmap(struct perf_ring *ring)
{
    if (!ring)
        return;
    munmap(ring->control, ring->page_bytes + ring->data_bytes);
    free(ring);
}
