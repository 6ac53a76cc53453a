/* Runs each kernel of the self-test on a thread of its name, and prints what is claimed of it. */
#include <pthread.h>
#include <stdio.h>
#include <sys/prctl.h>

#include "pa-collect/kernels/kernels.h"

enum { ROUNDS = 16000 };

static struct kernels kernels;

static void *run(void *argument)
{
    const struct kernel *kernel = argument;
    prctl(PR_SET_NAME, kernel->name, 0, 0, 0);
    kernel_run(&kernels, kernel);
    return NULL;
}

int main(void)
{
    if (!kernels_open(&kernels, KERNELS_LONG))
        return 1;
    pthread_t threads[MOST_KERNELS];
    fputs("name", stdout);
    for (size_t known = 0; known < KNOWN_COUNT; known++)
        printf(",%s", known_names[known]);
    for (size_t i = 0; i < kernels.count; i++) {
        struct kernel *kernel = &kernels.items[i];
        kernel->rounds = ROUNDS;
        if (pthread_create(&threads[i], NULL, run, kernel) != 0)
            return 1;
        printf("\n%s", kernel->name);
        for (size_t known = 0; known < KNOWN_COUNT; known++)
            printf(",%.0f", kernel->each_round[known] * ROUNDS);
    }
    putchar('\n');
    for (size_t i = 0; i < kernels.count; i++)
        pthread_join(threads[i], NULL);
    kernels_close(&kernels);
    return 0;
}
