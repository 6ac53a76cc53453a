/* How a loop's accesses move and what it carries on, from its code and the sampled registers. */
#include "tests/unit/bands_checks.h"

/* Rows of 4,000 bytes in rdx, and a column that moves on from sample to sample. */
static void columns(uint64_t n, uint64_t *registers)
{
    registers[RDX] = 4000;
    registers[RCX] = scattered(n, 1000);
    registers[RSI] = DATA + 8 * (n % 499) + 4000 * registers[RCX];
    registers[RDI] = DATA + 8 * (n % 499);
}

static void two_arrays(uint64_t n, uint64_t *registers)
{
    registers[RSI] = DATA;
    registers[RDI] = UINT64_C(2) * DATA;
    registers[RCX] = 64 * scattered(n, 1000);
}

/* Its header is at the label a, and its samples land on b. */
static const struct loop_facts *loop_of(const char *body, register_setter *set)
{
    AUTO_FREE char *code = format_text("a: %s; b: cmp rcx, r8; jne a", body);
    assemble(code);
    sample_and_judge(set, "b");
    assert_int_equal(band_judge_listing(judge)->functions->loop_count, 1);
    return &band_judge_listing(judge)->functions->loops->facts;
}

static void assert_access(size_t instruction, enum access_motion motion, long step, long used)
{
    const struct access_facts *access =
        &band_judge_listing(judge)->functions->instructions[instruction].access;
    assert_int_equal(access->motion, motion);
    assert_int_equal(lroundf(access->step_bytes), step);
    assert_int_equal(lroundf(access->used_bytes), used);
}

static void assert_chain(const struct loop_facts *facts, enum chain_kind kind, long cycles)
{
    assert_int_equal(facts->chain, kind);
    assert_int_equal(lroundf(facts->chain_cycles), cycles);
}

TEST(a_stride_in_a_register_is_found_and_unrolling_is_undone)
{
    const struct loop_facts *facts =
        loop_of("addsd xmm0, [rsi]; addsd xmm0, [rsi+rdx]; lea rsi, [rsi+rdx*2]", columns);
    assert_access(0, MOTION_COLUMN, 4000, 8);
    assert_int_equal(lroundf(facts->stream_bytes), 2 * 64);
    assert_chain(facts, CHAIN_REDUCTION, 2 * 4);
}

TEST(however_far_it_is_unrolled)
{
    loop_of(".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18; addsd xmm0, [rsi+4000*\\n]; "
            ".endr; add rsi, 19*4000",
            columns);
    assert_access(0, MOTION_COLUMN, 4000, 8);
}

TEST(so_is_one_that_is_multiplied_out)
{
    assert_chain(loop_of("mov rax, rcx; imul rax, rdx; mov [rdi+rax], rbx; inc rcx", columns),
                 CHAIN_NONE, 0);
    assert_access(2, MOTION_COLUMN, 4000, 8);
}

TEST(fields_stay_at_their_place_in_the_stride)
{
    loop_of("mov rax, [rsi+rcx]; add rax, [rsi+rcx+8]; mov [rdi+rcx], rax; add rcx, 64",
            two_arrays);
    assert_access(0, MOTION_FIELD, 64, 16);
    assert_access(2, MOTION_FIELD, 64, 8);
}

TEST(indices_are_loaded_or_computed)
{
    loop_of("mov eax, [rsi+rcx]; mov rbx, [rdi+rax*8]; mov rax, rcx; ror rax, 7;"
            "mov rbx, [rdi+rax*8]; add rcx, 4",
            two_arrays);
    assert_access(0, MOTION_SEQUENTIAL, 4, 4);
    assert_access(1, MOTION_INDIRECT, 0, 0);
    assert_access(4, MOTION_COMPUTED, 0, 0);
}

TEST(a_list_is_chased)
{
    assert_chain(loop_of("add rax, [rsi+8]; mov rsi, [rsi]", two_arrays), CHAIN_POINTER, 4);
    assert_access(1, MOTION_CHASED, 0, 0);
}

TEST(a_sum_whose_steps_are_kept_is_a_recurrence)
{
    assert_chain(loop_of("addsd xmm0, [rsi+rcx]; movsd [rdi+rcx], xmm0; add rcx, 8", two_arrays),
                 CHAIN_RECURRENCE, 4);
}

TEST(a_value_may_go_through_the_element_before)
{
    const struct loop_facts *facts = loop_of(
        "movsd xmm0, [rdi+rcx-8]; addsd xmm0, xmm1; movsd [rdi+rcx], xmm0; add rcx, 8", two_arrays);
    assert_chain(facts, CHAIN_MEMORY, 4 + 4);
    assert_int_equal(lroundf(facts->blocked_loads), 0);
}

TEST(a_sum_that_is_spilled_is_still_a_sum)
{
    assert_chain(loop_of("movsd xmm0, [rsp]; addsd xmm0, [rsi+rcx]; movsd [rsp], xmm0; add rcx, 8",
                         two_arrays),
                 CHAIN_REDUCTION, 4 + 4);
}

/* The first has a fixed divisor, and the third that of the second. The last has a fixed dividend.
 */
TEST(divisions_by_the_same_number_are_counted)
{
    const struct loop_facts *facts = loop_of(
        "movsd xmm0, [rsi+rcx]; divsd xmm0, xmm5; movsd xmm1, [rdi+rcx]; vdivsd xmm2, xmm0, xmm1;"
        "vdivsd xmm3, xmm6, xmm1; vdivsd xmm3, xmm5, xmm2; vsqrtsd xmm4, xmm5, xmm5; add rcx, "
        "8",
        two_arrays);
    assert_int_equal(lroundf(facts->repeated_divisions), 2);
}

TEST(a_wide_load_of_narrow_stores_is_blocked)
{
    const struct loop_facts *facts =
        loop_of("mov [rsp], ecx; mov [rsp+4], ecx; mov rax, [rsp]; inc rcx", two_arrays);
    assert_int_equal(lroundf(facts->blocked_loads), 1);
}

TEST(streams_a_page_apart_share_a_set)
{
    const struct loop_facts *facts =
        loop_of("mov rax, [rsi+rcx]; mov rax, [rsi+rcx+4096];"
                "mov rax, [rsi+rcx+8256]; mov [rdi+rcx], rax; add rcx, 8",
                two_arrays);
    assert_int_equal(lroundf(facts->streams), 4);
    assert_int_equal(lroundf(facts->lines_in_set), 3);
    assert_int_equal(lroundf(facts->written_bytes), 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rule_test(a_stride_in_a_register_is_found_and_unrolling_is_undone),
        rule_test(however_far_it_is_unrolled),
        rule_test(so_is_one_that_is_multiplied_out),
        rule_test(fields_stay_at_their_place_in_the_stride),
        rule_test(indices_are_loaded_or_computed),
        rule_test(a_list_is_chased),
        rule_test(a_sum_whose_steps_are_kept_is_a_recurrence),
        rule_test(a_value_may_go_through_the_element_before),
        rule_test(a_sum_that_is_spilled_is_still_a_sum),
        rule_test(divisions_by_the_same_number_are_counted),
        rule_test(a_wide_load_of_narrow_stores_is_blocked),
        rule_test(streams_a_page_apart_share_a_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
