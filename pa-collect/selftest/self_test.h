/* pa-collect --self-test: which events and metrics give known counts right on this machine. */
#ifndef PA_COLLECT_SELFTEST_SELF_TEST_H
#define PA_COLLECT_SELFTEST_SELF_TEST_H

#include <stdio.h>

#include "pa-collect/plan/setup.h"

/* The exit statuses. */
enum self_test_outcome { SELF_TEST_PASSED, SELF_TEST_FAILED, SELF_TEST_IMPOSSIBLE };

enum self_test_outcome self_test_run(const struct setup *setup, FILE *file);

#endif
