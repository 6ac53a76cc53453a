// Finding: memory_latency or cache_latency or gather_scatter.
// Sorting the archive's list of cues leaves its nodes scattered in memory. The cure copies the list
// once it is in order.
#include <array>
#include <list>

#include "proof.h"

struct Cue {
    uint32_t start, length;
    std::array<char, 32> text;
};

SEPARATE static long overlap(const std::list<Cue> &cues, uint32_t linger)
{
    long total = 0, shown_until = 0;
    for (const Cue &cue : cues) {                            // cause
        const long early = shown_until - cue.start;          // cause
        total += early > 0 ? early : 0;                      // cause
        shown_until = (long)cue.start + cue.length + linger; // cause
    }
    return total;
}

int main(int argc, char **argv)
{
    const int trials = rounds(argc, argv, 400);
    std::list<Cue> cues;
    for (int i = 0; i < 150000; i++)
        cues.push_back({random_below(500000000), 800 + random_below(2000), {}});
    cues.sort([](const Cue &a, const Cue &b) { return a.start < b.start; });
#ifdef CURED
    cues = std::list<Cue>(cues);
#endif
    long total = 0;
    for (int trial = 0; trial < trials; trial++)
        total += overlap(cues, trial % 300);
    printf("%ld\n", total / trials);
}
