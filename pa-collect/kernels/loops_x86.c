#include "pa-collect/kernels/loops.h"

#if defined(__x86_64__)

/* clang-format off */
#define LOOP(body) ".p2align 5\n1:\n" body "\ndec %[rounds]\njnz 1b\n"
#define REPEAT(count, body) ".rept " LOOP_TEXT(count) "\n" body "\n.endr"
#define QUARTET(op, kind, source)                                                                  \
    op " " source ", %%" kind "0\n" op " " source ", %%" kind "1\n"                                \
    op " " source ", %%" kind "2\n" op " " source ", %%" kind "3"

/* Zeros stay zeros, which need no help from microcode. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are pieces of one string */
#define FP_LOOP(name, before, quartet, after)                                                      \
    static void name(void *memory, uint64_t rounds)                                                \
    {                                                                                              \
        (void)memory;                                                                              \
        __asm__ volatile(before QUARTET("pand", "xmm", "%%xmm4") "\n"                              \
                         LOOP(REPEAT(FP_QUARTETS, quartet)) after                                  \
                         : [rounds] "+r"(rounds)                                                   \
                         :                                                                         \
                         : "cc", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4");                          \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
#define SSE_LOOP(name, op) FP_LOOP(name, "pxor %%xmm4, %%xmm4\n", QUARTET(op, "xmm", "%%xmm4"), "")
#define AVX_LOOP(name, op, kind)                                                                   \
    FP_LOOP(name, "vzeroupper\npxor %%xmm4, %%xmm4\n",                                             \
            QUARTET(op, kind, "%%" kind "4, %%" kind "4"), "vzeroupper")

SSE_LOOP(add_dp_scalar, "addsd")
SSE_LOOP(add_sp_scalar, "addss")
SSE_LOOP(add_dp_128, "addpd")
SSE_LOOP(add_sp_128, "addps")
AVX_LOOP(add_dp_256, "vaddpd", "ymm")
AVX_LOOP(add_sp_256, "vaddps", "ymm")
AVX_LOOP(add_dp_512, "vaddpd", "zmm")
AVX_LOOP(add_sp_512, "vaddps", "zmm")
AVX_LOOP(fma_dp_scalar, "vfmadd231sd", "xmm")
AVX_LOOP(fma_sp_scalar, "vfmadd231ss", "xmm")
AVX_LOOP(fma_dp_128, "vfmadd231pd", "xmm")
AVX_LOOP(fma_sp_128, "vfmadd231ps", "xmm")
AVX_LOOP(fma_dp_256, "vfmadd231pd", "ymm")
AVX_LOOP(fma_sp_256, "vfmadd231ps", "ymm")
AVX_LOOP(fma_dp_512, "vfmadd231pd", "zmm")
AVX_LOOP(fma_sp_512, "vfmadd231ps", "zmm")

/* Of registers, since some CPUs add a constant in no time. */
static void add_chain(void *memory, uint64_t rounds)
{
    __asm__ volatile(LOOP(REPEAT(CHAIN_LENGTH, "add %[sum], %[sum]"))
                     : [rounds] "+r"(rounds), [sum] "+r"(memory) : : "cc");
}

static void toss(void *memory, uint64_t rounds)
{
    uint64_t state = 1;
    (void)memory;
    __asm__ volatile(LOOP("imul %[factor], %[state]\ninc %[state]\ntest %[state], %[state]\n"
                          "js 2f\nnop\njmp 3f\n2:\nnop\njmp 3f\nnop\n3:")
                     : [rounds] "+&r"(rounds), [state] "+&r"(state)
                     : [factor] "r"(RANDOM_FACTOR)
                     : "cc");
}

static void load_store(void *memory, uint64_t rounds)
{
    uint64_t value = 0;
    __asm__ volatile(LOOP(REPEAT(ACCESS_PAIRS,
                                 "mov 8(%[memory]), %[value]\nmov %[value], 72(%[memory])"))
                     : [rounds] "+&r"(rounds), [value] "+&r"(value)
                     : [memory] "r"(memory)
                     : "cc", "memory");
}

static void chase(void *memory, uint64_t rounds)
{
    __asm__ volatile(LOOP("mov (%[next]), %[next]")
                     : [rounds] "+r"(rounds), [next] "+r"(memory) : : "cc", "memory");
}
/* clang-format on */

static void flush(const void *line)
{
    __asm__ volatile("clflush (%0)" : : "r"(line) : "memory");
}

static void await_flushes(void)
{
    __asm__ volatile("mfence" : : : "memory");
}

bool loops_find(struct loops *loops)
{
    static const struct fp_loop all[MOST_FP_LOOPS] = {
        {"scalar", 0, true, false, add_dp_scalar}, {"scalar", 0, false, false, add_sp_scalar},
        {"scalar", 0, true, true, fma_dp_scalar},  {"scalar", 0, false, true, fma_sp_scalar},
        {"128", 128, true, false, add_dp_128},     {"128", 128, false, false, add_sp_128},
        {"128", 128, true, true, fma_dp_128},      {"128", 128, false, true, fma_sp_128},
        {"256", 256, true, false, add_dp_256},     {"256", 256, false, false, add_sp_256},
        {"256", 256, true, true, fma_dp_256},      {"256", 256, false, true, fma_sp_256},
        {"512", 512, true, false, add_dp_512},     {"512", 512, false, false, add_sp_512},
        {"512", 512, true, true, fma_dp_512},      {"512", 512, false, true, fma_sp_512},
    };
    *loops = (struct loops){add_chain, toss, load_store, chase, flush, await_flushes, {{0}}, 0};
    uint32_t widest = __builtin_cpu_supports("avx") ? 256 : 128;
    if (__builtin_cpu_supports("avx512f"))
        widest = 512;
    for (size_t i = 0; i < MOST_FP_LOOPS; i++)
        if (all[i].bits <= widest && (!all[i].is_fused || __builtin_cpu_supports("fma")))
            loops->fp[loops->fp_count++] = all[i];
    return true;
}

#elif !defined(__aarch64__)

bool loops_find(struct loops *loops)
{
    (void)loops;
    return false;
}

#endif
