#include "pa-report/analyse/findings/code_patterns.h"

#include <math.h>

#include "core/util/number_set.h"

enum match { MATCH_UNTRIED, MATCH_NO, MATCH_YES };

static uint32_t text_looked_at(const struct site *site, enum term_kind kind)
{
    return kind == TERM_FUNCTION ? site->function
           : kind == TERM_OBJECT ? site->object
                                 : site->instruction;
}

/* Samples gather on the slow instructions, so a mix is of all those listed for a line. Code with
 * no lines is taken by function. */
static void average_over_lines(const struct code_map *code, float *weights)
{
    const uint32_t count = code->site_keys.count;
    AUTO(number_set_free) struct number_set keys = {0};
    AUTO(number_set_free) struct number_set parts = {0};
    AUTO_FREE uint32_t *lines = allocate(count, sizeof *lines);
    AUTO_FREE float *sums = allocate(count, sizeof *sums);
    AUTO_FREE float *members = allocate(count, sizeof *members);
    for (uint32_t i = 0; i < count; i++) {
        const struct site *site = &code->sites[i];
        if (isnan(weights[i]))
            continue;
        lines[i] = number_set_add(
            &keys, number_pair(number_set_add(&parts, number_pair(site->object, site->function)),
                               number_set_add(&parts, number_pair(site->file, site->line))));
        sums[lines[i]] += weights[i];
        members[lines[i]]++;
    }
    for (uint32_t i = 0; i < count; i++)
        if (!isnan(weights[i]))
            weights[i] = sums[lines[i]] / members[lines[i]];
}

float *code_pattern_weights(const struct code_map *code, const struct term *term)
{
    float *weights = allocate(code->site_keys.count, sizeof *weights);
    AUTO_FREE uint8_t *matches = allocate(code->texts.count, sizeof *matches);
    for (uint32_t i = 0; i < code->site_keys.count; i++) {
        const uint32_t text = text_looked_at(&code->sites[i], term->kind);
        if (text && matches[text] == MATCH_UNTRIED)
            matches[text] = regexec(term->pattern, code->texts.items[text], 0, NULL, 0) == 0
                                ? MATCH_YES
                                : MATCH_NO;
        weights[i] = text ? (float)(matches[text] == MATCH_YES) : NAN;
    }
    if (term->kind == TERM_MIX)
        average_over_lines(code, weights);
    return weights;
}
