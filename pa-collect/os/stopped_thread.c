#include "pa-collect/os/stopped_thread.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/user.h>

#include "core/util/memory.h"
#include "core/util/text.h"
#include "pa-collect/os/kernel_file.h"

#ifdef __x86_64__

bool stopped_thread_read(pid_t tid, uint64_t register_mask, struct stopped_thread *thread)
{
    struct user_regs_struct r;
    if (ptrace(PTRACE_GETREGS, tid, NULL, &r) != 0 || (int64_t)r.orig_rax >= 0)
        return false;
    const uint64_t in_perf_order[] = {r.rax, r.rbx,    r.rcx, r.rdx, r.rsi, r.rdi, r.rbp, r.rsp,
                                      r.rip, r.eflags, r.cs,  r.ss,  r.ds,  r.es,  r.fs,  r.gs,
                                      r.r8,  r.r9,     r.r10, r.r11, r.r12, r.r13, r.r14, r.r15};
    *thread = (struct stopped_thread){.address = r.rip, .has_registers = register_mask != 0};
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(in_perf_order); i++)
        if (register_mask >> i & 1)
            thread->registers[count++] = in_perf_order[i];
    return true;
}

#else

bool stopped_thread_read(pid_t tid, uint64_t register_mask, struct stopped_thread *thread)
{
    (void)register_mask;
    /* This fails unless the thread has left its CPU, and waits until it has. */
    unsigned long message;
    ptrace(PTRACE_GETEVENTMSG, tid, NULL, &message);
    char text[256]; /* "-1 STACK ADDRESS" outside a system call */
    if (!kernel_file_read(text, sizeof text, "/proc/%d/syscall", tid) || !starts_with(text, "-1 "))
        return false;
    *thread = (struct stopped_thread){.address = strtoull(strrchr(text, ' '), NULL, 16)};
    return true;
}

#endif
