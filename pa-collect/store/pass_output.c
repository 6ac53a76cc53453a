#include "pa-collect/store/pass_output.h"

#include <stdarg.h>
#include <stdlib.h>

#include "core/util/memory.h"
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

static void add_value(struct output_row *row, size_t place)
{
    row->values = make_room(row->values, place, sizeof *row->values);
    row->values[place] = NOT_COUNTED;
}

uint32_t pass_output_add_column(struct pass_output *output, const char *name)
{
    const uint32_t count = output->columns.count;
    const uint32_t place = names_add(&output->columns, name);
    for (size_t i = 0; place == count && i < output->row_count; i++)
        add_value(&output->rows[i], place);
    return place;
}

uint32_t pass_output_add_named_column(struct pass_output *output, const char *first,
                                      const char *second)
{
    char *name = format_text("%s%s", first, second);
    const uint32_t place = pass_output_add_column(output, name);
    free(name);
    return place;
}

void pass_output_make_share(struct pass_output *output, uint32_t column)
{
    index_map_add(&output->shares, column, 0);
}

void pass_output_add_exclusive_columns(struct pass_output *output)
{
    for (uint32_t i = 0, count = output->columns.count; i < count; i++)
        pass_output_add_named_column(output, RUN_EXCLUSIVE_PREFIX, output->columns.items[i]);
}

uint64_t *pass_output_add_row(struct pass_output *output, struct output_thread who)
{
    struct output_row *row = APPEND(output->rows, output->row_count);
    row->who = who;
    row->who.name = row->name = copy_text(who.name ? who.name : "");
    row->times = (struct counter_times){NOT_COUNTED, NOT_COUNTED};
    for (uint32_t i = 0; i < output->columns.count; i++)
        add_value(row, i);
    return row->values;
}

struct output_row *pass_output_add_followed(struct pass_output *output,
                                            const struct followed_thread *thread)
{
    pass_output_add_row(output, output_thread_of(thread));
    struct output_row *row = &output->rows[output->row_count - 1];
    row->followed = thread;
    return row;
}

void pass_output_add_estimates(struct pass_output *output)
{
    const uint32_t kernel = pass_output_add_column(output, "measuring_kernel_ns");
    const uint32_t stopped = pass_output_add_column(output, "measuring_stopped_ns");
    const uint32_t cpu = pass_output_add_column(output, "cpu_estimate_ns");
    for (const struct output_row *row = output->rows; row < output->rows + output->row_count;
         row++) {
        row->values[kernel] = row->followed->measuring_kernel_ns;
        row->values[stopped] = row->followed->measuring_stopped_ns;
        if (row->followed->usage.cpu_ns == NOT_COUNTED)
            row->values[cpu] = row->followed->cpu_estimate_ns;
    }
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
    index_map_free(&output->shares);
    run_info_free(&output->info);
    *output = (struct pass_output){0};
}
