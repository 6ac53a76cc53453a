/* Runs a traced program from translations of its own code, which count as they go.
 *
 * Only generated code is put into the program. A thread stops for the collector when it needs new
 * code, at a few system calls, and for each signal. Its stack and its signal frames hold only the
 * program's own addresses, so it can be sent back to its own code at any moment. */
#ifndef PA_COLLECT_TRANSLATE_TRANSLATOR_H
#define PA_COLLECT_TRANSLATE_TRANSLATOR_H

#include "pa-collect/follow/follow.h"
#include "pa-collect/translate/cache/machine.h"
#include "pa-collect/translate/tally.h"

/* What one thread ran and accessed, in order: see struct thread_area. */
struct access_log {
    const uint64_t *words;
    size_t count;
    size_t warming; /* so many of the first come too soon after a gap to be judged */
    uint32_t group;
    uint32_t thread;
    uint32_t space;
};

enum logging { LOGGING_NONE, LOGGING_WINDOWS, LOGGING_ALL };

struct translator_request {
    struct code_objects *objects;
    struct blocks *blocks;
    struct execution_tally *tally;
    enum logging logging;
    uint32_t (*context_of)(void *owner, const struct followed_thread *thread);
    void (*take_log)(void *owner, const struct access_log *log);
    void *owner;
};

struct translator;

struct translator *translator_new(const struct translator_request *request);
/* Accepts NULL. */
void translator_free(struct translator *translator);

/* For every stop of every thread, from the first exec on. */
void translator_steer(struct translator *translator, struct trace_stop *stop);
/* While no thread waits for us: translates a little ahead. False if there is nothing to do. */
bool translator_work_ahead(struct translator *translator);
/* The thread's counts are in the tally after this. */
void translator_note_end(struct translator *translator, const struct followed_thread *thread);
/* Starts windows of logging. Returns how soon it wants the next call. */
uint64_t translator_poll(struct translator *translator, const struct thread_table *threads);

/* Why it let the program go on natively, or NULL. */
const char *translator_failure(const struct translator *translator);
/* Whether libparegion has told of any change to the open regions. */
bool translator_has_seen_marks(const struct translator *translator);

#endif
