/* Finding: call_overhead.
 * A fax receiver draws each row through a library's function for one pixel. The cure makes that
 * function inline, as if it were moved into the library's header. */
#include "proof.h"

#ifdef CURED
#define LIBRARY inline
#else
#define LIBRARY SEPARATE
#endif

enum { WIDTH = 1728, HEIGHT = 60 };

static LIBRARY void put_pixel(uint8_t *row, int x, int shade) /* cause */
{                                                             /* cause */
    row[x] = (uint8_t)((row[x] + shade) >> 1);                /* cause */
} /* cause */

SEPARATE static void draw_row(uint8_t *restrict row, const uint8_t *restrict ink, int contrast)
{
    for (int x = 0; x < WIDTH; x++)                 /* cause */
        put_pixel(row, x, 255 - ink[x] * contrast); /* cause */
}

SEPARATE static uint32_t check_row(const uint8_t *row)
{
    uint32_t low = 1, high = 0;
    for (int x = 0; x < WIDTH; x++) {
        low += row[x];
        high += low;
    }
    return high % 65521;
}

int main(int argc, char **argv)
{
    const int pages = rounds(argc, argv, 7600);
    static uint8_t page[HEIGHT][WIDTH], ink[HEIGHT][WIDTH];
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            ink[y][x] = random_below(5) == 0;
    long checks = 0;
    for (int sheet = 0; sheet < pages; sheet++)
        for (int y = 0; y < HEIGHT; y++) {
            draw_row(page[y], ink[(y + sheet) % HEIGHT], 180 + sheet % 70);
            checks += check_row(page[y]);
        }
    printf("%ld\n", checks);
}
