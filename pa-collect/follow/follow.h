/* Following every thread of a program, by one of several methods behind one interface. */
#ifndef PA_COLLECT_FOLLOW_FOLLOW_H
#define PA_COLLECT_FOLLOW_FOLLOW_H

#include <sys/resource.h>

#include "pa-collect/launch/placement.h"
#include "pa-collect/os/child.h"
#include "pa-collect/threads/intervals.h"
#include "pa-collect/threads/threads.h"

struct region_service;

/* What a method works on. Thread 0 is the child's. */
struct following {
    const struct counter_list *counters;
    struct child *child;
    struct thread_table *table;
    struct placement *placement;
    struct warnings *warnings;
    struct region_service *regions; /* or NULL */
    struct intervals *intervals;    /* or NULL */
    bool joins;                     /* the process was running already, and is not our child */
    void *state;                    /* the method's own */
    void *observer;                 /* the state of a method that wraps another */
    /* Under ptrace, for a thread that PTRACE_INTERRUPT has stopped; may be NULL. */
    void (*on_interruption)(struct following *following, const struct followed_thread *thread);
};

struct follow_method {
    const char *name;
    const char *limits; /* what it can miss; NULL if nothing */
    /* Before the fork. close() follows even if this fails. */
    bool (*open)(struct following *following, struct error *error);
    /* While the child is held before its exec. */
    bool (*attach)(struct following *following, struct error *error);
    /* Takes in what has happened, without waiting. Returns how soon it wants the next call. */
    uint64_t (*update)(struct following *following);
    /* Ends the row of each thread that still runs, and leaves that thread alone from then on. */
    void (*finish)(struct following *following);
    void (*close)(struct following *following);
};

extern const struct follow_method follow_by_ptrace;
extern const struct follow_method follow_by_inheritance;
extern const struct follow_method follow_by_attaching;
extern const struct follow_method follow_by_polling;

/* The errno with which ptrace is denied here, or 0. */
int follow_ptrace_obstacle(void);

/* Lets the held child go, and follows it until it ends or until a batch system is about to kill
 * it. Every row is then finished. */
void follow_to_end(const struct follow_method *method, struct following *following);
/* Follows a process that was joined until it ends, the time is up or a signal asks us to stop, and
 * then leaves it alone. Every row is then finished. */
void follow_until(const struct follow_method *method, struct following *following, uint64_t end_ns);

/* The method's update, which also answers the program's libparegion. */
uint64_t follow_update(const struct follow_method *method, struct following *following);

/* For the methods: */
/* Adds a thread of the child as it is now, leaving out what it has used so far. */
struct followed_thread *following_add_running(struct following *following, pid_t tid);
void following_end_thread(struct following *following, struct followed_thread *thread,
                          uint64_t end_ns);
void following_note_rusage(struct followed_process *process, const struct rusage *usage);

#endif
