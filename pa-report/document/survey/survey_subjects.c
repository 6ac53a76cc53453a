#include <inttypes.h>

#include "core/util/text.h"
#include "pa-report/document/survey/survey.h"

const char *survey_process_name(const struct composer *composer, uint32_t rank)
{
    const char *name = rank == NO_INDEX ? "all" : process_name(composer->joined, rank);
    if (name)
        return name;
    return composer->joined->process_count == 1
               ? shortened(composer, composer->analysis->run->label, 24)
               : arena_format(composer->arena, "%" PRIu32, rank);
}

const char *survey_interval_name(const struct composer *composer, uint32_t row)
{
    const struct row *key = &composer->joined->rows[row];
    char time[CLOCK_TIME_SIZE];
    return row_clock_time(composer->joined, key, time)
               ? arena_format(composer->arena, "%s", time)
               : arena_format(composer->arena, "%.9g s", (double)key->interval_ns / 1e9);
}

static bool is_whole_program(const struct composer *composer, const struct row *key)
{
    return same_text(region_name(composer, key->region), WHOLE_PROGRAM);
}

static void add_subject(const struct composer *composer, struct subjects *subjects, uint32_t row,
                        bool is_sum)
{
    const struct row *key = &composer->joined->rows[row];
    struct subject *subject = APPEND(subjects->items, subjects->count);
    *subject = (struct subject){survey_process_name(composer, key->process), row, is_sum, NULL, 0};
    if (!is_whole_program(composer, key)) {
        subject->name = arena_format(composer->arena, "%s %s", subject->name,
                                     region_name(composer, key->region));
        subjects->has_regions = true;
    }
}

/* The whole of a process with one region would only repeat it. */
static void add_process(const struct composer *composer, struct subjects *subjects, uint32_t rank)
{
    const size_t before = subjects->count;
    uint32_t whole = NO_INDEX;
    for (uint32_t region = 0; region < composer->joined->regions.count; region++) {
        const uint32_t row = analysis_process_row(composer->analysis, region, rank);
        if (row == NO_INDEX || !composer->selected[row])
            continue;
        if (is_whole_program(composer, &composer->joined->rows[row]))
            whole = row;
        else
            add_subject(composer, subjects, row, false);
    }
    if (whole != NO_INDEX && subjects->count != before + 1)
        add_subject(composer, subjects, whole, subjects->count > before);
}

static void add_intervals(const struct composer *composer, const struct subjects *subjects)
{
    const struct joined *joined = composer->joined;
    AUTO_FREE uint32_t *owners = allocate(joined->whole_row_count, sizeof *owners); /* from 1 */
    for (uint32_t i = 0; i < subjects->count; i++)
        owners[subjects->items[i].row] = i + 1;
    for (size_t row = joined->whole_row_count; row < joined->row_count; row++) {
        const uint32_t whole = joined->rows[row].whole_row;
        if (whole == NO_INDEX || !owners[whole] || !composer->selected[row])
            continue;
        struct subject *subject = &subjects->items[owners[whole] - 1];
        *APPEND(subject->intervals, subject->interval_count) = (uint32_t)row;
    }
    for (size_t i = 0; i < subjects->count; i++)
        arena_adopt(composer->arena, subjects->items[i].intervals);
}

struct subjects survey_subjects(const struct composer *composer)
{
    const struct joined *joined = composer->joined;
    struct subjects subjects = {0};
    for (size_t i = 0; i < joined->thread_count; i++)
        if (i == 0 || joined->threads[i].process != joined->threads[i - 1].process)
            add_process(composer, &subjects, joined->threads[i].process);
    add_intervals(composer, &subjects);
    arena_adopt(composer->arena, subjects.items);
    return subjects;
}
