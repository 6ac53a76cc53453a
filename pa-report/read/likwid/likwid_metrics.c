#include "pa-report/read/likwid/likwid_metrics.h"

#include <math.h>

#include "core/util/text.h"
#include "pa-report/read/likwid/likwid_counters.h"

enum metric_kind { AMOUNT, RATE, SHARE, INVERSE };

struct known_metric {
    const char *title;
    const char *event;
    const char *counter; /* of the kind that would count it */
    enum metric_kind kind;
    double factor;
};

static const struct known_metric KNOWN[] = {
    {"CPI", PRINTED_PREFIX "insn_per_cycle", "PMC", INVERSE, 1},
    {"DP [MFLOP/s]", "printed_fp_ops_dp", "PMC", RATE, 1e6},
    {"DP MFLOP/s", "printed_fp_ops_dp", "PMC", RATE, 1e6},
    {"SP [MFLOP/s]", "printed_fp_ops_sp", "PMC", RATE, 1e6},
    {"SP MFLOP/s", "printed_fp_ops_sp", "PMC", RATE, 1e6},
    {"L2D load data volume [GBytes]", "printed_l1d_fills", "PMC", AMOUNT, 1e9},
    {"L2 load data volume [GBytes]", "printed_l1d_fills", "PMC", AMOUNT, 1e9},
    {"L3 load data volume [GBytes]", "printed_l2_fills", "PMC", AMOUNT, 1e9},
    {"L2 data volume [GBytes]", "printed_l2_bytes", "PMC", AMOUNT, 1e9},
    {"L3 data volume [GBytes]", "printed_l3_bytes", "PMC", AMOUNT, 1e9},
    {"Memory data volume [GBytes]", "printed_mem_bytes", "MBOX", AMOUNT, 1e9},
    {"Energy [J]", "PWR_PKG_ENERGY", "PWR0", AMOUNT, 1},
    {"Energy PP0 [J]", "PWR_PP0_ENERGY", "PWR1", AMOUNT, 1},
    {"Energy DRAM [J]", "PWR_DRAM_ENERGY", "PWR3", AMOUNT, 1},
    {"Energy Core [J]", "RAPL_CORE_ENERGY", "PWR0", AMOUNT, 1},
    {"Energy PKG [J]", "RAPL_PKG_ENERGY", "PWR1", AMOUNT, 1},
    {"Branch misprediction ratio", PRINTED_PREFIX "branch_miss_rate", "PMC", SHARE, 100},
    {"L2 miss ratio", PRINTED_PREFIX "l2_miss_ratio", "PMC", SHARE, 100},
    {"L3 miss ratio", PRINTED_PREFIX "llc_miss_rate", "PMC", SHARE, 100},
    {"Retiring [%]", PRINTED_PREFIX "retiring", "PMC", SHARE, 1},
    {"Speculation [%]", PRINTED_PREFIX "bad_speculation", "PMC", SHARE, 1},
    {"Bad Speculation [%]", PRINTED_PREFIX "bad_speculation", "PMC", SHARE, 1},
    {"Front End [%]", PRINTED_PREFIX "frontend_bound", "PMC", SHARE, 1},
    {"Back End [%]", PRINTED_PREFIX "backend_bound", "PMC", SHARE, 1},
    {"Memory Bound [%]", PRINTED_PREFIX "memory_bound", "PMC", SHARE, 1}};

static const struct known_metric *find_known(const char *title)
{
    for (size_t i = 0; i < COUNT_OF(KNOWN); i++)
        if (same_text_any_case(title, KNOWN[i].title))
            return &KNOWN[i];
    return NULL;
}

bool likwid_metrics_survey(struct likwid_file *file, const struct likwid_block *group)
{
    enum { MOST_NAMED = 4 };
    struct brief_list unused = BRIEF_LIST("; ", MOST_NAMED);
    bool has_known = false;
    for (size_t i = 0; i < group->event_count; i++) {
        const char *title = group->events[i].name;
        if (find_known(title))
            has_known = true;
        else if (!starts_with_any(title, WORDS("Runtime", "Clock", "IPC", "Power")) &&
                 !strstr(title, "bandwidth")) /* these follow from the others */
            brief_list_add(&unused, "%s", title);
    }
    AUTO_FREE char *titles = brief_list_take(&unused);
    run_note(file->run, NOTE_WARNING,
             "a timeline of a performance group holds LIKWID's metrics and no counts%s%s",
             unused.count ? "; these are only on the sheet As printed: " : "", titles);
    return has_known;
}

