#include "pa-collect/sample/tally.h"

#include <stdlib.h>

#include "core/util/memory.h"
#include "core/util/names.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"

#define FIRST_BUCKET_NS (10 * MILLISECOND_NS)

/* A table of ROOMY_CAPACITY gives up time resolution before it grows further. */
enum { FIRST_CAPACITY = 1 << 10, ROOMY_CAPACITY = 1 << 19, FEWEST_BUCKETS = 8 };

void tally_init(struct tally *tally)
{
    *tally = (struct tally){.cells = allocate(FIRST_CAPACITY, sizeof *tally->cells),
                            .capacity = FIRST_CAPACITY,
                            .bucket_ns = FIRST_BUCKET_NS};
}

static bool same_key(const struct tally_cell *a, const struct tally_cell *b)
{
    return a->place.address == b->place.address && a->place.object == b->place.object &&
           a->thread == b->thread && a->cpu == b->cpu && a->bucket == b->bucket &&
           a->context == b->context && a->interval == b->interval;
}

static void put(struct tally *tally, const struct tally_cell *cell)
{
    const uint64_t hash = hash_bytes(HASH_START, cell, offsetof(struct tally_cell, samples));
    size_t slot = (hash ^ hash >> 32) % tally->capacity;
    while (tally->cells[slot].samples && !same_key(&tally->cells[slot], cell))
        slot = (slot + 1) % tally->capacity;
    struct tally_cell *found = &tally->cells[slot];
    if (found->samples) {
        found->samples += cell->samples;
        found->weight_ns += cell->weight_ns;
    } else {
        *found = *cell;
        tally->used++;
    }
}

static void rebuild(struct tally *tally, size_t capacity, uint64_t widening)
{
    const struct tally old = *tally;
    *tally = (struct tally){.cells = allocate(capacity, sizeof *tally->cells),
                            .capacity = capacity,
                            .bucket_ns = old.bucket_ns * widening,
                            .last_bucket = old.last_bucket / widening};
    for (size_t i = 0; i < old.capacity; i++) {
        old.cells[i].bucket /= (uint32_t)widening;
        if (old.cells[i].samples)
            put(tally, &old.cells[i]);
    }
    free(old.cells);
}

void tally_add(struct tally *tally, struct tally_cell cell, uint64_t time_ns)
{
    while (time_ns / tally->bucket_ns >= TALLY_MOST_BUCKETS)
        rebuild(tally, tally->capacity, 2);
    while (2 * tally->used >= tally->capacity) {
        const bool widens =
            tally->capacity >= ROOMY_CAPACITY && tally->last_bucket >= 2 * (uint64_t)FEWEST_BUCKETS;
        rebuild(tally, widens ? tally->capacity : 2 * tally->capacity, widens ? 2 : 1);
    }
    cell.bucket = (uint32_t)(time_ns / tally->bucket_ns);
    tally->last_bucket = amount_max(tally->last_bucket, cell.bucket);
    put(tally, &cell);
}

void tally_free(struct tally *tally)
{
    free(tally->cells);
    *tally = (struct tally){0};
}
