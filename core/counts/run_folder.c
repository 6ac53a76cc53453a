#include "core/counts/run_folder.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "core/counts/run_secrets.h"
#include "core/util/csv_reader.h"
#include "core/util/csv_text.h"
#include "core/util/memory.h"
#include "core/util/number.h"
#include "core/util/text.h"

const char *const thread_role_names[] = {"worker", "starter", "helper", NULL};

char *run_file_path(const char *folder, uint32_t pass, uint32_t rank, const char *suffix)
{
    return format_text("%s/pass%02" PRIu32 "-rank%" PRIu32 "%s", folder, pass, rank, suffix);
}

char *run_sibling_path(const char *info_path, const char *suffix)
{
    return format_text("%.*s%s", (int)(strlen(info_path) - strlen(RUN_INFO_SUFFIX)), info_path,
                       suffix);
}

static void put(struct run_info *info, const char *key, char *value, size_t line)
{
    const uint32_t old_count = info->keys.count;
    const uint32_t index = names_add(&info->keys, key);
    if (index == old_count) {
        info->values = make_room(info->values, old_count, sizeof *info->values);
        info->lines = make_room(info->lines, old_count, sizeof *info->lines);
    }
    free(info->values[index]);
    info->values[index] = run_secrets_hide_in_value(key, value);
    free(value);
    info->lines[index] = line;
}

void run_info_set(struct run_info *info, const char *key, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *value = format_text_list(format, arguments);
    va_end(arguments);
    /* As it will be read back, so that a stored value compares equal to a fresh one. */
    put(info, key, printable_copy(value), 0);
}

const char *run_info_get(const struct run_info *info, const char *key)
{
    const uint32_t index = names_find(&info->keys, key);
    return index == NO_INDEX ? "" : info->values[index];
}

void run_info_copy(struct run_info *info, const struct run_info *from)
{
    for (uint32_t i = 0; i < from->keys.count; i++)
        run_info_set(info, from->keys.items[i], "%s", from->values[i]);
}

void run_info_free(struct run_info *info)
{
    for (uint32_t i = 0; i < info->keys.count; i++)
        free(info->values[i]);
    free(info->values);
    free(info->lines);
    names_free(&info->keys);
    *info = (struct run_info){0};
}

void run_info_write(const struct run_info *info, uint64_t row_count, FILE *file)
{
    fprintf(file, "key,value\nformat,%s\nformat_version,%d\n", RUN_FORMAT_NAME, RUN_FORMAT_VERSION);
    for (uint32_t i = 0; i < info->keys.count; i++) {
        csv_write_text(file, info->keys.items[i]);
        fputc(',', file);
        csv_write_text(file, info->values[i]);
        fputc('\n', file);
    }
    fprintf(file, "rows,%" PRIu64 "\n", row_count);
}

bool run_info_recognise(const char *text)
{
    return strstr(text, RUN_FORMAT_NAME) && strstr(text, "format_version");
}

bool run_info_number(const char *path, const struct run_info *info, const char *key,
                     uint64_t *number, struct error *error)
{
    const uint32_t index = names_find(&info->keys, key);
    if (index == NO_INDEX)
        return FAIL(error,
                    "%s:%zu: the file ends without its '%s' row; it looks cut short, so "
                    "copy it again",
                    path, info->keys.count ? info->lines[info->keys.count - 1] : 1, key);
    const enum count_syntax syntax = parse_count(info->values[index], number);
    if (syntax != COUNT_OK)
        return FAIL(error, "%s:%zu: %s '%s' %s; restore the file that pa-collect wrote", path,
                    info->lines[index], key, info->values[index], count_syntax_problem(syntax));
    return true;
}

/* A spreadsheet may have moved the two columns, or put others before them. */
static void follow_heading(const struct csv_record *record, size_t places[2])
{
    size_t found[] = {SIZE_MAX, SIZE_MAX};
    for (size_t i = 0; i < record->field_count; i++) {
        const int which = word_index(record->fields[i], WORDS("key", "value"));
        if (which >= 0)
            found[which] = i;
    }
    if (found[0] != SIZE_MAX && found[1] != SIZE_MAX)
        memcpy(places, found, sizeof found);
}

static bool read_rows(struct csv_reader *reader, struct run_info *info, struct error *error)
{
    struct csv_record record;
    enum csv_step step;
    size_t places[] = {0, 1};
    while ((step = csv_reader_next(reader, &record, error)) == CSV_RECORD) {
        if (names_find(&info->keys, "format") == NO_INDEX)
            follow_heading(&record, places);
        const char *key = csv_unguarded(csv_field(&record, places[0]));
        const char *value = csv_unguarded(csv_field(&record, places[1]));
        if (names_find(&info->keys, key) != NO_INDEX && !same_text(run_info_get(info, key), value))
            return CSV_FAIL(&record, error, "'%s' is given twice, with different values; keep one",
                            key);
        put(info, key, printable_copy(value), record.line);
    }
    return step == CSV_END;
}

bool run_info_parse(const char *path, const char *text, struct run_info *info, struct error *error)
{
    struct csv_reader *reader = csv_reader_open(path, text);
    const bool parsed = read_rows(reader, info, error);
    csv_reader_close(reader);
    uint64_t version;
    uint64_t rows;
    if (!parsed || !run_info_number(path, info, "format_version", &version, error))
        return false;
    if (version != RUN_FORMAT_VERSION)
        return FAIL(error,
                    "%s:%zu: the run folder has format %" PRIu64 ", and this Cyclebook reads "
                    "format %d; use a newer Cyclebook",
                    path, info->lines[names_find(&info->keys, "format_version")], version,
                    RUN_FORMAT_VERSION);
    run_secrets_hide(info); /* older collectors stored them */
    return run_info_number(path, info, "rows", &rows, error);
}
