/* What the ways of following share. */
#ifndef PA_COLLECT_FOLLOW_METHODS_H
#define PA_COLLECT_FOLLOW_METHODS_H

#include <sys/resource.h>

#include "pa-collect/follow/follow.h"

static inline void following_notify(const struct following *following, enum thread_event event,
                                    struct followed_thread *thread)
{
    following->notify(following->context, event, thread);
}

void following_end_thread(struct following *following, struct followed_thread *thread,
                          uint64_t end_ns);
void following_note_rusage(struct followed_process *process, const struct rusage *usage);
/* The followed thread whose process is this one or its nearest ancestor, or NULL. */
const struct followed_thread *following_nearest_relative(const struct following *following,
                                                         pid_t pid);

bool traced_start(struct following *following, struct error *error);
uint64_t traced_update(struct following *following);

/* Attaching and polling. */
void watched_start(struct following *following);
uint64_t watched_update(struct following *following);
void watched_finish(struct following *following);
void watched_close(struct following *following);

#endif
