/* When the next burst is due, and whether it can be afforded. */
#ifndef PA_COLLECT_BURST_SCHEDULE_H
#define PA_COLLECT_BURST_SCHEDULE_H

#include "pa-collect/os/index_map.h"
#include <stdbool.h>

struct schedule {
    uint64_t eagerness; /* 1, but in tests of harmlessness */
    uint64_t start_ns;  /* of the program's first work; 0 before it */
    uint64_t due_ns;
    uint64_t turns; /* that were no windows */
    uint64_t spent_ns;
    uint64_t window_spent_ns;
    bool is_second_try;
    uint32_t bursts_since_window;
    struct index_map places; /* in `visits` */
    uint32_t *visits;
};

void schedule_init(struct schedule *schedule);
void schedule_free(struct schedule *schedule);
/* True once for each turn that there is time for. */
bool schedule_take_turn(struct schedule *schedule);
/* The turn came to nothing, as when its thread was in a system call. */
void schedule_try_again(struct schedule *schedule);
/* Whether a turn that starts at this address is to be a window. */
bool schedule_wants_window(struct schedule *schedule, uint64_t address);
/* What a turn has held the program up by. */
void schedule_charge(struct schedule *schedule, uint64_t delay_ns, bool is_window);

#endif
