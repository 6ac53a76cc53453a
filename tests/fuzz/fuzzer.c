/* A libFuzzer target for each parser. $FUZZ_TARGET picks one; it writes in the current folder. */
#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/model/formula.h"
#include "core/util/csv_reader.h"
#include "core/util/number.h"
#include "core/util/text.h"
#include "core/util/text_file.h"
#include "pa-report/cli/reports.h"
#include "pa-report/read/encoding.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define INPUT "input"
#define FOLDER "folder"
/* The run that a model, thresholds or a template is tried on. */
#define COUNTS "../../counts"

/* A whole report costs hundreds of parses, so only some inputs get one, unless $FUZZ_REPORT_ALL. */
enum { ONE_REPORT_IN = 256 };

static void save(const char *path, const char *bytes, size_t size)
{
    unlink(path); /* ext4 writes a file that was truncated to the disk at once */
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        abort();
}

static bool gets_report(const char *bytes, size_t size)
{
    return getenv("FUZZ_REPORT_ALL") ||
           (hash_bytes(HASH_START, bytes, size) >> 32) % ONE_REPORT_IN == 0;
}

/* As main() does, up to the end of reading unless `is_whole`. */
static void report(bool is_whole, const char *option, const char *input)
{
    const char *arguments[] = {"pa-report", "-o", "out.json", "-o", "out.txt", option, input};
    struct options options = {0};
    struct runs runs = {0};
    struct reports reports = {0};
    struct error error;
    optind = 0;
    if (options_parse(&options, COUNT_OF(arguments), (char **)arguments, &error) != OPTIONS_RUN)
        abort();
    if (runs_read(&runs, options.inputs, options.input_count, &options.runs, &options.reading,
                  &error) &&
        is_whole && reports_make(&reports, &runs, &options, &error) == ANALYSIS_DONE)
        outputs_write(&reports.set, options.outputs, options.output_count, &error);
    reports_free(&reports);
    runs_free(&runs);
    options_free(&options);
}

/* The readers are known by content, so their targets differ only in their samples. */
static void fuzz_reader(const char *bytes, size_t size)
{
    save(INPUT, bytes, size);
    report(gets_report(bytes, size), "--", INPUT);
}

static void empty_folder(void)
{
    mkdir(FOLDER, 0777);
    DIR *folder = must_exist(opendir(FOLDER));
    for (const struct dirent *entry; (entry = readdir(folder));)
        unlinkat(dirfd(folder), entry->d_name, 0);
    closedir(folder);
}

/* Each file is a form feed, its name, a newline and its content. */
static void fuzz_folder(const char *bytes, size_t size)
{
    empty_folder();
    for (const char *at = bytes; (at = strchr(at, '\f'));) {
        const size_t name_length = strspn(++at, "abcdefghijklmnopqrstuvwxyz0123456789-.");
        if (name_length > 64 || *at == '.' || !name_length || at[name_length] != '\n')
            continue;
        char *path = format_text(FOLDER "/%.*s", (int)name_length, at);
        at += name_length + 1;
        save(path, at, strcspn(at, "\f"));
        free(path);
    }
    report(gets_report(bytes, size), "--", FOLDER);
}

static void fuzz_text(const char *bytes, size_t size)
{
    struct error error;
    char *text = NULL;
    save(INPUT, bytes, size);
    if (encoding_set_other("cp932", &error) &&
        text_file_read(INPUT, &text, &error) == TEXT_FILE_OK &&
        (text_line_not_utf8(text) || strchr(text, '\r')))
        abort();
    free(text);
}

static void fuzz_csv(const char *bytes, size_t size)
{
    (void)size;
    struct csv_reader *reader = csv_reader_open(INPUT, bytes);
    struct csv_record record;
    struct error error;
    while (csv_reader_next(reader, &record, &error) == CSV_RECORD) {
        for (size_t i = 0; i < record.field_count; i++) {
            uint64_t count;
            double real;
            parse_count(record.fields[i], &count);
            parse_unsigned(record.fields[i], &count);
            parse_saved_real(record.fields[i], &real);
            char *printable = printable_copy(record.fields[i]);
            free(shortened_copy(printable, 8));
            free(printable);
        }
    }
    csv_reader_close(reader);
}

static void fuzz_yaml(const char *bytes, size_t size)
{
    (void)size;
    struct arena arena = {0};
    struct error error;
    const struct node *root = yaml_tree_parse(&arena, INPUT, bytes, false, &error);
    if (root)
        node_merge(&arena, root, root);
    arena_free(&arena);
}

static void fuzz_formula(const char *bytes, size_t size)
{
    (void)size;
    struct arena arena = {0};
    struct error error;
    const struct node scalar = {
        .kind = NODE_SCALAR, .text = bytes, .source = bytes, .path = INPUT, .line = 1, .column = 1};
    formula_parse(&arena, &scalar, &error);
    arena_free(&arena);
}

/* A file of settings may name others, and those would be this machine's. */
static void fuzz_settings(const char *option, const char *bytes, size_t size)
{
    struct arena arena = {0};
    struct error error;
    const struct node *root = yaml_tree_parse(&arena, INPUT, bytes, false, &error);
    bool is_worth_it = root != NULL;
    for (const char *const *key = WORDS("extends", "thresholds", "template"); *key; key++)
        is_worth_it =
            is_worth_it && !(node_get(root, *key) && strchr(node_get(root, *key)->text, '/'));
    arena_free(&arena);
    if (!is_worth_it)
        return;
    save(INPUT, bytes, size);
    report(true, option, COUNTS);
}

static void fuzz_model(const char *bytes, size_t size)
{
    fuzz_settings("--model=" INPUT, bytes, size);
}

static void fuzz_thresholds(const char *bytes, size_t size)
{
    fuzz_settings("--thresholds=" INPUT, bytes, size);
}

static void fuzz_template(const char *bytes, size_t size)
{
    fuzz_settings("--template=" INPUT, bytes, size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct {
        const char *name;
        void (*fuzz)(const char *bytes, size_t size); /* a NUL follows the bytes */
    } targets[] = {{"run-folder", fuzz_folder},
                   {"text", fuzz_text},
                   {"csv", fuzz_csv},
                   {"yaml", fuzz_yaml},
                   {"formula", fuzz_formula},
                   {"model", fuzz_model},
                   {"thresholds", fuzz_thresholds},
                   {"template", fuzz_template}};
    const char *name = getenv("FUZZ_TARGET");
    void (*fuzz)(const char *, size_t) = fuzz_reader;
    for (size_t i = 0; name && i < COUNT_OF(targets); i++)
        if (same_text(name, targets[i].name))
            fuzz = targets[i].fuzz;
    text_file_use_finder(encoding_find);
    char *bytes = memcpy(allocate(size + 1, 1), data, size);
    fuzz(bytes, size);
    free(bytes);
    return 0;
}
