#include "pa-report/analyse/findings/finding_lines.h"

/* Fewer may have fallen there by chance. */
static const double FEWEST_SAMPLES = 10;
/* In a flatter profile, one line is no place to start. */
static const double LEAST_PART = 0.05;
enum { MOST_LINES_TRIED = 200 };

/* Adds to each site the seconds that the rule blames on it. */
static void blame_sites(struct region_figures *figures, const struct finding_rule *rule,
                        const struct hot_spots *spots, double weight, double *seconds)
{
    for (size_t i = 0; spots && i < spots->lists[SPOT_INSTRUCTION].count; i++) {
        const struct spot *instruction = &spots->lists[SPOT_INSTRUCTION].items[i];
        double blamed = 0;
        for (size_t b = 0; b < rule->blame_count; b++)
            blamed += region_figures_blame(figures, rule->blames[b], spots, instruction);
        seconds[instruction->site] += weight * blamed;
    }
}

/* Numbers the lines as they come. Sites with no line stay apart by function. */
static uint32_t number_line(struct number_set *lines, struct number_set *parts,
                            const struct site *site)
{
    const uint32_t file = number_set_add(parts, number_pair(site->object, site->file));
    const uint32_t line =
        number_set_add(parts, number_pair(site->line, site->line ? 0 : site->function));
    return number_set_add(lines, number_pair(file, line));
}

struct spot finding_line_of_most(const struct code_map *code, const struct hot_spots *spots,
                                 const double *seconds)
{
    const struct spot_list *lines = &spots->lists[SPOT_LINE];
    const struct spot_list *instructions = &spots->lists[SPOT_INSTRUCTION];
    struct spot best = {0};
    double most = 0;
    AUTO(number_set_free) struct number_set keys = {0};
    AUTO(number_set_free) struct number_set parts = {0};
    double sums[MOST_LINES_TRIED] = {0};
    for (size_t l = 0; l < lines->count && l < MOST_LINES_TRIED; l++)
        number_line(&keys, &parts, &code->sites[lines->items[l].site]);
    for (size_t i = 0; i < instructions->count; i++) {
        const uint32_t site = instructions->items[i].site;
        const uint32_t l =
            seconds[site] != 0 ? number_line(&keys, &parts, &code->sites[site]) : NO_INDEX;
        most += LEAST_PART * seconds[site];
        if (l < MOST_LINES_TRIED)
            sums[l] += seconds[site];
    }
    for (size_t l = 0; l < lines->count && l < MOST_LINES_TRIED; l++) {
        const struct spot *line = &lines->items[l];
        if (line->seconds <= most)
            break;
        const double blamed = sums[l];
        if (blamed > most && line->samples * blamed / line->seconds >= FEWEST_SAMPLES) {
            most = blamed;
            best = *line;
        }
    }
    return best;
}

struct spot finding_line(struct region_figures *figures, const struct code_map *code,
                         const struct finding_rule *rule, const struct region_part *regions,
                         size_t count, double *zeros)
{
    if (!regions->region->spots || !rule->blame_count)
        return (struct spot){0};
    for (size_t r = 0; r < count; r++)
        blame_sites(figures, rule, regions[r].region->spots, r ? -regions[r].share : 1, zeros);
    const struct spot line = finding_line_of_most(code, regions->region->spots, zeros);
    for (size_t r = 0; r < count; r++) {
        const struct hot_spots *spots = regions[r].region->spots;
        for (size_t i = 0; spots && i < spots->lists[SPOT_INSTRUCTION].count; i++)
            zeros[spots->lists[SPOT_INSTRUCTION].items[i].site] = 0;
    }
    return line;
}
