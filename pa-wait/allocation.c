/* Sees memory come and go, for the block log. Most calls only pass a test and jump on. */
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "pa-wait/block_clock.h"
#include "pa-wait/blocks.h"
#include "pa-wait/hooks.h"

#define OUT_OF_LINE __attribute__((noinline, cold))
#define CALLER __builtin_return_address(0)

/* Each takes up to three whole numbers or pointers, and is given three. */
#define WRAP(name, is_plain, ...)                                                                  \
    DECLARE_REAL(name);                                                                            \
    static void *timed_##name(size_t a, size_t b, size_t c);                                       \
    OUT_OF_LINE static void *logged_##name(size_t a, size_t b, size_t c)                           \
    {                                                                                              \
        __VA_ARGS__                                                                                \
    }                                                                                              \
    __attribute__((aligned(64))) static void *timed_##name(size_t a, size_t b, size_t c)           \
    {                                                                                              \
        return (is_plain) ? REAL(name)(a, b, c) : logged_##name(a, b, c);                          \
    }

#define ALLOCATOR(name, bytes)                                                                     \
    WRAP(name, blocks_pass_over(bytes), void *block = REAL(name)(a, b, c);                         \
         if (!blocks_add(block, bytes, CALLER)) step_aside(CALLER); return block;)

#define RELEASER(name)                                                                             \
    WRAP(name, !blocks_may_hold(pointer(a)), blocks_drop(pointer(a)); return REAL(name)(a, b, c);)

static inline void *pointer(uintptr_t address)
{
    return (void *)address; /* NOLINT(performance-no-int-to-ptr) */
}

/* Undoing holds a lock of the loader's, which a child that was forked meanwhile could never take.
 */
static atomic_flag is_undoing_or_forking = ATOMIC_FLAG_INIT;

static void begin_fork(void)
{
    while (atomic_flag_test_and_set(&is_undoing_or_forking))
        sched_yield();
}

static void end_undoing_or_fork(void)
{
    atomic_flag_clear(&is_undoing_or_forking);
}

static void step_aside(const void *caller)
{
    if (atomic_flag_test_and_set(&is_undoing_or_forking))
        return;
    if (rebind_undo(&heap_block_hooks, (uintptr_t)caller))
        blocks_stop_watching_heap();
    end_undoing_or_fork();
}

/* clang-format off */
#define EACH_ALLOCATOR(X) \
    X(malloc, a) X(calloc, a * b) X(aligned_alloc, b) X(memalign, b) X(valloc, a) \
    X(_Znwm, a) X(_Znam, a) X(_ZnwmRKSt9nothrow_t, a) X(_ZnamRKSt9nothrow_t, a) \
    X(_ZnwmSt11align_val_t, a) X(_ZnamSt11align_val_t, a)
#define EACH_RELEASER(X) \
    X(free) X(cfree) X(free_sized) X(free_aligned_sized) X(dallocx) X(sdallocx) X(rallocx) \
    X(_ZdlPv) X(_ZdaPv) X(_ZdlPvm) X(_ZdaPvm) X(_ZdlPvRKSt9nothrow_t) X(_ZdaPvRKSt9nothrow_t) \
    X(_ZdlPvSt11align_val_t) X(_ZdaPvSt11align_val_t) \
    X(_ZdlPvmSt11align_val_t) X(_ZdaPvmSt11align_val_t) \
    X(_ZdlPvSt11align_val_tRKSt9nothrow_t) X(_ZdaPvSt11align_val_tRKSt9nothrow_t)

/* NOLINTBEGIN(clang-diagnostic-reserved-identifier) */
EACH_ALLOCATOR(ALLOCATOR)
EACH_RELEASER(RELEASER)
/* NOLINTEND(clang-diagnostic-reserved-identifier) */
ALLOCATOR(resized, b)
/* clang-format on */

/* If it fails, the old block has lost its name, which is safe. */
static void *timed_realloc(size_t block, size_t bytes, size_t unused)
{
    if (blocks_may_hold(pointer(block)))
        blocks_drop(pointer(block));
    return timed_resized(block, bytes, unused);
}

