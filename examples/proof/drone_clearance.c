/* Finding: scalar_code.
 * A drone seeks the nearest point of a laser scan. The rules for NaN keep a floating-point minimum
 * scalar. The cure compares the squares' bit patterns, which have the same order, as integers. */
#include <math.h>
#include <string.h>

#include "proof.h"

enum { POINTS = 1800, LEGS = 150 };

struct scan {
    float east[POINTS], north[POINTS], up[POINTS];
};

SEPARATE static float clearance(const struct scan *scan, float east, float north, float up)
{
    float nearest = 1e30F;
#ifdef CURED
    int32_t least;
    memcpy(&least, &nearest, sizeof least);
    for (int i = 0; i < POINTS; i++) {
        const float x = scan->east[i] - east, y = scan->north[i] - north, z = scan->up[i] - up;
        const float square = x * x + y * y + 4 * z * z;
        int32_t bits;
        memcpy(&bits, &square, sizeof bits);
        least = bits < least ? bits : least;
    }
    memcpy(&nearest, &least, sizeof nearest);
#else
    for (int i = 0; i < POINTS; i++) {                  /* cause */
        const float x = scan->east[i] - east;           /* cause */
        const float y = scan->north[i] - north;         /* cause */
        const float z = scan->up[i] - up;               /* cause */
        const float square = x * x + y * y + 4 * z * z; /* cause */
        nearest = square < nearest ? square : nearest;  /* cause */
    }
#endif
    return sqrtf(nearest);
}

SEPARATE static float drift(float wind)
{
    float speed = 0, offset = 0;
    for (int leg = 0; leg < LEGS; leg++) {
        speed += 0.1F * (wind - speed) - 0.02F * offset;
        offset += 0.1F * speed;
    }
    return offset;
}

int main(int argc, char **argv)
{
    const int fixes = rounds(argc, argv, 680000);
    static struct scan scan;
    for (int i = 0; i < POINTS; i++) {
        scan.east[i] = (float)(200 * random_fraction());
        scan.north[i] = (float)(200 * random_fraction());
        scan.up[i] = (float)(30 * random_fraction());
    }
    double total = 0;
    for (int fix = 0; fix < fixes; fix++) {
        const float east = (float)(fix % 190) + drift((float)(1 + fix % 5));
        total += clearance(&scan, east, (float)(fix % 173), 20);
    }
    printf("%.7g\n", total);
}
