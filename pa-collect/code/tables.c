#include "pa-collect/code/tables.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/csv_text.h"
#include "core/util/memory.h"
#include "core/util/names.h"
#include "pa-collect/code/classify.h"
#include "pa-collect/code/decode.h"
#include "pa-collect/code/excerpt.h"
#include "pa-collect/code/source_table.h"

/* These bound what the tables hold beyond one row for each sampled address. */
enum { MOST_HOT_SPOTS = 500, MOST_EXCERPT_ROWS = 10000, INSTRUCTION_BYTES = 256 };

struct code_row {
    struct code_spot spot;
    bool is_shown;       /* it is hot or in an excerpt, so its source text is wanted */
    bool is_only_listed; /* so it needs no text */
    const struct listed_function *function; /* these two are NULL unless it is listed */
    const struct listed_instruction *listed;
};

struct code_rows {
    struct code_row *items;
    size_t count;
};

static int compare_places(const void *left, const void *right)
{
    const struct code_spot *a = &((const struct code_row *)left)->spot;
    const struct code_spot *b = &((const struct code_row *)right)->spot;
    return a->object == b->object
               ? COMPARE(a->address, b->address)
               : strcmp(code_object_path(a->object), code_object_path(b->object));
}

static int compare_heat(const void *left, const void *right)
{
    const double a = ((const struct code_row *)left)->spot.samples;
    const double b = ((const struct code_row *)right)->spot.samples;
    return a != b ? COMPARE(b, a) : compare_places(left, right);
}

static void sort_and_merge(struct code_rows *rows)
{
    if (rows->count == 0)
        return;
    qsort(rows->items, rows->count, sizeof *rows->items, compare_places);
    struct code_row *kept = rows->items;
    for (size_t i = 1; i < rows->count; i++) {
        if (compare_places(kept, &rows->items[i]) != 0) {
            *++kept = rows->items[i];
            continue;
        }
        kept->spot.samples += rows->items[i].spot.samples;
        kept->is_shown |= rows->items[i].is_shown;
        kept->is_only_listed &= rows->items[i].is_only_listed;
        if (rows->items[i].listed) {
            kept->function = rows->items[i].function;
            kept->listed = rows->items[i].listed;
        }
    }
    rows->count = (size_t)(kept - rows->items) + 1;
}

static bool has_row(const struct code_rows *rows, const struct code_row *row)
{
    return rows->count > 0 &&
           bsearch(row, rows->items, rows->count, sizeof *rows->items, compare_places);
}

static void add_excerpts(struct code_rows *rows)
{
    if (rows->count == 0)
        return;
    qsort(rows->items, rows->count, sizeof *rows->items, compare_heat);
    struct code_rows around = {0};
    struct excerpts excerpts = {0};
    for (size_t i = 0; i < rows->count && i < MOST_HOT_SPOTS; i++) {
        struct code_row *hot = &rows->items[i];
        hot->is_shown = true;
        if (around.count >= MOST_EXCERPT_ROWS || has_row(&around, hot))
            continue;
        uint64_t addresses[LONGEST_EXCERPT];
        const size_t count =
            excerpt_around(&excerpts, hot->spot.object, hot->spot.address, addresses);
        for (size_t j = 0; j < count; j++)
            *APPEND(around.items, around.count) =
                (struct code_row){.spot = {hot->spot.object, addresses[j], 0}, .is_shown = true};
        sort_and_merge(&around);
    }
    for (size_t i = 0; i < around.count; i++)
        *APPEND(rows->items, rows->count) = around.items[i];
    free(around.items);
    excerpts_free(&excerpts);
    sort_and_merge(rows);
}

static void add_listing(struct code_rows *rows, const struct code_listing *listing)
{
    for (size_t f = 0; f < listing->count; f++) {
        const struct listed_function *function = &listing->functions[f];
        for (size_t i = 0; i < function->instruction_count; i++)
            *APPEND(rows->items, rows->count) =
                (struct code_row){.spot = {function->object, function->instructions[i].address, 0},
                                  .is_only_listed = true,
                                  .function = function,
                                  .listed = &function->instructions[i]};
    }
    sort_and_merge(rows);
}

