/* Expected: branch. Calls through a pointer take three targets at random. */
#include "calls.h"

static size_t kind_of(size_t i)
{
    return (i + (random_bits() >> 20)) % 3;
}

int main(void)
{
    call_shapes(64 * KIB, kind_of);
}
