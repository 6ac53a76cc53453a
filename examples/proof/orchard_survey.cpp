// Finding: strided_access. Array: trees.
// An orchard's register has a wide record for each tree, and the daily model touches one field of
// it. The cure keeps that field in an array of its own.
#include <algorithm>
#include <array>
#include <vector>

#include "proof.h"

struct Tree {
    std::array<char, 40> variety;
    std::array<float, 36> past_crops;
    int32_t row, water;
};

class Orchard
{
  public:
    explicit Orchard(size_t count)
    {
        trees.resize(count); // array
        for (Tree &tree : trees) {
            tree.water = (int32_t)random_below(900);
#ifdef CURED
            water.push_back(tree.water);
#endif
        }
    }

    SEPARATE int32_t thirsty_after(int32_t rain)
    {
        int32_t thirsty = 0;
#ifdef CURED
        for (int32_t &held : water) {
            held = std::min(held - (held >> 5) + rain, 1000);
            thirsty += held < 480;
        }
#else
        for (Tree &tree : trees) {                                              // cause
            tree.water = std::min(tree.water - (tree.water >> 5) + rain, 1000); // cause
            thirsty += tree.water < 480;                                        // cause
        }
#endif
        return thirsty;
    }

  private:
    std::vector<Tree> trees;
#ifdef CURED
    std::vector<int32_t> water;
#endif
};

SEPARATE static int32_t rainfall(int drops)
{
    const uint32_t chance = random_below(60);
    int32_t caught = 0;
    for (int drop = 0; drop < drops; drop++)
        caught += random_below(100) < chance;
    return caught * 50 / drops;
}

int main(int argc, char **argv)
{
    const int days = rounds(argc, argv, 2400);
    Orchard orchard(260000);
    long visits = 0;
    for (int day = 0; day < days; day++)
        visits += orchard.thirsty_after(rainfall(110000));
    printf("%ld\n", visits);
}
