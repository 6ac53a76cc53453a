/* Expected: branch. One value in eight takes the other way, by chance, and little else is done. */
#include "../kernel.h"

enum { COUNT = 256 * KIB };

KERNEL void count_zeros(const uint8_t *values)
{
    uint64_t zeros = 0, sum = 0;
    for (int i = 0; i < COUNT; i++) {
        if (values[i] == 0) {
            zeros++;
            KEEP(zeros);
        }
        sum += values[i];
        KEEP(sum);
    }
}

int main(void)
{
    const uint8_t *values = new_random_bytes(COUNT, 8);
    while (keep_going())
        for (int round = 0; round < 4; round++)
            count_zeros(values);
}
