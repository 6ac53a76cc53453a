// Finding: dependency_chain.
// A kiln's voltages are smoothed by a filter in which each output waits for the last. The cure
// looks ahead four samples, so that only one step in four is on the chain.
#include <vector>

#include "proof.h"

using Trace = std::vector<double>;

SEPARATE static double smooth(const Trace &volts, double keep, Trace &smoothed)
{
    const double *in = volts.data();
    double *out = smoothed.data(), level = 0;
#ifdef CURED
    const double keep2 = keep * keep, keep3 = keep2 * keep, keep4 = keep2 * keep2;
    for (size_t t = 0; t + 3 < volts.size(); t += 4) {
        const double a = in[t], b = a * keep + in[t + 1];
        const double c = b * keep + in[t + 2], d = c * keep + in[t + 3];
        out[t] = level * keep + a;
        out[t + 1] = level * keep2 + b;
        out[t + 2] = level * keep3 + c;
        out[t + 3] = level = level * keep4 + d;
    }
#else
    for (size_t t = 0; t < volts.size(); t++) { // cause
        level = level * keep + in[t];           // cause
        out[t] = level;                         // cause
    }
#endif
    return level;
}

int main(int argc, char **argv)
{
    const int firings = rounds(argc, argv, 700000);
    Trace volts(1600), smoothed(volts.size());
    for (double &sample : volts)
        sample = 0.04 + 0.002 * random_fraction();
    double total = 0;
    for (int firing = 0; firing < firings; firing++) {
        const double keep = 0.9 + 0.09 * random_fraction();
        total += (1 - keep) * (smooth(volts, keep, smoothed) + smoothed[firing % 1600]);
    }
    printf("%.6f\n", total);
}
