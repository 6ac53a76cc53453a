#include "pa-report/analyse/compare/region_aliases.h"

#include <string.h>

#include "core/counts/counts.h"
#include "core/util/text.h"

/* Without its ":NUMBER"; NULL if it has none. The caller frees it. */
static char *plain_name(const char *name)
{
    const char *colon = strrchr(name, ':');
    if (!colon || !colon[1] || colon[1 + strspn(colon + 1, "0123456789")])
        return NULL;
    return format_text("%.*s", (int)(colon - name), name);
}

/* Some run has the plain name, and none has both. */
static bool stands_in(const char *plain, const char *numbered, const struct names *const *regions,
                      size_t run_count)
{
    bool is_used = false;
    for (size_t run = 0; run < run_count; run++) {
        const bool has_plain = names_find(regions[run], plain) != NO_INDEX;
        if (has_plain && names_find(regions[run], numbered) != NO_INDEX)
            return false;
        is_used = is_used || has_plain;
    }
    return is_used;
}

/* The plain names that several numbered ones have. */
static struct names find_ambiguous(const struct names *all)
{
    AUTO(names_free) struct names seen = {0};
    struct names ambiguous = {0};
    for (uint32_t i = 0; i < all->count; i++) {
        AUTO_FREE char *plain = plain_name(all->items[i]);
        const uint32_t known = seen.count;
        if (plain && names_add(&seen, plain) < known)
            names_add(&ambiguous, plain);
    }
    return ambiguous;
}

void region_aliases_find(struct region_aliases *aliases, const struct names *const *regions,
                         size_t run_count)
{
    AUTO(names_free) struct names all = {0};
    for (size_t run = 0; run < run_count; run++)
        for (uint32_t i = 0; i < regions[run]->count; i++)
            names_add(&all, regions[run]->items[i]);
    AUTO(names_free) struct names ambiguous = find_ambiguous(&all);
    for (uint32_t i = 0; i < all.count; i++) {
        AUTO_FREE char *plain = plain_name(all.items[i]);
        if (plain && !same_text(plain, WHOLE_PROGRAM) &&
            names_find(&ambiguous, plain) == NO_INDEX &&
            stands_in(plain, all.items[i], regions, run_count)) {
            names_add(&aliases->plain, plain);
            names_add(&aliases->numbered, all.items[i]);
        }
    }
}

void region_aliases_free(struct region_aliases *aliases)
{
    names_free(&aliases->plain);
    names_free(&aliases->numbered);
}

const char *region_shared_name(const struct region_aliases *aliases, const char *name)
{
    const uint32_t pair = names_find(&aliases->numbered, name);
    return pair == NO_INDEX ? name : aliases->plain.items[pair];
}

uint32_t region_find_shared(const struct region_aliases *aliases, const struct names *regions,
                            const char *shared)
{
    const uint32_t pair = names_find(&aliases->plain, shared);
    const uint32_t numbered =
        pair == NO_INDEX ? NO_INDEX : names_find(regions, aliases->numbered.items[pair]);
    return numbered == NO_INDEX ? names_find(regions, shared) : numbered;
}
