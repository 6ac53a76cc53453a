#include "pa-collect/code/listing.h"

#include <stdlib.h>
#include <string.h>

#include "core/util/memory.h"

/* The function that passes the first is still taken. The second is a part of all their samples. */
enum { MOST_INSTRUCTIONS = 20000, SMALLEST_PART = 1000 };

static int hottest_first(const void *left, const void *right)
{
    const struct listed_function *a = left;
    const struct listed_function *b = right;
    if (a->samples != b->samples)
        return COMPARE(b->samples, a->samples);
    const int order = strcmp(code_object_path(a->object), code_object_path(b->object));
    return order ? order : COMPARE(a->instructions->address, b->instructions->address);
}

static void keep_first(struct code_listing *listing, size_t count)
{
    for (; listing->count > count; listing->count--) {
        free(listing->functions[listing->count - 1].instructions);
        free(listing->functions[listing->count - 1].loops);
    }
}

void code_listing_trim(struct code_listing *listing)
{
    if (!listing->count)
        return;
    qsort(listing->functions, listing->count, sizeof *listing->functions, hottest_first);
    uint64_t samples = 0;
    for (size_t i = 0; i < listing->count; i++)
        samples += listing->functions[i].samples;
    size_t kept = 0;
    for (size_t instructions = 0; kept < listing->count && instructions < MOST_INSTRUCTIONS &&
                                  listing->functions[kept].samples >= samples / SMALLEST_PART;)
        instructions += listing->functions[kept++].instruction_count;
    keep_first(listing, kept);
}

void code_listing_free(struct code_listing *listing)
{
    keep_first(listing, 0);
    free(listing->functions);
    listing->functions = NULL;
}
