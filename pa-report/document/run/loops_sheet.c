/* Each region's loops, with the inner ones indented. */
#include "pa-report/document/run/loops_sheet.h"

#include <inttypes.h>
#include <math.h>

#include "core/util/text.h"
#include "pa-report/analyse/judge/rerun_advice.h"
#include "pa-report/document/run/hot_spot_sheets.h"

enum { MOST_REGIONS = 12, MOST_LINES = 100 };
enum { LONGEST_NAME = 36, DEEPEST_INDENT = 6 };

/* In percent. */
static const double LEAST_SHARE = 0.3;

static const struct shown_figure {
    const char *section;
    const char *title;
    const char *meaning;
} SHOWN[LOOP_FIGURE_COUNT] = {
    [LOOP_SECONDS] = {"Time", "CPU time", "Summed over threads."},
    [LOOP_SHARE] = {"Time", "Share", "Of the region's samples, with its inner loops."},
    [LOOP_OWN_SHARE] = {"Time", "Own share", "Without its inner loops."},
    [LOOP_ITERATIONS] = {"Iterations", "Iterations",
                         "Of the machine code. An unrolled or vectorised loop does several of the "
                         "source's in one."},
    [LOOP_TRIPS] = {"Iterations", "Trip count", "Iterations each time that the loop is reached."},
    [LOOP_CYCLES] = {"Iterations", "Cycles each", "That an iteration took."},
    [LOOP_LEAST_CYCLES] =
        {"Iterations", "Least cycles",
         "What an iteration would take with its data in L1 and its branches predicted."},
    [LOOP_INSTRUCTIONS] = {"Work", "Instructions", NULL},
    [LOOP_IPC] = {"Work", "IPC", NULL},
    [LOOP_FP_OPS] = {"Work", "FP operations", NULL},
    [LOOP_MFLOPS] = {"Work", "FP rate", "Of one thread while it is in the loop."},
    [LOOP_VECTOR_BITS] = {"Work", "Vector width",
                          "That does most of its FP operations, or else much of its work."},
    [LOOP_LOAD_BYTES] = {"Data", "Loaded", "By its instructions, from any cache or memory."},
    [LOOP_STORE_BYTES] = {"Data", "Stored", NULL},
    [LOOP_L1D_MISSES] = {"Data", "L1D misses", NULL},
    [LOOP_L2_MISSES] = {"Data", "L2 misses", NULL},
    [LOOP_MEMORY_BYTES] = {"Data", "Memory traffic", "With write-allocate and write-backs."},
    [LOOP_MEMORY_THROUGHPUT] = {"Data", "Memory throughput",
                                "Of one thread while it is in the loop."},
    [LOOP_INTENSITY] = {"Data", "Intensity", "FP operations for each byte of memory traffic."},
    [LOOP_FOOTPRINT] = {"Data", "Footprint", "Roughly the data that one thread's loop goes over."},
};

/* The order on the sheet: first what decides where to look. */
static const enum loop_figure SHEET_FIGURES[] = {LOOP_SHARE,
                                                 LOOP_OWN_SHARE,
                                                 LOOP_SECONDS,
                                                 LOOP_MFLOPS,
                                                 LOOP_VECTOR_BITS,
                                                 LOOP_IPC,
                                                 LOOP_FP_OPS,
                                                 LOOP_TRIPS,
                                                 LOOP_CYCLES,
                                                 LOOP_LEAST_CYCLES,
                                                 LOOP_MEMORY_THROUGHPUT,
                                                 LOOP_INTENSITY,
                                                 LOOP_MEMORY_BYTES,
                                                 LOOP_LOAD_BYTES,
                                                 LOOP_STORE_BYTES,
                                                 LOOP_L1D_MISSES,
                                                 LOOP_L2_MISSES,
                                                 LOOP_FOOTPRINT};
static const enum loop_figure BRIEF_FIGURES[] = {
    LOOP_SHARE,        LOOP_MFLOPS, LOOP_VECTOR_BITS,      LOOP_CYCLES,
    LOOP_LEAST_CYCLES, LOOP_TRIPS,  LOOP_MEMORY_THROUGHPUT};
