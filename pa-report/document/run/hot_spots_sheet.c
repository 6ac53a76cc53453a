/* The hottest lines, functions, objects and address units. */
#include <inttypes.h>
#include <string.h>

#include "core/util/text.h"
#include "pa-report/document/run/hot_spot_sheets.h"

enum { LONGEST_NAME = 52, LONGEST_CODE = 70, MOST_LISTED_REGIONS = 12 };

static const char *const KIND_TITLES[] = {"Line", "Function", "Object", "Address unit"};

size_t listed_spot_count(const struct composer *composer, size_t region, enum spot_kind kind)
{
    static const size_t most[] = {[SPOT_LINE] = 40,
                                  [SPOT_FUNCTION] = 30,
                                  [SPOT_OBJECT] = 15,
                                  [SPOT_UNIT] = 30,
                                  [SPOT_INSTRUCTION] = 0};
    if (region >= composer->hot_regions->count || region >= MOST_LISTED_REGIONS)
        return 0;
    const struct spot_list *list = &composer->hot_regions->items[region].lists[kind];
    size_t count = 0;
    while (count < most[kind] && count < list->count &&
           list->items[count].share_of_selected >= 0.05)
        count++;
    return count;
}

const char *describe_spot(const struct composer *composer, enum spot_kind kind,
                          const struct spot *spot)
{
    const char *object = base_name(spot->object);
    if (kind == SPOT_OBJECT)
        return object;
    if (kind >= SPOT_UNIT)
        return arena_format(composer->arena, "%s+0x%" PRIx64, object, spot->address);
    if (kind == SPOT_LINE && spot->line)
        return arena_format(composer->arena, "%s:%" PRIu32, base_name(spot->file), spot->line);
    if (*spot->function)
        return shortened(composer, spot->function, LONGEST_NAME);
    return arena_format(composer->arena, "%s, unnamed code", object);
}

const char *describe_largest_band(const struct composer *composer, const double *bands)
{
    const size_t band = largest_band(bands, composer->hot_regions->items->band_count);
    if (band == SIZE_MAX)
        return "";
    return arena_format(composer->arena, "%s %.0f%%",
                        composer->model->metrics[composer->model->sampled_bands[band]].title,
                        bands[band]);
}

const char *describe_samples(const struct composer *composer)
{
    const struct hot_spots *spots = composer->hot_regions->items;
    const struct sample_filters *filters = &spots->request->filters;
    char buffer[CELL_TEXT_SIZE];
    struct text text = {0};
    struct cell count = number_cell(spots->samples, 0);
    text_add(&text, "%s samples of user code in region %s", cell_text(&count, buffer),
             spots->region);
    count.number = spots->selected_samples;
    if (spots->selected_samples < spots->samples || filters->count)
        text_add(&text, ", of which %s are selected", cell_text(&count, buffer));
    for (size_t i = 0; i < filters->count; i++)
        if (i == 0 || filters->items[i].text != filters->items[i - 1].text)
            text_add(&text, "%s%s %s", i ? ", " : ": ", filters->items[i].excludes ? "not" : "only",
                     filters->items[i].text);
    text_add(&text, ".");
    return arena_adopt(composer->arena, text_take(&text));
}

static struct cell estimate_cell(double number, uint8_t decimals)
{
    return based_cell(number, decimals, BASIS_ESTIMATED);
}

void add_sampled_band_column(const struct composer *composer, struct table *table, size_t index)
{
    const uint32_t band = composer->model->sampled_bands[index];
    struct column *column =
        table_add_column(table, composer->model->metrics[band].title, "% of its time");
    column->section = "Its own bands";
    column->colour = composer->template->colours[band];
}

struct cell sampled_band_cell(double percent)
{
    return percent >= 0.5 ? estimate_cell(percent, 0) : text_cell("");
}

static struct cell cpi_cell(const struct spot *spot)
{
    struct cell cell = estimate_cell(spot->cpi, 2);
    cell.range = (float)(spot->cpi * spot->error);
    return cell;
}

static struct cell place_cell(const struct composer *composer, enum spot_kind kind,
                              const struct spot *spot)
{
    struct cell cell = text_cell(describe_spot(composer, kind, spot));
    cell.link = kind == SPOT_UNIT ? NULL : link_to_source(composer, spot->site);
    cell.link = cell.link ? cell.link : link_to_instruction(composer, spot->site);
    return cell;
}

/* A line's text; else where most of the spot's samples are. */
static const char *describe_detail(const struct composer *composer, enum spot_kind kind,
                                   const struct spot *spot)
{
    const char *text = source_text(composer, spot->site);
    if (kind == SPOT_LINE && spot->line)
        return *text ? shortened_code(composer, text + strspn(text, " "), LONGEST_CODE)
                     : shortened(composer, spot->function, LONGEST_CODE);
    if (spot->line)
        return describe_spot(composer, SPOT_LINE, spot);
    return arena_format(composer->arena, "most at +0x%" PRIx64,
                        composer->analysis->run->code.sites[spot->site].address);
}

