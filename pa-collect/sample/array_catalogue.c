#include "pa-collect/sample/array_catalogue.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/util/csv_text.h"
#include "core/util/memory.h"

static const char *keep(struct array_catalogue *catalogue, const char *text)
{
    const uint32_t number = names_add(&catalogue->texts, text ? text : "");
    return catalogue->texts.items[number];
}

uint32_t array_catalogue_add(struct array_catalogue *catalogue, struct named_array array)
{
    array.name = keep(catalogue, array.name);
    array.function = keep(catalogue, array.function);
    array.line.file = keep(catalogue, array.line.file);
    /* A line's blocks are one array, though it be compiled into several functions. */
    AUTO_FREE char *key =
        format_text("%d %" PRIu32 " %s\n%s", (int)array.kind, array.line.line, array.name,
                    array.line.line ? array.line.file : array.function);
    uint32_t count = catalogue->keys.count;
    const uint32_t number = names_add(&catalogue->keys, key);
    if (number == count)
        *APPEND(catalogue->items, count) = array;
    return number;
}

uint32_t array_catalogue_list(struct array_catalogue *catalogue, uint32_t array)
{
    return number_set_add(&catalogue->listed, array);
}

static void write_number(FILE *file, uint64_t number)
{
    fputc(',', file);
    if (number)
        fprintf(file, "%" PRIu64, number);
}

void array_catalogue_write(const struct array_catalogue *catalogue, FILE *file)
{
    fputs("array,kind,name,function,file,line,bytes,blocks,touched_bytes\n", file);
    for (uint32_t row = 0; row < catalogue->listed.count; row++) {
        const struct named_array *array = &catalogue->items[catalogue->listed.keys[row]];
        const char *const texts[] = {array->name, array->function, array->line.file};
        fprintf(file, "%" PRIu32 ",%s", row, array_kind_names[array->kind]);
        for (size_t i = 0; i < COUNT_OF(texts); i++) {
            fputc(',', file);
            csv_write_text(file, texts[i]);
        }
        write_number(file, array->line.line);
        write_number(file, array->bytes);
        write_number(file, array->blocks);
        write_number(file, array->touched_bytes);
        fputc('\n', file);
    }
}

void array_catalogue_free(struct array_catalogue *catalogue)
{
    names_free(&catalogue->keys);
    names_free(&catalogue->texts);
    number_set_free(&catalogue->listed);
    free(catalogue->items);
}
