#include "pa-report/document/run/callers_sheet.h"

#include <math.h>

enum { MOST_REGIONS = 4, MOST_TREE_ROWS = 60, MOST_FUNCTIONS = 30, MOST_SITES_OF_A_KIND = 8 };
enum { LONGEST_NAME = 56, LONGEST_CALLER = 32, DEEPEST_INDENT = 6 };

static const double LEAST_PART = 0.005;

static const char *const DEPARTURE_TITLES[DEPARTURE_COUNT] = {
    [DEPARTURE_LIBRARY] = "In a library",    [DEPARTURE_SPINNING] = "Waiting, on a CPU",
    [DEPARTURE_BLOCKED] = "Waiting, asleep", [DEPARTURE_ASLEEP] = "Other sleep",
    [DEPARTURE_SYSTEM_CALL] = "System call", [DEPARTURE_PAGE_FAULT] = "Page faults"};

struct listing {
    const struct composer *composer;
    const struct region_calls *calls;
    struct sheet *sheet;
    bool is_brief;
    double least_seconds; /* of a row of the tree */
};

bool callers_sheet_is_wanted(const struct composer *composer, const struct sheet_plan *plan)
{
    (void)plan;
    return composer->report->callers->count > 0;
}

/* A C++ function's parameters take more room than they are worth here. */
static const char *short_name(const struct listing *listing, const char *name, size_t width)
{
    const char *end = strrchr(name, ')');
    const char *start = end;
    for (int depth = 0; start && start > name && (depth += (*start == ')') - (*start == '('));)
        start--;
    if (start && start > name && !strstr(end, "::"))
        name = arena_format(listing->composer->arena, "%.*s%s", (int)(start - name), name,
                            strchr(end, '.') ? strchr(end, '.') : "");
    return shortened(listing->composer, name, width);
}

static const char *name_of(const struct listing *listing, uint32_t name, size_t width)
{
    return short_name(listing, listing->composer->report->callers->names.items[name], width);
}

static struct table *new_time_table(const struct listing *listing, const char *last)
{
    struct table *table = document_new_table(listing->composer->document);
    table_add_column(table, "Function", "");
    table->key_columns = 1;
    table_add_column(table, "With callees", "s")->optional = true;
    table_add_column(table, "With callees", "% of samples");
    table_add_column(table, "Own", "% of samples");
    table_add_column(table, "Main band", "")->optional = true;
    table_add_column(table, last, "")->optional = true;
    return table;
}

static void add_time_row(const struct listing *listing, struct table *table, struct cell name,
                         const struct call_time *time, const char *last)
{
    const double all = listing->calls->nodes->time.seconds;
    struct cell *cell = table_add_row(table, WEIGHT_PLAIN);
    *cell++ = name;
    *cell++ = based_cell(time->seconds, decimals_for(all), BASIS_ESTIMATED);
    *cell++ = based_cell(100 * time->seconds / all, 1, BASIS_ESTIMATED);
    *cell++ = based_cell(100 * time->own_seconds / all, 1, BASIS_ESTIMATED);
    *cell++ = text_cell(describe_call_band(listing->composer, time));
    *cell = text_cell(last);
}

static bool is_shown(const struct listing *listing, uint32_t node)
{
    return node != NO_INDEX && listing->calls->nodes[node].time.seconds >= listing->least_seconds;
}

/* An only callee keeps its caller's indent, or a long chain would leave the page. */
static void add_branch(const struct listing *listing, struct table *table, uint32_t index,
                       size_t depth, bool is_only)
{
    const struct region_calls *calls = listing->calls;
    const struct call_node *node = &calls->nodes[index];
    const bool has_row = !is_starting_frame(listing->composer, calls, node);
    if (has_row) {
        struct cell name =
            text_cell(arena_format(listing->composer->arena, "%s%s%s", is_only ? "↳ " : "",
                                   depth > DEEPEST_INDENT && !is_only
                                       ? arena_format(listing->composer->arena, "(%zu) ", depth)
                                       : "",
                                   name_of(listing, node->name, LONGEST_NAME)));
        name.depth = (uint8_t)(depth < DEEPEST_INDENT ? depth : DEEPEST_INDENT);
        add_time_row(listing, table, name, &node->time,
                     describe_frame_line(listing->composer, node->call));
    }
    const bool has_one = is_shown(listing, node->first_child) &&
                         !is_shown(listing, calls->nodes[node->first_child].next_sibling);
    for (uint32_t child = node->first_child; is_shown(listing, child);
         child = calls->nodes[child].next_sibling)
        add_branch(listing, table, child, depth + (has_row && !has_one), has_row && has_one);
}

static size_t count_shown(const struct listing *listing)
{
    size_t count = 0;
    for (uint32_t i = 0; i < listing->calls->node_count; i++)
        count += is_shown(listing, i);
    return count;
}

/* A chain that is longer than the table is shown whole. */
static void add_tree(struct listing *listing)
{
    const double all = listing->calls->nodes->time.seconds;
    listing->least_seconds = LEAST_PART * all;
    while (count_shown(listing) > MOST_TREE_ROWS && listing->least_seconds < all / 10)
        listing->least_seconds *= 1.1;
    struct table *table = new_time_table(listing, "Called at");
    add_branch(listing, table, 0, 0, false);
    sheet_add_headed_table(listing->sheet,
                           arena_format(listing->composer->arena, "Call tree, down to %.1f%%",
                                        100 * listing->least_seconds / all),
                           table);
}

