/* The source and the disassembly around the hot spots, with the hot lines marked. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"
#include "pa-report/document/run/hot_spot_sheets.h"

enum { CONTEXT_LINES = 6, CONTEXT_INSTRUCTIONS = 12, LONGEST_LINE = 120, LONGEST_NAME = 48 };
/* Instructions further apart than the longest one are not neighbours. */
enum { LONGEST_INSTRUCTION = 15 };

static const double MARKED_SHARE = 1; /* percent */

/* A source line or an instruction. */
struct code_row {
    const char *unit; /* its file or object */
    uint64_t position;
    uint32_t index; /* in the code map's lines or sites */
    const struct spot *spot;
    double share;
    double samples;
    double unit_share; /* of the hottest row of its unit: the hottest file comes first */
    bool shown;
};

struct excerpt {
    struct code_row *rows;
    size_t count;
    size_t context;
    uint64_t step; /* between neighbours, at most */
};

static int by_place(const void *left, const void *right)
{
    const struct code_row *a = left;
    const struct code_row *b = right;
    const int order = strcmp(a->unit, b->unit);
    return order ? order : COMPARE(a->position, b->position);
}

static int by_heat_and_place(const void *left, const void *right)
{
    const struct code_row *a = left;
    const struct code_row *b = right;
    return a->unit_share != b->unit_share ? COMPARE(b->unit_share, a->unit_share) : by_place(a, b);
}

static struct code_row *find_row(const struct excerpt *excerpt, const char *unit, uint64_t position)
{
    return bsearch(&(struct code_row){.unit = unit, .position = position}, excerpt->rows,
                   excerpt->count, sizeof *excerpt->rows, by_place);
}

static bool follows(const struct excerpt *excerpt, size_t row)
{
    const struct code_row *rows = excerpt->rows;
    return row && row < excerpt->count && rows[row].unit == rows[row - 1].unit &&
           rows[row].position - rows[row - 1].position <= excerpt->step;
}

static void show_around(const struct excerpt *excerpt, const struct code_row *centre)
{
    if (!centre)
        return;
    const size_t row = (size_t)(centre - excerpt->rows);
    excerpt->rows[row].shown = true;
    for (size_t i = row; row - i < excerpt->context && follows(excerpt, i); i--)
        excerpt->rows[i - 1].shown = true;
    for (size_t i = row + 1; i - row <= excerpt->context && follows(excerpt, i); i++)
        excerpt->rows[i].shown = true;
}

static struct code_row *row_of_site(const struct composer *composer, const struct excerpt *excerpt,
                                    enum spot_kind kind, uint32_t index)
{
    const struct code_map *code = &composer->analysis->run->code;
    const struct site *site = &code->sites[index];
    return kind == SPOT_LINE ? find_row(excerpt, code->texts.items[site->file], site->line)
                             : find_row(excerpt, code->texts.items[site->object], site->address);
}

static void show_listed_spots(const struct composer *composer, const struct excerpt *excerpt,
                              enum spot_kind kind)
{
    for (size_t r = 0; r < composer->hot_regions->count; r++)
        for (enum spot_kind listed = 0; listed < SPOT_KIND_COUNT; listed++)
            for (size_t i = 0; i < listed_spot_count(composer, r, listed); i++)
                show_around(
                    excerpt,
                    row_of_site(composer, excerpt, kind,
                                composer->hot_regions->items[r].lists[listed].items[i].site));
}

/* `kind` is SPOT_LINE or SPOT_INSTRUCTION. Leaves the rows in the order in which they are shown. */
static void choose_rows(const struct composer *composer, const struct excerpt *excerpt,
                        enum spot_kind kind)
{
    const struct spot_list *spots = &composer->hot_regions->items[0].lists[kind];
    qsort(excerpt->rows, excerpt->count, sizeof *excerpt->rows, by_place);
    for (size_t i = 0; i < spots->count; i++) {
        struct code_row *row = row_of_site(composer, excerpt, kind, spots->items[i].site);
        if (!row)
            continue;
        row->spot = row->spot ? row->spot : &spots->items[i];
        row->share += spots->items[i].share_of_selected;
        row->samples += spots->items[i].samples;
        if (row->share >= MARKED_SHARE)
            show_around(excerpt, row);
    }
    show_listed_spots(composer, excerpt, kind);
    for (size_t first = 0, end = 0; first < excerpt->count; first = end) {
        double hottest = 0;
        for (; end < excerpt->count && excerpt->rows[end].unit == excerpt->rows[first].unit; end++)
            hottest = excerpt->rows[end].share > hottest ? excerpt->rows[end].share : hottest;
        for (size_t i = first; i < end; i++)
            excerpt->rows[i].unit_share = hottest;
    }
    qsort(excerpt->rows, excerpt->count, sizeof *excerpt->rows, by_heat_and_place);
}

