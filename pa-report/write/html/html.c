/* The page is the document as data, and the style and scripts of web/, which show it. */
#include "pa-report/write/html/html.h"

#include "core/util/builtin_files.h"
#include "core/util/text.h"

#define WEB_FOLDER "pa-report/write/html/web"

const struct budget HTML_BUDGET = {.room = &FULL_ROOM,
                                   .has_flame_graphs = true,
                                   .has_region_picker = true,
                                   .has_hints = true,
                                   .is_read_only = true,
                                   .has_place_details = true};

static void write_escaped(FILE *file, const char *text)
{
    AUTO_FREE char *printable = printable_copy(text);
    for (const char *at = printable; *at; at++) {
        if (*at == '<' || *at == '>' || *at == '&')
            fprintf(file, "&#%d;", *at);
        else
            fputc(*at, file);
    }
}

static void write_files(FILE *file, const char *ending)
{
    for (const struct builtin_file *builtin = builtin_files; builtin->folder; builtin++)
        if (same_text(builtin->folder, WEB_FOLDER) && ends_with_any_case(builtin->name, ending))
            fputs(builtin->text, file);
}

/* For a preview that runs no script, as in a mail program. */
static void write_words(FILE *file, const struct sheet *sheet)
{
    fputs("<noscript><h1>", file);
    write_escaped(file, sheet->title);
    fputs("</h1>\n", file);
    for (size_t i = 0; i < sheet->block_count; i++) {
        const char *region = sheet->blocks[i].region;
        if (region && sheet->blocks->region && region != sheet->blocks->region)
            break;
        if (!sheet->blocks[i].text || sheet->blocks[i].kind == BLOCK_HEADING)
            continue;
        fputs("<p>", file);
        write_escaped(file, sheet->blocks[i].text);
        fputs("</p>\n", file);
    }
    fputs("<p>The charts and tables need JavaScript. Open this file in a browser.</p></noscript>\n",
          file);
}

bool html_write(const struct document *document, FILE *file, struct error *error)
{
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
          "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
          "img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
          "<meta name=\"generator\" content=\"Cyclebook\">\n"
          "<link rel=\"icon\" href=\"data:,\">\n<title>",
          file);
    write_escaped(file, document->title);
    fputs("</title>\n<style>\n", file);
    write_files(file, ".css");
    fputs("</style>\n</head>\n<body>\n", file);
    write_words(file, document->sheets);
    fputs("<script type=\"application/json\" id=\"report\">", file);
    if (!html_write_data(document, file, error))
        return false;
    fputs("</script>\n<script>\n", file);
    write_files(file, ".js");
    fputs("</script>\n</body>\n</html>\n", file);
    return true;
}
