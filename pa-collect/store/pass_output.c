#include "pa-collect/store/pass_output.h"

#include <stdarg.h>
#include <stdlib.h>

#include "core/memory.h"
#include "pa-collect/os/amount.h"

struct output_thread output_thread_of(const struct followed_thread *thread)
{
    return (struct output_thread){
        .thread = (uint32_t)thread->number,
        .creator = thread->creator ? (uint32_t)thread->creator->number : NO_INDEX,
        .ordinal = thread->ordinal,
        .name = thread->name,
        .role = thread->role,
    };
}

void pass_output_add_column(struct pass_output *output, const char *name)
{
    names_add(&output->columns, name);
}

void pass_output_add_exclusive_columns(struct pass_output *output)
{
    for (uint32_t i = 0, count = output->columns.count; i < count; i++) {
        char *name = format_text(RUN_EXCLUSIVE_PREFIX "%s", output->columns.items[i]);
        pass_output_add_column(output, name);
        free(name);
    }
}

uint64_t *pass_output_add_row(struct pass_output *output, struct output_thread who)
{
    struct output_row *row = APPEND(output->rows, output->row_count);
    row->who = who;
    row->who.name = row->name = copy_text(who.name ? who.name : "");
    row->values = allocate(output->columns.count, sizeof *row->values);
    for (uint32_t i = 0; i < output->columns.count; i++)
        row->values[i] = NOT_COUNTED;
    return row->values;
}

uint64_t *pass_output_add_followed(struct pass_output *output, const struct followed_thread *thread)
{
    uint64_t *values = pass_output_add_row(output, output_thread_of(thread));
    output->rows[output->row_count - 1].followed = thread;
    return values;
}

void pass_output_name_region(struct pass_output *output, const char *region, uint64_t calls)
{
    output->rows[output->row_count - 1].region = copy_text(region);
    output->rows[output->row_count - 1].calls = calls;
}

FILE *pass_output_add_table(struct pass_output *output, const char *name)
{
    struct output_table *table = allocate(1, sizeof *table);
    table->name = copy_text(name);
    table->stream = must_exist(open_memstream(&table->text, &table->length));
    output->tables = make_room(output->tables, output->table_count, sizeof(struct output_table *));
    output->tables[output->table_count++] = table;
    return table->stream;
}

void pass_output_skip(struct pass_output *output, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *reason = format_text_list(format, arguments);
    va_end(arguments);
    pass_output_free(output);
    output->skipped = reason;
}

void pass_output_free(struct pass_output *output)
{
    for (size_t i = 0; i < output->row_count; i++) {
        free(output->rows[i].region);
        free(output->rows[i].name);
        free(output->rows[i].values);
    }
    for (size_t i = 0; i < output->table_count; i++) {
        fclose(output->tables[i]->stream);
        free(output->tables[i]->text);
        free(output->tables[i]->name);
        free(output->tables[i]);
    }
    free(output->rows);
    free(output->tables);
    free(output->skipped);
    names_free(&output->columns);
    run_info_free(&output->info);
    *output = (struct pass_output){0};
}
