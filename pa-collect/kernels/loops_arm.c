#include "pa-collect/kernels/loops.h"

#if defined(__aarch64__)

#include <sys/prctl.h>

enum { NEON_LOOPS = 8, SVE_LOOPS = 4 };

/* clang-format off */
#define LOOP(body) ".p2align 5\n1:\n" body "\nsubs %[rounds], %[rounds], #1\nb.ne 1b\n"
#define REPEAT(count, body) ".rept " LOOP_TEXT(count) "\n" body "\n.endr"
#define QUARTET(before, after)                                                                     \
    before "0" after "\n" before "1" after "\n" before "2" after "\n" before "3" after "\n"

/* Writing a vector register clears the rest of its SVE register too. */
#define FP_LOOP(name, prologue, before, after)                                                     \
    static void name(void *memory, uint64_t rounds)                                                \
    {                                                                                              \
        (void)memory;                                                                              \
        __asm__ volatile(prologue QUARTET("movi v", ".2d, #0") "movi v4.2d, #0\n"                  \
                         LOOP(REPEAT(FP_QUARTETS, QUARTET(before, after)))                         \
                         : [rounds] "+r"(rounds)                                                   \
                         :                                                                         \
                         : "cc", "v0", "v1", "v2", "v3", "v4");                                    \
    }
#define SVE ".arch_extension sve\nptrue p0.b\n"

FP_LOOP(add_dp_scalar, "", "fadd d", ", d4, d4")
FP_LOOP(add_sp_scalar, "", "fadd s", ", s4, s4")
FP_LOOP(fma_dp_scalar, "", "fmadd d", ", d4, d4, d4")
FP_LOOP(fma_sp_scalar, "", "fmadd s", ", s4, s4, s4")
FP_LOOP(add_dp_128, "", "fadd v", ".2d, v4.2d, v4.2d")
FP_LOOP(add_sp_128, "", "fadd v", ".4s, v4.4s, v4.4s")
FP_LOOP(fma_dp_128, "", "fmla v", ".2d, v4.2d, v4.2d")
FP_LOOP(fma_sp_128, "", "fmla v", ".4s, v4.4s, v4.4s")
FP_LOOP(add_dp_sve, SVE, "fadd z", ".d, z4.d, z4.d")
FP_LOOP(add_sp_sve, SVE, "fadd z", ".s, z4.s, z4.s")
FP_LOOP(fma_dp_sve, SVE, "fmla z", ".d, p0/m, z4.d, z4.d")
FP_LOOP(fma_sp_sve, SVE, "fmla z", ".s, p0/m, z4.s, z4.s")

static void add_chain(void *memory, uint64_t rounds)
{
    __asm__ volatile(LOOP(REPEAT(CHAIN_LENGTH, "add %[sum], %[sum], %[sum]"))
                     : [rounds] "+r"(rounds), [sum] "+r"(memory) : : "cc");
}

static void toss(void *memory, uint64_t rounds)
{
    uint64_t state = 1;
    (void)memory;
    __asm__ volatile(LOOP("mul %[state], %[state], %[factor]\nadd %[state], %[state], #1\n"
                          "cmp %[state], #0\nb.mi 2f\nnop\nb 3f\n2:\nnop\nb 3f\nnop\n3:")
                     : [rounds] "+&r"(rounds), [state] "+&r"(state)
                     : [factor] "r"(RANDOM_FACTOR)
                     : "cc");
}

static void load_store(void *memory, uint64_t rounds)
{
    uint64_t value = 0;
    __asm__ volatile(LOOP(REPEAT(ACCESS_PAIRS,
                                 "ldr %[value], [%[memory], #8]\nstr %[value], [%[memory], #72]"))
                     : [rounds] "+&r"(rounds), [value] "+&r"(value)
                     : [memory] "r"(memory)
                     : "cc", "memory");
}

static void chase(void *memory, uint64_t rounds)
{
    __asm__ volatile(LOOP("ldr %[next], [%[next]]")
                     : [rounds] "+r"(rounds), [next] "+r"(memory) : : "cc", "memory");
}
/* clang-format on */

static void flush(const void *line)
{
    __asm__ volatile("dc civac, %0" : : "r"(line) : "memory");
}

static void await_flushes(void)
{
    __asm__ volatile("dsb sy" : : : "memory");
}

bool loops_find(struct loops *loops)
{
    const int sve = prctl(PR_SVE_GET_VL, 0, 0, 0, 0);
    const uint32_t bits = sve < 0 ? 0 : 8 * (uint32_t)(sve & PR_SVE_VL_LEN_MASK);
    *loops = (struct loops){add_chain,
                            toss,
                            load_store,
                            chase,
                            flush,
                            await_flushes,
                            {
                                {"scalar", 0, true, false, add_dp_scalar},
                                {"scalar", 0, false, false, add_sp_scalar},
                                {"scalar", 0, true, true, fma_dp_scalar},
                                {"scalar", 0, false, true, fma_sp_scalar},
                                {"128", 128, true, false, add_dp_128},
                                {"128", 128, false, false, add_sp_128},
                                {"128", 128, true, true, fma_dp_128},
                                {"128", 128, false, true, fma_sp_128},
                                {"sve", bits, true, false, add_dp_sve},
                                {"sve", bits, false, false, add_sp_sve},
                                {"sve", bits, true, true, fma_dp_sve},
                                {"sve", bits, false, true, fma_sp_sve},
                            },
                            bits ? NEON_LOOPS + SVE_LOOPS : NEON_LOOPS};
    return true;
}

#endif
