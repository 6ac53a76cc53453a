#include "pa-report/cli/outputs.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/util/output_file.h"
#include "core/util/text.h"
#include "pa-report/cli/status_line.h"
#include "pa-report/document/compose/compose.h"
#include "pa-report/read/inputs.h"
#include "pa-report/write/html/html.h"
#include "pa-report/write/pdf/pdf.h"
#include "pa-report/write/plot/picture.h"
#include "pa-report/write/terminal/terminal.h"
#include "pa-report/write/xlsx/xlsx.h"

const char *const output_endings[] = {".txt", ".csv", ".json", ".folded", ".xlsx",
                                      ".png", ".svg", ".pdf",  ".html",   NULL};
const char *const stream_format_names[] = {"text", "csv", "json", "folded", NULL};

static const struct budget *const BUDGETS[] = {
    [FORMAT_TEXT] = &TERMINAL_BUDGET,     [FORMAT_XLSX] = &XLSX_BUDGET,
    [FORMAT_PNG] = &PICTURE_BUDGET,       [FORMAT_SVG] = &PICTURE_BUDGET,
    [FORMAT_PDF] = &PDF_BUDGET,           [FORMAT_HTML] = &HTML_BUDGET,
    [FORMAT_CHART_LIST] = &PICTURE_BUDGET};

/* For an output that has room for only one. */
static enum sheet_kind wanted_sheet(const struct output *output)
{
    if (!BUDGETS[output->format]->has_one_sheet)
        return SHEET_SUMMARY;
    return output->table == TABLE_HOT_SPOTS ? SHEET_HOT_SPOTS
           : output->table == TABLE_WAITS   ? SHEET_WAITS
           : output->table == TABLE_LOOPS   ? SHEET_LOOPS
           : output->table == TABLE_ARRAYS  ? SHEET_ARRAYS
           : output->table >= TABLE_STACKS  ? SHEET_CALLERS
                                            : SHEET_SUMMARY;
}

static bool write_picture(const struct document *document, const struct output *output,
                          FILE *stream, struct error *error)
{
    const struct chart *chart = document_find_chart(document, output->chart, error);
    return chart &&
           picture_write(chart, document->title,
                         output->format == FORMAT_PNG ? PICTURE_PNG : PICTURE_SVG, stream, error);
}

static bool write_document(const struct report_set *set, const struct output *output, FILE *stream,
                           const char *stream_path, struct error *error)
{
    AUTO(document_free) struct document document = {0};
    compose_document(&document, set, BUDGETS[output->format], wanted_sheet(output));
    bool written = true;
    if (!document.sheet_count)
        written = FAIL(error, "the template has no sheet of kind '%s'; add one",
                       sheet_kind_names[wanted_sheet(output)]);
    else if (output->format == FORMAT_XLSX)
        written = xlsx_write(&document, stream_path, error);
    else if (output->format == FORMAT_TEXT)
        terminal_write(&document, stream);
    else if (output->format == FORMAT_PDF)
        written = pdf_write(&document, stream, error);
    else if (output->format == FORMAT_HTML)
        written = html_write(&document, stream, error);
    else if (output->format == FORMAT_CHART_LIST)
        picture_list_charts(&document, stream);
    else
        written = write_picture(&document, output, stream, error);
    return written;
}

/* The error has no path. */
static bool write_stream(const struct report_set *set, const struct output *output, FILE *stream,
                         const char *stream_path, struct error *error)
{
    if (output->format == FORMAT_JSON)
        json_write(set, stream);
    else if (output->format == FORMAT_FOLDED)
        folded_write(set->items, stream);
    else if (!(output->format == FORMAT_CSV
                   ? csv_write_table(set, output->table, stream, error)
                   : write_document(set, output, stream, stream_path, error)))
        return false;
    if (fflush(stream) != 0 || ferror(stream))
        return FAIL(error, "%s; free some space or write elsewhere", strerror(errno));
    return true;
}

/* Judged by its start, since the readers would search all of a large job's values for counts. */
static bool is_earlier_output(const char *path)
{
    char start[128] = "";
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rbe") : NULL;
    if (!file)
        return false;
    const bool is_read = fread(start, 1, sizeof start - 1, file) > 0;
    fclose(file);
    return is_read &&
           starts_with_any(start,
                           WORDS("run,region,process,thread,interval,metric,value,unit,basis,flag",
                                 "{\"format\": \"cyclebook-report\""));
}

static bool stage(const struct report_set *set, const struct output *output,
                  struct output_file **file, struct error *error)
{
    if (!is_earlier_output(output->path) && inputs_is_counter_file(output->path))
        return FAIL(error, "%s: it holds counts, and would be lost; choose another name",
                    output->path);
    *file = output_file_open(output->path, error);
    if (!*file)
        return false;
    return write_stream(set, output, output_file_stream(*file), output_file_temporary_path(*file),
                        error) ||
           FAIL(error, "%s: cannot write it: %s", output->path, error->text);
}

static bool write_files(const struct report_set *set, const struct output *outputs, size_t count,
                        struct error *error)
{
    AUTO_FREE struct output_file **files = allocate(count, sizeof(struct output_file *));
    bool sound = true;
    for (size_t i = 0; sound && i < count; i++)
        sound = !outputs[i].path || stage(set, &outputs[i], &files[i], error);
    for (size_t i = 0; sound && i < count; i++)
        sound = !files[i] || output_file_sync(files[i], error);
    for (size_t i = 0; i < count; i++) {
        if (sound && files[i])
            sound = output_file_publish(
                files[i], outputs[i].must_be_new ? OUTPUT_NEVER_REPLACE : OUTPUT_REPLACE, error);
        else
            output_file_discard(files[i]);
    }
    return sound;
}

bool outputs_write(const struct report_set *set, const struct output *outputs, size_t count,
                   struct error *error)
{
    signal(SIGXFSZ, SIG_IGN); /* a size limit then fails the write, like a full disk */
    status_line_say("writing");
    if (!write_files(set, outputs, count, error))
        return false;
    struct stat status;
    if (fstat(STDOUT_FILENO, &status) != 0 || !S_ISREG(status.st_mode))
        status_line_end(); /* what follows may reach the same terminal */
    for (size_t i = 0; i < count; i++)
        if (!outputs[i].path && !write_stream(set, &outputs[i], stdout, NULL, error))
            return FAIL(error, "standard output: cannot write it: %s", error->text);
    return true;
}
