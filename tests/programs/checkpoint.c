/* checkpoint FILE STEPS: a fixed set-up, and then steps that it skips if FILE says they are done.
 * With a FILE that ends in XXXXXX it skips nothing, and writes under a new name each time. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void work(long steps)
{
    volatile double sum = 0;
    while (steps--)
        sum += (double)steps * 0.5;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    work(1000000);
    if (access(argv[1], F_OK) == 0)
        return 0;
    work(strtol(argv[2], NULL, 10));
    if (strstr(argv[1], "XXXXXX"))
        return mkstemp(argv[1]) < 0;
    FILE *file = fopen(argv[1], "w");
    return !file || fclose(file) != 0;
}
