/* What a program could notice of being translated, or do to upset that. x86-64 only. */
#include <inttypes.h>
#include <setjmp.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/uio.h>

#include "tests/programs/stories.h"

#ifdef __x86_64__

#include <asm/prctl.h>

enum { PAGE_BYTES = 4096, ROUNDS = 50, ALL = PROT_READ | PROT_WRITE | PROT_EXEC };

static volatile sig_atomic_t caught;
static sigjmp_buf way_back;
static int channel[2];
static _Atomic pid_t sleeper;

static void handle(int signal, void (*handler)(int, siginfo_t *, void *), int flags)
{
    const struct sigaction action = {.sa_sigaction = handler, .sa_flags = SA_SIGINFO | flags};
    MUST(sigaction(signal, &action, NULL) == 0);
}

static void count(int signal, siginfo_t *news, void *context)
{
    (void)signal, (void)news, (void)context;
    caught++;
}

static void jump_back(int signal, siginfo_t *news, void *context)
{
    (void)news, (void)context;
    siglongjmp(way_back, signal);
}

static sigset_t block(int signal)
{
    sigset_t set;
    sigset_t before;
    sigemptyset(&set);
    sigaddset(&set, signal);
    sigprocmask(SIG_BLOCK, &set, &before);
    return before;
}

static void tick(long microseconds)
{
    setitimer(ITIMER_REAL, &(struct itimerval){{0, microseconds}, {0, microseconds}}, NULL);
}

static void jump(void)
{
    handle(SIGUSR1, jump_back, 0);
    if (sigsetjmp(way_back, 1) == 0 || ++caught < ROUNDS)
        caught % 2 ? (void)raise(SIGUSR1) : siglongjmp(way_back, 1);
    printf("%d jumps\n", caught);
}

/* Each fault is set up with its own address in rcx, where to go on in rsi, and 7 in rax. */
static void report_fault(int signal, siginfo_t *news, void *context)
{
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    const greg_t address = (greg_t)news->si_addr;
    printf("%s at %+lld, address %s, rax %lld\n", sigabbrev_np(signal),
           registers[REG_RIP] - registers[REG_RCX],
           address == registers[REG_RCX] ? "own"
           : address == 8                ? "8"
                                         : "other",
           registers[REG_RAX]);
    registers[REG_RIP] = registers[REG_RSI];
}

#define FAULT(instruction)                                                                         \
    __asm__ volatile("lea 1f(%%rip), %%rcx; lea 2f(%%rip), %%rsi; mov $7, %%eax\n"                 \
                     "xor %%edx, %%edx; 1: " instruction "; hlt; 2:"                               \
                     :                                                                             \
                     :                                                                             \
                     : "rax", "rcx", "rdx", "rsi", "memory")

static void fault(void)
{
    static char stack[1 << 16];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    for (const int *each = (const int[]){SIGSEGV, SIGILL, SIGFPE, SIGTRAP, 0}; *each; each++)
        handle(*each, report_fault, SA_ONSTACK);
    FAULT("mov 8(%%rdx), %%rax");
    FAULT("call *8(%%rdx)");
    FAULT("mov %%eax, 1b(%%rip)");
    FAULT("div %%edx");
    FAULT("ud2");
    FAULT(".byte 6");
    FAULT("int3");
}

static void block_trap(void)
{
    handle(SIGTRAP, count, 0);
    handle(SIGUSR1, count, 0);
    const sigset_t before = block(SIGTRAP);
    raise(SIGTRAP);
    raise(SIGUSR1);
    use_threads();
    printf("%d, ", caught);
    sigprocmask(SIG_SETMASK, &before, NULL);
    printf("then %d\n", caught);
}

static void feed_at_last(int signal, siginfo_t *news, void *context)
{
    count(signal, news, context);
    if (caught == 5)
        MUST(write(channel[1], "x", 1) == 1);
}

static void interrupt_calls(void)
{
    char letter;
    MUST(pipe(channel) == 0);
    handle(SIGALRM, feed_at_last, SA_RESTART);
    tick(5000);
    printf("read %zd, ", read(channel[0], &letter, 1));
    handle(SIGALRM, count, 0);
    MUST(read(channel[0], &letter, 1) < 0 && errno == EINTR);
    const sigset_t before = block(SIGALRM);
    caught = 0;
    MUST(sigsuspend(&before) < 0 && errno == EINTR);
    const sigset_t after = block(SIGALRM);
    printf("woken %d, blocked %d\n", caught, sigismember(&after, SIGALRM));
}

