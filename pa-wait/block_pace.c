/* Threads share these figures without a lock: a lost update only shifts the pace a little. */
#include "pa-wait/block_pace.h"

#include "pa-region/link.h"
#include "pa-wait/block_clock.h"
#include "pa-wait/blocks.h"

/* Logging a block takes up to 0.5 us, so one in this time costs 0.2%. */
#define GAP_NS UINT64_C(250000)
/* So many large ones may come at once, as when a program sets up. */
#define CREDIT_NS (1024 * GAP_NS)
/* Testing an allocation and its release takes about 1.3 ns, so one pair in this time costs 0.6%.
 * The credit lets a program build its data first, for 10 ms. */
#define TEST_GAP_NS UINT64_C(200)
#define TEST_CREDIT_NS (8000000 * TEST_GAP_NS)
#define ALWAYS_LOGGED_BYTES ((size_t)32 << 20)

enum { BATCH = 16, LONGEST_PERIOD = 1 << 20, TESTS_PER_READING = 1 << 18 };

_Atomic size_t blocks_least_bytes = LARGE_BLOCK_BYTES;
PER_THREAD int32_t blocks_countdown;
static PER_THREAD uint32_t passed_over; /* what the countdown began with */
static PER_THREAD struct test_account {
    uint64_t count; /* since the last reading */
    uint64_t owed_ns;
    uint64_t cpu_ns;
} tests;

static _Atomic uint64_t heap_paid_ns, mappings_paid_ns;
static _Atomic uint32_t overdrafts;
static _Atomic uint32_t doublings, small_count;
static _Atomic uint64_t batch_start_ns, last_small_ns;

#define GET(variable) atomic_load_explicit(&(variable), memory_order_relaxed)
#define SET(variable, value) atomic_store_explicit(&(variable), value, memory_order_relaxed)

/* A leaky bucket. False if it is full. */
static bool pay(_Atomic uint64_t *paid_ns, uint64_t now_ns)
{
    const uint64_t owed_ns = excess(GET(*paid_ns), now_ns);
    if (owed_ns < CREDIT_NS)
        SET(*paid_ns, now_ns + owed_ns + GAP_NS);
    return owed_ns < CREDIT_NS;
}

/* Where large blocks come too fast, the smaller among them are left to be sampled. */
static void pace_large(uint64_t now_ns)
{
    const size_t least = GET(blocks_least_bytes);
    if (!pay(&heap_paid_ns, now_ns) && ++overdrafts % BATCH == 0 && least < ALWAYS_LOGGED_BYTES)
        SET(blocks_least_bytes, 2 * least);
}

static void pace_small(uint64_t now_ns)
{
    uint32_t level = GET(doublings);
    if (excess(now_ns, GET(last_small_ns)) > BATCH * GAP_NS && level > 0)
        level--;
    SET(last_small_ns, now_ns);
    if (++small_count % BATCH == 0) {
        const uint64_t batch_ns = excess(now_ns, GET(batch_start_ns));
        if (batch_ns < BATCH * GAP_NS && 1U << level < LONGEST_PERIOD)
            level++;
        else if (batch_ns > 4 * BATCH * GAP_NS && level > 0)
            level--;
        SET(batch_start_ns, now_ns);
    }
    SET(doublings, level);
    /* By chance, or lines that allocate in turn would not all be seen. */
    const uint32_t period = 1U << level;
    const uint32_t chance = (uint32_t)(now_ns * UINT64_C(0x9e3779b97f4a7c15) >> 40);
    passed_over = period / 2 + chance % period;
    blocks_countdown = (int32_t)passed_over;
}

uint32_t block_pace_take(size_t bytes, uint64_t now_ns)
{
    const bool is_large = blocks_countdown >= 0 || bytes >= GET(blocks_least_bytes);
    const uint32_t weight = is_large ? 1 : passed_over + 1;
    if (GET(blocks_least_bytes) > LARGE_BLOCK_BYTES && GET(heap_paid_ns) < now_ns + CREDIT_NS / 2)
        SET(blocks_least_bytes, LARGE_BLOCK_BYTES);
    if (is_large)
        pace_large(now_ns);
    else
        pace_small(now_ns);
    return weight;
}

/* By CPU time, which a busy machine does not stretch. Its clock is dear, and so is seldom read. */
bool block_pace_is_overrun(uint32_t allocations)
{
    tests.count += allocations;
    if (tests.count < TESTS_PER_READING)
        return false;
    const uint64_t cpu_ns = block_clock_read(CLOCK_THREAD_CPUTIME_ID);
    const uint64_t owed_ns =
        excess(tests.owed_ns + tests.count * TEST_GAP_NS, excess(cpu_ns, tests.cpu_ns));
    tests = (struct test_account){0, owed_ns > TEST_CREDIT_NS ? 0 : owed_ns, cpu_ns};
    return owed_ns > TEST_CREDIT_NS;
}

bool block_pace_takes_mapping(uint64_t now_ns)
{
    return pay(&mappings_paid_ns, now_ns);
}
