/* What a loop's instructions are like: how wide their vectors are, and how they walk memory. */
#ifndef REPORT_ANALYSE_PROFILE_LOOP_SHAPE_H
#define REPORT_ANALYSE_PROFILE_LOOP_SHAPE_H

#include "pa-report/analyse/profile/loop_work.h"

enum { VECTOR_WIDTHS = 7, MOST_STRIDES = 6 };

struct loop_shape {
    /* By width: scalar, then 64 bits, 128 and so on. With its inner loops'. */
    double fp_ops[VECTOR_WIDTHS];
    double instructions[VECTOR_WIDTHS];
    /* Of its own accesses. */
    double strides[MOST_STRIDES];
    size_t stride_count;
    bool has_more_strides;
    bool has_irregular_access;
    bool has_unknown_access;
};

/* One for each of the code map's loops. The caller frees them. */
struct loop_shape *loop_shapes_find(const struct code_map *code, const struct region_work *work,
                                    const struct loop_time *times);

/* The width that does most of its FP operations, or else much of its work; 0 if that is scalar. */
double loop_shape_vector_bits(const struct loop_shape *shape);
/* Such as "8 4096 irregular". The caller frees it. */
char *loop_shape_strides(const struct loop_shape *shape);

#endif
