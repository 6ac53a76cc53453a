/* The bytes are what GNU as makes of the text beside them. docs/no-counters.md defines the counts.
 */
#include "tests/unit/core_checks.h"

#include "pa-collect/code/class_memo.h"
#include "pa-collect/code/decode.h"

enum { DOUBLE = 1, SINGLE = 2, SIMD = 4, LOADS = 8, STORES = 16, REPEATS = 32, MASKED = 64 };

struct example {
    const char *text;
    const char *hex;
    enum mix mix;
    unsigned fp_ops;
    unsigned int_ops;
    int traits;
};

static int traits_of(const struct instruction_class *kind)
{
    return (kind->precision == PRECISION_DOUBLE) * DOUBLE +
           (kind->precision == PRECISION_SINGLE) * SINGLE + kind->is_simd * SIMD +
           kind->loads * LOADS + kind->stores * STORES + kind->repeats * REPEATS +
           kind->masked_lanes * MASKED;
}

static void check(const struct example *examples, size_t count)
{
    if (decoder_obstacle()) {
        print_message("%s\n", decoder_obstacle());
        skip();
    }
    for (const struct example *example = examples; example < examples + count; example++) {
        uint8_t bytes[16];
        size_t length = 0;
        for (const char *digits = example->hex; *digits; digits += 2)
            bytes[length++] = (uint8_t)strtoul((char[]){digits[0], digits[1], 0}, NULL, 16);
        struct instruction_class kind;
        assert_int_equal(classify_instruction(bytes, length - 1, &kind), 0);
        assert_int_equal(classify_instruction(bytes, length, &kind), length);
        if (kind.mix != example->mix || kind.fp_ops != example->fp_ops ||
            kind.int_ops != example->int_ops || traits_of(&kind) != example->traits)
            fail_msg("%s: mix %d, %u FP and %u integer operations, traits %d", example->text,
                     (int)kind.mix, kind.fp_ops, kind.int_ops, traits_of(&kind));
    }
}

