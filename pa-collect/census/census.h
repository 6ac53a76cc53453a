/* The translator's counts, joined with the instructions that they are of. */
#ifndef PA_COLLECT_CENSUS_CENSUS_H
#define PA_COLLECT_CENSUS_CENSUS_H

#include "pa-collect/code/class_memo.h"
#include "pa-collect/translate/cache/blocks.h"
#include "pa-collect/translate/tally.h"

/* An instruction that was translated. */
struct counted_site {
    struct code_object *object;
    uint64_t address;
    uint64_t stretch; /* the start of its function, or of its page if it is in none */
    struct instruction_class kind;
    uint8_t length;
    bool is_waiting;
    bool is_pause;
    uint32_t next; /* the place of the one that follows it, plus one; 0 if that is not known */
    uint64_t executions; /* by all threads */
};

/* Some of a block's sites, by their numbers. */
struct site_list {
    const uint32_t *items;
    size_t count;
};

/* The caller sets the first two fields, and the rest is zero. */
struct census {
    const struct blocks *blocks;
    const struct execution_tally *tally;
    struct counted_site *sites;
    size_t site_count;
    struct index_map site_places;
    struct index_map object_numbers;
    struct class_memo classes;
    uint32_t *members; /* the sites of each block that has been met, one after another */
    size_t member_count;
    struct counted_site latest; /* in the block that was last met */
    uint32_t *first_members;    /* by block, plus one */
};

void census_take(struct census *census);
void census_free(struct census *census);

/* Those that start within the first `length` bytes. It lasts until another block is met. */
struct site_list census_sites(struct census *census, uint32_t block, size_t length);
uint64_t census_stretch(struct code_object *object, uint64_t address);
/* NULL if the instruction never ran. */
const struct counted_site *census_find(const struct census *census,
                                       const struct code_object *object, uint64_t address);

#endif
