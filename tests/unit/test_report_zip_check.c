#include <signal.h>
#include <sys/resource.h>
#include <xlsxwriter.h>

#include "pa-report/write/xlsx/zip_check.h"
#include "tests/unit/core_checks.h"

/* About 40 bytes of XML a row, which pack into 5. */
static lxw_error write_book(lxw_row_t rows)
{
    lxw_workbook *book = workbook_new("book.xlsx");
    lxw_worksheet *sheet = workbook_add_worksheet(book, NULL);
    for (lxw_row_t row = 0; row < rows; row++)
        worksheet_write_number(sheet, row, 0, 1, NULL);
    return workbook_close(book);
}

static size_t read_book(char *bytes, size_t capacity)
{
    FILE *file = fopen("book.xlsx", "rb");
    assert_non_null(file);
    const size_t size = fread(bytes, 1, capacity, file);
    fclose(file);
    assert_in_range(size, 1000, capacity - 1);
    return size;
}

TEST(a_workbook_is_whole_whatever_the_size_of_its_sheet)
{
    for (lxw_row_t rows = 0; rows < 10000; rows = 3 * rows + 1) {
        assert_int_equal(write_book(rows), LXW_NO_ERROR);
        assert_true(zip_is_whole("book.xlsx"));
    }
}

TEST(a_missing_or_cut_file_is_not)
{
    char bytes[16384];
    assert_false(zip_is_whole("book.xlsx"));
    write_book(1);
    const size_t size = read_book(bytes, sizeof bytes);
    for (size_t cut = 0; cut<size; cut += size - cut> 100 ? 37 : 1) {
        write_file("cut.xlsx", bytes, cut);
        assert_false(zip_is_whole("cut.xlsx"));
    }
}

/* The last bytes are the offsets of the directory, which a sanitizer watches it follow. */
TEST(damage_to_a_part_or_to_the_directorys_offset_is_seen)
{
    char bytes[16384];
    write_book(1);
    const size_t size = read_book(bytes, sizeof bytes);
    const size_t places[] = {100, size - 6, size - 5, size - 4, size - 3};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        bytes[places[i]] ^= 0x55;
        write_file("damaged.xlsx", bytes, size);
        assert_false(zip_is_whole("damaged.xlsx"));
        bytes[places[i]] ^= 0x55;
    }
}

TEST(a_sound_zip_of_a_cut_sheet_is_not)
{
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){100000, usual.rlim_max}), 0);
    const lxw_error result = write_book(5000);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    if (result != LXW_NO_ERROR) {
        print_message("this libxlsxwriter reports the failed write itself\n");
        skip();
    }
    assert_false(zip_is_whole("book.xlsx"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_empty_folder(a_workbook_is_whole_whatever_the_size_of_its_sheet),
        test_in_empty_folder(a_missing_or_cut_file_is_not),
        test_in_empty_folder(damage_to_a_part_or_to_the_directorys_offset_is_seen),
        test_in_empty_folder(a_sound_zip_of_a_cut_sheet_is_not),
    };
    return cmocka_run_group_tests_name("zip_check", tests, NULL, NULL);
}
