/* translated_random calm|storm SEED COUNT: makes up COUNT x86-64 functions and runs each from
 * read-only and from writable memory, near the libraries and far from them.
 *
 * It prints a hash of the registers, flags and memory after each. In a storm it runs each again
 * and again under a timer's signals, and fails if any result differs from the first.
 *
 * The functions count their own `addsd`, which is the program's only floating-point operation.
 * The total goes to the file `additions`. */
#include <inttypes.h>
#include <link.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>

#include "tests/programs/stories.h"

#ifdef __x86_64__

enum { CODE_BYTES = 4 << 20, DATA_BYTES = 256, PAGE_BYTES = 4096, SIGNALS_EACH = 150 };
/* r13 holds addresses, r14 counts loops, and r15 points to the data. */
enum { RCX = 1, RSP = 4, FREE_REGISTERS = 13, DEPTH = 3 };
enum { ARITHMETIC_FLAGS = 0x8d5 };

struct state {
    uint64_t registers[FREE_REGISTERS]; /* with the flags in place of rsp */
    uint64_t vector[2];
    uint8_t data[DATA_BYTES];
};

/* Returns the number of additions. */
uint64_t run_function(struct state *state, const uint8_t *function, uint8_t *data);
__asm__(".macro each_register action\n"
        ".set place, 0\n"
        ".irp name, rax, rcx, rdx, rbx, r14, rbp, rsi, rdi, r8, r9, r10, r11, r12\n"
        "  \\action \\name\n"
        "  .set place, place + 8\n"
        ".endr\n"
        ".endm\n"
        ".macro load name; mov place(%r13), %\\name; .endm\n"
        ".macro save name; mov %\\name, place(%r13); .endm\n"
        ".pushsection .text\n"
        "run_function:\n"
        ".irp name, rbx, rbp, r12, r13, r14, r15, rdi, rsi; push %\\name; .endr\n"
        "mov %rdi, %r13; mov %rdx, %r15\n"
        "pxor %xmm0, %xmm0; mov $0x3ff0000000000000, %rax; movq %rax, %xmm1\n"
        "each_register load\n"
        "movdqu place(%r13), %xmm2\n"
        "push %r14; popf; call *(%rsp); pushf; pop %r14\n"
        "mov 8(%rsp), %r13\n"
        "each_register save\n"
        "movdqu %xmm2, place(%r13)\n"
        ".irp name, rsi, rdi, r15, r14, r13, r12, rbp, rbx; pop %\\name; .endr\n"
        "cvttsd2si %xmm0, %rax; ret\n"
        ".popsection\n");

static uint64_t seed;
static uint8_t *code; /* the data follow it */
static uint8_t *entry;
static uint8_t *next;
static uint64_t additions;
static volatile sig_atomic_t signals_left;

static unsigned below(unsigned limit)
{
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)(seed >> 33) % limit;
}

#define PUT(...) put((const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__}))
#define ONE_OF(...) ((const uint8_t[]){__VA_ARGS__}[below(sizeof((const uint8_t[]){__VA_ARGS__}))])

static void put(const void *bytes, size_t length)
{
    MUST(next + length <= code + CODE_BYTES);
    memcpy(next, bytes, length);
    next += length;
}

static void put_32(ptrdiff_t value)
{
    put(&(int32_t){(int32_t)value}, sizeof(int32_t));
}

static void put_relative(const uint8_t *target, int bytes_after)
{
    put_32(target - next - 4 - bytes_after);
}

/* Leads the displacement that ends at `end` to here. */
static void land(uint8_t *end)
{
    memcpy(end - 4, &(int32_t){(int32_t)(next - end)}, 4);
}

static uint8_t *put_forward(void)
{
    put_32(0);
    return next;
}

static unsigned any_register(void)
{
    const unsigned number = below(FREE_REGISTERS);
    return number == RSP ? RCX : number;
}

struct form {
    uint8_t prefix;
    bool is_escaped;
    uint8_t opcode;
    unsigned reg;
    int constant_bytes;
};

/* Its other operand is a register, or data that is reached from r15 or from rip. */
static void put_form(struct form form)
{
    const unsigned mode = form.prefix ? 1 + below(2) : below(4);
    const unsigned other = mode == 1 ? 15 : mode == 2 ? below(2) << 3 | 5 : any_register();
    const unsigned offset = below(DATA_BYTES - 16) & (form.prefix ? ~15U : ~0U);
    if (form.prefix)
        PUT(form.prefix);
    PUT((uint8_t)(0x40 | below(2) << 3 | form.reg >> 3 << 2 | other >> 3));
    if (form.is_escaped)
        PUT(0x0f);
    const unsigned mod = mode == 1 ? 0x80 : mode == 2 ? 0 : 0xc0;
    PUT(form.opcode, (uint8_t)(mod | (form.reg & 7) << 3 | (other & 7)));
    if (mode == 1)
        put_32(offset);
    if (mode == 2)
        put_relative(code + CODE_BYTES + offset, form.constant_bytes);
    for (int i = 0; i < form.constant_bytes; i++)
        PUT(below(4) ? (uint8_t)below(256) : 0);
}

