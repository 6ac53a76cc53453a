#include "pa-collect/run/time_limit.h"

#include <stdlib.h>
#include <string.h>

#include "core/number.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"

#define MOST_SECONDS 1e9

enum { MARGIN_PARTS = 10, CLOCK_FIELDS = 4 };

static bool parse_clock(const char *word, double *seconds)
{
    static const double unit_seconds[CLOCK_FIELDS] = {86400, 3600, 60, 1};
    size_t colons = 0;
    for (const char *at = word; *at; at++)
        colons += *at == ':';
    if (colons > 2)
        return false;
    *seconds = 0;
    for (size_t unit = strchr(word, '-') ? 0 : CLOCK_FIELDS - 1 - colons; unit < CLOCK_FIELDS;
         unit++) {
        const size_t digits = strspn(word, "0123456789");
        *seconds += (double)strtoull(word, NULL, 10) * unit_seconds[unit];
        if (digits == 0 || word[digits] != (unit ? ':' : '-'))
            return digits > 0 && !word[digits];
        word += digits + 1;
    }
    return false;
}

bool time_limit_parse(const char *word, uint64_t *limit_ns, struct error *error)
{
    double seconds;
    const bool in_range = (parse_real(word, &seconds) || parse_clock(word, &seconds)) &&
                          seconds > 0 && seconds <= MOST_SECONDS;
    *limit_ns = in_range ? (uint64_t)(seconds * (double)SECOND_NS) : 0;
    return *limit_ns > 0 ||
           FAIL(error, "--time-limit takes seconds or H:MM:SS, such as 900 or 1:30:00, not '%s'",
                word);
}

struct time_limit time_limit_start(const struct setup *setup)
{
    return (struct time_limit){.setup = setup, .start_ns = clock_now_ns()};
}

void time_limit_note_pass(struct time_limit *limit, uint32_t pass, uint64_t duration_ns)
{
    if (setup_pass_kind(limit->setup, pass) != PASS_EXACT)
        limit->longest_pass_ns = amount_max(limit->longest_pass_ns, duration_ns);
}

static uint64_t time_left_ns(const struct time_limit *limit)
{
    const uint64_t limit_ns = limit->setup->options->time_limit_ns;
    if (limit_ns == 0)
        return FOREVER_NS;
    /* Ranks run one pass and must agree on it, so their own clocks have no say. */
    if (job_place_has_peers(&limit->setup->machine.job))
        return limit_ns;
    return amount_less(limit_ns, clock_now_ns() - limit->start_ns);
}

bool time_limit_stops(const struct time_limit *limit, uint32_t pass, uint64_t exact_ns,
                      const char *folder)
{
    const struct setup *setup = limit->setup;
    const uint64_t expected_ns =
        setup_pass_kind(setup, pass) == PASS_EXACT ? exact_ns : limit->longest_pass_ns;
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
                  (char *)arena_adopt(&texts, progress_duration(left_ns)), pass,
                  (char *)arena_adopt(&texts, progress_duration(expected_ns)), folder);
    arena_free(&texts);
    return true;
}

uint64_t time_limit_exact_budget_ns(const struct time_limit *limit)
{
    const struct collect_options *options = limit->setup->options;
    return amount_min(options->exact == EXACT_ALWAYS ? FOREVER_NS : options->exact_budget_ns,
                      time_left_ns(limit));
}
