/* One process's translated code, and what every place in it stands for.
 *
 * Code is only ever added. What goes stale is unlinked and left where it is, so no thread has to be
 * stopped for that. An offset is from the start of the code, and 0 is none. */
#ifndef PA_COLLECT_TRANSLATE_CACHE_CODE_CACHE_H
#define PA_COLLECT_TRANSLATE_CACHE_CODE_CACHE_H

#include "pa-collect/os/index_map.h"
#include "pa-collect/translate/cache/blocks.h"
#include "pa-collect/translate/cache/layout.h"

enum zone_kind { ZONE_HOT, ZONE_COLD, ZONE_LITERALS, ZONE_COUNT };

/* The program's state from one offset on, for a thread that leaves the cache there. It has run
 * `done_bytes` of the block, and all of it `uncounted` times, more than its counters say. */
struct point {
    uint64_t address; /* of the next instruction */
    uint32_t offset;
    uint32_t block;
    uint16_t done_bytes;
    int8_t uncounted;
    uint8_t borrowed; /* which registers are not the program's, in the machine's own terms */
    uint8_t scratch;
};

struct zone {
    uint32_t next;
    uint32_t end;
    struct point *points; /* in order of offset */
    size_t point_count;
};

enum trap_reason {
    TRAP_EXIT,   /* to code that has no translation */
    TRAP_LOOKUP, /* the same, by an indirect branch */
    TRAP_STALE,  /* the bytes of fragment `argument` have changed */
    TRAP_CALL,   /* before a system call, which is at offset `argument` */
    TRAP_MARK,   /* before a mark of `argument` bytes: the open regions are about to change */
    TRAP_LOG_FULL,
    TRAP_UNSUPPORTED, /* `argument` is an enum unsupported */
};

enum unsupported {
    UNSUPPORTED_UNKNOWN,
    UNSUPPORTED_SEGMENT,
    UNSUPPORTED_TRANSFER,
    UNSUPPORTED_STEPPING,
    UNSUPPORTED_SERIALIZING, /* in a burst */
};

/* A place where a thread stops for the collector. */
struct trap {
    struct point point;
    enum trap_reason reason;
    uint32_t argument;
};

/* A jump in the cache to a fragment. */
struct link {
    uint32_t offset;
    uint32_t earlier; /* to the same fragment, or NO_INDEX */
};

/* A word that an object has in memory, and that another in its place would not have. */
struct witness {
    uint64_t address;
    uint64_t value;
};

/* The translation of some blocks that follow one another. It exists once a jump leads to it. */
struct fragment {
    uint64_t address;
    uint32_t length;
    uint32_t body;  /* 0 until it is translated, and once it is stale */
    uint32_t stub;  /* where jumps lead meanwhile */
    uint32_t entry; /* in a lookup chain */
    uint32_t latest_link;
    uint32_t unlearnt_block; /* its first, plus one, until the history knows that it ran */
    enum flavour flavour;
    const struct witness *witness; /* which its entry checks; may be NULL */
};

/* What each step of a counter stands for. */
struct counter_meaning {
    uint32_t block;
    uint16_t offset;
    uint8_t runs; /* of the block; 0 for an idle lane of the instruction at `offset` */
};

struct code_cache {
    struct shared_tables *tables;
    uint8_t *code;
    uint64_t address; /* of the code, in the process */
    uint32_t bytes;
    bool has_tables_by_area; /* just below the only one, and not at TABLES_ADDRESS */
    struct blocks *blocks;
    struct zone zones[ZONE_COUNT];
    uint32_t trap_code; /* the code that stops a thread, and its end */
    uint32_t trap_code_end;
    struct fragment *fragments;
    size_t fragment_count;
    struct index_map fragments_by_address[FLAVOUR_COUNT];
    struct link *links;
    size_t link_count;
    struct trap *traps;
    size_t trap_count;
    struct counter_meaning *counters;
    size_t counter_count;
};

/* Its fields up to `blocks` are set, and the rest zero. */
void code_cache_init(struct code_cache *cache);
void code_cache_free(struct code_cache *cache);
/* For the largest fragment. */
bool code_cache_has_room(const struct code_cache *cache);

/* The fragment's number. It is added if it is new. */
uint32_t code_cache_fragment(struct code_cache *cache, uint64_t address, enum flavour flavour);
bool code_cache_is_translated(const struct code_cache *cache, uint64_t address,
                              enum flavour flavour);
bool code_cache_holds(const struct code_cache *cache, uint64_t address);
/* For an address that it holds, outside the trap code. */
const struct point *code_cache_point(const struct code_cache *cache, uint64_t address);

#endif
