#include "pa-collect/bands/probes.h"

#ifdef HAVE_PROBES

#include <cpuid.h>

#define TEXT_OF(number) #number
#define REPEAT(count, code) ".rept " TEXT_OF(count) "\n" code "\n.endr\n"
#define LOOP(code) ".p2align 6\n1:\n" code "\ndec %[rounds]\njnz 1b\n"
#define FOR_EACH(values, code) ".irp n," values "\n" code "\n.endr\n"
#define CHAIN_LENGTH 32
#define VECTOR_REGISTERS                                                                           \
    "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10",       \
        "xmm11", "xmm12"

/* The operand is a register because some CPUs add constants in no time. */
#define INT_CHAIN(name, code)                                                                      \
    uint64_t name(uint64_t rounds)                                                                 \
    {                                                                                              \
        const uint64_t operations = rounds * CHAIN_LENGTH;                                         \
        uint64_t value = UINT32_MAX;                                                               \
        __asm__ volatile(LOOP(REPEAT(CHAIN_LENGTH, code))                                          \
                         : [rounds] "+&r"(rounds), "+&a"(value)                                    \
                         : "c"(UINT64_C(1))                                                        \
                         : "rdx", "cc");                                                           \
        return operations;                                                                         \
    }

#define FP_CHAIN(name, mnemonic)                                                                   \
    uint64_t name(uint64_t rounds)                                                                 \
    {                                                                                              \
        const uint64_t operations = rounds * CHAIN_LENGTH;                                         \
        double value = 1.2345;                                                                     \
        __asm__ volatile(LOOP(REPEAT(CHAIN_LENGTH, mnemonic " %[operand], %[value]"))              \
                         : [rounds] "+&r"(rounds), [value] "+&x"(value)                            \
                         : [operand] "x"(1.000000001)                                              \
                         : "cc");                                                                  \
        return operations;                                                                         \
    }

INT_CHAIN(probe_add_chain, "add %%rcx, %%rax")
INT_CHAIN(probe_multiply_chain, "imul %%rcx, %%rax")
INT_CHAIN(probe_divide_chain, "xor %%edx, %%edx\ndiv %%ecx")
FP_CHAIN(probe_vector_chain, "paddd")
FP_CHAIN(probe_fp_add_chain, "addsd")
FP_CHAIN(probe_fp_multiply_chain, "mulsd")
FP_CHAIN(probe_fp_divide_chain, "divsd")

uint64_t probe_adds(uint64_t rounds)
{
    const uint64_t operations = rounds * (8 * 8 + 1);
    __asm__ volatile(LOOP(REPEAT(8, FOR_EACH("rdx,rbx,rsi,rdi,r8,r9,r10,r11", "add %%rcx, %%\\n")))
                     : [rounds] "+&a"(rounds)
                     : "c"(UINT64_C(1))
                     : "rdx", "rbx", "rsi", "rdi", "r8", "r9", "r10", "r11", "cc");
    return operations;
}

/* Twelve accumulators cover the latency of every CPU so far. */
#define ACCUMULATORS "0,1,2,3,4,5,6,7,8,9,10,11"
#define PEAK(code)                                                                                 \
    __asm__ volatile(FOR_EACH(ACCUMULATORS ",12", "xorps %%xmm\\n, %%xmm\\n") LOOP(code)           \
                     : [rounds] "+r"(rounds)                                                       \
                     :                                                                             \
                     : VECTOR_REGISTERS, "cc")
#define MULTIPLY_AND_ADD(multiply, add)                                                            \
    FOR_EACH("0,1,2,3,4,5", multiply) FOR_EACH("6,7,8,9,10,11", add)

uint64_t probe_fp_peak(uint64_t rounds)
{
    const uint64_t instructions = rounds * 12;
    if (__builtin_cpu_supports("avx512f")) {
        PEAK(FOR_EACH(ACCUMULATORS, "vfmadd231pd %%zmm12, %%zmm12, %%zmm\\n"));
        __asm__ volatile("vzeroupper");
        return instructions * 16;
    }
    if (__builtin_cpu_supports("fma")) {
        PEAK(FOR_EACH(ACCUMULATORS, "vfmadd231pd %%ymm12, %%ymm12, %%ymm\\n"));
        __asm__ volatile("vzeroupper");
        return instructions * 8;
    }
    if (__builtin_cpu_supports("avx")) {
        PEAK(MULTIPLY_AND_ADD("vmulpd %%ymm12, %%ymm12, %%ymm\\n",
                              "vaddpd %%ymm12, %%ymm12, %%ymm\\n"));
        __asm__ volatile("vzeroupper");
        return instructions * 4;
    }
    PEAK(MULTIPLY_AND_ADD("mulpd %%xmm12, %%xmm\\n", "addpd %%xmm12, %%xmm\\n"));
    return instructions * 2;
}

const void *probe_chase(const void *from, uint64_t steps)
{
    __asm__ volatile(LOOP("mov (%[at]), %[at]")
                     : [rounds] "+r"(steps), [at] "+r"(from)
                     :
                     : "cc", "memory");
    return from;
}

const void *probe_stall(const void *from, uint64_t steps, uint64_t *padding)
{
    uint64_t address;
    __asm__ volatile(
        "lea 2f(%%rip), %[address]\n" LOOP("mov (%[at]), %[at]\n2:\n.fill %c[count], 1, 0x90")
        : [rounds] "+r"(steps), [at] "+a"(from), [address] "=&r"(address)
        : [count] "i"(PROBE_STALL_PADDING)
        : "cc", "memory");
    *padding = address;
    return from;
}

#define FOR_EACH_LINE(code)                                                                        \
    __asm__ volatile(LOOP(code "\nadd %[line], %[at]") "mfence"                                    \
                     : [rounds] "+r"(lines), [at] "+r"(from)                                       \
                     : [line] "i"(PROBE_LINE_BYTES)                                                \
                     : "rax", "cc", "memory")

void probe_read(const void *from, size_t bytes)
{
    size_t lines = bytes / PROBE_LINE_BYTES;
    FOR_EACH_LINE("mov (%[at]), %%rax");
}

void probe_stream(void *to, size_t bytes)
{
    size_t lines = bytes / PROBE_LINE_BYTES;
    __asm__ volatile(LOOP("mov (%[at],%[apart]), %%rax\nadd (%[at],%[apart],2), %%rax\n"
                          "mov %%rax, 8(%[at])\nadd %[line], %[at]") "mfence"
                     : [rounds] "+r"(lines), [at] "+r"(to)
                     : [line] "i"(PROBE_LINE_BYTES), [apart] "r"(bytes)
                     : "rax", "cc", "memory");
}

void probe_evict(const void *from, size_t bytes)
{
    size_t lines = bytes / PROBE_LINE_BYTES;
    unsigned a, features, c, d;
    /* The older instruction is many times slower. */
    if (__get_cpuid_count(7, 0, &a, &features, &c, &d) && (features & bit_CLFLUSHOPT))
        FOR_EACH_LINE("clflushopt (%[at])");
    else
        FOR_EACH_LINE("clflush (%[at])");
}

#endif
