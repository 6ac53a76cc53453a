#include "pa-collect/bands/calibration.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/util/memory.h"
#include "core/util/order.h"
#include "core/util/text.h"
#include "pa-collect/bands/probes.h"
#include "pa-collect/bands/skid.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/os/kernel_file.h"

#ifdef HAVE_PROBES

#define CACHE_FOLDER "/sys/devices/system/cpu/cpu%d/cache/index%d"

enum {
    TRIALS = 32,
    CORE_VISITS = 4,
    MEMORY_TRIALS = 5,
    CHASE_STEPS = 16384,
    COLD_STEPS = 2048,
    HUGE_PAGE_BYTES = 2 << 20,
    BUFFER_BYTES = 8 << 20,
    STREAM_BYTES = BUFFER_BYTES / 3 / PROBE_LINE_BYTES * PROBE_LINE_BYTES,
};

static uint64_t thread_time_ns(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return clock_ns_of(now);
}

/* Times one piece of work again and again. Starts as {0}. */
struct trials {
    uint64_t started_ns;
    double ns[TRIALS];
    size_t count;
};

static void trial_start(struct trials *trials)
{
    trials->started_ns = thread_time_ns();
}

static void trial_end(struct trials *trials, uint64_t operations)
{
    const uint64_t ended_ns = thread_time_ns();
    const uint64_t reading_ns = thread_time_ns() - ended_ns;
    trials->ns[trials->count++] =
        (double)amount_less(ended_ns - trials->started_ns, reading_ns) / (double)operations;
}

/* Other work only ever slows a trial down. The very best are left out, because a hypervisor's
 * correction for stolen time can shorten some. 0 if the clock is too coarse. */
static double best_ns(struct trials *trials)
{
    qsort(trials->ns, trials->count, sizeof *trials->ns, compare_reals);
    return trials->ns[1 + trials->count / 10];
}

static double ratio(double a, double b)
{
    return a > 0 && b > 0 ? a / b : 0;
}

enum { WIDTH = OPERATION_COUNT, PEAK, PROBE_COUNT };

/* Called between the other measurements, so that a busy moment spoils only some trials. */
static void try_core(struct trials trials[PROBE_COUNT])
{
    static const struct {
        probe *run;
        uint64_t rounds; /* for about 50 microseconds; the wide units need longer to wake */
    } probes[PROBE_COUNT] = {
        [OPERATION_INT] = {probe_add_chain, 5000},
        [OPERATION_INT_MULTIPLY] = {probe_multiply_chain, 1500},
        [OPERATION_INT_DIVIDE] = {probe_divide_chain, 300},
        [OPERATION_VECTOR] = {probe_vector_chain, 4000},
        [OPERATION_FP_ADD] = {probe_fp_add_chain, 1500},
        [OPERATION_FP_MULTIPLY] = {probe_fp_multiply_chain, 1500},
        [OPERATION_FP_DIVIDE] = {probe_fp_divide_chain, 300},
        [WIDTH] = {probe_adds, 10000},
        [PEAK] = {probe_fp_peak, 100000},
    };
    for (size_t i = 0; i < PROBE_COUNT; i++)
        for (int trial = 0; probes[i].run && trial < TRIALS / CORE_VISITS; trial++) {
            trial_start(&trials[i]);
            trial_end(&trials[i], probes[i].run(probes[i].rounds));
        }
}

static void conclude_core(struct calibration *calibration, struct trials trials[PROBE_COUNT])
{
    const double cycle_ns = best_ns(&trials[OPERATION_INT]);
    calibration->mhz = ratio(1000, cycle_ns);
    calibration->int_per_cycle = ratio(cycle_ns, best_ns(&trials[WIDTH]));
    calibration->fp_peak_per_cycle = ratio(cycle_ns, best_ns(&trials[PEAK]));
    for (size_t i = 0; i < OPERATION_COUNT; i++)
        calibration->operation_cycles[i] = ratio(best_ns(&trials[i]), cycle_ns);
}

/* Marsaglia's xorshift. */
static uint64_t random_below(uint64_t *state, uint64_t limit)
{
    *state ^= *state << 13;
    *state ^= *state >> 7;
    *state ^= *state << 17;
    return *state % limit;
}

