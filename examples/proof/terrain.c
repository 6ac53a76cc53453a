/* Finding: call_overhead.
 * A map's heights are read through a function of another file. The cure lets it be inlined. */
#include "proof.h"

#ifdef CURED
#define ACCESSOR static inline
#else
#define ACCESSOR SEPARATE
#endif

struct map {
    int width, height;
    int32_t *metres;
};

ACCESSOR int32_t height_at(const struct map *map, int x, int y) /* cause */
{
    return map->metres[y * map->width + x]; /* cause */
} /* cause */

SEPARATE static int roughness(const struct map *map)
{
    int sum = 0;
    for (int y = 1; y < map->height; y++)
        for (int x = 1; x < map->width; x++) {           /* cause */
            const int32_t here = height_at(map, x, y);   /* cause */
            sum += abs(here - height_at(map, x - 1, y)); /* cause */
            sum += abs(here - height_at(map, x, y - 1)); /* cause */
        }
    return sum;
}

int main(int argc, char **argv)
{
    const int years = rounds(argc, argv, 5000);
    struct map map = {300, 200, checked(malloc(sizeof(int32_t[200][300])))};
    for (int i = 0; i < map.width * map.height; i++)
        map.metres[i] = (int32_t)random_below(900);
    long total = 0;
    for (int year = 0; year < years; year++) {
        map.metres[random_below(200 * 300)] /= 2;
        total += roughness(&map);
    }
    printf("%ld\n", total);
    free(map.metres);
}
