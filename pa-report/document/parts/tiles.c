/* Chooses the headline figures. */
#include <math.h>

#include "core/util/text.h"
#include "pa-report/document/parts/composer.h"

static bool has_one_worker(const struct composer *composer)
{
    size_t workers = 0;
    for (size_t i = 0; i < composer->joined->thread_count && workers < 2; i++)
        workers += composer->joined->threads[i].role == ROLE_WORKER;
    return workers < 2;
}

/* Not if it is negligible, by itself or beside an earlier amount in its unit, or repeats that. */
static bool makes_a_tile(const struct composer *composer, uint32_t metric, size_t row,
                         const uint32_t *earlier, size_t count)
{
    const double near = 0.01;
    const char *unit = composer->model->metrics[metric].unit;
    const double value = analysis_value(composer->analysis, metric, row);
    if (composer->template->is_survey || metric == composer->model->roles.time ||
        metric_cell(composer, metric, row, NAN).breached)
        return true;
    if (same_text(unit, "%") && value > 99.99 && value < 100.01 && has_one_worker(composer))
        return false; /* a lone thread is in balance with itself */
    for (size_t i = 0; i < count && word_index(unit, WORDS("%", "ratio", "count")) < 0; i++) {
        const double other = analysis_value(composer->analysis, earlier[i], row);
        if (same_text(unit, composer->model->metrics[earlier[i]].unit) &&
            (value < near * other || fabs(value - other) < near * other))
            return false;
    }
    return composer->model->metrics[metric].classes ||
           fabs(value) > composer->template->negligible[metric];
}

void add_tiles(const struct composer *composer, struct sheet *sheet,
               const struct metric_list *headline, size_t row, enum basis weakest)
{
    struct table *tiles = document_new_table(composer->document);
    uint32_t metrics[MOST_TILES];
    size_t count = 0;
    for (size_t i = 0; i < headline->count && count < MOST_TILES; i++) {
        if (analysis_metric(composer->analysis, headline->metrics[i])->states[row] <= weakest &&
            makes_a_tile(composer, headline->metrics[i], row, metrics, count)) {
            metrics[count++] = headline->metrics[i];
            struct column *column = add_metric_column(composer, tiles, headline->metrics[i]);
            column->unit = spoken_unit(column->unit);
        }
    }
    if (!count)
        return;
    struct cell *cells = table_add_row(tiles, WEIGHT_PLAIN);
    for (size_t i = 0; i < count; i++) {
        cells[i] = metric_cell(composer, metrics[i], row, NAN);
        if (cells[i].is_percentage && cells[i].decimals > 2 && cells[i].breached)
            cells[i].decimals = 2; /* next to nothing, which is the breach */
    }
    sheet_add_table(sheet, BLOCK_TILES, tiles);
}
