#include "pa-collect/store/counts_file.h"

#include <inttypes.h>

#include "core/util/csv_text.h"
#include "core/util/memory.h"
#include "pa-collect/os/amount.h"

#define WHO_COLUMNS "region,process,thread,creator,ordinal,name,role,omp,"
#define FOLLOWED_COLUMNS                                                                           \
    "cpu,group,start_ns,enabled_ns,running_ns,calls,elapsed_ns,cpu_ns,kernel_ns,"                  \
    "kernel_estimate_ns,run_queue_ns,steal_ns,throttled_ns,allowed_cpus,migrations_count,"         \
    "page_faults_count,context_switches_count,"

struct counts_file {
    const struct pass_output *output;
    const struct row_context *context;
    FILE *stream;
};

static void write_amount(FILE *file, uint64_t amount)
{
    if (amount != NOT_COUNTED)
        fprintf(file, "%" PRIu64, amount);
    fputc(',', file);
}

static void write_index(FILE *file, uint32_t index)
{
    write_amount(file, index == NO_INDEX ? NOT_COUNTED : index);
}

static void write_text(FILE *file, const char *text)
{
    csv_write_text(file, text);
    fputc(',', file);
}

static void write_header(const struct counts_file *file)
{
    const struct names *columns = &file->output->columns;
    fputs(WHO_COLUMNS FOLLOWED_COLUMNS, file->stream);
    for (uint32_t i = 0; i < columns->count; i++)
        write_text(file->stream, columns->items[i]);
    fputs(file->context->has_intervals ? "interval_ns,status\n" : "status\n", file->stream);
}

static void write_who(const struct counts_file *file, const struct output_row *row)
{
    const struct output_thread *who = &row->who;
    write_text(file->stream, row->region ? row->region : "all");
    fprintf(file->stream, "%u,%s", file->context->rank, who->thread == NO_INDEX ? "all" : "");
    write_index(file->stream, who->thread);
    write_index(file->stream, who->creator);
    write_index(file->stream, who->ordinal);
    write_text(file->stream, who->name);
    write_text(file->stream, thread_role_names[who->role]);
    write_index(file->stream, row->followed ? row->followed->omp_number : NO_INDEX);
}

static void write_followed(const struct counts_file *file, const struct output_row *row)
{
    const struct followed_thread *thread = row->followed;
    const struct row_context *context = file->context;
    const struct lost_time lost = machine_loss_of(&context->loss, thread);
    const uint64_t amounts[] = {
        thread->start_ns - context->start_ns,
        row->times.enabled_ns,
        row->times.running_ns,
        row->region ? row->calls : 1,
        thread->end_ns - thread->start_ns,
        thread->usage.cpu_ns,
        thread->kernel_ns,
        thread->kernel_estimate_ns,
        thread->usage.run_queue_ns,
        lost.steal_ns,
        lost.throttled_ns,
        thread->usage.allowed_cpus,
        thread->usage.migrations,
        thread->usage.page_faults,
        thread->usage.context_switches,
    };
    write_index(file->stream, thread->cpu);
    write_index(file->stream,
                thread->cpu < context->cpu_count ? context->cpu_groups[thread->cpu] : NO_INDEX);
    for (size_t i = 0; i < COUNT_OF(amounts); i++)
        write_amount(file->stream, amounts[i]);
}

static void write_unfollowed(FILE *file)
{
    for (const char *heading = FOLLOWED_COLUMNS; *heading; heading++)
        if (*heading == ',')
            write_amount(file, NOT_COUNTED);
}

static void write_row(const struct counts_file *file, const struct output_row *row)
{
    write_who(file, row);
    if (row->followed)
        write_followed(file, row);
    else
        write_unfollowed(file->stream);
    for (uint32_t i = 0; i < file->output->columns.count; i++)
        if (row->values[i] != NOT_COUNTED && index_map_find(&file->output->shares, i) != NO_INDEX)
            fprintf(file->stream, "%.4f,", (double)row->values[i] / OUTPUT_WHOLE_SHARE);
        else
            write_amount(file->stream, row->values[i]);
    if (file->context->has_intervals)
        write_amount(file->stream, row->interval_ns ? row->interval_ns : NOT_COUNTED);
    fputs(row->followed && row->followed->partial ? "partial\n" : "complete\n", file->stream);
}

void counts_file_write(const struct pass_output *output, const struct row_context *context,
                       FILE *file)
{
    const struct counts_file counts = {output, context, file};
    write_header(&counts);
    for (size_t i = 0; i < output->row_count; i++)
        write_row(&counts, &output->rows[i]);
}
