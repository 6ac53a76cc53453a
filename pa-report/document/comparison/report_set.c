#include "pa-report/document/comparison/report_set.h"

struct shared_note *report_set_notes(const struct report_set *set, size_t *count)
{
    struct shared_note *notes = NULL;
    AUTO(names_free) struct names texts = {0};
    *count = 0;
    for (const struct report *report = set->items; report < set->items + set->count; report++) {
        const struct run *run = report->analysis->run;
        for (size_t i = 0; i < run->note_count; i++) {
            const uint32_t index = names_add(&texts, run->notes[i].text);
            if (index >= *count)
                *APPEND(notes, *count) = (struct shared_note){&run->notes[i], report, 1};
            else
                notes[index].run_count++;
        }
    }
    return notes;
}

char *shared_note_runs(const struct report_set *set, const struct shared_note *note)
{
    const char *label = note->first->analysis->run->label;
    if (note->run_count == 1)
        return copy_text(label);
    return note->run_count == set->count
               ? copy_text("every run")
               : format_text("%s and %zu more", label, note->run_count - 1);
}