enum { NEEDED_IN_BRIEF = 5 };

struct layout {
    const struct composer *composer;
    bool is_brief;
    size_t region_count;
    enum loop_figure figures[LOOP_FIGURE_COUNT];
    size_t figure_count;
    bool bands[MAX_SPOT_BANDS];
    bool has_remarks;
};

bool loops_sheet_is_wanted(const struct composer *composer, const struct sheet_plan *plan)
{
    (void)plan;
    return composer->loops->count > 0;
}

const struct region_loops *loops_of_region(const struct composer *composer, uint32_t region)
{
    for (size_t i = 0; i < composer->loops->count; i++)
        if (composer->loops->regions[i].spots->region_index == region)
            return &composer->loops->regions[i];
    return NULL;
}

struct cell loop_place_cell(const struct composer *composer, const struct loop_line *line)
{
    struct cell cell =
        text_cell(line->loop->line ? arena_format(composer->arena, "%s:%" PRIu32,
                                                  base_name(line->file), line->loop->line)
                                   : arena_format(composer->arena, "%s+0x%" PRIx64,
                                                  base_name(line->object), line->address));
    cell.link = link_to_source(composer, line->site);
    cell.link = cell.link ? cell.link : link_to_instruction(composer, line->site);
    return cell;
}

struct column *add_loop_column(struct table *table, enum loop_figure figure)
{
    const char *unit = same_text(loop_figure_kinds[figure].unit, "%")
                           ? "% of samples"
                           : loop_figure_kinds[figure].unit;
    const bool needs_unit = word_index(unit, WORDS("count", "ratio", "cycle")) < 0;
    struct column *column = table_add_column(table, SHOWN[figure].title, needs_unit ? unit : "");
    column->meaning = SHOWN[figure].meaning;
    return column;
}

struct cell loop_figure_cell(const struct loop_line *line, enum loop_figure figure)
{
    const struct amount *amount = &line->figures[figure];
    const char *unit = loop_figure_kinds[figure].unit;
    if (figure == LOOP_VECTOR_BITS && amount->number == 0)
        return text_cell("scalar");
    /* Only innermost loops have these. */
    if ((figure == LOOP_LEAST_CYCLES || figure == LOOP_FOOTPRINT) && isnan(amount->number))
        return text_cell("");
    const bool is_whole = word_index(unit, WORDS("count", "B", "bit")) >= 0 && figure != LOOP_TRIPS;
    const bool has_tenths =
        same_text(unit, "%") || same_text(unit, "cycle") || figure == LOOP_TRIPS;
    struct cell cell = based_cell(amount->number,
                                  is_whole || amount->number == 0 ? 0
                                  : has_tenths ? amount->number < 100 || same_text(unit, "%")
                                               : decimals_for(amount->number),
                                  amount->basis);
    cell.range = (float)amount->range;
    return cell;
}

/* So that at most `most` loops are shown, and an inner one never without those around it. */
static double least_shown_share(const struct region_loops *region, size_t most)
{
    for (int step = 0;; step++) {
        const double least = LEAST_SHARE * pow(1.25, step);
        size_t count = 0;
        for (size_t i = 0; i < region->count; i++)
            count += region->lines[i].figures[LOOP_SHARE].number >= least;
        if (count <= most)
            return least;
    }
}

static bool has_figure(const struct layout *layout, enum loop_figure figure)
{
    for (size_t r = 0; r < layout->region_count; r++)
        for (size_t i = 0; i < layout->composer->loops->regions[r].count; i++)
            if (!isnan(layout->composer->loops->regions[r].lines[i].figures[figure].number))
                return true;
    return false;
}

