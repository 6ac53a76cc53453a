/* Finding: divisions.
 * A depth camera turns pixels into points, dividing by the lens's constants at each. The cure
 * multiplies by their reciprocals. */
#include "proof.h"

enum { WIDTH = 640, ROWS = 480 };

struct lens {
    double focal_x, focal_y, counts_per_metre, centre;
};

static double side[WIDTH], height[WIDTH], ahead[WIDTH];

SEPARATE static void unproject(struct lens lens, const int32_t *counts, double row)
{
#ifdef CURED
    const double per_x = 1 / lens.focal_x, per_y = 1 / lens.focal_y;
    const double metres = 1 / lens.counts_per_metre;
    for (int x = 0; x < WIDTH; x++) {
        ahead[x] = counts[x] * metres;
        side[x] = (x - lens.centre) * ahead[x] * per_x;
        height[x] = row * ahead[x] * per_y;
    }
#else
    for (int x = 0; x < WIDTH; x++) {                          /* cause */
        ahead[x] = counts[x] / lens.counts_per_metre;          /* cause */
        side[x] = (x - lens.centre) * ahead[x] / lens.focal_x; /* cause */
        height[x] = row * ahead[x] / lens.focal_y;             /* cause */
    }
#endif
}

SEPARATE static long in_the_way(double reach)
{
    long points = 0;
    for (int x = 0; x < WIDTH; x++)
        points += (ahead[x] < reach) & (side[x] * side[x] + height[x] * height[x] < 0.5);
    return points;
}

int main(int argc, char **argv)
{
    static int32_t depth[8][WIDTH];
    for (int row = 0; row < 8; row++)
        for (int x = 0; x < WIDTH; x++)
            depth[row][x] = 400 + (int32_t)random_below(4000);
    long obstacles = 0;
    for (int frame = rounds(argc, argv, 3500); frame > 0; frame--) {
        const struct lens lens = {525.3, 524.1, 999.7 + random_fraction(), 319.5};
        for (int row = 0; row < ROWS; row++) {
            unproject(lens, depth[row % 8], row - 239.5);
            obstacles += in_the_way(2.5);
        }
    }
    printf("%ld\n", obstacles);
}
