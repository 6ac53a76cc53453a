#include "pa-collect/burst/odometer.h"

#include <stdlib.h>

#include "core/util/memory.h"
#include "core/util/names.h"
#include "pa-collect/os/remote_memory.h"

enum { MOST_TRIED = 128, MOST_KEPT = 12, ENOUGH_KEPT = 4, LEAST_LAPS = 8, LONGEST_PAUSE = 8 };
/* A counter starts again now and then. A word that merely changes falls half of the time. */
enum { LAPS_PER_FALL = 6, MOST_IDLE_LAPS = 4 };

struct word {
    uint32_t thread;
    uint64_t address;
    uint8_t bytes;
    uint64_t value;
    int64_t in_gap;
    bool has_value;
    bool has_gap;
    uint32_t falls;
    uint32_t idle_laps; /* in a row */
    struct odometer_lap *laps;
    size_t lap_count;
};

struct dashboard {
    struct word words[MOST_TRIED];
    size_t count;
    uint64_t stopped_cpu_ns;
    uint64_t gap_ns;
    uint32_t offers; /* chances to look for words, and how many to let pass between two looks */
    uint32_t pause;
};

struct odometer {
    struct dashboard **dashboards; /* by thread; NULL until it has had a window */
    size_t thread_count;
    struct word *retired;
    size_t retired_count;
};

struct odometer *odometer_new(void)
{
    return allocate(1, sizeof(struct odometer));
}

static struct dashboard *dashboard_of(const struct odometer *odometer, size_t thread)
{
    return thread < odometer->thread_count ? odometer->dashboards[thread] : NULL;
}

void odometer_free(struct odometer *odometer)
{
    for (size_t thread = 0; thread < odometer->thread_count; thread++) {
        struct dashboard *dashboard = odometer->dashboards[thread];
        for (size_t i = 0; dashboard && i < dashboard->count; i++)
            free(dashboard->words[i].laps);
        free(dashboard);
    }
    for (size_t i = 0; i < odometer->retired_count; i++)
        free(odometer->retired[i].laps);
    free(odometer->dashboards);
    free(odometer->retired);
    free(odometer);
}

bool odometer_wants_words(struct odometer *odometer, uint32_t thread)
{
    for (; odometer->thread_count <= thread; odometer->thread_count++)
        odometer->dashboards =
            make_room(odometer->dashboards, odometer->thread_count, sizeof(struct dashboard *));
    if (!odometer->dashboards[thread])
        odometer->dashboards[thread] = allocate(1, sizeof(struct dashboard));
    struct dashboard *dashboard = odometer->dashboards[thread];
    if (dashboard->count >= ENOUGH_KEPT || dashboard->offers++ < dashboard->pause)
        return false;
    dashboard->offers = 0;
    dashboard->pause += dashboard->pause < LONGEST_PAUSE;
    return true;
}

void odometer_offer(struct odometer *odometer, uint32_t thread, uint64_t address, uint8_t bytes)
{
    struct dashboard *dashboard = odometer->dashboards[thread];
    for (size_t i = 0; i < dashboard->count; i++)
        if (dashboard->words[i].address == address)
            return;
    if (dashboard->count < MOST_TRIED)
        dashboard->words[dashboard->count++] =
            (struct word){.thread = thread, .address = address, .bytes = bytes};
}

static bool has_grown(const struct word *word)
{
    return word->lap_count >= LEAST_LAPS && word->falls * LAPS_PER_FALL <= word->lap_count;
}

static void retire(struct odometer *odometer, struct dashboard *dashboard, size_t place)
{
    struct word *word = &dashboard->words[place];
    if (has_grown(word))
        *APPEND(odometer->retired, odometer->retired_count) = *word;
    else
        free(word->laps);
    *word = dashboard->words[--dashboard->count];
}

