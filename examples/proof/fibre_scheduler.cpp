// Finding: tlb_misses. Array: stacks.
// A scheduler keeps each fibre's control block on that fibre's stack, so every turn is on another
// page, though the blocks fit in the cache. The cure keeps the blocks together on a few pages.
#include <cstring>
#include <new>
#include <utility>
#include <vector>

#include "proof.h"

struct Fibre {
    Fibre *next;
    long credit, share;
};

constexpr size_t fibres = 5000, page = 4096, stack_bytes = 2 * page + 64;

SEPARATE static long take_turns(Fibre *first, long slice)
{
    long ready = 0;
    for (Fibre *fibre = first; fibre; fibre = fibre->next) {           // cause
        fibre->credit = (fibre->credit + fibre->share * slice) & 1023; // cause
        ready += fibre->credit >> 9;                                   // cause
    }
    return ready;
}

int main(int argc, char **argv)
{
    const int ticks = rounds(argc, argv, 10000);
    const size_t bytes = (fibres * stack_bytes / page + 1) * page;
    auto *stacks = static_cast<char *>(checked(aligned_alloc(page, bytes))); // array
#ifdef CURED
    std::vector<Fibre> blocks(fibres);
    const auto place = [&](size_t fibre) { return &blocks[fibre]; };
#else
    const auto place = [&](size_t fibre) { return stacks + fibre * stack_bytes; };
#endif
    std::memset(stacks, 0, bytes);
    std::vector<size_t> arrival(fibres);
    for (size_t i = 0; i < fibres; i++) {
        arrival[i] = i;
        std::swap(arrival[i], arrival[random_below((uint32_t)i + 1)]);
    }
    Fibre *first = nullptr;
    for (const size_t fibre : arrival)
        first = new (place(fibre)) Fibre{first, 0, 1 + random_below(20)};
    long resumed = 0;
    for (int tick = 0; tick < ticks; tick++)
        resumed += take_turns(first, 1 + tick % 9);
    printf("%ld\n", resumed);
    free(stacks);
}
