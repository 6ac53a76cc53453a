/* Reading another process's memory. */
#ifndef PA_COLLECT_OS_REMOTE_MEMORY_H
#define PA_COLLECT_OS_REMOTE_MEMORY_H

#include <stdint.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

/* An iovec of a 64-bit process. */
struct remote_span {
    uint64_t address;
    uint64_t bytes;
};

/* Returns how many bytes came before the first that cannot be read. */
static inline size_t remote_memory_read(pid_t tid, const struct remote_span *spans, size_t count,
                                        void *into, size_t bytes)
{
    const struct iovec here = {into, bytes};
    const long taken = syscall(SYS_process_vm_readv, tid, &here, 1, spans, count, 0);
    return taken > 0 ? (size_t)taken : 0;
}

#endif
