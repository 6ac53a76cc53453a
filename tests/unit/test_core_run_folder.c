#include "core/counts/run_folder.h"

#include "tests/unit/core_checks.h"

#define HEAD "key,value\nformat,cyclebook-run\nformat_version,1\n"

/* Spelt as docs/run-folder.md says. */
static const char INFO[] = HEAD "pass,3\ncommand,\"./solve -n 1,2\"\nhost,'=caf\\xe9\nrows,7\n";

/* The error, or "" if the text is accepted. */
static const char *complaint_about(const char *text)
{
    static struct error error;
    struct run_info info = {0};
    const bool accepted = run_info_parse("info.csv", text, &info, &error);
    run_info_free(&info);
    return accepted ? "" : error.text;
}

TEST(files_are_named_by_pass_and_rank)
{
    assert_copy_equal(run_file_path("run", 3, 0, RUN_INFO_SUFFIX), "run/pass03-rank0.info.csv");
    assert_copy_equal(run_file_path("run", 117, 48, RUN_COUNTS_SUFFIX),
                      "run/pass117-rank48.counts.csv");
}

TEST(keys_are_written_in_order_with_their_last_value)
{
    struct run_info info = {0};
    run_info_set(&info, "pass", "%d", 2);
    run_info_set(&info, "command", "./solve -n %d,%d", 1, 2);
    run_info_set(&info, "host", "=caf\xe9");
    run_info_set(&info, "pass", "%d", 3);
    char *text = NULL;
    size_t length;
    FILE *file = open_memstream(&text, &length);
    run_info_write(&info, 7, file);
    fclose(file);
    assert_copy_equal(text, INFO);
    run_info_free(&info);
}

TEST(values_are_read_back)
{
    struct run_info info = {0};
    struct error error;
    assert_true(run_info_parse("info.csv", INFO, &info, &error));
    assert_string_equal(run_info_get(&info, "command"), "./solve -n 1,2");
    assert_string_equal(run_info_get(&info, "host"), "=caf\\xe9");
    assert_string_equal(run_info_get(&info, "level"), "");
    uint64_t number = 0;
    assert_true(run_info_number("info.csv", &info, "pass", &number, &error));
    assert_int_equal(number, 3);
    assert_false(run_info_number("info.csv", &info, "command", &number, &error));
    assert_contains(error.text, "info.csv:5: command './solve -n 1,2' is not a number");
    run_info_free(&info);
}

TEST(only_an_info_file_is_recognised)
{
    assert_true(run_info_recognise(INFO));
    assert_false(run_info_recognise("region,process,thread\ncyclebook-run,0,0\n"));
}

TEST(a_file_cut_anywhere_is_refused)
{
    char text[sizeof INFO];
    memcpy(text, INFO, sizeof INFO);
    text[sizeof INFO - 2] = '\0';
    assert_string_equal(complaint_about(text), ""); /* only the last newline is gone */
    for (size_t length = strlen(text); length-- > 0;) {
        text[length] = '\0';
        assert_contains(complaint_about(text), "info.csv:");
    }
}

TEST(later_keys_are_accepted_and_a_later_format_is_not)
{
    assert_string_equal(complaint_about(HEAD "novelty,1\nrows,1\n"), "");
    assert_contains(complaint_about("key,value\nformat,cyclebook-run\nformat_version,2\nrows,1\n"),
                    "info.csv:3: the run folder has format 2");
}

TEST(a_key_may_repeat_only_with_the_same_value)
{
    assert_string_equal(complaint_about(HEAD "pass,1\npass,1\nrows,1\n"), "");
    assert_contains(complaint_about(HEAD "pass,1\npass,2\nrows,1\n"),
                    "info.csv:5: 'pass' is given twice");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_are_named_by_pass_and_rank),
        cmocka_unit_test(keys_are_written_in_order_with_their_last_value),
        cmocka_unit_test(values_are_read_back),
        cmocka_unit_test(only_an_info_file_is_recognised),
        cmocka_unit_test(a_file_cut_anywhere_is_refused),
        cmocka_unit_test(later_keys_are_accepted_and_a_later_format_is_not),
        cmocka_unit_test(a_key_may_repeat_only_with_the_same_value),
    };
    return cmocka_run_group_tests_name("run_folder", tests, NULL, NULL);
}