static int call(const void *code)
{
    int (*function)(void);
    memcpy(&function, &code, sizeof code);
    return function();
}

static uint8_t *map(int protection, int flags, int file)
{
    void *page = mmap(NULL, PAGE_BYTES, protection, flags | (file < 0) * MAP_ANONYMOUS, file, 0);
    MUST(page != MAP_FAILED);
    return page;
}

static void write_function(uint8_t *place, int result)
{
    memcpy(place, (const uint8_t[]){0xb8, (uint8_t)result, 0, 0, 0, 0xc3}, 6);
}

static void rewrite(uint8_t *written, uint8_t *run, bool flips)
{
    int sum = 0;
    for (int i = 1; i <= ROUNDS; i++) {
        MUST(!flips || mprotect(run, PAGE_BYTES, PROT_READ | PROT_WRITE) == 0);
        write_function(written, i);
        MUST(!flips || mprotect(run, PAGE_BYTES, PROT_READ | PROT_EXEC) == 0);
        sum += call(run);
    }
    printf("%d\n", sum);
}

static void compile(void)
{
    uint8_t *page = map(ALL, MAP_PRIVATE, -1);
    rewrite(page, page, false);
    rewrite(page, page, true);
    const int file = memfd_create("code", 0);
    MUST(ftruncate(file, PAGE_BYTES) == 0);
    page = map(PROT_READ | PROT_WRITE, MAP_SHARED, file);
    rewrite(page, map(PROT_READ | PROT_EXEC, MAP_SHARED, file), false);
    rewrite(page, map(PROT_READ | PROT_EXEC, MAP_PRIVATE, file), false);
}

static void rewrite_itself(void)
{
    uint8_t *page = map(ALL, MAP_PRIVATE, -1);
    memcpy(page, (const uint8_t[]){0xfe, 0x05, 1, 0, 0, 0}, 6); /* inc the constant that follows */
    write_function(page + 6, 0);
    for (int i = 1; i < ROUNDS; i++)
        MUST(call(page) == i);
    printf("%d\n", call(page));
}

static void mend_code(void)
{
    uint8_t *page = map(ALL, MAP_PRIVATE, -1);
    page[0] = 6;
    handle(SIGILL, jump_back, 0);
    if (sigsetjmp(way_back, 1))
        write_function(page, 9);
    printf("%d\n", call(page));
}

/* The second time, the addition lies where the nop did. */
static void move_code(void)
{
    static const uint8_t add[] = {0xf2, 0x0f, 0x58, 0xc0, 0x0f, 0x1f, 0x40, 0, 0xc3};
    uint8_t *page = map(ALL, MAP_PRIVATE, -1);
    call(memcpy(page, add, sizeof add));
    call(memcpy(page + 4, add, sizeof add));
}

/* Three of eight lanes are on. */
__attribute__((target("avx512f"))) static void add_under_mask(void)
{
    static const double ones[8] = {1, 1, 1, 1, 1, 1, 1, 1};
    static uint64_t sums[8];
    __asm__ volatile("mov $7, %%eax; kmovw %%eax, %%k1; vpxord %%zmm0, %%zmm0, %%zmm0\n"
                     "mov $1024, %%eax; 1: vaddpd %1, %%zmm0, %%zmm0%{%%k1%}; dec %%eax; jnz 1b\n"
                     "vmovupd %%zmm0, %0"
                     : "=m"(sums)
                     : "m"(ones)
                     : "rax", "xmm0", "k1");
    printf("%" PRIx64 " %" PRIx64 "\n", sums[2], sums[3]);
}

/* The JVM does this, to tell a 386 from a 486. */
static void check_alignment(void)
{
    static const uint8_t flip[] = {0x9c, 0x81, 0x34, 0x24, 0, 0, 4, 0, 0x9d, 0xeb, 0};
    uint8_t *page = map(ALL, MAP_PRIVATE, -1);
    memcpy(page, flip, sizeof flip);
    memcpy(page + sizeof flip, flip, sizeof flip);
    write_function(page + 2 * sizeof flip, 3);
    printf("%d\n", call(page));
}

