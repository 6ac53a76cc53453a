#include "core/util/memory.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* AddressSanitizer is told of a gap after each of an arena's objects, so it still sees overruns. */
#ifdef __has_feature
#define CLANG_HAS(feature) __has_feature(feature)
#else
#define CLANG_HAS(feature) 0
#endif
#if defined(__SANITIZE_ADDRESS__) || CLANG_HAS(address_sanitizer)
#include <sanitizer/asan_interface.h>
#include <sanitizer/lsan_interface.h>
#define EXPECT_LEAKS(expects) ((expects) ? __lsan_disable() : __lsan_enable())
enum { ARENA_GAP = 8 };
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
#define EXPECT_LEAKS(expects) ((void)(expects))
enum { ARENA_GAP = 0 };
#endif

static const char *program_name = "cyclebook";
static int exhausted_status = EXIT_FAILURE;

void memory_on_exhaustion(const char *program, int exit_status)
{
    program_name = program;
    exhausted_status = exit_status;
}

void memory_expect_leaks(bool expects)
{
    EXPECT_LEAKS(expects);
}

void memory_exhausted(void)
{
    fprintf(stderr, "%s: out of memory\n", program_name);
    exit(exhausted_status);
}

/* More than a new thread's stack, a font, or what a library needs to finish a file. */
static bool has_headroom(void)
{
    enum { HEADROOM = 16 << 20 };
    void *probe = mmap(NULL, HEADROOM, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return probe != MAP_FAILED && munmap(probe, HEADROOM) == 0;
}

void memory_require_headroom(void)
{
    if (!has_headroom())
        memory_exhausted();
}

void memory_explain_crash(void)
{
    static const char message[] = ": out of memory\n";
    if (has_headroom())
        return;
    if (write(STDERR_FILENO, program_name, strlen(program_name)) > 0)
        (void)!write(STDERR_FILENO, message, strlen(message));
    _exit(exhausted_status);
}

void *must_exist(void *block)
{
    if (!block)
        memory_exhausted();
    return block;
}

void *allocate(size_t count, size_t size)
{
    return must_exist(calloc(count ? count : 1, size ? size : 1));
}

void *reallocate(void *old, size_t count, size_t size)
{
    if (size && count > SIZE_MAX / size)
        memory_exhausted();
    const size_t bytes = count * size;
    return must_exist(realloc(old, bytes ? bytes : 1));
}

char *copy_text(const char *text)
{
    return must_exist(strdup(text));
}

char *format_text_list(const char *format, va_list arguments)
{
    char start[256];
    va_list again;
    va_copy(again, arguments);
    const int length = vsnprintf(start, sizeof start, format, arguments);
    char *text = must_exist(length < 0 ? NULL : malloc((size_t)length + 1));
    if ((size_t)length < sizeof start)
        memcpy(text, start, (size_t)length + 1);
    else
        vsnprintf(text, (size_t)length + 1, format, again);
    va_end(again);
    return text;
}

char *format_text(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_text_list(format, arguments);
    va_end(arguments);
    return text;
}

void free_pointer_at(const void *address)
{
    void *pointer;
    memcpy(&pointer, address, sizeof pointer);
    free(pointer);
}

void *make_room(void *items, size_t count, size_t size)
{
    if (needs_room(count))
        items = reallocate(items, count ? 2 * count : 4, size);
    memset((char *)items + count * size, 0, size);
    return items;
}

void *arena_adopt(struct arena *arena, void *block)
{
    *APPEND(arena->blocks, arena->block_count) = block;
    return block;
}

void *arena_allocate(struct arena *arena, size_t count, size_t size)
{
    enum { LARGEST_CUT = 256, LEAST_BLOCK = 1024, ALIGNMENT = _Alignof(max_align_t) };
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > LARGEST_CUT)
        return arena_adopt(arena, allocate(count, size));
    const size_t taken = ((bytes + ARENA_GAP) / ALIGNMENT + 1) * ALIGNMENT;
    if (taken > arena->spare_size) {
        arena->spare_size = LEAST_BLOCK * (arena->block_count < 16 ? arena->block_count + 1 : 16);
        arena->spare = arena_adopt(arena, allocate(arena->spare_size, 1));
        ASAN_POISON_MEMORY_REGION(arena->spare, arena->spare_size);
    }
    char *object = arena->spare;
    arena->spare += taken;
    arena->spare_size -= taken;
    ASAN_UNPOISON_MEMORY_REGION(object, bytes ? bytes : 1);
    return object;
}

char *arena_copy(struct arena *arena, const char *text, size_t length)
{
    return memcpy(arena_allocate(arena, length + 1, 1), text, length);
}

char *arena_format(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_text_list(format, arguments);
    va_end(arguments);
    return arena_adopt(arena, text);
}

void arena_free(struct arena *arena)
{
    for (size_t i = 0; i < arena->block_count; i++)
        free(arena->blocks[i]);
    free(arena->blocks);
    *arena = (struct arena){0};
}
