/* Events outside the cores, such as a memory controller's. They count for whole sockets. */
#ifndef PA_COLLECT_COUNT_SOCKETS_H
#define PA_COLLECT_COUNT_SOCKETS_H

#include "core/counts/run_folder.h"
#include "core/model/model.h"
#include "pa-collect/os/message.h"

struct socket_counters;

/* Why the event cannot be counted here, for the caller to free; NULL if it can. */
char *socket_event_obstacle(const struct event *event);

/* Starts counting on every socket of the node. An event that cannot be had gets a warning.
 * With `takes_turns` they may be more than the counters, and the kernel multiplexes them. */
struct socket_counters *socket_counters_open(const struct event *const *events, size_t count,
                                             bool takes_turns, struct warnings *warnings);
/* Stops them, and gives `info` the keys socket.N.EVENT, socket_scale.EVENT and, for an event that
 * took turns, socket_coverage.EVENT. */
void socket_counters_close(struct socket_counters *counters, struct run_info *info,
                           struct warnings *warnings);

#endif
