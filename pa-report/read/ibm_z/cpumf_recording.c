/* Makes rows of the sums. A system is a process, a CPU a thread, and each type of CPU a region. */
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "core/util/text.h"
#include "pa-report/read/ibm_z/cpumf_store.h"
#include "pa-report/read/ibm_z/his_samples.h"

static const char *const REGIONS[CLASS_COUNT] = {WHOLE_PROGRAM, "CP", "zAAP", "zIIP", "other"};

/* The columns before the counters. */
enum time_column {
    ELAPSED,
    COUNTED,
    LOST,
    DISPATCHED,
    WATCHED,
    PARKED,
    ENTITLED,
    FIRST_POLARITY,
    TIME_COLUMNS = FIRST_POLARITY + POLARITY_COUNT
};
static const char *const TIME_EVENTS[TIME_COLUMNS] = {
    "elapsed_ns",      "counted_ns",         "lost_ns",         "dispatched_ns",
    "watched_ns",      "parked_ns",          "entitled_ns",     "horizontal_ns",
    "vertical_low_ns", "vertical_medium_ns", "vertical_high_ns"};

struct entry {
    const struct cpumf_cell *cell;
    uint32_t cpu;
    bool is_dispatch;
    int64_t end;         /* the cell's, or that of the system's interval which holds it */
    uint64_t elapsed_ns; /* the length of that interval */
};

/* One system's part of the recording. */
struct system_rows {
    struct cpumf *cpumf;
    struct run *run;
    struct recording *recording;
    const struct cpumf_stay *stay;
    uint32_t process;
    struct entry *entries;
    size_t entry_count;
};

static void collect_entries(struct system_rows *rows)
{
    const struct cpumf *cpumf = rows->cpumf;
    for (uint32_t i = 0; i < cpumf->cell_keys.count; i++) {
        const struct cpumf_cell *cell = &cpumf->cells[i];
        const struct cpumf_cpu *cpu = &cpumf->cpus[cell->cpu];
        const struct cpumf_stay *stay = &cpumf->stays[cpu->stay];
        const bool is_dispatch =
            stay->system == rows->stay->system && stay->version == ANY_MACHINE &&
            (cell->end - MINUTE_SECONDS) * MICROSECONDS > rows->stay->first_local_us &&
            (cell->start + MINUTE_SECONDS) * MICROSECONDS < rows->stay->last_local_us;
        if (stay == rows->stay || is_dispatch)
            *APPEND(rows->entries, rows->entry_count) =
                (struct entry){cell, cpu->number, is_dispatch, cell->end, 0};
    }
}

static int latest_first(const void *left, const void *right)
{
    return COMPARE(((const struct entry *)right)->end, ((const struct entry *)left)->end);
}

static int by_cpu_and_end(const void *left, const void *right)
{
    const struct entry *a = left;
    const struct entry *b = right;
    return a->cpu != b->cpu ? COMPARE(a->cpu, b->cpu) : COMPARE(a->end, b->end);
}

/* A CPU that goes offline ends its interval early, inside that of the others. An interval is as
 * long as the longest of its CPUs', so that their shares of it add up. */
static void align_intervals(struct entry *entries, size_t count, bool as_recorded)
{
    qsort(entries, count, sizeof *entries, latest_first);
    for (size_t first = 0, end; first < count; first = end) {
        int64_t latest_start = 0;
        uint64_t longest = 0;
        for (end = first; end < count && entries[end].end == entries[first].end; end++) {
            const struct cpumf_cell *cell = entries[end].cell;
            latest_start = entries[end].is_dispatch ? latest_start : MAX(latest_start, cell->start);
            longest = MAX(longest, cell->counted_ns + cell->lost_ns);
        }
        while (as_recorded && latest_start && end < count && entries[end].end > latest_start + 2)
            entries[end++].end = entries[first].end;
        for (size_t i = first; i < end; i++)
            entries[i].elapsed_ns = longest;
    }
}

