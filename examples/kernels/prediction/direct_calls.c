/* Expected: commit. A loop calls a small function, and a direct call is always predicted. */
#include "../kernel.h"

KERNEL uint64_t clamp(uint64_t value, uint64_t most)
{
    if (value > most) {
        KEEP(most);
        return most;
    }
    KEEP(value);
    return value;
}

int main(void)
{
    while (keep_going())
        for (uint64_t i = 0; i < MIB; i++) {
            uint64_t value = clamp(i, MIB / 2);
            KEEP(value);
        }
}