/* One ring through the buffer in random order (Sattolo's shuffle), which no prefetcher follows. */
static void link_chain(void *buffer, size_t bytes, size_t spacing)
{
    void **slots = buffer;
    const size_t count = bytes / spacing;
    const size_t step = spacing / sizeof *slots;
    uint64_t state = UINT64_C(0x9e3779b97f4a7c15);
    for (size_t i = 0; i < count; i++)
        slots[i * step] = &slots[i * step];
    for (size_t i = count - 1; i > 0; i--) {
        void **other = &slots[random_below(&state, i) * step];
        void *next = slots[i * step];
        slots[i * step] = *other;
        *other = next;
    }
}

static double cache_latency_ns(void *buffer, size_t bytes)
{
    link_chain(buffer, bytes, PROBE_LINE_BYTES);
    const void *at = probe_chase(buffer, bytes / PROBE_LINE_BYTES);
    struct trials trials = {0};
    while (trials.count < TRIALS / 4) {
        trial_start(&trials);
        at = probe_chase(at, CHASE_STEPS);
        trial_end(&trials, CHASE_STEPS);
    }
    return best_ns(&trials);
}

static double cache_read_gbs(const void *buffer, size_t bytes)
{
    const size_t rounds = BUFFER_BYTES / bytes;
    struct trials trials = {0};
    while (trials.count < MEMORY_TRIALS) {
        trial_start(&trials);
        for (size_t round = 0; round < rounds; round++)
            probe_read(buffer, bytes);
        trial_end(&trials, rounds * bytes);
    }
    return ratio(1, best_ns(&trials));
}

/* A level is timed on data well beyond the level before it and well within its own size. */
static void measure_caches(struct calibration *calibration, void *buffer)
{
    const uint64_t *sizes = calibration->cache_bytes;
    for (size_t level = 0; level < LEVEL_MEMORY && sizes[level]; level++) {
        const uint64_t below = level ? sizes[level - 1] : 0;
        const uint64_t bytes =
            amount_min(amount_min(sizes[level] / 2, BUFFER_BYTES), 8 * (below ? below : 1024));
        if (bytes < 3 * below || bytes < 1024)
            continue;
        /* If other programs keep the data out of a shared cache, this is not its latency. */
        const double ns = cache_latency_ns(buffer, bytes);
        calibration->latency_ns[level] = ns < 0.4 * calibration->latency_ns[LEVEL_MEMORY] ? ns : 0;
        if (level > LEVEL_L1)
            calibration->read_gbs[level] = cache_read_gbs(buffer, bytes);
    }
}

/* Evicting a small buffer is far quicker than filling one that no cache can hold. */
static void measure_memory(struct calibration *calibration, void *buffer)
{
    struct trials latency = {0}, reading = {0}, streaming = {0};
    link_chain(buffer, BUFFER_BYTES, BUFFER_BYTES / COLD_STEPS);
    for (int trial = 0; trial < MEMORY_TRIALS; trial++) {
        probe_evict(buffer, BUFFER_BYTES);
        trial_start(&latency);
        probe_chase(buffer, COLD_STEPS);
        trial_end(&latency, COLD_STEPS);
        probe_evict(buffer, BUFFER_BYTES);
        trial_start(&reading);
        probe_read(buffer, BUFFER_BYTES);
        trial_end(&reading, BUFFER_BYTES);
        probe_evict(buffer, BUFFER_BYTES);
        trial_start(&streaming);
        probe_stream(buffer, STREAM_BYTES);
        trial_end(&streaming, 4 * (uint64_t)STREAM_BYTES); /* three read, and one written back */
    }
    calibration->latency_ns[LEVEL_MEMORY] = best_ns(&latency);
    calibration->read_gbs[LEVEL_MEMORY] = ratio(1, best_ns(&reading));
    calibration->stream_gbs = ratio(1, best_ns(&streaming));
}

