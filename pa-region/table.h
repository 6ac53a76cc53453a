/* The memory that libparegion shares with pa-collect, and the questions that it asks. The library
 * writes totals here as it goes, so they outlast a crash. See docs/regions.md. */
#ifndef PA_REGION_TABLE_H
#define PA_REGION_TABLE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "pa-region/engine.h"

/* In the environment: the name of the collector's socket, in the abstract namespace. */
#define TABLE_SETTING "PA_COLLECT_SOCKET"
#define TABLE_MAGIC UINT64_C(0x6e6f696765726170)
#define TABLE_UNKNOWN UINT64_MAX
/* A nop that tells the collector's translator that the open regions are about to change. */
#define TABLE_MARK_BYTES 0x0f, 0x1f, 0x80, 0x6d, 0x61, 0x72, 0x6b

enum {
    TABLE_VERSION = 2, /* changes when a library of the last one could not work */
    TABLE_ALIGNMENT = 64,
    TABLE_TAIL_BYTES = 1 << 20, /* mapped after the table, and longer than any record */
    TABLE_BUCKETS = 1 << 17,
    TABLE_LONGEST_TEXT = 1024,
    TABLE_MOST_GROUPS = 32,
    TABLE_MOST_PARTS = 4,
    TABLE_NOT_IN_PART = UINT8_MAX,
    TABLE_MOST_VALUES = 320,
    TABLE_SHORT_LOG = 32,
    TABLE_LONG_LOG = 1 << 15,
    TABLE_SIZE_CLASSES = 65, /* class N holds up to 2^(N-1) bytes, and class 0 none */
    TABLE_NO_MESSAGE = TABLE_SIZE_CLASSES,
};

/* Bytes from the table's start; 0 is none. Each process maps the table where it likes. */
typedef uint32_t table_offset;

/* A reading of a thread. Each group of counters adds its running time and then its counts. */
enum table_value {
    VALUE_ELAPSED,
    VALUE_CPU,
    VALUE_MARKER,
    VALUE_TICKS, /* CPU time as the kernel's tick samples it, and the part in user code */
    VALUE_USER_TICKS,
    VALUE_GROUPS,
};

/* What only /proc knows. It is too slow to read at every call. */
enum table_detail { DETAIL_RUN_QUEUE, DETAIL_FAULTS, DETAIL_SWITCHES, DETAIL_COUNT };

enum table_wait_value { WAIT_ELAPSED, WAIT_CPU, WAIT_INSTRUCTIONS, WAIT_CYCLES, WAIT_VALUES };

/* What the collector decides, and nobody changes. */
struct table_settings {
    uint32_t bytes; /* a power of two */
    int32_t level;
    uint64_t start_ns;
    uint32_t value_count;
    uint32_t group_count;
    uint8_t group_sizes[TABLE_MOST_GROUPS];
    /* On a hybrid CPU the one group is the sum of a part for each core type; else there are none.
     */
    uint32_t part_count;
    uint8_t part_sizes[TABLE_MOST_PARTS];
    uint8_t part_places[TABLE_MOST_PARTS][ENGINE_MOST_COUNTERS];
    uint32_t instructions_value; /* places in a reading, or 0 */
    uint32_t cycles_value;
    uint32_t logs_threads; /* for samples and exact counts */
    uint32_t reads_details;
    uint32_t reads_in_user_space; /* where the kernel allows it */
    uint32_t unused;
    uint32_t is_translated;
    table_offset lives; /* or 0, if the collector sees threads start and end by itself */
};

struct table_header {
    uint64_t magic;
    _Atomic uint32_t used;
    _Atomic uint32_t overflowed;
    _Atomic uint32_t has_regions;
    uint32_t unused[4];
    _Atomic table_offset buckets[TABLE_BUCKETS];
};

enum node_kind {
    NODE_TEXT = 1, /* struct table_text; the owner is its length, and the key its hash */
    NODE_REGION,   /* the same */
    NODE_CONTEXT,  /* the regions of context `owner`, and region `key` inside them */
    NODE_OPENING,  /* of a process and a region */
    NODE_ROW,      /* of a thread and a region, or 0 for the whole program */
    NODE_WAIT,     /* of a row and a table_wait_key() */
    NODE_TID,      /* of a process and a thread's id */
    NODE_NESTING,  /* struct table_nesting */
};

/* Starts each record that is found by hashing. */
struct table_node {
    table_offset next;
    uint32_t kind;
    uint64_t owner;
    uint64_t key;
};

enum table_problem {
    PROBLEM_NO_START = 1,
    PROBLEM_SECOND_START = 2,
    PROBLEM_LONG_NAME = 4,
    PROBLEM_TOO_FREQUENT = 8, /* for exact counts */
};

