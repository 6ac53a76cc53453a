#include "core/util/csv_text.h"

#include "core/util/csv_reader.h"
#include "tests/unit/core_checks.h"

static char *written(const char *text)
{
    char *field = NULL;
    size_t length;
    FILE *file = open_memstream(&field, &length);
    csv_write_text(file, text);
    fclose(file);
    return field;
}

TEST(text_is_quoted_only_where_needed)
{
    assert_copy_equal(written("計算_1"), "計算_1");
    assert_copy_equal(written("a,b"), "\"a,b\"");
    assert_copy_equal(written("a;b"), "\"a;b\"");
    assert_copy_equal(written("5\""), "\"5\"\"\"");
    assert_copy_equal(written("a\nb\xff"), "a\\x0ab\\xff");
}

TEST(a_spreadsheet_is_kept_from_running_text)
{
    assert_copy_equal(written("=1+1"), "'=1+1");
    assert_copy_equal(written("+x"), "'+x");
    assert_copy_equal(written("-x"), "'-x");
    assert_copy_equal(written("@x"), "'@x");
    assert_copy_equal(written(" =x"), "\"' =x\"");
    assert_copy_equal(written("1+1=2"), "1+1=2");
}

TEST(an_apostrophe_that_guards_nothing_stays)
{
    assert_string_equal(csv_unguarded("'tis"), "'tis");
    assert_string_equal(csv_unguarded("'"), "'");
    assert_string_equal(csv_unguarded("'\uff21"), "'\uff21");
    assert_string_equal(csv_unguarded("'\uff1d1+1"), "\uff1d1+1");
}

TEST(every_short_text_of_awkward_characters_is_read_back)
{
    static const char alphabet[] = "a ,;|\"'=-";
    enum { LETTERS = sizeof alphabet }; /* with the NUL, for the shorter texts */
    for (size_t i = 0; i < (size_t)LETTERS * LETTERS * LETTERS; i++) {
        const char text[] = {alphabet[i % LETTERS], alphabet[i / LETTERS % LETTERS],
                             alphabet[i / LETTERS / LETTERS], '\0'};
        char *field = written(text);
        char *row = format_text("%s,end\n", field);
        struct csv_reader *reader = csv_reader_open("in.csv", row);
        struct csv_record record;
        struct error error;
        assert_int_equal(csv_reader_next(reader, &record, &error), CSV_RECORD);
        assert_int_equal(record.field_count, 2);
        assert_string_equal(csv_unguarded(csv_field(&record, 0)), text);
        csv_reader_close(reader);
        free(row);
        free(field);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_is_quoted_only_where_needed),
        cmocka_unit_test(a_spreadsheet_is_kept_from_running_text),
        cmocka_unit_test(an_apostrophe_that_guards_nothing_stays),
        cmocka_unit_test(every_short_text_of_awkward_characters_is_read_back),
    };
    return cmocka_run_group_tests_name("csv_text", tests, NULL, NULL);
}
