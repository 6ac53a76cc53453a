/* Exits with 0 if allocation is as it should be, while it is watched and after that has stopped. */
#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { PAGE = 4096, STACK_BYTES = 16 * PAGE };

static void (*volatile release)(void *) = free;
static void *volatile block;
static int faults;

static void allocate_large(void)
{
    errno = EDOM;
    block = malloc(PAGE);
    free(block);
    faults += *(volatile int *)&errno != EDOM;
}

/* Nothing can be read above its stack. */
static void run_coroutine(void)
{
    static ucontext_t outer, inner;
    char *stack =
        mmap(NULL, STACK_BYTES + PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(stack + STACK_BYTES, PAGE, PROT_NONE);
    getcontext(&inner);
    inner.uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_BYTES};
    inner.uc_link = &outer;
    makecontext(&inner, allocate_large, 0);
    swapcontext(&outer, &inner);
}

int main(void)
{
    void (*volatile early)(void *) = free;
    faults += release != early;
    run_coroutine();
    for (int i = 0; i < 10000000; i++) {
        block = malloc(24);
        free(block);
    }
    __asm__ volatile("" ::: "memory");
    faults += release != free || early != free;
    allocate_large();
    return faults;
}
