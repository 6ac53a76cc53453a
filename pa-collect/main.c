#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/util/memory.h"
#include "core/version.h"
#include "pa-collect/cli/command_line.h"
#include "pa-collect/cli/help.h"
#include "pa-collect/cli/listing.h"
#include "pa-collect/doctor/doctor.h"
#include "pa-collect/launch/guardian.h"
#include "pa-collect/launch/running.h"
#include "pa-collect/os/descriptors.h"
#include "pa-collect/os/exit_status.h"
#include "pa-collect/os/mpi_threads.h"
#include "pa-collect/os/program.h"
#include "pa-collect/os/shield.h"
#include "pa-collect/os/signals.h"
#include "pa-collect/os/witness.h"
#include "pa-collect/run/driver.h"
#include "pa-collect/run/misuse.h"
#include "pa-collect/selftest/self_test.h"

static int fail(const struct error *error, int exit_status)
{
    message_print(MESSAGE_PROBLEM, "%s", error->text);
    return exit_status;
}

static int finish_output(void)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return EXIT_SUCCESS;
    message_print(MESSAGE_PROBLEM, "cannot write to standard output: %s", strerror(errno));
    return EXIT_OWN_FAILURE;
}

static int show(const struct collect_options *options)
{
    struct setup setup;
    struct error error;
    const bool ready = setup_make(&setup, options, NULL, &error);
    int outcome = EXIT_SUCCESS;
    if (ready && options->action == COLLECT_SELF_TEST)
        outcome = (int)self_test_run(&setup, stdout);
    else if (ready && options->action == COLLECT_PLAN)
        listing_write_plan(&setup, stdout);
    else if (ready && options->action == COLLECT_DOCTOR)
        doctor_run(&setup, stdout);
    else if (ready)
        listing_write_events(&setup, stdout);
    setup_free(&setup);
    if (!ready)
        return fail(&error, EXIT_OWN_FAILURE);
    return finish_output() == EXIT_SUCCESS ? outcome : EXIT_OWN_FAILURE;
}

/* Every rank meets the same fault, so one on each node tells it. The others give it time to, since
 * a launcher ends the job at the first failure. */
static int refuse(const struct job_place *job, const struct error *error, int exit_status)
{
    if (job->local_rank == 0)
        return fail(error, exit_status);
    sleep(1);
    return exit_status;
}

static int run(struct setup *setup)
{
    const struct job_place *job = &setup->machine.job;
    struct error error;
    if (!misuse_check_rank(setup, &error))
        return refuse(job, &error, EXIT_OWN_FAILURE);
    if (setup->site == SITE_LAUNCHER || setup->options->attach_pid)
        return driver_run(setup);
    int exit_status;
    if (job->is_rank) {
        mpi_threads_watch();
        if (shield_stand_in(&exit_status))
            return exit_status;
    }
    guardian_start();
    exit_status = driver_run(setup);
    guardian_stop();
    return exit_status;
}

static int measure(const struct collect_options *options, const char *program)
{
    child_prepare_descriptors();
    signals_take_over();
    struct error error;
    if (!descriptors_check(&error))
        return fail(&error, EXIT_OWN_FAILURE);
    witnesses_start();
    struct setup setup;
    const int exit_status = setup_make(&setup, options, program, &error)
                                ? run(&setup)
                                : refuse(&setup.machine.job, &error, EXIT_OWN_FAILURE);
    setup_free(&setup);
    witnesses_stop();
    return exit_status;
}

static int launch(const struct collect_options *options)
{
    struct error error;
    if (!misuse_check_program(options, &error))
        return fail(&error, EXIT_OWN_FAILURE);
    int cause;
    char *program = program_find(options->command[0], &cause);
    if (!program)
        return fail(&error, program_refusal(options->command[0], cause, &error));
    const int exit_status = measure(options, program);
    free(program);
    return exit_status;
}

static int attach_all(const struct collect_options *given)
{
    static char name[] = "all";
    struct error error;
    struct id_list processes;
    const bool found = running_process_list(&processes, &error);
    struct collect_options options = *given;
    options.attach_pid = found ? (uint32_t)processes.ids[0] : 0;
    options.attach_all = &processes;
    options.no_source = true; /* it may be other people's, and a run folder gets passed on */
    options.command = (char *[]){name, NULL};
    AUTO_FREE char *program = format_text("/proc/%u/exe", options.attach_pid);
    const int exit_status = found ? measure(&options, program) : fail(&error, EXIT_OWN_FAILURE);
    free(processes.ids);
    return exit_status;
}

static int attach(const struct collect_options *given)
{
    if (given->attach_name && strcmp(given->attach_name, "all") == 0)
        return attach_all(given);
    struct error error;
    pid_t pid = (pid_t)given->attach_pid;
    if (given->attach_name && !running_process_await(given->attach_name, &pid, &error))
        return fail(&error, EXIT_OWN_FAILURE);
    struct running_process process;
    const bool found = running_process_find(pid, &process, &error);
    struct collect_options options = *given;
    options.attach_pid = (uint32_t)process.pid;
    options.command = process.command;
    const int exit_status =
        found ? measure(&options, process.program) : fail(&error, EXIT_OWN_FAILURE);
    running_process_free(&process);
    return exit_status;
}

static int act(const struct collect_options *options)
{
    message_set_quiet(options->quiet);
    switch (options->action) {
    case COLLECT_RUN:
        return options->attach_pid || options->attach_name ? attach(options) : launch(options);
    case COLLECT_PLAN:
    case COLLECT_LIST:
    case COLLECT_DOCTOR:
    case COLLECT_SELF_TEST:
        return show(options);
    case COLLECT_HELP:
        help_write(stdout);
        break;
    case COLLECT_VERSION:
        puts("pa-collect (Cyclebook) " CYCLEBOOK_VERSION);
        break;
    }
    return finish_output();
}

int main(int argc, char **argv)
{
    memory_on_exhaustion("pa-collect", EXIT_OWN_FAILURE);
    struct collect_options options;
    struct error error;
    const int exit_status = collect_options_parse(argc, argv, &options, &error)
                                ? act(&options)
                                : fail(&error, EXIT_OWN_FAILURE);
    collect_options_free(&options);
    return exit_status;
}
