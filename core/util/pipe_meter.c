#include "core/util/pipe_meter.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "core/util/memory.h"

struct pipe_meter {
    int from, to;
    pthread_t thread;
    _Atomic uint64_t bytes;
    _Atomic int failure;
    char block[1 << 16];
};

/* Until the pipe ends, or the reader hangs up. */
static void *relay(void *argument)
{
    struct pipe_meter *meter = argument;
    struct pollfd ends[] = {{.fd = meter->from, .events = POLLIN},
                            {.fd = meter->to, .events = POLLIN}};
    ssize_t count = 0;
    while ((count = poll(ends, COUNT_OF(ends), -1)) > 0 && !ends[1].revents &&
           (count = read(meter->from, meter->block, sizeof meter->block)) > 0) {
        meter->bytes += (uint64_t)count;
        for (ssize_t sent = 0, more = 0; sent < count && more >= 0; sent += more)
            more = send(meter->to, meter->block + sent, (size_t)(count - sent), MSG_NOSIGNAL);
    }
    meter->failure = count < 0 ? errno : 0;
    shutdown(meter->to, SHUT_WR);
    return NULL;
}

struct pipe_meter *pipe_meter_open(int *descriptor)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return NULL;
    struct pipe_meter *meter = allocate(1, sizeof *meter);
    meter->from = *descriptor;
    meter->to = ends[1];
    *descriptor = ends[0];
    sigset_t all, before; /* signals are left to the program's own threads */
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const bool is_started = pthread_create(&meter->thread, NULL, relay, meter) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!is_started)
        memory_exhausted();
    return meter;
}

uint64_t pipe_meter_bytes(const struct pipe_meter *meter)
{
    return meter->bytes;
}

int pipe_meter_failure(const struct pipe_meter *meter)
{
    return meter->failure;
}

void pipe_meter_close(struct pipe_meter *meter)
{
    if (!meter)
        return;
    pthread_join(meter->thread, NULL);
    close(meter->from);
    close(meter->to);
    free(meter);
}
