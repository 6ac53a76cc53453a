#include "pa-collect/bands/skid.h"

#include "pa-collect/bands/probes.h"

#ifdef HAVE_PROBES

#include <signal.h>
#include <sys/syscall.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

#include "pa-collect/perf/counter.h"
#include "pa-collect/perf/ring.h"

enum {
    WANTED_SAMPLES = 48,
    PERIOD = 200000, /* nanoseconds or cycles */
    STEPS_A_BATCH = 20000,
    MOST_BATCHES = 200,
    LOAD_BYTES = 3,
};

struct landings {
    uint64_t padding; /* the address after the load */
    uint32_t by_skid[PROBE_STALL_PADDING + 1];
    uint32_t total;
};

static void count_landing(struct landings *landings, uint64_t address)
{
    const uint64_t skid =
        address == landings->padding - LOAD_BYTES ? 0 : address - landings->padding + 1;
    if (skid > PROBE_STALL_PADDING)
        return;
    landings->by_skid[skid]++;
    landings->total++;
}

static void sample_by_event(const void *chain, const struct perf_event_attr *event,
                            struct landings *landings)
{
    struct perf_event_attr attributes = {
        .size = sizeof attributes,
        .type = event->type,
        .config = event->config,
        .precise_ip = event->precise_ip,
        .sample_period = PERIOD,
        .sample_type = PERF_SAMPLE_IP,
        .exclude_kernel = true,
        .exclude_hv = true,
    };
    const int descriptor = counter_open(&attributes, 0, -1, -1);
    if (descriptor < 0)
        return;
    struct perf_ring *ring = perf_ring_map(descriptor, 0);
    for (int batch = 0; ring && batch < MOST_BATCHES && landings->total < WANTED_SAMPLES; batch++) {
        chain = probe_stall(chain, STEPS_A_BATCH, &landings->padding);
        struct {
            struct perf_event_header header;
            uint64_t address;
        } record;
        while (perf_ring_next(ring, &record, sizeof record))
            if (record.header.type == PERF_RECORD_SAMPLE)
                count_landing(landings, record.address);
    }
    perf_ring_unmap(ring);
    close(descriptor);
}

static volatile uint64_t interrupted_at;

static void note_interruption(int number, siginfo_t *about, void *context)
{
    (void)number;
    (void)about;
    interrupted_at = (uint64_t)((const ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
}

static void chase_under_timer(const void *chain, int number, struct landings *landings)
{
    struct sigevent delivery = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = number};
    delivery._sigev_un._tid = (pid_t)syscall(SYS_gettid);
    timer_t timer;
    if (timer_create(CLOCK_MONOTONIC, &delivery, &timer) != 0)
        return;
    const struct timespec period = {.tv_nsec = PERIOD};
    timer_settime(timer, 0, &(struct itimerspec){.it_interval = period, .it_value = period}, NULL);
    for (int batch = 0; batch < MOST_BATCHES && landings->total < WANTED_SAMPLES; batch++) {
        interrupted_at = 0;
        chain = probe_stall(chain, STEPS_A_BATCH, &landings->padding);
        count_landing(landings, interrupted_at);
    }
    timer_delete(timer);
}

/* Leaves the signal's action and mask as it found them. */
static void sample_by_timer(const void *chain, struct landings *landings)
{
    const int number = SIGRTMAX - 1;
    const struct sigaction action = {.sa_sigaction = note_interruption, .sa_flags = SA_SIGINFO};
    struct sigaction old_action;
    sigset_t only, old_mask;
    sigemptyset(&only);
    sigaddset(&only, number);
    if (sigaction(number, &action, &old_action) != 0)
        return;
    pthread_sigmask(SIG_UNBLOCK, &only, &old_mask);
    chase_under_timer(chain, number, landings);
    pthread_sigmask(SIG_SETMASK, &old_mask, NULL);
    sigaction(number, &old_action, NULL);
}

bool skid_measure(const void *chain, const struct perf_event_attr *event, uint32_t *instructions)
{
    struct landings landings = {0};
    if (event)
        sample_by_event(chain, event, &landings);
    else
        sample_by_timer(chain, &landings);
    uint32_t commonest = 0;
    for (uint32_t skid = 1; skid <= PROBE_STALL_PADDING; skid++)
        if (landings.by_skid[skid] > landings.by_skid[commonest])
            commonest = skid;
    if (landings.total < WANTED_SAMPLES / 4 || 2 * landings.by_skid[commonest] <= landings.total)
        return false;
    *instructions = commonest;
    return true;
}

#endif
