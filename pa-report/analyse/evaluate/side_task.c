#include "pa-report/analyse/evaluate/side_task.h"

#include <pthread.h>
#include <stdlib.h>

#include "core/util/memory.h"

enum { FEWEST_ROWS_FOR_A_THREAD = 5000 };

struct side_task {
    pthread_t thread;
    void (*work)(void *);
    void *argument;
};

static void *run(void *argument)
{
    const struct side_task *task = argument;
    task->work(task->argument);
    return NULL;
}

struct side_task *side_task_start(size_t row_count, void (*work)(void *), void *argument)
{
    if (row_count < FEWEST_ROWS_FOR_A_THREAD)
        return NULL;
    struct side_task *task = allocate(1, sizeof *task);
    task->work = work;
    task->argument = argument;
    if (pthread_create(&task->thread, NULL, run, task) == 0)
        return task;
    free(task);
    return NULL;
}

void side_task_finish(struct side_task *task)
{
    pthread_join(task->thread, NULL);
    free(task);
}