TEST(fp_operations)
{
    static const struct example examples[] = {
        {"addsd xmm0, xmm1", "f20f58c1", MIX_FP_SCALAR, 1, 0, DOUBLE},
        {"mulss xmm0, [rax]", "f30f5900", MIX_FP_SCALAR, 1, 0, SINGLE | LOADS},
        {"vdivsd xmm0, xmm1, xmm2", "c5f35ec2", MIX_FP_SCALAR, 1, 0, DOUBLE},
        {"sqrtsd xmm0, xmm1", "f20f51c1", MIX_FP_SCALAR, 1, 0, DOUBLE},
        {"subpd xmm0, xmm1", "660f5cc1", MIX_FP_SIMD, 2, 0, DOUBLE | SIMD},
        {"subps xmm0, xmm0", "0f5cc0", MIX_FP_SIMD, 4, 0, SINGLE | SIMD},
        {"maxps xmm0, xmm1", "0f5fc1", MIX_FP_SIMD, 4, 0, SINGLE | SIMD},
        {"vmulpd ymm0, ymm1, [rax]", "c5f55900", MIX_FP_SIMD, 4, 0, DOUBLE | SIMD | LOADS},
        {"vrsqrtps ymm0, ymm1", "c5fc52c1", MIX_FP_SIMD, 8, 0, SINGLE | SIMD},
        {"haddpd xmm0, xmm1", "660f7cc1", MIX_FP_SIMD, 2, 0, DOUBLE | SIMD},
        {"vaddsubps ymm0, ymm1, ymm2", "c5f7d0c2", MIX_FP_SIMD, 8, 0, SINGLE | SIMD},
        {"dpps xmm0, xmm1, 255", "660f3a40c1ff", MIX_FP_SIMD, 8, 0, SINGLE | SIMD},
        {"vfmadd231sd xmm0, xmm1, xmm2", "c4e2f1b9c2", MIX_FMA_SCALAR, 2, 0, DOUBLE},
        {"vfnmsub132ss xmm0, xmm1, [rax]", "c4e2719f00", MIX_FMA_SCALAR, 2, 0, SINGLE | LOADS},
        {"vfmadd213pd xmm0, xmm1, xmm2", "c4e2f1a8c2", MIX_FMA_SIMD, 4, 0, DOUBLE | SIMD},
        {"vfmaddsub231pd ymm0, ymm1, ymm2", "c4e2f5b6c2", MIX_FMA_SIMD, 8, 0, DOUBLE | SIMD},
        {"vfnmadd231ps ymm0, ymm1, ymm2", "c4e275bcc2", MIX_FMA_SIMD, 16, 0, SINGLE | SIMD},
        {"vfmaddpd ymm0, ymm1, ymm2, ymm3", "c4e3f569c320", MIX_FMA_SIMD, 8, 0, DOUBLE | SIMD},
        {"vfmadd231ps zmm0, zmm1, zmm2", "62f27548b8c2", MIX_FMA_SIMD, 32, 0, SINGLE | SIMD},
        {"vaddpd zmm1{k1}, zmm1, zmm0", "62f1f54958c8", MIX_FP_SIMD, 8, 0,
         DOUBLE | SIMD | 8 * MASKED},
        {"vfmadd231ps zmm1{k1}, zmm0, zmm0", "62f27d49b8c8", MIX_FMA_SIMD, 32, 0,
         SINGLE | SIMD | 16 * MASKED},
        {"vaddsd xmm0{k1}, xmm1, xmm2", "62f1f70958c2", MIX_FP_SCALAR, 1, 0, DOUBLE | MASKED},
        {"vaddph zmm0{k2}, zmm1, zmm2", "62f5744a58c2", MIX_FP_SIMD, 32, 0, SIMD | 32 * MASKED},
        {"faddp st(1), st", "dec1", MIX_FP_SCALAR, 1, 0, 0},
        {"fmul qword ptr [rax]", "dc08", MIX_FP_SCALAR, 1, 0, LOADS},
    };
    check(examples, COUNT_OF(examples));
}

TEST(what_is_no_fp_operation)
{
    static const struct example examples[] = {
        {"ucomisd xmm0, xmm1", "660f2ec1", MIX_FP_SCALAR, 0, 0, 0},
        {"cmpltsd xmm0, xmm1", "f20fc2c101", MIX_FP_SCALAR, 0, 0, 0},
        {"vcmpltpd ymm0, ymm1, ymm2", "c5f5c2c201", MIX_FP_SIMD, 0, 0, SIMD},
        {"roundsd xmm0, xmm1, 1", "660f3a0bc101", MIX_FP_SCALAR, 0, 0, 0},
        {"andpd xmm0, [rax]", "660f5400", MIX_OTHER, 0, 0, LOADS},
        {"xorps xmm0, xmm0", "0f57c0", MIX_MOVE, 0, 0, 0},
        {"pxor xmm0, xmm0", "660fefc0", MIX_MOVE, 0, 0, 0},
        {"movapd xmm0, xmm1", "660f28c1", MIX_MOVE, 0, 0, 0},
        {"vmovapd ymm0, ymm1", "c5fd28c1", MIX_MOVE, 0, 0, SIMD},
        {"cvtsi2sd xmm0, rax", "f2480f2ac0", MIX_CONVERT, 0, 0, 0},
        {"cvttsd2si eax, qword ptr [rax]", "f20f2c00", MIX_CONVERT, 0, 0, LOADS},
        {"vcvtps2pd ymm0, xmm1", "c5fc5ac1", MIX_CONVERT, 0, 0, SIMD},
        {"fild dword ptr [rax]", "db00", MIX_CONVERT, 0, 0, LOADS},
        {"fchs", "d9e0", MIX_OTHER, 0, 0, 0},
        {"unpckhpd xmm0, xmm1", "660f15c1", MIX_PERMUTE, 0, 0, SIMD},
        {"vpermpd ymm0, ymm1, 27", "c4e3fd01c11b", MIX_PERMUTE, 0, 0, SIMD},
        {"vextractf128 xmm0, ymm1, 1", "c4e37d19c801", MIX_PERMUTE, 0, 0, SIMD},
        {"vbroadcastsd ymm0, xmm1", "c4e27d19c1", MIX_PERMUTE, 0, 0, SIMD},
        {"psrldq xmm0, 8", "660f73d808", MIX_PERMUTE, 0, 0, SIMD},
    };
    check(examples, COUNT_OF(examples));
}

