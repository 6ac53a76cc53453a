#include "pa-report/cli/status_line.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "core/util/byte_stream.h"
#include "core/util/text.h"

#define ERASE_LINE "\033[K"

static struct {
    pthread_mutex_t lock;
    pthread_cond_t ended;
    pthread_t thread;
    const char *stage;
    bool is_running;
} line = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .stage = ""};

static void *show_each_second(void *unused)
{
    struct timespec due;
    unsigned seconds = 0;
    clock_gettime(CLOCK_REALTIME, &due);
    due.tv_sec++;
    pthread_mutex_lock(&line.lock);
    while (line.is_running) {
        if (pthread_cond_timedwait(&line.ended, &line.lock, &due) != ETIMEDOUT)
            continue;
        due.tv_sec++;
        fprintf(stderr, ERASE_LINE "pa-report: %s; %.0f MB read, %u s\r", line.stage,
                (double)byte_stream_total_read() / 1e6, ++seconds);
    }
    pthread_mutex_unlock(&line.lock);
    if (seconds)
        fputs(ERASE_LINE, stderr);
    return unused;
}

void status_line_start(void)
{
    const char *terminal = getenv("TERM");
    /* A job in the background must not write over the shell's prompt. */
    if (!isatty(STDERR_FILENO) || tcgetpgrp(STDERR_FILENO) != getpgrp() ||
        (terminal && same_text(terminal, "dumb")))
        return;
    pthread_mutex_lock(&line.lock);
    line.is_running = pthread_create(&line.thread, NULL, show_each_second, NULL) == 0;
    pthread_mutex_unlock(&line.lock);
}

void status_line_say(const char *stage)
{
    pthread_mutex_lock(&line.lock);
    line.stage = stage;
    pthread_mutex_unlock(&line.lock);
}

void status_line_end(void)
{
    pthread_mutex_lock(&line.lock);
    const bool was_running = line.is_running;
    line.is_running = false;
    pthread_cond_signal(&line.ended);
    pthread_mutex_unlock(&line.lock);
    if (was_running)
        pthread_join(line.thread, NULL);
}