static void *first_thread(void *argument)
{
    caught = 1;
    return argument;
}

static pthread_t early_thread;

__attribute__((constructor)) static void start_early(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "constructor") == 0)
        early_thread = start(first_thread, NULL);
}

static void join_early(void)
{
    pthread_join(early_thread, NULL);
    printf("%d thread\n", caught);
}

static void divide_long(void)
{
    volatile long double three = 3;
    printf("%La\n", 1 / three);
}

static void *start_more(void *argument)
{
    for (;;)
        pthread_join(start(first_thread, NULL), NULL);
    return argument;
}

static void exit_while_starting(void)
{
    for (int i = 0; i < 6; i++)
        start(start_more, NULL);
    while (!caught)
        sched_yield();
    _exit(0);
}

static void exit_often(void)
{
    for (int i = 0; i < 10; i++)
        MUST(next_status(start_child(exit_while_starting), 0) == 0);
    puts("done");
}

static void stop_often(void)
{
    handle(SIGCONT, count, 0);
    for (int i = 0; i < 5; i++)
        raise(SIGSTOP);
    _exit(caught);
}

static void continue_child(void)
{
    const pid_t child = start_child(stop_often);
    int status;
    int stops = 0;
    for (; WIFSTOPPED(status = next_status(child, WUNTRACED)); stops++)
        kill(child, SIGCONT);
    printf("%d stops, %d continued\n", stops, WEXITSTATUS(status));
}