static struct layout choose_layout(const struct composer *composer)
{
    const struct loops *loops = composer->loops;
    struct layout layout = {.composer = composer, .is_brief = composer->budget->grid_rows > 0};
    layout.region_count = layout.is_brief               ? 1
                          : loops->count < MOST_REGIONS ? loops->count
                                                        : MOST_REGIONS;
    const enum loop_figure *figures = layout.is_brief ? BRIEF_FIGURES : SHEET_FIGURES;
    for (size_t i = 0; i < (layout.is_brief ? COUNT_OF(BRIEF_FIGURES) : COUNT_OF(SHEET_FIGURES));
         i++)
        if (has_figure(&layout, figures[i]))
            layout.figures[layout.figure_count++] = figures[i];
    for (size_t r = 0; !layout.is_brief && r < layout.region_count; r++)
        for (size_t i = 0; i < loops->regions[r].count; i++) {
            layout.has_remarks |= *loops->regions[r].lines[i].remark != '\0';
            for (size_t b = 0; b < MAX_SPOT_BANDS; b++)
                layout.bands[b] |= loops->regions[r].lines[i].bands[b] >= 0.5;
        }
    return layout;
}

static void add_columns(const struct layout *layout, struct table *table)
{
    const struct composer *composer = layout->composer;
    if (layout->region_count > 1)
        table_add_column(table, "Region", "");
    table_add_column(table, "Loop", "");
    table->key_columns = table->column_count;
    if (!layout->is_brief)
        table_add_column(table, "Function", "");
    if (layout->has_remarks)
        table_add_column(table, "Why not vectorised", "")->meaning =
            "From the remarks that the compiler saved.";
    for (size_t i = 0; i < layout->figure_count; i++) {
        struct column *column = add_loop_column(table, layout->figures[i]);
        column->section = SHOWN[layout->figures[i]].section;
        if (layout->is_brief && layout->figures[i] == LOOP_VECTOR_BITS) {
            column->title = "Bits";
            column->unit = "";
        }
        column->optional = layout->is_brief && i >= NEEDED_IN_BRIEF;
        column->is_detail = !layout->is_brief && layout->figures[i] >= LOOP_LOAD_BYTES &&
                            layout->figures[i] <= LOOP_MEMORY_BYTES &&
                            column->section == column[-1].section;
        if (layout->figures[i] == LOOP_LEAST_CYCLES && !layout->is_brief) {
            column = table_add_column(table, "Set by", "");
            column->section = SHOWN[LOOP_LEAST_CYCLES].section;
            column->meaning =
                "Throughput: the number of instructions. Latency: a chain of dependent ones.";
        }
    }
    if (layout->is_brief) {
        table_add_column(table, "Main band", "")->optional = true;
        return;
    }
    struct column *strides = table_add_column(table, "Strides", "B");
    strides->section = SHOWN[LOOP_FOOTPRINT].section;
    strides->meaning = "How far its own accesses move in an iteration.";
    for (size_t b = 0; b < MAX_SPOT_BANDS; b++)
        if (layout->bands[b])
            add_sampled_band_column(composer, table, b);
}

static void add_line(const struct layout *layout, struct table *table,
                     const struct region_loops *region, const struct loop_line *line)
{
    const struct composer *composer = layout->composer;
    struct cell *cell = table_add_row(table, line->depth ? WEIGHT_PLAIN : WEIGHT_SUBTOTAL);
    if (layout->region_count > 1)
        *cell++ = text_cell(region->spots->region);
    *cell = loop_place_cell(composer, line);
    cell++->depth = (uint8_t)(line->depth < DEEPEST_INDENT ? line->depth : DEEPEST_INDENT);
    if (!layout->is_brief)
        *cell++ = text_cell(shortened(composer, line->function, LONGEST_NAME));
    if (layout->has_remarks)
        *cell++ = text_cell(line->remark);
    for (size_t i = 0; i < layout->figure_count; i++) {
        /* An outer loop's long numbers would crowd out the inner ones' columns. */
        const bool is_crowding =
            layout->is_brief && layout->figures[i] == LOOP_CYCLES &&
            2 * line->figures[LOOP_OWN_SHARE].number < line->figures[LOOP_SHARE].number;
        *cell++ = is_crowding ? text_cell("") : loop_figure_cell(line, layout->figures[i]);
        if (layout->figures[i] == LOOP_LEAST_CYCLES && !layout->is_brief)
            *cell++ = text_cell(line->limit);
    }
    if (layout->is_brief) {
        *cell = text_cell(describe_largest_band(composer, line->bands));
        return;
    }
    *cell++ = text_cell(line->strides);
    for (size_t b = 0; b < MAX_SPOT_BANDS; b++)
        if (layout->bands[b])
            *cell++ = sampled_band_cell(line->bands[b]);
}

