/* Parts of a program with a second allocator, which the loader keeps from some of its code. It
 * exits with 0 if that code has stayed with the C library's. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

extern int second_calls;

#if defined(ALLOCATOR)

int second_calls;
void *__libc_realloc(void *block, size_t bytes);
void __libc_free(void *block);

void *realloc(void *block, size_t bytes)
{
    second_calls++;
    return __libc_realloc(block, bytes);
}

void *malloc(size_t bytes)
{
    second_calls++;
    return __libc_realloc(NULL, bytes);
}

void free(void *block)
{
    __libc_free(block);
}

#elif defined(PLUGIN)

void *allocate(void)
{
    return malloc(8);
}

#else

/* With a plug-in, that is bound deeply. Without, the C library grows a block for itself. */
int main(int count, char **words)
{
    void *(*allocate)(void) = NULL;
    if (count > 1)
        *(void **)&allocate = dlsym(dlopen(words[1], RTLD_LAZY | RTLD_DEEPBIND), "allocate");
    const int before = *(volatile int *)&second_calls;
    void *volatile block = allocate ? allocate() : reallocarray(NULL, 8, 8);
    return !block || *(volatile int *)&second_calls != before;
}

#endif