static void limit_loosely(void)
{
    const rlim_t bytes = (rlim_t)4 << 30;
    MUST(setrlimit(RLIMIT_AS, &(struct rlimit){bytes, bytes}) == 0);
    use_threads();
    MUST(next_status(start_child(use_threads), 0) == 0);
    MUST(mmap(NULL, bytes / 2, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED);
    puts("mapped");
}

static void *spin(void *argument)
{
    while (!caught)
        continue;
    return argument;
}

static void use_gs(void)
{
    static long value = 42;
    long seen;
    const pthread_t other = start(spin, NULL);
    work(NULL);
    MUST(syscall(SYS_arch_prctl, ARCH_SET_GS, &value) == 0);
    __asm__ volatile("mov %%gs:0, %0" : "=r"(seen));
    caught = 1;
    pthread_join(other, NULL);
    printf("%ld\n", seen);
}

static void step_itself(void)
{
    handle(SIGTRAP, count, 0);
    __asm__ volatile("sub $128, %rsp; pushf; orl $256, (%rsp); popf; nop; jmp 1f; 1: nop\n"
                     "pushf; andl $~256, (%rsp); popf; add $128, %rsp");
    printf("%d steps\n", caught);
}

static void give_cause_for_release(void)
{
    unsigned long base;
    MUST(syscall(SYS_arch_prctl, ARCH_GET_GS, &base) == 0);
}

enum { LONG_WRITE = 1 << 20 };
static char written[LONG_WRITE];

static void *write_at_once(void *has_parts)
{
    const struct iovec parts[] = {{written, 100000},
                                  {written, 0},
                                  {written + 100000, 1},
                                  {written + 100001, LONG_WRITE - 100001}};
    MUST((has_parts ? writev(channel[1], parts, 4) : write(channel[1], written, LONG_WRITE)) ==
         LONG_WRITE);
    return NULL;
}

/* The first byte shows that the writer is in its call, which cannot end before the rest is read. */
static void release_in_write(void *has_parts)
{
    static char seen[LONG_WRITE];
    for (int i = 0; i < LONG_WRITE; i++)
        written[i] = (char)(i % 251);
    MUST(pipe(channel) == 0);
    const pthread_t writer = start(write_at_once, has_parts);
    MUST(read(channel[0], seen, 1) == 1);
    give_cause_for_release();
    for (ssize_t done = 1, length; done < LONG_WRITE; done += length)
        MUST((length = read(channel[0], seen + done, (size_t)(LONG_WRITE - done))) > 0);
    pthread_join(writer, NULL);
    puts(memcmp(seen, written, LONG_WRITE) == 0 ? "whole" : "changed");
}

static void write_long(void)
{
    release_in_write(NULL);
}

static void write_parts(void)
{
    release_in_write(written);
}

static void *await_word(void *word)
{
    sleeper = gettid();
    MUST(read(channel[0], word, 1) == 1);
    return NULL;
}

/* The thread that is let go last is in a call, which has to start again. */
static void count_shared_files(void)
{
    char line[512];
    MUST(pipe(channel) == 0);
    const pthread_t other = start(await_word, line);
    while (!sleeper)
        usleep(1000);
    await_state(sleeper, 'S');
    give_cause_for_release();
    MUST(write(channel[1], "", 1) == 1);
    pthread_join(other, NULL);
    int found = 0;
    for (FILE *maps = fopen("/proc/self/maps", "r"); fgets(line, sizeof line, maps);)
        found += strstr(line, "/memfd: ") != NULL;
    printf("%d mappings\n", found);
}

static void block_continue(void)
{
    handle(SIGCONT, count, 0);
    const sigset_t before = block(SIGCONT);
    kill(getpid(), SIGCONT);
    printf("%d, ", caught); /* by code that has not run yet */
    sigprocmask(SIG_SETMASK, &before, NULL);
    printf("then %d\n", caught);
}

static void patch_through_proc(void)
{
    uint8_t *page = map(PROT_READ | PROT_WRITE, MAP_PRIVATE, -1);
    write_function(page, 1);
    MUST(mprotect(page, PAGE_BYTES, PROT_READ | PROT_EXEC) == 0);
    const int first = call(page);
    MUST(pwrite(open("/proc/self/mem", O_RDWR), "\2", 1, (off_t)(page + 1)) == 1);
    printf("%d, then %d\n", first, call(page));
}

static uint8_t *inherited;

static void replace_function(int result)
{
    MUST(mprotect(inherited, PAGE_BYTES, PROT_READ | PROT_WRITE) == 0);
    write_function(inherited, result);
    MUST(mprotect(inherited, PAGE_BYTES, PROT_READ | PROT_EXEC) == 0);
}

static void keep_function(void)
{
    MUST(read(channel[0], &(char){0}, 1) == 1);
    MUST(call(inherited) == 1);
    use_threads();
}

static void change_function(void)
{
    replace_function(2);
    MUST(call(inherited) == 2);
}

/* A child changes its code, and then the parent does, while other children keep theirs. */
static void diverge(void)
{
    inherited = map(PROT_NONE, MAP_PRIVATE, -1);
    replace_function(1);
    MUST(pipe(channel) == 0 && call(inherited) == 1);
    const pid_t keepers[] = {start_child(keep_function), start_child(keep_function)};
    MUST(next_status(start_child(change_function), 0) == 0);
    const int before = call(inherited);
    replace_function(3);
    const int after = call(inherited);
    MUST(write(channel[1], "go", 2) == 2);
    MUST(next_status(keepers[0], 0) == 0 && next_status(keepers[1], 0) == 0);
    printf("%d, then %d\n", before, after);
}

static void write_namesake(void)
{
    MUST(write(open("mem", O_WRONLY | O_CREAT, 0666), "", 1) == 1);
    MUST(open("/proc/self/mem", O_RDONLY) >= 0);
    puts("written");
}

int main(int argc, char **argv)
{
    static const struct story stories[] = {
        {"longjmp", jump},
        {"faults", fault},
        {"blocked-trap", block_trap},
        {"interrupted", interrupt_calls},
        {"jit", compile},
        {"rewrites-itself", rewrite_itself},
        {"mended", mend_code},
        {"moved", move_code},
        {"masked", add_under_mask},
        {"alignment", check_alignment},
        {"constructor", join_early},
        {"long-double", divide_long},
        {"exit-while-starting", exit_often},
        {"continued", continue_child},
        {"loose-limit", limit_loosely},
        {"gs", use_gs},
        {"steps", step_itself},
        {"long-write", write_long},
        {"long-writev", write_parts},
        {"mappings", count_shared_files},
        {"blocked-continue", block_continue},
        {"patched", patch_through_proc},
        {"namesake", write_namesake},
        {"diverging", diverge},
        {0},
    };
    return tell_story(argc, argv, stories);
}

#else

int main(void)
{
    return 1;
}

#endif
