#include "pa-report/read/likwid/likwid_totals.h"

#include <math.h>
#include <stdlib.h>

#include "core/util/number_set.h"
#include "core/util/text.h"
#include "pa-report/read/likwid/likwid_counters.h"

/* The CPU's place among `count`, or `count`. `likely` is tried first. */
static size_t place_of(const struct likwid_cpu *cpus, size_t count, const struct likwid_cpu *cpu,
                       size_t likely)
{
    if (likely < count && likwid_same_cpu(&cpus[likely], cpu))
        return likely;
    size_t place = 0;
    while (place < count && !likwid_same_cpu(&cpus[place], cpu))
        place++;
    return place;
}

/* Over every CPU of the parts, with the events of `pattern`, and all at zero. */
static struct likwid_block *empty_sum(struct likwid_file *file, const struct likwid_session *parts,
                                      const struct likwid_block *pattern)
{
    struct likwid_cpu *cpus = NULL;
    size_t count = 0;
    struct number_set known = {0};
    for (size_t b = 0; b < parts->block_count; b++) {
        for (size_t i = 0; i < parts->blocks[b]->cpu_count; i++) {
            const struct likwid_cpu *cpu = &parts->blocks[b]->cpus[i];
            if (number_set_add(&known, number_pair(cpu->rank, cpu->number)) == count)
                *APPEND(cpus, count) = *cpu;
        }
    }
    number_set_free(&known);
    struct likwid_block *sum =
        likwid_new_block(file, arena_adopt(&file->arena, cpus), count, pattern->event_count);
    sum->region = parts->blocks[0]->region;
    sum->line = parts->blocks[0]->line;
    for (size_t cpu = 0; cpu < count; cpu++)
        sum->seconds[cpu] = sum->calls[cpu] = sum->mhz[cpu] = 0;
    for (; sum->event_count < pattern->event_count; sum->event_count++) {
        sum->events[sum->event_count] = pattern->events[sum->event_count];
        sum->events[sum->event_count].values = arena_allocate(&file->arena, count, sizeof(double));
    }
    return sum;
}

/* `weights` gathers the reference cycles, by which the parts' clocks are averaged. */
static void add_part(struct likwid_block *sum, double *weights, const struct likwid_block *part)
{
    for (size_t cpu = 0; cpu < part->cpu_count; cpu++) {
        const size_t place = place_of(sum->cpus, sum->cpu_count, &part->cpus[cpu], cpu);
        const double weight = likwid_reference_cycles(part, cpu);
        if (!likwid_took_part(part, cpu))
            continue;
        sum->seconds[place] += part->seconds[cpu];
        sum->calls[place] += part->calls[cpu];
        if (part->mhz[cpu] > 0) {
            sum->mhz[place] += weight * part->mhz[cpu];
            weights[place] += weight;
        }
        for (size_t i = 0; i < sum->event_count; i++) {
            const struct likwid_event *event = likwid_find_event(part, &sum->events[i]);
            sum->events[i].values[place] += event ? event->values[cpu] : NAN;
            sum->events[i].is_estimate |= event && event->is_estimate;
        }
    }
}

static struct likwid_block *add_up(struct likwid_file *file, const struct likwid_session *parts,
                                   const struct likwid_block *pattern)
{
    struct likwid_block *sum = empty_sum(file, parts, pattern);
    double *weights = allocate(sum->cpu_count, sizeof *weights);
    for (size_t b = 0; b < parts->block_count; b++)
        add_part(sum, weights, parts->blocks[b]);
    for (size_t cpu = 0; cpu < sum->cpu_count; cpu++)
        sum->mhz[cpu] = weights[cpu] > 0 ? sum->mhz[cpu] / weights[cpu] : NAN;
    free(weights);
    return sum;
}

/* The session's blocks, sorted into sets that are held as sessions. */
struct sets {
    struct likwid_session *items;
    size_t count;
};

static struct sets sort_blocks(const struct likwid_session *session, bool by_group)
{
    struct sets sets = {0};
    struct names keys = {0};
    for (size_t b = 0; b < session->block_count; b++) {
        struct likwid_block *block = session->blocks[b];
        char *key = by_group ? format_text("%u", block->group)
                             : format_text("%a %s", block->interval_end, block->region);
        const uint32_t set = names_add(&keys, key);
        free(key);
        likwid_add_block(set == sets.count ? APPEND(sets.items, sets.count) : &sets.items[set],
                         block);
    }
    names_free(&keys);
    return sets;
}

static void sets_free(struct sets *sets)
{
    for (size_t i = 0; i < sets->count; i++)
        free(sets->items[i].blocks);
    free(sets->items);
}

void likwid_add_up_intervals(struct likwid_file *file, struct likwid_session *session)
{
    struct sets groups = sort_blocks(session, true);
    for (size_t i = 0; i < groups.count; i++) {
        struct likwid_block *sum = add_up(file, &groups.items[i], groups.items[i].blocks[0]);
        sum->group = groups.items[i].blocks[0]->group;
        likwid_add_block(session, sum);
    }
    sets_free(&groups);
}

static struct likwid_block *shared_events(struct likwid_file *file,
                                          const struct likwid_session *session)
{
    const struct likwid_block *first = session->blocks[0];
    struct likwid_block *shared = likwid_new_block(file, NULL, 0, first->event_count);
    for (size_t i = 0; i < first->event_count; i++) {
        size_t b = 1;
        while (b < session->block_count && likwid_find_event(session->blocks[b], &first->events[i]))
            b++;
        if (b == session->block_count)
            shared->events[shared->event_count++] = first->events[i];
    }
    return shared;
}

void likwid_add_up_groups(struct likwid_file *file, struct likwid_session *session)
{
    const struct likwid_block *shared = shared_events(file, session);
    struct sets spans = sort_blocks(session, false);
    for (size_t i = 0; i < spans.count; i++) {
        const struct likwid_session *parts = &spans.items[i];
        struct likwid_block *sum = add_up(file, parts, shared);
        sum->group = LIKWID_ALL_GROUPS;
        sum->interval_end = parts->blocks[0]->interval_end;
        for (size_t b = 0; b < parts->block_count; b++)
            parts->blocks[b]->whole = sum;
        likwid_add_block(session, sum);
    }
    sets_free(&spans);
}

double likwid_whole_seconds(const struct likwid_block *block, size_t cpu)
{
    const struct likwid_block *whole = block->whole ? block->whole : block;
    return whole->seconds[place_of(whole->cpus, whole->cpu_count, &block->cpus[cpu], cpu)];
}
