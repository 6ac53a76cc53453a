#include "core/util/text_file.h"

#include "pa-report/read/encoding.h"
#include "tests/unit/core_checks.h"

#define assert_read_as(literal, expected)                                                          \
    do {                                                                                           \
        write_literal("in.csv", literal);                                                          \
        assert_copy_equal(text_of("in.csv"), expected);                                            \
    } while (0)

#define assert_binary(literal, message)                                                            \
    do {                                                                                           \
        write_literal("in.csv", literal);                                                          \
        assert_contains(refusal("in.csv", TEXT_FILE_BINARY), message);                             \
    } while (0)

static char *text_of(const char *path)
{
    char *text = NULL;
    struct error error;
    assert_int_equal(text_file_read(path, &text, &error), TEXT_FILE_OK);
    return text;
}

static const char *refusal(const char *path, enum text_file_status expected)
{
    static struct error error;
    char *text;
    assert_int_equal(text_file_read(path, &text, &error), expected);
    return error.text;
}

TEST(every_line_end_becomes_a_newline)
{
    assert_read_as("", "");
    assert_read_as("a\n\nb", "a\n\nb");
    assert_read_as("a\r\n\r\nb\r\n", "a\n\nb\n");
    assert_read_as("a\r\rb\r", "a\n\nb\n");
    assert_read_as("a\r\r\nb", "a\nb");
    assert_read_as("a\r\n\x1a", "a\n");
}

/* 日 is U+65E5. */
TEST(utf16_and_byte_order_marks_become_plain_utf8)
{
    assert_read_as("\xef\xbb\xbfx,日\n", "x,日\n");
    assert_read_as("\xff\xfex\0\xe5\x65\r\0\n\0", "x日\n");
    assert_read_as("\xfe\xff\0x\x65\xe5\0\n", "x日\n");
    text_file_use_finder(encoding_find);
    assert_read_as("\xff\xfex\0\xe5\x65\r\0\n\0", "x日\n");
    assert_read_as("x\0\t\0y\0\t\0", "x\ty\t");
    assert_read_as("x\0,\0\xe5\x65", "x,日");
    assert_read_as("\0x\0,\x65\xe5", "x,日");
}

TEST(bytes_that_are_not_utf8_are_kept)
{
    assert_read_as("caf\xe9\n", "caf\xe9\n");
}

TEST(a_long_file_is_read_to_its_end)
{
    static char bytes[(1 << 17) + 1];
    memset(bytes, 'x', sizeof bytes - 1);
    write_file("in.csv", bytes, sizeof bytes - 1);
    assert_copy_equal(text_of("in.csv"), bytes);
}

TEST(a_dash_is_standard_input)
{
    write_literal("in.csv", "piped\r\n");
    assert_non_null(freopen("in.csv", "r", stdin));
    assert_copy_equal(text_of("-"), "piped\n");
}

TEST(a_binary_file_is_named_for_what_it_is)
{
    assert_binary("one\ntwo\nthr\0\0\0", "in.csv:3: it is not a text file");
    assert_binary("PK\x03\x04\x14\0\0\0", "workbook");
    assert_binary("\xff\xfex\0y", "damaged");
}

TEST(an_unreadable_file_gives_the_cause)
{
    assert_string_equal(refusal("absent.csv", TEXT_FILE_UNREADABLE),
                        "absent.csv: cannot read it: No such file or directory");
    assert_contains(refusal(".", TEXT_FILE_UNREADABLE), "Is a directory");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_empty_folder(every_line_end_becomes_a_newline),
        test_in_empty_folder(utf16_and_byte_order_marks_become_plain_utf8),
        test_in_empty_folder(bytes_that_are_not_utf8_are_kept),
        test_in_empty_folder(a_long_file_is_read_to_its_end),
        test_in_empty_folder(a_dash_is_standard_input),
        test_in_empty_folder(a_binary_file_is_named_for_what_it_is),
        test_in_empty_folder(an_unreadable_file_gives_the_cause),
    };
    return cmocka_run_group_tests_name("text_file", tests, NULL, NULL);
}
