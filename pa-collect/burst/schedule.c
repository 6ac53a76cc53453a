#include "pa-collect/burst/schedule.h"

#include <stdlib.h>

#include "core/util/memory.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"

/* Bursts may hold the program up by a share of its time, and by a little more at first. */
#define STEADY_SHARE 0.025
#define EARLY_SHARE 0.02
#define MOST_EARLY_NS (30 * MILLISECOND_NS)
#define FREE_NS (4 * MILLISECOND_NS)
#define WINDOWS_SHARE 0.5

/* Slots lengthen with the program's age: soon to the usual, and later so that a run of days keeps
 * only a few thousand bursts. */
#define SHORTEST_SLOT_NS (UINT64_C(1) << 22)
#define USUAL_SLOT_NS (UINT64_C(1) << 24)
enum { EARLY_SLOTS = 32, LATE_SLOTS = 1024 };
/* So many are made whatever the first ones cost, since fewer give no figure at all. */
enum { LEAST_BURSTS = 16 };
enum { PLACE_BYTES = 512, BURSTS_PER_WINDOW = 3 };

void schedule_init(struct schedule *schedule)
{
    const char *eagerness = getenv("CYCLEBOOK_BURST_RATE");
    *schedule =
        (struct schedule){.eagerness = eagerness ? amount_max(1, strtoul(eagerness, NULL, 10)) : 1};
}

void schedule_free(struct schedule *schedule)
{
    index_map_free(&schedule->places);
    free(schedule->visits);
}

static uint64_t scramble(uint64_t number)
{
    number *= UINT64_C(0x9e3779b97f4a7c15);
    return (number ^ number >> 32) * UINT64_C(0xd6e8feb86659fd93) >> 16;
}

/* The moment within a slot is random, so that no rhythm of the program's can hide from it. It goes
 * by the time of day, so a job's ranks are held up together and do not wait for each in turn. */
static uint64_t time_to_next_slot(const struct schedule *schedule, uint64_t age_ns)
{
    uint64_t slot_ns = SHORTEST_SLOT_NS;
    while (age_ns / slot_ns >= (slot_ns < USUAL_SLOT_NS ? EARLY_SLOTS : LATE_SLOTS))
        slot_ns *= 2;
    slot_ns = slot_ns / schedule->eagerness + 1;
    struct timespec day;
    clock_gettime(CLOCK_REALTIME, &day);
    const uint64_t slot = clock_ns_of(day) / slot_ns + 1;
    return slot * slot_ns + scramble(slot) % slot_ns - clock_ns_of(day);
}

static double allowance_ns(const struct schedule *schedule)
{
    const double age_ns = (double)(clock_now_ns() - schedule->start_ns);
    const uint64_t early_ns = amount_min(MOST_EARLY_NS, FREE_NS + (uint64_t)(EARLY_SHARE * age_ns));
    return (double)schedule->eagerness * (STEADY_SHARE * age_ns + (double)early_ns);
}

bool schedule_take_turn(struct schedule *schedule)
{
    const uint64_t now_ns = clock_now_ns();
    if (now_ns < schedule->due_ns)
        return false;
    schedule->due_ns = now_ns + time_to_next_slot(schedule, now_ns - schedule->start_ns);
    return schedule->turns < LEAST_BURSTS || (double)schedule->spent_ns < allowance_ns(schedule);
}

void schedule_try_again(struct schedule *schedule)
{
    schedule->is_second_try = !schedule->is_second_try;
    if (schedule->is_second_try)
        schedule->due_ns = amount_min(schedule->due_ns, clock_now_ns() + MILLISECOND_NS);
}

/* A window gives misses for each instruction, so it may be aimed at code that has had none. */
bool schedule_wants_window(struct schedule *schedule, uint64_t address)
{
    const size_t known = schedule->places.count;
    const uint32_t place = index_map_add(&schedule->places, address / PLACE_BYTES, known);
    if (place == known)
        schedule->visits = make_room(schedule->visits, known, sizeof *schedule->visits);
    const uint32_t visits = ++schedule->visits[place];
    const bool is_news = visits > 1 && (visits & (visits - 1)) == 0;
    const bool wants = (is_news || schedule->bursts_since_window >= BURSTS_PER_WINDOW) &&
                       schedule->bursts_since_window > 0 &&
                       (double)schedule->window_spent_ns < WINDOWS_SHARE * allowance_ns(schedule);
    schedule->bursts_since_window = wants ? 0 : schedule->bursts_since_window + 1;
    return wants;
}

void schedule_charge(struct schedule *schedule, uint64_t delay_ns, bool is_window)
{
    schedule->turns += !is_window;
    schedule->spent_ns += delay_ns;
    schedule->window_spent_ns += is_window ? delay_ns : 0;
}
