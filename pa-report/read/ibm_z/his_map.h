/* Which module and control section each address of a z/OS system is in. */
#ifndef REPORT_READ_HIS_MAP_H
#define REPORT_READ_HIS_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "core/util/error.h"

struct his_extent {
    uint64_t start;
    uint64_t end;   /* its last byte */
    uint32_t space; /* the address space; 0 for storage that all share */
    char name[9];
};

enum his_extent_kind { EXTENT_MODULE, EXTENT_SECTION, EXTENT_KIND_COUNT };

/* Starts as {0}. */
struct his_map {
    struct his_extent *extents[EXTENT_KIND_COUNT]; /* by space and start */
    size_t counts[EXTENT_KIND_COUNT];
};

bool his_map_recognise(const char *text);
bool his_map_read(struct his_map *map, const char *path, const char *text, struct error *error);
/* In the address space's own storage, else in the shared; NULL if it is in neither. */
const struct his_extent *his_map_find(const struct his_map *map, enum his_extent_kind kind,
                                      uint32_t space, uint64_t address);
void his_map_free(struct his_map *map);

#endif
