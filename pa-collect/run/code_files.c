#include "pa-collect/run/code_files.h"

#include <stdlib.h>
#include <string.h>

#include "core/util/memory.h"
#include "core/util/text.h"
#include "pa-collect/code/debug_file.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/os/program.h"
#include "pa-collect/wait/preload.h"

#define KEY_PREFIX "code."

enum { MOST_FILES = 1000 };

/* The build id, which spares reading a large library, else a digest; "" if it cannot be read. */
static char *fingerprint(const char *path)
{
    struct elf_image *image = elf_image_open(path);
    if (!image)
        return copy_text("");
    char *id = debug_file_build_id(image);
    elf_image_close(image);
    if (*id)
        return id;
    free(id);
    return program_digest(path);
}

void code_files_describe(const struct names *paths, struct timespec started, struct run_info *info)
{
    struct arena texts = {0};
    const char *own = arena_format(&texts, "%s/", preload_folder(&texts));
    for (uint32_t i = 0, count = 0; i < paths->count && count < MOST_FILES; i++) {
        const char *path = paths->items[i];
        struct stat status;
        if (starts_with(path, own) || stat(path, &status) != 0 ||
            clock_ns_of(status.st_mtim) >= clock_ns_of(started))
            continue;
        const char *print = arena_adopt(&texts, fingerprint(path));
        if (*print)
            run_info_set(info, arena_format(&texts, KEY_PREFIX "%u", ++count), "%s %s", print,
                         path);
    }
    arena_free(&texts);
}

char *code_files_difference(const struct run_info *stored, struct names *checked)
{
    for (uint32_t i = 0; i < stored->keys.count; i++) {
        const char *value = stored->values[i];
        const char *path = strchr(value, ' ');
        const uint32_t known = checked->count;
        if (!starts_with(stored->keys.items[i], KEY_PREFIX) || !path ||
            names_add(checked, value) < known)
            continue;
        char *now = fingerprint(++path);
        const bool has_changed =
            *now && (strlen(now) + 1 != (size_t)(path - value) || !starts_with(value, now));
        free(now);
        if (has_changed)
            return format_text("the binary %s has changed since", path);
    }
    return NULL;
}