static void write_field(FILE *table, const char *text, char end)
{
    csv_write_text(table, text ? text : "");
    fputc(end, table);
}

static void write_class(FILE *table, const struct code_row *row, const uint8_t *bytes,
                        size_t available)
{
    struct instruction_class kind;
    if (!row->listed || !classify_instruction(bytes, available, &kind)) {
        fputs(",,,,,,,,,,,\n", table);
        return;
    }
    if (row->listed->loop != NO_INDEX)
        fprintf(table, "0x%" PRIx64, row->function->loops[row->listed->loop].header);
    fprintf(table, ",%d,%d,%d,%d,%s,", kind.fp_ops, kind.vector_bits,
            kind.loads ? kind.access_bytes : 0, kind.stores ? kind.access_bytes : 0,
            row->listed->part.always_runs ? "1" : "");
    if (!isnan(row->listed->part.stride_bytes))
        fprintf(table, "%.0f", fabsf(row->listed->part.stride_bytes));
    const struct access_facts *access = &row->listed->access;
    fprintf(table, ",%s,%s", instruction_kind_names[row->listed->kind],
            access_motion_names[access->motion]);
    const float sizes[] = {access->step_bytes, access->used_bytes, access->span_bytes};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        fprintf(table, sizes[i] > 0 ? ",%.0f" : ",", sizes[i]);
    fputc('\n', table);
}

static void write_row(FILE *table, const struct code_row *row, const struct code_line *line)
{
    const struct code_spot *spot = &row->spot;
    struct code_function function = {0};
    code_object_function(spot->object, spot->address, &function);
    const uint8_t *bytes;
    const size_t available = code_object_bytes(spot->object, spot->address, &bytes);
    char instruction[INSTRUCTION_BYTES];
    const bool is_decoded =
        !row->is_only_listed && available > 0 &&
        decode_text(bytes, available, spot->address, instruction, sizeof instruction) > 0;

    write_field(table, code_object_path(spot->object), ',');
    fprintf(table, "0x%" PRIx64 ",", spot->address);
    write_field(table, function.name, ',');
    write_field(table, line->inlined, ',');
    write_field(table, line->file, ',');
    if (line->file)
        fprintf(table, "%" PRIu32, line->line);
    fputc(',', table);
    write_field(table, is_decoded ? instruction : NULL, ',');
    write_class(table, row, bytes, available);
}

struct code_table_rows code_tables_write(const struct code_spot *spots, size_t count,
                                         const struct code_listing *listing, FILE *code,
                                         FILE *source, const struct names *source_moves,
                                         struct warnings *warnings)
{
    struct code_rows rows = {0};
    for (size_t i = 0; i < count; i++)
        APPEND(rows.items, rows.count)->spot = spots[i];
    sort_and_merge(&rows);
    add_excerpts(&rows);
    add_listing(&rows, listing);

    struct wanted_line *wanted = NULL;
    size_t wanted_count = 0;
    fputs(
        "object,address,function,inlined,file,line,instruction,loop,fp_ops,vector_bits,load_bytes,"
        "store_bytes,always_runs,stride_bytes,kind,motion,step_bytes,used_bytes,span_bytes\n",
        code);
    for (size_t i = 0; i < rows.count; i++) {
        const struct code_spot *spot = &rows.items[i].spot;
        if ((i == 0 || spot->object != rows.items[i - 1].spot.object) &&
            code_object_needs_zstd(spot->object))
            warnings_add(
                warnings,
                "%s has no source lines, since this machine's elfutils cannot unpack zstd; "
                "use elfutils 0.189 or later, or link with -gz=zlib",
                code_object_path(spot->object));
        struct code_line line = {0};
        if (rows.items[i].is_only_listed)
            code_object_bare_line(spot->object, spot->address, &line);
        else if (code_object_line(spot->object, spot->address, &line) && rows.items[i].is_shown)
            *APPEND(wanted, wanted_count) =
                (struct wanted_line){line.file, line.line, spot->object};
        write_row(code, &rows.items[i], &line);
    }
    const struct code_table_rows written = {
        rows.count,
        source ? source_table_write(wanted, wanted_count, source_moves, source, warnings) : 0};
    free(wanted);
    free(rows.items);
    return written;
}
