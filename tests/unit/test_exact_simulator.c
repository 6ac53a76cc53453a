/* Tiny caches and made-up logs, whose misses can be counted on paper. */
#include "tests/unit/core_checks.h"

#include "pa-collect/census/simulator.h"

enum { LINE = 64, CODE = 0x1000, DATA = 0x100000, ROUNDS = 4000 };
enum { LOAD, STORE, FILL, TEST_BIT, TAKEN, NOT_TAKEN, JUMP };

/* Two cores with 4 lines in L1 and 16 in L2, which share 64 in L3. */
static const struct cache_shape shapes[CACHE_COUNT] = {
    {256, 2, LINE, 2}, {256, 2, LINE, 2}, {1024, 4, LINE, 2}, {4096, 4, LINE, 1}};

struct bench {
    struct blocks blocks;
    struct simulator *simulator;
    uint64_t *words;
    size_t count;
};

static void add_block(struct blocks *blocks, uint64_t offset, enum block_end end)
{
    static const uint8_t bytes[4];
    blocks_add(blocks, (struct block){.address = CODE + offset, .length = 4, .end = end}, bytes);
}

static int open_bench(void **state)
{
    struct bench *bench = *state = allocate(1, sizeof *bench);
    for (uint64_t block = LOAD; block <= FILL; block++) {
        add_block(&bench->blocks, 4 * block, END_PLAIN);
        blocks_add_access(
            &bench->blocks,
            (struct logged_access){.bytes = 8, .stores = block != LOAD, .repeats = block == FILL});
    }
    add_block(&bench->blocks, 12, END_CONDITIONAL);
    add_block(&bench->blocks, 20, END_PLAIN);
    add_block(&bench->blocks, 16, END_PLAIN);
    add_block(&bench->blocks, 24, END_INDIRECT);
    bench->simulator = simulator_new(shapes, &bench->blocks);
    return 0;
}

static int close_bench(void **state)
{
    struct bench *bench = *state;
    simulator_free(bench->simulator);
    blocks_free(&bench->blocks);
    free(bench->words);
    free(bench);
    return 0;
}

static void log_word(struct bench *bench, uint64_t word)
{
    *APPEND(bench->words, bench->count) = word;
}

static void log_block(struct bench *bench, uint64_t block)
{
    log_word(bench, ~block);
}

static void log_sweeps(struct bench *bench, uint64_t block, uint64_t lines, uint64_t sweeps)
{
    for (uint64_t i = 0; i < sweeps * lines; i++) {
        log_block(bench, block);
        log_word(bench, DATA + i % lines * LINE);
    }
}

/* Runs what was logged since the last call, and gives the sums of that alone. */
static struct simulated_block run(struct bench *bench, struct access_log log)
{
    static uint32_t group;
    log.words = bench->words;
    log.count = bench->count;
    log.group = ++group;
    simulator_run(bench->simulator, &log);
    free(bench->words);
    bench->words = NULL;
    bench->count = 0;
    size_t count;
    const struct simulated_block *results = simulator_results(bench->simulator, &count);
    struct simulated_block sum = {0};
    for (const struct simulated_block *each = results; each < results + count; each++) {
        sum.runs += each->group == group ? each->runs : 0;
        for (size_t miss = 0; each->group == group && miss < MISS_COUNT; miss++)
            sum.misses[miss] += each->misses[miss];
    }
    return sum;
}

static void assert_misses(struct simulated_block sum, uint64_t l1d, uint64_t l2, uint64_t last)
{
    assert_int_equal(sum.misses[MISS_L1D], l1d);
    assert_int_equal(sum.misses[MISS_L2], l2);
    assert_int_equal(sum.misses[MISS_LAST_LEVEL], last);
}

TEST(a_set_drops_its_least_recently_used_line_and_writes_it_back_if_dirty)
{
    /* Three sets of two, so lines 3, 6, 9 and 12 meet in one. */
    static const struct {
        uint64_t line;
        bool dirties;
        bool hits;
        uint64_t written_back;
    } steps[] = {{3, true, false, 0}, {6, false, false, 0},  {4, true, false, 0},
                 {3, false, true, 0}, {9, false, false, 0},  {6, false, false, 3},
                 {9, true, true, 0},  {12, false, false, 0}, {3, false, false, 9},
                 {4, false, true, 0}};
    struct cache cache;
    cache_init(&cache, &(struct cache_shape){384, 2, LINE, 1});
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        uint64_t written_back;
        assert_int_equal(cache_access(&cache, steps[i].line, steps[i].dirties, &written_back),
                         steps[i].hits);
        assert_int_equal(written_back, steps[i].written_back);
    }
    cache_free(&cache);
}

static void a_sweep_misses_in_each_level_that_is_too_small(void **state)
{
    static const uint64_t cases[][4] = {
        {4, 0, 0, 0}, {16, 16, 0, 0}, {64, 64, 64, 0}, {128, 128, 128, 128}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        log_sweeps(*state, LOAD, cases[i][0], 3);
        const struct simulated_block sum =
            run(*state, (struct access_log){.warming = 4 * cases[i][0]});
        assert_int_equal(sum.runs, cases[i][0]);
        assert_misses(sum, cases[i][1], cases[i][2], cases[i][3]);
        assert_int_equal(sum.misses[MISS_L1I] + sum.misses[MISS_WRITE_BACK], 0);
    }
}

static void each_line_of_a_stream_of_stores_goes_back_to_memory_once(void **state)
{
    log_sweeps(*state, STORE, 256, 3);
    const struct simulated_block sum = run(*state, (struct access_log){.warming = 1024});
    assert_misses(sum, 256, 256, 256);
    assert_int_equal(sum.misses[MISS_WRITE_BACK], 256);
}

