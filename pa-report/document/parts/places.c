#include "pa-report/document/parts/places.h"

#include <stdlib.h>

#include "core/util/text.h"

const char *meaning_of(const struct composer *composer, uint32_t metric)
{
    const struct metric *metrics = composer->model->metrics;
    const char *about =
        metrics[metrics[metric].share_of == NO_INDEX ? metric : metrics[metric].share_of].about;
    return about && *about ? as_sentence(composer, about) : NULL;
}

void describe_column(const struct composer *composer, struct column *column, uint32_t metric)
{
    const struct model *model = composer->model;
    const struct metric *own = &model->metrics[metric];
    const struct metric *node = own->share_of == NO_INDEX ? own : &model->metrics[own->share_of];
    column->meaning = meaning_of(composer, metric);
    column->role = metric == model->roles.time ? COLUMN_TIME : COLUMN_FIGURE;
    if (node->tree == NO_INDEX)
        return;
    column->node = node->name;
    column->letter = composer->template->letters[metric];
    column->role = node != own                                           ? COLUMN_SHARE
                   : model->trees[node->tree].total == model->roles.time ? COLUMN_BAND
                                                                         : COLUMN_PART;
    for (uint32_t above = node->parent; above != NO_INDEX; above = model->metrics[above].parent)
        column->depth++;
}

/* Of the row that was asked about last, since neighbours share their parent. */
struct busiest_memo {
    uint32_t row;
    uint32_t busiest;
    uint32_t slowest; /* of its threads or processes */
};

static void rank_place(const struct composer *composer, struct place *place,
                       struct busiest_memo *parent)
{
    const struct row *keys = composer->joined->rows;
    const enum row_kind kind = keys[place->id].kind;
    if (kind != ROW_THREAD) {
        const size_t end = analysis_row_end(composer->analysis, place->id);
        for (size_t row = place->id; row < end; row++)
            place->member_count += composer->selected[row] &&
                                   keys[row].kind == (kind == ROW_JOB ? ROW_PROCESS : ROW_THREAD);
    }
    place->early = seconds_early(composer, place->id);
    const uint32_t own = kind == ROW_JOB ? NO_INDEX : busiest_thread_row(composer, place->id);
    if (own == NO_INDEX)
        return;
    if (parent->row != place->parent) {
        parent->row = place->parent;
        parent->busiest = busiest_thread_row(composer, place->parent);
        parent->slowest = kind == ROW_THREAD
                              ? parent->busiest
                              : slowest_process_row(composer, keys[place->id].region);
    }
    const uint32_t busy = composer->model->roles.busy;
    place->busy =
        metric_cell(composer, busy, own, analysis_value(composer->analysis, busy, parent->busiest));
    place->is_slowest = place->id == parent->slowest;
}

void set_places(const struct composer *composer, struct table *table, const uint32_t *rows)
{
    static const enum place_kind kinds[] = {[ROW_THREAD] = PLACE_THREAD,
                                            [ROW_PROCESS] = PLACE_PROCESS,
                                            [ROW_JOB] = PLACE_JOB,
                                            [ROW_GROUP] = PLACE_GROUP};
    struct busiest_memo parents[] = {{.row = NO_INDEX}, {.row = NO_INDEX}};
    table->places = allocate(table->row_count, sizeof *table->places);
    for (size_t i = 0; i < table->row_count; i++) {
        const struct row *key = &composer->joined->rows[rows[i]];
        const bool is_helper = row_role(composer->joined, rows[i]) == ROLE_HELPER;
        table->places[i] =
            (struct place){.kind = is_helper ? PLACE_HELPER_THREAD : kinds[key->kind],
                           .id = rows[i],
                           .parent = key->kind == ROW_THREAD ? key->process_row
                                     : key->kind == ROW_JOB  ? NO_INDEX
                                                             : key->job_row,
                           .region = region_name(composer, key->region),
                           .name = describe_row(composer, rows[i])};
        if (composer->budget->has_place_details && key->kind != ROW_GROUP)
            rank_place(composer, &table->places[i], &parents[key->kind == ROW_THREAD]);
    }
}
