#include "pa-collect/code/frame_table.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/csv_text.h"
#include "core/util/memory.h"
#include "core/util/number_set.h"
#include "core/util/text.h"
#include "pa-collect/code/system_code.h"

struct frame_table {
    FILE *file;
    struct names rows;
    struct number_set parts;
    struct number_set places;
    char **numbers; /* for each place */
};

struct frame_table *frame_table_new(FILE *file)
{
    struct frame_table *table = allocate(1, sizeof *table);
    table->file = file;
    fputs("object,address,function,file,line,inlined,own,frame\n", file);
    return table;
}

static void write_field(FILE *file, const char *text)
{
    csv_write_text(file, text ? text : "");
    fputc(',', file);
}

static uint32_t add_row(struct frame_table *table, const struct code_object *object,
                        const struct code_function *function, const struct code_line *line,
                        bool is_own)
{
    const char *name = line->inlined ? line->inlined : function->name;
    char *key = format_text("%p %" PRIx64 " %u %d %s\n%s", (const void *)object, function->start,
                            line->line, line->inlined != NULL, name ? name : "",
                            line->file ? line->file : "");
    const uint32_t count = table->rows.count;
    const uint32_t number = names_add(&table->rows, key);
    free(key);
    if (number < count)
        return number;
    write_field(table->file, code_object_path(object));
    fprintf(table->file, "0x%" PRIx64 ",", function->start);
    write_field(table->file, name);
    write_field(table->file, line->file);
    if (line->file)
        fprintf(table->file, "%" PRIu32, line->line);
    fprintf(table->file, ",%d,%d,%" PRIu32 "\n", line->inlined != NULL, is_own, number);
    return number;
}

static char *describe(struct frame_table *table, struct code_place place)
{
    struct code_function function = {0};
    code_object_function(place.object, place.address, &function);
    bool is_program;
    const struct line_stack lines = own_line_stack(place, &is_program);
    struct text numbers = {0};
    if (lines.count == 0)
        text_add(&numbers, "%" PRIu32,
                 add_row(table, place.object, &function, &(struct code_line){0}, is_program));
    for (size_t i = 0; i < lines.count; i++)
        text_add(&numbers, "%s%" PRIu32, i ? " " : "",
                 add_row(table, place.object, &function, &lines.frames[i],
                         !is_system_header(lines.frames[i].file)));
    free(lines.frames);
    return text_take(&numbers);
}

const char *frame_table_numbers(struct frame_table *table, struct code_place place)
{
    const uint64_t key = number_pair(number_set_add(&table->parts, (uintptr_t)place.object),
                                     number_set_add(&table->parts, place.address));
    uint32_t count = table->places.count;
    const uint32_t index = number_set_add(&table->places, key);
    if (index == count)
        *APPEND(table->numbers, count) = describe(table, place);
    return table->numbers[index];
}

void frame_table_free(struct frame_table *table)
{
    for (uint32_t i = 0; i < table->places.count; i++)
        free(table->numbers[i]);
    free(table->numbers);
    number_set_free(&table->places);
    number_set_free(&table->parts);
    names_free(&table->rows);
    free(table);
}