static void start_sheet(const struct composer *composer, struct sheet *sheet,
                        const char *const *keys, const char *code_title)
{
    struct table *table = sheet->grid = document_new_table(composer->document);
    sheet->subtitle =
        arena_format(composer->arena, "%s Rows with %.0f%% of them or more are marked.",
                     describe_samples(composer), MARKED_SHARE);
    table_add_titles(table, keys);
    table->key_columns = table->column_count;
    table_add_column(table, "Share", "% of samples");
    table_add_column(table, "Samples", "count");
    table_add_column(table, "Main band", "");
    table_add_column(table, code_title, "")->is_code = true;
}

/* Adds the row, after a rule if rows were skipped, and returns its cells. */
static struct cell *add_code_row(const struct composer *composer, struct table *table,
                                 const struct excerpt *excerpt, size_t index, const char *code)
{
    const struct code_row *row = &excerpt->rows[index];
    if (table->row_count && !(follows(excerpt, index) && excerpt->rows[index - 1].shown))
        table_add_row(table, WEIGHT_SUBTOTAL);
    struct cell *cells =
        table_add_row(table, row->share >= MARKED_SHARE ? WEIGHT_MARKED : WEIGHT_PLAIN);
    struct cell *values = cells + table->key_columns;
    cells[0] = text_cell(base_name(row->unit));
    if (row->spot) {
        values[0] = number_cell(row->share, 1);
        values[1] = number_cell(row->samples, 0);
        values[2] = text_cell(describe_largest_band(composer, row->spot->bands));
    }
    values[3] = text_cell(shortened_code(composer, code, LONGEST_LINE));
    return cells;
}

static const struct link *link_to_last_row(const struct composer *composer,
                                           const struct sheet *sheet)
{
    struct link *link = arena_allocate(composer->arena, 1, sizeof *link);
    *link = (struct link){sheet, sheet->grid->row_count - 1, sheet->grid->key_columns};
    return link;
}

static bool has_source(const struct composer *composer)
{
    return composer->analysis->run->code.line_keys.count > 0;
}

static bool has_disassembly(const struct composer *composer)
{
    const struct code_map *code = &composer->analysis->run->code;
    for (uint32_t i = 0; i < code->site_keys.count; i++)
        if (code->sites[i].instruction)
            return true;
    return false;
}

bool source_sheet_is_wanted(const struct composer *composer, const struct sheet_plan *plan)
{
    return composer->hot_regions->count && (plan->is_users || has_source(composer));
}

bool disassembly_sheet_is_wanted(const struct composer *composer, const struct sheet_plan *plan)
{
    return composer->hot_regions->count && (plan->is_users || has_disassembly(composer));
}

static const char *why_no_source(const struct composer *composer)
{
    if (has_source(composer))
        return "";
    return composer->analysis->run->code.is_source_withheld
               ? "The source text is left out of this report."
               : "The run holds no source text for its hot spots. Compile with -g, keep the "
                 "source where the compiler read it, and collect without --no-source.";
}

static const char *why_no_disassembly(const struct composer *composer)
{
    return has_disassembly(composer)
               ? ""
               : "The run holds no disassembly: pa-collect had no decoder for this code.";
}

const char *describe_missing_code(const struct composer *composer)
{
    return arena_format(composer->arena, "%s%s%s%s", has_source(composer) ? "" : " ",
                        why_no_source(composer), has_disassembly(composer) ? "" : " ",
                        why_no_disassembly(composer));
}

/* The hottest row is the one to print. */
static void finish_sheet(struct sheet *sheet, const char *why_empty)
{
    const struct table *table = sheet->grid;
    for (size_t row = 0; row < table->row_count; row++)
        if (table_cell(table, row, table->key_columns)->number >
            table_cell(table, sheet->focus_row, table->key_columns)->number)
            sheet->focus_row = row;
    if (table->row_count)
        return;
    sheet->grid = NULL;
    sheet_add_text(sheet, BLOCK_LEAD, *why_empty ? why_empty : "No selected hot spot has any.");
}

