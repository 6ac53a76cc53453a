#include <errno.h>

#include "pa-wait/hooks.h"

__attribute__((constructor)) static void start(void)
{
    enum { BLOCK_SETS = 2 };
    static const struct hook_set *const sets[] = {&heap_block_hooks,
                                                  &mapped_block_hooks,
                                                  &gomp_hooks,
                                                  &gomp_task_hooks,
                                                  &omp_lock_hooks,
                                                  &pthread_wait_hooks,
                                                  &thread_start_hooks,
                                                  &mpi_start_hooks,
                                                  &sandbox_hooks,
                                                  &group_signal_hooks,
                                                  NULL};
    const int saved_errno = errno;
    rebind_start(allocation_start() ? sets : sets + BLOCK_SETS);
    errno = saved_errno;
}
