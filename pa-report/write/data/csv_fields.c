#include "pa-report/write/data/csv_fields.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/csv_text.h"
#include "core/util/decimal.h"
#include "core/util/text.h"

/* Where a spreadsheet splits at semicolons, our quotes mean nothing and each one starts a cell. */
void csv_put_text(struct csv *csv, const char *text)
{
    const size_t plain = plain_length(text);
    if (!text[plain]) {
        text_add_bytes(&csv->pending, text, plain);
        return;
    }
    struct text guarded = {0};
    for (const char *end; (end = strchr(text, ';')); text = end + 1) {
        const char first = end[1 + strspn(end + 1, " \"")];
        text_add(&guarded, "%.*s;%s", (int)(end - text), text,
                 first && strchr("=+-@", first) ? "'" : "");
    }
    if (guarded.data)
        text_add(&guarded, "%s", text);
    csv_append_text(&csv->pending, guarded.data ? guarded.data : text);
    free(guarded.data);
}

void csv_add_text(struct csv *csv, const char *text)
{
    csv_add_literal(csv, ",");
    csv_put_text(csv, text);
}

void csv_add_number(struct csv *csv, double number)
{
    char text[1 + NUMBER_TEXT_SIZE] = ",";
    if (isfinite(number))
        format_exactly(number, text + 1);
    csv_add_literal(csv, text);
}

void csv_end_row(struct csv *csv)
{
    csv_add_literal(csv, "\n");
    text_flush(&csv->pending, csv->file, TEXT_BLOCK);
}

static void add_index(struct csv *csv, uint32_t index)
{
    if (index == NO_INDEX)
        csv_add_literal(csv, ",all");
    else
        csv_add_number(csv, index);
}

void csv_write_key(struct csv *csv, const struct analysis *analysis, const struct row *key)
{
    const struct joined *joined = &analysis->joined;
    csv_put_text(csv, analysis->run->label);
    csv_add_text(csv, joined->regions.items[key->region]);
    if (key->kind == ROW_GROUP) {
        csv_add_text(csv, joined->groups[key->item].node);
        add_index(csv, joined->groups[key->item].number);
    } else {
        if (process_name(joined, key->process))
            csv_add_text(csv, process_name(joined, key->process));
        else
            add_index(csv, key->process);
        add_index(csv, key->kind == ROW_THREAD ? joined->threads[key->item].number : NO_INDEX);
    }
}
