#include "pa-collect/wait/columns.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/counts/basis.h"
#include "core/counts/counts.h"
#include "core/util/csv_text.h"
#include "pa-collect/os/amount.h"

_Static_assert((int)ENGINE_WAIT_MPI == WAIT_IN_MPI && (int)ENGINE_WAIT_BARRIER == WAIT_AT_BARRIER &&
                   (int)ENGINE_WAIT_LOCK == WAIT_FOR_LOCK,
               "the engine's kinds of wait are named by wait_kind_names");

/* Returns the place of the first. */
static uint32_t add_columns(const struct table_settings *settings, struct pass_output *output)
{
    const uint32_t first = output->columns.count;
    for (size_t kind = 0; kind < WAIT_KIND_COUNT; kind++) {
        pass_output_add_named_column(output, wait_kind_names[kind], "_wait_ns");
        pass_output_add_named_column(output, wait_kind_names[kind], "_calls");
    }
    pass_output_add_column(output, "wait_cpu_ns");
    if (settings->instructions_value)
        pass_output_add_column(output, "wait_instructions");
    if (settings->cycles_value)
        pass_output_add_column(output, "wait_cycles");
    return first;
}

static bool is_timed(const struct region_total *total, uint32_t kind)
{
    return total->timed_waits & 1U << kind;
}

static void put_waits(const struct table_settings *settings, const struct region_total *total,
                      uint64_t *cell)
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
    const bool is_counted = !total->lacks_counts && thread->enabled_ns != NOT_COUNTED;
    *cell++ = amount_min(sums[WAIT_CPU], thread->usage.cpu_ns);
    if (settings->instructions_value)
        *cell++ = is_counted ? sums[WAIT_INSTRUCTIONS] : NOT_COUNTED;
    if (settings->cycles_value)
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
    fprintf(file, ",%" PRIu64 ",%" PRIu64 ",", wait->calls, wait->values[WAIT_ELAPSED]);
    if (wait->shortest_ns)
        fprintf(file, "%" PRIu32, wait->shortest_ns);
    fputc('\n', file);
}

static void write_waits(const char *region, const struct region_total *total, FILE *file)
{
    if (!total->waits)
        return;
    qsort(total->waits, total->wait_count, sizeof *total->waits, compare_waits);
    for (size_t i = 0; i < total->wait_count;) {
        struct wait_total sum = total->waits[i++];
        for (; i < total->wait_count && compare_waits(&sum, &total->waits[i]) == 0; i++) {
            const uint32_t shortest_ns = total->waits[i].shortest_ns;
            if (shortest_ns && (!sum.shortest_ns || shortest_ns < sum.shortest_ns))
                sum.shortest_ns = shortest_ns;
            sum.calls += total->waits[i].calls;
            sum.values[WAIT_ELAPSED] += total->waits[i].values[WAIT_ELAPSED];
        }
        if (is_timed(total, sum.kind))
            write_wait(region, total->thread->number, &sum, file);
    }
}

void wait_columns_write(const struct execution *execution, struct pass_output *output)
{
    const struct region_totals *totals = &execution->regions;
    const struct table_settings *settings = &execution->marks.settings;
    const uint32_t first = add_columns(settings, output);
    FILE *table = pass_output_add_table(output, "waits");
    fputs("region,thread,kind,routine,bytes,calls,wait_ns,shortest_ns\n", table);
    for (size_t i = 0; i < totals->count; i++) {
        const struct output_row *row = &output->rows[i];
        put_waits(settings, &totals->items[i], row->values + first);
        write_waits(row->region ? row->region : WHOLE_PROGRAM, &totals->items[i], table);
    }
}
