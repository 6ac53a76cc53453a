#include "pa-collect/translate/calls.h"

#ifdef HAVE_TRANSLATOR

#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "core/util/memory.h"
#include "core/util/text.h"
#include "pa-collect/os/program.h"

/* Older headers lack these. */
enum { CALL_CLONE3 = 435, CALL_RSEQ = 334, CALL_OPENAT2 = 437, SET_SYSCALL_DISPATCH = 59 };
enum { SET_GS = 0x1001, GET_GS = 0x1004, ENABLE_SHADOW_STACK = 0x5001 };

static const long reviewed[] = {
    SYS_mmap,      SYS_munmap,     SYS_mprotect, SYS_pkey_mprotect, SYS_mremap,   SYS_clone,
    CALL_CLONE3,   SYS_fork,       SYS_vfork,    SYS_execve,        SYS_execveat, SYS_rt_sigreturn,
    CALL_RSEQ,     SYS_arch_prctl, SYS_prctl,    SYS_seccomp,       SYS_ptrace,   SYS_setrlimit,
    SYS_prlimit64, SYS_open,       CALL_OPENAT2};

void calls_list_reviewed(struct shared_tables *tables)
{
    for (size_t i = 0; i < COUNT_OF(reviewed); i++)
        tables->is_reviewed[reviewed[i]] = true;
    for (size_t flags = 0; flags < sizeof tables->is_reviewed_open; flags++)
        tables->is_reviewed_open[flags] = (flags & O_ACCMODE) != O_RDONLY;
}

