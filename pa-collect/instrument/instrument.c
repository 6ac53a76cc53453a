#include "pa-collect/instrument/instrument.h"

#include "pa-collect/os/amount.h"

void execution_add_settings(struct execution *execution, char *const *settings)
{
    for (; *settings; settings++)
        *APPEND(execution->settings, execution->setting_count) = *settings;
}

size_t execution_whole_rows(const struct execution *execution)
{
    return amount_max(execution->threads.thread_count, execution->regions.count);
}

void instrument_add_rows(const struct execution *execution, struct pass_output *output)
{
    if (output->row_count > 0)
        return;
    const struct thread_table *threads = &execution->threads;
    for (size_t i = 0; i < threads->thread_count; i++)
        pass_output_add_followed(output, threads->threads[i]);
    const struct region_totals *regions = &execution->regions;
    for (size_t i = threads->thread_count; i < regions->count; i++) {
        const struct region_total *total = &regions->items[i];
        pass_output_add_followed(output, total->part);
        pass_output_name_region(output, regions->catalogue.names.items[total->region],
                                amount_max(total->entries, total->spread.count));
    }
    const struct intervals *intervals = &execution->intervals;
    for (size_t i = 0; i < intervals->thread_count; i++) {
        const struct interval_series *series = &intervals->threads[i];
        for (const struct interval_row *row = series->rows; row < series->rows + series->count;
             row++)
            pass_output_add_followed(output, row->part)->interval_ns =
                intervals_end_ns(intervals, row->interval);
    }
}