/* The one line of code misses too. */
static void threads_share_the_last_level_and_processes_share_no_line(void **state)
{
    log_sweeps(*state, LOAD, 2, 1);
    assert_misses(run(*state, (struct access_log){0}), 2, 3, 3);
    log_sweeps(*state, LOAD, 2, 1);
    assert_misses(run(*state, (struct access_log){.thread = 1}), 2, 3, 0);
    log_sweeps(*state, LOAD, 2, 1);
    assert_misses(run(*state, (struct access_log){.thread = 2}), 0, 0, 0);
    log_sweeps(*state, LOAD, 2, 1);
    assert_misses(run(*state, (struct access_log){.space = 1}), 2, 3, 3);
}

static void an_access_touches_every_line_that_it_covers(void **state)
{
    log_block(*state, LOAD);
    log_word(*state, DATA + LINE - 4);
    assert_int_equal(run(*state, (struct access_log){0}).misses[MISS_L1D], 2);
    for (uint64_t count = 0; count <= 80; count += 80) {
        log_block(*state, FILL);
        log_word(*state, count);
        log_word(*state, 2 * (uint64_t)DATA);
        assert_int_equal(run(*state, (struct access_log){0}).misses[MISS_L1D], count / 8);
    }
}

static void a_block_that_is_cut_short_takes_no_word_of_the_next(void **state)
{
    log_block(*state, LOAD);
    log_sweeps(*state, LOAD, 1, 1);
    log_block(*state, FILL);
    log_word(*state, 1000);
    const struct simulated_block sum = run(*state, (struct access_log){0});
    assert_int_equal(sum.runs, 3);
    assert_int_equal(sum.misses[MISS_L1D], 1);
}

/* Each outcome is whether the top bit of a linear congruential generator is set. */
static uint64_t mispredictions(struct bench *bench, uint64_t block, uint64_t factor)
{
    uint64_t number = 1;
    for (int i = 0; i < 2 * ROUNDS; i++) {
        number = number * factor + (UINT64_C(1) << 63);
        log_block(bench, block);
        log_block(bench, number >> 63 ? TAKEN : NOT_TAKEN);
    }
    return run(bench, (struct access_log){.warming = bench->count / 2}).misses[MISS_BRANCH];
}

static void a_pattern_is_learnt_and_a_toss_is_missed_half_the_time(void **state)
{
    for (uint64_t block = TEST_BIT; block <= JUMP; block += JUMP - TEST_BIT) {
        assert_int_equal(mispredictions(*state, block, 1), 0);
        assert_in_range(mispredictions(*state, block, UINT64_C(6364136223846793005)),
                        ROUNDS * 45 / 100, ROUNDS * 55 / 100);
    }
}

/* 64 sets in every level, as real caches have at least. The last has 1,024 lines. */
static const struct cache_shape wide[CACHE_COUNT] = {
    {8192, 2, LINE, 2}, {8192, 2, LINE, 2}, {16384, 4, LINE, 2}, {65536, 16, LINE, 1}};

static void count_call(void *calls, uint32_t block, uint64_t line)
{
    (void)block, (void)line;
    ++*(uint64_t *)calls;
}

enum { STREAM_LINES = 1 << 15 };

/* Returns how many lines of a sweep were really simulated. */
static uint64_t stream(struct bench *bench)
{
    static uint64_t calls;
    calls = 0;
    simulator_tell_misses(bench->simulator, count_call, &calls);
    log_sweeps(bench, STORE, STREAM_LINES, 1);
    const struct simulated_block sum = run(bench, (struct access_log){0});
    assert_in_range(sum.misses[MISS_LAST_LEVEL], STREAM_LINES, STREAM_LINES + 1);
    assert_in_range(sum.misses[MISS_WRITE_BACK], STREAM_LINES - 1024, STREAM_LINES);
    return calls;
}

static void start_sampling(struct bench *bench)
{
    simulator_free(bench->simulator);
    bench->simulator = simulator_new(wide, &bench->blocks);
    simulator_sample_sets(bench->simulator);
    assert_true(stream(bench) >= STREAM_LINES);
    assert_int_equal(stream(bench), STREAM_LINES / 16);
}

/* 64 lines of one set are more than it holds, and 12 fit in the last level alone. */
static void a_stride_into_any_one_set_is_counted_in_full(void **state)
{
    for (uint64_t set = 0; set < 64; set++)
        for (uint64_t lines = 12; lines <= 64; lines += 52) {
            start_sampling(*state);
            for (uint64_t i = 0; i < 12000; i++) {
                log_block(*state, LOAD);
                log_word(*state, 64 * DATA + (i % lines * 64 + set) * LINE);
            }
            assert_misses(run(*state, (struct access_log){0}), 12000, 12000,
                          lines == 12 ? 12 : 12000);
        }
}

static void a_brief_region_is_counted_in_full(void **state)
{
    start_sampling(*state);
    log_sweeps(*state, LOAD, 5, 1);
    assert_misses(run(*state, (struct access_log){0}), 5, 5, 5);
}

#define bench_test(name) cmocka_unit_test_setup_teardown(name, open_bench, close_bench)

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_set_drops_its_least_recently_used_line_and_writes_it_back_if_dirty),
        bench_test(a_sweep_misses_in_each_level_that_is_too_small),
        bench_test(each_line_of_a_stream_of_stores_goes_back_to_memory_once),
        bench_test(threads_share_the_last_level_and_processes_share_no_line),
        bench_test(an_access_touches_every_line_that_it_covers),
        bench_test(a_block_that_is_cut_short_takes_no_word_of_the_next),
        bench_test(a_stride_into_any_one_set_is_counted_in_full),
        bench_test(a_brief_region_is_counted_in_full),
        bench_test(a_pattern_is_learnt_and_a_toss_is_missed_half_the_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
