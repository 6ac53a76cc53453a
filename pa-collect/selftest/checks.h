/* The entries of checks.yaml. */
#ifndef PA_COLLECT_SELFTEST_CHECKS_H
#define PA_COLLECT_SELFTEST_CHECKS_H

#include "core/model/formula.h"
#include "core/model/model.h"
#include "pa-collect/kernels/kernels.h"

struct check {
    const char *metric;
    const struct node *kernels;
    const struct formula *expected;
    const struct formula *below;
    const struct formula *above;
};

struct checks {
    struct arena arena;
    struct check *items;
    size_t count;
};

struct expectation {
    double value;
    double least;
    double most;
};

/* The caller frees `checks` either way. */
bool checks_load(struct checks *checks, struct error *error);
void checks_free(struct checks *checks);
bool check_applies(const struct check *check, const struct kernel *kernel);
struct expectation check_expectation(const struct check *check, const struct kernel *kernel,
                                     const struct model *model);

#endif
