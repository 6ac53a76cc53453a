#include "pa-collect/code/rust_names.h"

#include <stddef.h>

#ifdef HAVE_LIBIBERTY

#define HAVE_DECL_BASENAME 1 /* or it declares one that clashes with glibc's */
#include "pa-collect/code/libiberty.h"

char *rust_name_readable(const char *name)
{
    return rust_demangle(name, DMGL_NO_OPTS);
}

#else

char *rust_name_readable(const char *name)
{
    (void)name;
    return NULL;
}

#endif
