#include "pa-collect/translate/fitness.h"

#ifdef HAVE_TRANSLATOR

#include <string.h>
#include <sys/resource.h>

#include "pa-collect/os/kernel_file.h"
#include "pa-collect/os/proc_task.h"
#include "pa-collect/os/remote_memory.h"

/* Our mapping is then under 2% of what the program may have. */
#define LEAST_ADDRESS_SPACE (UINT64_C(4) << 30)
/* Only a sanitizer reserves this much. Its leak checker traces every thread, and would fail. */
#define SANITIZERS_KIB (UINT64_C(4) << 30)

enum { STATUS_BYTES = 16384, GET_RSEQ_CONFIGURATION = 0x420f, RSEQ_SECTION_OFFSET = 8 };

/* A container's filter is ours too, and we have made the same calls under it. An old kernel does
 * not count filters, so there none is trusted. */
static bool has_own_filter(const char *status)
{
    char ours[STATUS_BYTES];
    kernel_file_read(ours, sizeof ours, "/proc/self/status");
    const uint64_t filters = kernel_file_field_number(status, "Seccomp_filters");
    return kernel_file_field_number(status, "Seccomp") != 0 &&
           (filters == 0 || filters != kernel_file_field_number(ours, "Seccomp_filters"));
}

const char *fitness_for_memory(pid_t tid)
{
    char status[STATUS_BYTES];
    struct rlimit limit;
    if (!kernel_file_read(status, sizeof status, "/proc/%d/status", tid) ||
        prlimit(tid, RLIMIT_AS, NULL, &limit) != 0)
        return "the program has become another user's";
    const char *features = kernel_file_field(status, "x86_Thread_features");
    if (features && strncmp(features, "shstk", strlen("shstk")) == 0)
        return "the program has a shadow stack";
    if (has_own_filter(status))
        return "the program filters its own system calls";
    if (limit.rlim_cur < LEAST_ADDRESS_SPACE)
        return "ulimit -v is under 4 GB, and the program may need all of that";
    if (kernel_file_field_number(status, "VmSize") >= SANITIZERS_KIB)
        return "the program is built with a sanitizer";
    if (kernel_file_field_number(status, "VmLck") > kernel_file_field_number(status, "VmSize") / 2)
        return "the program locks its memory, and would lock ours too";
    if (proc_task_inode(tid, "ns/ipc") != proc_task_inode(getpid(), "ns/ipc"))
        return "the program is in another IPC namespace; start pa-collect inside its container";
    return NULL;
}

/* The kernel forgets the latest sequence only once the thread goes on. */
static bool has_restartable_sequence(pid_t tid)
{
    uint64_t configuration[3] = {0};
    uint64_t section = 0;
    if (syscall(SYS_ptrace, GET_RSEQ_CONFIGURATION, tid, sizeof configuration, configuration) > 0 &&
        configuration[0])
        remote_memory_read(
            tid, &(struct remote_span){configuration[0] + RSEQ_SECTION_OFFSET, sizeof section}, 1,
            &section, sizeof section);
    return section != 0;
}

const char *fitness_for_burst(pid_t tid, const struct registers *registers)
{
    if (registers_area(registers))
        return "the program uses the gs register, which counting needs";
    if (registers_are_stepping(registers))
        return "the program steps through its own instructions";
    return has_restartable_sequence(tid) ? "the program uses restartable sequences" : NULL;
}

#endif