static const char *describe_gaps(const struct layout *layout)
{
    const struct composer *composer = layout->composer;
    const struct region_loops *region = composer->loops->regions;
    if (region->spots->request->filters.count)
        return " With a filter, only the samples give a loop's work.";
    if (region->spots->has_estimates || !region->spots->no_cpi || has_figure(layout, LOOP_TRIPS))
        return region->has_withheld ? " An n/a is too uncertain to act on; a longer run narrows it."
                                    : "";
    if (!rerun_can_add_exact_pass(composer->analysis))
        return "";
    return arena_format(
        composer->arena, " Only the samples give its work here; this counts it: %s",
        (char *)arena_adopt(composer->arena, rerun_exact_command(composer->joined)));
}

void compose_loops_sheet(struct composer *composer, const struct sheet_plan *plan,
                         struct sheet *sheet)
{
    (void)plan;
    const struct layout layout = choose_layout(composer);
    struct table *table = document_new_table(composer->document);
    add_columns(&layout, table);
    for (size_t r = 0; r < layout.region_count; r++) {
        const struct region_loops *region = &composer->loops->regions[r];
        const double least =
            least_shown_share(region, layout.is_brief ? composer->budget->grid_rows : MOST_LINES);
        for (size_t i = 0; i < region->count; i++)
            if (region->lines[i].figures[LOOP_SHARE].number >= least)
                add_line(&layout, table, region, &region->lines[i]);
    }
    sheet->subtitle = arena_format(
        composer->arena,
        "%s%s%sA loop's figures include the loops indented under it, but not the "
        "functions that it calls. "
        "Rates are one thread's. %s--format csv lists every loop.%s",
        layout.is_brief ? "Region " : "",
        layout.is_brief ? composer->loops->regions->spots->region : "", layout.is_brief ? ". " : "",
        layout.is_brief ? "" : "--table loops ", describe_gaps(&layout));
    if (layout.is_brief)
        sheet_add_table(sheet, BLOCK_TABLE, table);
    else
        sheet->grid = table;
}

/* NULL if none is left that is worth a line. */
static const struct loop_line *take_longest(const struct region_loops *loops, bool *is_taken)
{
    size_t longest = SIZE_MAX;
    double most = 1; /* percent */
    for (size_t i = 0; i < loops->count; i++) {
        if (!is_taken[i] && loops->lines[i].figures[LOOP_OWN_SHARE].number > most) {
            most = loops->lines[i].figures[LOOP_OWN_SHARE].number;
            longest = i;
        }
    }
    if (longest == SIZE_MAX)
        return NULL;
    is_taken[longest] = true;
    return &loops->lines[longest];
}

void add_longest_loops(const struct composer *composer, struct sheet *sheet, uint32_t region,
                       size_t most)
{
    const struct region_loops *loops = loops_of_region(composer, region);
    if (!loops)
        return;
    AUTO_FREE bool *is_taken = allocate(loops->count, sizeof *is_taken);
    struct table *table = document_new_titled_table(composer->document, WORDS("Loop"));
    add_loop_column(table, LOOP_OWN_SHARE);
    table_add_column(table, "Main band", "")->is_terse = true;
    table_add_column(table, "Function", "");
    add_loop_column(table, LOOP_VECTOR_BITS)->optional = true;
    for (const struct loop_line *line;
         table->row_count < most && (line = take_longest(loops, is_taken));) {
        struct cell *cells = table_add_row(table, WEIGHT_PLAIN);
        cells[0] = loop_place_cell(composer, line);
        cells[1] = loop_figure_cell(line, LOOP_OWN_SHARE);
        cells[2] = text_cell(describe_largest_band(composer, line->bands));
        cells[3] = text_cell(shortened(composer, line->function, LONGEST_NAME));
        if (!isnan(line->figures[LOOP_VECTOR_BITS].number))
            cells[4] = loop_figure_cell(line, LOOP_VECTOR_BITS);
    }
    sheet_add_headed_table(sheet, "Loops, without their inner ones, as a share of the same samples",
                           table);
}
