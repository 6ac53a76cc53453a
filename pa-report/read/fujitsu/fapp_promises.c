#include "pa-report/read/fujitsu/fapp_promises.h"

#include <inttypes.h>
#include <stdlib.h>

struct promise *promises_find(struct promises *promises, uint32_t process, uint32_t region)
{
    uint32_t count = promises->keys.count;
    uint32_t *last = &promises->latest[region == NO_INDEX];
    if (!count || promises->items[*last].process != process ||
        promises->items[*last].region != region)
        *last = number_set_add(&promises->keys, number_pair(process, region));
    if (*last == count)
        *APPEND(promises->items, count) = (struct promise){.process = process, .region = region};
    return &promises->items[*last];
}

static const char *describe(const struct promises *promises, const struct promise *promise,
                            struct arena *arena)
{
    if (promise->region == NO_INDEX)
        return arena_format(arena, "process %" PRIu32, promise->process);
    return arena_format(arena, "process %" PRIu32 " in region '%s'", promise->process,
                        promises->regions.items[promise->region]);
}

bool promises_check(const struct promises *promises, struct run *run, const struct csv_record *last,
                    struct error *error)
{
    const struct promise *wrong = NULL;
    for (uint32_t i = 0; i < promises->keys.count; i++) {
        const struct promise *promise = &promises->items[i];
        if (!promise->found || promise->threads.calls < promise->stated.calls)
            return CSV_FAIL(last, error,
                            "the file ends without all the threads of %s, which line %zu "
                            "announces; it looks cut short or edited, so copy it again",
                            describe(promises, promise, &run->arena), promise->line);
        if (!wrong && promise->stated.counts && !promise->stated.has_blank &&
            !promise->threads.has_blank && promise->stated.counts != promise->threads.counts)
            wrong = promise;
    }
    if (wrong)
        run_note(run, NOTE_WARNING,
                 "%s:%zu: the threads of %s do not add up to this row, so a count was edited, "
                 "rounded or damaged; the threads' counts are used",
                 last->path, wrong->line, describe(promises, wrong, &run->arena));
    return true;
}

void promises_free(struct promises *promises)
{
    names_free(&promises->regions);
    number_set_free(&promises->keys);
    free(promises->items);
}
