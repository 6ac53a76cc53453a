/* Finding: memory_bandwidth. Array: amounts.
 * Each query scans a column that no cache holds. The cure answers all queries block by block. */
#include "proof.h"

enum { ROWS = 48 << 20, QUERIES = 24 };
#ifdef CURED
enum { BLOCK = 4096 };
#else
enum { BLOCK = ROWS };
#endif

SEPARATE static int count_above(const int32_t *amounts, int rows, int32_t limit)
{
    int count = 0;
    for (int row = 0; row < rows; row++) /* cause */
        count += amounts[row] > limit;   /* cause */
    return count;
}

static long answer_batch(const int32_t *amounts)
{
    int32_t limits[QUERIES];
    for (int query = 0; query < QUERIES; query++)
        limits[query] = (int32_t)random_below(1 << 16);
    long matches = 0;
    for (int first = 0; first < ROWS; first += BLOCK)
        for (int query = 0; query < QUERIES; query++)
            matches += count_above(amounts + first, BLOCK, limits[query]);
    return matches;
}

int main(int argc, char **argv)
{
    const int batches = rounds(argc, argv, 4);
    int32_t *amounts = checked(malloc(sizeof *amounts * ROWS)); /* array */
    for (uint32_t row = 0; row < ROWS; row++)
        amounts[row] = (int32_t)(row * 2654435761U >> 16);
    long matches = 0;
    for (int batch = 0; batch < batches; batch++)
        matches += answer_batch(amounts);
    printf("%ld\n", matches);
    free(amounts);
}