void compose_source_sheet(struct composer *composer, const struct sheet_plan *plan,
                          struct sheet *sheet)
{
    (void)plan;
    const struct code_map *code = &composer->analysis->run->code;
    const struct excerpt excerpt = {allocate(code->line_keys.count, sizeof(struct code_row)),
                                    code->line_keys.count, CONTEXT_LINES, 1};
    for (uint32_t i = 0; i < excerpt.count; i++)
        excerpt.rows[i] = (struct code_row){.unit = code->texts.items[code->lines[i].file],
                                            .position = code->lines[i].line,
                                            .index = i};
    choose_rows(composer, &excerpt, SPOT_LINE);
    start_sheet(composer, sheet, WORDS("File", "Line"), "Source");
    composer->line_links = arena_allocate(composer->arena, excerpt.count, sizeof(struct link *));
    for (size_t i = 0; i < excerpt.count; i++) {
        const struct code_row *row = &excerpt.rows[i];
        if (!row->shown)
            continue;
        add_code_row(composer, sheet->grid, &excerpt, i,
                     code->texts.items[code->lines[row->index].text])[1] =
            number_cell((double)row->position, 0);
        composer->line_links[row->index] = link_to_last_row(composer, sheet);
    }
    finish_sheet(sheet, why_no_source(composer));
    free(excerpt.rows);
}

void compose_disassembly_sheet(struct composer *composer, const struct sheet_plan *plan,
                               struct sheet *sheet)
{
    (void)plan;
    const struct code_map *code = &composer->analysis->run->code;
    struct excerpt excerpt = {allocate(code->site_keys.count, sizeof(struct code_row)), 0,
                              CONTEXT_INSTRUCTIONS, LONGEST_INSTRUCTION};
    for (uint32_t i = 0; i < code->site_keys.count; i++)
        if (code->sites[i].instruction)
            excerpt.rows[excerpt.count++] =
                (struct code_row){.unit = code->texts.items[code->sites[i].object],
                                  .position = code->sites[i].address,
                                  .index = i};
    choose_rows(composer, &excerpt, SPOT_INSTRUCTION);
    start_sheet(composer, sheet, WORDS("Object", "Address"), "Instruction");
    table_add_titles(sheet->grid, WORDS("Line", "Function"));
    composer->site_links =
        arena_allocate(composer->arena, code->site_keys.count, sizeof(struct link *));
    for (size_t i = 0; i < excerpt.count; i++) {
        if (!excerpt.rows[i].shown)
            continue;
        const struct site *site = &code->sites[excerpt.rows[i].index];
        struct cell *cells =
            add_code_row(composer, sheet->grid, &excerpt, i, code->texts.items[site->instruction]);
        struct cell *last = cells + sheet->grid->column_count - 2;
        cells[1] = text_cell(arena_format(composer->arena, "0x%" PRIx64, site->address));
        last[0] = text_cell(site->line
                                ? arena_format(composer->arena, "%s:%" PRIu32,
                                               base_name(code->texts.items[site->file]), site->line)
                                : "");
        last[0].link = excerpt.rows[i].share >= MARKED_SHARE
                           ? link_to_source(composer, excerpt.rows[i].index)
                           : NULL;
        last[1] = text_cell(shortened(composer, code->texts.items[site->function], LONGEST_NAME));
        composer->site_links[excerpt.rows[i].index] = link_to_last_row(composer, sheet);
    }
    finish_sheet(sheet, why_no_disassembly(composer));
    free(excerpt.rows);
}

const struct link *link_to_source(const struct composer *composer, uint32_t site)
{
    const uint32_t line = code_map_find_line(&composer->analysis->run->code, site);
    return line == NO_INDEX || !composer->line_links ? NULL : composer->line_links[line];
}

const struct link *link_to_line(const struct composer *composer, const char *file, uint32_t line)
{
    const struct code_map *code = &composer->analysis->run->code;
    for (size_t i = 0; composer->line_links && i < code->line_keys.count; i++)
        if (code->lines[i].line == line && same_text(code->texts.items[code->lines[i].file], file))
            return composer->line_links[i];
    return NULL;
}

const struct link *link_to_instruction(const struct composer *composer, uint32_t site)
{
    return composer->site_links ? composer->site_links[site] : NULL;
}

const char *source_text(const struct composer *composer, uint32_t site)
{
    const struct code_map *code = &composer->analysis->run->code;
    const uint32_t line = code_map_find_line(code, site);
    return line == NO_INDEX ? "" : code->texts.items[code->lines[line].text];
}
