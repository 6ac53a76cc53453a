// Finding: tlb_misses. Array: book.
// An engine replays lines from a sparse opening book. Its positions fit in the cache, but each is
// on a page of its own. The cure asks for huge pages.
#include <algorithm>
#include <sys/mman.h>
#include <vector>

#include "proof.h"

struct Position {
    uint32_t reply[2];
    int32_t score, visits;
};

constexpr size_t huge_page = 2 << 20, slots = 8 << 20, known = 14000;

SEPARATE static long replay(const Position *book, uint32_t at, uint32_t choices)
{
    long balance = 0;
    for (int ply = 0; ply < 320; ply++) {               // cause
        balance = book[at].score - balance;             // cause
        at = book[at].reply[choices >> (ply & 31) & 1]; // cause
    }
    return balance;
}

int main(int argc, char **argv)
{
    const int games = rounds(argc, argv, 130000);
    const size_t bytes = slots * sizeof(Position);
    auto *book = static_cast<Position *>(checked(aligned_alloc(huge_page, bytes))); // array
#ifdef CURED
    madvise(book, bytes, MADV_HUGEPAGE);
#endif
    std::fill_n(book, slots, Position{});
    std::vector<uint32_t> keys(known);
    for (uint32_t &key : keys)
        key = random_below(slots);
    for (const uint32_t key : keys)
        book[key] = {
            {keys[random_below(known)], keys[random_below(known)]}, (int32_t)random_below(200), 0};
    long total = 0;
    for (int game = 0; game < games; game++) {
        const uint32_t opening = keys[random_below(known)];
        total += labs(replay(book, opening, random_below(UINT32_MAX)));
    }
    printf("%ld\n", total);
    free(book);
}
