#include "pa-collect/census/set_sample.h"

#include <math.h>

#include "core/util/memory.h"

/* Two counts are even if they differ by no more than this share, and what chance would give. */
#define EVEN_SHARE 0.02
#define CHANCE_DEVIATIONS 4.0

/* Fewer requests than this show nothing of how they are spread. */
enum { TELLING_REQUESTS = 64 };
/* A class that is taken up again gets its leader's lines, which is a guess, and can miss once for
 * each. So it is left only after this many times as many true misses. */
enum { TURNOVERS = 4 };

/* One for each remainder by four, which strides of two and four lines keep to. They lie apart, and
 * off the start of a page, where headers gather. */
static const uint8_t leaders[] = {20, 37, 54, 11};

void set_sample_init(struct set_sample *sample, uint64_t last_level_lines)
{
    sample->fills_to_leave = TURNOVERS * last_level_lines / SET_CLASSES;
    for (unsigned number = 0; number < SET_CLASSES; number++)
        sample->classes[number] = (struct set_class){.weight = 1};
}

unsigned set_sample_leader(unsigned number)
{
    return leaders[number % COUNT_OF(leaders)];
}

static bool are_even(uint64_t first, uint64_t second)
{
    const double sum = (double)(first + second);
    return fabs((double)first - (double)second) <=
           EVEN_SHARE * sum / 2 + CHANCE_DEVIATIONS * sqrt(sum);
}

/* The sums find a small difference that lasts, which no one batch can tell from chance. */
static bool stays_even(struct set_class *set, uint32_t own, uint32_t leader, bool is_brief)
{
    set->requests += own;
    set->leader_requests += leader;
    return are_even(own, leader) && are_even(set->requests, set->leader_requests) &&
           !(is_brief && leader < TELLING_REQUESTS && own + leader > 0);
}

uint64_t set_sample_weigh(struct set_sample *sample, const uint32_t requests[SET_CLASSES],
                          bool is_brief)
{
    uint64_t resumed = 0;
    for (size_t i = 0; i < COUNT_OF(leaders); i++)
        sample->classes[leaders[i]].weight = 1;
    for (unsigned number = 0; number < SET_CLASSES; number++) {
        const unsigned leader = set_sample_leader(number);
        if (number == leader)
            continue;
        struct set_class *set = &sample->classes[number];
        const bool was_left = set->weight == 0;
        if (!stays_even(set, requests[number], requests[leader], is_brief))
            *set = (struct set_class){0};
        const bool is_left = set->fills > sample->fills_to_leave;
        set->weight = !is_left;
        sample->classes[leader].weight += is_left;
        resumed |= (uint64_t)(was_left && !is_left) << number;
    }
    return resumed;
}
