/* Which sets of the caches behind L1 are simulated, and how many others each stands for.
 *
 * A line's class is the last bits of its number, so it is the same in every level. A few classes
 * lead, and are always simulated. Each of the others is left to its leader for as long as the two
 * get equally many requests. So a stride that crowds into a few sets has just those simulated. */
#ifndef PA_COLLECT_CENSUS_SET_SAMPLE_H
#define PA_COLLECT_CENSUS_SET_SAMPLE_H

#include <stdbool.h>
#include <stdint.h>

enum { SET_CLASSES = 64 };

struct set_class {
    uint32_t weight; /* of each of its misses; 0 while it is left to its leader */
    /* These are since it and its leader were last uneven. */
    uint64_t fills; /* of the last level; the caller counts them */
    uint64_t requests;
    uint64_t leader_requests;
};

struct set_sample {
    struct set_class classes[SET_CLASSES];
    uint64_t fills_to_leave;
};

/* Every class is simulated at first. */
void set_sample_init(struct set_sample *sample, uint64_t last_level_lines);
unsigned set_sample_leader(unsigned number);
/* Sets the weights for a batch with so many requests in each class. Returns a bit for each class
 * that is simulated again from now on, and so needs its leader's lines. */
uint64_t set_sample_weigh(struct set_sample *sample, const uint32_t requests[SET_CLASSES],
                          bool is_brief);

#endif
