#include "pa-collect/burst/units.h"

#include <stdlib.h>

#include "core/util/memory.h"
#include "pa-collect/code/decode.h"

enum { ENOUGH_SAMPLES = 5, LONGEST_LOOP_BYTES = 8192 };

struct member {
    const struct counted_site *site;
    uint32_t number;
    uint32_t loop_length; /* of the shortest that it is in; UINT32_MAX for none */
    uint32_t leader;      /* the member that closes that loop, or the count of members */
};

static int compare_members(const void *left, const void *right)
{
    const struct counted_site *a = ((const struct member *)left)->site;
    const struct counted_site *b = ((const struct member *)right)->site;
    if (a->object != b->object)
        return COMPARE((uintptr_t)a->object, (uintptr_t)b->object);
    return a->stretch != b->stretch ? COMPARE(a->stretch, b->stretch)
                                    : COMPARE(a->address, b->address);
}

/* How far back the site jumps, or 0. */
static uint64_t reach_of(const struct counted_site *site)
{
    const uint8_t *bytes = NULL;
    struct instruction jump;
    if (site->kind.mix != MIX_BRANCH)
        return 0;
    const size_t available = code_object_bytes(site->object, site->address, &bytes);
    const bool jumps = decode_instruction(bytes, available, site->address, &jump) &&
                       (jump.flow == FLOW_CONDITIONAL || jump.flow == FLOW_JUMP);
    return jumps && jump.target < site->address ? site->address - jump.target : 0;
}

static void find_loops(struct member *members, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        members[i].leader = count;
    for (uint32_t last = 0; last < count; last++) {
        const uint64_t reach = reach_of(members[last].site);
        for (uint32_t i = last + 1;
             reach > 0 && reach <= LONGEST_LOOP_BYTES && i-- > 0 &&
             members[last].site->address - members[i].site->address <= reach;)
            if (reach < members[i].loop_length)
                members[i] =
                    (struct member){members[i].site, members[i].number, (uint32_t)reach, last};
    }
}

/* Code with few samples mostly runs in step with the busy code beside it, as an outer loop does. */
static void join_neighbours(struct units *units, const struct member *members, uint32_t count,
                            const uint32_t *unit_of_leader, uint32_t otherwise)
{
    uint32_t before = NO_INDEX;
    for (uint32_t i = 0, after = 0; i < count; i++) {
        while (after < count && (after < i || !unit_of_leader[members[after].leader]))
            after++;
        before = after == i ? i : before;
        const uint32_t nearest =
            after < count && (before == NO_INDEX || after - i <= i - before) ? after : before;
        units->of_site[members[i].number] = members[i].site->is_waiting ? UNIT_WAITING
                                            : nearest == NO_INDEX
                                                ? otherwise
                                                : unit_of_leader[members[nearest].leader];
    }
}

static void divide_function(struct units *units, struct member *members, uint32_t count,
                            const uint64_t *samples)
{
    uint64_t total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += members[i].site->is_waiting ? 0 : samples[members[i].number];
    uint64_t *sums = allocate(count + 1, sizeof *sums);
    uint32_t *unit_of_leader = allocate(count + 1, sizeof *unit_of_leader);
    const uint32_t first = units->count;
    if (total >= ENOUGH_SAMPLES)
        find_loops(members, count);
    for (uint32_t i = 0; total >= ENOUGH_SAMPLES && i < count; i++)
        sums[members[i].leader] += members[i].site->is_waiting ? 0 : samples[members[i].number];
    for (uint32_t i = 0; i <= count; i++)
        if (sums[i] >= ENOUGH_SAMPLES)
            unit_of_leader[i] = units->count++;
    const bool is_one = total >= ENOUGH_SAMPLES && units->count == first;
    join_neighbours(units, members, count, unit_of_leader, is_one ? units->count++ : UNIT_REST);
    free(sums);
    free(unit_of_leader);
}

struct units units_make(const struct census *census, const uint64_t *samples)
{
    const size_t count = census->site_count;
    struct units units = {allocate(count, sizeof *units.of_site), FIRST_OWN_UNIT};
    struct member *members = allocate(count, sizeof *members);
    for (uint32_t i = 0; i < count; i++)
        members[i] = (struct member){&census->sites[i], i, UINT32_MAX, 0};
    qsort(members, count, sizeof *members, compare_members);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && members[end].site->object == members[first].site->object &&
               members[end].site->stretch == members[first].site->stretch)
            end++;
        divide_function(&units, members + first, (uint32_t)(end - first), samples);
    }
    free(members);
    return units;
}
