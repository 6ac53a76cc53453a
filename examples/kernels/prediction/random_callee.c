/* Expected: branch. A small function that is called in a loop chooses its way at random. */
#include "../kernel.h"

enum { COUNT = 256 * KIB };

KERNEL uint64_t step(uint64_t position, uint8_t coin)
{
    if (coin) {
        position += 3;
        KEEP(position);
        return position;
    }
    return position ^ 5;
}

int main(void)
{
    const uint8_t *coins = new_random_bytes(COUNT, 2);
    uint64_t position = 0;
    while (keep_going())
        for (int i = 0; i < COUNT; i++)
            position = step(position, coins[i]);
    KEEP(position);
}
