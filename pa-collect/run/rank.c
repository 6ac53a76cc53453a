/* The back end of one rank among several. Its peers run each execution too, and wait for it. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "pa-collect/run/agreement.h"
#include "pa-collect/run/local.h"
#include "pa-collect/run/shared_symbols.h"

static bool check_folder(struct collection *run)
{
    run->folder.is_new = false; /* the others may yet write there */
    return local_check_folder(run);
}

/* All must come to the same conclusions, so durations are rank 0's. */
static bool look_up(struct collection *run, uint32_t pass, struct stored_pass *stored)
{
    const struct collect_options *options = run->options;
    const bool is_ours =
        !options->only_pass || setup_execution(run->setup, pass).first_pass ==
                                   setup_execution(run->setup, options->only_pass).first_pass;
    struct stored_pass first = {0};
    if (!local_look_up(run, pass, stored) ||
        (options->time_limit_ns && !is_ours &&
         !collect_folder_read_pass(&run->folder, pass, 0, &first, &run->error)))
        return false;
    stored->duration_ns = first.duration_ns;
    if (!is_ours || !stored->is_complete || !options->resume)
        return true;
    struct job_pass found = {0};
    const bool readable =
        options->as_rank || job_pass_read(&run->folder, pass, &found, &run->error);
    stored->is_complete = job_pass_is_complete(&found);
    free(found.items);
    return readable;
}

/* Ranks take no lock, which a shared file system may lack, or serve slowly to thousands. */
static bool claim(struct collection *run, uint32_t pass, struct claim **taken)
{
    (void)pass;
    (void)taken;
    return access(run->folder.path, W_OK) == 0 ||
           FAIL(&run->error, "%s: cannot write there: %s; give another folder with -o",
                run->folder.path, strerror(errno));
}

static void judge(struct collection *run, struct turn *turn)
{
    if (turn->planned.is_exact && !run->options->as_rank)
        agreement_judge(run, turn, run->setup->machine.job.ranks);
    if (!turn->obstacle)
        local_judge(run, turn);
}

/* The program runs unmeasured, for the sake of peers that may be measuring theirs. */
static bool skip(struct collection *run, struct turn *turn)
{
    if (!local_skip(run, turn))
        return false;
    if (turn->is_jobs_obstacle)
        return true;
    const struct child_request request = {.path = run->setup->program,
                                          .arguments = run->options->command,
                                          .input = STDIN_FILENO,
                                          .output = STDOUT_FILENO};
    const bool ran = child_run(&request, &run->exit_status, &run->error);
    if (ran && run->options->accepts_exit[run->exit_status])
        run->exit_status = 0;
    return ran;
}

/* A rank's failure always shows, since that is what makes a launcher end the others. */
static bool execute(struct collection *run, struct turn *turn)
{
    const struct setup *setup = run->setup;
    const struct peer_duties duties = {
        .leaves_out_symbols =
            shared_symbols_are_coming(&run->folder, setup->sampling_pass, setup->machine.job.rank),
        .shows_failure = true};
    return local_execute_as(run, turn, duties);
}

const struct back_end rank_back_end = {check_folder, look_up, claim, judge, skip, execute};
