#include <inttypes.h>

#include "core/util/text.h"
#include "pa-report/document/survey/survey.h"

const char *survey_process_name(const struct composer *composer, uint32_t rank)
{
    const char *name = rank == NO_INDEX ? "all" : process_name(composer->joined, rank);
    if (name)
        return name;
    return composer->joined->process_count == 1
               ? arena_adopt(composer->arena, shortened_copy(composer->analysis->run->label, 24))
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
    const struct joined *joined = composer->joined;
    const struct row *key = &joined->rows[row];
    struct subject *subject = APPEND(subjects->items, subjects->count);
    *subject = (struct subject){survey_process_name(composer, key->process), row, is_sum, NULL, 0};
    if (!is_whole_program(composer, key)) {
        subject->name = arena_format(composer->arena, "%s %s", subject->name,
                                     region_name(composer, key->region));
        subjects->has_regions = true;
    }
    for (size_t part = joined->whole_row_count; part < joined->row_count; part++)
        if (joined->rows[part].whole_row == row && composer->selected[part])
            *APPEND(subject->intervals, subject->interval_count) = (uint32_t)part;
    arena_adopt(composer->arena, subject->intervals);
}

/* The whole of a process with one region would only repeat it. */
static void add_process(const struct composer *composer, struct subjects *subjects, uint32_t rank)
{
    const size_t before = subjects->count;
    uint32_t whole = NO_INDEX;
    for (uint32_t row = 0; row < composer->joined->whole_row_count; row++) {
        const struct row *key = &composer->joined->rows[row];
        if (key->kind != ROW_PROCESS || key->process != rank || !composer->selected[row])
            continue;
        if (is_whole_program(composer, key))
            whole = row;
        else
            add_subject(composer, subjects, row, false);
    }
    if (whole != NO_INDEX && subjects->count != before + 1)
        add_subject(composer, subjects, whole, subjects->count > before);
}

struct subjects survey_subjects(const struct composer *composer)
{
    const struct joined *joined = composer->joined;
    struct subjects subjects = {0};
    for (size_t i = 0; i < joined->thread_count; i++)
        if (i == 0 || joined->threads[i].process != joined->threads[i - 1].process)
            add_process(composer, &subjects, joined->threads[i].process);
    arena_adopt(composer->arena, subjects.items);
    return subjects;
}
