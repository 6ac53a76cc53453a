#include "core/util/output_file.h"

#include <glob.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "core/util/text_file.h"
#include "tests/unit/core_checks.h"

static struct output_file *start_writing(const char *path)
{
    struct error error;
    struct output_file *output = output_file_open(path, &error);
    assert_non_null(output);
    fputs("newer", output_file_stream(output));
    return output;
}

static void replace(const char *path)
{
    struct error error;
    assert_true(output_file_publish(start_writing(path), OUTPUT_REPLACE, &error));
}

static char *content(const char *path)
{
    char *text = NULL;
    struct error error;
    assert_int_equal(text_file_read(path, &text, &error), TEXT_FILE_OK);
    return text;
}

static size_t files_here(void)
{
    glob_t found;
    assert_int_equal(glob("*", GLOB_PERIOD, NULL, &found), 0);
    const size_t count = found.gl_pathc - 2; /* . and .. */
    globfree(&found);
    return count;
}

static mode_t mode_of(const char *path)
{
    struct stat status;
    assert_int_equal(lstat(path, &status), 0);
    return status.st_mode;
}

TEST(the_older_file_stays_until_the_newer_is_published)
{
    write_literal("out", "older");
    struct output_file *output = start_writing("out");
    fflush(output_file_stream(output));
    assert_copy_equal(content(output_file_temporary_path(output)), "newer");
    assert_copy_equal(content("out"), "older");
    struct error error;
    assert_true(output_file_publish(output, OUTPUT_REPLACE, &error));
    assert_copy_equal(content("out"), "newer");
    assert_int_equal(files_here(), 1);
}

TEST(a_discarded_file_leaves_nothing)
{
    output_file_discard(start_writing("out"));
    output_file_discard(NULL);
    assert_int_equal(files_here(), 0);
}

TEST(of_two_writers_that_never_replace_the_second_fails)
{
    struct output_file *first = start_writing("out");
    struct output_file *second = start_writing("out");
    fputs(" still", output_file_stream(second));
    struct error error;
    assert_true(output_file_publish(first, OUTPUT_NEVER_REPLACE, &error));
    assert_false(output_file_publish(second, OUTPUT_NEVER_REPLACE, &error));
    assert_string_equal(error.text, "out: cannot write it: File exists");
    assert_copy_equal(content("out"), "newer");
    assert_int_equal(files_here(), 1);
}

TEST(the_older_file_survives_a_lack_of_room)
{
    write_literal("out", "older");
    struct output_file *output = start_writing("out");
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){2, usual.rlim_max}), 0);
    struct error error;
    const bool published = output_file_publish(output, OUTPUT_REPLACE, &error);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_false(published);
    assert_contains(error.text, "out: cannot write it: File too large; free some space");
    assert_copy_equal(content("out"), "older");
    assert_int_equal(files_here(), 1);
}

TEST(permissions_follow_the_umask_or_the_older_file)
{
    const mode_t usual = umask(027);
    replace("out");
    umask(usual);
    assert_int_equal(mode_of("out") & 0777, 0640);
    assert_int_equal(chmod("out", 0604), 0);
    replace("out");
    assert_int_equal(mode_of("out") & 0777, 0604);
}

TEST(a_symbolic_link_stays_and_its_target_is_replaced)
{
    write_literal("target", "older");
    assert_int_equal(symlink("target", "link"), 0);
    replace("link");
    assert_true(S_ISLNK(mode_of("link")));
    assert_copy_equal(content("target"), "newer");
}

TEST(a_path_that_cannot_be_a_file_is_refused_at_once)
{
    struct error error;
    assert_null(output_file_open("absent/out", &error));
    assert_contains(error.text, "create its folder first");
    assert_int_equal(mkfifo("pipe", 0600), 0);
    assert_null(output_file_open("pipe", &error));
    assert_contains(error.text, "not an ordinary file");
    assert_int_equal(files_here(), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_empty_folder(the_older_file_stays_until_the_newer_is_published),
        test_in_empty_folder(a_discarded_file_leaves_nothing),
        test_in_empty_folder(of_two_writers_that_never_replace_the_second_fails),
        test_in_empty_folder(the_older_file_survives_a_lack_of_room),
        test_in_empty_folder(permissions_follow_the_umask_or_the_older_file),
        test_in_empty_folder(a_symbolic_link_stays_and_its_target_is_replaced),
        test_in_empty_folder(a_path_that_cannot_be_a_file_is_refused_at_once),
    };
    return cmocka_run_group_tests_name("output_file", tests, NULL, NULL);
}
