#include "pa-report/read/read_ahead.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/util/heap.h"
#include "core/util/text.h"

/* Each thread holds a whole file's text, and a small file is not worth a thread. */
enum { FEWEST_READERS = 2, MOST_READERS = 8, MOST_HELD_BYTES = 64 << 20, SMALLEST_BYTES = 1 << 16 };
/* An arena of its own spares a thread locks, but goes on holding about a file's size. */
enum { MOST_ARENA_BYTES = 8 << 20 };

struct early_file {
    const char *path;
    struct run run;
    bool is_read;
};

struct team {
    struct read_ahead *ahead;
    reader_finder *find_reader;
    atomic_size_t next;
    atomic_bool is_over;
};

static void *read_files(void *argument)
{
    struct team *team = argument;
    struct text text = {0};
    for (size_t i; !team->is_over && (i = team->next++) < team->ahead->count;) {
        struct early_file *file = &team->ahead->files[i];
        struct error ignored;
        const struct reader *reader = team->find_reader(file->path, &text);
        if (!reader)
            continue;
        file->is_read = read_text(reader, file->path, text.data, &file->run, &ignored);
        if (!file->is_read)
            team->is_over = true;
    }
    free(text.data);
    return NULL;
}

void read_ahead_start(struct read_ahead *ahead, const char *const *paths, size_t count,
                      reader_finder *find_reader)
{
    const size_t first = ahead->count;
    off_t largest = SMALLEST_BYTES;
    for (size_t i = 0; i < count; i++) {
        struct stat status;
        if (stat(paths[i], &status) != 0 || !S_ISREG(status.st_mode) ||
            status.st_size < SMALLEST_BYTES || names_add(&ahead->paths, paths[i]) < ahead->count)
            continue;
        APPEND(ahead->files, ahead->count)->path = paths[i];
        largest = status.st_size > largest ? status.st_size : largest;
    }
    const long cpus = sysconf(_SC_NPROCESSORS_ONLN);
    if (cpus < 2 || ahead->count - first < 2)
        return;
    if (largest > MOST_ARENA_BYTES)
        heap_keep_one_arena();
    struct team team = {ahead, find_reader, first, false};
    pthread_t others[MOST_READERS - 1];
    size_t started = 0;
    const size_t fitting = (size_t)(MOST_HELD_BYTES / largest);
    while (started < COUNT_OF(others) && started + 1 < (size_t)cpus &&
           (started + 1 < FEWEST_READERS || started + 1 < fitting) &&
           pthread_create(&others[started], NULL, read_files, &team) == 0)
        started++;
    read_files(&team);
    while (started > 0)
        pthread_join(others[--started], NULL);
}

bool read_ahead_take(struct read_ahead *ahead, const char *path, struct run *run)
{
    const uint32_t index = names_find(&ahead->paths, path);
    if (index == NO_INDEX || !ahead->files[index].is_read)
        return false;
    run_absorb(run, &ahead->files[index].run);
    ahead->files[index].is_read = false;
    return true;
}

void read_ahead_free(struct read_ahead *ahead)
{
    for (size_t i = 0; i < ahead->count; i++)
        run_free(&ahead->files[i].run);
    free(ahead->files);
    names_free(&ahead->paths);
    *ahead = (struct read_ahead){0};
}
