/* The `code` and `source` tables. */
#include "tests/unit/code_checks.h"

#include <inttypes.h>

#include "pa-collect/code/decode.h"
#include "pa-collect/code/tables.h"

struct tables {
    char *code;
    char *source;
    struct code_table_rows rows;
    struct warnings warnings;
};

static struct tables written;

static void forget_tables(void)
{
    free(written.code);
    free(written.source);
    warnings_free(&written.warnings);
    written = (struct tables){0};
}

static uint64_t count_rows(const char *table)
{
    uint64_t lines = 0;
    for (; *table; table++)
        lines += *table == '\n';
    return lines - 1;
}

static void write_tables(const struct code_spot *spots, size_t count)
{
    forget_tables();
    size_t sizes[2];
    FILE *code = open_memstream(&written.code, &sizes[0]);
    FILE *source = open_memstream(&written.source, &sizes[1]);
    written.rows = code_tables_write(spots, count, &(struct code_listing){0}, code, source, NULL,
                                     &written.warnings);
    fclose(code);
    fclose(source);
    assert_int_equal(written.rows.code, count_rows(written.code));
    assert_int_equal(written.rows.source, count_rows(written.source));
}

static bool has_address(uint64_t address)
{
    char field[32];
    snprintf(field, sizeof field, ",0x%" PRIx64 ",", address);
    return strstr(written.code, field) != NULL;
}

/* A loop of some 100 instructions, with 40 more on either side. */
static void build_loop(void)
{
    write_literal("p.c", "#define NOPS(n) __asm__ volatile(\".rept \" #n \"\\nnop\\n.endr\")\n"
                         "#define MARK(name) __asm__ volatile(#name \": nop\")\n"
                         "volatile int more;\n"
                         "int main(void) {\n"
                         "    MARK(before); /* far */\n\n\n\n\n\n\n\n\n\n"
                         "    NOPS(40);\n"
                         "    do { MARK(first); NOPS(50);\n"
                         "\tMARK(hot);\n"
                         "        NOPS(50); MARK(last); } while (more);\n"
                         "    NOPS(40);\n"
                         "    MARK(after);\n"
                         "}\n");
    shell("cc -O1 -g p.c -o p");
}

static void write_hot_spot(void)
{
    const struct code_spot spot = {open_here("p"), address_of("p", "hot"), 5};
    write_tables((struct code_spot[]){spot, spot}, 2);
}

TEST(the_whole_loop_is_there_and_little_else)
{
    if (decoder_obstacle())
        skip_because(decoder_obstacle());
    build_loop();
    write_hot_spot();
    assert_true(has_address(address_of("p", "first")) && has_address(address_of("p", "last")));
    assert_false(has_address(address_of("p", "before")) || has_address(address_of("p", "after")));
    assert_in_range(written.rows.code, 103, 120);
    assert_contains(written.code, ",nop,");
}

TEST(source_is_near_the_hot_line_with_tabs_expanded)
{
    need_lines();
    build_loop();
    write_hot_spot();
    assert_contains(written.code, "/p.c,17,");
    assert_contains(written.source, "        MARK(hot);");
    assert_contains(written.source, "/p.c,13,");
    assert_null(strstr(written.source, "far"));
    assert_int_equal(written.warnings.count, 0);
}

TEST(source_that_is_newer_is_left_out_and_named)
{
    need_lines();
    build_loop();
    shell("touch -d '1 hour ago' p");
    write_hot_spot();
    assert_int_equal(written.rows.source, 0);
    assert_int_equal(written.warnings.count, 1);
    assert_contains(written.warnings.items[0], "/p.c");
}

TEST(only_regular_files_are_read)
{
    need_lines();
    build_loop();
    shell("rm p.c && mkfifo p.c && touch -d '1 hour ago' p.c");
    write_hot_spot();
    assert_contains(written.code, "/p.c,17,");
    assert_int_equal(written.rows.source, 0);
}

TEST(unknown_code_keeps_its_address)
{
    write_tables(NULL, 0);
    assert_string_equal(written.source, "file,line,text\n");
    write_tables(&(struct code_spot){code_object_open(objects, CODE_OBJECT_ANONYMOUS), 0x7f10, 1},
                 1);
    assert_string_equal(written.code,
                        "object,address,function,inlined,file,line,instruction,loop,"
                        "fp_ops,vector_bits,load_bytes,store_bytes,always_runs,stride_bytes,"
                        "kind,motion,step_bytes,used_bytes,span_bytes\n"
                        "[anon],0x7f10,,,,,,,,,,,,,,,,,\n");
}

TEST(every_sampled_address_is_kept_and_the_rest_is_bounded)
{
    enum { SPOTS = 3000, SPACING = 64, MOST_MORE = 12000 };
    write_literal("p.c", "int main(void) { __asm__(\"mark: .rept 200000\\nnop\\n.endr\"); }\n");
    shell("cc p.c -o p");
    struct code_spot spots[SPOTS];
    const struct code_spot first = {open_here("p"), address_of("p", "mark"), 1};
    for (uint64_t i = 0; i < SPOTS; i++)
        spots[i] = (struct code_spot){first.object, first.address + i * SPACING, 1};
    write_tables(spots, SPOTS);
    assert_true(has_address(spots[SPOTS - 1].address));
    assert_in_range(written.rows.code, SPOTS, SPOTS + MOST_MORE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        code_test(the_whole_loop_is_there_and_little_else),
        code_test(source_is_near_the_hot_line_with_tabs_expanded),
        code_test(source_that_is_newer_is_left_out_and_named),
        code_test(only_regular_files_are_read),
        code_test(unknown_code_keeps_its_address),
        code_test(every_sampled_address_is_kept_and_the_rest_is_bounded),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    forget_tables();
    return failures;
}
