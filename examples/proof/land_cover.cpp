// Finding: store_forwarding.
// A survey adds up the area of each kind of land. Neighbouring plots are mostly of one kind, so
// each sum loads what the last one stored. The cure keeps four tables of sums.
#include <array>
#include <vector>

#include "proof.h"

using Areas = std::array<float, 16>;

struct Strip {
    std::vector<uint8_t> kind;
    std::vector<float> hectares;
};

SEPARATE static Areas survey(const Strip &strip)
{
    Areas areas{};
#ifdef CURED
    std::array<Areas, 4> parts{};
    for (size_t plot = 0; plot < strip.kind.size(); plot += 4)
        for (size_t k = 0; k < 4; k++)
            parts[k][strip.kind[plot + k]] += strip.hectares[plot + k];
    for (size_t kind = 0; kind < areas.size(); kind++)
        areas[kind] = parts[0][kind] + parts[1][kind] + parts[2][kind] + parts[3][kind];
#else
    for (size_t plot = 0; plot < strip.kind.size(); plot++) // cause
        areas[strip.kind[plot]] += strip.hectares[plot];    // cause
#endif
    return areas;
}

SEPARATE static void remeasure(Strip &strip)
{
    for (float &area : strip.hectares)
        area = 1 + 0.001F * (float)random_below(1000);
}

int main(int argc, char **argv)
{
    const int years = rounds(argc, argv, 90000);
    Strip strip{std::vector<uint8_t>(4000), std::vector<float>(4000)};
    uint8_t current = 3;
    for (uint8_t &kind : strip.kind)
        kind = current = random_below(400) ? current : (uint8_t)random_below(16);
    double carbon = 0;
    for (int year = 0; year < years; year++) {
        remeasure(strip);
        const Areas areas = survey(strip);
        for (size_t kind = 0; kind < areas.size(); kind++)
            carbon += (double)areas[kind] * (double)(kind + 1);
    }
    printf("%.6f\n", carbon / years);
}
