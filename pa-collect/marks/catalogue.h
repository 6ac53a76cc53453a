/* The regions of a pass: their names, positions, parents and problems. */
#ifndef PA_COLLECT_MARKS_CATALOGUE_H
#define PA_COLLECT_MARKS_CATALOGUE_H

#include <stdio.h>

#include "core/counts/region_nesting.h"
#include "pa-collect/marks/shared.h"
#include "pa-collect/os/message.h"

struct listed_region {
    char *file; /* or NULL */
    uint32_t line;
    uint32_t problems; /* enum table_problem */
    char *complaint;   /* or NULL */
    bool has_thread_scope;
    bool is_open_in_process; /* at the end, for all of some process's threads */
    bool is_left_open;
    bool is_damaged;
};

struct region_place {
    table_offset offset;
    uint32_t region;
};

/* Starts as {0}. Regions are numbered in the order of their first use. */
struct region_catalogue {
    struct names names;
    struct listed_region *regions;
    struct region_place *places; /* by offset */
    size_t place_count;
    struct region_nesting nesting;
    size_t damaged_records;
};

void region_catalogue_read(struct region_catalogue *catalogue, const struct shared_table *table);
void region_catalogue_free(struct region_catalogue *catalogue);
/* The number of the region whose record is there, or NO_INDEX. */
uint32_t region_catalogue_find(const struct region_catalogue *catalogue, uint64_t offset);

/* The `regions` table. `fatal_signal` is the program's, or 0. */
void region_catalogue_write(const struct region_catalogue *catalogue, int fatal_signal, FILE *file);
void region_catalogue_write_nesting(const struct region_catalogue *catalogue, FILE *file);
void region_catalogue_print_problems(const struct region_catalogue *catalogue, int fatal_signal);

#endif
