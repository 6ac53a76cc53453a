/* Linked into a static pa-collect only, where the linker's --wrap sends these calls here.
 *
 * Such a program must load no shared library: on another machine that would bring in a C library
 * that does not match its own. */
#include <stddef.h>
#include <string.h>

/* NOLINTBEGIN(clang-diagnostic-reserved-identifier): the linker's names */

/* There if the static C++ library was. */
extern char __cxa_demangle[] __attribute__((weak));

void *__wrap_dlopen(const char *name, int flags)
{
    (void)flags;
    return name && strstr(name, "libstdc++") ? __cxa_demangle : NULL;
}

void *__wrap_dlsym(void *library, const char *name)
{
    return strcmp(name, "__cxa_demangle") == 0 ? library : NULL;
}

/* hwloc asks udev for the names of disks, and does without when udev_new() gives nothing. */
void *no_udev(void)
{
    return NULL;
}

/* NOLINTEND(clang-diagnostic-reserved-identifier) */
