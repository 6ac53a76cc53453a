#include "core/util/csv_reader.h"

#include <csv.h>

#include "core/util/memory.h"
#include "core/util/text.h"
#include "tests/unit/core_checks.h"

/* Each record as LINE[field][field], with a ? if it may be cut; then any error. */
static char *records_of(const char *csv)
{
    struct text shown = {0};
    struct csv_reader *reader = csv_reader_open("in.csv", csv);
    struct csv_record record;
    struct error error;
    enum csv_step step;
    while ((step = csv_reader_next(reader, &record, &error)) == CSV_RECORD) {
        text_add(&shown, "%s%zu", shown.length ? " " : "", record.line);
        for (size_t i = 0; i < record.field_count; i++)
            text_add(&shown, "[%s]", csv_field(&record, i));
        text_add(&shown, "%s", record.may_be_cut ? "?" : "");
        assert_string_equal(csv_field(&record, record.field_count), "");
    }
    if (step == CSV_FAILED)
        text_add_item(&shown, " ", error.text);
    csv_reader_close(reader);
    return text_take(&shown);
}

TEST(quoting_follows_rfc_4180)
{
    assert_copy_equal(records_of("\"a,b\",\"say \"\"hi\"\"\",c\n"), "1[a,b][say \"hi\"][c]");
    assert_copy_equal(records_of("  a , \" b \" ,c\n"), "1[a][ b ][c]");
}

/* Lines are searched 64 bytes at a time. */
TEST(a_field_may_start_or_end_at_any_byte)
{
    for (int width = 1; width < 140; width++) {
        char *line = format_text("%0*d,\"a,b\",,\"\",c\n%0*d,x\"y\n", width, 7, width, 7);
        char *expected =
            format_text("1[%0*d][a,b][][][c] in.csv:2: a quote stands in the middle of a "
                        "field; the file looks damaged",
                        width, 7);
        assert_copy_equal(records_of(line), expected);
        free(line);
        free(expected);
    }
}

TEST(line_numbers_count_blank_lines_and_lines_inside_quotes)
{
    assert_copy_equal(records_of("\na\n  \n\"b\n\nc\",d\n,,\ne\n"), "2[a] 4[b\n\nc][d] 8[e]");
}

TEST(padding_at_a_rows_end_is_dropped)
{
    assert_copy_equal(records_of(",a,,b,,,\n"), "1[][a][][b]");
    assert_copy_equal(records_of(""), "");
    assert_copy_equal(records_of(",,\n  "), "");
}

TEST(the_delimiter_is_found)
{
    assert_copy_equal(records_of("a;1,5;2,5\n"), "1[a][1,5][2,5]");
    assert_copy_equal(records_of("a\t\t1,234,567\n"), "1[a][][1,234,567]");
    assert_copy_equal(records_of("a|b\n"), "1[a][b]");
    assert_copy_equal(records_of("command,\"a; b; c | d\"\n"), "1[command][a; b; c | d]");
}

TEST(a_last_row_without_an_end_may_be_cut)
{
    assert_copy_equal(records_of("a,12\nb,1"), "1[a][12] 2[b][1]?");
    assert_copy_equal(records_of("a,12\nb,"), "1[a][12] 2[b]?");
    assert_copy_equal(records_of("a,12\nb,\"1\""), "1[a][12] 2[b][1]");
}

TEST(broken_quotes_give_the_file_and_line)
{
    char *unclosed = records_of("a\nb,\"c\nd\ne\n");
    assert_contains(unclosed, "1[a] in.csv:2: a quoted field never ends");
    free(unclosed);
    char *stray = records_of("a\n\nb\"c\n");
    assert_contains(stray, "1[a] in.csv:3: a quote stands in the middle");
    free(stray);
}

struct reference {
    struct text shown;
    struct text record;
    size_t filled; /* the record's length up to its last field that is not empty */
    size_t line;
};

static void on_field(void *field, size_t length, void *context)
{
    struct reference *reference = context;
    text_add(&reference->record, "[%.*s]", (int)length, length ? (const char *)field : "");
    reference->filled = length ? reference->record.length : reference->filled;
}

static void on_record_end(int terminator, void *context)
{
    struct reference *reference = context;
    (void)terminator;
    if (reference->filled)
        text_add(&reference->shown, " %zu%.*s", reference->line, (int)reference->filled,
                 reference->record.data);
    reference->record.length = reference->filled = 0;
}

static int is_blank(unsigned char byte)
{
    return byte == ' ';
}

/* What libcsv alone makes of a second line, as records_of() shows it; NULL if it refuses it. */
static char *second_line_by_libcsv(const char *line, char delimiter)
{
    struct reference reference = {.line = 2};
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
    csv_set_delim(&parser, (unsigned char)delimiter);
    csv_set_space_func(&parser, is_blank);
    text_add(&reference.shown, "1[a][b]");
    const bool sound = csv_parse(&parser, line, strlen(line), on_field, on_record_end,
                                 &reference) == strlen(line) &&
                       csv_fini(&parser, on_field, on_record_end, &reference) == 0;
    csv_free(&parser);
    free(reference.record.data);
    if (sound)
        return reference.shown.data;
    free(reference.shown.data);
    return NULL;
}

/* Most lines take the reader's own quick path, which must agree with libcsv. */
TEST(random_lines_split_as_libcsv_splits_them)
{
    static const char *const pieces[] = {"a",  "12", "\u65e5",  "\"q\"",      "\"\"",
                                         "\"", " ",  "\" s \"", "\"x,;|\ty\""};
    unsigned seed = 8;
    size_t refused = 0;
    enum { LINES = 20000 };
    for (size_t i = 0; i < LINES; i++) {
        const char delimiter = ",;\t|"[i % 4];
        struct text line = {0};
        /* The first field settles the delimiter. */
        text_add(&line, "%s%c", i % 3 ? "k" : "", delimiter);
        for (int count = rand_r(&seed) % 6; count > 0; count--) {
            text_add(&line, "%s", pieces[(size_t)rand_r(&seed) % COUNT_OF(pieces)]);
            text_add_bytes(&line, &delimiter, (size_t)(rand_r(&seed) % 3 > 0));
        }
        text_add(&line, "\n");
        char *expected = second_line_by_libcsv(line.data, delimiter);
        char *file = format_text("a%cb\n%s", delimiter, line.data);
        char *found = records_of(file);
        refused += !expected;
        if (expected)
            assert_string_equal(found, expected);
        else
            assert_contains(found, "1[a][b] in.csv:2: ");
        free(found);
        free(file);
        free(expected);
        free(line.data);
    }
    assert_in_range(refused, LINES / 10, LINES / 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quoting_follows_rfc_4180),
        cmocka_unit_test(a_field_may_start_or_end_at_any_byte),
        cmocka_unit_test(line_numbers_count_blank_lines_and_lines_inside_quotes),
        cmocka_unit_test(padding_at_a_rows_end_is_dropped),
        cmocka_unit_test(the_delimiter_is_found),
        cmocka_unit_test(a_last_row_without_an_end_may_be_cut),
        cmocka_unit_test(random_lines_split_as_libcsv_splits_them),
        cmocka_unit_test(broken_quotes_give_the_file_and_line),
    };
    return cmocka_run_group_tests_name("csv_reader", tests, NULL, NULL);
}
