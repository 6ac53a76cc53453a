/* churn threads|signals COUNT: starts and joins threads one after another, or sends itself signals.
 */
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static void *do_nothing(void *argument)
{
    return argument;
}

static void take(int number)
{
    (void)number;
}

int main(int argc, char **argv)
{
    if (argc != 3 || sigaction(SIGUSR1, &(struct sigaction){.sa_handler = take}, NULL) != 0)
        return 2;
    const int makes_threads = strcmp(argv[1], "threads") == 0;
    for (long left = strtol(argv[2], NULL, 10); left > 0; left--) {
        pthread_t thread;
        if (makes_threads
                ? pthread_create(&thread, NULL, do_nothing, NULL) || pthread_join(thread, NULL)
                : raise(SIGUSR1))
            return 1;
    }
    return 0;
}
