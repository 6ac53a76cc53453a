#include "pa-collect/run/agreement.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/run/kit.h"

enum { MOST_JUDGED_RANKS = 8, MOST_RANKS = 1 << 24 };

static void make_ranks(struct job_pass *found, uint64_t ranks)
{
    while (found->ranks < amount_min(ranks, MOST_RANKS))
        *APPEND(found->items, found->ranks) = (struct stored_pass){.status = PASS_PARTIAL};
}

static bool read_rank(const struct collect_folder *folder, uint32_t pass, uint32_t rank,
                      struct job_pass *found, struct error *error)
{
    struct stored_pass stored;
    if (!collect_folder_read_pass(folder, pass, rank, &stored, error))
        return false;
    make_ranks(found, amount_max(stored.ranks, rank + 1));
    found->items[rank] = stored;
    found->saved += stored.exists;
    found->complete += stored.is_complete;
    found->skipped += stored.was_skipped;
    return true;
}

bool job_pass_read(const struct collect_folder *folder, uint32_t pass, struct job_pass *found,
                   struct error *error)
{
    *found = (struct job_pass){0};
    DIR *listing = opendir(folder->path);
    if (!listing)
        return FAIL(error, "%s: cannot read the run folder: %s", folder->path, strerror(errno));
    char *prefix = format_text("pass%02u-rank", pass);
    bool readable = true;
    for (const struct dirent *entry; readable && (entry = readdir(listing));) {
        if (!starts_with(entry->d_name, prefix))
            continue;
        char *suffix;
        const unsigned long rank = strtoul(entry->d_name + strlen(prefix), &suffix, 10);
        if (same_text(suffix, RUN_INFO_SUFFIX) && rank < MOST_RANKS)
            readable = read_rank(folder, pass, (uint32_t)rank, found, error);
    }
    free(prefix);
    closedir(listing);
    return readable;
}

bool job_pass_is_complete(const struct job_pass *found)
{
    return found->ranks > 0 && found->complete == found->ranks;
}

void agreement_judge(const struct collection *run, struct turn *turn, uint32_t ranks)
{
    const uint64_t judged = amount_min(amount_max(ranks, 1), MOST_JUDGED_RANKS);
    for (uint64_t i = 0; i < judged && !turn->obstacle; i++) {
        struct kit *kit =
            kit_new(&(struct kit_request){run->setup, &turn->planned, run->folder.path,
                                          (uint32_t)(i * ranks / judged), turn->budget_ns});
        turn->expected_ns = amount_max(turn->expected_ns, kit_expected_ns(kit));
        if (kit_obstacle(kit))
            turn->obstacle = copy_text(kit_obstacle(kit));
        kit_free(kit);
    }
    turn->is_jobs_obstacle = turn->obstacle != NULL;
}
