#include "pa-report/read/run_folder/stored_table.h"

#include <glib.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "core/util/memory.h"
#include "pa-report/read/count_limits.h"
#include "pa-report/read/encoding.h"
#include "pa-report/read/links.h"

static bool read_heading(const struct stored_table *table, const struct csv_record *heading,
                         struct error *error)
{
    if (!limit_holds(LIMIT_EVENTS, heading->field_count, heading->path, heading->line, error))
        return false;
    struct names titles = {0};
    const char *twin = NULL;
    for (size_t i = 0; !twin && i < heading->field_count; i++) {
        const uint32_t known = titles.count;
        char *title = g_ascii_strdown(heading->fields[i], -1);
        twin = *title && names_add(&titles, title) < known ? heading->fields[i] : NULL;
        g_free(title);
    }
    names_free(&titles);
    if (twin)
        return CSV_FAIL(heading, error, "two columns are named '%s'; keep one", twin);
    return fields_find(heading, table->headings, table->required_headings, table->places, error) &&
           (!table->read_heading || table->read_heading(table->context, heading));
}

static bool read_records(const struct stored_table *table, struct csv_reader *reader,
                         struct error *error)
{
    struct csv_record last = {.path = table->path, .line = 1};
    struct csv_record record;
    size_t field_count = 0;
    uint64_t rows = 0;
    enum csv_step step;
    while ((step = csv_reader_next(reader, &record, error)) == CSV_RECORD) {
        last.line = record.line;
        if (field_count && rows == table->expected_rows &&
            same_text_any_case(record.fields[0], "Total"))
            continue; /* a spreadsheet's, under the last row */
        if (field_count) {
            const bool is_suspect =
                record.field_count > field_count || record.written_count < field_count;
            if ((is_suspect && !field_check_count(&record, field_count, error)) ||
                !table->read_row(table->context, &record))
                return false;
            rows +=
                1 +
                (table->skim_rows ? csv_reader_skim(reader, table->skim_rows, table->context) : 0);
        } else if (field_find(&record, table->headings[0]) != NO_FIELD) {
            field_count = record.field_count;
            if (!read_heading(table, &record, error))
                return false;
        }
    }
    if (step == CSV_FAILED)
        return false;
    if (!field_count)
        return CSV_FAIL(&last, error,
                        "the file is empty or has no heading with '%s'; copy it again",
                        table->headings[0]);
    if (rows != table->expected_rows)
        return CSV_FAIL(&last, error,
                        "the file has %" PRIu64 " rows and its info file says %" PRIu64
                        "; it looks %s, so copy it again",
                        rows, table->expected_rows,
                        rows < table->expected_rows ? "cut short" : "edited");
    return true;
}

/* Into the run's buffer, since a large job has thousands of large files. */
static bool read_file(const char *path, struct run *run, struct error *error)
{
    struct stat status;
    struct byte_stream stream;
    const bool is_plain = lstat(path, &status) == 0 && S_ISREG(status.st_mode);
    AUTO_FREE char *stored = is_plain ? copy_text(path) : path_as_stored(path);
    bool sound = is_plain || (stat(stored, &status) == 0 && S_ISREG(status.st_mode))
                     ? (is_plain || implied_file_check(stored, error)) &&
                           byte_stream_open(&stream, stored, error)
                     : FAIL(error, "%s: the file is missing; copy the whole run folder", path);
    if (sound) {
        sound = text_stream_refill(&stream, &run->buffer, error) == TEXT_FILE_OK;
        byte_stream_close(&stream);
    }
    return sound;
}

bool stored_table_read(const struct stored_table *table, struct run *run, struct error *error)
{
    if (!read_file(table->path, run, error))
        return false;
    const uint32_t known_names = run->code.texts.count;
    struct csv_reader *reader = csv_reader_open(table->path, run->buffer.data);
    const bool sound = read_records(table, reader, error);
    csv_reader_close(reader);
    if (sound && table->has_only_code && run->code.texts.count == known_names)
        return true;
    /* pa-collect writes UTF-8, and a name that changed would no longer match across files. */
    const size_t line = text_line_not_utf8(run->buffer.data);
    return line ? FAIL(error, "%s:%zu: the text is no longer UTF-8; " ENCODING_ADVICE, table->path,
                       line)
                : sound;
}
