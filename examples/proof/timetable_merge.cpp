// Finding: branch_misses.
// A journey planner finds the departures that two lines share, and which line is next is as good as
// random. The cure steps both lists by the results of the comparisons.
#include <vector>

#include "proof.h"

using Times = std::vector<uint32_t>;

SEPARATE static long shared_minutes(const Times &bus, const Times &tram)
{
    long shared = 0;
    size_t b = 0, t = 0;
#ifdef CURED
    while (b < bus.size() && t < tram.size()) {
        const uint32_t x = bus[b], y = tram[t];
        shared += x == y;
        b += x <= y;
        t += y <= x;
    }
#else
    while (b < bus.size() && t < tram.size()) { // cause
        if (bus[b] < tram[t]) {                 // cause
            b++;                                // cause
        } else if (tram[t] < bus[b]) {          // cause
            t++;                                // cause
        } else {
            shared++; // cause
            b++;      // cause
            t++;      // cause
        }
    }
#endif
    return shared;
}

int main(int argc, char **argv)
{
    const int queries = rounds(argc, argv, 55000);
    std::vector<Times> lines(40, Times(3000));
    for (Times &line : lines) {
        uint32_t minute = 0;
        for (uint32_t &departure : line)
            departure = minute += 1 + random_below(2) + random_below(2) * random_below(4);
    }
    long total = 0;
    for (int query = 0; query < queries; query++) {
        const uint32_t bus = random_below(20);
        total += shared_minutes(lines[bus], lines[20 + random_below(20)]);
    }
    printf("%ld\n", total);
}
