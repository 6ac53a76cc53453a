#include "pa-collect/exact/regions.h"

#include <stdlib.h>

#include "core/number.h"
#include "core/text.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"

#define DUMP_FILE_NS (5 * MILLISECOND_NS)

enum { MOST_NAMED = 3, FEWEST_FILES = 200, MOST_FILES = 20000 };

static int compare_calls(const void *left, const void *right)
{
    return COMPARE(**(const uint64_t *const *)left, **(const uint64_t *const *)right);
}

/* The rarest regions come first. They get half of the files, since pauses take some too, and a
 * dump of all threads includes those that have ended. */
struct dump_plan exact_regions_plan(const struct native_run *native, uint64_t spare_ns)
{
    struct dump_plan plan = {
        .files =
            (uint32_t)amount_max(amount_min(spare_ns / DUMP_FILE_NS, MOST_FILES), FEWEST_FILES),
        .thread_count = (uint32_t)native->threads.count,
    };
    const uint32_t count = native->regions.count;
    const uint64_t **calls = allocate(count, sizeof(uint64_t *));
    for (uint32_t i = 0; i < count; i++)
        calls[i] = &native->region_calls[i];
    qsort(calls, count, sizeof(uint64_t *), compare_calls);
    uint64_t files = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (files + 2 * *calls[i] <= plan.files / 2)
            files += 2 * *calls[i];
        else
            names_add(&plan.left_out, native->regions.items[calls[i] - native->region_calls]);
    }
    free(calls);
    plan.expected_ns = files * DUMP_FILE_NS;
    return plan;
}

static int compare_stretches(const void *left, const void *right)
{
    const struct dump_header *a = &(*(struct dump_origin *const *)left)->header;
    const struct dump_header *b = &(*(struct dump_origin *const *)right)->header;
    if (a->pid != b->pid)
        return COMPARE(a->pid, b->pid);
    return a->command_hash != b->command_hash ? COMPARE(a->command_hash, b->command_hash)
                                              : COMPARE(a->last_block, b->last_block);
}

static void read_serial(const struct dump_header *header, uint64_t *serial)
{
    const char *name = strstr(header->trigger, TABLE_DUMP_PREFIX);
    uint64_t number;
    if (name && parse_unsigned(name + strlen(TABLE_DUMP_PREFIX), &number))
        *serial = number;
}

static table_offset context_of(const struct dump_origin *origin, uint64_t serial,
                               const struct supervised_run *run)
{
    const struct thread_table *table = &run->execution->threads;
    const struct followed_thread *main = thread_table_find(table, (pid_t)origin->header.pid);
    table_offset context = 0;
    if (origin->thread != NO_INDEX)
        region_service_context(&run->execution->marks, table->threads[origin->thread], serial,
                               &context);
    else if (main)
        region_service_process_context(&run->execution->marks, main->process, serial, &context);
    return context;
}

/* A dump that the library did not ask for has the regions of the next one that it did. */
void exact_regions_place(struct dump_origin *origins, size_t count,
                         const struct supervised_run *run)
{
    if (!region_service_has_regions(&run->execution->marks))
        return;
    struct dump_origin **ordered = allocate(count, sizeof(struct dump_origin *));
    for (size_t i = 0; i < count; i++)
        ordered[i] = &origins[i];
    qsort(ordered, count, sizeof(struct dump_origin *), compare_stretches);
    uint64_t serial = UINT64_MAX;
    for (size_t i = count; i-- > 0;) {
        const struct dump_header *header = &ordered[i]->header;
        const struct dump_header *next = i + 1 < count ? &ordered[i + 1]->header : header;
        if (header->pid != next->pid || header->command_hash != next->command_hash)
            serial = UINT64_MAX;
        read_serial(header, &serial);
        /* What a later program has open says nothing of the one before its exec. */
        if (!ordered[i]->precedes_exec || serial != UINT64_MAX)
            ordered[i]->context = context_of(ordered[i], serial, run);
    }
    free(ordered);
}

static bool is_too_frequent(const struct supervised_run *run, uint32_t region)
{
    return run->execution->marks.table.header->missed_pauses ||
           (run->execution->regions.catalogue.regions[region].problems & PROBLEM_TOO_MANY_DUMPS);
}

bool exact_regions_is_counted(const struct supervised_run *run, uint32_t region,
                              bool threads_were_told)
{
    const struct region_catalogue *catalogue = &run->execution->regions.catalogue;
    return !is_too_frequent(run, region) && !run->execution->marks.table.header->overflowed &&
           catalogue->damaged_records == 0 &&
           (threads_were_told || !catalogue->regions[region].has_thread_scope);
}

static void warn_of(const struct supervised_run *run, bool too_frequent, bool threads_were_told,
                    struct warnings *warnings)
{
    const struct names *names = &run->execution->regions.catalogue.names;
    struct text list = {0};
    size_t count = 0;
    for (uint32_t i = 0; i < names->count; i++) {
        if (exact_regions_is_counted(run, i, threads_were_told) ||
            is_too_frequent(run, i) != too_frequent || count++ >= MOST_NAMED)
            continue;
        text_add(&list, "%s'%.60s'", count > 1 ? ", " : "", names->items[i]);
    }
    if (count > MOST_NAMED)
        text_add(&list, " and %zu more", count - MOST_NAMED);
    char *text = text_take(&list);
    if (count > 0)
        warnings_add(warnings, "there are no exact counts for the region%s %s, because %s",
                     message_plural(count), text,
                     too_frequent
                         ? "Valgrind writes files at each call or pause, and there were too "
                           "many; mark the enclosing loop, or raise --exact-budget"
                         : "the threads' counts cannot be told apart");
    free(text);
}

void exact_regions_warn(const struct supervised_run *run, bool threads_were_told,
                        struct warnings *warnings)
{
    warn_of(run, true, threads_were_told, warnings);
    warn_of(run, false, threads_were_told, warnings);
}
