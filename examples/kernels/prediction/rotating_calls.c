/* Expected: commit. Calls through a pointer take three targets in turn, which is predicted. */
#include "calls.h"

static size_t kind_of(size_t i)
{
    return i % 3;
}

int main(void)
{
    call_shapes(1200, kind_of);
}
