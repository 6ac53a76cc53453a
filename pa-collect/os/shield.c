#include "pa-collect/os/shield.h"

#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "pa-collect/os/amount.h"
#include "pa-collect/os/child.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/os/signals.h"

#define NEWS_NS (300 * MILLISECOND_NS)

static pid_t launchers_group;

bool shield_stand_in(int *exit_status)
{
    const pid_t group = getpgrp();
    struct child collector = {.pid = signals_fork_shielded()};
    if (collector.pid > 0) {
        child_wait(&collector);
        *exit_status = collector.exit_status;
    } else if (collector.pid == 0 && setpgid(0, 0) == 0) {
        launchers_group = group;
        prctl(PR_SET_PDEATHSIG, SIGTERM, 0, 0, 0);
    }
    return collector.pid > 0;
}

void shield_rejoin_group(void)
{
    if (launchers_group)
        setpgid(0, launchers_group);
}

void shield_await_news(int fatal_signal)
{
    if (!launchers_group ||
        (fatal_signal != SIGKILL && fatal_signal != SIGTERM && fatal_signal != SIGINT))
        return;
    const uint64_t end_ns = clock_now_ns() + NEWS_NS;
    while (!signals_interruption() && clock_now_ns() < end_ns)
        signals_wait(0, amount_less(end_ns, clock_now_ns()));
}
