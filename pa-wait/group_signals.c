/* A process that tells its own group to end is often gone before pa-collect can look at it. Its
 * signal would then pass for a stranger's, and cut the run short. So it makes itself known first.
 */
#include <errno.h>
#include <signal.h>

#include "pa-region/link.h"
#include "pa-wait/hooks.h"

static void announce(int number)
{
    if (pa_engine_idle() ||
        (number != SIGTERM && number != SIGHUP && number != SIGINT && number != SIGQUIT))
        return;
    const int saved_errno = errno;
    pa_link_introduce();
    errno = saved_errno;
}

DECLARE_REAL(kill);
static int timed_kill(pid_t pid, int number)
{
    if (pid <= 0)
        announce(number);
    return REAL(kill)(pid, number);
}

DECLARE_REAL(killpg);
static int timed_killpg(pid_t group, int number)
{
    announce(number);
    return REAL(killpg)(group, number);
}

static const struct hook hooks[] = {HOOK(kill), HOOK(killpg), {0}};

const struct hook_set group_signal_hooks = {hooks, hook_take_all, NULL, false};