/* Gives how far each word has gone. One that cannot be read is retired. */
static void read_words(struct odometer *odometer, struct dashboard *dashboard, pid_t tid,
                       int64_t *moves)
{
    struct remote_span spans[MOST_TRIED];
    uint64_t values[MOST_TRIED];
    for (size_t i = 0; i < dashboard->count; i++)
        spans[i] = (struct remote_span){dashboard->words[i].address, sizeof *values};
    const size_t count =
        remote_memory_read(tid, spans, dashboard->count, values, sizeof values) / sizeof *values;
    while (dashboard->count > count)
        retire(odometer, dashboard, dashboard->count - 1);
    for (size_t i = 0; i < count; i++) {
        struct word *word = &dashboard->words[i];
        const uint64_t move = values[i] - word->value;
        moves[i] = word->bytes == sizeof(uint32_t) ? (int32_t)(uint32_t)move : (int64_t)move;
        word->value = values[i];
    }
}

void odometer_start(struct odometer *odometer, uint32_t thread, pid_t tid, uint64_t cpu_ns)
{
    struct dashboard *dashboard = dashboard_of(odometer, thread);
    if (!dashboard)
        return;
    int64_t moves[MOST_TRIED];
    read_words(odometer, dashboard, tid, moves);
    dashboard->gap_ns = cpu_ns - dashboard->stopped_cpu_ns;
    for (size_t i = 0; i < dashboard->count; i++) {
        struct word *word = &dashboard->words[i];
        word->in_gap = moves[i];
        word->has_gap = word->has_value;
        word->has_value = true;
    }
}

/* False once it has shown itself to be no counter. */
static bool note_lap(struct word *word, int64_t in_burst, uint64_t gap_ns, uint32_t burst)
{
    const bool has_fallen = in_burst < 0 || (word->has_gap && word->in_gap < 0);
    word->falls += has_fallen;
    word->idle_laps = word->has_gap && word->in_gap == 0 ? word->idle_laps + 1 : 0;
    if (!has_fallen && word->has_gap && burst != NO_INDEX)
        *APPEND(word->laps, word->lap_count) =
            (struct odometer_lap){burst, (float)gap_ns, (float)word->in_gap, (float)in_burst};
    return word->falls * LAPS_PER_FALL <= word->lap_count + LAPS_PER_FALL &&
           word->idle_laps <= (word->lap_count > MOST_IDLE_LAPS ? MOST_IDLE_LAPS : 0);
}

void odometer_stop(struct odometer *odometer, uint32_t thread, pid_t tid, uint64_t cpu_ns,
                   uint32_t burst)
{
    struct dashboard *dashboard = dashboard_of(odometer, thread);
    if (!dashboard)
        return;
    int64_t moves[MOST_TRIED];
    read_words(odometer, dashboard, tid, moves);
    dashboard->stopped_cpu_ns = cpu_ns;
    for (size_t i = dashboard->count; i-- > 0;) {
        struct word *word = &dashboard->words[i];
        if (!note_lap(word, moves[i], dashboard->gap_ns, burst) ||
            (dashboard->count > MOST_KEPT && word->lap_count > LEAST_LAPS))
            retire(odometer, dashboard, i);
    }
}

static void visit_words(const struct word *words, size_t count,
                        void (*visit)(void *context, const struct odometer_reading *),
                        void *context)
{
    for (size_t i = 0; i < count; i++)
        if (has_grown(&words[i]))
            visit(context, &(struct odometer_reading){words[i].thread, words[i].address,
                                                      words[i].laps, words[i].lap_count});
}

void odometer_visit(const struct odometer *odometer,
                    void (*visit)(void *context, const struct odometer_reading *), void *context)
{
    visit_words(odometer->retired, odometer->retired_count, visit, context);
    for (size_t thread = 0; thread < odometer->thread_count; thread++)
        if (odometer->dashboards[thread])
            visit_words(odometer->dashboards[thread]->words, odometer->dashboards[thread]->count,
                        visit, context);
}
