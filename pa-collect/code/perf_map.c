/* The names that a JIT gives its code, in lines of "START SIZE NAME". */
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/util/number_set.h"
#include "core/util/text.h"
#include "core/util/text_file.h"
#include "pa-collect/code/symbols.h"

/* Anyone may write in /tmp, and an earlier process may have had the same number. */
static bool is_trusted(const char *path, time_t since)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_mtime >= since &&
           (status.st_uid == geteuid() || geteuid() == 0);
}

void symbols_add_perf_map(struct symbols *symbols, pid_t pid, time_t since)
{
    char path[40];
    snprintf(path, sizeof path, "/tmp/perf-%d.map", pid);
    char *text;
    struct error ignored;
    if (!is_trusted(path, since) || text_file_read(path, &text, &ignored) != TEXT_FILE_OK)
        return;
    struct symbol_list *list = &symbols->named;
    const size_t first = list->count;
    struct number_set starts = {0};
    arena_adopt(&symbols->names, text);
    for (char *line; (line = strsep(&text, "\n"));) {
        char *at;
        const uint64_t start = strtoull(line, &at, 16);
        const uint64_t size = strtoull(at, &at, 16);
        if (!size || *at++ != ' ' || !*at)
            continue;
        /* Code that is made later at the same address takes it over. */
        const size_t place = first + number_set_add(&starts, start);
        struct symbol *symbol =
            place < list->count ? &list->items[place] : APPEND(list->items, list->count);
        *symbol = (struct symbol){
            .start = start, .end = start + size, .name = at, .readable = at, .has_size = true};
    }
    number_set_free(&starts);
}
