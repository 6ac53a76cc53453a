// Finding: dependency_chain.
// A bond's price is a long polynomial in the discount, and by Horner's rule each step waits for the
// last. The cure runs eight interleaved polynomials in the eighth power.
#include <array>
#include <cmath>
#include <vector>

#include "proof.h"

using Flows = std::vector<double>;

SEPARATE static double price(const Flows &flows, double discount)
{
    double value = 0;
#ifdef CURED
    std::array<double, 8> part{};
    const double square = discount * discount, eighth = square * square * square * square;
    for (size_t week = flows.size(); week > 0; week -= 8)
        for (size_t lane = 0; lane < 8; lane++)
            part[lane] = part[lane] * eighth + flows[week - 8 + lane];
    for (size_t lane = 8; lane-- > 0;)
        value = value * discount + part[lane];
#else
    for (size_t week = flows.size(); week-- > 0;) // cause
        value = value * discount + flows[week];   // cause
#endif
    return value;
}

SEPARATE static double simulated_rate()
{
    double shock = 0;
    for (int day = 0; day < 365; day++)
        shock += random_fraction() - 0.5;
    return 0.04 * std::exp(0.03 * shock);
}

int main(int argc, char **argv)
{
    const int scenarios = rounds(argc, argv, 620000);
    Flows flows(1560);
    for (double &flow : flows)
        flow = 50 + random_below(400);
    double total = 0;
    for (int scenario = 0; scenario < scenarios; scenario++)
        total += price(flows, 1 / (1 + simulated_rate() / 52));
    printf("%.9g\n", total / scenarios);
}
