#include "pa-collect/burst/footprint.h"

#include <math.h>
#include <stdlib.h>

#include "core/util/memory.h"
#include "pa-collect/burst/intake.h"

/* On either side in time. Those further off may be of another phase. */
enum { NEIGHBOURS = 6 };
/* Real caches keep some of a stream that is a little too large, and lose some that just fits. */
#define SURELY_TOO_LARGE 1.5
#define SURELY_FITS 0.6

/* All in lines that were kept. Data of size `chances / meetings` would give that many meetings. */
struct reuse {
    double lines;
    double in_runs; /* with the next line too */
    double chances;
    double meetings;
    double lumps;    /* the squares of each window's lines */
    double resident; /* these two are totals over the lines */
    double capacity;
};

static int compare_lines(const void *left, const void *right)
{
    return COMPARE(((const struct missed_line *)left)->line,
                   ((const struct missed_line *)right)->line);
}

static void compare_windows(const struct window *own, const struct window *other,
                            const uint32_t *unit_of_block, struct reuse *units)
{
    size_t distinct = 0;
    for (size_t i = 0; i < other->line_count; i++)
        distinct += i == 0 || other->lines[i].line != other->lines[i - 1].line;
    for (size_t i = 0, place = 0; i < own->line_count; i++) {
        while (place < other->line_count && other->lines[place].line < own->lines[i].line)
            place++;
        struct reuse *unit = &units[unit_of_block[own->lines[i].block]];
        unit->chances += (double)distinct;
        unit->meetings +=
            place < other->line_count && other->lines[place].line == own->lines[i].line;
    }
}

/* The part of the machine's last level that the window's process can count on. */
static double capacity_of(const struct burst_record *record, const struct window *window)
{
    const struct cache_shape *last = &record->caches[CACHE_L3];
    return (double)last->bytes * fmin((double)last->copies, window->busy_threads) /
           fmax(1, window->processes);
}

static void weigh_window(const struct burst_record *record, size_t number,
                         const uint32_t *unit_of_block, struct reuse *units)
{
    const struct window *window = &record->windows[number];
    const double kept_bytes = (double)(RUNS_PER_KEPT * record->caches[CACHE_L1D].line_bytes);
    for (size_t i = 0; i < window->line_count; i++) {
        struct reuse *unit = &units[unit_of_block[window->lines[i].block]];
        unit->lines++;
        unit->in_runs +=
            i + 1 < window->line_count && window->lines[i + 1].line - window->lines[i].line <= 1;
        unit->lumps += (double)window->line_count;
        unit->resident += (double)window->resident_bytes / kept_bytes;
        unit->capacity += capacity_of(record, window) / kept_bytes;
    }
    for (int side = -1; side <= 1; side += 2) {
        size_t left = NEIGHBOURS;
        for (size_t i = number + (size_t)side; i < record->window_count && left > 0;
             i += (size_t)side) {
            if (record->windows[i].process != window->process)
                continue;
            compare_windows(window, &record->windows[i], unit_of_block, units);
            left--;
        }
    }
}

/* A stream that is too large misses always, and scattered data in proportion. */
static double share_missed(double size, double capacity, double in_runs, double limit)
{
    const double scattered = fmax(0, 1 - fmin(1, limit) * capacity / size);
    return size > limit * capacity ? in_runs + (1 - in_runs) * scattered : scattered;
}

/* Two windows of a stream meet in many lines or in none, so one such lump is the least that counts.
 * A unit with little evidence goes by the whole program's size. */
static struct memory_share judge(const struct reuse *unit, double least_of_all, double *least)
{
    const double lump = unit->lumps / unit->lines;
    const double resident = unit->resident / unit->lines;
    const double capacity = unit->capacity / unit->lines;
    const double in_runs = fmin(1, unit->in_runs / unit->lines * LINES_IN_RUN / (LINES_IN_RUN - 1));
    const double spread = lump + sqrt(lump * unit->meetings);
    const double most = unit->meetings > spread
                            ? fmin(resident, unit->chances / (unit->meetings - spread))
                            : resident;
    *least = fmin(most, (unit->chances + lump * least_of_all) / (unit->meetings + spread));
    return (struct memory_share){share_missed(*least + 1, capacity, in_runs, SURELY_TOO_LARGE),
                                 share_missed(most + 1, capacity, in_runs, SURELY_FITS)};
}

struct memory_share *footprint_judge(const struct burst_record *record,
                                     const uint32_t *unit_of_block, uint32_t unit_count)
{
    for (size_t i = 0; i < record->window_count; i++)
        if (record->windows[i].line_count > 0)
            qsort(record->windows[i].lines, record->windows[i].line_count,
                  sizeof(struct missed_line), compare_lines);
    struct reuse *units = allocate(unit_count, sizeof *units);
    for (size_t i = 0; i < record->window_count; i++)
        weigh_window(record, i, unit_of_block, units);
    struct reuse all = {0};
    for (const struct reuse *unit = units; unit < units + unit_count; unit++)
        all = (struct reuse){all.lines + unit->lines,      all.in_runs + unit->in_runs,
                             all.chances + unit->chances,  all.meetings + unit->meetings,
                             all.lumps + unit->lumps,      all.resident + unit->resident,
                             all.capacity + unit->capacity};
    double least_of_all = 0;
    double least;
    const struct memory_share usual =
        all.lines > 0 ? judge(&all, 0, &least_of_all) : (struct memory_share){0, 1};
    struct memory_share *shares = allocate(unit_count, sizeof *shares);
    for (size_t i = 0; i < unit_count; i++)
        shares[i] = units[i].lines > 0 ? judge(&units[i], least_of_all, &least) : usual;
    free(units);
    return shares;
}
