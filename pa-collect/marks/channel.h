/* The socket on which the program's libparegion asks for the table and for counters. A request
 * raises SIGCHLD, so it wakes signals_wait(). */
#ifndef PA_COLLECT_MARKS_CHANNEL_H
#define PA_COLLECT_MARKS_CHANNEL_H

#include <sys/types.h>

#include "pa-region/table.h"

struct channel {
    int socket;       /* -1 while it is closed */
    char setting[64]; /* NAME=VALUE, for the program's environment */
};

struct question {
    struct table_request request;
    pid_t sender; /* as the kernel tells it */
    int reply_socket;
};

/* False, with errno, on failure. */
bool channel_open(struct channel *channel);
void channel_close(struct channel *channel);
/* False if none is waiting. The sender waits until channel_answer(). */
bool channel_receive(const struct channel *channel, struct question *question);
void channel_answer(const struct question *question, struct table_reply reply,
                    const int *descriptors, size_t count);

#endif
