/* A child process: the program, the --before-pass command, or pa-report. */
#ifndef PA_COLLECT_OS_CHILD_H
#define PA_COLLECT_OS_CHILD_H

#include <sys/types.h>

#include "core/util/error.h"

struct child_request {
    const char *path;
    char *const *arguments;
    char *const *settings; /* NAME=VALUE for its environment, ending with NULL; or NULL */
    int input;             /* becomes its standard input */
    int output;            /* becomes its standard output */
    bool dies_gently;      /* of SIGTERM if we are killed, so that it can end what it started */
};

struct child {
    pid_t pid;
    int channel; /* holds it back before exec, and brings the errno if that fails */
    bool stopped;
    bool ended;
    int exit_status; /* as a shell gives it */
    int fatal_signal;
};

/* Call once. Raises the collector's limit on open files, which children do not inherit, and keeps
 * our own files off any standard descriptor that is closed. */
void child_prepare_descriptors(void);

/* Forks, and holds the child just before its exec. It dies if the collector does. */
bool child_start(const struct child_request *request, struct child *child, struct error *error);
void child_release(const struct child *child);
/* Takes in a status from waitpid(). */
void child_note_status(struct child *child, int status);
/* Waits for its end, passing signals on. */
void child_wait(struct child *child);
/* The errno of its exec, or 0 if that did not fail. */
int child_exec_error(const struct child *child);
/* Kills it if it has not ended. Accepts a child that is {0} or closed. */
void child_close(struct child *child);

/* Runs a child that is not measured, from start to end. */
bool child_run(const struct child_request *request, int *exit_status, struct error *error);

#endif
