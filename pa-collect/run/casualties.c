#include "pa-collect/run/casualties.h"

#include <stdlib.h>

#include "core/util/text.h"

enum fate { FATE_FAILED, FATE_MISSING, FATE_STOPPED, FATE_SKIPPED, FATE_FINISHED };
enum { MOST_LIST_BYTES = 120 };

static enum fate fate_of(const struct stored_pass *stored)
{
    if (!stored->exists)
        return FATE_MISSING;
    if (stored->status != PASS_COMPLETE)
        return stored->status == PASS_FAILED ? FATE_FAILED : FATE_STOPPED;
    return stored->was_skipped ? FATE_SKIPPED : FATE_FINISHED;
}

/* Returns how many ranks met this fate. */
static uint32_t list_ranks(const struct job_pass *found, enum fate fate, struct text *list)
{
    uint32_t count = 0;
    bool is_cut = false;
    for (uint32_t rank = 0; rank < found->ranks; rank++) {
        if (fate_of(&found->items[rank]) != fate)
            continue;
        const uint32_t first = rank;
        while (rank + 1 < found->ranks && fate_of(&found->items[rank + 1]) == fate)
            rank++;
        is_cut = list->length > MOST_LIST_BYTES;
        if (!is_cut)
            text_add(list, "%s%u", count ? ", " : "", first);
        if (!is_cut && rank > first)
            text_add(list, "-%u", rank);
        count += rank - first + 1;
    }
    if (is_cut)
        text_add(list, " and others (%u in all)", count);
    return count;
}

char *casualties_describe(const struct job_pass *found)
{
    static const char *const outcomes[] = {[FATE_FAILED] = "failed",
                                           [FATE_MISSING] = "saved nothing",
                                           [FATE_STOPPED] = "had to stop early",
                                           [FATE_SKIPPED] = "got no result"};
    struct text text = {0};
    for (enum fate fate = 0; fate < FATE_FINISHED; fate++) {
        struct text list = {0};
        const uint32_t count = list_ranks(found, fate, &list);
        if (count)
            text_add(&text, "%srank%s %s %s", text.length ? "; " : "", message_plural(count),
                     list.data, outcomes[fate]);
        if (count && fate == FATE_FAILED)
            text_add(&text, " with status %d", casualties_exit_status(found));
        free(list.data);
    }
    return text_take(&text);
}

int casualties_exit_status(const struct job_pass *found)
{
    for (uint32_t rank = 0; rank < found->ranks; rank++)
        if (fate_of(&found->items[rank]) == FATE_FAILED)
            return found->items[rank].exit_status;
    return 0;
}
