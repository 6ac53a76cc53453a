/* The figures that the input's own tool printed, one to a row. */
#include <math.h>
#include <sys/param.h>

#include "pa-report/analyse/judge/quotes.h"
#include "pa-report/document/run/sheets.h"

enum { MOST_ROWS = 5000 };

bool printed_sheet_is_wanted(const struct composer *composer, const struct sheet_plan *plan)
{
    (void)plan;
    return quotes_exist(composer->joined);
}

/* As many as the tool gave, up to four digits. */
static uint8_t decimals_of(double value)
{
    enum { MOST_DECIMALS = 9 };
    uint8_t decimals = 0;
    for (double scaled = fabs(value);
         decimals < MOST_DECIMALS && scaled < 1000 && fabs(scaled - round(scaled)) > 1e-9 * scaled;
         decimals++)
        scaled *= 10;
    return decimals;
}

static struct cell index_cell(uint32_t number)
{
    return number == NO_INDEX ? text_cell("all") : number_cell(number, 0);
}

static void add_quote(const struct composer *composer, struct table *table,
                      const struct quote *quote)
{
    const struct joined *joined = composer->joined;
    const struct row *key = &joined->rows[quote->row];
    struct cell *cell = table_add_row(table, WEIGHT_PLAIN);
    *cell++ = text_cell(region_name(composer, key->region));
    *cell++ = index_cell(key->process);
    *cell++ = index_cell(key->kind == ROW_THREAD ? joined->threads[key->item].number : NO_INDEX);
    if (joined->row_count > joined->whole_row_count)
        *cell++ =
            key->interval_ns ? number_cell((double)key->interval_ns / 1e9, 3) : text_cell("all");
    *cell++ = text_cell(quote->group);
    *cell++ = text_cell(quote->name);
    *cell = number_cell(quote->value, decimals_of(quote->value));
}

void compose_printed_sheet(struct composer *composer, const struct sheet_plan *plan,
                           struct sheet *sheet)
{
    (void)plan;
    const struct joined *joined = composer->joined;
    size_t count;
    AUTO_FREE struct quote *quotes = quotes_list(joined, composer->selected, &count);
    struct table *table = sheet->grid = document_new_table(composer->document);
    add_key_columns(composer, table);
    if (joined->row_count > joined->whole_row_count)
        table_add_column(table, "Interval's end", "s");
    table_add_titles(table, WORDS("Group or event", "Figure", "Value as printed"));
    bool has_doubtful = false;
    for (size_t i = 0; i < MIN(count, MOST_ROWS); i++) {
        add_quote(composer, table, &quotes[i]);
        has_doubtful |= quotes[i].is_doubtful;
    }
    sheet->subtitle = arena_format(
        composer->arena,
        "These figures are not ours: %s printed them, by its own formulas, and they are not "
        "checked.%s%s",
        quotes_tool(joined),
        has_doubtful ? " They are n/a for a thread with a count that cannot be right." : "",
        count > MOST_ROWS ? " Only the first are here; --table printed gives them all." : "");
}
