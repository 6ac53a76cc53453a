#include "pa-report/analyse/findings/thread_excess.h"

#include <math.h>
#include <stdlib.h>

#include "pa-report/analyse/profile/sample_index.h"

enum { MOST_NAMED = 3, LONGEST_NAME = 40 };
/* A function is the main thread's alone if the others spend under this part as long in it. */
static const double HARDLY = 0.02;
/* Of the lone time, the part that a function needs to be named. */
static const double WORTH_NAMING = 0.1;

static const struct thread *worker_of(const struct joined *joined, uint32_t row)
{
    return joined->rows[row].kind == ROW_THREAD && row_role(joined, row) == ROLE_WORKER
               ? &joined->threads[joined->rows[row].item]
               : NULL;
}

/* NO_INDEX if it is alone. */
static uint32_t find_busiest(const struct analysis *analysis, uint32_t region, size_t *workers)
{
    uint32_t busiest = NO_INDEX;
    double most = 0;
    for (uint32_t row = analysis->job_rows[region]; row < analysis_region_end(analysis, region);
         row++) {
        if (!worker_of(&analysis->joined, row))
            continue;
        ++*workers;
        const double busy = analysis_value(analysis, analysis->model->roles.busy, row);
        busiest = busy > most ? row : busiest;
        most = fmax(most, busy);
    }
    return *workers > 1 ? busiest : NO_INDEX;
}

/* Both have an item for each function's name. Clears those of `own` that it names. */
static void name_lone_functions(const struct code_map *code, double *own, const double *others,
                                struct thread_excess *excess)
{
    excess->lone_seconds = 0;
    for (uint32_t i = 0; i < code->texts.count; i++) {
        own[i] = i && others[i] < HARDLY * own[i] ? own[i] : 0;
        excess->lone_seconds += own[i];
    }
    struct text names = {0};
    for (size_t named = 0; named < MOST_NAMED; named++) {
        uint32_t longest = 0;
        for (uint32_t i = 1; i < code->texts.count; i++)
            longest = own[i] > own[longest] ? i : longest;
        if (own[longest] <= WORTH_NAMING * excess->lone_seconds)
            break;
        AUTO_FREE char *name = shortened_copy(code->texts.items[longest], LONGEST_NAME);
        text_add(&names, "%s`%s`", named ? " and " : "", name);
        own[longest] = 0;
    }
    excess->lone_names = names.data;
}

struct thread_excess thread_excess_find(const struct analysis *analysis,
                                        const struct spot_finder *finder, uint32_t region)
{
    const struct code_map *code = &analysis->run->code;
    const struct model *model = analysis->model;
    struct thread_excess excess = {.lone_seconds = NAN};
    size_t workers = 0, count;
    const struct sample_range *ranges =
        sample_index_find(spot_finder_samples(finder), analysis->job_rows[region], &count);
    const uint32_t busiest = count && model->roles.busy != NO_INDEX && model->roles.wait != NO_INDEX
                                 ? find_busiest(analysis, region, &workers)
                                 : NO_INDEX;
    if (busiest == NO_INDEX)
        return excess;
    const uint32_t wait = names_find(&code->texts, model->metrics[model->roles.wait].name);
    excess.site_seconds = allocate(code->site_keys.count, sizeof *excess.site_seconds);
    AUTO_FREE double *own = allocate(code->texts.count, sizeof *own);
    AUTO_FREE double *others = allocate(code->texts.count, sizeof *others);
    for (const struct sample_range *range = ranges; range < ranges + count; range++) {
        const struct thread *thread = worker_of(&analysis->joined, range->row);
        for (size_t i = 0; thread && i < range->count; i++) {
            const struct sample *sample = range->first + i * range->stride;
            const double seconds =
                code->contexts[sample->context].band == wait ? 0 : sample->seconds;
            const uint32_t function = code->sites[sample->site].function;
            excess.site_seconds[sample->site] +=
                range->row == busiest ? seconds : -seconds / (double)(workers - 1);
            own[function] += range->row == busiest ? seconds : 0;
            others[function] += thread->number ? seconds : 0;
        }
    }
    if (worker_of(&analysis->joined, busiest)->number == 0 &&
        workers > analysis->joined.process_count)
        name_lone_functions(code, own, others, &excess);
    return excess;
}

void thread_excess_free(struct thread_excess *excess)
{
    free(excess->site_seconds);
    free(excess->lone_names);
}
