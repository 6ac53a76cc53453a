#include "pa-collect/region/columns.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/basis.h"
#include "core/counts.h"
#include "core/csv_text.h"
#include "pa-collect/os/amount.h"

_Static_assert((int)ENGINE_WAIT_MPI == WAIT_IN_MPI && (int)ENGINE_WAIT_BARRIER == WAIT_AT_BARRIER &&
                   (int)ENGINE_WAIT_LOCK == WAIT_FOR_LOCK,
               "the engine's kinds of wait are named by wait_kind_names");

enum { DURATION_COLUMNS = 3 };

struct writer {
    const struct region_totals *totals;
    const struct table_settings *settings;
    const struct counter_list *counters;
    struct pass_output *output;
};

const char *region_columns_name(const struct region_totals *totals,
                                const struct region_total *total)
{
    return total->region == NO_REGION ? WHOLE_PROGRAM
                                      : totals->catalogue.names.items[total->region];
}

uint64_t *region_columns_add_row(const struct region_totals *totals,
                                 const struct region_total *total, struct pass_output *output)
{
    uint64_t *values = pass_output_add_followed(output, total->part ? total->part : total->thread);
    if (total->part)
        pass_output_name_region(output, region_columns_name(totals, total),
                                amount_max(total->entries, total->spread.count));
    return values;
}

static void add_named_column(struct pass_output *output, const char *first, const char *second)
{
    char *name = format_text("%s%s", first, second);
    pass_output_add_column(output, name);
    free(name);
}

static void add_region_columns(const struct writer *writer)
{
    add_named_column(writer->output, RUN_EXCLUSIVE_PREFIX, "elapsed_ns");
    add_named_column(writer->output, RUN_EXCLUSIVE_PREFIX, "cpu_ns");
    add_named_column(writer->output, RUN_EXCLUSIVE_PREFIX, "kernel_estimate_ns");
    for (size_t i = 0; i < writer->counters->count; i++)
        add_named_column(writer->output, RUN_EXCLUSIVE_PREFIX, writer->counters->items[i].name);
    pass_output_add_column(writer->output, "duration_min_ns");
    pass_output_add_column(writer->output, "duration_max_ns");
    pass_output_add_column(writer->output, "duration_stddev_ns");
    pass_output_add_column(writer->output, "marker_ns");
}

static void add_wait_columns(const struct writer *writer)
{
    for (size_t kind = 0; kind < WAIT_KIND_COUNT; kind++) {
        add_named_column(writer->output, wait_kind_names[kind], "_wait_ns");
        add_named_column(writer->output, wait_kind_names[kind], "_calls");
    }
    pass_output_add_column(writer->output, "wait_cpu_ns");
    if (writer->settings->instructions_value)
        pass_output_add_column(writer->output, "wait_instructions");
    if (writer->settings->cycles_value)
        pass_output_add_column(writer->output, "wait_cycles");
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

static bool has_counts(const struct followed_thread *thread)
{
    return thread->times.enabled_ns != NOT_COUNTED &&
           (thread->times.running_ns > 0 || thread->times.enabled_ns == 0);
}

static uint64_t *put_region(const struct writer *writer, const struct region_total *total,
                            uint64_t *cell)
{
    const uint64_t *exclusive = total->exclusive;
    const uint64_t cpu_ns = amount_min(amount_min(exclusive[VALUE_CPU], exclusive[VALUE_ELAPSED]),
                                       total->part->usage.cpu_ns);
    const bool has_cpu = total->part->usage.cpu_ns != NOT_COUNTED;
    *cell++ = exclusive[VALUE_ELAPSED];
    *cell++ = has_cpu ? cpu_ns : NOT_COUNTED;
    *cell++ = has_cpu ? exclusive_kernel_time(total, cpu_ns) : NOT_COUNTED;
    for (size_t i = 0; i < writer->counters->count; i++)
        *cell++ = has_counts(total->part) ? exclusive[VALUE_GROUPS + 1 + i] : NOT_COUNTED;
    /* A thread that only took part may have seen just a piece of a call, and calls that overlap
     * have no durations of their own. */
    if (total->entries > 0 && total->entries <= total->spread.count) {
        cell[0] = total->spread.least_ns;
        cell[1] = total->spread.most_ns;
        cell[2] = (uint64_t)llround(sqrt(total->spread.squares / (double)total->spread.count));
    }
    cell += DURATION_COLUMNS;
    *cell++ = amount_min(total->inclusive[VALUE_MARKER], total->inclusive[VALUE_ELAPSED]);
    return cell;
}

/* The whole program's exclusive part is what lies in no region. */
static uint64_t *put_whole(const struct writer *writer, const struct region_total *total,
                           uint64_t *cell)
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
    cell += 3;
    const bool is_comparable = !total->is_damaged && has_counts(thread) &&
                               (!total->lacks_counts || inside[VALUE_ELAPSED] == 0);
    for (size_t i = 0; i < writer->counters->count; i++)
        *cell++ = is_comparable ? amount_less(thread->counts[i], inside[VALUE_GROUPS + 1 + i])
                                : NOT_COUNTED;
    return cell + DURATION_COLUMNS + 1; /* it has no calls, and no marker_ns */
}

