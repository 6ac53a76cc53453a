#include "pa-report/read/ibm_z/his_map.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/memory.h"
#include "core/util/number.h"
#include "core/util/order.h"
#include "pa-report/read/line_cursor.h"

/* Where a line's fields start. */
enum { AREA = 1, SPACE = 2, NAME = 6, START = 14, END = 30, LINE_END = 46 };

bool his_map_recognise(const char *text)
{
    return starts_with(text, "I SYS ") || (starts_with(text, "I ") && strstr(text, "\nI MAP "));
}

static bool read_hex(const char *line, int start, int end, uint64_t *value)
{
    char digits[24];
    snprintf(digits, sizeof digits, "0x%.*s", end - start, line + start);
    return parse_unsigned(digits, value);
}

static bool read_extent(const char *line, size_t length, struct his_extent *extent)
{
    uint64_t space = 0;
    if (length < LINE_END || !read_hex(line, START, END, &extent->start) ||
        !read_hex(line, END, LINE_END, &extent->end) ||
        (line[AREA] == 'X' && !read_hex(line, SPACE, NAME, &space)))
        return false;
    extent->space = (uint32_t)space;
    int name_length = START - NAME;
    while (name_length && line[NAME + name_length - 1] == ' ')
        name_length--;
    snprintf(extent->name, sizeof extent->name, "%.*s", name_length, line + NAME);
    return true;
}

static int by_place(const void *left, const void *right)
{
    const struct his_extent *a = left;
    const struct his_extent *b = right;
    return a->space != b->space ? COMPARE(a->space, b->space) : COMPARE(a->start, b->start);
}

bool his_map_read(struct his_map *map, const char *path, const char *text, struct error *error)
{
    struct line_cursor cursor = {.path = path, .next = text};
    bool sound = true;
    for (const char *line; sound && (line = line_next(&cursor));) {
        const enum his_extent_kind kind = *line == 'M' ? EXTENT_MODULE : EXTENT_SECTION;
        sound =
            (*line != 'M' && *line != 'C') ||
            read_extent(line, cursor.line.length, APPEND(map->extents[kind], map->counts[kind])) ||
            LINE_FAIL(&cursor, error,
                      "this line of the map has no start and end address; copy the file again");
    }
    line_cursor_free(&cursor);
    for (size_t kind = 0; kind < EXTENT_KIND_COUNT; kind++)
        if (map->counts[kind])
            qsort(map->extents[kind], map->counts[kind], sizeof(struct his_extent), by_place);
    return sound;
}

const struct his_extent *his_map_find(const struct his_map *map, enum his_extent_kind kind,
                                      uint32_t space, uint64_t address)
{
    const struct his_extent wanted = {.start = address, .space = space};
    const size_t after =
        LOWER_BOUND(i, map->counts[kind], by_place(&map->extents[kind][i], &wanted) <= 0);
    const struct his_extent *found = after ? &map->extents[kind][after - 1] : NULL;
    if (found && found->space == space && address <= found->end)
        return found;
    return space ? his_map_find(map, kind, 0, address) : NULL;
}

void his_map_free(struct his_map *map)
{
    for (size_t kind = 0; kind < EXTENT_KIND_COUNT; kind++)
        free(map->extents[kind]);
}
