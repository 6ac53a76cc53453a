/* What every front end of libparegion calls, and the library that times waits. Each call is safe
 * on any thread and at any time, keeps errno, and does nothing without pa-collect. */
#ifndef PA_REGION_ENGINE_H
#define PA_REGION_ENGINE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The prefix is for static links, where hidden names still meet the program's own. */
#pragma GCC visibility push(hidden)

/* Set by the first call that finds no pa-collect. */
extern atomic_bool pa_engine_absent;

/* If true, there is no need to prepare a call. */
static inline bool pa_engine_idle(void)
{
    return atomic_load_explicit(&pa_engine_absent, memory_order_relaxed);
}

/* Whether pa-collect is measuring this process. Unlike pa_engine_idle(), it finds out. */
bool pa_engine_active(void);

enum engine_scope {
    ENGINE_PROCESS, /* every thread of the caller's process */
    ENGINE_THREAD   /* the caller alone */
};

/* The texts are copied, may hold any bytes, and need no terminator. */
struct engine_mark {
    const char *name;
    size_t name_length;
    enum engine_scope scope;
    int level; /* the call is ignored if this is above --region-level */
    /* While the region is open, a begin is reported and ignored, instead of being a recursion. */
    bool refuses_recursion;
    const char *file; /* or NULL; a region keeps the first position that it is given */
    size_t file_length;
    int line;
};

void pa_engine_begin(const struct engine_mark *mark);
void pa_engine_end(const struct engine_mark *mark);
/* Reports a misuse that only a front end can see. `problem` is a lower-case sentence. */
void pa_engine_complain(const struct engine_mark *mark, const char *problem);

/* For the whole process. They do not nest. */
void pa_engine_pause(void);
void pa_engine_resume(void);

enum { ENGINE_MOST_COUNTERS = 48 };

struct engine_reading {
    uint64_t elapsed_ns;
    uint64_t cpu_ns;
    uint64_t calls; /* of a region */
    size_t count;   /* the pass's events, or 0 if the thread has no counters or they take turns */
    uint64_t counts[ENGINE_MOST_COUNTERS];
};

/* The calling thread's totals so far; elapsed_ns is from the program's start. False, with a
 * reading of zeros, without pa-collect. */
bool pa_engine_read(struct engine_reading *reading);
/* The same, over the calling thread's finished calls of a region. */
bool pa_engine_read_region(const struct engine_mark *mark, struct engine_reading *reading);

enum engine_wait_kind { ENGINE_WAIT_MPI, ENGINE_WAIT_BARRIER, ENGINE_WAIT_LOCK, ENGINE_WAIT_KINDS };

#define ENGINE_NO_MESSAGE UINT64_MAX

/* Says that this process's waits of a kind are timed, so that none is 0 and not "not measured".
 * A wait of that kind says so too. */
void pa_engine_times_waits(enum engine_wait_kind kind);
/* Says that they cannot all be timed, so that none is reported. pa-collect warns with `why`. */
void pa_engine_cannot_time(enum engine_wait_kind kind, const char *why);

/* A wait of the calling thread. It adds to the whole program, and to each region for the part
 * during which that is open. Waits do not nest. One that never ends lasts as long as its thread. */
void pa_engine_wait_begin(enum engine_wait_kind kind, const char *routine);
/* `bytes` is the message's size, or ENGINE_NO_MESSAGE. */
void pa_engine_wait_end(uint64_t bytes);
/* Ends a wait that will be begun again: its time counts, but not as a call. */
void pa_engine_wait_break(void);
/* Ends a wait that turned out not to be one. */
void pa_engine_wait_cancel(void);

enum engine_role { ENGINE_ROLE_UNKNOWN, ENGINE_ROLE_WORKER, ENGINE_ROLE_HELPER };

/* Of the calling thread. The first number that a thread is given stays. */
void pa_engine_set_omp_number(uint32_t number);
void pa_engine_set_role(enum engine_role role);

#pragma GCC visibility pop

#endif
