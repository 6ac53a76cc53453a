#include "pa-collect/sample/standing.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_NAMED = 3 };

static const char *name_of(struct code_place place)
{
    struct code_function function = {0};
    code_object_function(place.object, place.address, &function);
    return function.name ? function.name : base_name(code_object_path(place.object));
}

void sampling_tell_standing(const struct recorder *recorder, struct text *text)
{
    const struct tally *tally = &recorder->tally;
    struct names functions = {0};
    uint64_t *weights_ns = allocate(tally->used, sizeof *weights_ns);
    uint64_t all_ns = 0;
    for (const struct tally_cell *cell = tally->cells; cell < tally->cells + tally->capacity;
         cell++) {
        if (cell->samples) {
            weights_ns[names_add(&functions, name_of(cell->place))] += cell->weight_ns;
            all_ns += cell->weight_ns;
        }
    }
    text_add(text, "; %" PRIu64 " samples, %" PRIu64 " lost", recorder->taken, recorder->lost);
    for (uint32_t named = 0; named < MOST_NAMED && named < functions.count; named++) {
        uint32_t hottest = 0;
        for (uint32_t i = 1; i < functions.count; i++)
            hottest = weights_ns[i] > weights_ns[hottest] ? i : hottest;
        text_add(text, "%s%s %.0f%%", named ? ", " : "; hottest: ", functions.items[hottest],
                 100 * (double)weights_ns[hottest] / (double)all_ns);
        weights_ns[hottest] = 0;
    }
    free(weights_ns);
    names_free(&functions);
}
