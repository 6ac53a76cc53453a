#include "pa-collect/code/source_table.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "core/util/csv_text.h"
#include "core/util/memory.h"
#include "core/util/text.h"
#include "core/util/text_file.h"

enum {
    CONTEXT_LINES = 4,
    TAB_WIDTH = 8,
    LONGEST_LINE_BYTES = 240,
    LARGEST_FILE_BYTES = 64 << 20,
    FILES_NAMED = 3,
};

static int compare_lines(const void *left, const void *right)
{
    const struct wanted_line *a = left;
    const struct wanted_line *b = right;
    const int order = strcmp(a->file, b->file);
    return order ? order : COMPARE(a->line, b->line);
}

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

static void write_row(FILE *table, const char *file, uint32_t number, const char *line)
{
    struct text shown = {0};
    for (; *line && *line != '\n'; line++) {
        if (shown.length >= LONGEST_LINE_BYTES && !continues_character(*line)) {
            text_add(&shown, "...");
            break;
        }
        if (*line == '\t')
            text_add(&shown, "%*s", (int)(TAB_WIDTH - shown.length % TAB_WIDTH), "");
        else
            text_add_bytes(&shown, line, 1);
    }
    csv_write_text(table, file);
    fprintf(table, ",%" PRIu32 ",", number);
    csv_write_text(table, shown.data ? shown.data : "");
    fputc('\n', table);
    free(shown.data);
}

static uint64_t write_file(const char *path, const struct wanted_line *lines, size_t count,
                           FILE *table)
{
    char *text;
    struct error ignored;
    if (text_file_read(path, &text, &ignored) != TEXT_FILE_OK)
        return 0;
    uint64_t rows = 0;
    size_t next = 0;
    const char *line = text;
    for (uint32_t number = 1; *line; number++) {
        while (next < count && (uint64_t)lines[next].line + CONTEXT_LINES < number)
            next++;
        if (next < count && number + CONTEXT_LINES >= lines[next].line) {
            write_row(table, lines->file, number, line);
            rows++;
        }
        line = strchrnul(line, '\n');
        line += *line == '\n';
    }
    free(text);
    return rows;
}

/* NULL if no move covers it. The caller frees it. */
static char *moved_path(const struct names *moves, const char *file)
{
    for (uint32_t i = 0; moves && i < moves->count; i++) {
        const char *move = moves->items[i];
        const char *target = strchr(move, '=') + 1;
        size_t length = (size_t)(target - 1 - move);
        length -= move[length - 1] == '/';
        if (strncmp(file, move, length) == 0 && file[length] == '/')
            return format_text("%s%s", target, file + length);
        if (file[0] != '/' && length == 1 && move[0] == '.')
            return format_text("%s/%s", target, file);
    }
    return NULL;
}

static bool is_source_file(const char *path, struct stat *status)
{
    return stat(path, status) == 0 && S_ISREG(status->st_mode) && status->st_size > 0 &&
           status->st_size <= LARGEST_FILE_BYTES;
}

static bool is_newer_than_code(const struct stat *status, const struct wanted_line *lines,
                               size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (status->st_mtime > code_object_written(lines[i].object))
            return true;
    return false;
}

uint64_t source_table_write(struct wanted_line *lines, size_t count, const struct names *moves,
                            FILE *table, struct warnings *warnings)
{
    fputs("file,line,text\n", table);
    if (count > 0)
        qsort(lines, count, sizeof *lines, compare_lines);
    uint64_t rows = 0;
    struct text stale = {0};
    size_t stale_count = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && same_text(lines[end].file, lines[first].file))
            end++;
        struct stat status;
        /* A copy is always newer than the program, so it is taken on the user's word. */
        char *moved = moved_path(moves, lines[first].file);
        const bool is_moved = moved && is_source_file(moved, &status);
        rows += is_moved ? write_file(moved, lines + first, end - first, table) : 0;
        free(moved);
        /* A relative name is relative to where the program was compiled, which is not known. */
        if (is_moved || lines[first].file[0] != '/' || !is_source_file(lines[first].file, &status))
            continue;
        if (!is_newer_than_code(&status, lines + first, end - first))
            rows += write_file(lines[first].file, lines + first, end - first, table);
        else if (stale_count++ <= FILES_NAMED)
            text_add_item(&stale, ", ", stale_count > FILES_NAMED ? "..." : lines[first].file);
    }
    if (stale_count > 0)
        warnings_add(warnings,
                     "source text that is newer than its program is left out, since its lines may "
                     "have moved (%s); build again to get it",
                     stale.data);
    free(stale.data);
    return rows;
}
