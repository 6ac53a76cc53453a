/* How an MPI routine is wrapped. Fortran's bindings call C's MPI_NAME or PMPI_NAME, so taking both
 * sees each call once, in any language. */
#ifndef PA_WAIT_MPI_WRAP_H
#define PA_WAIT_MPI_WRAP_H

#include <mpi.h>

#include "pa-wait/rebind.h"
#include "pa-wait/timing.h"

/* Each routine adds its hooks from a constructor, which runs before the one that rebinds. */
void wrap_add(const char *profiling_name, any_function wrapper);

#define UNPACK(...) __VA_ARGS__

/* `suffix` is empty, or _c for MPI 4's large counts. `before` is a statement. `bytes` is worked
 * out after the call, and only if that succeeded, since a bad datatype would end the job. */
#define WRAP_WITH(name, suffix, before, bytes, parameters, ...)                                    \
    static int timed_##name##suffix parameters                                                     \
    {                                                                                              \
        static const struct wait_site site = {ENGINE_WAIT_MPI, "MPI_" #name};                      \
        UNPACK before;                                                                             \
        pa_timing_begin(&site);                                                                    \
        const int result = PMPI_##name##suffix(__VA_ARGS__);                                       \
        pa_timing_end(result == MPI_SUCCESS ? (bytes) : ENGINE_NO_MESSAGE);                        \
        return result;                                                                             \
    }                                                                                              \
    __attribute__((constructor(101))) static void add_##name##suffix(void)                         \
    {                                                                                              \
        wrap_add("PMPI_" #name #suffix, (any_function)timed_##name##suffix);                       \
    }

#define WRAP_SIZED(name, suffix, bytes, ...) WRAP_WITH(name, suffix, (), bytes, __VA_ARGS__)
#define WRAP_UNSIZED(name, suffix, ...) WRAP_WITH(name, suffix, (), ENGINE_NO_MESSAGE, __VA_ARGS__)
#define WRAP(name, ...) WRAP_UNSIZED(name, , __VA_ARGS__)

/* Applies `family` to (suffix, count's type, displacement's type) for each form that MPI has. */
#if MPI_VERSION >= 4
#define FOR_EACH_COUNT_TYPE(family) family(, int, int) family(_c, MPI_Count, MPI_Aint)
#else
#define FOR_EACH_COUNT_TYPE(family) family(, int, int)
#endif

uint64_t bytes_of(MPI_Count count, MPI_Datatype type);
/* What they send and receive, if all were seen to start. Ask once, just before they complete. */
uint64_t bytes_of_requests(int count, const MPI_Request *requests);

#endif
