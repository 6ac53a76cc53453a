/* What the tests of core/ share: cmocka, two assertions on text, and a folder to write in. */
#ifndef TESTS_UNIT_CORE_CHECKS_H
#define TESTS_UNIT_CORE_CHECKS_H

#include <ftw.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

#include "core/util/memory.h"

#define TEST(name) static void name(__attribute__((unused)) void **state)

/* For a string that the caller must free. */
#define assert_copy_equal(copy, expected)                                                          \
    do {                                                                                           \
        char *const actual_ = (copy);                                                              \
        assert_string_equal(actual_, expected);                                                    \
        free(actual_);                                                                             \
    } while (0)

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        if (!strstr(text, part))                                                                   \
            fail_msg("'%s' lacks '%s'", text, part);                                               \
    } while (0)

static inline int enter_empty_folder(void **state)
{
    char *folder = copy_text(P_tmpdir "/cyclebook-test-XXXXXX");
    *state = folder;
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static inline int remove_entry(const char *path, const struct stat *status, int kind,
                               struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static inline int remove_folder(void **state)
{
    const int result = chdir("/") | nftw(*state, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return result;
}

#define test_in_empty_folder(name)                                                                 \
    cmocka_unit_test_setup_teardown(name, enter_empty_folder, remove_folder)

static inline void write_file(const char *path, const char *bytes, size_t length)
{
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, length, file), length);
    assert_int_equal(fclose(file), 0);
}

#define write_literal(path, literal) write_file(path, literal, sizeof(literal) - 1)

#endif
