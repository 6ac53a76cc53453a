#include "pa-report/analyse/findings/place_verdicts.h"

#include <math.h>
#include <stdlib.h>

#include "pa-report/analyse/findings/finding_words.h"

enum { MOST_NAMED = 4 };
static const double USUAL_SPREAD = 2;
/* Places that have most of the time also slow the rest, by evicting its data. */
static const double RELIEF = 0.15;

static double own_part(const struct code_place *place, const struct region_part *regions,
                       size_t count)
{
    double seconds = place->figures[AT_SECONDS];
    for (size_t r = 1; r < count; r++) {
        const struct code_places *inner = regions[r].region->places;
        for (size_t i = 0; inner && i < inner->count; i++)
            if (inner->items[i].key == place->key)
                seconds -= regions[r].share * inner->items[i].figures[AT_SECONDS];
    }
    return fmax(0, seconds / place->figures[AT_SECONDS]);
}

static double number_of(struct region_figures *figures, const struct formula *formula,
                        const struct judged_region *judged)
{
    return formula ? region_figure(figures, formula, judged).number : NAN;
}

static int by_diagnosis_and_stake(const void *left, const void *right)
{
    const struct place_verdict *a = left;
    const struct place_verdict *b = right;
    if (a->diagnosis != b->diagnosis)
        return COMPARE(a->diagnosis, b->diagnosis);
    if (a->line_stake != b->line_stake)
        return COMPARE(b->line_stake, a->line_stake);
    return a->stake != b->stake ? COMPARE(b->stake, a->stake) : COMPARE(a->place, b->place);
}

static bool are_copies(const struct place_verdict *a, const struct place_verdict *b)
{
    return a == b || (a->diagnosis == b->diagnosis && a->place->line &&
                      a->place->line == b->place->line && a->place->file == b->place->file);
}

static void add_up_lines(struct place_verdict *verdicts, size_t count)
{
    for (struct place_verdict *a = verdicts; a < verdicts + count; a++)
        for (const struct place_verdict *b = verdicts; b < verdicts + count; b++)
            a->line_stake += are_copies(a, b) ? b->stake : 0;
}

struct place_verdict *place_verdicts_find(struct region_figures *figures,
                                          const struct finding_rules *rules,
                                          const struct region_part *regions, size_t region_count,
                                          size_t *count)
{
    struct judged_region judged = *regions->region;
    struct place_verdict *verdicts = NULL;
    *count = 0;
    for (size_t i = 0; i < judged.places->count; i++) {
        judged.place = &judged.places->items[i];
        const double part = own_part(judged.place, regions, region_count);
        const double time = part * number_of(figures, rules->place_time, &judged);
        const struct diagnosis *diagnosis = rules->diagnoses,
                               *end = diagnosis + rules->diagnosis_count;
        while (diagnosis < end && !figure_holds(region_figure(figures, diagnosis->when, &judged)))
            diagnosis++;
        /* What is left by rounding is no time of its own. */
        if (diagnosis == end || !diagnosis->rule || !(time > 0) || part < 0.01)
            continue;
        const double spread = number_of(figures, diagnosis->spread, &judged);
        const struct saving saving =
            saving_by_speedup(time, number_of(figures, diagnosis->speedup, &judged),
                              spread >= 1 ? spread : USUAL_SPREAD);
        const double stake =
            diagnosis->share ? time * number_of(figures, diagnosis->share, &judged) / 100 : time;
        if (stake > 0)
            *APPEND(verdicts, *count) = (struct place_verdict){
                judged.place, diagnosis, fmin(time, stake), saving, time, part < 1, 0};
    }
    if (!verdicts)
        return NULL;
    add_up_lines(verdicts, *count);
    qsort(verdicts, *count, sizeof *verdicts, by_diagnosis_and_stake);
    return verdicts;
}

struct place_verdict place_verdicts_sum(const struct place_verdict *verdicts, size_t count,
                                        double time)
{
    struct place_verdict sum = *verdicts;
    for (size_t i = 1; i < count; i++) {
        sum.stake += verdicts[i].stake;
        sum.bound += verdicts[i].bound;
        sum.saving = saving_add(sum.saving, verdicts[i].saving);
        sum.leaves_out_inner |= verdicts[i].leaves_out_inner;
    }
    const double part = fmin(1, time / sum.bound);
    sum.stake *= part;
    sum.bound *= part;
    sum.bound += RELIEF * fmin(time - sum.bound, fmax(0, 2 * sum.bound - time));
    sum.saving = saving_scaled(sum.saving, part);
    return sum;
}

static bool is_share_of_time(size_t figure)
{
    return figure >= AT_FIGURE_COUNT || (figure >= AT_ON_DIVISIONS && figure <= AT_IN_CALLEES);
}

struct code_place place_verdicts_first_line(const struct place_verdict *verdicts, size_t count)
{
    struct code_place line = *verdicts->place;
    for (size_t i = 1; i < count; i++) {
        if (!are_copies(verdicts, &verdicts[i]))
            continue;
        const double *copy = verdicts[i].place->figures;
        line.figures[AT_SECONDS] += copy[AT_SECONDS];
        line.figures[AT_LONGEST_THREAD] += copy[AT_LONGEST_THREAD];
        const double weight = copy[AT_SECONDS] / line.figures[AT_SECONDS];
        for (size_t f = 0; f < COUNT_OF(line.figures); f++)
            line.figures[f] += is_share_of_time(f) ? weight * (copy[f] - line.figures[f]) : 0;
    }
    return line;
}

const char *place_verdicts_name_others(const struct code_map *code, struct arena *arena,
                                       const struct place_verdict *verdicts, size_t count)
{
    AUTO(names_free) struct names named = {0};
    struct brief_list list = BRIEF_LIST(", ", MOST_NAMED);
    for (size_t i = 0; i < count; i++) {
        const uint32_t known = named.count;
        const char *name = place_brief(code, arena, verdicts[i].place);
        if (names_add(&named, name) == known && i > 0)
            brief_list_add(&list, "%s", name);
    }
    return list.count ? arena_adopt(arena, brief_list_take(&list)) : NULL;
}
