#include "pa-report/analyse/judge/quotes.h"

#include <math.h>
#include <stdlib.h>

bool quotes_exist(const struct joined *joined)
{
    for (size_t p = 0; p < joined->pass_count; p++)
        for (size_t r = 0; r < joined->passes[p].recording_count; r++)
            if (joined->passes[p].recordings[r]->quote_count)
                return true;
    return false;
}

/* The tool's formulas are not known, so any count of a row may be behind any of its figures. */
static bool *find_doubtful_rows(const struct joined *joined)
{
    bool *rows = allocate(joined->row_count, sizeof *rows);
    for (size_t p = 0; p < joined->pass_count; p++) {
        for (size_t i = 0; i < joined->passes[p].column_count; i++) {
            const bool *doubtful = joined->passes[p].columns[i].doubtful;
            for (size_t row = 0; doubtful && row < joined->row_count; row++)
                rows[row] |= doubtful[row];
        }
    }
    return rows;
}

struct gathering {
    const struct joined *joined;
    const bool *wanted;
    const bool *doubtful;
    struct quote *quotes;
    size_t count;
};

static void gather(struct gathering *gathering, const struct recording *recording)
{
    for (size_t i = 0; i < recording->quote_count; i++) {
        struct quote quote = recording->quotes[i];
        if (quote.row == NO_INDEX)
            continue;
        quote.is_doubtful |= gathering->doubtful[quote.row];
        quote.value = quote.is_doubtful ? NAN : quote.value;
        if (row_thread_kind(gathering->joined, quote.row) == THREAD_UNNAMED)
            quote.row = gathering->joined->rows[quote.row].process_row;
        if (gathering->wanted[quote.row])
            *APPEND(gathering->quotes, gathering->count) = quote;
    }
}

/* A counting sort, which keeps the order within a row. */
static struct quote *sorted_by_row(const struct gathering *gathering)
{
    const size_t rows = gathering->joined->row_count;
    AUTO_FREE size_t *places = allocate(rows + 1, sizeof *places);
    struct quote *sorted = allocate(gathering->count, sizeof *sorted);
    for (size_t i = 0; i < gathering->count; i++)
        places[gathering->quotes[i].row + 1]++;
    for (size_t row = 0; row < rows; row++)
        places[row + 1] += places[row];
    for (size_t i = 0; i < gathering->count; i++)
        sorted[places[gathering->quotes[i].row]++] = gathering->quotes[i];
    return sorted;
}

struct quote *quotes_list(const struct joined *joined, const bool *wanted, size_t *count)
{
    *count = 0;
    if (!quotes_exist(joined))
        return NULL;
    AUTO_FREE bool *doubtful = find_doubtful_rows(joined);
    struct gathering gathering = {.joined = joined, .wanted = wanted, .doubtful = doubtful};
    for (size_t p = 0; p < joined->pass_count; p++)
        for (size_t r = 0; r < joined->passes[p].recording_count; r++)
            gather(&gathering, joined->passes[p].recordings[r]);
    struct quote *sorted = sorted_by_row(&gathering);
    free(gathering.quotes);
    *count = gathering.count;
    return sorted;
}

const char *quotes_tool(const struct joined *joined)
{
    const char *tool = run_info_get(&joined->passes[0].recordings[0]->facts, "Collected by");
    return tool ? tool : "";
}
