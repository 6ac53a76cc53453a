#include "pa-report/document/parts/focus.h"

#include <stdlib.h>

#include "core/util/text.h"

static const char *describe_focus(const struct composer *composer, uint32_t process_row)
{
    const uint32_t region = composer->regions[0];
    struct text scope = {0};
    size_t processes = 0;
    for (size_t row = composer->analysis->job_rows[region];
         row < analysis_region_end(composer->analysis, region); row++)
        processes += composer->joined->rows[row].kind == ROW_PROCESS && composer->selected[row];
    text_add(&scope, "Region %s", region_name(composer, region));
    if (composer->joined->process_count > 1)
        text_add(&scope, ", %s", describe_row(composer, process_row));
    if (processes > 1)
        text_add(&scope, " (the slowest of %zu)", processes);
    return arena_adopt(composer->arena, text_take(&scope));
}

void narrow_to_focus(struct composer *composer, struct focus *focus)
{
    const struct joined *joined = composer->joined;
    const uint32_t process_row = slowest_process_row(composer, composer->regions[0]);
    const struct row *process = &joined->rows[process_row];
    bool *selected = arena_allocate(composer->arena, joined->row_count, sizeof *selected);
    for (size_t row = 0; row < joined->row_count; row++) {
        const struct row *key = &joined->rows[row];
        if (!composer->selected[row] || key->region != process->region ||
            (key->kind != ROW_JOB && key->process != process->process) || key->kind == ROW_GROUP)
            continue;
        selected[row] = true;
        if (key->kind == ROW_THREAD)
            selected[key->group_row] = composer->selected[key->group_row];
    }
    composer->document->scope = describe_focus(composer, process_row);
    composer->selected = selected;
    composer->region_count = 1;
    focus->hot_regions = hot_regions_find(composer->hot_regions->finder, selected);
    focus->waits = waits_find(composer->analysis, selected);
    composer->hot_regions = &focus->hot_regions;
    composer->waits = &focus->waits;
}

void focus_free(struct focus *focus)
{
    hot_regions_free(&focus->hot_regions);
    free(focus->waits.lines);
}
