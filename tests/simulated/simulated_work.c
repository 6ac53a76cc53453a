/* What x86 events count for the self-test's kernels, by the vendors' descriptions of the events. */
#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"
#include "tests/simulated/simulated.h"

/* Intel counts instructions, a multiply-add twice. The mask has a bit for each width and precision.
 */
static double intel_fp(uint64_t mask, const struct kernel *kernel)
{
    const int width = word_index(strrchr(kernel->name, '-') ? strrchr(kernel->name, '-') + 1 : "",
                                 WORDS("scalar", "128", "256", "512"));
    if (width < 0 || !(mask >> (2 * width + (strstr(kernel->name, "-sp-") != NULL)) & 1))
        return 0;
    return (kernel->each_round[KNOWN_INSTRUCTIONS] - LOOP_INSTRUCTIONS) *
           (starts_with(kernel->name, "fma") ? 2 : 1);
}

/* Slots, micro-operations and stalls. Each moves only where the hardware's is sure to. */
static double pipeline(bool is_amd, uint64_t code, const double *known)
{
    const uint64_t event = code & 0xff;
    const uint64_t mask = code >> 8 & 0xff;
    if (is_amd ? event == 0xc1 || event == 0xaa
               : event == 0xc2 || event == 0x0e || code == 0x400 || code == 0x1a4 || code == 0x8000)
        return known[KNOWN_INSTRUCTIONS];
    if (is_amd ? event == 0xa9 || (event == 0xa0 && mask == 0x01)
               : event == 0x9c || event == 0x0d || event == 0xad)
        return known[KNOWN_MISPREDICTIONS];
    if (is_amd ? event == 0xd6 || event == 0xa0 || event == 0x43 || event == 0x44 || event == 0x64
               : event == 0xa3 || event == 0xa4 || event == 0xa6 || event == 0x47 ||
                     event == 0x24 || event == 0xd1 || code == 0x8300)
        return known[KNOWN_COLD_LINES];
    return 0;
}

static double amd_work(uint64_t code, const struct kernel *kernel)
{
    const double *known = kernel->each_round;
    const double operations = known[KNOWN_DP_OPS] + known[KNOWN_SP_OPS];
    const bool is_scalar = strstr(kernel->name, "scalar");
    switch (code & 0xff) {
    case 0x03:
        return operations;
    case 0x0a:
        return code & (is_scalar ? 0x0f00 : 0xf000) ? operations : 0;
    case 0x29:
        return code == 0x0729 ? known[KNOWN_ACCESSES] : known[KNOWN_ACCESSES] / 2;
    case 0x40:
        return known[KNOWN_ACCESSES];
    default:
        return pipeline(true, code, known);
    }
}

static double each_round(const struct simulated_pmu *pmu, uint64_t code,
                         const struct kernel *kernel)
{
    const double *known = kernel->each_round;
    const bool is_amd = starts_with(pmu->kind, "zen");
    const uint64_t event = code & 0xff;
    if (event == 0xc0 || event == (is_amd ? 0x76 : 0x3c))
        return known[KNOWN_INSTRUCTIONS];
    if (event == (is_amd ? 0xc2 : 0xc4))
        return known[KNOWN_BRANCHES];
    if (event == (is_amd ? 0xc3 : 0xc5))
        return known[KNOWN_MISPREDICTIONS];
    if (is_amd)
        return amd_work(code, kernel);
    if (code == 0x81d0 || code == 0x82d0)
        return known[KNOWN_ACCESSES] / 2;
    if (event == 0xc7)
        return intel_fp(code >> 8, kernel);
    return event == 0x51 || event == 0x25 || event == 0xf1 || event == 0x2e || event == 0xb7 ||
                   event == 0x2a
               ? known[KNOWN_COLD_LINES]
               : pipeline(false, code, known);
}

uint64_t simulated_count(const struct simulated_pmu *pmu, uint64_t code,
                         const struct kernel *kernel)
{
    return (uint64_t)(each_round(pmu, code, kernel) * (double)kernel->rounds);
}