void add_hottest(const struct composer *composer, struct sheet *sheet, size_t region,
                 enum spot_kind kind, size_t most)
{
    const size_t count = listed_spot_count(composer, region, kind);
    if (!count)
        return;
    const struct hot_spots *spots = &composer->hot_regions->items[region];
    struct table *table = document_new_table(composer->document);
    table_add_column(table, KIND_TITLES[kind], "");
    table_add_column(table, "Share", "%");
    if (!spots->no_cpi)
        table_add_column(table, "CPI", "")->optional = kind == SPOT_FUNCTION && most != SIZE_MAX;
    table_add_column(table, "Main band", "")->is_terse = true;
    if (kind != SPOT_OBJECT)
        table_add_column(table, kind == SPOT_LINE ? "Code" : "Hottest place", "");
    if (kind < SPOT_OBJECT)
        table_add_column(table, "Object", "")->optional = true;
    for (size_t i = 0; i < count && i < most; i++) {
        const struct spot *spot = &spots->lists[kind].items[i];
        if (i && spot->share_of_selected < 1)
            break;
        struct cell *cell = table_add_row(table, WEIGHT_PLAIN);
        *cell++ = place_cell(composer, kind, spot);
        *cell++ = number_cell(spot->share_of_selected, 1);
        if (!spots->no_cpi)
            *cell++ = cpi_cell(spot);
        *cell++ = text_cell(describe_largest_band(composer, spot->bands));
        if (kind != SPOT_OBJECT)
            *cell++ = text_cell(describe_detail(composer, kind, spot));
        if (kind < SPOT_OBJECT)
            *cell = text_cell(base_name(spot->object));
    }
    char buffer[CELL_TEXT_SIZE];
    const struct cell samples = number_cell(spots->selected_samples, 0);
    sheet_add_text(sheet, BLOCK_HEADING,
                   arena_format(composer->arena, "Hot spots by %s, as a share of %s samples%s%s",
                                spot_kind_names[kind], cell_text(&samples, buffer),
                                composer->joined->regions.count > 1 ? " in region " : "",
                                composer->joined->regions.count > 1 ? spots->region : ""));
    sheet_add_table(sheet, BLOCK_TABLE, table);
}

/* Which of the optional columns the sheet has. */
struct spot_columns {
    bool region;
    bool selected;
    bool bands[MAX_SPOT_BANDS];
    bool cpi;
};

static struct spot_columns choose_columns(const struct composer *composer)
{
    struct spot_columns chosen = {.region = composer->joined->regions.count > 1};
    for (size_t r = 0; r < composer->hot_regions->count; r++) {
        const struct hot_spots *spots = &composer->hot_regions->items[r];
        chosen.selected |=
            spots->request->filters.count || spots->selected_samples < spots->samples;
        chosen.cpi = chosen.cpi || !spots->no_cpi;
        for (size_t i = 0; i < spots->lists[SPOT_OBJECT].count; i++)
            for (size_t b = 0; b < spots->band_count; b++)
                chosen.bands[b] =
                    chosen.bands[b] || spots->lists[SPOT_OBJECT].items[i].bands[b] > 0;
    }
    return chosen;
}

static void add_columns(const struct composer *composer, struct table *table,
                        const struct spot_columns *chosen)
{
    if (chosen->region)
        table_add_column(table, "Region", "");
    table_add_column(table, "By", "");
    table_add_column(table, "Where", "");
    table->key_columns = table->column_count;
    table_add_column(table, "Of all samples", "%")->section = "Share";
    if (chosen->selected)
        table_add_column(table, "Of selected samples", "%")->section = "Share";
    table_add_column(table, "Samples", "count")->section = "Share";
    table_add_column(table, "CPU time", "s")->section = "Share";
    for (size_t b = 0; b < MAX_SPOT_BANDS; b++)
        if (chosen->bands[b])
            add_sampled_band_column(composer, table, b);
    if (chosen->cpi) {
        table_add_column(table, "CPI", "ratio")->section = "Cost";
        table_add_column(table, "CPI over its object's", "ratio")->section = "Cost";
        table_add_column(table, "Instructions", "count")->section = "Cost";
    }
    for (const char *const *title = WORDS("Hottest instruction", "Function", "Object"); *title;
         title++)
        table_add_column(table, *title, "")->section = "Code";
    table->columns[table->column_count - 3].is_detail = true;
}

