#include "pa-collect/os/cut_call.h"

#include <errno.h>
#include <linux/major.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "core/util/memory.h"
#include "core/util/text.h"
#include "pa-collect/os/amount.h"

#ifdef __x86_64__

/* The kernel's own codes for a call that is to start again. */
enum { RESTART_IF_ALLOWED = 512, RESTART_UNLESS_HANDLED = 514 };
enum { CODE_SEGMENT_64 = 0x33, SYSCALL_BYTES = 2, LONGEST_TRANSFER = 0x7ffff000 };

struct cut_call {
    struct user_regs_struct first; /* as the program's own call left them */
    uint64_t moved;
};

struct span {
    uint64_t address;
    uint64_t bytes;
};

bool cut_call_can_be_mended(void)
{
    return true;
}

void cut_call_restart(pid_t tid)
{
    struct user_regs_struct r;
    if (ptrace(PTRACE_GETREGS, tid, NULL, &r) != 0 || (int64_t)r.orig_rax < 0 ||
        (int64_t)r.rax != -EINTR)
        return;
    r.rax = (uint64_t)-RESTART_UNLESS_HANDLED;
    ptrace(PTRACE_SETREGS, tid, NULL, &r);
}

/* Reads an iovec, or the two fields of a msghdr that name its iovecs or its control data. */
static struct span peek_span(pid_t tid, uint64_t address)
{
    struct span span;
    struct span there = {address, sizeof span};
    const struct iovec here = {&span, sizeof span};
    return syscall(SYS_process_vm_readv, tid, &here, 1, &there, 1, 0) == sizeof span
               ? span
               : (struct span){0};
}

/* Linux moves no more than LONGEST_TRANSFER in one call. */
static uint64_t bytes_left(uint64_t asked, uint64_t moved)
{
    return amount_less(amount_min(asked, LONGEST_TRANSFER), moved);
}

static struct span rest_of(struct span whole, uint64_t moved)
{
    return (struct span){whole.address + moved, bytes_left(whole.bytes, moved)};
}

/* What is left of the first buffer that is not done. `vector.bytes` is the number of buffers. */
static struct span rest_of_vector(pid_t tid, struct span vector, uint64_t moved)
{
    for (uint64_t i = 0; i < vector.bytes; i++) {
        const struct span buffer = peek_span(tid, vector.address + i * sizeof buffer);
        if (moved < buffer.bytes)
            return rest_of(buffer, moved);
        moved -= buffer.bytes;
    }
    return (struct span){0};
}

struct descriptor_path {
    char text[64];
};

static struct descriptor_path path_of(pid_t tid, uint64_t descriptor)
{
    struct descriptor_path path;
    snprintf(path.text, sizeof path.text, "/proc/%d/fd/%d", tid, (int)descriptor);
    return path;
}

/* Zeroed if it cannot be had. */
static struct stat status_of(pid_t tid, uint64_t descriptor)
{
    const struct descriptor_path path = path_of(tid, descriptor);
    struct stat status;
    return stat(path.text, &status) == 0 ? status : (struct stat){0};
}

/* Any other read may be short by nature. */
static bool fills_its_buffer(pid_t tid, uint64_t descriptor, uint64_t flags)
{
    const struct descriptor_path path = path_of(tid, descriptor);
    char protocol[32] = "";
    if ((flags & (MSG_WAITALL | MSG_PEEK)) == MSG_WAITALL &&
        getxattr(path.text, "system.sockprotoname", protocol, sizeof protocol - 1) > 0)
        return starts_with(protocol, "TCP") || same_text(protocol, "UNIX-STREAM");
    enum { KERNEL_LOG = 11 };
    const struct stat status = status_of(tid, descriptor);
    return S_ISCHR(status.st_mode) && major(status.st_rdev) == MEM_MAJOR &&
           minor(status.st_rdev) != KERNEL_LOG;
}

static bool aim_at(struct span rest, struct user_regs_struct *r)
{
    r->rsi = rest.address;
    r->rdx = rest.bytes;
    return rest.bytes > 0;
}

/* Makes the call sendto or recvfrom. */
static bool aim_at_message(pid_t tid, uint64_t moved, uint64_t call, struct user_regs_struct *r)
{
    const struct span vector = peek_span(tid, r->rsi + offsetof(struct msghdr, msg_iov));
    r->rax = call;
    r->r10 = r->rdx;
    r->r8 = r->r9 = 0;
    return aim_at(rest_of_vector(tid, vector, moved), r);
}

