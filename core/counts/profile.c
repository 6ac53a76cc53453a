#include "core/counts/profile.h"

#include <math.h>
#include <stdlib.h>

#include "core/util/memory.h"
#include "core/util/text.h"

uint32_t code_map_text(struct code_map *map, const char *text)
{
    if (!map->texts.count)
        names_add(&map->texts, "");
    const uint32_t known = names_find(&map->texts, text);
    if (known != NO_INDEX)
        return known;
    char *printable = printable_copy(text);
    const uint32_t index = names_add(&map->texts, printable);
    free(printable);
    return index;
}

struct key {
    char text[32];
};

/* A letter for each four bits. snprintf() would take a tenth of the time of reading a large job. */
static char *spell(char *at, uint64_t number)
{
    for (; number; number >>= 4)
        *at++ = (char)('a' + (number & 15));
    return at;
}

static struct key make_key(uint32_t text, uint64_t number)
{
    struct key key;
    char *end = spell(key.text, text);
    *end++ = ' ';
    *spell(end, number) = '\0';
    return key;
}

uint32_t code_map_site(struct code_map *map, const char *object, uint64_t address)
{
    const struct site site = {.address = address,
                              .object = code_map_text(map, object),
                              .loop = NO_INDEX,
                              .heads = NO_INDEX,
                              .stride_bytes = NAN};
    uint32_t count = map->site_keys.count;
    const uint32_t index = names_add(&map->site_keys, make_key(site.object, address).text);
    if (index == count)
        *APPEND(map->sites, count) = site;
    return index;
}

void code_map_add_line(struct code_map *map, const char *file, uint32_t line, const char *text)
{
    const struct source_line source = {code_map_text(map, file), line, code_map_text(map, text)};
    uint32_t count = map->line_keys.count;
    if (names_add(&map->line_keys, make_key(source.file, line).text) == count)
        *APPEND(map->lines, count) = source;
}

uint32_t code_map_find_line(const struct code_map *map, uint32_t site)
{
    return names_find(&map->line_keys, make_key(map->sites[site].file, map->sites[site].line).text);
}

void code_map_free(struct code_map *map)
{
    names_free(&map->texts);
    names_free(&map->site_keys);
    names_free(&map->line_keys);
    free(map->sites);
    free(map->lines);
    free(map->loops);
}

void profile_free(struct profile *profile)
{
    free(profile->samples);
    free(profile->executions);
    free(profile->bursts);
    free(profile->waits);
}