static void add_columns(const struct cpumf *cpumf, struct run *run, struct recording *recording)
{
    for (size_t i = 0; i < TIME_COLUMNS; i++)
        recording_add_column(recording, TIME_EVENTS[i])->is_timing = true;
    for (uint32_t i = 0; i < cpumf->column_count; i++) {
        const unsigned number = cpumf->columns[i];
        const char *set = number < 32                    ? "B"
                          : number < 64                  ? "P"
                          : number < CPUMF_EXTENDED      ? "C"
                          : number < CPUMF_MT_DIAGNOSTIC ? "E"
                                                         : "M";
        recording_add_column(recording, arena_format(&run->arena, "%s%u", set, number));
    }
}

static void put(const struct recording *recording, size_t column, uint64_t count, bool counted)
{
    recording->columns[column].counts[recording->row_count - 1] = counted ? count : 0;
    recording->columns[column].counted[recording->row_count - 1] = counted;
}

/* `key` has the interval, which ends at 0 for the whole run. */
static void add_row(struct recording *recording, const char *region, uint32_t thread,
                    const struct entry *key, const struct cpumf_cell *sum)
{
    recording_add_row(recording, region, thread, 1)->interval_ns = (uint64_t)key->end * 1000000000;
    const bool has_speed = sum->width && sum->dispatched_ns < (double)INT64_MAX;
    put(recording, ELAPSED, key->elapsed_ns, true);
    put(recording, COUNTED, sum->counted_ns, true);
    put(recording, LOST, sum->lost_ns, true);
    put(recording, DISPATCHED, has_speed ? (uint64_t)llround(sum->dispatched_ns) : 0, has_speed);
    put(recording, WATCHED, sum->dispatch.watched_ns, sum->dispatch.watched_ns);
    put(recording, PARKED, sum->dispatch.parked_ns, sum->dispatch.watched_ns);
    uint64_t placed_ns = 0;
    for (size_t i = 0; i < POLARITY_COUNT; i++)
        placed_ns += sum->dispatch.polarity_ns[i];
    put(recording, ENTITLED, sum->dispatch.entitled_ns, placed_ns);
    for (size_t i = 0; i < POLARITY_COUNT; i++)
        put(recording, FIRST_POLARITY + i, sum->dispatch.polarity_ns[i], placed_ns);
    for (uint32_t i = 0; i < sum->width; i++)
        put(recording, TIME_COLUMNS + i, sum->values[i], sum->has[i]);
}

static bool is_counts_of(const struct entry *entry, enum cpu_class region)
{
    return !entry->is_dispatch && (region == CLASS_UNSTATED || entry->cell->cpu_class == region);
}

/* Adds a row if some of the entries are counts of the region's type. The caller frees the sum. */
static struct cpumf_cell add_sum(const struct system_rows *rows, enum cpu_class region,
                                 const struct entry *key, const struct entry *first,
                                 const struct entry *end)
{
    struct cpumf_cell sum = {0};
    bool has_counts = false;
    for (const struct entry *entry = first; entry < end; entry++) {
        has_counts = has_counts || is_counts_of(entry, region);
        if (entry->is_dispatch || is_counts_of(entry, region))
            cpumf_cell_add(&sum, entry->cell);
    }
    if (has_counts)
        add_row(rows->recording, REGIONS[region], (uint32_t)rows->recording->thread_count - 1, key,
                &sum);
    return sum;
}

static void add_intervals(const struct system_rows *rows, enum cpu_class region,
                          const struct entry *first, const struct entry *last)
{
    for (const struct entry *end = first; first < last; first = end) {
        while (end < last && end->end == first->end)
            end++;
        struct cpumf_cell sum = add_sum(rows, region, first, first, end);
        cpumf_cell_free(&sum);
    }
}

