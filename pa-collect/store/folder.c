#include "pa-collect/store/folder.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/util/memory.h"
#include "core/util/number.h"
#include "core/util/text.h"
#include "core/util/text_file.h"
#include "pa-collect/os/program.h"

static void make_parents(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/')) && slash[1];) {
        *slash = '\0';
        mkdir(path, 0777); /* if this fails, making the folder itself will say why */
        *slash = '/';
    }
}

static void make_fresh(struct collect_folder *folder, const char *program)
{
    const char *name = program_base_name(program);
    name += strspn(name, ".-");
    unsigned number = 0;
    do {
        free(folder->path);
        folder->path = format_text("%.200s-run%u", name, ++number);
        folder->is_new = mkdir(folder->path, 0777) == 0;
    } while (!folder->is_new && errno == EEXIST);
}

bool collect_folder_open(struct collect_folder *folder, const char *path, const char *program,
                         struct error *error)
{
    *folder = (struct collect_folder){0};
    if (path) {
        folder->path = copy_text(path);
        for (size_t end = strlen(path); end > 1 && path[end - 1] == '/'; end--)
            folder->path[end - 1] = '\0';
        make_parents(folder->path);
        folder->is_new = mkdir(folder->path, 0777) == 0;
    } else {
        make_fresh(folder, program);
    }
    const int cause = errno;
    struct stat status;
    if (stat(folder->path, &status) == 0 && S_ISDIR(status.st_mode))
        return true;
    return FAIL(error, "%s: cannot make the run folder: %s; give another with -o", folder->path,
                cause == EEXIST ? "a file has that name" : strerror(cause));
}

void collect_folder_close(struct collect_folder *folder)
{
    if (folder->is_new)
        rmdir(folder->path);
    free(folder->path);
}

bool collect_folder_read_file(const char *path, struct run_info *info, struct error *error)
{
    char *text;
    if (text_file_read(path, &text, error) != TEXT_FILE_OK)
        return false;
    const bool parsed = run_info_parse(path, text, info, error);
    free(text);
    return parsed;
}

bool collect_folder_read_info(const struct collect_folder *folder, uint32_t pass, uint32_t rank,
                              struct run_info *info, struct error *error)
{
    char *path = run_file_path(folder->path, pass, rank, RUN_INFO_SUFFIX);
    const bool readable = access(path, F_OK) != 0 || collect_folder_read_file(path, info, error);
    free(path);
    return readable;
}

static uint64_t number_or_zero(const struct run_info *info, const char *key)
{
    uint64_t number;
    return parse_unsigned(run_info_get(info, key), &number) ? number : 0;
}

bool collect_folder_read_pass(const struct collect_folder *folder, uint32_t pass, uint32_t rank,
                              struct stored_pass *stored, struct error *error)
{
    char *path = run_file_path(folder->path, pass, rank, RUN_INFO_SUFFIX);
    char *counts_path = run_file_path(folder->path, pass, rank, RUN_COUNTS_SUFFIX);
    struct run_info info = {0};
    *stored = (struct stored_pass){.exists = access(path, F_OK) == 0, .status = PASS_PARTIAL};
    const bool readable = !stored->exists || collect_folder_read_file(path, &info, error);
    const int status = word_index(run_info_get(&info, "status"), pass_status_names);
    if (status >= 0 && access(counts_path, F_OK) == 0)
        stored->status = (enum pass_status)status;
    stored->was_skipped = *run_info_get(&info, "skipped");
    stored->is_complete = stored->status == PASS_COMPLETE && !stored->was_skipped;
    stored->work_count = number_or_zero(&info, "work_count");
    stored->duration_ns = stored->is_complete ? number_or_zero(&info, "duration_ns") : 0;
    stored->ranks = number_or_zero(&info, "ranks");
    stored->exit_status = (uint8_t)number_or_zero(&info, "exit_status");
    run_info_free(&info);
    free(counts_path);
    free(path);
    return readable;
}
