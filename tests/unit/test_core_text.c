#include "core/util/text.h"

#include "tests/unit/core_checks.h"

TEST(text_grows_and_is_handed_over)
{
    struct text text = {0};
    for (int i = 0; i < 1000; i++)
        text_add(&text, "%03d,", i);
    text_add_bytes(&text, "ending", 3);
    assert_int_equal(text.length, 4003);
    assert_memory_equal(text.data, "000,001,", 8);
    assert_string_equal(text.data + 3992, "998,999,end");
    free(text_take(&text));
    assert_null(text.data);
    assert_copy_equal(text_take(&text), "");
}

TEST(separators_stand_only_between_items)
{
    struct text text = {0};
    text_add_item(&text, ", ", "a");
    text_add_item(&text, ", ", "100%");
    assert_copy_equal(text_take(&text), "a, 100%");
}

TEST(comparisons)
{
    assert_false(same_text("ipc", "IPC"));
    assert_true(same_text_any_case("ipc", "IPC"));
    assert_true(starts_with("cycle.load", "cycle."));
    assert_false(starts_with("cycle", "cycle."));
    assert_true(ends_with_any_case("REPORT.XLSX", ".xlsx"));
    assert_false(ends_with_any_case("xlsx", ".xlsx"));
    static const char *const words[] = {"brief", "detail", NULL};
    assert_int_equal(word_index("Detail", words), 1);
    assert_int_equal(word_index("det", words), -1);
}

/* The edges of each length, from the table in RFC 3629. */
TEST(utf8_edges_decode)
{
    static const struct {
        const char *bytes;
        uint32_t character;
    } cases[] = {{"\x7f", 0x7f},
                 {"\xc2\x80", 0x80},
                 {"\xdf\xbf", 0x7ff},
                 {"\xe0\xa0\x80", 0x800},
                 {"\xed\x9f\xbf", 0xd7ff},
                 {"\xee\x80\x80", 0xe000},
                 {"\xf0\x90\x80\x80", 0x10000},
                 {"\xf4\x8f\xbf\xbf", 0x10ffff}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint32_t character;
        assert_int_equal(utf8_decode(cases[i].bytes, &character), strlen(cases[i].bytes));
        assert_int_equal(character, cases[i].character);
    }
}

TEST(overlong_cut_and_out_of_range_utf8_is_refused)
{
    static const char *const cases[] = {"\x80",         "\xc1\xbf",         "\xe0\x9f\xbf",
                                        "\xed\xa0\x80", "\xf0\x8f\xbf\xbf", "\xf4\x90\x80\x80",
                                        "\xff",         "\xe6\x97",         "\xe6 x"};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint32_t character;
        assert_int_equal(utf8_decode(cases[i], &character), 0);
    }
}

TEST(only_what_would_break_xml_or_a_terminal_is_escaped)
{
    assert_copy_equal(printable_copy("=1+1 <計算> é"), "=1+1 <計算> é");
    assert_copy_equal(printable_copy("\x1b[0m\t\n\x7f"), "\\x1b[0m\\x09\\x0a\\x7f");
    assert_copy_equal(printable_copy("caf\xe9!"), "caf\\xe9!");
    assert_copy_equal(printable_copy("\xc2\x9b"), "\\xc2\\x9b");
    assert_copy_equal(printable_copy("\xef\xbf\xbe"), "\\xef\\xbf\\xbe");
}

TEST(east_asian_characters_take_two_cells)
{
    assert_int_equal(display_width(""), 0);
    assert_int_equal(display_width("café…"), 5);
    assert_int_equal(display_width("計算ルーチン1"), 13);
    assert_int_equal(display_width("계산"), 4);
    assert_int_equal(display_width("ｶﾅ"), 2);
}

TEST(a_shortened_name_keeps_both_ends)
{
    assert_copy_equal(shortened_copy("solve_pressure_12", 17), "solve_pressure_12");
    char *name = shortened_copy("solve_pressure_12", 12);
    assert_true(starts_with(name, "solve") && ends_with_any_case(name, "_12"));
    assert_contains(name, "…");
    assert_int_equal(display_width(name), 12);
    free(name);
}

TEST(a_shortened_name_fits_every_width_and_stays_valid)
{
    static const char *const names[] = {"solve_pressure_12", "圧力を解く計算ルーチン", "a計b算c"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        for (size_t width = 0; width < 25; width++) {
            char *name = shortened_copy(names[i], width);
            assert_in_range(display_width(name), 0, width);
            assert_copy_equal(printable_copy(name), name);
            free(name);
        }
}

static struct error complaint_about(const char *word)
{
    static const char *const candidates[] = {"l1_busy", "l2_busy", "instructions", "ipc"};
    struct suggestion suggestion = {.word = word};
    for (size_t i = 0; i < COUNT_OF(candidates); i++)
        suggestion_consider(&suggestion, candidates[i]);
    struct error error = {"unknown"};
    assert_false(suggestion_append(&suggestion, &error));
    return error;
}

TEST(the_nearest_word_is_suggested_if_it_is_near)
{
    assert_string_equal(complaint_about("l2busy").text, "unknown; did you mean 'l2_busy'?");
    assert_string_equal(complaint_about("IPC").text, "unknown; did you mean 'ipc'?");
    assert_string_equal(complaint_about("intsructions").text,
                        "unknown; did you mean 'instructions'?");
    assert_string_equal(complaint_about("power").text, "unknown");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_grows_and_is_handed_over),
        cmocka_unit_test(separators_stand_only_between_items),
        cmocka_unit_test(comparisons),
        cmocka_unit_test(utf8_edges_decode),
        cmocka_unit_test(overlong_cut_and_out_of_range_utf8_is_refused),
        cmocka_unit_test(only_what_would_break_xml_or_a_terminal_is_escaped),
        cmocka_unit_test(east_asian_characters_take_two_cells),
        cmocka_unit_test(a_shortened_name_keeps_both_ends),
        cmocka_unit_test(a_shortened_name_fits_every_width_and_stays_valid),
        cmocka_unit_test(the_nearest_word_is_suggested_if_it_is_near),
    };
    return cmocka_run_group_tests_name("text", tests, NULL, NULL);
}