static struct address_range pages(uint64_t start, uint64_t length)
{
    return (struct address_range){start,
                                  start + (length + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES};
}

static enum verdict give_up(struct error *error, const char *cause)
{
    error_set(error, "%s", cause);
    return VERDICT_GIVE_UP;
}

static enum verdict review_change(const struct space *space, struct address_range range,
                                  bool makes_code, struct error *error)
{
    if (space_has_ours_in(space, range))
        return give_up(error, "the program maps memory where its translation lies");
    return makes_code || space_has_code_in(space, range) ? VERDICT_WATCH : VERDICT_PASS;
}

static enum verdict review_mapping(const struct space *space, const struct system_call *call,
                                   struct error *error)
{
    const uint64_t *given = call->arguments;
    const struct address_range range = pages(given[0], given[1]);
    switch (call->number) {
    case SYS_mmap:
        return review_change(space,
                             given[3] & (MAP_FIXED | MAP_FIXED_NOREPLACE) ? range : pages(0, 0),
                             given[2] & PROT_EXEC, error);
    case SYS_munmap:
        return review_change(space, range, false, error);
    case SYS_mremap:
        if (given[3] & MREMAP_FIXED && space_has_ours_in(space, pages(given[4], given[2])))
            return review_change(space, pages(given[4], given[2]), false, error);
        return review_change(space, range, given[3] & MREMAP_FIXED, error);
    default:
        return review_change(space, range, given[2] & PROT_EXEC, error);
    }
}

static uint64_t clone_flags(pid_t tid, const struct system_call *call)
{
    uint64_t flags = 0;
    if (call->number == CALL_CLONE3)
        syscall(SYS_ptrace, PTRACE_PEEKDATA, tid, call->arguments[0], &flags);
    if (call->number == SYS_vfork)
        return CLONE_VM;
    return call->number == SYS_clone ? call->arguments[0] : flags;
}

bool calls_share_memory(pid_t tid, const struct system_call *call)
{
    return clone_flags(tid, call) & CLONE_VM;
}

static bool is_creation(const struct system_call *call)
{
    return call->number == SYS_fork || call->number == SYS_vfork || call->number == SYS_clone ||
           call->number == CALL_CLONE3;
}

bool calls_fork(pid_t tid, const struct system_call *call)
{
    return is_creation(call) && !calls_share_memory(tid, call);
}

static bool is_mapping(const struct system_call *call)
{
    return call->number == SYS_mmap || call->number == SYS_munmap || call->number == SYS_mprotect ||
           call->number == SYS_pkey_mprotect || call->number == SYS_mremap;
}

/* The resource and the new limit, if it is one of the calls that set limits; else NULL. */
static const uint64_t *limit_arguments(const struct system_call *call)
{
    if (call->number != SYS_setrlimit && call->number != SYS_prlimit64)
        return NULL;
    return call->arguments + (call->number == SYS_prlimit64);
}

bool calls_need_own_space(const struct space *space, pid_t tid, const struct system_call *call)
{
    struct error unused;
    if (is_mapping(call))
        return review_mapping(space, call, &unused) == VERDICT_WATCH;
    const uint64_t *limit = limit_arguments(call);
    return limit ? (int)limit[0] == RLIMIT_AS && limit[1]
                 : is_creation(call) && calls_share_memory(tid, call);
}

/* A path by which we reach the file that the call names, or NULL. The caller frees it. */
static char *find_file(const struct space *space, pid_t tid, const struct system_call *call,
                       bool is_at)
{
    const int folder = is_at ? (int)call->arguments[0] : AT_FDCWD;
    char name[PATH_MAX] = "";
    if (pread(space->memory, name, sizeof name - 1, (off_t)call->arguments[is_at]) <= 0)
        return NULL;
    if (name[0] == '/')
        return format_text("/proc/%d/root%s", tid, name);
    return folder == AT_FDCWD
               ? format_text("/proc/%d/cwd/%s", tid, name)
               : format_text("/proc/%d/fd/%d%s%s", tid, folder, *name ? "/" : "", name);
}

/* A traced process would run it without its privileges. */
static bool runs_setuid(const struct space *space, pid_t tid, const struct system_call *call)
{
    char *path = find_file(space, tid, call, call->number == SYS_execveat);
    const bool changes_user = path && program_changes_user(path);
    free(path);
    return changes_user;
}

static bool opens_memory_to_write(const struct space *space, pid_t tid,
                                  const struct system_call *call)
{
    const bool is_at = call->number != SYS_open;
    uint64_t flags = call->arguments[1 + is_at];
    if (call->number == CALL_OPENAT2 &&
        pread(space->memory, &flags, sizeof flags, (off_t)flags) != sizeof flags)
        return false;
    char *path = (flags & O_ACCMODE) == O_RDONLY ? NULL : find_file(space, tid, call, is_at);
    bool is_memory = path && same_text(program_base_name(path), "mem");
    if (is_memory) { /* its folder may be one of `self`, which is another for us */
        char *self = strstr(path, "self/");
        *(self ? self + strlen("self") : strrchr(path, '/')) = '\0';
        struct statfs system;
        is_memory = statfs(path, &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
    }
    free(path);
    return is_memory;
}

static bool filters_calls(const struct system_call *call)
{
    const uint64_t *given = call->arguments;
    if (call->number == SYS_prctl)
        return given[0] == PR_SET_SECCOMP || given[0] == SET_SYSCALL_DISPATCH;
    return (given[0] == SECCOMP_SET_MODE_STRICT && given[1] == 0) ||
           (given[0] == SECCOMP_SET_MODE_FILTER && given[2] != 0);
}

/* Our mappings count against the limit on the address space. */
static enum verdict review_limit(struct space *space, pid_t tid, const uint64_t *given,
                                 struct error *error)
{
    uint64_t limit;
    if ((int)given[0] != RLIMIT_AS ||
        pread(space->memory, &limit, sizeof limit, (off_t)given[1]) != sizeof limit)
        return VERDICT_PASS;
    return space_fit_limit(space, tid, limit, error) ? VERDICT_PASS : VERDICT_GIVE_UP;
}

enum verdict calls_review(struct space *space, pid_t tid, const struct system_call *call,
                          struct error *error)
{
    const uint64_t first = call->arguments[0];
    if (is_mapping(call))
        return review_mapping(space, call, error);
    if (limit_arguments(call))
        return review_limit(space, tid, limit_arguments(call), error);
    switch (call->number) {
    case SYS_clone:
    case CALL_CLONE3:
        return clone_flags(tid, call) & CLONE_UNTRACED
                   ? give_up(error, "the program starts a thread that cannot be traced, as "
                                    "LeakSanitizer does; set ASAN_OPTIONS=detect_leaks=0")
                   : VERDICT_WATCH;
    case SYS_execve:
    case SYS_execveat:
        return runs_setuid(space, tid, call)
                   ? give_up(error,
                             "the program runs a setuid one; measure a copy without that mode")
                   : VERDICT_WATCH;
    case SYS_open:
    case SYS_openat:
    case CALL_OPENAT2:
        return opens_memory_to_write(space, tid, call)
                   ? give_up(error, "the program writes to /proc/PID/mem, which can change its "
                                    "code unseen")
                   : VERDICT_PASS;
    case SYS_fork:
    case SYS_vfork:
    case SYS_rt_sigreturn:
        return VERDICT_WATCH;
    case CALL_RSEQ: /* the kernel would not know a critical section in the cache */
        return VERDICT_REFUSE;
    case SYS_arch_prctl:
        if (first == SET_GS || first == GET_GS)
            return give_up(error, "the program uses the gs register, which counting needs");
        return first == ENABLE_SHADOW_STACK ? VERDICT_REFUSE : VERDICT_PASS;
    case SYS_prctl:
    case SYS_seccomp:
        return filters_calls(call)
                   ? give_up(error,
                             "the program filters its own system calls; turn its sandbox off")
                   : VERDICT_PASS;
    case SYS_ptrace:
        return give_up(error, "the program uses ptrace itself");
    default:
        return VERDICT_PASS;
    }
}

/* A failure can have changed a part of the range too. */
void calls_conclude(struct space *space, const struct system_call *call, int64_t result)
{
    const uint64_t *given = call->arguments;
    if (call->number == SYS_mmap && result >= 0)
        space_forget(space, pages((uint64_t)result, given[1]));
    if (call->number == SYS_mremap && result >= 0)
        space_forget(space, pages((uint64_t)result, given[2]));
    if (call->number == SYS_munmap || call->number == SYS_mprotect ||
        call->number == SYS_pkey_mprotect || call->number == SYS_mremap)
        space_forget(space, pages(given[0], given[1]));
}

#endif
