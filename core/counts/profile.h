/* Where samples fell, how often instructions ran and which calls waited, with the code they name.
 */
#ifndef CORE_COUNTS_PROFILE_H
#define CORE_COUNTS_PROFILE_H

#include <stdbool.h>

#include "core/counts/basis.h"
#include "core/counts/code_facts.h"
#include "core/util/number_set.h"
#include "core/util/text.h"

/* One instruction. Its texts are numbers in code_map.texts, where 0 is the empty text. */
struct site {
    uint64_t address; /* at link time */
    uint32_t object;
    uint32_t function;
    uint32_t inlined;
    uint32_t file;
    uint32_t line; /* 0 if unknown */
    uint32_t instruction;
    uint32_t loop; /* the innermost that holds it, in code_map.loops; else NO_INDEX */
    /* What one execution does. A function's sites have this only if all of them are listed. */
    bool is_classified;
    uint16_t fp_ops;
    uint16_t vector_bits; /* 0 unless it is a SIMD instruction */
    uint16_t load_bytes;
    uint16_t store_bytes;
    bool always_runs;   /* in each iteration of its loop */
    float stride_bytes; /* as its registers show it; else NAN */
    uint32_t heads;     /* the loop whose header it is, or NO_INDEX */
    enum instruction_kind kind;
    struct access_facts access;
};

enum { MOST_LOOP_ENTRIES = 4, DEEPEST_LOOP = 250 };

/* A figure that is unknown is 0. */
struct code_loop {
    uint32_t header; /* a site */
    uint32_t parent; /* an earlier loop, or NO_INDEX */
    uint32_t depth;
    uint32_t function;
    uint32_t file;
    uint32_t line;
    uint32_t remark;                     /* a text: why the compiler did not vectorise it */
    uint32_t entries[MOST_LOOP_ENTRIES]; /* sites that together run once each time it is reached */
    uint32_t entry_count;
    float throughput_cycles;
    float latency_cycles;
    float footprint_bytes;
    double native_cycles_sum; /* over the ranks that could tell */
    uint32_t native_count;
    struct loop_facts facts;
};

static inline double code_loop_native_cycles(const struct code_loop *loop)
{
    return loop->native_count ? loop->native_cycles_sum / loop->native_count : 0;
}

struct source_line {
    uint32_t file;
    uint32_t line;
    uint32_t text;
};

/* A function in a call stack, at one of its lines. Its texts are as a site's. */
struct call_frame {
    uint64_t address; /* where the function starts, or the one that it is inlined in; or 0 */
    uint32_t object;
    uint32_t function;
    uint32_t file;
    uint32_t line;
    bool is_inlined;
    bool is_own; /* of the user's code, and of no library or system header */
};

enum array_kind {
    ARRAY_GLOBAL,
    ARRAY_HEAP,
    ARRAY_NODES, /* small heap blocks, of which some were sampled */
    ARRAY_MAPPED,
    ARRAY_STACK,
    ARRAY_KIND_COUNT
};
extern const char *const array_kind_names[];

/* A variable, or the blocks that one line allocates. Its texts are as a site's. */
struct data_array {
    enum array_kind kind;
    uint32_t name;
    uint32_t function; /* these three say where it is allocated or declared */
    uint32_t file;
    uint32_t line;
    uint64_t bytes; /* the most that one process held at once; 0 if unknown */
    uint64_t blocks;
    uint64_t touched_bytes; /* of the cache lines that are used; 0 if unknown */
};

/* The caller of a path whose outer frames are missing. That of a whole one is NO_INDEX. */
#define PATH_CUT (NO_INDEX - 1)

struct sample_context {
    uint64_t time_ns; /* when its bucket starts */
    uint32_t region;  /* these two in the sample's recording */
    uint32_t thread;
    uint32_t cpu;
    uint32_t band; /* a metric's name, in code_map.texts */
};

/* Shared by all of a run's ranks. Starts as {0}. */
struct code_map {
    struct names texts;
    struct number_set segments;  /* an object, and the upper half of an address */
    struct number_set site_keys; /* a segment, and the lower half */
    struct site *sites;
    struct number_set line_keys;
    struct source_line *lines;
    struct code_loop *loops;
    size_t loop_count;
    struct number_set context_keys;
    struct sample_context *contexts;
    struct names frame_keys;
    struct call_frame *frames;
    struct number_set paths; /* of calls: each is its caller's path and a frame */
    struct names array_keys;
    struct data_array *arrays;
    bool is_source_withheld; /* the user had the lines left out */
};

