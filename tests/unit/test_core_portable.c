/* Each function is compared with the C library's own. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "core/util/memory.h"
#include "core/util/portable.h"

static const char *const TEXTS[] = {"", ",", "a", "a,", ",a;;b", "aab", "Rank", "my_raNK3", "rank"};

static void pieces_are_those_of_strsep(void **state)
{
    (void)state;
    char ours[] = ",a;;bc,";
    char theirs[] = ",a;;bc,";
    char *our_rest = ours;
    char *their_rest = theirs;
    while (their_rest)
        assert_string_equal(cut_piece(&our_rest, ",;"), strsep(&their_rest, ",;"));
    assert_null(cut_piece(&our_rest, ",;"));
}

static void searches_find_what_the_c_library_finds(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(TEXTS); i++) {
        for (size_t j = 0; j < COUNT_OF(TEXTS); j++) {
            const char *text = TEXTS[i];
            const char *word = TEXTS[j];
            assert_ptr_equal(find_any_case(text, word), strcasestr(text, word));
            assert_ptr_equal(find_bytes(text, strlen(text), word, strlen(word)),
                             memmem(text, strlen(text), word, strlen(word)));
        }
    }
}

static void dates_are_those_of_timegm(void **state)
{
    (void)state;
    for (int month = 0; month < 12 * 510; month++) {
        struct tm ours = {.tm_year = month / 12, .tm_mon = month % 12, .tm_mday = 31};
        ours.tm_hour = month % 24;
        ours.tm_min = month % 60;
        ours.tm_sec = month % 61;
        struct tm theirs = ours;
        assert_int_equal(utc_seconds(&ours), timegm(&theirs));
        assert_int_equal(ours.tm_mday, theirs.tm_mday);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pieces_are_those_of_strsep),
        cmocka_unit_test(searches_find_what_the_c_library_finds),
        cmocka_unit_test(dates_are_those_of_timegm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
