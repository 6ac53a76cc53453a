#include "pa-collect/run/misuse.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "core/util/text.h"
#include "pa-collect/os/program.h"

static bool is_launcher(const char *path)
{
    /* Debian adds the MPI's name, as in mpirun.openmpi. */
    char *name = format_text("%.*s", (int)strcspn(base_name(path), "."), base_name(path));
    const bool found = word_index(name, WORDS("mpirun", "mpiexec", "srun", "orterun", "prterun",
                                              "mpirun_rsh", "oshrun", "aprun", "jsrun")) >= 0;
    free(name);
    return found;
}

static bool is_runnable(const char *word)
{
    int cause;
    struct stat status;
    char *path = word[0] == '-' ? NULL : program_find(word, &cause);
    const bool found = path && stat(path, &status) == 0 && S_ISREG(status.st_mode);
    free(path);
    return found;
}

/* Where the launcher's own words end: at the first that can be run, else at the last. */
static size_t find_program(char *const *command)
{
    size_t place = 1;
    while (command[place] && command[place + 1] && !is_runnable(command[place]))
        place++;
    return place;
}

static char *quote(struct arena *arena, char *const *words, size_t count)
{
    char **copy = arena_allocate(arena, count + 1, sizeof *copy);
    for (size_t i = 0; i < count; i++)
        copy[i] = words[i];
    return arena_adopt(arena, program_quote(copy));
}

/* Our own options as they were typed, each after a blank. */
static char *own_options(const struct collect_options *options, struct arena *arena)
{
    const size_t count = (size_t)(options->command - options->words);
    return arena_format(arena, "%s%s", count ? " " : "", quote(arena, options->words, count));
}

bool misuse_check_program(const struct collect_options *options, struct error *error)
{
    char *const *command = options->command;
    if (!is_launcher(command[0]))
        return true;
    struct arena arena = {0};
    const size_t place = find_program(command);
    char *launcher = quote(&arena, command, place);
    error_set(error,
              "%s is a launcher, and it is the ranks that are to be measured; run: pa-collect "
              "--launcher %s%s %s",
              command[0], quote(&arena, &launcher, 1),
              options->launcher ? "" : own_options(options, &arena),
              command[place] ? (char *)arena_adopt(&arena, program_quote(command + place))
                             : "PROGRAM");
    arena_free(&arena);
    return false;
}

void misuse_check_started(const struct thread_table *table, struct warnings *warnings)
{
    for (size_t i = 0; i < table->thread_count; i++) {
        const char *program = table->threads[i]->process->program;
        if (program && is_launcher(program)) {
            warnings_add(warnings,
                         "the program ran the launcher %s, so the launcher counts as work, the "
                         "ranks on this "
                         "node as threads of one process, and those on other nodes not at all; to "
                         "measure ranks, run: pa-collect --launcher '%s ...' PROGRAM",
                         base_name(program), base_name(program));
            return;
        }
    }
}

static void advise_launcher(const struct setup *setup, struct error *error)
{
    const struct job_place *job = &setup->machine.job;
    struct arena arena = {0};
    const char *size = job->ranks ? arena_format(&arena, " -n %u", job->ranks) : "";
    const char *program = arena_adopt(&arena, program_quote(setup->options->command));
    const char *own = own_options(setup->options, &arena);
    error_set(error,
              "the plan has %u passes, but one %s can start the program only once; run: pa-collect "
              "--launcher '%s%s'%s %s; or, for each N from 1 to %u: %s%s pa-collect --pass N%s%s "
              "%s; or, to run it once, %s",
              setup->pass_count, job->launcher, job->launcher, size, own, program,
              setup->pass_count, job->launcher, size, setup->options->folder ? "" : " -o DIR", own,
              program, setup->options->rerun ? "leave out --rerun" : "add --one-run");
    arena_free(&arena);
}

bool misuse_check_rank(const struct setup *setup, struct error *error)
{
    const struct collect_options *options = setup->options;
    const struct job_place *job = &setup->machine.job;
    if (!job->is_rank || options->attach_pid)
        return true;
    if (options->launcher)
        return FAIL(error, "--launcher starts the ranks itself; leave out the %s before pa-collect",
                    job->launcher);
    if (setup_execution(setup, 1).last_pass < setup->pass_count && !options->only_pass) {
        advise_launcher(setup, error);
        return false;
    }
    if (!job_place_has_peers(job))
        return true;
    if (!options->folder)
        return FAIL(error, "the ranks of a job must share one run folder; add -o DIR");
    if (options->report || options->before_pass)
        return FAIL(error,
                    "every rank would act on %s; do that in the job script, or let pa-collect "
                    "start the ranks, with --launcher",
                    options->report ? "--report" : "--before-pass");
    return true;
}
