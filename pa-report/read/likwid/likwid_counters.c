#include "pa-report/read/likwid/likwid_counters.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "core/util/text.h"

static const double LARGEST_COUNT = 0x1p62;

/* These hold on Intel's CPUs and AMD's. */
static const char CYCLES_COUNTER[] = "FIXC1";
static const char REFERENCE_COUNTER[] = "FIXC2";
static const char SLOTS_COUNTER[] = "FIXC3";
static const char *const TOP_LEVEL_COUNTERS[] = {"TMA0", "TMA1", "TMA2", "TMA3"};

static bool is_core_counter(const char *counter)
{
    static const char *const prefixes[] = {"PMC",   "FIXC",  "TMA",  "APERF",
                                           "MPERF", "PPERF", "PURR", "SPURR"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (starts_with(counter, prefixes[i]))
            return true;
    return false;
}

static enum likwid_quantity quantity_of(const char *name, const char *counter)
{
    if (same_text(name, "MERGE"))
        return LIKWID_FILLER;
    if (strstr(counter, "TMP") || starts_with(counter, "VTG"))
        return LIKWID_LEVEL;
    if (starts_with(counter, "TMA"))
        return LIKWID_SLOT_SHARE;
    return starts_with(counter, "PWR") ? LIKWID_JOULES : LIKWID_COUNT;
}

bool likwid_counter_includes_kernel(const char *counter)
{
    return strstr(counter, ":KERNEL") != NULL;
}

/* A core counter's options, but for KERNEL, make another event of it. */
static bool options_change_event(const char *options)
{
    for (; (options = strchr(options, ':')); options++)
        if (!starts_with(options, ":KERNEL"))
            return true;
    return false;
}

/* MBOX3 of MBOX3C1. Counters such as DFC2 are a box each, since groups give each a channel. */
static const char *box_of(struct arena *arena, const char *counter)
{
    const char *last = strrchr(counter, 'C');
    if (last && last > counter && isdigit((unsigned char)last[-1]))
        return arena_format(arena, "%.*s", (int)(last - counter), counter);
    return counter;
}

struct likwid_event likwid_describe_event(struct likwid_file *file,
                                          const struct likwid_block *block, const char *name,
                                          const char *counter)
{
    struct arena *arena = &file->arena;
    struct likwid_event event = {
        .name = arena_format(arena, "%s", name),
        .counter = arena_format(arena, "%.*s", (int)strcspn(counter, ":"), counter),
        .values = likwid_blank_values(file, block->cpu_count)};
    event.quantity = quantity_of(name, event.counter);
    if (!is_core_counter(counter) && !same_text(name, "RAPL_CORE_ENERGY"))
        event.box = box_of(arena, event.counter);
    /* The tables hide the options of a group file, so an event's second use is another event. */
    if ((!event.box && options_change_event(counter)) || likwid_find_event(block, &event))
        event.name = arena_format(arena, "%s@%s", name, counter);
    return event;
}

bool likwid_is_memory_event(const struct likwid_event *event)
{
    return starts_with(event->counter, "MBOX");
}

static double value_on(const struct likwid_block *block, const char *counter, size_t cpu)
{
    for (size_t i = 0; i < block->event_count; i++)
        if (same_text(block->events[i].counter, counter))
            return block->events[i].values[cpu];
    return NAN;
}

double likwid_reference_cycles(const struct likwid_block *block, size_t cpu)
{
    return value_on(block, REFERENCE_COUNTER, cpu);
}

static void blank(const struct likwid_block *block, struct likwid_event *event)
{
    for (size_t cpu = 0; cpu < block->cpu_count; cpu++)
        event->values[cpu] = NAN;
}

static bool has_counts(const struct likwid_block *block, const struct likwid_event *event)
{
    for (size_t cpu = 0; cpu < block->cpu_count; cpu++)
        if (event->values[cpu] > 0)
            return true;
    return false;
}

/* A counter that LIKWID took to have wrapped is off by 2^48 or 2^64. The analysis judges a core's
 * count by its cycles, unless it is past storing or goes into a sum. No other runs at 1 THz. */
static bool is_impossible(double value, double seconds, bool is_judged_later)
{
    return value < 0 || value >= LARGEST_COUNT ||
           (!is_judged_later && value > 0x1p40 && value > seconds * 1e12);
}

static const char *cpu_label(struct arena *arena, const struct likwid_cpu *cpu)
{
    return cpu->rank == NO_INDEX
               ? arena_format(arena, "CPU %" PRIu32, cpu->number)
               : arena_format(arena, "rank %" PRIu32 ", CPU %" PRIu32, cpu->rank, cpu->number);
}

/* One warning names the first of a block's. */
static void screen_impossible(struct likwid_file *file, struct likwid_block *block, bool is_summed)
{
    bool warned = false;
    for (size_t i = 0; i < block->event_count; i++) {
        struct likwid_event *event = &block->events[i];
        if (event->quantity == LIKWID_LEVEL || event->quantity == LIKWID_FILLER)
            continue;
        for (size_t cpu = 0; cpu < block->cpu_count; cpu++) {
            const double value = event->values[cpu];
            if (!is_impossible(value, block->seconds[cpu], !is_summed && !event->box))
                continue;
            event->values[cpu] = NAN;
            block->is_doubtful[cpu] = true;
            if (!warned)
                run_note(file->run, NOTE_PARTIAL,
                         "region '%s', %s: LIKWID's count of %.3g for %s is impossible, as after a "
                         "false overflow; it is taken as not counted",
                         block->region, cpu_label(&file->arena, &block->cpus[cpu]), value,
                         event->name);
            warned = true;
        }
    }
}

/* Boxes of one kind are read by the same CPU. Each energy domain may be missing on its own. */
static bool same_unit(const struct likwid_event *a, const struct likwid_event *b)
{
    const size_t length = strcspn(a->counter, "0123456789");
    if (a->quantity == LIKWID_JOULES)
        return a == b;
    return b->box && strcspn(b->counter, "0123456789") == length &&
           strncmp(a->counter, b->counter, length) == 0;
}

static bool reads_unit(const struct likwid_block *block, const struct likwid_event *event,
                       size_t cpu)
{
    for (size_t i = 0; i < block->event_count; i++)
        if (block->events[i].values[cpu] > 0 && same_unit(event, &block->events[i]))
            return true;
    return false;
}

/* One CPU of a socket reads the uncore, and LIKWID prints 0 for the others. */
static void blank_unread(struct likwid_block *block)
{
    for (size_t i = 0; i < block->event_count; i++) {
        struct likwid_event *event = &block->events[i];
        if (!event->box && event->quantity != LIKWID_JOULES)
            continue;
        for (size_t cpu = 0; cpu < block->cpu_count; cpu++)
            if (event->values[cpu] == 0 && !reads_unit(block, event, cpu))
                event->values[cpu] = NAN;
    }
}

static bool is_core_count(const struct likwid_event *event)
{
    return !event->box && (event->quantity == LIKWID_COUNT || event->quantity == LIKWID_SLOT_SHARE);
}

/* Whether a core's counter whose name starts so counted anything in the group. */
static bool group_has_counts(const struct likwid_session *session, uint32_t group,
                             const char *prefix)
{
    for (size_t b = 0; b < session->block_count; b++) {
        const struct likwid_block *block = session->blocks[b];
        for (size_t i = 0; block->group == group && i < block->event_count; i++)
            if (is_core_count(&block->events[i]) && starts_with(block->events[i].counter, prefix) &&
                has_counts(block, &block->events[i]))
                return true;
    }
    return false;
}

/* Fixed counters count cycles and instructions, so they never stay at zero. The others may, and are
 * believed as long as any counter works. */
static void blank_dead(const struct likwid_file *file, const struct likwid_session *session,
                       struct likwid_block *block)
{
    const bool any_works = group_has_counts(session, block->group, "");
    for (size_t i = 0; i < block->event_count; i++) {
        struct likwid_event *event = &block->events[i];
        if (!is_core_count(event))
            continue;
        if (!any_works) {
            memset(block->is_doubtful, true, block->cpu_count * sizeof(bool));
            blank(block, event);
            run_note(file->run, NOTE_WARNING,
                     "%s: no core counter counted anything, so LIKWID's zeros are taken as not "
                     "counted; the machine may be virtual, LIKWID may lack access to the counters, "
                     "or the program ran on other CPUs (pin it with -C)",
                     file->path);
        } else if (starts_with(event->counter, "FIXC") &&
                   !group_has_counts(session, block->group, event->counter)) {
            blank(block, event);
        }
    }
}

static bool cpu_has_counts(const struct likwid_block *block, size_t cpu)
{
    for (size_t i = 0; i < block->event_count; i++)
        if (is_core_count(&block->events[i]) && block->events[i].values[cpu] > 0)
            return true;
    return false;
}

/* Their zeros are true, but seldom what the user meant to measure. */
static void warn_of_idle_cpus(struct likwid_file *file, const struct likwid_block *block)
{
    size_t idle = 0;
    size_t busy = 0;
    size_t first_idle = 0;
    for (size_t cpu = block->cpu_count; cpu-- > 0;) {
        if (cpu_has_counts(block, cpu)) {
            busy++;
        } else if (likwid_took_part(block, cpu)) {
            idle++;
            first_idle = cpu;
        }
    }
    if (idle && busy)
        run_note(file->run, NOTE_WARNING,
                 "%zu of %zu CPUs counted nothing, %s first, so no thread ran there; check how the "
                 "threads were pinned",
                 idle, idle + busy, cpu_label(&file->arena, &block->cpus[first_idle]));
}

/* LIKWID adds up the shares of all its readings, so they are divided by their sum. */
static void convert_shares(struct likwid_block *block)
{
    for (size_t cpu = 0; cpu < block->cpu_count; cpu++) {
        const double slots = value_on(block, SLOTS_COUNTER, cpu);
        double whole = 0;
        for (size_t i = 0; i < COUNT_OF(TOP_LEVEL_COUNTERS); i++)
            whole += value_on(block, TOP_LEVEL_COUNTERS[i], cpu);
        for (size_t i = 0; i < block->event_count; i++) {
            struct likwid_event *event = &block->events[i];
            if (event->quantity != LIKWID_SLOT_SHARE)
                continue;
            event->values[cpu] = whole > 0 ? slots * event->values[cpu] / whole : NAN;
            event->is_estimate = event->is_estimate || (whole > 0 && fabs(whole - 1) > 0.05);
        }
    }
}

/* Without reference cycles LIKWID's clock is cycles over elapsed time, which tells nothing new. */
static void find_clocks(const struct likwid_session *session, struct likwid_block *block)
{
    for (size_t cpu = 0; cpu < block->cpu_count; cpu++) {
        const double ratio =
            value_on(block, CYCLES_COUNTER, cpu) / likwid_reference_cycles(block, cpu);
        const double mhz = block->mhz[cpu] > 0 ? block->mhz[cpu] : ratio * session->nominal_mhz;
        block->mhz[cpu] = isfinite(ratio) && mhz >= 100 && mhz <= 10000 ? mhz : NAN;
    }
}

void likwid_screen_counts(struct likwid_file *file, struct likwid_session *session)
{
    const bool is_summed = session->is_timeline || likwid_has_several_groups(session);
    for (size_t b = 0; b < session->block_count; b++)
        screen_impossible(file, session->blocks[b], is_summed);
    for (size_t b = 0; b < session->block_count; b++) {
        blank_unread(session->blocks[b]);
        blank_dead(file, session, session->blocks[b]);
        convert_shares(session->blocks[b]);
        find_clocks(session, session->blocks[b]);
    }
    if (!session->is_timeline)
        warn_of_idle_cpus(file, session->blocks[0]);
}