static const char *describe_callers(const struct listing *listing,
                                    const struct called_function *function)
{
    struct text text = {0};
    for (size_t i = 0; i < MOST_NAMED_CALLERS - 1; i++) {
        const double percent = 100 * function->callers[i].seconds / function->time.seconds;
        if (percent >= 1)
            text_add(&text, "%s%s %.0f%%", i ? ", " : "",
                     name_of(listing, function->callers[i].name, LONGEST_CALLER), percent);
    }
    return arena_adopt(listing->composer->arena, text_take(&text));
}

/* Those that only pass the time on are in the tree. */
static void add_functions(const struct listing *listing)
{
    const struct region_calls *calls = listing->calls;
    struct table *table = new_time_table(listing, "Called from");
    const size_t most = listing->is_brief ? listing->composer->budget->grid_rows : MOST_FUNCTIONS;
    for (size_t i = 0; i < calls->function_count && table->row_count < most; i++) {
        const struct called_function *function = &calls->functions[i];
        const double least = LEAST_PART * calls->nodes->time.seconds;
        if (function->time.own_seconds >= least || function->callers[1].seconds >= least)
            add_time_row(listing, table, text_cell(name_of(listing, function->name, LONGEST_NAME)),
                         &function->time, describe_callers(listing, function));
    }
    sheet_add_headed_table(listing->sheet, "Functions that work, or have several callers", table);
}

static void add_site(const struct listing *listing, struct table *table,
                     const struct call_site *site, double part)
{
    const struct composer *composer = listing->composer;
    const bool is_fault = site->departure == DEPARTURE_PAGE_FAULT;
    const char *function =
        site->frame ? composer->analysis->run->code.texts.items[site->frame->function] : NULL;
    struct cell *cell = table_add_row(table, WEIGHT_PLAIN);
    *cell++ = text_cell(DEPARTURE_TITLES[site->departure]);
    *cell++ = text_cell(function ? short_name(listing, function, LONGEST_CALLER) : "none known");
    *cell++ = text_cell(describe_frame_line(composer, site->frame));
    *cell++ = text_cell(short_name(listing, site->callee, LONGEST_CALLER));
    *cell++ = is_fault ? text_cell("")
                       : based_cell(site->amount > 0 ? site->amount : NAN, 3, BASIS_ESTIMATED);
    *cell++ = is_fault ? based_cell(site->amount, 0, BASIS_ESTIMATED) : text_cell("");
    *cell = based_cell(100 * part, 0, BASIS_ESTIMATED);
}

static double weight_of(const struct call_site *site)
{
    return site->amount > 0 ? site->amount : site->samples;
}

static void add_sites(const struct listing *listing)
{
    const struct region_calls *calls = listing->calls;
    struct table *table = document_new_titled_table(
        listing->composer->document, WORDS("What", "Your function", "Line", "Calls"));
    table->key_columns = 1;
    table->columns[1].optional = true;
    table_add_column(table, "Time", "s");
    table_add_column(table, "Page faults", "count")->optional = true;
    table_add_column(table, "Of its kind", "%");
    double totals[DEPARTURE_COUNT] = {0};
    size_t shown[DEPARTURE_COUNT] = {0};
    for (size_t i = 0; i < calls->site_count; i++)
        totals[calls->sites[i].departure] += weight_of(&calls->sites[i]);
    for (size_t i = 0; i < calls->site_count; i++) {
        const struct call_site *site = &calls->sites[i];
        const bool is_timed = site->amount > 0 && site->departure != DEPARTURE_PAGE_FAULT;
        if ((!is_timed || site->amount >= LEAST_PART * calls->nodes->time.seconds) &&
            shown[site->departure]++ < MOST_SITES_OF_A_KIND)
            add_site(listing, table, site, weight_of(site) / totals[site->departure]);
    }
    sheet_add_headed_table(listing->sheet,
                           "Libraries, waits and the kernel, by the line of yours that led there",
                           table);
}

static void add_lead(const struct listing *listing)
{
    const struct region_calls *calls = listing->calls;
    const double all = calls->nodes->time.seconds;
    char buffer[CELL_TEXT_SIZE];
    const struct cell count = number_cell(calls->samples, 0);
    struct text text = {0};
    text_add(&text, "Region %s: %.3g s of user code over all selected threads, from %s stacks.",
             calls->region, all, cell_text(&count, buffer));
    if (calls->cut_seconds > LEAST_PART * all)
        text_add(&text,
                 " For %.0f%% of it the outer callers are unknown. That time is under " CUT_NAME
                 ", and is missing from their figures.",
                 100 * calls->cut_seconds / all);
    sheet_add_text(listing->sheet, BLOCK_LEAD,
                   arena_adopt(listing->composer->arena, text_take(&text)));
}

static void add_region(const struct composer *composer, struct sheet *sheet,
                       const struct region_calls *calls)
{
    struct listing listing = {composer, calls, sheet, composer->budget->grid_rows > 0, 0};
    const size_t first = sheet->block_count;
    add_lead(&listing);
    if (calls->nodes->time.seconds > 0) {
        if (composer->budget->has_flame_graphs)
            add_flame_graph(composer, sheet, calls);
        add_tree(&listing);
        add_functions(&listing);
    }
    add_sites(&listing);
    sheet_set_region(sheet, first, calls->region);
}

void compose_callers_sheet(struct composer *composer, const struct sheet_plan *plan,
                           struct sheet *sheet)
{
    (void)plan;
    const struct callers *callers = composer->report->callers;
    const size_t most = composer->budget->grid_rows ? 1 : MOST_REGIONS;
    for (size_t r = 0; r < callers->count && r < most; r++)
        add_region(composer, sheet, &callers->regions[r]);
    sheet->subtitle = "Inlined functions count as calls, and ↳ marks the only callee shown. "
                      "--table stacks, callers or callsites with --format csv lists all.";
}