static void put_operation(void)
{
    const unsigned reg = any_register();
    const uint8_t eighth = (uint8_t)below(8);
    const uint8_t condition = (uint8_t)below(16);
    const struct form forms[] = {
        {0, false, (uint8_t)(eighth << 3 | (condition & 3)), reg, 0}, /* add, adc, cmp, ... */
        {0, false, ONE_OF(0x80, 0x83), eighth, 1},
        {0, false, 0x81, eighth, 4},
        {0, false, ONE_OF(0x63, 0x85, 0x87, 0x88, 0x89, 0x8a, 0x8b), reg, 0}, /* mov, test, xchg */
        {0, false, 0xc1, eighth, 1},                                          /* shifts */
        {0, false, ONE_OF(0xd1, 0xd3), eighth, 0},
        {0, false, 0xff, eighth & 1U, 0},                                    /* inc, dec */
        {0, false, 0xf7, 2 + (eighth & 3U), 0},                              /* not, neg, mul */
        {0, true, (uint8_t)(0x40 | condition), reg, 0},                      /* cmov */
        {0, true, (uint8_t)(0x90 | condition), 0, 0},                        /* set */
        {0, true, ONE_OF(0xa5, 0xaf, 0xb1, 0xb6, 0xbc, 0xbf, 0xc1), reg, 0}, /* shld, imul, ... */
        {0, true, 0xba, 4 + (eighth & 3U), 1},                               /* bt */
        {0x66, true, ONE_OF(0x7f, 0xd4, 0xef), 2, 0}, /* movdqa, paddq, pxor */
    };
    const unsigned count = sizeof forms / sizeof *forms;
    const unsigned choice = below(count + 6);
    if (choice < count)
        put_form(forms[choice]);
    else if (choice == count)
        PUT(ONE_OF(0x99, 0x9e, 0x9f, 0xf5, 0xf8, 0xf9)); /* cdq, sahf, lahf, and the carry's */
    else if (choice == count + 1)
        PUT(0x9c, (uint8_t)(0x40 | reg >> 3), (uint8_t)(0x58 | (reg & 7))); /* pushf; pop */
    else
        PUT(0xf2, 0x0f, 0x58, 0xc1); /* addsd xmm0, xmm1 */
}

static void put_sequence(int depth);

static void put_address(const uint8_t *address)
{
    PUT(0x4c, 0x8d, 0x2d); /* lea r13, [rip + ] */
    put_relative(address, 0);
}

// NOLINTBEGIN(misc-no-recursion): the nesting ends at DEPTH
static void put_loop(int depth)
{
    PUT(0x41, 0x56, 0x41, 0xbe); /* push r14; mov r14d, */
    put_32(1 + below(depth > 0 ? 4 : 20));
    const uint8_t *start = next;
    put_sequence(depth);
    PUT(0x41, 0xff, 0xce, 0x0f, 0x85); /* dec r14d; jnz */
    put_relative(start, 0);
    PUT(0x41, 0x5e);
}

static void put_short_loop(void)
{
    PUT(0xb9); /* mov ecx, */
    put_32(below(5));
    PUT(0xe3, 0); /* jrcxz */
    uint8_t *start = next;
    PUT(0x51);
    put_operation();
    PUT(0x59, ONE_OF(0xe0, 0xe1, 0xe2)); /* pop rcx; loop */
    PUT((uint8_t)(start - next - 1));
    start[-1] = (uint8_t)(next - start);
}

static void put_call(int depth)
{
    const bool pops = below(4) == 0;
    PUT(0xe9);
    uint8_t *jump = put_forward();
    const uint8_t *function = next;
    put_sequence(depth);
    pops ? PUT(0xc2, 8, 0) : PUT(0xc3);
    const uint8_t *pointer = next;
    put(&function, sizeof function);
    land(jump);
    if (pops)
        PUT(0x50);
    const unsigned way = below(3);
    if (way == 0) {
        put_address(function);
        PUT(0x41, 0xff, 0xd5); /* call r13 */
    } else {
        way == 1 ? PUT(0xe8) : PUT(0xff, 0x15);
        put_relative(way == 1 ? function : pointer, 0);
    }
}

