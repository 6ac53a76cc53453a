// Finding: store_forwarding.
// A cycling computer adds up the energy spent in each gear. The gear seldom changes, so each sum
// waits for the store of the last. The cure sums a stretch in a local, and stores when it ends.
#include <array>
#include <cmath>
#include <vector>

#include "proof.h"

struct Stroke {
    uint32_t gear;
    float joules;
};

using Totals = std::array<double, 22>;

SEPARATE static void add_ride(const std::vector<Stroke> &ride, Totals &energy)
{
#ifdef CURED
    for (auto stroke = ride.begin(); stroke != ride.end();) {
        const uint32_t gear = stroke->gear;
        double sum = 0;
        for (; stroke != ride.end() && stroke->gear == gear; ++stroke)
            sum += stroke->joules;
        energy[gear] += sum;
    }
#else
    for (const Stroke &stroke : ride)         // cause
        energy[stroke.gear] += stroke.joules; // cause
#endif
}

SEPARATE static double fatigue(const std::vector<Stroke> &ride)
{
    double strain = 0;
    for (size_t i = 0; i < ride.size(); i += 2)
        strain = 0.999 * strain + ride[i].joules;
    return std::sqrt(strain);
}

int main(int argc, char **argv)
{
    const int rides = rounds(argc, argv, 20000);
    std::vector<Stroke> ride(18000);
    uint32_t gear = 10;
    for (Stroke &stroke : ride) {
        if (random_below(250) == 0)
            gear = random_below(22);
        stroke = {gear, (float)(100 + 80 * random_fraction())};
    }
    Totals energy{};
    double score = 0;
    for (int i = 0; i < rides; i++) {
        ride[random_below(18000)].joules = (float)(100 + 200 * random_fraction());
        add_ride(ride, energy);
        score += fatigue(ride);
    }
    for (size_t i = 0; i < energy.size(); i++)
        score += 1e-4 * energy[i] * (double)(i + 1);
    printf("%.9g\n", score);
}
