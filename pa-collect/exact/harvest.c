#include "pa-collect/exact/harvest.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "core/text.h"
#include "pa-collect/exact/lineage.h"
#include "pa-collect/exact/regions.h"
#include "pa-collect/exact/valgrind.h"
#include "pa-collect/os/program.h"

/* Start-up code that belongs to no known object stays below both. */
#define TRIFLING_SHARE 0.001
enum { TRIFLING_INSTRUCTIONS = 2000 };

struct process_account {
    uint64_t logged;
    uint64_t read;
    bool has_ended;
    bool is_forked_copy; /* its log's total includes its parent's */
};

struct harvester {
    const struct scratch *scratch;
    struct names pids;
    struct process_account *accounts;
    struct dump_origin *origins;
};

static bool find_logged_failure(const struct harvester *harvester, struct error *error)
{
    char *failure = NULL;
    for (uint32_t i = 0; !failure && i < harvester->pids.count; i++) {
        char *log = scratch_read_log(harvester->scratch, harvester->pids.items[i]);
        struct process_account *account = &harvester->accounts[i];
        account->has_ended = valgrind_logged_total(log, &account->logged);
        failure = valgrind_diagnose(log);
        free(log);
    }
    if (failure)
        error_set(error, "%s", failure);
    free(failure);
    return failure != NULL;
}

static bool check_exit(const struct execution *execution, struct error *error)
{
    const struct child *child = &execution->child;
    if (execution->failure == 0)
        return true;
    if (child->fatal_signal)
        error_set(error, "died of signal %d (%s)", child->fatal_signal,
                  strsignal(child->fatal_signal));
    else
        error_set(error, "exited with status %d", child->exit_status);
    return FAIL(error,
                "under Valgrind the program %s, so its counts are not whole; see why with "
                "`valgrind --trace-children=yes PROGRAM`",
                error->text);
}

static bool read_dump(const char *path, enum dump_extent extent, struct dump *dump,
                      struct error *error)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return FAIL(error, "%s cannot be read (%s)", path, strerror(errno));
    const bool was_read =
        dump_read(file, strchr(program_base_name(path), '.') + 1, extent, dump, error);
    fclose(file);
    return was_read || FAIL(error, "%s; check that the run folder's disk has room", error->text);
}

static bool read_headers(const struct harvester *harvester, struct error *error)
{
    bool was_read = true;
    for (uint32_t i = 0; was_read && i < harvester->scratch->dumps.count; i++) {
        struct dump dump = {0};
        was_read = read_dump(harvester->scratch->dumps.items[i], DUMP_HEADER, &dump, error);
        harvester->origins[i].header = dump.header;
        dump_free(&dump);
    }
    return was_read;
}

static void enter_in_account(const struct harvester *harvester, const struct dump_origin *origin,
                             const struct dump *dump)
{
    char *pid = format_text("%ju", (uintmax_t)origin->header.pid);
    const uint32_t index = names_find(&harvester->pids, pid);
    free(pid);
    if (index == NO_INDEX || origin->precedes_exec)
        return;
    harvester->accounts[index].is_forked_copy = origin->is_forked_copy;
    for (size_t i = 0; i < dump->line_count; i++)
        harvester->accounts[index].read += dump->lines[i].costs[COST_EXECUTIONS];
}

static bool read_counts(const struct harvester *harvester, struct census *census,
                        struct error *error)
{
    bool is_whole = true;
    for (uint32_t i = 0; is_whole && i < harvester->scratch->dumps.count; i++) {
        const struct dump_origin *origin = &harvester->origins[i];
        if (origin->is_inherited)
            continue;
        struct dump dump = {0};
        is_whole = read_dump(harvester->scratch->dumps.items[i], DUMP_WHOLE, &dump, error);
        if (is_whole && origin->precedes_exec &&
            census_match_function(&dump.functions, WORDS("pthread_create*")))
            is_whole = FAIL(error, "a process with threads executed another program, which loses "
                                   "their counts; measure the two programs one at a time");
        if (is_whole) {
            census_add(census, &dump, origin->thread, origin->context);
            enter_in_account(harvester, origin, &dump);
        }
        dump_free(&dump);
    }
    return is_whole;
}

static bool check_accounts(const struct harvester *harvester, struct error *error)
{
    for (uint32_t i = 0; i < harvester->pids.count; i++) {
        const struct process_account *account = &harvester->accounts[i];
        const bool is_short =
            !account->is_forked_copy &&
            (double)account->read < (double)account->logged * (1 - TRIFLING_SHARE);
        if (!account->has_ended || account->read == 0 || is_short)
            return FAIL(
                error,
                "process %s left none or only part of its counts, as when it is killed with "
                "SIGKILL; let every process end by itself",
                harvester->pids.items[i]);
    }
    return true;
}

static bool check_decoded(const struct census *census, struct error *error)
{
    uint64_t all = 0;
    uint64_t unknown = 0;
    const struct counted_site *worst = NULL;
    for (size_t i = 0; i < census->site_count; i++) {
        const struct counted_site *site = &census->sites[i];
        all += site->costs[COST_EXECUTIONS];
        if (site->length)
            continue;
        unknown += site->costs[COST_EXECUTIONS];
        if (!worst || site->costs[COST_EXECUTIONS] > worst->costs[COST_EXECUTIONS])
            worst = site;
    }
    if (!worst || unknown <= TRIFLING_INSTRUCTIONS ||
        (double)unknown <= (double)all * TRIFLING_SHARE)
        return true;
    return FAIL(
        error,
        "%.1f%% of the instructions cannot be read (in %s), as with code that is made at run "
        "time or deleted; turn off any JIT compiler, and keep the binaries in place",
        100.0 * (double)unknown / (double)all, code_object_path(worst->object));
}

bool harvest(const struct scratch *scratch, const struct supervised_run *run, struct census *census,
             struct error *error)
{
    struct harvester harvester = {.scratch = scratch, .pids = scratch_logged_processes(scratch)};
    for (size_t i = 0; i < run->execution->threads.process_count; i++) {
        char *pid = format_text("%d", run->execution->threads.processes[i]->pid);
        names_add(&harvester.pids, pid);
        free(pid);
    }
    harvester.accounts = allocate(harvester.pids.count, sizeof *harvester.accounts);
    harvester.origins = allocate(scratch->dumps.count, sizeof *harvester.origins);
    bool is_whole =
        !find_logged_failure(&harvester, error) && check_exit(run->execution, error) &&
        read_headers(&harvester, error) &&
        lineage_trace(harvester.origins, scratch->dumps.count, &run->execution->threads, error);
    if (is_whole)
        exact_regions_place(harvester.origins, scratch->dumps.count, run);
    is_whole = is_whole && read_counts(&harvester, census, error) &&
               check_accounts(&harvester, error) && check_decoded(census, error);
    names_free(&harvester.pids);
    free(harvester.accounts);
    free(harvester.origins);
    return is_whole;
}
