#include "pa-report/write/data/csv_fields.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/csv_text.h"
#include "core/util/text.h"
#include "pa-report/analyse/judge/listing.h"

/* Where a spreadsheet splits at semicolons, our quotes mean nothing and each one starts a cell. */
void csv_put_text(FILE *file, const char *text)
{
    struct text guarded = {0};
    for (const char *end; (end = strchr(text, ';')); text = end + 1) {
        const char first = end[1 + strspn(end + 1, " \"")];
        text_add(&guarded, "%.*s;%s", (int)(end - text), text,
                 first && strchr("=+-@", first) ? "'" : "");
    }
    if (guarded.data)
        text_add(&guarded, "%s", text);
    csv_write_text(file, guarded.data ? guarded.data : text);
    free(guarded.data);
}

void csv_add_text(FILE *file, const char *text)
{
    fputc(',', file);
    csv_put_text(file, text);
}

void csv_add_number(FILE *file, double number)
{
    char text[NUMBER_TEXT_SIZE] = "";
    if (isfinite(number))
        format_exactly(number, text);
    fprintf(file, ",%s", text);
}

static void add_index(FILE *file, uint32_t index)
{
    if (index == NO_INDEX)
        fputs(",all", file);
    else
        fprintf(file, ",%" PRIu32, index);
}

void csv_write_key(FILE *file, const struct analysis *analysis, const struct row *key)
{
    const struct joined *joined = &analysis->joined;
    csv_put_text(file, analysis->run->label);
    csv_add_text(file, joined->regions.items[key->region]);
    if (key->kind == ROW_GROUP) {
        csv_add_text(file, joined->groups[key->item].node);
        add_index(file, joined->groups[key->item].number);
    } else {
        if (process_name(joined, key->process))
            csv_add_text(file, process_name(joined, key->process));
        else
            add_index(file, key->process);
        add_index(file, key->kind == ROW_THREAD ? joined->threads[key->item].number : NO_INDEX);
    }
}
