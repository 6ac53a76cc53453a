#include "pa-collect/sample/stack_tables.h"

#include <stdlib.h>
#include <string.h>

#include "core/counts/counts.h"
#include "core/util/csv_text.h"
#include "core/util/memory.h"
#include "core/util/text.h"
#include "pa-collect/code/frame_table.h"
#include "pa-collect/sample/stack_shares.h"

struct stack_total {
    uint32_t row; /* of the counts file */
    double samples;
    double amount;
};

struct stack_rows {
    const struct recorder *recorder;
    const struct region_totals *regions;
    struct frame_table *frames;
    struct names keys; /* the counts file's row, then the fields that are no sums */
    struct stack_total *totals;
    /* Each function's band in its most sampled place, for a place that only a stack has met. */
    struct number_set objects;
    struct number_set functions;
    struct tally_cell *hottest;
};

static uint32_t number_of_function(struct stack_rows *rows, struct code_place place)
{
    struct code_function function = {0};
    code_object_function(place.object, place.address, &function);
    const uint32_t object = number_set_add(&rows->objects, (uintptr_t)place.object);
    uint32_t count = rows->functions.count;
    const uint32_t index =
        number_set_add(&rows->functions, number_pair(object, (uint32_t)function.start));
    if (index == count)
        APPEND(rows->hottest, count)->place = place;
    return index;
}

static void find_hottest(struct stack_rows *rows, const struct tally *tally)
{
    for (const struct tally_cell *cell = tally->cells; cell < tally->cells + tally->capacity;
         cell++) {
        const uint32_t function = cell->samples ? number_of_function(rows, cell->place) : NO_INDEX;
        if (cell->samples && cell->samples > rows->hottest[function].samples)
            rows->hottest[function] = *cell;
    }
}

static size_t blame(struct stack_rows *rows, struct code_place place, struct blame *blames)
{
    struct band_judge *judge = rows->recorder->judge;
    size_t count = band_judge_blame(judge, place.object, place.address, blames);
    if (count > 1 || blames->band != BAND_OTHER)
        return count;
    const uint32_t function = number_of_function(rows, place);
    count = band_judge_blame(judge, place.object, rows->hottest[function].place.address, blames);
    for (size_t i = 0; i < count; i++)
        blames[i].address = place.address;
    return count;
}

static void add_part(struct stack_rows *rows, const struct stack_cell *cell, const char *callers,
                     const struct blame *part)
{
    const bool has_band =
        cell->key.kind == STACK_RUNNING && (part->band == BAND_SYNC || !decoder_obstacle());
    const char *leaf =
        frame_table_numbers(rows->frames, (struct code_place){cell->frames->object, part->address});
    table_offset context = cell->key.context;
    for (uint32_t row = cell->key.thread; row != NO_INDEX;
         row = region_totals_next(rows->regions, rows->recorder->regions, &context,
                                  cell->key.thread)) {
        char *key =
            format_text("%u,%s,%d,%s%s,%s", row, stack_kind_names[cell->key.kind], cell->is_cut,
                        callers, leaf, has_band ? band_names[part->band] : "");
        uint32_t count = rows->keys.count;
        const uint32_t index = names_add(&rows->keys, key);
        free(key);
        if (index == count)
            APPEND(rows->totals, count)->row = row;
        rows->totals[index].samples += part->share * cell->samples;
        rows->totals[index].amount += part->share * cell->amount;
    }
}

static void add_cell(struct stack_rows *rows, const struct stack_cell *cell)
{
    const bool is_running = cell->key.kind == STACK_RUNNING;
    const char *own_code = rows->recorder->own_code;
    if ((is_running ? cell->amount : cell->samples) <= 0 ||
        (own_code && starts_with(code_object_path(cell->frames->object), own_code)))
        return;
    struct text callers = {0};
    for (size_t i = cell->depth - 1; i > 0; i--)
        text_add(&callers, "%s ", frame_table_numbers(rows->frames, cell->frames[i]));
    /* After a system call, the address is already that of the next instruction. */
    const bool is_in_call = !is_running && cell->key.kind != STACK_PAGE_FAULT;
    struct blame parts[MAX_BLAMES] = {{cell->frames->address - is_in_call, BAND_OTHER, 1}};
    const size_t count = is_running ? blame(rows, *cell->frames, parts) : 1;
    for (size_t i = 0; i < count; i++)
        add_part(rows, cell, callers.data ? callers.data : "", &parts[i]);
    free(callers.data);
}

static void write_rows(const struct stack_rows *rows, const struct output_row *owners, FILE *file)
{
    fputs("region,thread,kind,cut,frames,band,samples,amount\n", file);
    for (uint32_t i = 0; i < rows->keys.count; i++) {
        const struct output_row *owner = &owners[rows->totals[i].row];
        csv_write_text(file, owner->region ? owner->region : WHOLE_PROGRAM);
        fprintf(file, ",%u%s,%.6g,%.0f\n", owner->who.thread, strchr(rows->keys.items[i], ','),
                rows->totals[i].samples, rows->totals[i].amount);
    }
}

void stack_tables_write(struct recorder *recorder, const struct region_totals *regions,
                        struct pass_output *output)
{
    stacks_fit_to_samples(&recorder->stacks, &recorder->tally);
    stacks_graft_teams(&recorder->stacks);
    struct stack_rows rows = {.recorder = recorder,
                              .regions = regions,
                              .frames = frame_table_new(pass_output_add_table(output, "frames"))};
    find_hottest(&rows, &recorder->tally);
    for (size_t i = 0; i < recorder->stacks.count; i++)
        add_cell(&rows, &recorder->stacks.cells[i]);
    write_rows(&rows, output->rows, pass_output_add_table(output, "stacks"));
    frame_table_free(rows.frames);
    names_free(&rows.keys);
    free(rows.totals);
    number_set_free(&rows.objects);
    number_set_free(&rows.functions);
    free(rows.hottest);
}
