/* Stories that keep a thread busy, so that bursts find it, while they do what a burst must not get
 * wrong. Each prints how often it saw something amiss. */
#include <dlfcn.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <ucontext.h>

#include "tests/programs/stories.h"

#ifdef __x86_64__

enum { PAGE_BYTES = 4096, STORY_MS = 300, CALLS = 20000 };

/* These are the linker's. */
extern const char program_start[] __asm__("__executable_start");
extern const char program_end[] __asm__("etext");

static volatile long sink;
static atomic_long amiss;

static int goes_on(void)
{
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return used.tv_sec * 1000 + used.tv_nsec / 1000000 < STORY_MS;
}

static void spin(long steps)
{
    for (long i = 0; i < steps; i++)
        sink += i;
}

/* It has a page to itself, and returns the constant at its second byte. */
int patchable(void);
__asm__(
    ".pushsection .text; .balign 4096; patchable: mov $0, %eax; ret; .balign 4096; .popsection");

static void patch_by_protection(int value)
{
    uint8_t *code;
    memcpy(&code, &(int (*)(void)){patchable}, sizeof code);
    MUST(mprotect(code, PAGE_BYTES, PROT_READ | PROT_WRITE | PROT_EXEC) == 0);
    memcpy(code + 1, &value, sizeof value);
    MUST(mprotect(code, PAGE_BYTES, PROT_READ | PROT_EXEC) == 0);
}

static void patch_by_file(int value)
{
    const int memory = open("/proc/self/mem", O_RDWR);
    if (pwrite(memory, &value, sizeof value, (off_t)(uintptr_t)patchable + 1) != sizeof value)
        patch_by_protection(value); /* a kernel may forbid that */
    close(memory);
}

static void patched(void)
{
    for (int value = 1; goes_on(); value++) {
        (value % 2 ? patch_by_protection : patch_by_file)(value);
        for (long i = 0; i < 100L * CALLS; i++)
            amiss += patchable() != value;
    }
    printf("%ld stale\n", amiss);
}

/* Its code is writable only from the middle on, and is then changed with no system call. */
static void made_writable(void)
{
    uint8_t *code;
    memcpy(&code, &(int (*)(void)){patchable}, sizeof code);
    for (long i = 0; i < 2000L * CALLS; i++)
        sink += patchable();
    MUST(mprotect(code, PAGE_BYTES, PROT_READ | PROT_WRITE | PROT_EXEC) == 0);
    for (int round = 0; round < 2000; round++) {
        spin(CALLS);
        *(volatile uint8_t *)(code + 1) = 1;
        amiss += patchable() != 1;
        *(volatile uint8_t *)(code + 1) = 0;
    }
    printf("%ld stale\n", amiss);
}

static int (*_Atomic answer)(void);
static atomic_int expected;
static atomic_int is_calling;

/* It makes no system call, so one burst can span a whole change of libraries. */
static void *call_answers(void *unused)
{
    while (expected >= 0) {
        is_calling = 1;
        int (*const now)(void) = answer;
        amiss += now && now() != expected;
        is_calling = 0;
        spin(20);
    }
    return unused;
}

static void reloaded(void)
{
    const pthread_t caller = start(call_answers, NULL);
    for (int round = 0; goes_on(); round++) {
        void *library = dlopen(round % 2 ? "./2.so" : "./1.so", RTLD_NOW);
        MUST(library);
        int (*found)(void);
        memcpy(&found, &(void *){dlsym(library, "answer")}, sizeof found);
        expected = 1 + round % 2;
        answer = found;
        usleep(500);
        answer = NULL;
        while (is_calling)
            sched_yield();
        dlclose(library);
    }
    expected = -1;
    pthread_join(caller, NULL);
    printf("%ld stale\n", amiss);
}

static uint8_t *guarded;

static void check_context(int number, siginfo_t *news, void *context)
{
    const uintptr_t place = (uintptr_t)((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
    amiss += place < (uintptr_t)program_start || place >= (uintptr_t)program_end;
    if (number == SIGSEGV) {
        amiss += news->si_addr != guarded;
        mprotect(guarded, PAGE_BYTES, PROT_READ | PROT_WRITE);
    }
}

/* Its own system call, so that a signal never finds it in the C library. */
static void protect(void)
{
    long number = SYS_mprotect;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(guarded), "S"(PAGE_BYTES), "d"(PROT_NONE)
                     : "rcx", "r11", "memory");
}

static void contexts(void)
{
    struct sigaction action = {.sa_sigaction = check_context, .sa_flags = SA_SIGINFO};
    sigfillset(&action.sa_mask);
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGALRM, &action, NULL);
    guarded = mmap(NULL, PAGE_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    struct itimerval timer = {{0, 700}, {0, 50000}};
    setitimer(ITIMER_REAL, &timer, NULL);
    for (int round = 0; round < 2000; round++) {
        protect();
        spin(3L * CALLS);
        *(volatile uint8_t *)guarded += 1;
    }
    const long seen = amiss;
    signal(SIGALRM, SIG_IGN);
    printf("%ld foreign, %d stores\n", seen, *guarded);
}

static void sleeps(void)
{
    const int events = epoll_create1(0);
    sigset_t none;
    sigemptyset(&none);
    const struct timespec moment = {0, 20000};
    spin(3000L * CALLS); /* so that it is sampled even on a busy machine */
    for (int round = 0; goes_on(); round++) {
        spin(CALLS);
        amiss += nanosleep(&moment, NULL) != 0;
        amiss += ppoll(NULL, 0, &moment, NULL) != 0;
        amiss += epoll_wait(events, &(struct epoll_event){0}, 1, round % 16 == 0) != 0;
        amiss += sigtimedwait(&none, NULL, &moment) < 0 && errno != EAGAIN;
    }
    printf("%ld interrupted\n", amiss);
}

static void *await_nothing(void *unused)
{
    for (const int events = epoll_create1(0);;)
        amiss += epoll_wait(events, &(struct epoll_event){0}, 1, -1) != 0;
    return unused;
}

/* SIGCHLD is ignored, so alone it wakes nobody. */
static void children(void)
{
    enum { CHILDREN = 30 };
    start(await_nothing, NULL);
    for (int i = 0; i < CHILDREN; i++)
        if (fork() == 0)
            _exit(usleep(100000 + 3000 * (unsigned)i));
    while (waitpid(-1, NULL, WNOHANG) >= 0 || goes_on())
        spin(10 * CALLS);
    printf("%ld interrupted\n", amiss);
}

static void mappings(void)
{
    while (goes_on())
        spin(CALLS);
    char line[512];
    FILE *maps = fopen("/proc/self/maps", "r");
    while (fgets(line, sizeof line, maps))
        amiss += strstr(line, "SYSV") != NULL;
    fclose(maps);
    printf("%s\n", amiss ? "translated" : "untouched");
}

static void forked(void)
{
    mappings();
    fflush(stdout);
    next_status(start_child(use_threads), 0);
    execl("/proc/self/exe", "burst_stories", "sleeps", NULL);
}

int main(int argc, char **argv)
{
    static const struct story stories[] = {{"patched", patched},
                                           {"made-writable", made_writable},
                                           {"reloaded", reloaded},
                                           {"contexts", contexts},
                                           {"sleeps", sleeps},
                                           {"mappings", mappings},
                                           {"forked", forked},
                                           {"children", children},
                                           {NULL, NULL}};
    return tell_story(argc, argv, stories);
}

#else

int main(void)
{
    return 1;
}

#endif
