/* Work of which every instruction is known, and ways to behave otherwise in the exact pass.
 *   counted MODE [ROUNDS] */
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#ifdef __x86_64__

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Runs `body`, a subtraction and a branch `rounds` times, on registers that hold zero. */
#define KERNEL(name, body)                                                                         \
    static __attribute__((noinline)) void name(long rounds)                                        \
    {                                                                                              \
        static const double zeros[4];                                                              \
        __asm__ volatile("xorps %%xmm0, %%xmm0; xorps %%xmm1, %%xmm1; 1:" body "; dec %0; jnz 1b"  \
                         : "+r"(rounds)                                                            \
                         : "r"(zeros), "m"(zeros)                                                  \
                         : "xmm0", "xmm1", "cc");                                                  \
    }

KERNEL(scalar_double, "addsd %%xmm0, %%xmm1; mulsd (%1), %%xmm1")
KERNEL(scalar_single, "addss %%xmm0, %%xmm1; mulss (%1), %%xmm1")
KERNEL(sse_double, "addpd %%xmm0, %%xmm1; mulpd %%xmm0, %%xmm1")
KERNEL(sse_single, "addps %%xmm0, %%xmm1; mulps %%xmm0, %%xmm1")
KERNEL(avx_double, "vaddpd %%ymm0, %%ymm1, %%ymm1; vmulpd (%1), %%ymm1, %%ymm1")
KERNEL(avx_single, "vaddps %%ymm0, %%ymm1, %%ymm1; vmulps (%1), %%ymm1, %%ymm1")
KERNEL(fma_double, "vfmadd231pd (%1), %%ymm0, %%ymm1; vfmadd231sd %%xmm0, %%xmm0, %%xmm1")
KERNEL(fma_single, "vfmadd231ps (%1), %%ymm0, %%ymm1; vfmadd231ss %%xmm0, %%xmm0, %%xmm1")
/* Of 16 lanes, 8 + 3 are active. */
KERNEL(avx512_double, "vaddpd %%zmm0, %%zmm1, %%zmm1; kxnorw %%k1, %%k1, %%k1;"
                      "kshiftrw $13, %%k1, %%k1; vmulpd %%zmm0, %%zmm1, %%zmm1%{%%k1%}")

static void (*const kernels[])(long) = {scalar_double, scalar_single, sse_double, sse_single,
                                        avx_double,    avx_single,    fma_double, fma_single};

static long rounds = 1000;
static char **arguments;
static pthread_barrier_t all_started;

/* Only the exact pass sets this. */
static int is_counted(void)
{
    const char *timeout = getenv("OPENBLAS_THREAD_TIMEOUT");
    return timeout && strcmp(timeout, "4") == 0;
}

