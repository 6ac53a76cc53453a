#include <errno.h>

#include "pa-wait/hooks.h"

__attribute__((constructor)) static void start(void)
{
    static const struct hook_set *const sets[] = {
        &gomp_hooks,         &gomp_task_hooks,    &omp_lock_hooks,
        &pthread_wait_hooks, &thread_start_hooks, &mpi_start_hooks,
        &sandbox_hooks,      &group_signal_hooks, NULL};
    const int saved_errno = errno;
    rebind_start(sets);
    errno = saved_errno;
}