static void add_spot(const struct composer *composer, struct table *table,
                     const struct spot_columns *chosen, const struct hot_spots *spots,
                     enum spot_kind kind, size_t index)
{
    const struct spot *spot = &spots->lists[kind].items[index];
    const struct code_map *code = &composer->analysis->run->code;
    const struct site *site = &code->sites[spot->site];
    struct cell *cell = table_add_row(table, index ? WEIGHT_PLAIN : WEIGHT_SUBTOTAL);
    table_set_tier(table, (uint8_t)kind);
    if (chosen->region)
        *cell++ = text_cell(spots->region);
    *cell++ = text_cell(KIND_TITLES[kind]);
    *cell++ = place_cell(composer, kind, spot);
    *cell++ = number_cell(spot->share_of_all, 1);
    if (chosen->selected)
        *cell++ = number_cell(spot->share_of_selected, 1);
    *cell++ = number_cell(spot->samples, 0);
    *cell++ =
        estimate_cell(spot->seconds, decimals_for(spots->lists[SPOT_OBJECT].items[0].seconds));
    for (size_t b = 0; b < MAX_SPOT_BANDS; b++)
        if (chosen->bands[b])
            *cell++ = sampled_band_cell(spot->bands[b]);
    if (chosen->cpi) {
        *cell++ = cpi_cell(spot);
        *cell++ = estimate_cell(spot->relative_cpi, 2);
        *cell =
            based_cell(spot->instructions, 0, spots->has_estimates ? BASIS_ESTIMATED : BASIS_EXACT);
        cell++->range = (float)(spot->instructions * spot->error);
    }
    *cell = text_cell(arena_format(composer->arena, "0x%" PRIx64 " %s", site->address,
                                   code->texts.items[site->instruction]));
    cell++->link = link_to_instruction(composer, spot->site);
    *cell++ = text_cell(shortened(composer, spot->function, LONGEST_NAME));
    *cell = text_cell(base_name(spot->object));
}

static void fill_grid(const struct composer *composer, struct sheet *sheet)
{
    const struct spot_columns chosen = choose_columns(composer);
    sheet->grid = document_new_table(composer->document);
    add_columns(composer, sheet->grid, &chosen);
    for (size_t r = 0; r < composer->hot_regions->count; r++)
        for (enum spot_kind kind = 0; kind < SPOT_INSTRUCTION; kind++)
            for (size_t i = 0; i < listed_spot_count(composer, r, kind); i++)
                add_spot(composer, sheet->grid, &chosen, &composer->hot_regions->items[r], kind, i);
}

void compose_hot_spots_sheet(struct composer *composer, const struct sheet_plan *plan,
                             struct sheet *sheet)
{
    (void)plan;
    const struct hot_spots *spots = composer->hot_regions->items;
    const bool is_brief = composer->budget->grid_rows > 0;
    sheet->subtitle = arena_format(
        composer->arena, "%s Address units are %" PRIu32 " bytes. %s%s%s%s",
        describe_samples(composer), spots->request->address_unit,
        is_brief ? "--format csv lists every spot of every region."
                 : "Click a place for its code; --table hotspots --format csv lists every spot.",
        spots->no_cpi ? " No CPI: " : "", spots->no_cpi ? spots->no_cpi : "",
        spots->no_cpi ? "." : "");
    if (!is_brief)
        sheet->subtitle =
            arena_format(composer->arena, "%s%s", sheet->subtitle, describe_missing_code(composer));
    if (!spots->lists[SPOT_OBJECT].count)
        sheet_add_text(sheet, BLOCK_LEAD, "No sample is selected.");
    else if (!is_brief)
        fill_grid(composer, sheet);
    for (enum spot_kind kind = 0; is_brief && kind < SPOT_INSTRUCTION; kind++)
        add_hottest(composer, sheet, 0, kind, SIZE_MAX);
}

enum { MOST_LINES_OF_A_PLACE = 12 };

static void add_lines(const struct composer *composer, struct place *place)
{
    AUTO(hot_regions_free)
    struct hot_regions lines =
        hot_lines_find(composer->hot_regions->finder, composer->selected, place->id);
    struct composer narrowed = *composer;
    struct sheet *details = arena_allocate(composer->arena, 1, sizeof *details);
    narrowed.hot_regions = &lines;
    add_hottest(&narrowed, details, 0, SPOT_LINE, MOST_LINES_OF_A_PLACE);
    if (details->blocks)
        arena_adopt(composer->arena, details->blocks);
    else
        details = NULL;
    place->details = details;
}

void add_place_details(const struct composer *composer)
{
    const struct document *document = composer->document;
    for (size_t s = 0; composer->hot_regions->count && s < document->sheet_count; s++) {
        const struct table *table = document->sheets[s].grid;
        if (!table || !table->places)
            continue;
        for (size_t row = 0; row < table->row_count; row++)
            if (table->places[row].kind != PLACE_GROUP)
                add_lines(composer, &table->places[row]);
        return;
    }
}
