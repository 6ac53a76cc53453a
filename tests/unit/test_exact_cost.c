/* The estimate before the pass, on samples made up for code that is in this program but never runs.
 */
#include "tests/unit/core_checks.h"

#include <link.h>

#include "pa-collect/code/decode.h"
#include "pa-collect/exact/cost.h"
#include "pa-collect/os/clock.h"

#ifdef __x86_64__
__asm__(".pushsection .text\n"
        "plain_loop: vaddpd %ymm0, %ymm1, %ymm1; dec %rdi; jnz plain_loop\n"
        "wide_loop: vaddpd %zmm0, %zmm1, %zmm1; dec %rdi; jnz wide_loop; ret\n"
        ".popsection");
extern const char plain_loop[], wide_loop[];
#else
static const char plain_loop[1], wide_loop[1];
#endif

/* For a second of CPU time, of which `share` is at `code` and the rest in plain_loop. */
static struct cost_estimate judge(const char *code, double share, enum band band)
{
    if (decoder_obstacle()) {
        print_message("%s\n", decoder_obstacle());
        skip();
    }
    struct code_objects *objects = code_objects_new();
    struct code_object *self = code_object_open(objects, "/proc/self/exe");
    const uintptr_t bias = _r_debug.r_map->l_addr;
    struct native_sample samples[] = {
        {.object = self, .address = (uintptr_t)code - bias, .weight_ns = share, .band = band},
        {.object = self,
         .address = (uintptr_t)plain_loop - bias,
         .weight_ns = 1 - share,
         .band = band},
    };
    const struct native_run native = {
        .user_ns = SECOND_NS, .samples = samples, .sample_count = 2, .total_weight_ns = 1};
    const struct cost_estimate estimate = cost_judge(&native, &(struct valgrind){0});
    code_objects_free(objects);
    return estimate;
}

TEST(avx512_counts_where_it_runs_and_not_after_a_loop)
{
    assert_true(judge(wide_loop, 0.25, BAND_COMMIT).avx512_share == 0.25);
    assert_true(judge(wide_loop, 0, BAND_COMMIT).avx512_share == 0);
}

TEST(stalled_code_is_cheaper_than_busy_code)
{
    assert_true(judge(plain_loop, 1, BAND_LOAD).plain_ns * 4 <
                judge(plain_loop, 1, BAND_COMMIT).plain_ns);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(avx512_counts_where_it_runs_and_not_after_a_loop),
        cmocka_unit_test(stalled_code_is_cheaper_than_busy_code),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
