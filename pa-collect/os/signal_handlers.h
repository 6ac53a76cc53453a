/* What another process does with its signals. */
#ifndef PA_COLLECT_OS_SIGNAL_HANDLERS_H
#define PA_COLLECT_OS_SIGNAL_HANDLERS_H

#include <stdbool.h>
#include <sys/types.h>

/* True also if that cannot be told. */
bool signal_has_handler(pid_t tid, int signal);

/* Whether a thread blocks a signal that waits: for it alone, or for any thread of its process. */
enum signal_hold { HOLD_NONE, HOLD_OWN, HOLD_SHARED };
enum signal_hold signal_find_hold(pid_t tid, int signal);

#endif
