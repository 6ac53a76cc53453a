/* The instrument that counts events, on each thread and on the sockets. It writes a pass for each
 * group of the execution's counter set. */
#ifndef PA_COLLECT_COUNT_COUNTING_H
#define PA_COLLECT_COUNT_COUNTING_H

#include "core/model/model.h"
#include "pa-collect/instrument/instrument.h"

struct socket_events {
    const struct event *const *events;
    size_t count;
};

struct counting_request {
    size_t group_count;
    const struct socket_events *sockets; /* for each group; copied */
    const char *work_event;              /* gives the key work_count; or NULL */
    bool may_scale;                      /* the sockets' events may take turns */
};

struct instrument *counting_new(const struct counting_request *request);

#endif