static void run_threads(size_t count, void *(*work)(void *))
{
    static size_t numbers[COUNT_OF(kernels)];
    pthread_t threads[COUNT_OF(kernels)];
    pthread_barrier_init(&all_started, NULL, (unsigned)count);
    for (size_t i = 0; i < count; i++) {
        numbers[i] = i;
        pthread_create(&threads[i], NULL, work, &numbers[i]);
    }
    for (size_t i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
}

static size_t await_the_others(const void *number)
{
    pthread_barrier_wait(&all_started);
    return *(const size_t *)number;
}

static void *run_own_kernel(void *number)
{
    kernels[await_the_others(number)](rounds);
    return NULL;
}

static void *run_one_share(void *number)
{
    if (await_the_others(number) == (size_t)is_counted())
        scalar_double(rounds);
    return NULL;
}

static void *work_or_spin(void *number)
{
    static volatile int is_done;
    if (await_the_others(number) == 0) {
        scalar_double(rounds);
        is_done = 1;
    }
    while (!is_done)
        __builtin_ia32_pause();
    return NULL;
}

static void spin(void)
{
    run_threads(2, work_or_spin);
}

static void plain(void)
{
    scalar_double(rounds);
}

static void each_kernel(void)
{
    run_threads(COUNT_OF(kernels), run_own_kernel);
}

static void one_after_another(void)
{
    for (int i = 0; i < 3; i++)
        run_threads(1, run_own_kernel);
}

static void moved(void)
{
    run_threads(2, run_one_share);
}

static void more_threads(void)
{
    run_threads(is_counted() ? 2 : 1, run_own_kernel);
}

static void static_schedule(void)
{
#pragma omp parallel for schedule(static) num_threads(2)
    for (int i = 1; i <= 4; i++)
        scalar_double(rounds * i);
}

static void dynamic_schedule(void)
{
#pragma omp parallel for schedule(dynamic) num_threads(2)
    for (int i = 1; i <= 4; i++)
        scalar_double(rounds * i);
}

/* One thread, one forked child and one executed program, after work that none may count again. */
static void family(void)
{
    char mode[] = "plain";
    scalar_double(rounds);
    run_threads(1, run_own_kernel);
    if (fork() == 0) {
        sse_double(rounds);
        _exit(0);
    }
    wait(NULL);
    if (fork() == 0) {
        sse_single(rounds);
        execv(arguments[0], (char *[]){arguments[0], mode, arguments[2], NULL});
    }
    wait(NULL);
    scalar_single(rounds);
}

static void threads_then_exec(void)
{
    run_threads(1, run_own_kernel);
    execlp("true", "true", (char *)NULL);
}

static void threads_in_both(void)
{
    run_threads(1, run_own_kernel);
    if (fork() == 0)
        run_threads(1, run_own_kernel);
    else
        wait(NULL);
}

static void fill(void)
{
    static char block[4096];
    for (long i = 0; i < rounds; i++) {
        char *place = block;
        size_t count = sizeof block;
        __asm__ volatile("rep stosb" : "+D"(place), "+c"(count) : "a"(0) : "memory");
    }
}

static double now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void run_by_the_clock(long rounds_between_looks)
{
    for (const double start = now_ms(); now_ms() - start < (double)rounds;)
        scalar_double(rounds_between_looks);
}

static void timed(void)
{
    run_by_the_clock(10);
}

static void timed_coarsely(void)
{
    run_by_the_clock(100000);
}

/* Slow fixed work, by a program that looks at the clock. */
static void chase(void)
{
    enum { LINKS = 1 << 20, LINK_WORDS = 8 };
    size_t *links = malloc(sizeof(size_t) * LINKS * LINK_WORDS);
    const double start = now_ms();
    for (size_t i = 0; links && i < LINKS; i++)
        links[i * LINK_WORDS] = (i * 1664525 + 1013904223) % LINKS * LINK_WORDS;
    size_t place = 0;
    for (long i = 0; links && i < rounds; i++)
        place = links[place];
    printf("%zu %.0f\n", place, now_ms() - start);
    free(links);
}

/* `stream KIB MIB` adds to one byte in 64 of an array of KIB, until it has swept MIB. */
static void stream(void)
{
    const size_t bytes = (size_t)rounds * 1024;
    const size_t total = arguments[2] && arguments[3] ? strtoul(arguments[3], NULL, 10) << 20 : 0;
    volatile char *array = calloc(bytes, 1);
    for (size_t done = 0; array && done < total; done += bytes)
        for (size_t i = 0; i < bytes; i += 64)
            array[i]++;
    free((void *)array);
}

/* Each round has one branch on the top bit of a number, from a linear congruential generator. */
static void branch_on_top_bit(uint64_t factor)
{
    uint64_t number = 1;
    for (long i = 0; i < rounds; i++) {
        number = number * factor + (UINT64_C(1) << 63);
        __asm__ volatile("test %0, %0; js 1f; nop; 1:" : : "r"(number) : "cc");
    }
}

static void random_branches(void)
{
    branch_on_top_bit(UINT64_C(6364136223846793005));
}

static void alternating_branches(void)
{
    branch_on_top_bit(1);
}

static void dispatch(void)
{
    (is_counted() ? sse_double : scalar_double)(rounds);
}

static void avx512(void)
{
    avx512_double(rounds);
}

static void crash(void)
{
    if (is_counted())
        abort();
}

static void kill_child(void)
{
    int ready[2];
    char token = 0;
    const pid_t child = pipe(ready) == 0 ? fork() : -1;
    if (child == 0)
        scalar_double(rounds);
    if (child == 0 && write(ready[1], &token, 1) == 1)
        pause();
    if (child > 0 && read(ready[0], &token, 1) == 1)
        kill(child, SIGKILL);
    wait(NULL);
}

static void generated(void)
{
    static const unsigned char loop[] = {0x48, 0xff, 0xcf, 0x75, 0xfb, 0xc3}; /* dec, jnz, ret */
    void *code = mmap(NULL, sizeof loop, PROT_READ | PROT_WRITE | PROT_EXEC,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memcpy(code, loop, sizeof loop);
    ((void (*)(long))code)(rounds);
}

static void hang(void)
{
    if (!is_counted())
        return;
    printf("%d\n", getpid());
    fflush(stdout);
    pause();
}

static void leave_child(void)
{
    if (fork() == 0)
        hang();
}

/* When it is counted, waits half-way through rewriting a file until it is sent SIGUSR1. */
static void rewrite(void)
{
    sigset_t go_on;
    sigemptyset(&go_on);
    sigaddset(&go_on, SIGUSR1);
    sigprocmask(SIG_BLOCK, &go_on, NULL);
    const int file = open("result", O_WRONLY | O_CREAT | O_TRUNC, 0666);
    dprintf(file, "first half, ");
    int number;
    if (is_counted())
        sigwait(&go_on, &number);
    dprintf(file, "second half");
    close(file);
}

static const struct {
    const char *name;
    void (*run)(void);
} modes[] = {
    {"plain", plain},
    {"spin", spin},
    {"each-kernel", each_kernel},
    {"one-after-another", one_after_another},
    {"moved", moved},
    {"more-threads", more_threads},
    {"static", static_schedule},
    {"dynamic", dynamic_schedule},
    {"family", family},
    {"threads-then-exec", threads_then_exec},
    {"threads-in-both", threads_in_both},
    {"fill", fill},
    {"timed", timed},
    {"timed-coarsely", timed_coarsely},
    {"chase", chase},
    {"stream", stream},
    {"random-branches", random_branches},
    {"alternating-branches", alternating_branches},
    {"dispatch", dispatch},
    {"avx512", avx512},
    {"crash", crash},
    {"kill-child", kill_child},
    {"generated", generated},
    {"hang", hang},
    {"leave-child", leave_child},
    {"rewrite", rewrite},
};

int main(int argc, char **argv)
{
    arguments = argv;
    if (argc > 2)
        rounds = strtol(argv[2], NULL, 10);
    for (size_t i = 0; argc > 1 && i < COUNT_OF(modes); i++) {
        if (strcmp(argv[1], modes[i].name) == 0) {
            modes[i].run();
            return 0;
        }
    }
    return 2;
}

#else

int main(void)
{
    fputs("this program is for x86-64\n", stderr);
    return 2;
}

#endif