/* NAN if the block lacks it. */
static double metric_on(const struct likwid_block *block, const char *title, size_t cpu)
{
    for (size_t i = 0; i < block->event_count; i++)
        if (same_text_any_case(block->events[i].name, title))
            return block->events[i].values[cpu];
    return NAN;
}

/* LIKWID's unhalted time is the cycles over the nominal clock. */
static double unhalted_seconds(const struct likwid_block *metrics, size_t cpu)
{
    return metric_on(metrics, "Runtime unhalted [s]", cpu);
}

static double weight_of(const struct likwid_block *metrics, size_t cpu)
{
    const double unhalted = unhalted_seconds(metrics, cpu);
    return 1e9 * (isnan(unhalted) ? metrics->seconds[cpu] : unhalted);
}

static double amount_of(const struct known_metric *known, const struct likwid_block *metrics,
                        size_t cpu)
{
    const double value = metric_on(metrics, known->title, cpu);
    const double timed = metric_on(metrics, "Runtime (RDTSC) [s]", cpu);
    const double weight = weight_of(metrics, cpu);
    if (known->kind == AMOUNT)
        return known->factor * value;
    if (known->kind == RATE)
        return known->factor * value * (timed > 0 ? timed : metrics->seconds[cpu]);
    if (weight == 0) /* an idle CPU has no ratios */
        return 0;
    return weight * known->factor * (known->kind == SHARE ? value : value > 0 ? 1 / value : NAN);
}

/* Returns its values. */
static double *add_event(struct likwid_file *file, struct likwid_block *block, const char *name,
                         const char *counter, bool is_estimate)
{
    struct likwid_event event = likwid_describe_event(file, block, name, counter);
    event.is_estimate = is_estimate;
    block->events[block->event_count++] = event;
    return event.values;
}

/* The nominal clock has three digits, so these are estimates. */
static void add_fixed_counts(struct likwid_file *file, struct likwid_block *block,
                             const struct likwid_block *metrics, double nominal_mhz)
{
    double *instructions = add_event(file, block, "INSTRUCTIONS", "FIXC0", true);
    double *cycles = add_event(file, block, "CPU_CYCLES", "FIXC1", true);
    double *reference = add_event(file, block, "REFERENCE_CYCLES", "FIXC2", true);
    for (size_t cpu = 0; cpu < block->cpu_count; cpu++) {
        const double cpi = metric_on(metrics, "CPI", cpu);
        const double mhz = metric_on(metrics, "Clock [MHz]", cpu);
        cycles[cpu] = unhalted_seconds(metrics, cpu) * nominal_mhz * 1e6;
        instructions[cpu] = cpi > 0 ? cycles[cpu] / cpi : cycles[cpu] == 0 ? 0 : NAN;
        reference[cpu] = mhz > 0 ? cycles[cpu] * nominal_mhz / mhz : cycles[cpu] == 0 ? 0 : NAN;
    }
}

void likwid_metrics_convert(struct likwid_file *file, struct likwid_block *block,
                            double nominal_mhz)
{
    enum { FURTHER_EVENTS = 4 };
    const struct likwid_block metrics = *block;
    block->events =
        arena_allocate(&file->arena, metrics.event_count + FURTHER_EVENTS, sizeof *block->events);
    block->event_count = 0;
    if (nominal_mhz > 0 && !isnan(unhalted_seconds(&metrics, 0)))
        add_fixed_counts(file, block, &metrics, nominal_mhz);
    double *weights = add_event(file, block, PRINTED_WEIGHT_EVENT, "PMC", false);
    for (size_t cpu = 0; cpu < block->cpu_count; cpu++)
        weights[cpu] = weight_of(&metrics, cpu);
    for (size_t i = 0; i < metrics.event_count; i++) {
        const struct known_metric *known = find_known(metrics.events[i].name);
        likwid_add_figure(file, block, metrics.events[i].name, metrics.events[i].values);
        double *values =
            known ? add_event(file, block, known->event, known->counter, known->kind == SHARE)
                  : NULL;
        for (size_t cpu = 0; known && cpu < block->cpu_count; cpu++)
            values[cpu] = amount_of(known, &metrics, cpu);
    }
}
