/* A process's log of its heap blocks and mappings: docs/profile.md. It lies in the process's own
 * memory, where pa-collect reads it without stopping anything. So a forked child has the right log
 * at once, and an exec starts with an empty one. */
#ifndef PA_WAIT_BLOCK_LOG_H
#define PA_WAIT_BLOCK_LOG_H

#include <stdatomic.h>
#include <stdint.h>

#define NO_BLOCK_LOG_SETTING "PA_COLLECT_NO_ARRAYS"
#define BLOCK_LOG_SYMBOL "pa_timing_blocks"
#define BLOCK_LOG_MAGIC UINT64_C(0x31736b636f6c6270)
#define BLOCK_LIVES UINT64_MAX

/* The first records are for mappings. The whole stays under a huge page. */
enum { LOGGED_MAPPINGS = 64, LOGGED_BLOCKS = 2048, BLOCK_STACK_WORDS = 100 };
/* Smaller blocks are only sampled. */
enum { LARGE_BLOCK_BYTES = 4096 };

/* Addresses are stored inverted, so that no garbage collector or leak checker sees a pointer. */
struct logged_block {
    uint64_t inverted_start;
    uint64_t bytes;
    uint64_t born_ns; /* by CLOCK_MONOTONIC */
    uint64_t died_ns; /* or BLOCK_LIVES */
    uint64_t seal;    /* of those four: a record that is being changed fails it */
    uint32_t weight;  /* how many allocations it stands for */
    uint32_t caller;  /* a digest of the line that called the allocator */
};

/* The top of the stack at the allocation. The collector unwinds it, if the block is of interest. */
struct logged_stack {
    uint64_t address;
    uint64_t stack_pointer;
    uint64_t inverted_frame_pointer;
    uint64_t word_count;
    uint64_t inverted_words[BLOCK_STACK_WORDS];
};

struct block_log_head {
    _Atomic uint64_t magic;   /* 0 unless every release is seen */
    _Atomic uint64_t changes; /* rises after each */
    _Atomic uint64_t turns;   /* records beyond LOGGED_MAPPINGS + this were never used */
    /* When the program allocated so fast that the heap was no longer watched; or 0. */
    _Atomic uint64_t unwatched_ns;
};

struct block_log {
    struct block_log_head head;
    struct logged_block blocks[LOGGED_BLOCKS];
    struct logged_stack stacks[LOGGED_BLOCKS]; /* written while the block's seal is broken */
};

static inline uint64_t block_seal(const struct logged_block *block)
{
    const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
    return (((block->inverted_start * odd + block->bytes) * odd + block->born_ns) * odd +
            block->died_ns) |
           UINT64_C(1) << 63;
}

#endif
