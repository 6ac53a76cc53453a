/* Serves the program's libparegion during an execution, and keeps what is needed to read its
 * totals. */
#ifndef PA_COLLECT_MARKS_SERVICE_H
#define PA_COLLECT_MARKS_SERVICE_H

#include "core/util/memory.h"
#include "pa-collect/follow/follow.h"
#include "pa-collect/marks/channel.h"
#include "pa-collect/marks/shared.h"

/* One program that a process ran. */
struct served_process {
    table_offset record;
    uint64_t image;
};

/* A thread's record under one such program. */
struct served_record {
    table_offset record;
    table_offset process;
    uint32_t earlier; /* the same thread's before an exec, or NO_INDEX */
};

struct served_thread {
    uint32_t latest; /* in `records`, or NO_INDEX */
    /* Of a thread that the library never met: the regions that were open throughout its life. */
    table_offset context;
};

struct service_request {
    const struct counter_set *counters;
    const char *work_event; /* the names of the events that waits are measured in; or NULL */
    const char *cycles_event;
    int32_t level;
};

/* Starts as {0}. */
struct region_service {
    struct following *following; /* while it serves */
    struct service_request request;
    /* An instrument may change these three before the program starts. */
    struct table_settings settings;
    bool greets;                      /* a new thread is to wait until it has been noticed */
    const struct names *too_frequent; /* regions that get no exact counts; may be NULL */
    struct channel channel;
    struct shared_table table;        /* opened at the first request */
    struct served_process *processes; /* the latest of each, by its number */
    size_t process_count;
    struct served_thread *threads; /* by number */
    size_t thread_count;
    struct served_record *records;
    size_t record_count;
    uint32_t complaints;     /* a bit for each warning that has been given */
    size_t unplaced_threads; /* short ones whose regions are not known */
};

/* Before the program starts. Returns a NAME=VALUE for its environment, or NULL. */
char *region_service_open(struct region_service *service, const struct service_request *request,
                          struct following *following);
/* following_update(), with the requests answered. */
uint64_t region_service_update(struct region_service *service);
void region_service_thread_ended(struct region_service *service,
                                 const struct followed_thread *thread);
/* Once every row is finished. The table stays, until region_service_free(). */
void region_service_stop(struct region_service *service);
void region_service_free(struct region_service *service);

bool region_service_has_regions(const struct region_service *service);
/* The regions that were open on a thread a short while ago. False if that is no longer known. */
bool region_service_context(const struct region_service *service,
                            const struct followed_thread *thread, uint64_t time_ns,
                            table_offset *context);
/* The same for those that were open on all threads. */
bool region_service_process_context(const struct region_service *service,
                                    const struct followed_process *process, uint64_t time_ns,
                                    table_offset *context);

/* 0 if the process has not used the library. */
table_offset region_service_process_record(const struct region_service *service,
                                           const struct followed_process *process);
struct served_thread region_service_thread(const struct region_service *service, size_t number);

#endif
