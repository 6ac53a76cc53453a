#include "pa-report/document/run/arrays_sheet.h"

#include <inttypes.h>
#include <math.h>

#include "core/util/text.h"
#include "pa-report/document/run/hot_spot_sheets.h"

enum { MOST_REGIONS = 12, MOST_LINES = 40, LONGEST_NAME = 36, LONGEST_BRIEF_NAME = 20 };

/* In percent. */
static const double LEAST_SHARE = 0.1;

struct layout {
    const struct composer *composer;
    bool is_brief;
    bool has_sharing;
    size_t region_count;
};

bool arrays_sheet_is_wanted(const struct composer *composer, const struct sheet_plan *plan)
{
    (void)plan;
    return composer->report->arrays->count > 0;
}

static struct layout choose_layout(const struct composer *composer)
{
    const struct arrays *arrays = composer->report->arrays;
    struct layout layout = {.composer = composer, .is_brief = composer->budget->grid_rows > 0};
    layout.region_count = layout.is_brief                ? 1
                          : arrays->count < MOST_REGIONS ? arrays->count
                                                         : MOST_REGIONS;
    for (size_t r = 0; r < layout.region_count; r++)
        for (size_t i = 0; i < arrays->regions[r].count; i++) {
            const struct array_usage *usage = &arrays->regions[r].lines[i].usage;
            layout.has_sharing |= usage->false_sharing_seconds + usage->true_sharing_seconds > 0;
        }
    return layout;
}

static void add_column(struct table *table, const char *title, const char *unit,
                       const char *meaning, bool is_optional)
{
    struct column *column = table_add_column(table, title, unit);
    column->meaning = meaning;
    column->optional = is_optional;
}

static void add_columns(const struct layout *layout, struct table *table)
{
    const bool is_brief = layout->is_brief;
    if (layout->region_count > 1)
        table_add_column(table, "Region", "");
    table_add_column(table, "Array", "");
    table->key_columns = table->column_count;
    add_column(table, "From", "", "The line that allocates or declares it.", false);
    add_column(table, "Size", "B", "The most that one process held at once.", false);
    add_column(table, "Time", "s", "The CPU time of the instructions that touch it.", false);
    add_column(table, "Share", "% of samples", "Of the region's samples.", false);
    add_column(table, "Pattern", "", "How most of that time walks through it.", is_brief);
    add_column(table, "Main band", "", NULL, is_brief);
    add_column(table, "Kind", "", "Nodes are many small heap blocks.", is_brief);
    if (layout->has_sharing) {
        add_column(table, "False sharing", "% of its time",
                   "Its time on cache lines of which another thread writes other bytes.", is_brief);
        add_column(table, "True sharing", "% of its time",
                   "Its time on bytes that another thread writes.", is_brief);
    }
    if (is_brief)
        return;
    add_column(table, "Blocks", "", "How many allocations make up its size.", false);
    add_column(table, "Span", "B", "The pages that one instruction of one thread goes over.",
               false);
    add_column(table, "Hottest use", "", NULL, false);
}

static struct cell size_cell(double bytes, enum basis basis)
{
    return bytes > 0 ? based_cell(bytes, 0, basis) : text_cell("");
}

static const char *describe_pattern(const struct composer *composer,
                                    const struct array_usage *usage)
{
    return usage->pattern == PATTERN_STRIDED
               ? arena_format(composer->arena, "stride %.0f B", usage->stride_bytes)
               : access_pattern_names[usage->pattern];
}

static struct cell use_cell(const struct composer *composer, uint32_t number)
{
    const struct code_map *code = &composer->report->analysis->run->code;
    const struct site *site = &code->sites[number];
    char *const *texts = code->texts.items;
    struct cell cell =
        text_cell(site->line ? arena_format(composer->arena, "%s:%" PRIu32,
                                            base_name(texts[site->file]), site->line)
                             : shortened(composer, texts[site->function], LONGEST_NAME));
    cell.link = link_to_source(composer, number);
    cell.link = cell.link ? cell.link : link_to_instruction(composer, number);
    return cell;
}

static void add_line(const struct layout *layout, struct table *table, const char *region,
                     const struct array_line *line)
{
    const struct composer *composer = layout->composer;
    const struct array_usage *usage = &line->usage;
    const struct data_array *array = line->array;
    const enum basis basis = array->kind == ARRAY_NODES ? BASIS_ESTIMATED : BASIS_MEASURED;
    struct cell *cell = table_add_row(table, WEIGHT_PLAIN);
    if (layout->region_count > 1)
        *cell++ = text_cell(region);
    *cell++ = text_cell(
        shortened(composer, line->label, layout->is_brief ? LONGEST_BRIEF_NAME : LONGEST_NAME));
    *cell++ = text_cell(line->place);
    *cell++ = size_cell((double)array->bytes, basis);
    *cell++ = based_cell(usage->seconds, decimals_for(usage->seconds), BASIS_ESTIMATED);
    *cell++ = based_cell(line->share, 1, BASIS_ESTIMATED);
    *cell++ = text_cell(describe_pattern(composer, usage));
    *cell++ = text_cell(describe_largest_band(composer, usage->bands));
    *cell++ = text_cell(array_kind_names[array->kind]);
    if (layout->has_sharing) {
        *cell++ = sampled_band_cell(100 * usage->false_sharing_seconds / usage->seconds);
        *cell++ = sampled_band_cell(100 * usage->true_sharing_seconds / usage->seconds);
    }
    if (layout->is_brief)
        return;
    *cell++ = array->blocks ? based_cell((double)array->blocks, 0, basis) : text_cell("");
    *cell++ = size_cell(usage->span_bytes, BASIS_ESTIMATED);
    *cell = use_cell(composer, line->site);
}

void compose_arrays_sheet(struct composer *composer, const struct sheet_plan *plan,
                          struct sheet *sheet)
{
    (void)plan;
    const struct layout layout = choose_layout(composer);
    const struct region_arrays *regions = composer->report->arrays->regions;
    const size_t most = layout.is_brief ? composer->budget->grid_rows : MOST_LINES;
    struct table *table = document_new_table(composer->document);
    add_columns(&layout, table);
    for (const struct region_arrays *region = regions; region < regions + layout.region_count;
         region++)
        for (size_t i = 0; i < region->count && i < most; i++)
            if (i == 0 || region->lines[i].share >= LEAST_SHARE)
                add_line(&layout, table, region->spots->region, &region->lines[i]);
    sheet->subtitle = arena_format(
        composer->arena,
        "An array's time is that of the sampled instructions that load or store it. In region %s, "
        "%.3g s more are on data with no name. %s--format csv lists every array.",
        regions->spots->region, regions->unnamed_seconds, layout.is_brief ? "" : "--table arrays ");
    if (layout.is_brief)
        sheet_add_table(sheet, BLOCK_TABLE, table);
    else
        sheet->grid = table;
}
