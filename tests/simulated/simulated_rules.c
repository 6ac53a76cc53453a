/* The rules of Linux's arch/x86/events, written from its sources and from no model of ours. */
#include <linux/perf_event.h>

#include "core/util/memory.h"
#include "core/util/text.h"
#include "tests/simulated/simulated.h"

enum { FIRST_FIXED = 32, FIRST_SHARE = 48, SLOTS = 0x400, LOW = 0x0f, ALL = 0xff };

/* The first rule whose range holds the masked code gives the counters. */
struct rule {
    const char *kind;
    uint64_t mask;
    uint64_t first;
    uint64_t last;
    uint64_t counters;
};

static const struct rule rules[] = {
    {"skylake", 0xff, 0xd0, 0xd2, LOW},           {"skylake", 0xff, 0xcd, 0xcd, LOW},
    {"skylake", 0xff, 0xc6, 0xc6, LOW},           {"icelake", 0xff, 0x03, 0x0a, LOW},
    {"icelake", 0xff, 0x1f, 0x28, LOW},           {"icelake", 0xff, 0x32, 0x32, LOW},
    {"icelake", 0xff, 0x48, 0x54, LOW},           {"icelake", 0xff, 0x60, 0x8b, LOW},
    {"icelake", 0xffff, 0x04a3, 0x04a3, ALL},     {"icelake", 0xffff, 0x10a3, 0x10a3, ALL},
    {"icelake", 0xffff, 0x14a3, 0x14a3, ALL},     {"icelake", 0xff, 0xa3, 0xa3, LOW},
    {"icelake", 0xff, 0xa8, 0xb0, LOW},           {"icelake", 0xff, 0xb7, 0xbd, LOW},
    {"icelake", 0xff, 0xd0, 0xe6, LOW},           {"icelake", 0xff, 0xef, 0xf4, LOW},
    {"golden-cove", 0xff, 0x2e, 0x2e, ALL},       {"golden-cove", 0xff, 0x3c, 0x3c, ALL},
    {"golden-cove", 0xff, 0x01, 0x8f, LOW},       {"golden-cove", 0xffff, 0x01a3, 0x01a3, LOW},
    {"golden-cove", 0xffff, 0x02a3, 0x02a3, LOW}, {"golden-cove", 0xffff, 0x08a3, 0x08a3, LOW},
    {"golden-cove", 0xffff, 0x04a4, 0x04a4, 1},   {"golden-cove", 0xffff, 0x08a4, 0x08a4, 1},
    {"golden-cove", 0xff, 0xd0, 0xdf, LOW},
};

static bool is_amd(const struct simulated_pmu *pmu)
{
    return starts_with(pmu->kind, "zen");
}

/* The kind zen-unpaired has a kernel that does not know of pairs. */
static bool is_pair(const struct simulated_pmu *pmu, uint64_t code)
{
    return same_text(pmu->kind, "zen") && (code & UINT64_C(0xf000000ff)) == 3;
}

static bool is_arm(const struct simulated_pmu *pmu)
{
    return same_text(pmu->kind, "arm");
}

bool simulated_is_cycles(const struct simulated_pmu *pmu, uint64_t code)
{
    return code == simulated_generic_code(pmu, PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES);
}

bool simulated_is_share(uint64_t code)
{
    return (code & ~UINT64_C(0x700)) == 0x8000;
}

uint64_t simulated_generic_code(const struct simulated_pmu *pmu, uint32_t type, uint64_t config)
{
    static const uint64_t intel[] = {0x3c, 0xc0, 0x4f2e, 0x412e, 0xc4, 0xc5, 0x13c, 0, 0, 0x300};
    static const uint64_t amd[] = {0x76, 0xc0, 0xff60, 0x964, 0xc2, 0xc3, 0, 0xa9, 0, 0};
    if (is_arm(pmu))
        return type == PERF_TYPE_HARDWARE && config == PERF_COUNT_HW_CPU_CYCLES ? 0x11 : 0;
    if (type == PERF_TYPE_HW_CACHE) /* every one stands for the loads */
        return is_amd(pmu) ? 0x40 : 0x81d0;
    return config < COUNT_OF(intel) ? (is_amd(pmu) ? amd : intel)[config] : 0;
}

static uint64_t counters_of(const struct simulated_pmu *pmu, uint64_t code)
{
    const uint64_t general = (UINT64_C(1) << pmu->counters) - 1;
    if (is_amd(pmu))
        return is_pair(pmu, code) ? general & 0x55 : general;
    if (is_arm(pmu))
        return simulated_is_cycles(pmu, code) ? UINT64_C(1) << FIRST_FIXED : general;
    static const uint64_t fixed[] = {0xc0, 0x3c, 0x300, SLOTS};
    const bool has_slots = word_index(pmu->kind, WORDS("icelake", "golden-cove")) >= 0;
    for (size_t i = 0; i < COUNT_OF(fixed) - !has_slots; i++)
        if (code == fixed[i])
            return UINT64_C(1) << (FIRST_FIXED + i) | (code & 0xff ? general : 0);
    if (simulated_is_share(code) && has_slots)
        return UINT64_C(1) << (FIRST_SHARE + (code >> 8 & 7));
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (same_text(rules[i].kind, pmu->kind) && (code & rules[i].mask) >= rules[i].first &&
            (code & rules[i].mask) <= rules[i].last)
            return rules[i].counters & general;
    return code & 0xff ? general : 0;
}

size_t simulated_general_counters(const struct simulated_pmu *pmu,
                                  const struct simulated_group *group)
{
    size_t used = 0;
    size_t own = 0;
    for (size_t i = 0; i < group->count; i++) {
        own = counters_of(pmu, group->codes[i]) >> FIRST_FIXED ? 0
                                                               : 1U + is_pair(pmu, group->codes[i]);
        used += own;
    }
    return own ? used : 0;
}

/* Two registers serve the offcore events, and one the front end's. */
static bool has_extra_registers(const struct simulated_group *group)
{
    size_t used[2] = {0};
    for (size_t i = 0; i < group->count; i++) {
        bool is_new = group->extras[i] != 0;
        for (size_t earlier = 0; earlier < i; earlier++)
            is_new &= group->extras[earlier] != group->extras[i];
        used[(group->codes[i] & 0xff) == 0xc6] += is_new;
    }
    return used[0] <= 2 && used[1] <= 1;
}

static bool take_counter(const struct simulated_pmu *pmu, uint64_t code, uint64_t *used)
{
    uint64_t left = counters_of(pmu, code) & ~*used;
    if (left >> FIRST_FIXED)
        left = left >> FIRST_FIXED << FIRST_FIXED;
    *used |= (left & (~left + 1)) * (is_pair(pmu, code) ? 3 : 1);
    return left != 0;
}

/* Greedy: the events with least choice come first, and each takes its lowest free counter. */
bool simulated_schedule(const struct simulated_pmu *pmu, const struct simulated_group *group)
{
    uint64_t used = 0;
    for (int weight = 0; weight <= MOST_MEMBERS; weight++)
        for (size_t i = 0; i < group->count; i++)
            if (__builtin_popcountll(counters_of(pmu, group->codes[i])) == weight &&
                !take_counter(pmu, group->codes[i], &used))
                return false;
    for (size_t i = 0; i < group->count; i++)
        if (simulated_is_share(group->codes[i]) && group->codes[0] != SLOTS)
            return false;
    return has_extra_registers(group);
}