static void put_structure(int depth)
{
    uint8_t *jump;
    switch (below(8)) {
    case 0:
        PUT(0x0f, (uint8_t)(0x80 | below(16)));
        jump = put_forward();
        put_sequence(depth);
        land(jump);
        break;
    case 1:
        put_loop(depth);
        break;
    case 2:
        put_loop(0);
        break;
    case 3:
        put_short_loop();
        break;
    case 4: /* an indirect jump over a byte that is no instruction, with a value below the stack */
        PUT(0x48, 0x89, 0x44, 0x24, 0xf8);
        put_address(next + 11);
        PUT(0x41, 0xff, 0xe5, 0x06, 0x48, 0x8b, 0x54, 0x24, 0xf8);
        break;
    case 5: /* a system call that does not exist leaves its address in rcx, and the flags in r11 */
        if (below(8))
            break;
        PUT(0xb8, 0xff, 0x03, 0, 0, 0x0f, 0x05);
        put_address(next);
        PUT(0x4c, 0x29, 0xe9); /* sub rcx, r13 */
        break;
    default:
        put_call(depth);
    }
}

static void put_sequence(int depth)
{
    for (unsigned left = 1 + below(depth == DEPTH ? 30 : 7); left > 0; left--)
        if (depth > 0 && below(3) == 0)
            put_structure(depth - 1);
        else
            put_operation();
}
// NOLINTEND(misc-no-recursion)

static void set_timer(void)
{
    static long turn;
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 60 + turn++ % 97}, NULL);
}

static int holds(struct dl_phdr_info *object, size_t size, void *place)
{
    (void)size;
    for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum;
         part++)
        if (*(uintptr_t *)place - object->dlpi_addr - part->p_vaddr < part->p_memsz)
            return true;
    return false;
}

/* The program is only ever seen in its own code. Nothing that it runs holds the loader's lock. */
static void check_place(int signal, siginfo_t *news, void *context)
{
    (void)signal, (void)news;
    uintptr_t place = (uintptr_t)((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
    MUST(place - (uintptr_t)code < CODE_BYTES || dl_iterate_phdr(holds, &place));
    signals_left--;
}

static struct state outcome(const struct state *start)
{
    struct state state = *start;
    memcpy(code + CODE_BYTES, state.data, DATA_BYTES);
    additions += run_function(&state, entry, code + CODE_BYTES);
    memcpy(state.data, code + CODE_BYTES, DATA_BYTES);
    return state;
}

static void weather_storm(const struct state *start, const struct state *expected)
{
    for (signals_left = SIGNALS_EACH; signals_left > 0;) {
        const sig_atomic_t before = signals_left;
        set_timer();
        while (signals_left == before) {
            const struct state state = outcome(start);
            MUST(memcmp(&state, expected, sizeof state) == 0);
        }
    }
}

static void try_function(bool is_writable, bool is_stormy)
{
    struct state start;
    for (size_t i = 0; i < sizeof start; i++)
        ((uint8_t *)&start)[i] = (uint8_t)below(256);
    start.registers[RSP] &= ARITHMETIC_FLAGS;
    entry = next;
    if (!is_writable)
        MUST(mprotect(code, CODE_BYTES, PROT_READ | PROT_WRITE) == 0);
    put_sequence(DEPTH);
    PUT(0xc3);
    if (!is_writable)
        MUST(mprotect(code, CODE_BYTES, PROT_READ | PROT_EXEC) == 0);
    const struct state state = outcome(&start);
    uint64_t hash = 0;
    for (size_t i = 0; i < sizeof state; i++)
        hash = (hash ^ ((const uint8_t *)&state)[i]) * 1099511628211U;
    printf("%016" PRIx64 "\n", hash);
    if (is_stormy)
        weather_storm(&start, &state);
}

int main(int argc, char **argv)
{
    MUST(argc == 4);
    sigaction(SIGALRM, &(struct sigaction){.sa_sigaction = check_place, .sa_flags = SA_SIGINFO},
              NULL);
    seed = strtoull(argv[2], NULL, 10);
    for (int kind = 0; kind < 4; kind++) {
        void *far = (void *)((uintptr_t)(kind + 1) << 40); // NOLINT(performance-no-int-to-ptr)
        code = mmap(kind & 2 ? far : NULL, CODE_BYTES + PAGE_BYTES,
                    PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        MUST(code != MAP_FAILED);
        next = code;
        for (long left = strtol(argv[3], NULL, 10); left > 0; left--)
            try_function(kind & 1, strcmp(argv[1], "storm") == 0);
    }
    FILE *file = fopen("additions", "w");
    MUST(file && fprintf(file, "%" PRIu64 "\n", additions) > 0 && fclose(file) == 0);
    return 0;
}

#else

int main(void)
{
    return 1;
}

#endif
