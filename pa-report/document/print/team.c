#include "pa-report/document/print/team.h"

#include <math.h>
#include <stdlib.h>

#include "core/util/text.h"

static const double SMALL_PERCENTAGE = 10;

static bool is_thread(const struct table *table, size_t row)
{
    return table->places[row].kind == PLACE_THREAD ||
           table->places[row].kind == PLACE_HELPER_THREAD;
}

/* Whether a thread breaches a limit that no chosen thread does. */
static bool adds_breach(const struct table *table, const bool *chosen, size_t row)
{
    for (size_t c = table->key_columns; c < table->column_count; c++) {
        bool is_new = table_cell(table, row, c)->breached;
        for (size_t other = 0; is_new && other < table->row_count; other++)
            is_new = !(chosen[other] && table_cell(table, other, c)->breached);
        if (is_new)
            return true;
    }
    return false;
}

/* Evenly spaced, from the first to the last; some give way to threads with other breaches. */
static void choose_some(const struct team *team, const size_t *threads, size_t count, bool *chosen)
{
    const size_t most = MOST_THREAD_COLUMNS - 2;
    for (size_t i = 0; i < most; i++)
        chosen[threads[evenly_spaced(i, most, count)]] = true;
    for (size_t i = 0, spare = most - 2; i < count && spare; i++) {
        if (chosen[threads[i]] || !adds_breach(team->table, chosen, threads[i]))
            continue;
        for (bool swapped = false; spare && !swapped; spare--) {
            const size_t old = threads[evenly_spaced(spare, most, count)];
            chosen[old] = false;
            swapped = !adds_breach(team->table, chosen, old);
            chosen[swapped ? threads[i] : old] = true;
        }
    }
}

struct team team_of(const struct table *table)
{
    struct team team = {.table = table, .time_unit = "s"};
    AUTO_FREE size_t *threads = allocate(table->row_count, sizeof *threads);
    AUTO_FREE bool *chosen = allocate(table->row_count, sizeof *chosen);
    size_t count = 0;
    for (size_t row = 0; row < table->row_count; row++) {
        team.process = table->places[row].kind == PLACE_PROCESS ? row : team.process;
        team.threads += is_thread(table, row);
        if (table->places[row].kind == PLACE_THREAD)
            threads[count++] = row;
    }
    for (size_t c = 0; c < table->column_count; c++) {
        if (table->columns[c].role == COLUMN_TIME) {
            team.time = table_cell(table, team.process, c)->number;
            team.time_unit = table->columns[c].unit;
        }
    }
    team.has_extremes = count > MOST_THREAD_COLUMNS;
    if (team.has_extremes)
        choose_some(&team, threads, count, chosen);
    /* Helper threads come last, and get what columns are left. */
    for (size_t row = 0; row < table->row_count && team.shown_count < MOST_THREAD_COLUMNS; row++)
        if (team.has_extremes ? chosen[row] : is_thread(table, row))
            team.shown[team.shown_count++] = row;
    return team;
}

struct cell team_extreme(const struct team *team, size_t column, bool highest)
{
    struct cell extreme = {.kind = CELL_EMPTY};
    for (size_t row = 0; row < team->table->row_count; row++) {
        const struct cell *cell = table_cell(team->table, row, column);
        if (team->table->places[row].kind == PLACE_THREAD && cell->kind == CELL_NUMBER &&
            (extreme.kind == CELL_EMPTY ||
             (highest ? cell->number > extreme.number : cell->number < extreme.number)))
            extreme = *cell;
    }
    return extreme;
}

size_t column_partner(const struct table *table, size_t column)
{
    const struct column *own = &table->columns[column];
    for (size_t c = 0; own->node && c < table->column_count; c++)
        if (table->columns[c].node == own->node && table->columns[c].role != own->role)
            return c;
    return SIZE_MAX;
}

bool column_is_a_row(const struct table *table, size_t column)
{
    return column >= table->key_columns && (table->columns[column].role == COLUMN_SHARE ||
                                            column_partner(table, column) == SIZE_MAX);
}

/* What a spread is judged against: 0.1% and 0.2% are much the same, as are two specks of time. */
static double least_size(const struct team *team, size_t column)
{
    const struct table *table = team->table;
    const char *unit = table->columns[column].unit;
    return column_is_percentage(&table->columns[column]) ? SMALL_PERCENTAGE
           : same_text(unit, team->time_unit)            ? team->time * SMALL_PERCENTAGE / 100
                                                         : 0;
}

/* Main figures keep their rows, alike or not: the time, its bands, and large parts of a tree. */
static double importance(const struct team *team, size_t column, double highest)
{
    enum { FOR_TIME = 4 };
    const struct table *table = team->table;
    const struct column *heading = &table->columns[column];
    const size_t partner = column_partner(table, column);
    if (heading->role == COLUMN_TIME)
        return column == table->key_columns ? FOR_TIME : 0;
    if (heading->role != COLUMN_SHARE || highest < 1)
        return 0;
    if (partner != SIZE_MAX && table->columns[partner].role == COLUMN_BAND)
        return heading->depth ? fmin(1, 3 * highest / SMALL_PERCENTAGE) : FOR_TIME;
    return fmin(1, highest / SMALL_PERCENTAGE) / (2 + heading->depth);
}

static double own_interest(const struct team *team, size_t column)
{
    enum { FOR_BREACH = 16 };
    const struct table *table = team->table;
    const struct cell *whole = table_cell(table, team->process, column);
    char buffers[2][CELL_TEXT_SIZE];
    bool differs = false;
    bool breaches = false;
    bool any = false;
    for (size_t row = 0; row < table->row_count; row++) {
        const struct cell *cell = table_cell(table, row, column);
        if (!is_thread(table, row) || (cell->kind != CELL_NUMBER && cell->kind != CELL_TEXT))
            continue;
        any = true;
        breaches = breaches || cell->breached;
        differs = differs || cell->breached != whole->breached ||
                  !same_text(cell_text(cell, buffers[0]), cell_text(whole, buffers[1]));
    }
    const double low = team_extreme(team, column, false).number;
    const double high = team_extreme(team, column, true).number;
    const double standing = FOR_BREACH * breaches + importance(team, column, high);
    if (!differs)
        return any && team->threads > 1 ? standing : 0;
    const double size = fmax(fmax(fabs(low), fabs(high)), least_size(team, column));
    /* A template puts a section's main figures first. */
    size_t first = column;
    while (first > table->key_columns &&
           same_text(table->columns[first - 1].section, table->columns[column].section))
        first--;
    const double order = 3 / (double)(3 + column - first);
    return standing + order * (size > 0 ? fmin(1, 0.01 + fabs(high) / size) : 1) +
           (size > 0 ? (high - low) / size : 0);
}

/* A node comes with its children, or they would seem to be another's. */
double team_interest(const struct team *team, size_t column)
{
    const struct column *columns = team->table->columns;
    double interest = own_interest(team, column);
    for (size_t c = column + 1; columns[column].node && c < team->table->column_count &&
                                columns[c].depth > columns[column].depth;
         c++)
        interest = fmax(interest, own_interest(team, c));
    return interest;
}
