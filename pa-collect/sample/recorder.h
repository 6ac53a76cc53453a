/* Takes each sample from its source to the tally, and to those that judge bands and waits. */
#ifndef PA_COLLECT_SAMPLE_RECORDER_H
#define PA_COLLECT_SAMPLE_RECORDER_H

#include "pa-collect/bands/bands.h"
#include "pa-collect/burst/bursts.h"
#include "pa-collect/marks/service.h"
#include "pa-collect/sample/array_watch.h"
#include "pa-collect/sample/maps.h"
#include "pa-collect/sample/region_sleep.h"
#include "pa-collect/sample/sleep_watch.h"
#include "pa-collect/sample/stack_tally.h"
#include "pa-collect/sample/stack_walk.h"
#include "pa-collect/threads/intervals.h"
#include "pa-collect/threads/threads.h"

struct taken_sample {
    pid_t pid;
    pid_t tid;
    uint32_t cpu;
    uint64_t time_ns; /* by clock_now_ns() */
    uint64_t weight_ns;
    uint64_t address;
    const uint64_t *registers; /* as in struct band_sample */
};

struct taken_stack {
    struct stack_moment moment;
    uint64_t time_ns;
    enum stack_kind kind;
    uint64_t amount; /* as in struct stack_cell */
};

struct recorder {
    const struct intervals *intervals;
    struct thread_table *threads;
    uint64_t from_ns; /* samples outside this time are dropped */
    uint64_t until_ns;
    struct code_objects *objects;
    struct process_maps *maps;
    struct band_judge *judge;
    struct sleep_watch *waits;
    struct bursts *bursts; /* these two may be NULL */
    struct array_watch *arrays;
    uint64_t next_look_ns;
    const struct region_service *regions;
    struct region_sleep region_sleep;
    uint64_t unplaced; /* samples whose regions were no longer known */
    struct tally tally;
    bool takes_stacks;
    bool hears_of_mappings; /* else /proc must be asked whether they still hold */
    const char *own_code;   /* the folder of the libraries that we preload, or NULL */
    struct stack_tally stacks;
    size_t next_sleeper;
    uint64_t taken;
    uint64_t lost;
    uint64_t throttled;
    uint64_t *sampled_ns; /* by thread */
    size_t sampled_count;
    uint64_t longest_sampled_ns;
};

void recorder_init(struct recorder *recorder, struct thread_table *threads,
                   const struct region_service *regions, const struct intervals *intervals);
void recorder_take(struct recorder *recorder, const struct taken_sample *sample);
void recorder_take_stack(struct recorder *recorder, const struct taken_stack *taken);
/* Whether a thread that is at this address is in a system call, or has just left one. */
bool recorder_is_at_call(const struct recorder *recorder, pid_t pid, uint64_t address);
/* Looks for sleeping threads if that is due. Returns how soon it wants the next call. */
uint64_t recorder_watch_sleep(struct recorder *recorder);
/* Takes the mappings of every live process from /proc. */
void recorder_read_maps(struct recorder *recorder);
void recorder_free(struct recorder *recorder);

#endif
