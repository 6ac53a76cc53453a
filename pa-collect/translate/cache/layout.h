/* The memory that the collector shares with a translated process. */
#ifndef PA_COLLECT_TRANSLATE_CACHE_LAYOUT_H
#define PA_COLLECT_TRANSLATE_CACHE_LAYOUT_H

#include <stdatomic.h>
#include <stdint.h>

/* Each piece of the program can be translated in both ways. Both count. */
enum flavour { FLAVOUR_COUNTING, FLAVOUR_LOGGING, FLAVOUR_COUNT };

enum {
    TABLES_ADDRESS = 0x7fd00000, /* below 2 GiB, so that one register can index them */
    TABLES_BYTES = 2 << 20,
    CODE_BYTES = 512 << 20,
    AREA_BYTES = 32 << 20,
    MOST_AREAS = 2048,
    MOST_COUNTERS_IN_AREA = 3 << 20,
    LOOKUP_CHAINS = 1 << 16, /* by the low bits of an address */
    /* The cursor's top byte says that the log is full. One fragment may write past that. */
    LOG_FULL = 1 << 24,
    LOG_BYTES = 4 << 20,
    LOG_EMPTY = LOG_FULL - LOG_BYTES,
    LOG_SLACK_BYTES = 64 << 10,
};

/* Where things lie in the process. A forked child has its parent's, and so learns them. */
struct space_plan {
    uint64_t number;
    uint64_t code_address;
    uint64_t areas_address;
    uint64_t area_count;
};

struct shared_tables {
    struct space_plan plan;
    _Atomic uint64_t lookups[FLAVOUR_COUNT][LOOKUP_CHAINS];
    uint8_t is_reviewed[1 << 16];     /* by the number of a system call */
    uint8_t is_reviewed_open[1 << 8]; /* by the low bits of the flags of openat */
    /* For 1, 2, 4, 8 and 16 lanes: how many of them a mask switches off. */
    uint8_t idle_lanes[5][1 << 16];
};

/* A stop would cut a system call short, so the collector and the thread race for this. */
enum gate { GATE_OPEN, GATE_IN_CALL, GATE_STOP_WANTED };

/* One for each live thread. Inserted code keeps all its data here, and none on the stack. */
struct thread_area {
    uint64_t spills[3];
    uint64_t trap_spills[5];
    uint32_t trap; /* the number of the latest */
    _Atomic uint32_t gate;
    uint32_t cursor;
    _Alignas(64) _Atomic uint64_t counters[MOST_COUNTERS_IN_AREA];
    /* For each block that is run: the complement of its number, then what each access needs. */
    uint64_t log[(LOG_BYTES + LOG_SLACK_BYTES) / sizeof(uint64_t)];
};

_Static_assert(sizeof(struct shared_tables) <= TABLES_BYTES, "the tables fit");
_Static_assert(sizeof(struct thread_area) <= AREA_BYTES, "an area fits");

#endif
