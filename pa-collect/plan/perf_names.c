#include "pa-collect/plan/perf_names.h"

#include "core/util/text.h"

/* clang-format off */
#define EVENT(word, kind, code) {.name = (word), .type = (kind), .config = (code)}
#define HARDWARE(name, event) EVENT(name, PERF_TYPE_HARDWARE, PERF_COUNT_HW_##event)
#define SOFTWARE(name, event) EVENT(name, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##event)
#define CACHE_EVENT(name, cache, operation, result)                                                \
    EVENT(name, PERF_TYPE_HW_CACHE, PERF_COUNT_HW_CACHE_##cache |                                  \
     PERF_COUNT_HW_CACHE_OP_##operation << 8 | PERF_COUNT_HW_CACHE_RESULT_##result << 16)
#define CACHE(name, cache)                                                                         \
    CACHE_EVENT(name "-loads", cache, READ, ACCESS),                                               \
    CACHE_EVENT(name "-load-misses", cache, READ, MISS),                                           \
    CACHE_EVENT(name "-stores", cache, WRITE, ACCESS),                                             \
    CACHE_EVENT(name "-store-misses", cache, WRITE, MISS),                                         \
    CACHE_EVENT(name "-prefetches", cache, PREFETCH, ACCESS),                                      \
    CACHE_EVENT(name "-prefetch-misses", cache, PREFETCH, MISS)
/* clang-format on */

const struct counter perf_names[] = {
    HARDWARE("cycles", CPU_CYCLES),
    HARDWARE("cpu-cycles", CPU_CYCLES),
    HARDWARE("instructions", INSTRUCTIONS),
    HARDWARE("cache-references", CACHE_REFERENCES),
    HARDWARE("cache-misses", CACHE_MISSES),
    HARDWARE("branches", BRANCH_INSTRUCTIONS),
    HARDWARE("branch-instructions", BRANCH_INSTRUCTIONS),
    HARDWARE("branch-misses", BRANCH_MISSES),
    HARDWARE("bus-cycles", BUS_CYCLES),
    HARDWARE("stalled-cycles-frontend", STALLED_CYCLES_FRONTEND),
    HARDWARE("stalled-cycles-backend", STALLED_CYCLES_BACKEND),
    HARDWARE("ref-cycles", REF_CPU_CYCLES),
    CACHE("L1-dcache", L1D),
    CACHE("L1-icache", L1I),
    CACHE("LLC", LL),
    CACHE("dTLB", DTLB),
    CACHE("iTLB", ITLB),
    CACHE("branch", BPU),
    CACHE("node", NODE),
    SOFTWARE("task-clock", TASK_CLOCK),
    SOFTWARE("cpu-clock", CPU_CLOCK),
    SOFTWARE("page-faults", PAGE_FAULTS),
    SOFTWARE("faults", PAGE_FAULTS),
    SOFTWARE("minor-faults", PAGE_FAULTS_MIN),
    SOFTWARE("major-faults", PAGE_FAULTS_MAJ),
    SOFTWARE("context-switches", CONTEXT_SWITCHES),
    SOFTWARE("cs", CONTEXT_SWITCHES),
    SOFTWARE("cpu-migrations", CPU_MIGRATIONS),
    SOFTWARE("migrations", CPU_MIGRATIONS),
    SOFTWARE("alignment-faults", ALIGNMENT_FAULTS),
    SOFTWARE("emulation-faults", EMULATION_FAULTS),
    {0},
};

bool perf_names_find(const char *name, struct counter *counter)
{
    for (const struct counter *known = perf_names; known->name; known++) {
        if (same_text_any_case(name, known->name)) {
            counter->type = known->type;
            counter->config = known->config;
            return true;
        }
    }
    return false;
}