/* Turns the registers of the first call into those of one that moves more. */
static bool aim_at_rest(pid_t tid, uint64_t moved, struct user_regs_struct *r)
{
    const struct span data = {r->rsi, r->rdx};
    r->rax = r->orig_rax;
    switch (r->orig_rax) {
    case SYS_write:
    case SYS_sendto:
        return aim_at(rest_of(data, moved), r);
    case SYS_writev:
        r->rax = SYS_write;
        return aim_at(rest_of_vector(tid, data, moved), r);
    case SYS_sendmsg:
        return aim_at_message(tid, moved, SYS_sendto, r);
    case SYS_read:
        return aim_at(rest_of(data, moved), r) && fills_its_buffer(tid, r->rdi, 0);
    case SYS_pread64:
        r->r10 += moved;
        return aim_at(rest_of(data, moved), r) && fills_its_buffer(tid, r->rdi, 0);
    case SYS_readv:
        r->rax = SYS_read;
        return aim_at(rest_of_vector(tid, data, moved), r) && fills_its_buffer(tid, r->rdi, 0);
    case SYS_recvfrom:
        return aim_at(rest_of(data, moved), r) && fills_its_buffer(tid, r->rdi, r->r10);
    case SYS_recvmsg: /* control data ends it early by nature, and recvfrom would lose more of it */
        return !peek_span(tid, r->rsi + offsetof(struct msghdr, msg_control)).address &&
               aim_at_message(tid, moved, SYS_recvfrom, r) && fills_its_buffer(tid, r->rdi, r->r10);
    case SYS_getrandom:
        r->rdi += moved;
        r->rsi = bytes_left(r->rsi, moved);
        return r->rsi > 0;
    /* The kernel has advanced the offsets of these two. */
    case SYS_sendfile: /* into a pipe it is short by nature */
        r->r10 = bytes_left(r->r10, moved);
        return r->r10 > 0 && S_ISREG(status_of(tid, r->rsi).st_mode) &&
               !S_ISFIFO(status_of(tid, r->rdi).st_mode);
    case SYS_copy_file_range:
        r->r8 = bytes_left(r->r8, moved);
        return r->r8 > 0;
    default:
        return false;
    }
}

static bool set_up_next(const struct cut_call *call, pid_t tid)
{
    struct user_regs_struct r = call->first;
    if (call->moved >= LONGEST_TRANSFER || !aim_at_rest(tid, call->moved, &r))
        return false;
    r.rip -= SYSCALL_BYTES;
    r.orig_rax = UINT64_MAX;
    return ptrace(PTRACE_SETREGS, tid, NULL, &r) == 0;
}

struct cut_call *cut_call_continue(pid_t tid)
{
    struct cut_call call;
    if (ptrace(PTRACE_GETREGS, tid, NULL, &call.first) != 0 || call.first.cs != CODE_SEGMENT_64 ||
        (int64_t)call.first.rax <= 0)
        return NULL;
    call.moved = call.first.rax;
    if (!set_up_next(&call, tid))
        return NULL;
    struct cut_call *kept = allocate(1, sizeof *kept);
    *kept = call;
    return kept;
}

bool cut_call_advance(struct cut_call *call, pid_t tid)
{
    struct user_regs_struct r;
    if (ptrace(PTRACE_GETREGS, tid, NULL, &r) != 0)
        return false;
    const int64_t result = (int64_t)r.rax;
    if (result > 0)
        call->moved += r.rax;
    return (result > 0 || result == -EINTR || result == -RESTART_IF_ALLOWED) &&
           set_up_next(call, tid);
}

struct cut_call_part *cut_call_list_rest(const struct cut_call *call, pid_t tid, size_t *count)
{
    const uint64_t first = call->first.orig_rax;
    const bool has_parts =
        first == SYS_writev || first == SYS_sendmsg || first == SYS_readv || first == SYS_recvmsg;
    struct cut_call_part *parts = NULL;
    *count = 0;
    for (uint64_t moved = call->moved; moved < LONGEST_TRANSFER && (has_parts || *count == 0);) {
        struct user_regs_struct r = call->first;
        if (!aim_at_rest(tid, moved, &r))
            break;
        *APPEND(parts, *count) =
            (struct cut_call_part){(long)r.rax, {r.rdi, r.rsi, r.rdx, r.r10, r.r8, r.r9}, moved};
        moved += r.rdx;
    }
    return parts;
}

void cut_call_finish(struct cut_call *call, pid_t tid)
{
    call->first.rax = call->moved;
    ptrace(PTRACE_SETREGS, tid, NULL, &call->first);
    free(call);
}

#else

bool cut_call_can_be_mended(void)
{
    return false;
}

void cut_call_restart(pid_t tid)
{
    (void)tid;
}

struct cut_call *cut_call_continue(pid_t tid)
{
    (void)tid;
    return NULL;
}

bool cut_call_advance(struct cut_call *call, pid_t tid)
{
    (void)call;
    (void)tid;
    return false;
}

struct cut_call_part *cut_call_list_rest(const struct cut_call *call, pid_t tid, size_t *count)
{
    (void)call;
    (void)tid;
    *count = 0;
    return NULL;
}

void cut_call_finish(struct cut_call *call, pid_t tid)
{
    (void)call;
    (void)tid;
}

#endif
