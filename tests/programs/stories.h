/* What the awkward programs share. Each is run as `PROGRAM STORY`, prints what it saw, and adds a
 * line to the file `runs`. */
#ifndef TESTS_PROGRAMS_STORIES_H
#define TESTS_PROGRAMS_STORIES_H

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/programs/burn.h"

/* Long enough to be sampled several times. */
enum { WORK_MS = 20 };

struct story {
    const char *name;
    void (*tell)(void);
};

#define MUST(condition) ((condition) ? (void)0 : (perror(#condition), _exit(2)))

static inline void *work(void *argument)
{
    burn(WORK_MS);
    return argument;
}

static inline pid_t start_child(void (*body)(void))
{
    const pid_t child = fork();
    MUST(child >= 0);
    if (child == 0) {
        body();
        _exit(0);
    }
    return child;
}

static inline int next_status(pid_t child, int options)
{
    int status;
    MUST(waitpid(child, &status, options) == child);
    return status;
}

/* Of a process or thread, as ps shows it. */
static inline void await_state(pid_t id, char wanted)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/stat", id);
    for (;; usleep(1000)) {
        char text[512] = "";
        const int file = open(path, O_RDONLY);
        MUST(read(file, text, sizeof text - 1) > 0);
        close(file);
        if (strrchr(text, ')')[2] == wanted)
            return;
    }
}

static inline void *lock_and_unlock(void *lock)
{
    pthread_mutex_lock(lock);
    pthread_mutex_unlock(lock);
    return work(NULL);
}

/* A thread starts, waits for a lock and works: all that a collector wants to hear of. */
static inline void use_threads(void)
{
    pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    const pthread_t thread = start(lock_and_unlock, &lock);
    work(NULL);
    pthread_mutex_unlock(&lock);
    pthread_join(thread, NULL);
}

/* The list ends with a NULL name. */
static inline int tell_story(int argc, char **argv, const struct story *story)
{
    while (argc == 2 && story->name && strcmp(story->name, argv[1]) != 0)
        story++;
    MUST(argc == 2 && story->name);
    const int runs = open("runs", O_WRONLY | O_CREAT | O_APPEND, 0666);
    MUST(write(runs, "\n", 1) == 1);
    close(runs);
    setvbuf(stdout, NULL, _IONBF, 0);
    story->tell();
    return 0;
}

#endif