TEST(integer_operations)
{
    static const struct example examples[] = {
        {"add rax, rbx", "4801d8", MIX_INT_SCALAR, 0, 1, 0},
        {"add [rax], rbx", "480118", MIX_INT_SCALAR, 0, 1, LOADS | STORES},
        {"cmp rax, [rbx]", "483b03", MIX_INT_SCALAR, 0, 1, LOADS},
        {"lea rax, [rbx + rcx * 8]", "488d04cb", MIX_INT_SCALAR, 0, 1, 0},
        {"xor eax, ebx", "31d8", MIX_INT_SCALAR, 0, 1, 0},
        {"xor eax, eax", "31c0", MIX_MOVE, 0, 0, 0},
        {"div rcx", "48f7f1", MIX_INT_SCALAR, 0, 1, 0},
        {"popcnt rax, rbx", "f3480fb8c3", MIX_INT_SCALAR, 0, 1, 0},
        {"shlx rax, rbx, rcx", "c4e2f1f7c3", MIX_INT_SCALAR, 0, 1, 0},
        {"lock xadd [rax], ebx", "f00fc118", MIX_INT_SCALAR, 0, 1, LOADS | STORES},
        {"paddd xmm0, xmm1", "660ffec1", MIX_INT_SIMD, 0, 4, SIMD},
        {"vpcmpeqb ymm0, ymm1, [rax]", "c5f57400", MIX_INT_SIMD, 0, 32, SIMD | LOADS},
        {"vpmuludq ymm0, ymm1, ymm2", "c5f5f4c2", MIX_INT_SIMD, 0, 4, SIMD},
        {"vpsllw ymm0, ymm1, 3", "c5fd71f103", MIX_INT_SIMD, 0, 16, SIMD},
        {"vpand ymm0, ymm1, ymm2", "c5f5dbc2", MIX_INT_SIMD, 0, 4, SIMD},
        {"kmovw k1, eax", "c5f892c8", MIX_OTHER, 0, 0, 0},
    };
    check(examples, COUNT_OF(examples));
}

