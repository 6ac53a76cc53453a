#include "pa-collect/run/time_limit.h"

#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"

enum { MARGIN_PARTS = 10 };

struct time_limit time_limit_start(const struct setup *setup)
{
    return (struct time_limit){.setup = setup, .start_ns = clock_now_ns()};
}

void time_limit_note(struct time_limit *limit, const struct planned_execution *planned,
                     uint64_t duration_ns)
{
    if (!planned->is_exact)
        limit->longest_pass_ns = amount_max(limit->longest_pass_ns, duration_ns);
}

static uint64_t time_left_ns(const struct time_limit *limit)
{
    const uint64_t limit_ns = limit->setup->options->time_limit_ns;
    if (limit_ns == 0)
        return FOREVER_NS;
    /* Ranks run one pass and must agree on it, so their own clocks have no say. */
    if (limit->setup->site == SITE_RANK)
        return limit_ns;
    return amount_less(limit_ns, clock_now_ns() - limit->start_ns);
}

bool time_limit_stops(const struct time_limit *limit, const struct planned_execution *planned,
                      uint64_t exact_ns, const char *folder)
{
    const struct setup *setup = limit->setup;
    const uint32_t pass = planned->first_pass;
    const uint64_t expected_ns = planned->is_exact ? exact_ns : limit->longest_pass_ns;
    const uint64_t left_ns = time_left_ns(limit);
    if (expected_ns + expected_ns / MARGIN_PARTS <= left_ns)
        return false;
    struct arena texts = {0};
    const bool is_last = pass == setup->pass_count || setup->options->only_pass;
    message_print(MESSAGE_WARNING,
                  "--time-limit skips %s: about %s is left, and pass %u needs about %s; go on "
                  "later with --resume -o %s",
                  is_last ? arena_format(&texts, "pass %u", pass)
                          : arena_format(&texts, "passes %u to %u", pass, setup->pass_count),
                  (char *)arena_adopt(&texts, message_duration(left_ns)), pass,
                  (char *)arena_adopt(&texts, message_duration(expected_ns)), folder);
    arena_free(&texts);
    return true;
}

uint64_t time_limit_exact_budget_ns(const struct time_limit *limit)
{
    const struct collect_options *options = limit->setup->options;
    return amount_min(options->exact == EXACT_ALWAYS ? FOREVER_NS : options->exact_budget_ns,
                      time_left_ns(limit));
}
