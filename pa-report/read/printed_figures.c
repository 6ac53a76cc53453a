#include "pa-report/read/printed_figures.h"

#include <math.h>

#include "core/util/text.h"

/* Of the whole run's weight. */
static const double MOST_LACKING = 0.05;
static const char SPOILT_EVENT[] = "impossible_shares";

/* The four shares of a core's slots. Multiplexing puts them a few points off, and no more. */
static bool is_impossible(const struct printed_figure *figure)
{
    static const double leeway = 10;
    const char *name = figure->name + (starts_with(figure->name, "tma_") ? strlen("tma_") : 0);
    return (figure->value < -leeway || figure->value > 100 + leeway) &&
           word_index(name,
                      WORDS("retiring", "bad_speculation", "frontend_bound", "backend_bound")) >= 0;
}

void printed_add(struct count_grid *grid, size_t row, double weight,
                 const struct printed_figure *figure)
{
    /* Multiplexed shares can come out a little under 0. */
    const double product = fmax(0, figure->value) * weight;
    if (isnan(figure->value) || !(product < 0x1p62) || !(weight < 0x1p62))
        return;
    struct count_column *weights = grid_column(grid, PRINTED_WEIGHT_EVENT, NULL);
    if (!weights->counted[row])
        column_add(weights, row, weight);
    if (is_impossible(figure)) {
        column_add(grid_column(grid, SPOILT_EVENT, NULL), row, 1);
        run_note(grid->run, NOTE_PARTIAL,
                 "the tool printed a top-down share far outside 0 to 100%%, as when counters take "
                 "turns in a short or uneven run; no share of such a row is used");
    }
    AUTO_FREE char *name = format_text(PRINTED_PREFIX "%s", figure->name);
    struct count_column *column = grid_column(grid, name, NULL);
    column->unit = figure->unit;
    column->basis = figure->basis > column->basis ? figure->basis : column->basis;
    if (!column->counted[row])
        column_add(column, row, product);
}

void printed_drop_spoilt(struct count_grid *grid)
{
    struct recording *recording = grid->recording;
    AUTO_FREE char *key = format_text("%s\n", SPOILT_EVENT);
    if (names_find(&grid->columns, key) == NO_INDEX)
        return;
    const bool *spoilt = grid_column(grid, SPOILT_EVENT, NULL)->counted;
    for (size_t i = 0; i < recording->column_count; i++) {
        struct count_column *column = &recording->columns[i];
        for (size_t row = 0;
             starts_with(column->event, PRINTED_PREFIX) && row < recording->row_count; row++) {
            column->counted[row] &= !spoilt[row];
            column->counts[row] *= !spoilt[row];
        }
    }
    for (size_t i = 0; i < recording->quote_count; i++)
        recording->quotes[i].is_doubtful |= spoilt[recording->quotes[i].row];
}

static size_t whole_row(struct count_grid *grid, size_t row)
{
    const struct recorded_row key = grid->recording->rows[row];
    return grid_row(grid, grid->recording->regions.items[key.region], key.thread, 0, key.line);
}

/* A tool may print a share only where it is high, so the intervals that have it cannot stand for
 * the others. A place with no figure at all was idle, and adds nothing to a total. */
static void settle_column(struct count_grid *grid, struct count_column *column,
                          const struct count_column *weights)
{
    const struct recording *recording = grid->recording;
    AUTO_FREE double *lacking = allocate(recording->row_count, sizeof *lacking);
    for (size_t row = 0; row < recording->row_count; row++)
        if (recording->rows[row].interval_ns && weights->counted[row] && !column->counted[row])
            lacking[whole_row(grid, row)] += (double)weights->counts[row];
    for (size_t row = 0; row < recording->row_count; row++) {
        if (lacking[row] > MOST_LACKING * (double)weights->counts[row])
            column->counted[row] = false;
        else if (!recording->rows[row].interval_ns && !weights->counted[row])
            column->counted[row] = true;
    }
}

void printed_finish(struct count_grid *grid)
{
    const struct recording *recording = grid->recording;
    if (names_find(&grid->columns, PRINTED_WEIGHT_EVENT "\n") == NO_INDEX)
        return;
    struct count_column *weights = grid_column(grid, PRINTED_WEIGHT_EVENT, NULL);
    for (size_t i = 0; i < recording->column_count; i++)
        if (starts_with(recording->columns[i].event, PRINTED_PREFIX))
            settle_column(grid, &recording->columns[i], weights);
    settle_column(grid, weights, weights);
}
