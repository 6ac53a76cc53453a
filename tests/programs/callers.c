/* Calls whose stacks and times are known. Each argument is a story, as NAME:MILLISECONDS. */
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tests/programs/burn.h"

#define APART __attribute__((noinline))
#define INLINED static inline __attribute__((always_inline))
/* After a call, so that it does not become a jump. */
#define STAY() __asm__ volatile("" ::: "memory")

enum { LARGE_FRAME_BYTES = 200000 };

static volatile long handler_ms;

APART void work(long milliseconds)
{
    burn(milliseconds);
}

APART void light(long milliseconds)
{
    work(milliseconds);
    STAY();
}

INLINED void middle(long milliseconds)
{
    work(milliseconds);
    STAY();
}

APART void heavy(long milliseconds)
{
    middle(3 * milliseconds);
}

APART void handler(int number)
{
    (void)number;
    work(handler_ms);
    STAY();
}

APART void interrupted(long milliseconds)
{
    handler_ms = milliseconds;
    signal(SIGUSR1, handler);
    raise(SIGUSR1);
    STAY();
}

APART void large(long milliseconds)
{
    volatile char frame[LARGE_FRAME_BYTES];
    frame[0] = 1;
    work(milliseconds * frame[0]);
    STAY();
}

APART void nap(long milliseconds)
{
    usleep((useconds_t)(1000 * milliseconds)); /* sleeps */
    STAY();
}

/* Taking its frame's address makes it keep a frame pointer. */
APART void framed(long milliseconds)
{
    __asm__ volatile("" ::"r"(__builtin_frame_address(0)));
    usleep((useconds_t)(1000 * milliseconds));
    STAY();
}

APART void touch(long thousands)
{
    const long page = sysconf(_SC_PAGESIZE);
    volatile char *block =
        mmap(NULL, (size_t)page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (long i = 0; i < 1000 * thousands; i++) {
        *block = 1; /* faults */
        madvise((void *)block, (size_t)page, MADV_DONTNEED);
    }
}

int main(int count, char **words)
{
    const struct {
        const char *name;
        void (*tell)(long);
    } stories[] = {{"light:", light}, {"heavy:", heavy},   {"signal:", interrupted},
                   {"large:", large}, {"framed:", framed}, {"nap:", nap},
                   {"touch:", touch}};
    for (int i = 1; i < count; i++)
        for (size_t s = 0; s < sizeof stories / sizeof *stories; s++)
            if (strncmp(words[i], stories[s].name, strlen(stories[s].name)) == 0)
                stories[s].tell(number_in(strchr(words[i], ':') + 1));
    return 0;
}
