/* Why a thread is asleep at this moment, from /proc. Asking does not disturb it. */
#ifndef PA_COLLECT_OS_SLEEP_CAUSE_H
#define PA_COLLECT_OS_SLEEP_CAUSE_H

#include <sys/types.h>

enum sleep_cause {
    SLEEP_NONE,    /* it runs, waits for a CPU, is held by its tracer, or is gone */
    SLEEP_SYNC,    /* on a futex, so until another thread acts */
    SLEEP_OTHER,   /* a timer, I/O, a child process */
    SLEEP_RESUMED, /* whatever it was before a signal interrupted it */
    SLEEP_HIDDEN,  /* the kernel does not say */
};

enum sleep_cause sleep_cause_of(pid_t pid, pid_t tid);

#endif
