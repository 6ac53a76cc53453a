#include "pa-collect/perf/ring.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "core/memory.h"
#include "pa-collect/os/amount.h"

enum { LONGEST_RECORD_BYTES = 128, USER_BYTES_PER_CPU = 516 << 10 };

struct perf_ring {
    int descriptor;
    struct perf_event_mmap_page *control;
    size_t page_bytes;
    size_t data_bytes;
    bool overflowed;
};

static double memory_share = 1;

void perf_ring_share_memory(uint32_t collectors)
{
    struct rlimit own;
    if (collectors <= 1 || getrlimit(RLIMIT_MEMLOCK, &own) != 0)
        return;
    const double own_per_cpu = (double)own.rlim_cur / (double)sysconf(_SC_NPROCESSORS_ONLN);
    memory_share = fmin(1, 1.0 / collectors + own_per_cpu / USER_BYTES_PER_CPU);
}

struct perf_ring *perf_ring_open(int descriptor, size_t bytes)
{
    bytes = (size_t)((double)bytes * memory_share);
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
        *ring = (struct perf_ring){
            .descriptor = descriptor, .control = map, .page_bytes = page, .data_bytes = data_bytes};
        return ring;
    }
    const int cause = errno;
    close(descriptor);
    errno = cause;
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
    ring->overflowed |= head - tail + LONGEST_RECORD_BYTES > ring->data_bytes;
    struct perf_event_header header;
    copy_out(ring, tail, &header, sizeof header);
    /* Before Linux 5.13, threads that end at the same moment can garble each other's records. */
    const bool garbled = header.size < sizeof header || header.size > head - tail;
    ring->overflowed |= garbled;
    if (!garbled)
        copy_out(ring, tail, record, amount_min(size, header.size));
    __atomic_store_n(&ring->control->data_tail, garbled ? head : tail + header.size,
                     __ATOMIC_RELEASE);
    return !garbled;
}

size_t perf_ring_bytes(const struct perf_ring *ring)
{
    return ring->data_bytes;
}

bool perf_ring_signal_news(int descriptor)
{
    return fcntl(descriptor, F_SETOWN, getpid()) == 0 &&
           fcntl(descriptor, F_SETSIG, SIGCHLD) == 0 && fcntl(descriptor, F_SETFL, O_ASYNC) == 0;
}

bool perf_ring_overflowed(const struct perf_ring *ring)
{
    return ring->overflowed;
}

void perf_ring_close(struct perf_ring *ring)
{
    munmap(ring->control, ring->page_bytes + ring->data_bytes);
    close(ring->descriptor);
    free(ring);
}
