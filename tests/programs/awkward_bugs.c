/* awkward_bugs STORY: something for each sanitizer to find. The test builds it with them. */
#include <limits.h>

#include "tests/programs/stories.h"

static void *volatile latest;

static void behave(void)
{
    use_threads();
    puts("done");
}

static void *lose_block(void *argument)
{
    latest = malloc(100);
    latest = NULL;
    return argument;
}

/* In a thread, so that no stack is left to hold the address. */
static void leak(void)
{
    pthread_join(start(lose_block, NULL), NULL);
}

static void overflow(void)
{
    volatile int largest = INT_MAX;
    work(NULL);
    printf("%d\n", largest + 1);
}

int main(int argc, char **argv)
{
    static const struct story stories[] = {
        {"none", behave}, {"leak", leak}, {"overflow", overflow}, {0}};
    return tell_story(argc, argv, stories);
}
