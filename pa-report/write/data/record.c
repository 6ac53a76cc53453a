#include "pa-report/write/data/record.h"

#include <math.h>
#include <stdlib.h>

#include "core/util/csv_text.h"
#include "core/util/decimal.h"
#include "core/util/memory.h"

/* Where a spreadsheet splits at semicolons, our quotes mean nothing and each one starts a cell. */
static void append_guarded(struct text *line, const char *text)
{
    if (!text[plain_length(text)]) {
        text_add_string(line, text);
        return;
    }
    AUTO(text_free) struct text guarded = {0};
    for (const char *end; (end = strchr(text, ';')); text = end + 1) {
        const char first = end[1 + strspn(end + 1, " \"")];
        text_add(&guarded, "%.*s;%s", (int)(end - text), text,
                 first && strchr("=+-@", first) ? "'" : "");
    }
    text_add_string(&guarded, text);
    csv_append_text(line, guarded.data);
}

void csv_append_field(struct text *line, const char *text)
{
    text_add_string(line, ",");
    append_guarded(line, text);
}

void record_begin(struct record *record, const struct analysis *analysis)
{
    if (record->json)
        json_open(record->json, NULL, "{");
    else
        append_guarded(&record->pending, record->is_heading ? "run" : analysis->run->label);
}

void record_text(struct record *record, const char *name, const char *text)
{
    if (record->json)
        json_add_text(record->json, name, text);
    else
        csv_append_field(&record->pending, record->is_heading ? name : text);
}

void record_number(struct record *record, const char *name, double number)
{
    char text[NUMBER_TEXT_SIZE];
    if (record->json) {
        json_add_number(record->json, name, number);
        return;
    }
    record_text(record, name, "");
    if (!record->is_heading && isfinite(number))
        text_add_bytes(&record->pending, text, format_exactly(number, text));
}

/* The name if there is one, else the number, else "all". */
static void add_label(struct record *record, const char *field, const char *name, double number)
{
    if (name || number == NO_INDEX)
        record_text(record, field, name ? name : "all");
    else
        record_number(record, field, number);
}

void record_key(struct record *record, const struct joined *joined, const struct row *key)
{
    record_text(record, "region", joined->regions.items[key->region]);
    if (key->kind == ROW_GROUP) {
        record_text(record, "node", joined->groups[key->item].node);
        add_label(record, "group", NULL, joined->groups[key->item].number);
    } else {
        add_label(record, "process", process_name(joined, key->process), key->process);
        add_label(record, "thread", NULL,
                  key->kind == ROW_THREAD ? joined->threads[key->item].number : NO_INDEX);
    }
}

void record_whole_key(struct record *record, const struct joined *joined, const struct row *key)
{
    char time[CLOCK_TIME_SIZE];
    record_key(record, joined, key);
    if (row_clock_time(joined, key, time))
        record_text(record, "interval", time);
    else if (key->interval_ns)
        record_number(record, "interval", (double)key->interval_ns / 1e9);
    else
        record_text(record, "interval", "all");
    if (record->json && key->kind == ROW_THREAD) {
        record_text(record, "name", joined->threads[key->item].name);
        record_text(record, "role", thread_role_names[joined->threads[key->item].role]);
    }
}

void record_open(struct record *record, const char *name)
{
    if (record->json)
        json_open(record->json, name, "{");
}

void record_close(struct record *record)
{
    if (record->json)
        json_close(record->json, "}");
}

void record_end(struct record *record)
{
    record->is_heading = false;
    if (record->json) {
        json_close(record->json, "}\n");
        return;
    }
    text_add_string(&record->pending, "\n");
    text_flush(&record->pending, record->file, TEXT_BLOCK);
}
