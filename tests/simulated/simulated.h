/* A machine of the tests' making. $SIMULATED_ROOT holds its /proc and /sys, as far as they differ.
 * A core PMU's folder also has a file `kind`, such as "icelake 8": its rules and its counters. */
#ifndef TESTS_SIMULATED_SIMULATED_H
#define TESTS_SIMULATED_SIMULATED_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "pa-collect/kernels/kernels.h"

enum { MOST_MEMBERS = 64 };

struct simulated_pmu {
    char kind[32];
    uint32_t counters;
};

struct simulated_group {
    uint64_t codes[MOST_MEMBERS];
    uint64_t extras[MOST_MEMBERS];
    size_t count;
};

/* The raw code of one of the kernel's generic events; 0 if it has none. */
uint64_t simulated_generic_code(const struct simulated_pmu *pmu, uint32_t type, uint64_t config);
bool simulated_is_share(uint64_t code);
bool simulated_is_cycles(const struct simulated_pmu *pmu, uint64_t code);
/* How many general counters the group needs up to its last member; 0 if that one needs none. */
size_t simulated_general_counters(const struct simulated_pmu *pmu,
                                  const struct simulated_group *group);
/* Whether Linux's x86 scheduler finds counters for all members. */
bool simulated_schedule(const struct simulated_pmu *pmu, const struct simulated_group *group);
uint64_t simulated_count(const struct simulated_pmu *pmu, uint64_t code,
                         const struct kernel *kernel);

#endif
