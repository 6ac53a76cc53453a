/* Finding: call_overhead.
 * A map server shifts and scales its outlines through a function that is called for each
 * coordinate. The cure lets the compiler inline it. */
#include "proof.h"

#ifdef CURED
#define ACCESSOR inline
#else
#define ACCESSOR SEPARATE
#endif

enum { POINTS = 1500, LABELS = 600, CELLS = 1024 };

struct axis {
    int32_t origin, shift;
};

ACCESSOR static int32_t to_screen(struct axis axis, int32_t world) /* cause */
{                                                                  /* cause */
    return (world - axis.origin) >> axis.shift;                    /* cause */
}

SEPARATE static void project(struct axis axis, const int32_t *world, int32_t *restrict screen)
{
    for (int i = 0; i < POINTS; i++)           /* cause */
        screen[i] = to_screen(axis, world[i]); /* cause */
}

SEPARATE static int place_labels(const int32_t *x, const int32_t *y)
{
    uint8_t taken[CELLS] = {0};
    int placed = 0;
    for (int i = 0; i < LABELS; i++) {
        const int cell = (x[i] & 31) + 32 * (y[i] & 31);
        placed += !taken[cell];
        taken[cell] = 1;
    }
    return placed;
}

int main(int argc, char **argv)
{
    static int32_t east[POINTS], north[POINTS], x[POINTS], y[POINTS];
    for (int i = 0; i < POINTS; i++) {
        east[i] = (int32_t)random_below(1 << 24) + (1 << 20);
        north[i] = (int32_t)random_below(1 << 24) + (1 << 20);
    }
    long labels = 0;
    for (int tile = rounds(argc, argv, 280000); tile > 0; tile--) {
        const int32_t zoom = 8 + tile % 8;
        project((struct axis){(int32_t)random_below(1 << 20), zoom}, east, x);
        project((struct axis){(int32_t)random_below(1 << 20), zoom}, north, y);
        labels += place_labels(x, y);
    }
    printf("%ld\n", labels);
}