struct table_text {
    struct table_node node;
    _Atomic uint64_t position; /* a region's file, and its line in the upper half */
    _Atomic uint32_t problems;
    _Atomic table_offset complaint;
    uint32_t unused;
    _Atomic uint32_t has_thread_scope;
    char bytes[];
};

/* A region's place among those that are open on a thread, or in a process. */
struct table_frame {
    struct table_node node;
    table_offset outer;
    table_offset inner;
    table_offset context; /* the regions up to this one */
    uint32_t is_open;
};

struct table_log_entry {
    _Atomic uint64_t time_ns;
    _Atomic table_offset context;
};

/* The open regions, and a ring that says which were open when. */
struct table_stack {
    table_offset innermost;
    uint32_t is_paused;
    _Atomic table_offset long_log; /* takes over when the short one is full */
    _Atomic uint64_t logged;
    struct table_log_entry short_log[TABLE_SHORT_LOG];
};

struct table_opening {
    struct table_frame frame;
    uint64_t depth;
    uint64_t calls;
    uint64_t begun_ns;
    uint64_t spent_ns;
    uint64_t detail_ns;
    uint32_t skips_details;
};

struct table_spread {
    uint64_t count;
    uint64_t least_ns;
    uint64_t most_ns;
    double mean_ns;
    double squares; /* of the distances from the mean */
};

struct table_row {
    struct table_frame frame;
    table_offset earlier; /* the thread's row before this one */
    table_offset last_wait;
    table_offset next_waiting;
    uint32_t is_waiting; /* `waited` holds a part of the thread's present wait */
    uint32_t is_held;    /* by the process's opening */
    uint32_t lacks_details;
    uint64_t depth;      /* of begins for this thread alone */
    uint64_t held_depth; /* of this thread's begins for the process */
    uint64_t entries;    /* this thread's own begins */
    uint64_t first_ns;
    uint64_t pauses; /* the thread's, when it opened */
    uint64_t detail_ns;
    uint64_t checksum; /* the inclusive values, added up */
    struct table_spread spread;
    uint64_t waited[WAIT_VALUES];
    uint64_t details_at_start[DETAIL_COUNT];
    uint64_t details[DETAIL_COUNT];
    uint64_t values[]; /* enum row_part, each of value_count */
};

enum row_part { ROW_START, ROW_INCLUSIVE, ROW_EXCLUSIVE, ROW_PARTS };

/* The owner is a row, and the key the region around it on that thread, or 0. */
struct table_nesting {
    struct table_node node;
    uint64_t elapsed_ns;
};

struct table_wait {
    struct table_node node;
    table_offset earlier;
    uint32_t shortest_ns; /* of a call; 0 if that is unknown, or does not fit */
    uint64_t calls;
    uint64_t values[WAIT_VALUES];
};

struct table_tid {
    struct table_node node;
    table_offset thread;
};

enum table_counting {
    COUNTING_NONE,
    COUNTING_LATER, /* ask again once the program has a region */
    COUNTING_ON,
    COUNTING_LOST,
};

struct table_group {
    int32_t descriptor;
    uint64_t id;
};

/* The collector makes it, and fills in what comes before `lock`, and the first reading's time. */
struct table_thread {
    int32_t tid;
    _Atomic uint32_t has_ended;
    uint64_t cpu_at_birth_ns;
    uint64_t details_at_birth[DETAIL_COUNT];

    _Atomic uint32_t lock;
    uint32_t is_admitted;
    _Atomic uint32_t is_in_call; /* of any copy of the engine */
    uint32_t claims;             /* a bit for each copy of the engine that has met it */
    table_offset next_live;
    table_offset last_row;
    table_offset whole_row;
    uint32_t omp_number; /* plus one */
    uint32_t role;
    uint32_t counting;
    uint64_t uncounted_ns; /* CPU time before its counters started */
    uint64_t tick_ns;      /* the coarse clock when its ticks were read */
    uint64_t marker_ns;
    uint64_t pauses;
    uint64_t own_readings;
    char *user_pages; /* its counters' pages, if it reads them in user space */

    table_offset wait_routine; /* 0 unless it waits */
    uint32_t wait_kind;
    table_offset waiting_rows;
    uint64_t wait_mark[WAIT_VALUES]; /* up to where the wait has been given to rows */
    uint64_t clocked_ns;             /* when its CPU time was last read, and what that was */
    uint64_t clocked_cpu_ns;

    struct table_group groups[TABLE_MOST_GROUPS];
    struct table_stack stack;
    uint64_t values[]; /* enum thread_part, each of value_count */
};

/* The last reading, and the totals of the time that was not paused. */
enum thread_part { THREAD_LAST, THREAD_ACTIVE, THREAD_PARTS };

