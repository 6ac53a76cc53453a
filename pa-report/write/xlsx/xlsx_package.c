#include "pa-report/write/xlsx/xlsx_package.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <unzip.h>
#include <zip.h>
#include <zlib.h>

#include "core/util/heap.h"
#include "core/util/memory.h"
#include "core/util/text.h"
#include "pa-report/write/xlsx/zip_check.h"

enum { PACKING_THREADS = 2, DEFLATE_MEMORY_LEVEL = 8 };

/* Raw deflate data. That which ends with Z_SYNC_FLUSH can be continued by any other. */
struct deflated {
    struct text bytes;
    uLong plain_length;
    uLong crc;
};

struct rows {
    char *part_name;
    lxw_worksheet
        *holder; /* in no workbook. The thread that filled it frees it, which spares locks */
    struct text spelled; /* and not yet deflated */
    struct deflated xml;
};

struct part {
    char name[LXW_FILENAME_LENGTH];
    zip_fileinfo info;
    struct deflated xml;
};

struct package {
    GThreadPool *pool; /* NULL if the caller does the work */
    struct rows **sheets;
    size_t sheet_count;
    struct part *parts;
    size_t part_count;
};

static void append(struct deflated *to, const void *bytes, size_t length, uLong plain_length,
                   uLong crc)
{
    text_add_bytes(&to->bytes, bytes, length);
    to->crc = crc32_combine(to->crc, crc, (z_off_t)plain_length);
    to->plain_length += plain_length;
}

static void append_plain(struct deflated *to, const char *xml, size_t length, int flush)
{
    enum { FLUSH_BYTES = 16 };
    z_stream stream = {.next_in = (Bytef *)xml, .avail_in = (uInt)length};
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, DEFLATE_MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        memory_exhausted();
    stream.avail_out = (uInt)deflateBound(&stream, stream.avail_in) + FLUSH_BYTES;
    AUTO_FREE Bytef *bytes = stream.next_out = reallocate(NULL, stream.avail_out, 1);
    deflate(&stream, flush);
    append(to, bytes, stream.total_out, length, crc32(0, (const Bytef *)xml, (uInt)length));
    deflateEnd(&stream);
}

/* These two find the element that holds a sheet's rows. Elsewhere in the XML a < is escaped. */
static const char *rows_start(const char *xml)
{
    return strstr(xml, "<sheetData");
}

static const char *rows_end(const char *xml)
{
    const char *tag = strstr(xml, "</sheetData>");
    tag = tag ? tag : strstr(xml, "<sheetData/>");
    return tag ? strchr(tag, '>') + 1 : NULL;
}

/* The library leaves something out only for want of memory. */
static void pack_up_to(struct rows *rows, const char *end)
{
    struct text *spelled = &rows->spelled;
    const char *start = rows->xml.plain_length ? spelled->data : rows_start(spelled->data);
    if (!start || !end)
        memory_exhausted();
    append_plain(&rows->xml, start, (size_t)(end - start), Z_SYNC_FLUSH);
    spelled->length = strlen(end);
    memmove(spelled->data, end, spelled->length + 1);
}

/* The last bytes are held back, since they may lie past the rows. */
static ssize_t take_xml(void *cookie, const char *bytes, size_t length)
{
    enum { PIECE_BYTES = 256 << 10, HELD_BYTES = 4096 };
    struct rows *rows = cookie;
    text_add_bytes(&rows->spelled, bytes, length);
    if (rows->spelled.length > PIECE_BYTES)
        pack_up_to(rows, rows->spelled.data + rows->spelled.length - HELD_BYTES);
    return (ssize_t)length;
}

static void pack_rows(void *task, void *unused)
{
    (void)unused;
    struct rows *rows = task;
    rows->holder->file =
        must_exist(fopencookie(rows, "w", (cookie_io_functions_t){.write = take_xml}));
    lxw_worksheet_assemble_xml_file(rows->holder);
    fclose(rows->holder->file);
    pack_up_to(rows, rows_end(rows->spelled.data));
    text_free(&rows->spelled);
}

struct package *package_new(void)
{
    struct package *package = allocate(1, sizeof *package);
    /* One sheet at a time needs least memory, and only one thread can then run out of it. */
    if (heap_is_capped())
        return package;
    g_autoptr(GError) error = NULL;
    package->pool = g_thread_pool_new(pack_rows, NULL, PACKING_THREADS, TRUE, &error);
    if (error && package->pool)
        g_thread_pool_free(g_steal_pointer(&package->pool), TRUE, TRUE);
    return package;
}

