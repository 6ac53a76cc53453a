/* libgomp has no tool interface, so the entry points that GCC's code calls are wrapped. */
#include "pa-wait/hooks.h"
#include "pa-wait/openmp.h"

typedef void (*team_body)(void *);

struct team {
    void *reductions; /* GOMP_parallel_reductions() reads the first word of a body's data */
    team_body body;
    void *data;
    bool is_numbered;
    const void *leader;
};

/* A worker waits from the end of its share until its next one. The address tells threads apart. */
static PER_THREAD bool is_between_shares;

static void run_share(void *context)
{
    const struct team *team = context;
    const bool is_worker = team->leader != &is_between_shares;
    if (is_worker && is_between_shares)
        pa_timing_end(ENGINE_NO_MESSAGE);
    if (team->is_numbered)
        openmp_number_gomp_thread();
    team->body(team->data);
    is_between_shares |= is_worker;
    pa_timing_begin(is_worker ? &omp_worker_end_site : &omp_parallel_end_site);
}

static struct team team_of(team_body body, void *data)
{
    return (struct team){.body = body,
                         .data = data,
                         .is_numbered = openmp_note_team(),
                         .leader = &is_between_shares};
}

#define LIST(...) __VA_ARGS__
#define TIMED_TEAM(name, parameters, ...)                                                          \
    DECLARE_REAL(name);                                                                            \
    static void timed_##name(team_body body, void *data, unsigned threads, LIST parameters)        \
    {                                                                                              \
        struct team team = team_of(body, data);                                                    \
        REAL(name)(run_share, &team, threads, __VA_ARGS__);                                        \
        pa_timing_end(ENGINE_NO_MESSAGE);                                                          \
    }
#define TIMED_CHUNKED_LOOP(name)                                                                   \
    TIMED_TEAM(name, (long start, long end, long step, long chunk, unsigned flags), start, end,    \
               step, chunk, flags)
#define TIMED_RUNTIME_LOOP(name)                                                                   \
    TIMED_TEAM(name, (long start, long end, long step, unsigned flags), start, end, step, flags)

TIMED_TEAM(GOMP_parallel, (unsigned flags), flags)
TIMED_TEAM(GOMP_parallel_sections, (unsigned count, unsigned flags), count, flags)
TIMED_CHUNKED_LOOP(GOMP_parallel_loop_static)
TIMED_CHUNKED_LOOP(GOMP_parallel_loop_dynamic)
TIMED_CHUNKED_LOOP(GOMP_parallel_loop_guided)
TIMED_CHUNKED_LOOP(GOMP_parallel_loop_nonmonotonic_dynamic)
TIMED_CHUNKED_LOOP(GOMP_parallel_loop_nonmonotonic_guided)
TIMED_RUNTIME_LOOP(GOMP_parallel_loop_runtime)
TIMED_RUNTIME_LOOP(GOMP_parallel_loop_nonmonotonic_runtime)
TIMED_RUNTIME_LOOP(GOMP_parallel_loop_maybe_nonmonotonic_runtime)

DECLARE_REAL(GOMP_parallel_reductions);
static unsigned timed_GOMP_parallel_reductions(team_body body, void *data, unsigned threads,
                                               unsigned flags)
{
    struct team team = team_of(body, data);
    team.reductions = *(void **)data;
    const unsigned size = REAL(GOMP_parallel_reductions)(run_share, &team, threads, flags);
    pa_timing_end(ENGINE_NO_MESSAGE);
    return size;
}

DECLARE_REAL(GOMP_parallel_end);
static void timed_GOMP_parallel_end(void)
{
    pa_engine_cannot_time(ENGINE_WAIT_BARRIER, "barriers are not measured: some of the program's "
                                               "OpenMP code is from a GCC before 4.9");
    REAL(GOMP_parallel_end)();
}

TIMED_PROCEDURE(GOMP_barrier, &omp_barrier_site, (void), )
TIMED_FUNCTION(bool, GOMP_barrier_cancel, &omp_barrier_site, (void), )
TIMED_PROCEDURE(GOMP_loop_end, &omp_implicit_barrier_site, (void), )
TIMED_FUNCTION(bool, GOMP_loop_end_cancel, &omp_implicit_barrier_site, (void), )
TIMED_PROCEDURE(GOMP_sections_end, &omp_implicit_barrier_site, (void), )
TIMED_FUNCTION(bool, GOMP_sections_end_cancel, &omp_implicit_barrier_site, (void), )
TIMED_FUNCTION(void *, GOMP_single_copy_start, &omp_implicit_barrier_site, (void), )
TIMED_PROCEDURE(GOMP_single_copy_end, &omp_implicit_barrier_site, (void *data), data)
TIMED_PROCEDURE(GOMP_workshare_task_reduction_unregister, &omp_implicit_barrier_site,
                (bool cancelled), cancelled)
TIMED_PROCEDURE(GOMP_critical_start, &omp_critical_site, (void), )
TIMED_PROCEDURE(GOMP_critical_name_start, &omp_critical_site, (void **lock), lock)
TIMED_PROCEDURE(GOMP_atomic_start, &omp_atomic_site, (void), )
TIMED_PROCEDURE(GOMP_ordered_start, &omp_ordered_site, (void), )

static const struct hook hooks[] = {
    HOOK(GOMP_parallel),
    HOOK(GOMP_parallel_sections),
    HOOK(GOMP_parallel_loop_static),
    HOOK(GOMP_parallel_loop_dynamic),
    HOOK(GOMP_parallel_loop_guided),
    HOOK(GOMP_parallel_loop_nonmonotonic_dynamic),
    HOOK(GOMP_parallel_loop_nonmonotonic_guided),
    HOOK(GOMP_parallel_loop_runtime),
    HOOK(GOMP_parallel_loop_nonmonotonic_runtime),
    HOOK(GOMP_parallel_loop_maybe_nonmonotonic_runtime),
    HOOK(GOMP_parallel_reductions),
    HOOK(GOMP_parallel_end),
    HOOK(GOMP_barrier),
    HOOK(GOMP_barrier_cancel),
    HOOK(GOMP_loop_end),
    HOOK(GOMP_loop_end_cancel),
    HOOK(GOMP_sections_end),
    HOOK(GOMP_sections_end_cancel),
    HOOK(GOMP_single_copy_start),
    HOOK(GOMP_single_copy_end),
    HOOK(GOMP_workshare_task_reduction_unregister),
    HOOK(GOMP_critical_start),
    HOOK(GOMP_critical_name_start),
    HOOK(GOMP_atomic_start),
    HOOK(GOMP_ordered_start),
    {0},
};

const struct hook_set gomp_hooks = {hooks, openmp_judge_gomp, openmp_missed_gomp, false};
