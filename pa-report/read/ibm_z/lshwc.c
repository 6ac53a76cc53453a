#include "pa-report/read/ibm_z/lshwc.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/util/number.h"
#include "core/util/text.h"
#include "pa-report/read/reader.h"

struct lshwc_row *lshwc_add_row(struct lshwc_file *file, size_t line)
{
    struct lshwc_row *row = APPEND(file->rows, file->row_count);
    *row = (struct lshwc_row){.line = line, .first_count = file->count_count};
    return row;
}

void lshwc_add_count(struct lshwc_file *file, uint32_t number, uint64_t value)
{
    *APPEND(file->counts, file->count_count) = (struct lshwc_count){value, number};
    file->rows[file->row_count - 1].count_count++;
}

bool lshwc_read_label(struct lshwc_file *file, struct lshwc_row *row, const char *text)
{
    const int sum = word_index(text, WORDS("Total", "Delta"));
    uint64_t cpu = CPUMF_ALL_CPUS;
    if (sum < 0 &&
        (!parse_unsigned(text + (strncasecmp(text, "CPU", 3) ? 0 : 3), &cpu) || cpu > UINT16_MAX))
        return FAIL(file->error,
                    "%s:%zu: '%.40s' is not a CPU, Total or Delta; restore the original file",
                    file->path, row->line, text);
    row->label = sum < 0 ? LSHWC_CPU : sum == 0 ? LSHWC_TOTAL : LSHWC_DELTA;
    row->cpu = (uint32_t)cpu;
    return true;
}

bool lshwc_read_number(struct lshwc_file *file, size_t line, const char *text, uint64_t *number)
{
    if (!file->is_hexadecimal && parse_plain_count(text, number))
        return true;
    const size_t digits = strspn(text, "0123456789abcdefABCDEF");
    const bool is_bare = digits && digits <= 16 && !text[digits];
    const bool has_letters = is_bare && text[strspn(text, "0123456789")];
    file->long_count += digits >= 4;
    file->lettered_count += has_letters;
    if (is_bare && file->is_hexadecimal) {
        *number = strtoull(text, NULL, 16);
        return true;
    }
    if (!has_letters && parse_unsigned(text, number))
        return true;
    const enum count_syntax syntax =
        has_letters ? COUNT_NOT_A_NUMBER
                    : parse_marked_count(text + (*text == '-'), file->point, number);
    if (syntax == COUNT_ROUNDED)
        return FAIL(file->error,
                    "%s:%zu: a spreadsheet rounded the count '%.40s', so differences between "
                    "readings would be wrong; use the original file",
                    file->path, line, text);
    if (syntax != COUNT_OK)
        return FAIL(file->error, "%s:%zu: the count '%.40s' %s; %s", file->path, line, text,
                    count_syntax_problem(syntax),
                    has_letters ? "if it is from lshwc -x, give --hex"
                                : "restore the original file");
    *number = *text == '-' ? -*number : *number;
    return true;
}

static bool parse(struct lshwc_file *file, const char *text)
{
    return lshwc_json_recognise(text)    ? lshwc_json_parse(file, text)
           : lshwc_pairs_recognise(text) ? lshwc_pairs_parse(file, text)
                                         : lshwc_csv_parse(file, text);
}

static void free_rows(struct lshwc_file *file)
{
    free(file->rows);
    free(file->counts);
}

/* lshwc -x does not mark its hexadecimal. Most long numbers in it have a letter, and a slip in a
 * decimal file gives only one. If it is not that, the first error stands. */
static bool parse_as_hexadecimal(struct lshwc_file *file, const char *text)
{
    struct error ignored;
    struct lshwc_file again = {.path = file->path,
                               .run = file->run,
                               .cpumf = file->cpumf,
                               .error = &ignored,
                               .is_hexadecimal = true};
    const bool fits = parse(&again, text) && again.lettered_count >= 4 &&
                      2 * again.lettered_count >= again.long_count;
    again.error = file->error;
    free_rows(file);
    *file = again;
    if (fits)
        run_note(file->run, NOTE_REMARK, "%s is read as hexadecimal, as lshwc -x writes it",
                 file->path);
    return fits;
}

static bool recognise(const char *text)
{
    return lshwc_csv_recognise(text) || lshwc_json_recognise(text) || lshwc_pairs_recognise(text);
}

static bool read_lshwc(const char *path, const char *text, struct run *run, struct error *error)
{
    struct lshwc_file file = {.path = path,
                              .run = run,
                              .cpumf = cpumf_of(run, path, "lshwc"),
                              .error = error,
                              .is_hexadecimal = run->options.is_hexadecimal};
    bool sound = parse(&file, text) ||
                 (file.lettered_count && !file.is_hexadecimal && parse_as_hexadecimal(&file, text));
    if (sound && !file.count_count)
        sound = FAIL(error, "%s:1: lshwc wrote no counts into it; run it again", path);
    sound = sound && lshwc_add_readings(&file);
    free_rows(&file);
    return sound;
}

const struct reader lshwc_reader = {
    .recognise = recognise, .read = read_lshwc, .finish = cpumf_finish};
