/* libgomp runs tasks inside its barriers, and their time is not waiting. It copies and edits a
 * task's data, so nothing of ours can travel there: each task function gets a stand-in instead. */
#include "pa-wait/hooks.h"
#include "pa-wait/openmp.h"

typedef void (*task_body)(void *);
typedef void (*task_copier)(void *, void *);

enum { STAND_IN_COUNT = 512, TASKLOOP_WITHOUT_GROUP = 1 << 11 };

static _Atomic(task_body) bodies[STAND_IN_COUNT];

__attribute__((noinline)) static void run_task(void *data, size_t number)
{
    const struct wait_site *interrupted = timing_suspend();
    atomic_load_explicit(&bodies[number], memory_order_relaxed)(data);
    timing_resume(interrupted);
}

/* Applies `each` to the octal numbers from 0000 to 0777. */
/* clang-format off */
#define EIGHT(each, n) \
    each(n##0) each(n##1) each(n##2) each(n##3) each(n##4) each(n##5) each(n##6) each(n##7)
#define SIXTY_FOUR(each, n) \
    EIGHT(each, n##0) EIGHT(each, n##1) EIGHT(each, n##2) EIGHT(each, n##3) \
    EIGHT(each, n##4) EIGHT(each, n##5) EIGHT(each, n##6) EIGHT(each, n##7)
#define EVERY_NUMBER(each) \
    SIXTY_FOUR(each, 00) SIXTY_FOUR(each, 01) SIXTY_FOUR(each, 02) SIXTY_FOUR(each, 03) \
    SIXTY_FOUR(each, 04) SIXTY_FOUR(each, 05) SIXTY_FOUR(each, 06) SIXTY_FOUR(each, 07)
/* clang-format on */

#define DEFINE_STAND_IN(number)                                                                    \
    static void stand_in_##number(void *data)                                                      \
    {                                                                                              \
        run_task(data, number);                                                                    \
    }
#define RETURN_STAND_IN(number)                                                                    \
    case number:                                                                                   \
        return stand_in_##number;

EVERY_NUMBER(DEFINE_STAND_IN)

/* Not a table of pointers, which the loader would relocate in every program that starts. */
static task_body stand_in(size_t number)
{
    switch (number) {
        EVERY_NUMBER(RETURN_STAND_IN)
    default:
        return NULL;
    }
}

static task_body stand_in_for(task_body body)
{
    for (size_t step = 0; step < STAND_IN_COUNT; step++) {
        const size_t number = ((uintptr_t)body / 16 + step) % STAND_IN_COUNT;
        task_body known = atomic_load_explicit(&bodies[number], memory_order_acquire);
        if ((!known && atomic_compare_exchange_strong(&bodies[number], &known, body)) ||
            known == body)
            return stand_in(number);
    }
    static atomic_flag has_said = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&has_said))
        pa_engine_cannot_time(ENGINE_WAIT_BARRIER, "barriers are not measured: the program runs "
                                                   "more than 512 different task constructs");
    return body;
}

/* Older compilers pass fewer arguments; `flags` tells libgomp which are there. */
DECLARE_REAL(GOMP_task);
static void timed_GOMP_task(task_body body, void *data, task_copier copy, long size, long alignment,
                            bool is_deferred, unsigned flags, void **dependences, int priority,
                            void *event)
{
    const __typeof__(&timed_GOMP_task) create = REAL(GOMP_task);
    create(stand_in_for(body), data, copy, size, alignment, is_deferred, flags, dependences,
           priority, event);
}

#define TIMED_TASKLOOP(name, index)                                                                \
    DECLARE_REAL(name);                                                                            \
    static void timed_##name(task_body body, void *data, task_copier copy, long size,              \
                             long alignment, unsigned flags, unsigned long tasks, int priority,    \
                             index start, index end, index step)                                   \
    {                                                                                              \
        const __typeof__(&timed_##name) create = REAL(name);                                       \
        const bool waits = !(flags & TASKLOOP_WITHOUT_GROUP);                                      \
        if (waits)                                                                                 \
            pa_timing_begin(&omp_taskgroup_site);                                                  \
        create(stand_in_for(body), data, copy, size, alignment, flags, tasks, priority, start,     \
               end, step);                                                                         \
        if (waits)                                                                                 \
            pa_timing_end(ENGINE_NO_MESSAGE);                                                      \
    }

TIMED_TASKLOOP(GOMP_taskloop, long)
TIMED_TASKLOOP(GOMP_taskloop_ull, unsigned long long)
TIMED_PROCEDURE(GOMP_taskwait, &omp_taskwait_site, (void), )
TIMED_PROCEDURE(GOMP_taskwait_depend, &omp_taskwait_site, (void **dependences), dependences)
TIMED_PROCEDURE(GOMP_taskgroup_end, &omp_taskgroup_site, (void), )

static const struct hook hooks[] = {
    HOOK(GOMP_task),
    HOOK(GOMP_taskloop),
    HOOK(GOMP_taskloop_ull),
    HOOK(GOMP_taskwait),
    HOOK(GOMP_taskwait_depend),
    HOOK(GOMP_taskgroup_end),
    {0},
};

const struct hook_set gomp_task_hooks = {hooks, openmp_judge_gomp, openmp_missed_gomp, false};