/* One program of one process: an exec starts another. */
struct table_process {
    _Atomic uint32_t lock;
    _Atomic uint32_t copies;
    table_offset first_live;
    uint32_t live_count;
    uint32_t swept_count;
    uint64_t boundary_ns; /* when its open regions last changed */
    _Atomic uint64_t reading_ns;
    _Atomic uint32_t timed_waits; /* a bit for each kind */
    _Atomic table_offset wait_obstacles[ENGINE_WAIT_KINDS];
    struct table_stack stack;
};

/* What a thread has used, as it ends. */
struct table_last_words {
    table_offset earlier;
    int32_t pid;
    int32_t tid;
    int32_t creator_tid;
    uint32_t cpu;
    uint32_t allowed_cpus;
    uint32_t has_slept;
    uint64_t start_ns;
    uint64_t end_ns;
    uint64_t held_ns; /* while it waited to be noticed */
    uint64_t cpu_ns;
    uint64_t run_queue_ns; /* or TABLE_UNKNOWN */
    uint64_t user_ns;
    uint64_t kernel_ns;
    uint64_t faults;
    uint64_t switches;
    char name[16];
};

struct table_lives {
    _Atomic uint32_t greets;         /* a new thread is to wait until it has been noticed */
    _Atomic table_offset last_words; /* the latest that the collector has not taken */
};

/* The answer to the last two says only that the collector has seen the thread, or has read every
 * thread of the process. */
enum table_request_kind {
    REQUEST_PROCESS,
    REQUEST_THREAD,
    REQUEST_NOTICE,
    REQUEST_LAST_LOOK,
    REQUEST_INTRODUCTION
};

/* A datagram, which brings one end of a socket pair for the reply. The first two fields are the
 * same in every version. */
struct table_request {
    uint64_t magic;
    uint32_t version;
    uint32_t kind;
    int32_t pid;
    int32_t tid;
    uint64_t image; /* differs after an exec */
};

/* Brings the table's descriptor for a process, and for a thread each group's or part's leader, or
 * all members if there is only one group. */
struct table_reply {
    table_offset record; /* 0 if the request is refused */
    uint32_t counting;
    uint32_t counters_are_late; /* they started after the thread did */
    struct table_settings settings;
};

/* Takes `bytes` of zeros, or returns 0 when the table is full. */
static inline table_offset table_take(struct table_header *header, uint32_t table_bytes,
                                      size_t bytes)
{
    const uint64_t rounded = (bytes + TABLE_ALIGNMENT - 1) / TABLE_ALIGNMENT * TABLE_ALIGNMENT;
    uint32_t used = atomic_load(&header->used);
    while (used >= sizeof *header && used % TABLE_ALIGNMENT == 0 && used + rounded <= table_bytes)
        if (atomic_compare_exchange_weak(&header->used, &used, used + (uint32_t)rounded))
            return used;
    atomic_store(&header->overflowed, 1);
    return 0;
}

static inline uint64_t table_blend(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

static inline uint64_t table_hash_text(const char *bytes, size_t length)
{
    uint64_t hash = length;
    uint64_t word;
    for (; length >= sizeof word; length -= sizeof word, bytes += sizeof word) {
        memcpy(&word, bytes, sizeof word);
        hash = table_blend(hash, word);
    }
    for (word = 0; length > 0; length--)
        word = word << 8 | (unsigned char)bytes[length - 1];
    return table_blend(hash, word);
}

static inline uint32_t table_bucket_of(const struct table_node *node)
{
    return table_blend(table_blend(node->kind, node->owner), node->key) % TABLE_BUCKETS;
}

/* Picks from a reading what waits are measured in. */
static inline void table_wait_mark(const struct table_settings *settings, const uint64_t *values,
                                   uint64_t mark[WAIT_VALUES])
{
    mark[WAIT_ELAPSED] = values[VALUE_ELAPSED];
    mark[WAIT_CPU] = values[VALUE_CPU];
    mark[WAIT_INSTRUCTIONS] =
        settings->instructions_value ? values[settings->instructions_value] : 0;
    mark[WAIT_CYCLES] = settings->cycles_value ? values[settings->cycles_value] : 0;
}

static inline uint64_t table_wait_key(table_offset routine, uint32_t kind, uint32_t size_class)
{
    return (uint64_t)routine << 32 | kind << 16 | size_class;
}

static inline void table_spread_add(struct table_spread *spread, uint64_t duration_ns)
{
    if (spread->count++ == 0 || duration_ns < spread->least_ns)
        spread->least_ns = duration_ns;
    if (duration_ns > spread->most_ns)
        spread->most_ns = duration_ns;
    const double distance = (double)duration_ns - spread->mean_ns;
    spread->mean_ns += distance / (double)spread->count;
    spread->squares += distance * ((double)duration_ns - spread->mean_ns);
}

#endif
