/* What one execution of an instruction counts as, for any architecture: docs/no-counters.md. */
#ifndef PA_COLLECT_CODE_CLASSIFY_H
#define PA_COLLECT_CODE_CLASSIFY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Arithmetic on a memory operand is arithmetic; the loads and stores only move data. */
enum mix {
    MIX_LOAD_SIMD,
    MIX_LOAD_GATHER,
    MIX_LOAD_BROADCAST,
    MIX_LOAD_FP,
    MIX_LOAD_INT,
    MIX_STORE_SIMD,
    MIX_STORE_SCATTER,
    MIX_STORE_FP,
    MIX_STORE_INT,
    MIX_FMA_SIMD,
    MIX_FMA_SCALAR,
    MIX_FP_SIMD,
    MIX_FP_SCALAR,
    MIX_INT_SIMD,
    MIX_INT_SCALAR,
    MIX_PREFETCH,
    MIX_BRANCH,
    MIX_PERMUTE,
    MIX_MOVE,
    MIX_CONVERT,
    MIX_OTHER,
    MIX_COUNT,
};

enum precision { PRECISION_OTHER, PRECISION_SINGLE, PRECISION_DOUBLE };

struct instruction_class {
    enum mix mix;
    enum precision precision;
    uint8_t fp_ops;
    uint8_t int_ops;
    uint16_t vector_bits;  /* 0 unless it is SIMD */
    uint16_t access_bytes; /* of its load or store */
    bool is_simd;
    bool loads;
    bool stores;
    bool repeats;          /* one execution goes over a block of memory, as with `rep` */
    uint8_t masked_lanes;  /* of FP arithmetic under a mask; else 0 */
    uint8_t telling_bytes; /* so many of the first decide all this, and the length */
};

/* Returns the instruction's length; 0 if the bytes are not one, or if there is no decoder. */
size_t classify_instruction(const uint8_t *bytes, size_t available, struct instruction_class *kind);

#endif
