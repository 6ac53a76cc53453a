/* Samples without perf events: at each tick of the collector's clock, ptrace stops the threads that
 * are running, and lets go of them at once. It needs nothing inside the program. */
#ifndef PA_COLLECT_SAMPLE_TIMER_SOURCE_H
#define PA_COLLECT_SAMPLE_TIMER_SOURCE_H

#include "pa-collect/sample/recorder.h"

struct timer_source;

/* It starts switched off. */
struct timer_source *timer_source_open(struct following *following, uint64_t period_ns,
                                       struct recorder *recorder);
/* For a process that was joined: false if ptrace may not stop it. */
bool timer_source_check(struct timer_source *source, struct error *error);
void timer_source_switch(struct timer_source *source, bool on);
void timer_source_set_period(struct timer_source *source, uint64_t period_ns);
/* No sample is to stand for this much of the thread's CPU time. */
void timer_source_exempt(struct timer_source *source, const struct followed_thread *thread,
                         uint64_t cpu_ns);
/* Accepts NULL. */
bool timer_source_holds_threads(const struct timer_source *source);
/* Takes the samples that are ready, and asks for more if a tick is due. Returns how soon it wants
 * the next call. */
uint64_t timer_source_poll(struct timer_source *source);
/* Lets go of every thread. Accepts NULL. */
void timer_source_close(struct timer_source *source);

#endif