/* Charts and page breaks are placed by the heights of the rows. */
static void copy_heights(lxw_worksheet *from, lxw_worksheet *to)
{
    for (lxw_row_t number = 0; number <= to->dim_rowmax; number++) {
        const lxw_row *row = lxw_worksheet_find_row(from, number);
        if (row && row->row_changed &&
            worksheet_set_row_opt(to, number, row->height, NULL,
                                  &(lxw_row_col_options){.hidden = row->hidden}) != LXW_NO_ERROR)
            memory_exhausted();
    }
}

void package_take_rows(struct package *package, lxw_worksheet *sheet)
{
    struct rows *rows = allocate(1, sizeof *rows);
    package->sheets = make_room(package->sheets, package->sheet_count, sizeof(struct rows *));
    package->sheets[package->sheet_count++] = rows;
    rows->part_name = format_text("xl/worksheets/sheet%d.xml", (int)sheet->index + 1);
    rows->holder = must_exist(lxw_worksheet_new(NULL));
    struct lxw_table_rows *none = rows->holder->table;
    rows->holder->table = sheet->table;
    sheet->table = none;
    copy_heights(rows->holder, sheet);
    if (package->pool) {
        g_thread_pool_push(package->pool, rows, NULL);
    } else {
        pack_rows(rows, NULL);
        lxw_worksheet_free(g_steal_pointer(&rows->holder));
    }
}

static void wait_for_rows(struct package *package)
{
    if (package->pool)
        g_thread_pool_free(g_steal_pointer(&package->pool), FALSE, TRUE);
}

static const struct deflated *rows_of(const struct package *package, const char *part_name)
{
    for (size_t i = 0; i < package->sheet_count; i++)
        if (same_text(package->sheets[i]->part_name, part_name))
            return &package->sheets[i]->xml;
    return NULL;
}

/* A part that gets no rows stays as the library deflated it. */
static bool read_part(unzFile zip, void *context)
{
    struct package *package = context;
    struct part *part = APPEND(package->parts, package->part_count);
    unz_file_info64 info;
    if (unzGetCurrentFileInfo64(zip, &info, part->name, sizeof part->name, NULL, 0, NULL, 0))
        return false;
    part->info.dosDate = info.dosDate;
    const struct deflated *rows = rows_of(package, part->name);
    const size_t length = rows ? info.uncompressed_size : info.compressed_size;
    AUTO_FREE char *bytes = allocate(length + 1, 1);
    if (unzOpenCurrentFile2(zip, NULL, NULL, !rows) != UNZ_OK ||
        unzReadCurrentFile(zip, bytes, (unsigned)length) != (int)length ||
        unzCloseCurrentFile(zip) != UNZ_OK)
        return false;
    if (!rows) {
        append(&part->xml, bytes, length, info.uncompressed_size, info.crc);
        return true;
    }
    const char *start = rows_start(bytes);
    const char *end = rows_end(bytes);
    if (!start || !end)
        return false;
    append_plain(&part->xml, bytes, (size_t)(start - bytes), Z_SYNC_FLUSH);
    append(&part->xml, rows->bytes.data, rows->bytes.length, rows->plain_length, rows->crc);
    append_plain(&part->xml, end, strlen(end), Z_FINISH);
    return true;
}

static bool write_part(zipFile zip, const struct part *part)
{
    const struct deflated *xml = &part->xml;
    return zipOpenNewFileInZip2(zip, part->name, &part->info, NULL, 0, NULL, 0, NULL, Z_DEFLATED,
                                Z_DEFAULT_COMPRESSION, true) == ZIP_OK &&
           zipWriteInFileInZip(zip, xml->bytes.data, (unsigned)xml->bytes.length) == ZIP_OK &&
           zipCloseFileInZipRaw(zip, xml->plain_length, xml->crc) == ZIP_OK;
}

bool package_complete(struct package *package, const char *path)
{
    if (!zip_is_whole(path))
        return false;
    wait_for_rows(package);
    zipFile zip =
        zip_every_part(path, read_part, package) ? zipOpen(path, APPEND_STATUS_CREATE) : NULL;
    bool is_written = zip;
    for (size_t i = 0; is_written && i < package->part_count; i++)
        is_written = write_part(zip, &package->parts[i]);
    return zip && zipClose(zip, NULL) == ZIP_OK && is_written;
}

void package_free(struct package *package)
{
    wait_for_rows(package);
    for (size_t i = 0; i < package->sheet_count; i++) {
        lxw_worksheet_free(package->sheets[i]->holder);
        free(package->sheets[i]->part_name);
        text_free(&package->sheets[i]->xml.bytes);
        free(package->sheets[i]);
    }
    for (size_t i = 0; i < package->part_count; i++)
        text_free(&package->parts[i].xml.bytes);
    free(package->sheets);
    free(package->parts);
    free(package);
}
