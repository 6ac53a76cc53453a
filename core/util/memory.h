/* Allocation for the commands: running out of memory ends the program with a message. */
#ifndef CORE_UTIL_MEMORY_H
#define CORE_UTIL_MEMORY_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#include "core/util/error.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
/* -1, 0 or 1, for qsort(). */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Names the program and its exit status for the out-of-memory message. */
void memory_on_exhaustion(const char *program, int exit_status);

_Noreturn void memory_exhausted(void);
/* Libraries that are refused memory crash, or leave things out and report success. Call this before
 * and after their work: it ends the program if little is left. */
void memory_require_headroom(void);
/* For a signal handler: if little memory is left, ends the program as having run out. */
void memory_explain_crash(void);

/* Around a library's call that is known to leak, for the leak checker. */
void memory_expect_leaks(bool expects);

/* For what a library allocated. */
void *must_exist(void *block) __attribute__((returns_nonnull));

/* Zeroed, and never NULL. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));
void *reallocate(void *old, size_t count, size_t size) __attribute__((returns_nonnull));
char *copy_text(const char *text) __attribute__((returns_nonnull));
char *format_text(const char *format, ...) PRINTF_LIKE(1, 2) __attribute__((returns_nonnull));
char *format_text_list(const char *format, va_list arguments) PRINTF_LIKE(1, 0);

/* Before a local variable: `release` gets its address when it goes out of scope. */
#define AUTO(release) __attribute__((cleanup(release)))
/* Before a local pointer: it is freed then. */
#define AUTO_FREE AUTO(free_pointer_at)
void free_pointer_at(const void *address);

/* A growing array's capacity is the next power of two from 4 on, so it need not be stored. */
static inline bool needs_room(size_t count)
{
    return !count || (count >= 4 && (count & (count - 1)) == 0);
}

/* Makes room for item number `count`, zeroed, in an array that only ever grew this way. */
void *make_room(void *items, size_t count, size_t size) __attribute__((returns_nonnull));

/* Appends a zeroed item to such an array and yields its address. */
#define APPEND(items, count)                                                                       \
    ((items) = make_room((items), (count), sizeof *(items)), &(items)[(count)++])

/* Many small allocations with one owner, freed together. Starts as {0}. */
struct arena {
    void **blocks;
    size_t block_count;
    char *spare; /* the unused end of the block from which small objects are cut */
    size_t spare_size;
};

/* Takes over a block from allocate(), copy_text() and the like, and returns it. */
void *arena_adopt(struct arena *arena, void *block);
/* Zeroed. */
void *arena_allocate(struct arena *arena, size_t count, size_t size)
    __attribute__((returns_nonnull));
char *arena_format(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3)
    __attribute__((returns_nonnull));
char *arena_copy(struct arena *arena, const char *text, size_t length)
    __attribute__((returns_nonnull));
void arena_free(struct arena *arena);

#endif
