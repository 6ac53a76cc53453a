/* A program that confines itself with seccomp may be killed for a system call of ours. So from
 * then on we make none. */
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "pa-region/link.h"
#include "pa-wait/blocks.h"
#include "pa-wait/hooks.h"

static void fall_silent(void)
{
    /* A wait that is under way will never be seen to end. */
    for (enum engine_wait_kind kind = 0; pa_link.table && kind < ENGINE_WAIT_KINDS; kind++)
        pa_engine_cannot_time(kind, "waits are not timed in a program that installs a seccomp "
                                    "filter, which could kill it for the timers' system calls");
    blocks_give_up();
    atomic_store(&pa_engine_absent, true);
}

/* Both are variadic, but on x86-64 and AArch64 whole numbers are passed the same either way. */
DECLARE_REAL(prctl);
static int timed_prctl(int option, long a, long b, long c, long d)
{
    if (option == PR_SET_SECCOMP)
        fall_silent();
    return REAL(prctl)(option, a, b, c, d);
}

DECLARE_REAL(syscall);
static long timed_syscall(long number, long a, long b, long c, long d, long e, long f)
{
    if (number == SYS_seccomp || (number == SYS_prctl && (int)a == PR_SET_SECCOMP))
        fall_silent();
    return REAL(syscall)(number, a, b, c, d, e, f);
}

static const struct hook hooks[] = {HOOK(prctl), HOOK(syscall), {0}};

const struct hook_set sandbox_hooks = {hooks, hook_take_all, NULL, false};
