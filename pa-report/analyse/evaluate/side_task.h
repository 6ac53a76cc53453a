/* Work that goes on beside the caller's, where a job has enough rows to be worth a thread. */
#ifndef REPORT_ANALYSE_EVALUATE_SIDE_TASK_H
#define REPORT_ANALYSE_EVALUATE_SIDE_TASK_H

#include <glib.h>

/* NULL if the work was not started, and is left to the caller; else give it to g_thread_join(). */
static inline GThread *side_task_start(size_t row_count, GThreadFunc work, void *argument)
{
    enum { FEWEST_ROWS = 5000 };
    return row_count < FEWEST_ROWS ? NULL : g_thread_try_new(NULL, work, argument, NULL);
}

#endif
