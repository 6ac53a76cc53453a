#include "pa-report/write/xlsx/zip_check.h"

#include <stdlib.h>

#include "core/util/memory.h"
#include "core/util/text.h"

/* Whether the current part unpacks, matches its checksum and closes the element that it opens. */
static bool is_whole(unzFile zip, void *unused)
{
    (void)unused;
    enum { EDGE = 200 };
    if (unzOpenCurrentFile(zip) != UNZ_OK)
        return false;
    char head[EDGE + 1] = "";
    char window[EDGE + (1 << 16) + 1]; /* the end of the last block, then this block */
    size_t kept = 0;
    for (int count; (count = unzReadCurrentFile(zip, window + kept, 1 << 16)) > 0;) {
        const size_t length = kept + (size_t)count;
        kept = length < EDGE ? length : EDGE;
        if (!head[0])
            memcpy(head, window, kept);
        memmove(window, window + length - kept, kept);
    }
    while (kept && window[kept - 1] == '\n')
        kept--;
    window[kept] = '\0';
    const char *declaration_end = strstr(head, "?>");
    const char *root = declaration_end ? strchr(declaration_end, '<') : NULL;
    char closing[EDGE + 3];
    return root && unzeof(zip) == 1 && unzCloseCurrentFile(zip) == UNZ_OK &&
           snprintf(closing, sizeof closing, "</%.*s>", (int)strcspn(root + 1, " >/"), root + 1) &&
           ends_with_any_case(window, closing);
}

static bool is_undated(unzFile zip, void *unused)
{
    (void)unused;
    enum { FIRST_DOS_DATE = 0x21 }; /* 1980-01-01 */
    unz_file_info64 info;
    return unzGetCurrentFileInfo64(zip, &info, NULL, 0, NULL, 0, NULL, 0) == UNZ_OK &&
           info.dosDate >> 16 == FIRST_DOS_DATE;
}

bool zip_every_part(const char *path, bool (*visit)(unzFile zip, void *context), void *context)
{
    unzFile zip = unzOpen64(path);
    int status = unzGoToFirstFile(zip);
    while (status == UNZ_OK && visit(zip, context))
        status = unzGoToNextFile(zip);
    unzClose(zip);
    return status == UNZ_END_OF_LIST_OF_FILE;
}

/* minizip forgives a file that lacks the last bytes of its last record. */
static bool has_end_record(const char *path)
{
    enum { END_RECORD_SIZE = 22 };
    char mark[5] = "";
    FILE *file = fopen(path, "rbe");
    if (!file)
        return false;
    const bool is_read = fseek(file, -END_RECORD_SIZE, SEEK_END) == 0 && fread(mark, 4, 1, file);
    fclose(file);
    return is_read && same_text(mark, "PK\5\6");
}

bool zip_is_whole(const char *path)
{
    return has_end_record(path) && zip_every_part(path, is_whole, NULL);
}

bool zip_is_undated(const char *path)
{
    return zip_every_part(path, is_undated, NULL);
}

char *zip_part_start(const char *path, const char *name)
{
    unzFile zip = unzOpen64(path);
    char *text = allocate(ZIP_PART_START + 1, 1);
    if (unzLocateFile(zip, name, 1) == UNZ_OK && unzOpenCurrentFile(zip) == UNZ_OK)
        unzReadCurrentFile(zip, text, ZIP_PART_START);
    unzClose(zip);
    return text;
}
