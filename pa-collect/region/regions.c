#include "pa-collect/region/regions.h"

#include <math.h>
#include <stdlib.h>

#include "pa-collect/os/amount.h"

/* The report scales a row's counts by one coverage, so an exclusive part's must be near that. */
#define COVERAGE_TOLERANCE 0.1

enum { TIME_COLUMNS = 3, DURATION_COLUMNS = 3 };

struct regions {
    struct instrument instrument;
    bool tells_misuse;
};

struct writer {
    const struct counter_set *set;
    size_t group;
};

/* Returns the place of the first. */
static uint32_t add_columns(const struct counter_list *counters, struct pass_output *output)
{
    const uint32_t first = pass_output_add_named_column(output, RUN_EXCLUSIVE_PREFIX, "elapsed_ns");
    pass_output_add_named_column(output, RUN_EXCLUSIVE_PREFIX, "cpu_ns");
    pass_output_add_named_column(output, RUN_EXCLUSIVE_PREFIX, "kernel_estimate_ns");
    for (size_t i = 0; i < counters->count; i++)
        pass_output_add_named_column(output, RUN_EXCLUSIVE_PREFIX, counters->items[i].name);
    pass_output_add_column(output, "duration_min_ns");
    pass_output_add_column(output, "duration_max_ns");
    pass_output_add_column(output, "duration_stddev_ns");
    pass_output_add_column(output, "marker_ns");
    return first;
}

static uint64_t kernel_time_of(const struct followed_thread *thread)
{
    return amount_min(thread->kernel_ns, thread->kernel_estimate_ns);
}

static uint64_t exclusive_kernel_time(const struct region_total *total, uint64_t cpu_ns)
{
    const uint64_t inclusive_ns = kernel_time_of(total->part);
    if (total->exclusive[VALUE_CPU] == total->inclusive[VALUE_CPU])
        return inclusive_ns;
    return amount_min(region_kernel_time(total->thread, total->exclusive, cpu_ns), inclusive_ns);
}

static struct counter_reading reading_of(const struct writer *writer,
                                         const struct followed_thread *thread)
{
    return counter_set_reading(writer->set, writer->group, thread->enabled_ns, thread->values);
}

static struct counter_reading exclusive_reading(const struct writer *writer,
                                                const struct region_total *total)
{
    return counter_set_reading(writer->set, writer->group, total->exclusive[VALUE_CPU],
                               total->exclusive + VALUE_GROUPS);
}

static bool shares_scale(const struct writer *writer, struct counter_times part,
                         struct counter_times whole)
{
    if (whole.enabled_ns == NOT_COUNTED || (whole.running_ns == 0 && whole.enabled_ns > 0))
        return false;
    if (!counter_set_takes_turns(writer->set) || whole.enabled_ns == 0)
        return true;
    const double due_ns =
        (double)part.enabled_ns * (double)whole.running_ns / (double)whole.enabled_ns;
    return fabs((double)part.running_ns - due_ns) <= COVERAGE_TOLERANCE * due_ns;
}

static void put_region(const struct writer *writer, const struct region_total *total,
                       uint64_t *cell)
{
    const uint64_t *exclusive = total->exclusive;
    const uint64_t cpu_ns = amount_min(amount_min(exclusive[VALUE_CPU], exclusive[VALUE_ELAPSED]),
                                       total->part->usage.cpu_ns);
    const bool has_cpu = total->part->usage.cpu_ns != NOT_COUNTED;
    *cell++ = exclusive[VALUE_ELAPSED];
    *cell++ = has_cpu ? cpu_ns : NOT_COUNTED;
    *cell++ = has_cpu ? exclusive_kernel_time(total, cpu_ns) : NOT_COUNTED;
    const struct counter_reading own = exclusive_reading(writer, total);
    const bool has_counts = shares_scale(writer, own.times, reading_of(writer, total->part).times);
    for (size_t i = 0; i < counter_set_group(writer->set, writer->group)->count; i++)
        *cell++ = has_counts ? own.counts[i] : NOT_COUNTED;
    /* A thread that only took part may have seen just a piece of a call, and calls that overlap
     * have no durations of their own. */
    if (total->entries > 0 && total->entries <= total->spread.count) {
        cell[0] = total->spread.least_ns;
        cell[1] = total->spread.most_ns;
        cell[2] = (uint64_t)llround(sqrt(total->spread.squares / (double)total->spread.count));
    }
    cell += DURATION_COLUMNS;
    *cell = amount_min(total->inclusive[VALUE_MARKER], total->inclusive[VALUE_ELAPSED]);
}

/* The whole program's exclusive part is what lies in no region. */
static void put_whole(const struct writer *writer, const struct region_total *total, uint64_t *cell)
{
    const struct followed_thread *thread = total->thread;
    const uint64_t *inside = total->exclusive;
    const uint64_t life_ns = thread->end_ns - thread->start_ns;
    if (!total->is_damaged) {
        cell[0] = amount_less(life_ns, inside[VALUE_ELAPSED]);
        cell[1] = amount_less(thread->usage.cpu_ns, inside[VALUE_CPU]);
        cell[2] =
            amount_less(kernel_time_of(thread),
                        amount_or_zero(region_kernel_time(thread, inside, inside[VALUE_CPU])));
    }
    const struct counter_reading whole = reading_of(writer, thread);
    const struct counter_reading marked = exclusive_reading(writer, total);
    const struct counter_times rest = {
        amount_less(whole.times.enabled_ns, marked.times.enabled_ns),
        amount_less(whole.times.running_ns, marked.times.running_ns)};
    if (total->is_damaged || (total->lacks_counts && inside[VALUE_ELAPSED] > 0) ||
        !shares_scale(writer, rest, whole.times))
        return;
    for (size_t i = 0; i < counter_set_group(writer->set, writer->group)->count; i++)
        cell[TIME_COLUMNS + i] = amount_less(whole.counts[i], marked.counts[i]);
}

static bool prepare(struct instrument *self, struct execution *execution, struct error *error)
{
    (void)self;
    (void)error;
    execution->marks.settings.reads_details = true;
    return true;
}

static void finish(struct instrument *self, struct execution *execution)
{
    if (((struct regions *)self)->tells_misuse)
        region_catalogue_print_problems(&execution->regions.catalogue, execution->fatal_signal);
}

static void write_pass(struct instrument *self, struct execution *execution, size_t group,
                       struct pass_output *output)
{
    (void)self;
    const struct region_totals *totals = &execution->regions;
    if (totals->catalogue.names.count == 0)
        return;
    const struct writer writer = {execution->counters, group};
    instrument_add_rows(execution, output);
    const uint32_t first = add_columns(counter_set_group(writer.set, group), output);
    for (size_t i = 0; i < totals->count; i++) {
        const struct region_total *total = &totals->items[i];
        (total->part ? put_region : put_whole)(&writer, total, output->rows[i].values + first);
    }
    region_catalogue_write(&totals->catalogue, execution->fatal_signal,
                           pass_output_add_table(output, "regions"));
    region_catalogue_write_nesting(&totals->catalogue, pass_output_add_table(output, "nesting"));
}

static void free_regions(struct instrument *self)
{
    free(self);
}

struct instrument *regions_new(bool tells_misuse)
{
    static const struct instrument_type type = {
        .prepare = prepare, .finish = finish, .write = write_pass, .free = free_regions};
    struct regions *regions = allocate(1, sizeof *regions);
    *regions = (struct regions){{&type}, tells_misuse};
    return &regions->instrument;
}
