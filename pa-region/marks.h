/* Beginning and ending regions, for the calling thread or for all of its process. */
#ifndef PA_REGION_MARKS_H
#define PA_REGION_MARKS_H

#include "pa-region/link.h"

#define TEXT_OF(...) TEXT_OF_WORDS(__VA_ARGS__)
#define TEXT_OF_WORDS(...) #__VA_ARGS__

#pragma GCC visibility push(hidden)

struct marking {
    struct table_thread *caller;
    struct table_text *region;
    bool refuses_recursion;
};

void pa_mark_thread_begin(const struct marking *marking);
void pa_mark_thread_end(const struct marking *marking);
void pa_mark_process_begin(const struct marking *marking);
void pa_mark_process_end(const struct marking *marking);
void pa_mark_pause(struct table_thread *caller, bool is_paused);

/* In the exact pass, has the counts so far booked, just before the open regions change. `region` is
 * NULL for a pause. */
static inline void pa_mark_announce(const struct table_text *region, enum engine_scope scope)
{
    if (!pa_link.settings.is_translated || (region && region->problems & PROBLEM_TOO_FREQUENT))
        return;
#ifdef __x86_64__
    __asm__ volatile(".byte " TEXT_OF(TABLE_MARK_BYTES) : : "a"((uint64_t)scope) : "memory");
#else
    (void)scope;
#endif
}

#pragma GCC visibility pop

#endif
