#include "pa-report/analyse/join/joined.h"

#include <inttypes.h>
#include <stdlib.h>

const char *const row_kind_names[] = {"thread", "process", "job", "group", NULL};

enum thread_kind row_thread_kind(const struct joined *joined, size_t row)
{
    const struct row *key = &joined->rows[row];
    return key->kind == ROW_THREAD ? joined->threads[key->item].kind : THREAD_OF_PROGRAM;
}

const char *process_name(const struct joined *joined, uint32_t rank)
{
    return rank < joined->process_names->count ? joined->process_names->items[rank] : NULL;
}

const char *row_clock_time(const struct joined *joined, const struct row *row,
                           char text[CLOCK_TIME_SIZE])
{
    return row->interval_ns && joined->has_clock_intervals
               ? clock_time_format((int64_t)(row->interval_ns / 1000000000), text)
               : NULL;
}

char *row_description(const struct joined *joined, const struct model *model, size_t row)
{
    const struct row *key = &joined->rows[row];
    if (key->kind == ROW_JOB)
        return copy_text("the job");
    const char *name = process_name(joined, key->process);
    if (key->kind == ROW_PROCESS || row_thread_kind(joined, row) == THREAD_UNNAMED)
        return name ? copy_text(name) : format_text("process %" PRIu32, key->process);
    if (key->kind == ROW_GROUP) {
        const struct core_group *group = &joined->groups[key->item];
        return format_text("%s %" PRIu32 "%s%s", model->group_title, group->number,
                           *group->node ? " of " : "", group->node);
    }
    const uint32_t number = joined->threads[key->item].number;
    const char *kind = thread_kind_names[joined->threads[key->item].kind];
    if (joined->process_count == 1)
        return format_text("%s %" PRIu32, kind, number);
    if (name)
        return format_text("%s, %s %" PRIu32, name, kind, number);
    return format_text("process %" PRIu32 ", %s %" PRIu32, key->process, kind, number);
}

const struct pass_column *pass_find_column(const struct pass *pass, uint32_t event)
{
    for (size_t i = 0; event != NO_INDEX && i < pass->column_count; i++)
        if (pass->columns[i].event == event)
            return &pass->columns[i];
    return NULL;
}

void pass_column_free(struct pass_column *column)
{
    if (column->is_borrowed)
        return;
    free(column->counts);
    free(column->states);
}

void joined_free(struct joined *joined)
{
    for (size_t i = 0; i < joined->pass_count; i++) {
        for (size_t c = 0; c < joined->passes[i].column_count; c++)
            pass_column_free(&joined->passes[i].columns[c]);
        free(joined->passes[i].recordings);
        free(joined->passes[i].columns);
        names_free(&joined->passes[i].column_names);
    }
    free(joined->passes);
    free(joined->missing_passes);
    free(joined->threads);
    free(joined->groups);
    free(joined->rows);
    names_free(&joined->regions);
    arena_free(&joined->arena);
    *joined = (struct joined){0};
}

enum event_scope column_scope(const struct model *model, const struct pass_column *column)
{
    if (column->is_socket_wide)
        return SCOPE_SOCKET;
    return column->event == NO_INDEX ? SCOPE_THREAD : model->events[column->event].scope;
}

const char *column_unit(const struct model *model, const struct pass_column *column)
{
    if (column->event != NO_INDEX)
        return model->events[column->event].unit;
    return column->unit ? column->unit : "count";
}
