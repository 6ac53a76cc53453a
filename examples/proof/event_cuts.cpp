// Finding: branch_misses.
// An analysis keeps the tracks that pass two cuts, which chance decides. The cure always stores the
// track, and moves on only if it passed.
#include <vector>

#include "proof.h"

struct Track {
    float momentum, angle;
};

SEPARATE static size_t select(const std::vector<Track> &tracks, float least, uint32_t *kept)
{
    size_t count = 0;
    for (uint32_t i = 0; i < tracks.size(); i++) { // cause
#ifdef CURED
        kept[count] = i;
        count += (tracks[i].momentum > least) & (tracks[i].angle < 0.7F);
#else
        if (tracks[i].momentum > least && tracks[i].angle < 0.7F) // cause
            kept[count++] = i;                                    // cause
#endif
    }
    return count;
}

static std::vector<Track> simulate(size_t count)
{
    std::vector<Track> tracks(count);
    for (Track &track : tracks)
        track = {(float)(50 * random_fraction()), (float)random_fraction()};
    return tracks;
}

int main(int argc, char **argv)
{
    const std::vector<Track> tracks = simulate(200000);
    std::vector<uint32_t> kept(tracks.size());
    double momentum = 0;
    for (int cut = rounds(argc, argv, 1400); cut > 0; cut--) {
        const size_t count = select(tracks, (float)(15 + cut % 10), kept.data());
        momentum += tracks[kept[count / 2]].momentum;
    }
    printf("%g\n", momentum);
}