static bool is_timed(const struct region_total *total, uint32_t kind)
{
    return total->timed_waits & 1U << kind;
}

static void put_waits(const struct writer *writer, const struct region_total *total, uint64_t *cell)
{
    uint64_t sums[WAIT_VALUES] = {0};
    for (uint32_t kind = 0; kind < WAIT_KIND_COUNT; kind++, cell += 2) {
        if (!is_timed(total, kind))
            continue;
        cell[0] = cell[1] = 0;
        for (size_t i = 0; i < total->wait_count; i++) {
            const struct wait_total *wait = &total->waits[i];
            if (wait->kind != kind)
                continue;
            cell[0] += wait->values[WAIT_ELAPSED];
            cell[1] += wait->calls;
            for (size_t value = 0; value < WAIT_VALUES; value++)
                sums[value] += wait->values[value];
        }
    }
    if (!total->timed_waits)
        return;
    const struct followed_thread *thread = total->part ? total->part : total->thread;
    const bool is_counted = !total->lacks_counts && has_counts(thread);
    *cell++ = amount_min(sums[WAIT_CPU], thread->usage.cpu_ns);
    if (writer->settings->instructions_value)
        *cell++ = is_counted ? sums[WAIT_INSTRUCTIONS] : NOT_COUNTED;
    if (writer->settings->cycles_value)
        *cell = is_counted ? sums[WAIT_CYCLES] : NOT_COUNTED;
}

static int compare_waits(const void *left, const void *right)
{
    const struct wait_total *a = left;
    const struct wait_total *b = right;
    const int by_name = strcmp(a->routine, b->routine);
    if (a->kind != b->kind)
        return COMPARE(a->kind, b->kind);
    return by_name ? by_name : COMPARE(a->size_class, b->size_class);
}

static void write_wait(const char *region, size_t thread, const struct wait_total *wait, FILE *file)
{
    csv_write_text(file, region);
    fprintf(file, ",%zu,%s,", thread, wait_kind_names[wait->kind]);
    csv_write_text(file, wait->routine);
    fputc(',', file);
    if (wait->size_class != TABLE_NO_MESSAGE)
        fprintf(file, "%" PRIu64, wait->size_class ? UINT64_C(1) << (wait->size_class - 1) : 0);
    fprintf(file, ",%" PRIu64 ",%" PRIu64 "\n", wait->calls, wait->values[WAIT_ELAPSED]);
}

static void write_waits(const struct region_totals *totals, const struct region_total *total,
                        FILE *file)
{
    if (!total->waits)
        return;
    qsort(total->waits, total->wait_count, sizeof *total->waits, compare_waits);
    for (size_t i = 0; i < total->wait_count;) {
        struct wait_total sum = total->waits[i++];
        for (; i < total->wait_count && compare_waits(&sum, &total->waits[i]) == 0; i++) {
            sum.calls += total->waits[i].calls;
            sum.values[WAIT_ELAPSED] += total->waits[i].values[WAIT_ELAPSED];
        }
        if (is_timed(total, sum.kind))
            write_wait(region_columns_name(totals, total), total->thread->number, &sum, file);
    }
}

void region_columns_write(const struct region_totals *totals, const struct table_settings *settings,
                          const struct counter_list *counters, int fatal_signal,
                          struct pass_output *output)
{
    const struct writer writer = {totals, settings, counters, output};
    const bool has_regions = totals->catalogue.names.count > 0;
    if (!has_regions && !totals->has_waits)
        return;
    if (has_regions) {
        add_region_columns(&writer);
        region_catalogue_write(&totals->catalogue, fatal_signal,
                               pass_output_add_table(output, "regions"));
    }
    FILE *waits = totals->has_waits ? pass_output_add_table(output, "waits") : NULL;
    if (waits) {
        add_wait_columns(&writer);
        fputs("region,thread,kind,routine,bytes,calls,wait_ns\n", waits);
    }
    for (size_t i = 0; i < totals->count; i++) {
        const struct region_total *total = &totals->items[i];
        uint64_t *cell = region_columns_add_row(totals, total, output);
        if (has_regions)
            cell = total->part ? put_region(&writer, total, cell) : put_whole(&writer, total, cell);
        if (waits) {
            put_waits(&writer, total, cell);
            write_waits(totals, total, waits);
        }
    }
}
