/* Expected: commit. Each inner loop ends after three turns, which is predicted. */
#include "../kernel.h"

enum { ROWS = KIB };

KERNEL void add_rows(const uint32_t *starts, const uint8_t *values)
{
    for (int row = 0; row < ROWS; row++) {
        uint64_t sum = 0;
        for (uint32_t i = starts[row]; i < starts[row + 1]; i++) {
            sum += values[i];
            KEEP(sum);
        }
    }
}

int main(void)
{
    uint32_t *starts = new_block((ROWS + 1) * sizeof *starts);
    for (uint32_t row = 0; row <= ROWS; row++)
        starts[row] = 3 * row;
    const uint8_t *values = new_random_bytes(3 * ROWS, 200);
    while (keep_going())
        for (int round = 0; round < 300; round++)
            add_rows(starts, values);
}
