#include "pa-collect/perf/user_reads.h"

#include "pa-collect/os/kernel_file.h"
#include "pa-collect/perf/core_types.h"

enum { ARM_USER_READ = 2 };

bool user_reads_are_safe(void)
{
    return core_types_find().count == 0;
}

/* Only arm64 has the setting. It is asked for each new thread, so the answer is kept. */
uint64_t user_reads_config(void)
{
    static int64_t is_allowed = -1;
    if (is_allowed < 0 && !(kernel_file_number("/proc/sys/kernel/perf_user_access", &is_allowed) &&
                            user_reads_are_safe()))
        is_allowed = 0;
    return is_allowed > 0 ? ARM_USER_READ : 0;
}
