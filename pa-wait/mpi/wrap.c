#include "pa-wait/mpi/wrap.h"

#include <string.h>

enum { MOST_ROUTINES = 200 };

static struct hook hooks[2 * MOST_ROUTINES + 1];
static size_t hook_count;
static struct loaded library;

void wrap_add(const char *profiling_name, any_function wrapper)
{
    if (hook_count == 2 * MOST_ROUTINES)
        return;
    hooks[hook_count++] = (struct hook){profiling_name, wrapper, NULL};
    hooks[hook_count++] = (struct hook){profiling_name + 1, wrapper, NULL};
}

uint64_t bytes_of(MPI_Count count, MPI_Datatype type)
{
    MPI_Count size = 0;
    if (count > 0 && (type == MPI_DATATYPE_NULL || PMPI_Type_size_x(type, &size) != MPI_SUCCESS))
        return ENGINE_NO_MESSAGE;
    return (uint64_t)count * (uint64_t)size;
}

static bool is_component(const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    return strncmp(name, "mca_", strlen("mca_")) == 0 ||
           strncmp(name, "libmca_", strlen("libmca_")) == 0;
}

/* Another tool's wrapper is left alone, and is seen when it calls PMPI_NAME. */
static enum hook_verdict judge(const struct hook *hook, const struct loaded *caller,
                               const struct loaded *provider)
{
    (void)hook;
    return loaded_same(provider, &library) && !is_component(caller->path) ? HOOK_TAKE : HOOK_LEAVE;
}

static void missed(const struct hook *hook)
{
    (void)hook;
    pa_timing_cannot_time_mpi("MPI waits are not measured: the program has two MPI libraries");
}

static bool take_if_mpi(const struct loaded *object, void *context)
{
    *(struct loaded *)context = *object;
    return loaded_defines(object, "PMPI_Comm_rank");
}

__attribute__((constructor(102))) static void start(void)
{
    static const struct hook_set set = {hooks, judge, missed, false};
    /* A program that takes the function's address may lend it one of its own. */
    if ((loaded_find((uintptr_t)PMPI_Comm_rank, &library) && library.position != 0) ||
        loaded_search(take_if_mpi, &library))
        pa_timing_rebind_mpi(&set);
}
