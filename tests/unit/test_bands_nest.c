/* The loops that are listed for a sampled function, on assembled code. */
#include "tests/unit/bands_checks.h"

#include "core/util/names.h"

static const struct listed_function *listed(void)
{
    assert_int_equal(band_judge_listing(judge)->count, 1);
    return band_judge_listing(judge)->functions;
}

static const struct listed_instruction *instruction_at(const char *label)
{
    const uint64_t address = at(label);
    const struct listed_instruction *instruction = listed()->instructions;
    while (instruction->address != address)
        instruction++;
    return instruction;
}

static const struct listed_loop *loop_of(const char *label)
{
    assert_int_not_equal(instruction_at(label)->loop, NO_INDEX);
    return &listed()->loops[instruction_at(label)->loop];
}

TEST(a_nest_is_listed_whole_and_one_without_samples_is_not)
{
    assemble(
        "top: mov rcx, 0; outer: call f; first: mov rax, 0; a: inc rax; b: cmp rax, rdx; jne a;"
        "side: dec rbx; jne side; tail: inc rcx; cmp rcx, rdi; last: jne outer;"
        "after: dec rsi; jne after");
    sample_and_judge(NULL, "b");
    assert_int_equal(listed()->loop_count, 3);
    assert_int_equal(loop_of("b")->header, at("a"));
    assert_int_equal(loop_of("tail")->header, at("outer"));
    assert_int_equal(loop_of("tail")->parent, NO_INDEX);
    assert_int_equal(loop_of("b")->parent, instruction_at("tail")->loop);
    assert_int_equal(loop_of("side")->parent, instruction_at("tail")->loop);
    assert_int_equal(instruction_at("top")->loop, NO_INDEX);
    assert_int_equal(instruction_at("after")->loop, NO_INDEX);
    assert_int_equal(loop_of("b")->entries.count, 1);
    assert_int_equal(loop_of("b")->entries.addresses[0], at("first"));
    assert_int_equal(loop_of("tail")->tests.addresses[0], at("last"));
}

TEST(a_loop_that_is_entered_at_its_test_has_its_header_there)
{
    assemble("start: jmp check; a: inc rax; b: inc rbx; check: cmp rax, rdx; jne a");
    sample_and_judge(NULL, "b");
    assert_int_equal(loop_of("a")->header, at("check"));
    assert_int_equal(loop_of("a")->entries.addresses[0], at("start"));
}

TEST(the_cases_of_a_switch_belong_to_the_loop_around_it)
{
    assemble("nop; next: mov rax, [rsi]; jmp rax; one: inc rbx; b: jmp next;"
             "two: dec rbx; jmp next; out: inc rdx");
    sample_and_judge(NULL, "b");
    assert_int_equal(loop_of("one")->header, at("next"));
    assert_int_equal(loop_of("two")->header, at("next"));
    assert_int_equal(instruction_at("out")->loop, NO_INDEX);
}

TEST(an_innermost_loop_keeps_its_bounds_its_pace_and_its_strides)
{
    assemble("nop; a: addsd xmm0, [rsi+rcx*8]; b: inc rcx; cmp rcx, rdx; jne a");
    sample_and_judge(endless_array_at_20_cycles, "b");
    const struct loop_measures *measures = &loop_of("a")->measures;
    assert_int_equal(lroundf(measures->latency_cycles), 4);
    assert_int_equal(lroundf(measures->throughput_cycles), 1);
    assert_int_equal(lroundf(measures->native_cycles), 20);
    assert_int_equal(lroundf(instruction_at("a")->part.stride_bytes), 8);
    assert_true(instruction_at("a")->part.always_runs);
}

/* A pass lasts for two samples, and other code then has the next two. */
TEST(a_loop_that_stops_after_a_few_samples_is_no_faster_for_that)
{
    assemble("nop; a: addsd xmm0, [rsi+rcx*8]; b: inc rcx; cmp rcx, rdx; jne a; nop; other: nop");
    sample_and_judge(endless_array_at_20_cycles, "b", "b", "other", "other");
    assert_int_equal(lroundf(loop_of("a")->measures.native_cycles), 20);
}

TEST(a_loop_with_two_ways_has_no_bound)
{
    assemble("nop; a: test rax, rax; je b; addsd xmm0, xmm1; b: inc rcx; c: cmp rcx, rdx; jne a");
    sample_and_judge(NULL, "b", "c");
    assert_true(loop_of("a")->measures.throughput_cycles == 0);
    assert_false(instruction_at("b")->part.always_runs);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rule_test(a_nest_is_listed_whole_and_one_without_samples_is_not),
        rule_test(a_loop_that_is_entered_at_its_test_has_its_header_there),
        rule_test(the_cases_of_a_switch_belong_to_the_loop_around_it),
        rule_test(an_innermost_loop_keeps_its_bounds_its_pace_and_its_strides),
        rule_test(a_loop_that_stops_after_a_few_samples_is_no_faster_for_that),
        rule_test(a_loop_with_two_ways_has_no_bound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