/* The C library's sizes are those of the whole processor on some machines, so ask the kernel. */
static void read_cache_sizes(struct calibration *calibration)
{
    const int cpu = sched_getcpu() > 0 ? sched_getcpu() : 0;
    char level[16], type[16], size[32];
    for (int i = 0; kernel_file_read(level, sizeof level, CACHE_FOLDER "/level", cpu, i); i++) {
        const unsigned long index = strtoul(level, NULL, 10) - 1;
        if (index < LEVEL_MEMORY &&
            kernel_file_read(type, sizeof type, CACHE_FOLDER "/type", cpu, i) &&
            !starts_with(type, "Instruction") &&
            kernel_file_read(size, sizeof size, CACHE_FOLDER "/size", cpu, i))
            calibration->cache_bytes[index] = strtoull(size, NULL, 10) * 1024;
    }
    static const int names[LEVEL_MEMORY] = {_SC_LEVEL1_DCACHE_SIZE, _SC_LEVEL2_CACHE_SIZE,
                                            _SC_LEVEL3_CACHE_SIZE};
    for (size_t i = 0; i < LEVEL_MEMORY; i++)
        if (!calibration->cache_bytes[i] && sysconf(names[i]) > 0)
            calibration->cache_bytes[i] = (uint64_t)sysconf(names[i]);
}

void calibration_measure(struct calibration *calibration, const struct perf_event_attr *event)
{
    *calibration = (struct calibration){0};
    read_cache_sizes(calibration);
    void *buffer = must_exist(aligned_alloc(HUGE_PAGE_BYTES, BUFFER_BYTES));
    /* Keeps TLB misses out of the latencies, where the system allows it. */
    madvise(buffer, BUFFER_BYTES, MADV_HUGEPAGE);
    memset(buffer, 1, BUFFER_BYTES);
    struct trials core[PROBE_COUNT] = {{0}};
    try_core(core);
    measure_memory(calibration, buffer);
    try_core(core);
    measure_caches(calibration, buffer);
    try_core(core);
    link_chain(buffer, BUFFER_BYTES / 2, PROBE_LINE_BYTES);
    calibration->skid_known = skid_measure(buffer, event, &calibration->skid);
    try_core(core);
    conclude_core(calibration, core);
    free(buffer);
}

#else

void calibration_measure(struct calibration *calibration, const struct perf_event_attr *event)
{
    (void)event;
    *calibration = (struct calibration){0};
}

#endif

void calibration_describe(const struct calibration *calibration, struct run_info *info)
{
    const double *cycles = calibration->operation_cycles;
    const struct {
        const char *key;
        double value;
    } figures[] = {
        {"parameter.measured_mhz", calibration->mhz},
        {"parameter.measured_fp_peak_per_cycle", calibration->fp_peak_per_cycle},
        {"parameter.measured_mem_gbs", calibration->read_gbs[LEVEL_MEMORY]},
        {"parameter.measured_stream_gbs", calibration->stream_gbs},
        {"parameter.measured_l2_gbs", calibration->read_gbs[LEVEL_L2]},
        {"parameter.measured_l3_gbs", calibration->read_gbs[LEVEL_L3]},
        {"parameter.measured_l1_bytes", (double)calibration->cache_bytes[LEVEL_L1]},
        {"parameter.measured_l2_bytes", (double)calibration->cache_bytes[LEVEL_L2]},
        {"parameter.measured_l3_bytes", (double)calibration->cache_bytes[LEVEL_L3]},
        {"calibration.int_adds_per_cycle", calibration->int_per_cycle},
        {"calibration.int_multiply_latency_cycles", cycles[OPERATION_INT_MULTIPLY]},
        {"calibration.int_divide_latency_cycles", cycles[OPERATION_INT_DIVIDE]},
        {"calibration.vector_int_latency_cycles", cycles[OPERATION_VECTOR]},
        {"calibration.fp_add_latency_cycles", cycles[OPERATION_FP_ADD]},
        {"calibration.fp_multiply_latency_cycles", cycles[OPERATION_FP_MULTIPLY]},
        {"calibration.fp_divide_latency_cycles", cycles[OPERATION_FP_DIVIDE]},
        {"calibration.l1_latency_ns", calibration->latency_ns[LEVEL_L1]},
        {"calibration.l2_latency_ns", calibration->latency_ns[LEVEL_L2]},
        {"calibration.l3_latency_ns", calibration->latency_ns[LEVEL_L3]},
        {"calibration.l2_gbs", calibration->read_gbs[LEVEL_L2]},
        {"calibration.l3_gbs", calibration->read_gbs[LEVEL_L3]},
        {"calibration.mem_latency_ns", calibration->latency_ns[LEVEL_MEMORY]},
    };
    if (calibration->skid_known)
        run_info_set(info, "calibration.skid_instructions", "%u", calibration->skid);
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        if (figures[i].value > 0)
            run_info_set(info, figures[i].key, "%.2f", figures[i].value);
}
