#include "pa-collect/run/folder_check.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"
#include "pa-collect/os/program.h"
#include "pa-collect/run/code_files.h"
#include "pa-collect/run/identity.h"
#include "pa-collect/store/claim.h"

/* Behind a wrapper script, the program that did the work is not the one in the identity. */
static char *find_rebuilt_worker(const struct run_info *stored)
{
    const char *path = run_info_get(stored, "worker_program");
    char *digest = program_digest(path);
    const bool changed = *digest && !same_text(digest, run_info_get(stored, "worker_digest"));
    free(digest);
    return changed ? format_text("the binary %s has changed since", path) : NULL;
}

struct run_check {
    const struct collect_folder *folder;
    const struct run_info *identity;
    bool worker_was_checked;
    struct names checked_code;
};

static bool check_file(struct run_check *check, const char *name, struct error *error)
{
    char *path = format_text("%s/%s", check->folder->path, name);
    const bool is_claim = ends_with_any_case(name, CLAIM_SUFFIX);
    struct run_info stored = {0};
    const bool was_read =
        (!is_claim || claim_is_held(path)) && collect_folder_read_file(path, &stored, error);
    char *difference = was_read ? identity_difference(check->identity, &stored) : NULL;
    if (was_read && !is_claim && !difference && !check->worker_was_checked) {
        check->worker_was_checked = true;
        difference = find_rebuilt_worker(&stored);
    }
    if (was_read && !difference)
        difference = code_files_difference(&stored, &check->checked_code);
    if (difference)
        error_set(error, ANOTHER_RUN, check->folder->path, difference);
    const bool fits = !difference && (was_read || is_claim);
    free(difference);
    run_info_free(&stored);
    free(path);
    return fits;
}

bool folder_check_run(const struct collect_folder *folder, const struct run_info *identity,
                      uint32_t rank, struct error *error)
{
    DIR *listing = opendir(folder->path);
    if (!listing)
        return FAIL(error, "%s: cannot read the run folder: %s", folder->path, strerror(errno));
    struct run_check check = {.folder = folder, .identity = identity};
    char *own_rank = format_text("-rank%u.", rank);
    bool fits = true;
    for (const struct dirent *entry; fits && (entry = readdir(listing));) {
        const char *name = entry->d_name;
        /* Ranks may have arguments of their own, and thousands of them share the folder. */
        if (strstr(name, own_rank) &&
            (ends_with_any_case(name, RUN_INFO_SUFFIX) || ends_with_any_case(name, CLAIM_SUFFIX)))
            fits = check_file(&check, name, error);
    }
    names_free(&check.checked_code);
    free(own_rank);
    closedir(listing);
    return fits;
}
