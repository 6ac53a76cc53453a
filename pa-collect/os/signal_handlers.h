/* What another process does with its signals. */
#ifndef PA_COLLECT_OS_SIGNAL_HANDLERS_H
#define PA_COLLECT_OS_SIGNAL_HANDLERS_H

#include <stdbool.h>
#include <sys/types.h>

/* True also if that cannot be told. */
bool signal_has_handler(pid_t tid, int signal);

#endif