/* Only subtype 1 has the MT-diagnostic set, and no formula needs it. */
static void note_partial_counters(const struct system_rows *rows, const struct cpumf_cell *whole,
                                  const struct entry *first, const struct entry *end)
{
    for (const struct entry *entry = first; entry < end; entry++) {
        for (uint32_t i = 0; i < entry->cell->width; i++) {
            if (!entry->cell->has[i] || (i < whole->width && whole->has[i]) ||
                rows->cpumf->columns[i] >= CPUMF_MT_DIAGNOSTIC)
                continue;
            run_note(rows->run, NOTE_WARNING,
                     "%s has some counters for only part of the time, so what needs them is n/a "
                     "for the whole time",
                     rows->cpumf->systems.items[rows->stay->system]);
            return;
        }
    }
}

/* Returns for how long the CPU has records. */
static uint64_t add_cpu(const struct system_rows *rows, const struct entry *first,
                        const struct entry *end, const struct entry *whole)
{
    bool has_class[CLASS_COUNT] = {false};
    for (const struct entry *entry = first; entry < end; entry++)
        if (!entry->is_dispatch)
            has_class[entry->cell->cpu_class] = has_class[CLASS_UNSTATED] = true;
    if (!has_class[CLASS_UNSTATED])
        return whole->elapsed_ns;
    const bool is_named = first->cpu != CPUMF_ALL_CPUS;
    enum cpu_class cpu_class = CLASS_COUNT - 1;
    while (!has_class[cpu_class])
        cpu_class--;
    const uint32_t thread = recording_add_thread(
        rows->recording, rows->process, is_named ? THREAD_CPU : THREAD_UNNAMED,
        is_named ? first->cpu : INT32_MAX, cpu_class ? REGIONS[cpu_class] : "");
    uint64_t recorded_ns = 0;
    for (enum cpu_class region = 0; region < CLASS_COUNT; region++) {
        if (!has_class[region])
            continue;
        struct cpumf_cell sum = add_sum(rows, region, whole, first, end);
        recorded_ns = MAX(recorded_ns, sum.counted_ns + sum.lost_ns);
        if (region == CLASS_UNSTATED)
            note_partial_counters(rows, &sum, first, end);
        his_profile_record(rows->cpumf->profile, rows->run, rows->recording, REGIONS[region],
                           thread, sum.dispatched_ns / 1e9);
        cpumf_cell_free(&sum);
        add_intervals(rows, region, first, end);
    }
    return recorded_ns;
}

static void add_system(struct system_rows *rows)
{
    enum { MOST_NAMED = 12 };
    collect_entries(rows);
    if (!rows->entries)
        return;
    align_intervals(rows->entries, rows->entry_count, !rows->cpumf->period);
    qsort(rows->entries, rows->entry_count, sizeof *rows->entries, by_cpu_and_end);
    const struct entry whole = {.elapsed_ns = 1000 * (uint64_t)spans_length(&rows->stay->covered)};
    const struct entry *last = rows->entries + rows->entry_count;
    struct text absent = {0};
    size_t absent_count = 0;
    for (const struct entry *first = rows->entries, *end = first; first < last; first = end) {
        while (end < last && end->cpu == first->cpu)
            end++;
        if ((double)add_cpu(rows, first, end, &whole) < 0.99 * (double)whole.elapsed_ns &&
            first->cpu != CPUMF_ALL_CPUS && absent_count++ < MOST_NAMED)
            text_add(&absent, "%s%u", absent.length ? ", " : "", (unsigned)first->cpu);
    }
    if (absent_count)
        run_note(rows->run, NOTE_WARNING,
                 "%s has no records of CPU %s%s for part of the time; that is taken as time "
                 "offline, in which a CPU does no work",
                 rows->cpumf->systems.items[rows->stay->system], absent.data,
                 absent_count > MOST_NAMED ? " and others" : "");
    free(absent.data);
    free(rows->entries);
}

void cpumf_add_rows(struct cpumf *cpumf, const struct cpumf_stay *const *stays, size_t count,
                    struct run *run, struct recording *recording)
{
    add_columns(cpumf, run, recording);
    for (uint32_t i = 0; i < count; i++)
        add_system(&(struct system_rows){cpumf, run, recording, stays[i], i, NULL, 0});
}
