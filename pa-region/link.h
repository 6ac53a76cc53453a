/* This copy of the engine's connection to pa-collect. */
#ifndef PA_REGION_LINK_H
#define PA_REGION_LINK_H

#include <time.h>

#include "pa-region/table.h"

#pragma GCC visibility push(hidden)

struct engine_link {
    struct table_header *table;
    struct table_settings settings; /* a copy that a stray write to the table cannot change */
    table_offset process;
    uint32_t claim; /* this copy's bit */
    int pid;
    uint64_t image;
};

extern struct engine_link pa_link;
/* The calling thread's record, or 0 until it is known. */
extern _Thread_local table_offset pa_link_self;

/* Whether pa_link can be used, which it connects if need be. */
bool pa_link_ready(void);
/* Says once, on standard error, if pa-collect is there but cannot be reached. */
void pa_link_explain(void);

struct link_answer {
    struct table_reply reply;
    size_t descriptor_count;
    int descriptors[TABLE_MOST_VALUES];
};

/* The caller takes over the descriptors. */
bool pa_link_ask(enum table_request_kind kind, int tid, struct link_answer *answer);
/* Returns once the collector knows this process. It needs no table, and is safe in a signal
 * handler. */
void pa_link_introduce(void);
void pa_link_close(int descriptor);
void pa_link_close_all(const struct link_answer *answer);

/* Whatever the offset, the result is inside the mapping. */
static inline void *record_at(table_offset offset)
{
    return (char *)pa_link.table + (offset & (pa_link.settings.bytes - TABLE_ALIGNMENT));
}

static inline table_offset offset_of(const void *record)
{
    return (table_offset)((const char *)record - (const char *)pa_link.table);
}

static inline struct table_process *own_process(void)
{
    return record_at(pa_link.process);
}

/* TABLE_UNKNOWN if the clock's thread is gone. */
static inline uint64_t time_by(clockid_t clock)
{
    struct timespec now;
    if (clock_gettime(clock, &now) != 0)
        return TABLE_UNKNOWN;
    return (uint64_t)now.tv_sec * UINT64_C(1000000000) + (uint64_t)now.tv_nsec;
}

static inline uint64_t time_now(void)
{
    return time_by(CLOCK_MONOTONIC);
}

static inline uint64_t excess(uint64_t value, uint64_t over)
{
    return value > over ? value - over : 0;
}

#pragma GCC visibility pop

#endif
