#include "pa-collect/code/symbol_names.h"

#include <ctype.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/memory.h"
#include "core/util/text.h"
#include "pa-collect/code/rust_names.h"
#include "pa-collect/os/program.h"

typedef char *demangler(const char *name, char *buffer, size_t *size, int *status);

/* The C++ library is loaded only for a C++ program, whose machine has one. */
static demangler *find_demangler(void)
{
    static demangler *found;
    static bool has_looked;
    if (has_looked)
        return found;
    has_looked = true;
    void *library = dlopen("libstdc++.so.6", RTLD_LAZY);
    if (!library)
        library = dlopen("libc++abi.so.1", RTLD_LAZY);
    void *address = library ? dlsym(library, "__cxa_demangle") : NULL;
    memcpy(&found, &address, sizeof found);
    return found;
}

static char *from_cplusplus(const char *name)
{
    int status;
    demangler *demangle = starts_with(name, "_Z") ? find_demangler() : NULL;
    return demangle ? demangle(name, NULL, NULL, &status) : NULL;
}

/* gfortran writes __MODULE_MOD_NAME, with both names in lower case. */
static const char *module_end(const char *name)
{
    return starts_with(name, "__") && islower((unsigned char)name[2]) ? strstr(name, "_MOD_")
                                                                      : NULL;
}

static char *from_fortran(const char *name, bool is_fortran)
{
    const char *end = module_end(name);
    if (end)
        return format_text("%.*s::%s", (int)(end - name - 2), name + 2, end + strlen("_MOD_"));
    if (same_text(name, "MAIN__"))
        return copy_text("main program");
    if (is_fortran && islower((unsigned char)name[0]) && ends_with_any_case(name, "_"))
        return format_text("%.*s", (int)strlen(name) - 1, name);
    return NULL;
}

char *symbol_readable(const char *name, bool is_fortran)
{
    char *of_rust = rust_name_readable(name);
    if (of_rust)
        return of_rust;
    const size_t length = strcspn(name, ".@");
    char *stem = format_text("%.*s", (int)length, name);
    char *readable = from_cplusplus(stem);
    if (!readable)
        readable = from_fortran(stem, is_fortran);
    char *whole = format_text("%s%s", readable ? readable : stem, name + length);
    free(readable);
    free(stem);
    return whole;
}

char *symbol_readable_variable(const char *name)
{
    char *readable = symbol_readable(name, false);
    readable[strcspn(readable, "@")] = '\0';
    char *dot = strrchr(readable, '.');
    if (dot && dot > readable && dot[1] && !dot[1 + strspn(dot + 1, "0123456789")])
        *dot = '\0';
    return readable;
}

bool symbol_is_of_gfortran(const char *name)
{
    return starts_with(name, "_gfortran_") || module_end(name);
}

/* libomp is C++, where the name follows _Z, perhaps L or N, and its length. */
static bool is_of_libomp(const char *name)
{
    if (starts_with(name, "_Z")) {
        name += strspn(name, "_ZLNK");
        name += strspn(name, "0123456789");
    }
    return starts_with_any(name, WORDS("__kmp", "kmp_flag", "kmp_basic_flag"));
}

/* A program may spin on the clock as its work. */
static bool is_mpi_clock(const char *name)
{
    return name &&
           word_index(name, WORDS("MPI_Wtime", "PMPI_Wtime", "mpi_wtime_", "pmpi_wtime_")) >= 0;
}

static bool is_of_mpi(const char *name)
{
    return starts_with_any(name, WORDS("PMPI_", "MPIR_", "MPID_", "MPIDI_", "MPIC_", "ompi_",
                                       "opal_progress", "mca_pml_", "mca_btl_", "mca_coll_")) &&
           !is_mpi_clock(name);
}

bool symbol_is_waiting(const char *name)
{
    if (is_of_libomp(name) || is_of_mpi(name))
        return true;
    /* glibc has each function under several names. */
    if (starts_with(name, "__GI_"))
        name += strlen("__GI_");
    name += strspn(name, "_");
    return same_text(name, "sched_yield") ||
           starts_with_any(
               name, WORDS("gomp_", "GOMP_", "omp_set_lock", "omp_set_nest_lock", "omp_unset_",
                           "pthread_spin_", "pthread_barrier_wait", "pthread_mutex_lock",
                           "pthread_mutex_timedlock", "pthread_mutex_trylock",
                           "pthread_mutex_unlock", "pthread_mutex_cond_lock", "pthread_rwlock_",
                           "pthread_cond_", "pthread_join", "pthread_clockjoin", "pthread_yield",
                           "lll_lock_", "futex_abstimed_wait", "new_sem_wait"));
}

bool symbol_is_of_openmp_library(const char *object_path, const char *name)
{
    /* Python's wheels put a hash after the name, as in libgomp-a34b3233.so.1. */
    const char *const *libraries = WORDS("libgomp.", "libgomp-", "libomp.", "libomp-", "libomp5.",
                                         "libiomp5.", "libiomp5-", "libnvomp.");
    return starts_with_any(program_base_name(object_path), libraries) &&
           !(name && starts_with(name, "omp_get_"));
}

bool symbol_is_of_mpi_library(const char *object_path, const char *name)
{
    /* The MPIs and their parts; their transports; and the library that times them. */
    const char *const *libraries = WORDS(
        "libmpi.", "libmpi-", "libmpi_", "libmpich", "libmpifort", "libmpicxx", "libopen-pal",
        "libopen-rte", "libpmi.", "libpmi2.", "libpmix", "mca_", "libmca_", "libucp.", "libuct.",
        "libuct_", "libucs.", "libucc.", "libhcoll.", "libfabric.", "libpsm2.",
        "libpsm_infinipath.", "libibverbs.", "libmlx5", "libcxi.", "libtofucom.", "libpa-wait");
    return starts_with_any(program_base_name(object_path), libraries) && !is_mpi_clock(name);
}

bool symbol_is_of_openmp(const char *object_path, const char *name)
{
    return symbol_is_of_openmp_library(object_path, name) ||
           (name && (is_of_libomp(name) || starts_with_any(name, WORDS("gomp_", "GOMP_"))));
}

bool symbol_starts_threads(const char *object_path, const char *name)
{
    return starts_with_any(program_base_name(object_path),
                           WORDS("libc.", "libc-", "libpthread", "ld-musl")) ||
           (name && starts_with_any(name + strspn(name, "_"), WORDS("clone", "start_thread")));
}
