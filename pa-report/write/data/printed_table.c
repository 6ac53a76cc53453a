#include <stdlib.h>

#include "pa-report/analyse/judge/quotes.h"
#include "pa-report/write/data/record.h"

static void add_quote(struct record *record, const struct analysis *analysis,
                      const struct quote *quote)
{
    const struct joined *joined = &analysis->joined;
    record_begin(record, analysis);
    record_whole_key(record, joined, &joined->rows[quote->row]);
    record_text(record, "printed_by", quotes_tool(joined));
    record_text(record, "group", quote->group);
    record_text(record, "figure", quote->name);
    record_number(record, "value", quote->value);
    record_text(record, "remark", quote->is_doubtful ? QUOTE_WITHHELD : "");
    record_end(record);
}

void printed_table(struct record *record, const struct report *report)
{
    size_t count;
    struct quote *quotes = quotes_list(&report->analysis->joined, report->selected, &count);
    if (record->is_heading)
        add_quote(record, report->analysis, &(struct quote){.group = "", .name = ""});
    for (size_t i = 0; i < count; i++)
        add_quote(record, report->analysis, &quotes[i]);
    free(quotes);
}
