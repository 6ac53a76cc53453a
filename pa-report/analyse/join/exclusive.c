#include "pa-report/analyse/join/exclusive.h"

#include <string.h>

#include "core/util/text.h"

static const struct count_column *exclusive_form(const struct recording *recording,
                                                 const char *event)
{
    for (size_t i = 0; i < recording->column_count; i++) {
        const char *name = recording->columns[i].event;
        if (starts_with(name, RUN_EXCLUSIVE_PREFIX) &&
            same_text(name + strlen(RUN_EXCLUSIVE_PREFIX), event))
            return &recording->columns[i];
    }
    return NULL;
}

static bool replace_columns(struct recording *recording)
{
    bool any = false;
    for (size_t i = 0; recording->row_count && i < recording->column_count; i++) {
        struct count_column *column = &recording->columns[i];
        const struct count_column *form = exclusive_form(recording, column->event);
        any = any || form;
        if (form) {
            memcpy(column->counts, form->counts, recording->row_count * sizeof *column->counts);
            memcpy(column->counted, form->counted, recording->row_count * sizeof *column->counted);
        } else if (!starts_with(column->event, RUN_EXCLUSIVE_PREFIX) &&
                   !same_text(column->event, RUN_CALLS_EVENT)) {
            memset(column->counted, 0, recording->row_count * sizeof *column->counted);
        }
    }
    recording->profile.wait_count = 0;
    recording->profile.sample_count = 0;
    recording->profile.burst_count = 0;
    recording->profile.stack_count = 0;
    recording->profile.access_count = 0;
    return any;
}

bool exclusive_apply(struct run *run, struct error *error)
{
    bool any = false;
    for (size_t i = 0; i < run->recording_count; i++)
        any = replace_columns(run->recordings[i]) || any;
    if (any)
        run_note(run, NOTE_PARTIAL,
                 "every figure is exclusive: it leaves out the regions open inside its own");
    return any ||
           FAIL(error,
                "%s: it holds no exclusive counts; they come from regions marked with libparegion",
                run->label);
}
