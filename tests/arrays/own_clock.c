/* Exits with 0 if allocating never calls the program's own clock, which may lock or count. */
#include <stdlib.h>
#include <time.h>

static volatile int readings;

int clock_gettime(clockid_t clock_id, struct timespec *tp)
{
    (void)clock_id;
    *tp = (struct timespec){.tv_sec = ++readings};
    return 0;
}

int main(void)
{
    void *volatile block = malloc(1 << 16);
    free(block);
    return readings;
}