/* A large job has millions, so what many of them share is kept once. */
struct sample {
    double count;
    double seconds; /* of CPU time that it stands for */
    uint32_t site;
    uint32_t context; /* in code_map.contexts */
};

/* Also a place in a profile's executions, where {0} is the start. */
struct executed_count {
    uint64_t count;
    uint32_t site;
    size_t end; /* of its bytes */
};

/* What bursts tell of one instruction in one region. NAN is unknown. */
struct burst_count {
    double executions;
    float error; /* half their range, as a part of them */
    float l1d_misses;
    float l2_misses;
    float memory_bytes;
    float stride_bytes;
    uint32_t region; /* in the recording */
    uint32_t site;
};

/* The samples whose registers showed one instruction to touch one array. NAN is unknown. */
struct access_count {
    float samples;
    float false_sharing; /* these two are parts of them */
    float true_sharing;
    float span_bytes;
    uint32_t region; /* in the recording */
    uint32_t site;
    uint32_t array; /* NO_INDEX for data with no name */
};

struct timed_wait {
    uint64_t bytes; /* its size class's upper bound; UINT64_MAX if it has no message */
    uint64_t calls;
    uint64_t nanoseconds;
    uint64_t shortest_ns; /* of a call; 0 if it is unknown */
    uint32_t region;      /* these two in the recording */
    uint32_t thread;
    uint32_t routine; /* in code_map.texts */
    enum wait_kind kind;
};

/* What a thread was doing when its stack was taken. */
enum stack_kind {
    STACK_RUNNING,
    STACK_SYSTEM_CALL,
    STACK_PAGE_FAULT,
    STACK_BLOCKED, /* asleep until another thread acts */
    STACK_ASLEEP,
    STACK_KIND_COUNT
};
extern const char *const stack_kind_names[];

struct stack_count {
    double amount; /* seconds or page faults; 0 where samples only show the place */
    float samples;
    uint32_t region; /* these two in the recording */
    uint32_t thread;
    uint32_t path;
    uint32_t band; /* as a sample's */
    enum stack_kind kind;
};

/* One rank's. Starts as {0}. */
struct profile {
    struct sample *samples;
    size_t sample_count;
    uint64_t bucket_ns;
    struct text executions; /* packed, since each rank has one for each instruction that ran */
    struct executed_count last_execution;
    size_t execution_count;
    struct burst_count *bursts;
    size_t burst_count;
    struct access_count *accesses;
    size_t access_count;
    struct timed_wait *waits;
    size_t wait_count;
    struct stack_count *stacks;
    size_t stack_count;
    bool is_whole; /* it covers all of the program's usual work */
};

uint32_t code_map_text(struct code_map *map, const char *text);
/* Finds the site, or adds one that has no description yet. */
uint32_t code_map_site(struct code_map *map, const char *object, uint64_t address);
void code_map_add_line(struct code_map *map, const char *file, uint32_t line, const char *text);
/* Where the site's source line is in `lines`, or NO_INDEX. */
uint32_t code_map_find_line(const struct code_map *map, uint32_t site);
/* These find it, or add it. */
uint32_t code_map_context(struct code_map *map, struct sample_context context);
uint32_t code_map_frame(struct code_map *map, const struct call_frame *frame);
/* Finds the array and keeps the greater size, or adds it. */
uint32_t code_map_array(struct code_map *map, const struct data_array *array);
/* Whether it says what its instructions do: older run folders and other tools do not. */
bool code_map_has_kinds(const struct code_map *map);
void code_map_free(struct code_map *map);

void profile_add_execution(struct profile *profile, uint32_t site, uint64_t count);
/* Moves on to the next. False after the last. */
bool profile_next_execution(const struct profile *profile, struct executed_count *execution);
void profile_free(struct profile *profile);

static inline uint32_t path_caller(const struct code_map *map, uint32_t path)
{
    return (uint32_t)(map->paths.keys[path] >> 32);
}

static inline const struct call_frame *path_frame(const struct code_map *map, uint32_t path)
{
    return &map->frames[(uint32_t)map->paths.keys[path]];
}

#endif
