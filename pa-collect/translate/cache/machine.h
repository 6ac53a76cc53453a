/* What the translator needs of an instruction set. One folder implements it for each. */
#ifndef PA_COLLECT_TRANSLATE_CACHE_MACHINE_H
#define PA_COLLECT_TRANSLATE_CACHE_MACHINE_H

#include "pa-collect/os/cut_call.h"
#include "pa-collect/translate/cache/code_cache.h"

#if defined(__x86_64__) && defined(HAVE_ZYDIS)
#define HAVE_TRANSLATOR 1
#endif

/* The program's code from some address on. */
struct source {
    uint64_t address;
    const uint8_t *bytes;
    size_t length;
    struct code_object *object;
    uint64_t bias;
    bool may_change;   /* with no system call */
    bool is_unwatched; /* other threads may change it, by calls that we do not see */
    const struct witness *witness;
};

/* Code that a fragment leads to, and that may be worth translating ahead. */
struct successor {
    uint64_t address;
    bool is_return; /* so it is reached by a lookup */
};

enum { MOST_SOURCE_BYTES = 1024, MOST_SUCCESSORS = 16 };

struct successors {
    struct successor items[MOST_SUCCESSORS];
    size_t count;
};

/* Writes what all fragments share. */
void machine_prepare(struct code_cache *cache);
/* Gives the fragment a body, and leads every jump there. `source` starts at its address. */
void machine_translate(struct code_cache *cache, uint32_t fragment, const struct source *source,
                       bool is_looked_up, struct successors *successors);
/* Lets indirect branches find a fragment that has a body. */
void machine_add_entry(struct code_cache *cache, uint32_t fragment);
/* From now on, whatever would reach its body traps. */
void machine_unlink(struct code_cache *cache, uint32_t fragment);

/* A thread that ptrace has stopped. */
struct registers {
    uint64_t words[32];
};

struct system_call {
    long number;
    uint64_t arguments[6];
};

/* False if the thread was killed, or runs another instruction set. */
bool registers_read(pid_t tid, struct registers *registers);
void registers_write(pid_t tid, const struct registers *registers);
uint64_t registers_address(const struct registers *registers);
uint64_t registers_stack(const struct registers *registers);
/* It also forgets any system call that was to start again. */
void registers_jump(struct registers *registers, uint64_t address);
/* 0 takes the area away. */
void registers_set_area(struct registers *registers, uint64_t address);
uint64_t registers_area(const struct registers *registers);
/* Whether the program has asked to trap after each of its instructions. */
bool registers_are_stepping(const struct registers *registers);
/* What libparegion says at a mark. */
uint64_t registers_mark(const struct registers *registers);

/* The call that is about to be made, or else the one that the thread is in or just after. */
struct system_call registers_next_call(const struct registers *registers);
struct system_call registers_last_call(const struct registers *registers);
/* Its number is negative unless the thread is in a system call. */
int64_t registers_result(const struct registers *registers);
/* Moves past the call that is about to be made, so that machine_inject() can use its place. */
void registers_pass_call(struct registers *registers);
/* Skips the call that is about to be made. */
void registers_refuse_call(struct registers *registers, int cause);

/* Whether the thread has sent itself the signal that makes it stop at a trap. */
bool machine_has_trapped(const struct code_cache *cache, const struct registers *registers);
bool machine_is_in_trap_code(const struct code_cache *cache, const struct registers *registers);
/* Makes the registers the program's own, for a thread that is in the cache. Returns where it was.
 */
struct point machine_leave(const struct code_cache *cache, const struct thread_area *area,
                           struct registers *registers);

/* For a thread that has been stepped into a handler: takes that step out of the signal's frame. */
void machine_mend_frame(pid_t tid, const struct registers *registers);

/* Has a thread make a system call of ours, and leaves it as it was. It must not share its memory
 * with a running thread unless it is just after a call of its own. Returns the result, or -errno.
 */
int64_t machine_inject(pid_t tid, const struct system_call *call);
/* The same for any thread that is in no call, with the instruction for one at `place`. */
int64_t machine_inject_at(pid_t tid, uint64_t place, const struct system_call *call);
/* The place of one in the cache. */
uint64_t machine_call_place(const struct code_cache *cache);
/* For a thread that is just after a call of the program's, in its own code: sets it up to make
 * these calls first, from a page that it keeps. If that fails, nothing changes. */
void machine_finish_alone(pid_t tid, uint64_t place, const struct cut_call_part *parts,
                          size_t count, struct registers *registers);
/* Such an instruction among these bytes, or NULL. */
const uint8_t *machine_find_call(const uint8_t *bytes, size_t length);

#endif
