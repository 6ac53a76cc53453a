#include "pa-collect/store/counts_file.h"

#include <inttypes.h>

#include "core/csv_text.h"
#include "pa-collect/os/amount.h"

#define WHO_COLUMNS "region,process,thread,creator,ordinal,name,role,omp,"
#define FOLLOWED_COLUMNS                                                                           \
    "cpu,group,start_ns,enabled_ns,running_ns,calls,elapsed_ns,cpu_ns,kernel_ns,"                  \
    "kernel_estimate_ns,run_queue_ns,steal_ns,throttled_ns,allowed_cpus,migrations_count,"         \
    "page_faults_count,context_switches_count,"

struct counts_file {
    const struct pass_result *result;
    const struct machine *machine;
    const struct counter_list *counters;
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
    const struct names *columns = &file->result->output.columns;
    fputs(WHO_COLUMNS FOLLOWED_COLUMNS, file->stream);
    for (size_t i = 0; i < file->counters->count; i++)
        write_text(file->stream, file->counters->items[i].name);
    for (uint32_t i = 0; i < columns->count; i++)
        write_text(file->stream, columns->items[i]);
    fputs(file->result->intervals.width_ns ? "interval_ns,status\n" : "status\n", file->stream);
}

static void write_who(const struct counts_file *file, const struct output_row *row)
{
    const struct output_thread *who = &row->who;
    write_text(file->stream, row->region ? row->region : "all");
    fprintf(file->stream, "%u,%s", file->machine->job.rank, who->thread == NO_INDEX ? "all" : "");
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
    const struct machine *machine = file->machine;
    const bool has_hardware =
        counter_list_hardware_count(file->counters) > 0 && thread->times.enabled_ns != NOT_COUNTED;
    const uint64_t meant_ns = thread->times.enabled_ns + thread->uncounted_ns;
    const struct lost_time lost = machine_loss_of(&file->result->loss, thread);
    const uint64_t amounts[] = {
        thread->start_ns - file->result->threads.threads[0]->start_ns,
        has_hardware ? meant_ns : NOT_COUNTED,
        has_hardware ? thread->times.running_ns : NOT_COUNTED,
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
                thread->cpu < machine->cpu_count ? machine->cpu_groups[thread->cpu] : NO_INDEX);
    for (size_t i = 0; i < COUNT_OF(amounts); i++)
        write_amount(file->stream, amounts[i]);
    const bool never_ran = thread->times.running_ns == 0 && meant_ns > 0;
    for (size_t i = 0; i < file->counters->count; i++)
        write_amount(file->stream, never_ran ? NOT_COUNTED : thread->counts[i]);
}

static void write_unfollowed(FILE *file)
{
    for (const char *heading = FOLLOWED_COLUMNS; *heading; heading++)
        if (*heading == ',')
            write_amount(file, NOT_COUNTED);
}

static void write_row(const struct counts_file *file, const struct output_row *row,
                      uint64_t interval_ns)
{
    write_who(file, row);
    if (row->followed)
        write_followed(file, row);
    else
        write_unfollowed(file->stream);
    for (uint32_t i = 0; i < file->result->output.columns.count; i++)
        write_amount(file->stream, row->values ? row->values[i] : NOT_COUNTED);
    if (file->result->intervals.width_ns)
        write_amount(file->stream, interval_ns);
    fputs(row->followed && row->followed->partial ? "partial\n" : "complete\n", file->stream);
}

static size_t write_intervals(const struct counts_file *file)
{
    const struct intervals *intervals = &file->result->intervals;
    size_t written = 0;
    for (size_t i = 0; !file->result->output.skipped && i < intervals->thread_count; i++) {
        const struct interval_series *series = &intervals->threads[i];
        for (size_t j = 0; j < series->count; j++) {
            const struct interval_row *part = &series->rows[j];
            const struct output_row row = {.who = output_thread_of(part->part),
                                           .followed = part->part,
                                           .values = intervals->column_count ? part->values : NULL};
            write_row(file, &row, intervals_end_ns(intervals, part->interval));
        }
        written += series->count;
    }
    return written;
}

size_t counts_file_write(const struct pass_result *result, const struct setup *setup, FILE *file)
{
    const struct counts_file counts = {result, &setup->machine, setup_counters(setup, result->pass),
                                       file};
    write_header(&counts);
    if (setup_pass_kind(setup, result->pass) != PASS_COUNTING || result->output.row_count > 0) {
        for (size_t i = 0; i < result->output.row_count; i++)
            write_row(&counts, &result->output.rows[i], NOT_COUNTED);
        return result->output.row_count + write_intervals(&counts);
    }
    for (size_t i = 0; i < result->threads.thread_count; i++) {
        const struct followed_thread *thread = result->threads.threads[i];
        write_row(&counts,
                  &(struct output_row){.who = output_thread_of(thread), .followed = thread},
                  NOT_COUNTED);
    }
    return result->threads.thread_count + write_intervals(&counts);
}
