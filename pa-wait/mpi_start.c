/* MPI_Init has the same signature in every MPI. Only when it is called do we load the part that
 * was built for that MPI, which is named after the library's soname: see build-mpi-part. */
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "pa-wait/hooks.h"
#include "pa-wait/timing.h"

enum { REASON_SIZE = 400 };

static const struct wait_site init_site = {ENGINE_WAIT_MPI, "MPI_Init"};
static const struct wait_site init_thread_site = {ENGINE_WAIT_MPI, "MPI_Init_thread"};

static bool find_part(const struct loaded *mpi, char *path, size_t size)
{
    struct loaded self;
    const char *slash = loaded_find((uintptr_t)find_part, &self) ? strrchr(self.path, '/') : NULL;
    if (!slash)
        return false;
    /* Open MPI and MPICH have each had a libmpi.so.12. */
    const char *family = loaded_defines(mpi, "ompi_mpi_comm_world") ? "ompi" : "mpi";
    const int length = snprintf(path, size, "%.*s/libpa-wait-%s-%s", (int)(slash - self.path),
                                self.path, family, loaded_soname(mpi));
    return length > 0 && (size_t)length < size && access(path, R_OK) == 0;
}

/* Leaves `reason` empty if MPI's calls are now timed. */
static void load_part(any_function init, char *reason)
{
    struct loaded mpi;
    char path[PATH_MAX];
    if (!loaded_find((uintptr_t)init, &mpi) || !*loaded_soname(&mpi))
        snprintf(reason, REASON_SIZE, "MPI waits are not measured: MPI is linked statically");
    else if (!find_part(&mpi, path, sizeof path))
        snprintf(reason, REASON_SIZE,
                 "MPI waits are not measured: Cyclebook was not built for %.150s; install that "
                 "MPI's development package, then run `make MPICC=/path/to/its/mpicc` in "
                 "Cyclebook's source folder, and install again",
                 mpi.path);
    else if (!dlopen(path, RTLD_NOW | RTLD_LOCAL))
        snprintf(reason, REASON_SIZE,
                 "MPI waits are not measured: %.250s; build Cyclebook again with `make "
                 "MPICC=/path/to/mpicc` for this MPI",
                 dlerror());
}

/* Started without a launcher, Open MPI forks a daemon. */
static void label_child(void)
{
    const struct wait_site *site = timing_current();
    if (site == &init_site || site == &init_thread_site)
        pa_engine_set_role(ENGINE_ROLE_HELPER);
}

static void begin_init(any_function init, const struct wait_site *site)
{
    const int saved_errno = errno;
    char reason[REASON_SIZE] = "";
    if (pa_engine_active()) {
        load_part(init, reason);
        pthread_atfork(NULL, NULL, label_child);
    }
    if (*reason)
        pa_engine_cannot_time(ENGINE_WAIT_MPI, reason);
    errno = saved_errno;
    pa_timing_begin(site);
}

#define TIMED_INIT(name, site, parameters, ...)                                                    \
    DECLARE_REAL(name);                                                                            \
    static int timed_##name parameters                                                             \
    {                                                                                              \
        begin_init(real_##name, site);                                                             \
        const int result = REAL(name)(__VA_ARGS__);                                                \
        pa_timing_end(ENGINE_NO_MESSAGE);                                                          \
        return result;                                                                             \
    }

TIMED_INIT(MPI_Init, &init_site, (int *count, char ***words), count, words)
TIMED_INIT(PMPI_Init, &init_site, (int *count, char ***words), count, words)
TIMED_INIT(MPI_Init_thread, &init_thread_site, (int *count, char ***words, int level, int *given),
           count, words, level, given)
TIMED_INIT(PMPI_Init_thread, &init_thread_site, (int *count, char ***words, int level, int *given),
           count, words, level, given)

/* Another tool's MPI_Init is left alone, and is seen when it calls PMPI_Init. */
static enum hook_verdict judge(const struct hook *hook, const struct loaded *caller,
                               const struct loaded *provider)
{
    (void)hook;
    (void)caller;
    return loaded_defines(provider, "PMPI_Comm_rank") ? HOOK_TAKE : HOOK_LEAVE;
}

static const struct hook hooks[] = {
    HOOK(MPI_Init), HOOK(PMPI_Init), HOOK(MPI_Init_thread), HOOK(PMPI_Init_thread), {0},
};

const struct hook_set mpi_start_hooks = {hooks, judge, NULL, false};
