#include "pa-collect/os/page_copies.h"

#include <stdlib.h>
#include <string.h>

#include "core/util/memory.h"
#include "pa-collect/os/amount.h"

enum { COPY_BYTES = 4096, PAGES_AT_ONCE = 16 };

struct copied_page {
    uint8_t bytes[COPY_BYTES];
};

bool page_copies_add(struct page_copies *copies, pid_t tid, uint64_t address, const uint8_t *bytes,
                     size_t length)
{
    for (size_t part; length > 0; length -= part, bytes += part, address += part) {
        const size_t offset = address % COPY_BYTES;
        const uint32_t place = index_map_add(&copies->places, address - offset, copies->count);
        if (place == copies->count) {
            copies->spans = make_room(copies->spans, place, sizeof *copies->spans);
            copies->spans[place] = (struct remote_span){address - offset, COPY_BYTES};
            remote_memory_read(tid, &copies->spans[place], 1, APPEND(copies->pages, copies->count),
                               COPY_BYTES);
        }
        part = amount_min(length, COPY_BYTES - offset);
        if (memcmp(copies->pages[place].bytes + offset, bytes, part) != 0)
            return false;
    }
    return true;
}

bool page_copies_hold(const struct page_copies *copies, pid_t tid)
{
    struct copied_page now[PAGES_AT_ONCE];
    for (size_t first = 0; first < copies->count; first += PAGES_AT_ONCE) {
        const size_t count = amount_min(copies->count - first, PAGES_AT_ONCE);
        const size_t bytes = count * COPY_BYTES;
        if (remote_memory_read(tid, copies->spans + first, count, now, bytes) != bytes ||
            memcmp(now, copies->pages + first, bytes) != 0)
            return false;
    }
    return true;
}

void page_copies_free(struct page_copies *copies)
{
    free(copies->spans);
    free(copies->pages);
    index_map_free(&copies->places);
    *copies = (struct page_copies){0};
}
