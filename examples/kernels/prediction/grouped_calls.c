/* Expected: commit. Calls through a pointer keep their target for 400 turns at a time. */
#include "calls.h"

static size_t kind_of(size_t i)
{
    return i / 400;
}

int main(void)
{
    call_shapes(1200, kind_of);
}
