/* pa-collect exits with the program's own status, or with one of these, as env(1) does. */
#ifndef PA_COLLECT_OS_EXIT_STATUS_H
#define PA_COLLECT_OS_EXIT_STATUS_H

enum exit_status {
    EXIT_OWN_FAILURE = 125,
    EXIT_NOT_EXECUTABLE = 126,
    EXIT_NOT_FOUND = 127,
    EXIT_SIGNAL_BASE = 128,
};

#endif
