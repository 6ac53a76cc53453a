/* Finding: memory_latency or cache_latency or gather_scatter. Array: cells.
 * A finite-volume solver visits faces in the mesher's scattered order. The cure sorts them. */
#include "proof.h"

enum { WIDTH = 1500, CELLS = WIDTH * WIDTH, FACES = CELLS - WIDTH };

struct cell {
    double density, momentum[2], energy;
};

struct face {
    uint32_t left, right;
};

static struct face *read_faces(void)
{
    struct face *faces = checked(malloc(sizeof *faces * FACES));
    for (uint32_t i = 0; i < FACES; i++)
        faces[i] = (struct face){i, i + WIDTH};
#ifndef CURED
    for (uint32_t i = FACES - 1; i > 0; i--) {
        const uint32_t other = random_below(i);
        const struct face face = faces[i];
        faces[i] = faces[other];
        faces[other] = face;
    }
#endif
    return faces;
}

SEPARATE static double total_flux(const struct cell *cells, const struct face *faces)
{
    double flux = 0;
    for (int i = 0; i < FACES; i++) {                                              /* cause */
        const struct cell *a = &cells[faces[i].left], *b = &cells[faces[i].right]; /* cause */
        flux += a->density * a->momentum[1] + b->density * b->momentum[1];         /* cause */
    }
    return flux / 2;
}

int main(int argc, char **argv)
{
    const int steps = rounds(argc, argv, 35);
    struct cell *cells = checked(malloc(sizeof *cells * CELLS)); /* array */
    for (int i = 0; i < CELLS; i++)
        cells[i] = (struct cell){1 + random_fraction(), {0, random_fraction()}, 2.5};
    struct face *faces = read_faces();
    double outflow = 0;
    for (int step = 0; step < steps; step++) {
        cells[step % CELLS].density += 0.01;
        outflow += total_flux(cells, faces);
    }
    printf("%g\n", outflow);
    free(faces);
    free(cells);
}
