#include "pa-collect/run/one_run.h"

#include <stdlib.h>

#include "pa-collect/os/amount.h"
#include "pa-collect/region/columns.h"
#include "pa-collect/region/one_group.h"

/* The same thread, with the counts of one of the groups that took turns with its first. */
static struct followed_thread *with_group(const struct followed_thread *thread, uint32_t group,
                                          size_t counter_count)
{
    struct followed_thread *copy = allocate(1, sizeof *copy + counter_count * sizeof *copy->counts);
    *copy = *thread;
    const struct counter_reading *reading = thread->further ? &thread->further[group] : NULL;
    copy->times = reading ? reading->times : (struct counter_times){NOT_COUNTED, NOT_COUNTED};
    for (size_t i = 0; i < counter_count; i++)
        copy->counts[i] = reading ? reading->counts[i] : NOT_COUNTED;
    return copy;
}

static struct intervals intervals_with_group(const struct intervals *whole, uint32_t group,
                                             size_t counter_count)
{
    struct intervals share = *whole;
    share.threads = allocate(whole->thread_count, sizeof *share.threads);
    for (size_t i = 0; i < whole->thread_count; i++) {
        for (size_t j = 0; j < whole->threads[i].count; j++) {
            const struct interval_row *row = &whole->threads[i].rows[j];
            struct followed_thread *part = with_group(row->part, group, counter_count);
            part->further = NULL; /* it stays the whole's */
            *APPEND(share.threads[i].rows, share.threads[i].count) =
                (struct interval_row){row->interval, part, NULL};
        }
    }
    return share;
}

void one_run_share(const struct setup *setup, const struct pass_result *whole, uint32_t pass,
                   struct pass_result *share)
{
    const struct counter_list *counters = setup_counters(setup, pass);
    *share = *whole;
    share->pass = pass;
    share->output = (struct pass_output){0};
    share->warnings = (struct warnings){0};
    if (pass == 1) {
        share->intervals.column_count = 0;
        region_columns_write(&whole->regions, &whole->service.settings, counters,
                             whole->child.fatal_signal, &share->output);
        return;
    }
    share->intervals = intervals_with_group(&whole->intervals, pass - 2, counters->count);
    share->work_count = NOT_COUNTED;
    share->threads.threads =
        allocate(whole->threads.thread_count, sizeof(struct followed_thread *));
    for (size_t i = 0; i < whole->threads.thread_count; i++)
        share->threads.threads[i] =
            with_group(whole->threads.threads[i], pass - 2, counters->count);
    share->regions =
        region_one_group(&whole->regions, &whole->service.settings, pass - 1, &share->threads);
    region_columns_write(&share->regions, &whole->service.settings, counters,
                         whole->child.fatal_signal, &share->output);
}

void one_run_free_share(struct pass_result *share, const struct pass_result *whole)
{
    pass_output_free(&share->output);
    if (share->threads.threads == whole->threads.threads)
        return;
    intervals_free(&share->intervals);
    region_one_group_free(&share->regions);
    for (size_t i = 0; i < share->threads.thread_count; i++)
        free(share->threads.threads[i]);
    free(share->threads.threads);
}
