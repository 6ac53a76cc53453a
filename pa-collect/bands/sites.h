/* The sampled addresses, each with its time and, once judged, what that time stands for. */
#ifndef PA_COLLECT_BANDS_SITES_H
#define PA_COLLECT_BANDS_SITES_H

#include "pa-collect/bands/bands.h"

struct band_site {
    struct code_object *object;
    uint64_t address;
    uint64_t samples;
    uint64_t ns;
    uint64_t executions;
    size_t piece; /* of the evidence's code */
    bool is_waiting;
    size_t first_blame;
    size_t blame_count;
};

/* Starts as {0}. */
struct band_sites {
    struct band_site *items;
    size_t count;
    size_t *slots; /* an item's index plus one */
    size_t slot_count;
};

/* Finds or adds one. The pointer holds until the next is added. */
struct band_site *sites_add(struct band_sites *sites, struct code_object *object, uint64_t address);
/* NULL if it is not there. */
struct band_site *sites_find(const struct band_sites *sites, struct code_object *object,
                             uint64_t address);
/* Orders the items by object, then address. */
void sites_sort(struct band_sites *sites);
void sites_free(struct band_sites *sites);

/* The same order, for qsort(). */
int site_order(const struct code_object *a, uint64_t a_address, const struct code_object *b,
               uint64_t b_address);

#endif
