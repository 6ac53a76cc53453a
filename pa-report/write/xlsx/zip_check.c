#include "pa-report/write/xlsx/zip_check.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

#include "core/util/memory.h"
#include "core/util/text.h"

/* Records and offsets of the zip format, from PKWARE's APPNOTE 4.3. */
enum { END_SIZE = 22, END_ENTRIES = 10, END_DIRECTORY = 16 };
enum { ENTRY_SIZE = 46, ENTRY_DATE = 14, ENTRY_CRC = 16, ENTRY_LENGTHS = 28, ENTRY_OFFSET = 42 };
enum { LOCAL_SIZE = 30, LOCAL_LENGTHS = 26 };
enum { FIRST_DOS_DATE = 0x21 }; /* 1980-01-01 */
enum { EDGE = 200 };

struct part {
    const unsigned char *entry; /* in the zip's directory */
    const unsigned char *packed;
    size_t available;
};

static size_t little_endian(const unsigned char *bytes, size_t width)
{
    size_t value = 0;
    while (width--)
        value = value << 8 | bytes[width];
    return value;
}

static bool closes_its_root(const char *head, const char *tail)
{
    const char *declaration_end = strstr(head, "?>");
    const char *root = declaration_end ? strchr(declaration_end, '<') : NULL;
    if (!root)
        return false;
    char *closing = format_text("</%.*s>", (int)strcspn(root + 1, " >/"), root + 1);
    const bool closed = ends_with_any_case(tail, closing);
    free(closing);
    return closed;
}

static bool part_is_whole(const struct part *part, void *context)
{
    (void)context;
    const size_t expected_crc = little_endian(part->entry + ENTRY_CRC, 4);
    z_stream stream = {.next_in = part->packed, .avail_in = (uInt)part->available};
    if (inflateInit2(&stream, -MAX_WBITS) != Z_OK)
        return false;
    char head[EDGE + 1] = "";
    char window[EDGE + (1 << 16) + 1]; /* the end of the last block, then this block */
    size_t kept = 0;
    uLong crc = 0;
    int status = Z_OK;
    while (status == Z_OK) {
        stream.next_out = (Bytef *)window + kept;
        stream.avail_out = 1 << 16;
        status = inflate(&stream, Z_NO_FLUSH);
        const size_t length = (size_t)((char *)stream.next_out - window);
        crc = crc32(crc, (const Bytef *)window + kept, (uInt)(length - kept));
        if (!head[0])
            memcpy(head, window, length < EDGE ? length : EDGE);
        kept = length < EDGE ? length : EDGE;
        memmove(window, window + length - kept, kept);
    }
    inflateEnd(&stream);
    while (kept && window[kept - 1] == '\n')
        kept--;
    window[kept] = '\0';
    return status == Z_STREAM_END && crc == expected_crc && closes_its_root(head, window);
}

/* False if the zip is damaged, or as soon as `visit` gives false. */
static bool visit_parts(const unsigned char *zip, size_t size,
                        bool (*visit)(const struct part *part, void *context), void *context)
{
    if (size < END_SIZE + ENTRY_SIZE || memcmp(zip + size - END_SIZE, "PK\5\6", 4) != 0)
        return false;
    size_t entry = little_endian(zip + size - END_SIZE + END_DIRECTORY, 4);
    for (size_t left = little_endian(zip + size - END_SIZE + END_ENTRIES, 2); left; left--) {
        if (entry > size - ENTRY_SIZE || memcmp(zip + entry, "PK\1\2", 4) != 0)
            return false;
        const size_t local = little_endian(zip + entry + ENTRY_OFFSET, 4);
        if (local > size - LOCAL_SIZE)
            return false;
        const size_t data = local + LOCAL_SIZE + little_endian(zip + local + LOCAL_LENGTHS, 2) +
                            little_endian(zip + local + LOCAL_LENGTHS + 2, 2);
        const unsigned char *lengths = zip + entry + ENTRY_LENGTHS;
        if (data > size || entry + ENTRY_SIZE + little_endian(lengths, 2) > size ||
            !visit(&(struct part){zip + entry, zip + data, size - data}, context))
            return false;
        entry += ENTRY_SIZE + little_endian(lengths, 2) + little_endian(lengths + 2, 2) +
                 little_endian(lengths + 4, 2);
    }
    return true;
}

static bool visit_file(const char *path, bool (*visit)(const struct part *part, void *context),
                       void *context)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return false;
    struct text zip = {0};
    char block[1 << 16];
    for (size_t length; (length = fread(block, 1, sizeof block, file)) > 0;)
        text_add_bytes(&zip, block, length);
    fclose(file);
    const bool sound = visit_parts((const unsigned char *)zip.data, zip.length, visit, context);
    free(zip.data);
    return sound;
}

bool zip_is_whole(const char *path)
{
    return visit_file(path, part_is_whole, NULL);
}

struct search {
    const char *name;
    char *text;
};

/* Stops at the part, once it has unpacked it. */
static bool is_other_part(const struct part *part, void *context)
{
    struct search *search = context;
    const size_t length = little_endian(part->entry + ENTRY_LENGTHS, 2);
    if (length != strlen(search->name) ||
        memcmp(part->entry + ENTRY_SIZE, search->name, length) != 0)
        return true;
    z_stream stream = {.next_in = part->packed, .avail_in = (uInt)part->available};
    if (inflateInit2(&stream, -MAX_WBITS) != Z_OK)
        return false;
    search->text = allocate(ZIP_PART_START + 1, 1);
    stream.next_out = (Bytef *)search->text;
    stream.avail_out = ZIP_PART_START;
    inflate(&stream, Z_SYNC_FLUSH);
    inflateEnd(&stream);
    return false;
}

char *zip_part_start(const char *path, const char *name)
{
    struct search search = {name, NULL};
    visit_file(path, is_other_part, &search);
    return search.text;
}

static bool is_undated(const struct part *part, void *context)
{
    (void)context;
    return little_endian(part->entry + ENTRY_DATE, 2) == FIRST_DOS_DATE;
}

bool zip_is_undated(const char *path)
{
    return visit_file(path, is_undated, NULL);
}
