// Finding: memory_latency or cache_latency or gather_scatter. Array: parcels.
// A depot looks up scanned labels in a large hash table, and each look-up waits for memory. The
// cure prefetches the slot of a label that comes later.
#include <sys/mman.h>
#include <vector>

#include "proof.h"

struct Parcel {
    uint32_t label, grams;
};

constexpr uint32_t slots = 1U << 24, known = 1500000, batch = 20000;

static uint32_t home_of(uint32_t label)
{
    label *= 0x9e3779b1U;
    return (label ^ label >> 15) * 0x85ebca6bU >> 8;
}

SEPARATE static long load_vans(const Parcel *parcels, const std::vector<uint32_t> &labels)
{
    long vans = 0;
    uint32_t load = 0;
    for (size_t i = 0; i < labels.size(); i++) { // cause
#ifdef CURED
        if (i + 16 < labels.size())
            __builtin_prefetch(&parcels[home_of(labels[i + 16])]);
#endif
        uint32_t slot = home_of(labels[i]);      // cause
        while (parcels[slot].label != labels[i]) // cause
            slot = (slot + 1) % slots;           // cause
        load += parcels[slot].grams;             // cause
        if (load > 200000) {
            vans++;
            load = parcels[slot].grams;
        }
    }
    return vans;
}

int main(int argc, char **argv)
{
    const int belts = rounds(argc, argv, 3800);
    const size_t bytes = slots * sizeof(Parcel);
    auto *parcels = static_cast<Parcel *>(checked(aligned_alloc(2 << 20, bytes))); // array
    madvise(parcels, bytes, MADV_HUGEPAGE);
    for (uint32_t slot = 0; slot < slots; slot++)
        parcels[slot] = {0, 0};
    for (uint32_t label = 1; label <= known; label++) {
        uint32_t slot = home_of(label);
        while (parcels[slot].label)
            slot = (slot + 1) % slots;
        parcels[slot] = {label, 100 + random_below(9000)};
    }
    std::vector<uint32_t> labels(batch);
    long vans = 0;
    for (int belt = 0; belt < belts; belt++) {
        for (uint32_t &label : labels)
            label = 1 + random_below(known);
        vans += load_vans(parcels, labels);
    }
    printf("%ld\n", vans);
    free(parcels);
}
