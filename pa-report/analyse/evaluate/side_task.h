/* Work that goes on beside the caller's, where a job has enough rows to be worth a thread. */
#ifndef REPORT_ANALYSE_EVALUATE_SIDE_TASK_H
#define REPORT_ANALYSE_EVALUATE_SIDE_TASK_H

#include <stddef.h>

struct side_task;

/* NULL if no thread was started: then the work has not been done. */
struct side_task *side_task_start(size_t row_count, void (*work)(void *), void *argument);
/* Waits for the work, and frees the task. */
void side_task_finish(struct side_task *task);

#endif