DECLARE_REAL(posix_memalign);
static int timed_posix_memalign(void **block, size_t alignment, size_t bytes)
{
    if (blocks_pass_over(bytes))
        return REAL(posix_memalign)(block, alignment, bytes);
    const int failure = REAL(posix_memalign)(block, alignment, bytes);
    if (!blocks_add(failure ? NULL : *block, bytes, CALLER))
        step_aside(CALLER);
    return failure;
}

DECLARE_REAL(mmap);
static void *timed_mmap(void *wish, size_t bytes, int protection, int flags, int file, off_t offset)
{
    void *start = REAL(mmap)(wish, bytes, protection, flags, file, offset);
    if (start != MAP_FAILED) {
        blocks_drop_mappings(start, bytes);
        blocks_add_mapping(start, bytes);
    }
    return start;
}

DECLARE_REAL(munmap);
static int timed_munmap(void *start, size_t bytes)
{
    blocks_drop_mappings(start, bytes);
    return REAL(munmap)(start, bytes);
}

DECLARE_REAL(mremap);
static void *timed_mremap(void *old, size_t old_bytes, size_t bytes, int flags, void *wish)
{
    blocks_drop_mappings(old, old_bytes);
    void *start = REAL(mremap)(old, old_bytes, bytes, flags, wish);
    if (start != MAP_FAILED) {
        blocks_drop_mappings(start, bytes);
        blocks_add_mapping(start, bytes);
    }
    return start;
}

static bool has_own_allocator;

static bool is_allocator(const struct loaded *object)
{
    return loaded_defines(object, "malloc") && loaded_defines(object, "free");
}

/* The C++ library's operators call malloc() and free(), and are seen there. A program's calls of
 * its own free() have no slot, so its blocks could not be seen to go. */
static enum hook_verdict judge_heap(const struct hook *hook, const struct loaded *caller,
                                    const struct loaded *provider)
{
    (void)hook;
    (void)caller;
    return !has_own_allocator && is_allocator(provider) ? HOOK_TAKE : HOOK_LEAVE;
}

static void note_missed(const struct hook *hook)
{
    if (strcmp(hook->name, "free") == 0 || strcmp(hook->name, "munmap") == 0)
        blocks_give_up();
}

/* What an allocator maps, it hands out to many. */
static enum hook_verdict judge_mapping(const struct hook *hook, const struct loaded *caller,
                                       const struct loaded *provider)
{
    (void)hook;
    (void)provider;
    return caller->position == 0 || !is_allocator(caller) ? HOOK_TAKE : HOOK_LEAVE;
}

#define ALLOCATOR_HOOK(name, bytes) HOOK(name),
#define RELEASER_HOOK(name) HOOK(name),

/* clang-format off */
static const struct hook heap_hooks[] = {
    EACH_ALLOCATOR(ALLOCATOR_HOOK) EACH_RELEASER(RELEASER_HOOK) HOOK(posix_memalign),
    {"realloc", (any_function)timed_realloc, &real_resized}, {0}};
static const struct hook mapping_hooks[] = {
    HOOK(mmap), {"mmap64", (any_function)timed_mmap, &real_mmap}, HOOK(munmap), HOOK(mremap), {0}};
/* clang-format on */

const struct hook_set heap_block_hooks = {heap_hooks, judge_heap, note_missed, true};
const struct hook_set mapped_block_hooks = {mapping_hooks, judge_mapping, note_missed, true};

/* A memory checker reports allocators' callers, and objects to reading the stack. */
static bool is_memory_checker(const struct loaded *object, void *context)
{
    (void)context;
    if (object->position == 0)
        has_own_allocator = loaded_defines(object, "malloc") || loaded_defines(object, "free");
    return loaded_defines(object, "__sanitizer_get_allocated_size") ||
           strstr(object->path, "/vgpreload_");
}

bool allocation_start(void)
{
    if (getenv(NO_BLOCK_LOG_SETTING) || loaded_search(is_memory_checker, NULL) ||
        !block_clock_start() ||
        pthread_atfork(begin_fork, end_undoing_or_fork, end_undoing_or_fork) != 0)
        return false;
    blocks_start();
    return true;
}
