#include "pa-collect/os/stopped_thread.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/user.h>

#include "core/util/memory.h"
#include "core/util/text.h"
#include "pa-collect/os/kernel_file.h"

bool stopped_thread_locate(pid_t pid, pid_t tid, struct stopped_thread *thread)
{
    char text[256]; /* ends in "STACK ADDRESS", and starts with -1 outside a system call */
    char *last = kernel_file_read(text, sizeof text, "/proc/%d/task/%d/syscall", pid, tid)
                     ? strrchr(text, ' ')
                     : NULL;
    if (!last)
        return false;
    *last = '\0';
    const char *before = strrchr(text, ' ');
    *thread = (struct stopped_thread){.address = strtoull(last + 1, NULL, 16),
                                      .stack_pointer = before ? strtoull(before, NULL, 16) : 0,
                                      .is_in_call = !starts_with(text, "-1 ")};
    return thread->address != 0;
}

#ifdef __x86_64__

bool stopped_thread_read(pid_t tid, uint64_t register_mask, struct stopped_thread *thread)
{
    struct user_regs_struct r;
    if (ptrace(PTRACE_GETREGS, tid, NULL, &r) != 0)
        return false;
    const uint64_t in_perf_order[] = {r.rax, r.rbx,    r.rcx, r.rdx, r.rsi, r.rdi, r.rbp, r.rsp,
                                      r.rip, r.eflags, r.cs,  r.ss,  r.ds,  r.es,  r.fs,  r.gs,
                                      r.r8,  r.r9,     r.r10, r.r11, r.r12, r.r13, r.r14, r.r15};
    *thread = (struct stopped_thread){.address = r.rip,
                                      .stack_pointer = r.rsp,
                                      .is_in_call = (int64_t)r.orig_rax >= 0,
                                      .has_registers = register_mask != 0};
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
    return stopped_thread_locate(tid, tid, thread);
}

#endif
