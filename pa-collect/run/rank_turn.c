#include "pa-collect/run/rank_turn.h"

#include <stdlib.h>
#include <unistd.h>

#include "core/memory.h"

bool rank_turn_align(const struct setup *setup, const struct collect_folder *folder, uint32_t pass,
                     struct stored_pass *stored, struct error *error)
{
    const struct collect_options *options = setup->options;
    const bool is_ours = pass == (options->only_pass ? options->only_pass : 1);
    struct stored_pass first = {0};
    if (options->time_limit_ns && !is_ours &&
        !collect_folder_read_pass(folder, pass, 0, &first, error))
        return false;
    stored->duration_ns = first.duration_ns;
    if (!is_ours || !stored->is_complete || !options->resume)
        return true;
    struct job_pass found = {0};
    const bool readable = options->as_rank || job_pass_read(folder, pass, &found, error);
    stored->is_complete = job_pass_is_complete(&found);
    free(found.items);
    return readable;
}

struct exact_verdict rank_turn_judge_exact(const struct setup *setup, const char *folder,
                                           uint64_t budget_ns)
{
    const char *given = setup->options->as_rank;
    if (given)
        return (struct exact_verdict){.obstacle = *given ? copy_text(given) : NULL};
    return agreement_on_exact(setup, folder, setup->machine.job.ranks, budget_ns);
}

bool rank_turn_stand_by(const struct setup *setup, int *exit_status, struct error *error)
{
    const struct child_request request = {.path = setup->program,
                                          .arguments = setup->options->command,
                                          .input = STDIN_FILENO,
                                          .output = STDOUT_FILENO};
    const bool ran = child_run(&request, exit_status, error);
    if (ran && setup->options->accepts_exit[*exit_status])
        *exit_status = 0;
    return ran;
}
