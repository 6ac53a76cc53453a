/* Adding up call stacks in bounded memory, and reading Rust's names. */
#include "tests/unit/core_checks.h"

#include "pa-collect/code/symbol_names.h"
#include "pa-collect/sample/stack_tally.h"

static void endless_new_stacks_keep_their_shares_in_bounded_memory(void **state)
{
    (void)state;
    enum { STACKS = 6 * STACK_TALLY_MOST_CELLS, PERIOD_NS = 1000 };
    struct stack_tally tally = {0};
    static struct call_stack stack = {.depth = 2};
    for (uint32_t i = 0; i < STACKS; i++) {
        stack.frames[0].address = i;
        stack.frames[1].address = i < STACKS / 4; /* one caller comes early, and the other late */
        stack_tally_add(&tally, (struct stack_key){0}, &stack, PERIOD_NS);
        assert_true(tally.count <= STACK_TALLY_MOST_CELLS);
    }
    double parts[2] = {0};
    for (size_t i = 0; i < tally.count; i++)
        parts[tally.cells[i].frames[1].address] += tally.cells[i].amount / PERIOD_NS / STACKS;
    assert_float_equal(parts[0], 0.75, 0.02);
    assert_float_equal(parts[1], 0.25, 0.02);
    stack_tally_free(&tally);
}

static void rust_names_lose_their_hash_and_their_escapes(void **state)
{
    (void)state;
#ifndef HAVE_LIBIBERTY
    skip(); /* the build has no demangler */
#endif
    const char *const names[][2] = {
        {"_RNvNtCs1234_7mycrate3foo3bar", "mycrate::foo::bar"},
        {"_ZN4demo5solve17h0123456789abcdefE.llvm.12", "demo::solve"},
        {"_ZN60_$LT$alloc..string..String$u20$as$u20$core..fmt..Display$GT$"
         "3fmt17h9f2d3c4b5a697887E",
         "<alloc::string::String as core::fmt::Display>::fmt"},
        {"_ZN99short17h0123456789abcdefE", "_ZN99short17h0123456789abcdefE"}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char *readable = symbol_readable(names[i][0], false);
        assert_string_equal(readable, names[i][1]);
        free(readable);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(endless_new_stacks_keep_their_shares_in_bounded_memory),
        cmocka_unit_test(rust_names_lose_their_hash_and_their_escapes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