TEST(loads_and_stores)
{
    static const struct example examples[] = {
        {"mov rax, [rbx]", "488b03", MIX_LOAD_INT, 0, 0, LOADS},
        {"movzx eax, byte ptr [rbx]", "0fb603", MIX_LOAD_INT, 0, 0, LOADS},
        {"mov [rbx], rax", "488903", MIX_STORE_INT, 0, 0, STORES},
        {"push rbx", "53", MIX_STORE_INT, 0, 0, STORES},
        {"pop rbx", "5b", MIX_LOAD_INT, 0, 0, LOADS},
        {"movnti [rax], rbx", "480fc318", MIX_STORE_INT, 0, 0, STORES},
        {"movsd xmm0, qword ptr [rax]", "f20f1000", MIX_LOAD_FP, 0, 0, LOADS},
        {"movss [rax], xmm0", "f30f1100", MIX_STORE_FP, 0, 0, STORES},
        {"fld qword ptr [rax]", "dd00", MIX_LOAD_FP, 0, 0, LOADS},
        {"fstp qword ptr [rax]", "dd18", MIX_STORE_FP, 0, 0, STORES},
        {"movupd xmm0, [rax]", "660f1000", MIX_LOAD_SIMD, 0, 0, SIMD | LOADS},
        {"vmovntpd [rax], ymm0", "c5fd2b00", MIX_STORE_SIMD, 0, 0, SIMD | STORES},
        {"vmaskmovpd [rax], ymm1, ymm0", "c4e2752f00", MIX_STORE_SIMD, 0, 0, SIMD | STORES},
        {"vextractf128 [rax], ymm0, 1", "c4e37d190001", MIX_STORE_SIMD, 0, 0, SIMD | STORES},
        {"vbroadcastsd ymm0, qword ptr [rax]", "c4e27d1900", MIX_LOAD_BROADCAST, 0, 0,
         SIMD | LOADS},
        {"vgatherdpd ymm0, [rax + xmm1 * 8], ymm2", "c4e2ed9204c8", MIX_LOAD_GATHER, 0, 0,
         SIMD | LOADS},
        {"vscatterdpd [rax + ymm1 * 8]{k1}, zmm0", "62f2fd49a204c8", MIX_STORE_SCATTER, 0, 0,
         SIMD | STORES},
        {"rep stosb", "f3aa", MIX_STORE_INT, 0, 0, STORES | REPEATS},
        {"rep movsd", "f3a5", MIX_STORE_INT, 0, 0, LOADS | STORES | REPEATS},
        {"prefetcht0 [rax]", "0f1808", MIX_PREFETCH, 0, 0, 0},
        {"nop dword ptr [rax + rax]", "0f1f0400", MIX_OTHER, 0, 0, 0},
    };
    check(examples, COUNT_OF(examples));
}

TEST(branches_and_the_rest)
{
    static const struct example examples[] = {
        {"jne .", "75fe", MIX_BRANCH, 0, 0, 0},
        {"jmp [rax]", "ff20", MIX_BRANCH, 0, 0, LOADS},
        {"call rax", "ffd0", MIX_BRANCH, 0, 0, STORES},
        {"ret", "c3", MIX_BRANCH, 0, 0, LOADS},
        {"rep ret", "f3c3", MIX_BRANCH, 0, 0, LOADS},
        {"mov rax, rbx", "4889d8", MIX_MOVE, 0, 0, 0},
        {"cmovl eax, ebx", "0f4cc3", MIX_MOVE, 0, 0, 0},
        {"cdqe", "4898", MIX_CONVERT, 0, 0, 0},
        {"pause", "f390", MIX_OTHER, 0, 0, 0},
        {"endbr64", "f30f1efa", MIX_OTHER, 0, 0, 0},
        {"syscall", "0f05", MIX_OTHER, 0, 0, 0},
        {"vzeroupper", "c5f877", MIX_OTHER, 0, 0, 0},
    };
    check(examples, COUNT_OF(examples));
}

/* Random bytes reach every kind of encoding. Most tries keep the start of the last one. */
TEST(the_memo_answers_as_the_decoder_does)
{
    struct class_memo memo = {0};
    uint64_t words[2] = {0};
    uint64_t seed = 1;
    for (int i = 0; i < 200000; i++) {
        seed = seed * UINT64_C(6364136223846793005) + 1;
        const uint64_t fresh = seed ^ seed >> 32;
        words[0] = i % 4 ? words[0] ^ fresh << 8 * (1 + seed % 7) : fresh;
        words[1] = seed;
        const size_t available = 1 + (seed >> 60);
        struct instruction_class expected, found;
        const size_t length = classify_instruction((uint8_t *)words, available, &expected);
        assert_int_equal(class_memo_classify(&memo, (uint8_t *)words, available, &found), length);
        assert_true(found.mix == expected.mix && found.fp_ops == expected.fp_ops &&
                    found.int_ops == expected.int_ops && traits_of(&found) == traits_of(&expected));
    }
    class_memo_free(&memo);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fp_operations),
        cmocka_unit_test(what_is_no_fp_operation),
        cmocka_unit_test(integer_operations),
        cmocka_unit_test(loads_and_stores),
        cmocka_unit_test(branches_and_the_rest),
        cmocka_unit_test(the_memo_answers_as_the_decoder_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
