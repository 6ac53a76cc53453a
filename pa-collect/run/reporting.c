#include "pa-collect/run/reporting.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/util/memory.h"
#include "core/util/output_file.h"
#include "pa-collect/os/child.h"
#include "pa-collect/os/message.h"
#include "pa-collect/os/proc_task.h"
#include "pa-collect/os/program.h"
#include "pa-collect/os/signals.h"

#define REPORTER "pa-report"

enum { REPORTER_USAGE_STATUS = 2 };

static char *find_reporter(void)
{
    int cause;
    char *found = NULL;
    char *own = proc_task_program(getpid());
    if (own) {
        char *beside = format_text("%.*s" REPORTER, (int)(program_base_name(own) - own), own);
        found = program_find(beside, &cause);
        free(beside);
        free(own);
    }
    return found ? found : program_find(REPORTER, &cause);
}

/* pa-report checks an output's name before it answers --version, and says what is wrong. */
static bool accepts_name(const char *reporter, const char *report, struct error *error)
{
    struct arena words = {0};
    char *arguments[] = {arena_format(&words, REPORTER), arena_format(&words, "-o"),
                         arena_format(&words, "%s", report), arena_format(&words, "--version"),
                         NULL};
    const int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
    const struct child_request request = {
        .path = reporter, .arguments = arguments, .input = nowhere, .output = nowhere};
    int status;
    const bool ran = child_run(&request, &status, error);
    close(nowhere);
    arena_free(&words);
    return ran && (status != REPORTER_USAGE_STATUS ||
                   FAIL(error, "--report %s: pa-report cannot write such a file", report));
}

char *reporting_prepare(const struct collect_options *options, struct error *error)
{
    struct output_file *trial = output_file_open(options->report, error);
    if (!trial)
        return NULL;
    output_file_discard(trial);
    char *reporter = find_reporter();
    if (!reporter)
        error_set(error, "--report needs pa-report, which is neither beside pa-collect nor on "
                         "PATH; leave it out, and run pa-report on the run folder elsewhere");
    if (reporter && !accepts_name(reporter, options->report, error)) {
        free(reporter);
        return NULL;
    }
    return reporter;
}

static bool run_reporter(const char *reporter, const struct collect_options *options,
                         const char *folder, struct error *error)
{
    struct arena words = {0};
    char *arguments[] = {
        arena_format(&words, REPORTER),
        arena_format(&words, "-o"),
        arena_format(&words, "%s", options->report),
        arena_format(&words, "%s%s", folder[0] == '-' ? "./" : "", folder),
        options->quiet ? NULL : arena_format(&words, "--format"),
        arena_format(&words, "text"),
        NULL,
    };
    const struct child_request request = {
        .path = reporter, .arguments = arguments, .input = STDIN_FILENO, .output = STDERR_FILENO};
    int status;
    const bool ran = child_run(&request, &status, error);
    arena_free(&words);
    if (ran && status != 0)
        return FAIL(error, "pa-report failed with status %d; the counts are safe in %s", status,
                    folder);
    return ran;
}

bool reporting_conclude(const char *reporter, const struct collect_options *options, char *folder,
                        int exit_status, struct error *error)
{
    if (signals_interruption() || options->as_rank)
        return true;
    if (reporter)
        return run_reporter(reporter, options, folder, error);
    if (exit_status == 0) {
        char *quoted = program_quote((char *const[]){folder, NULL});
        message_print(MESSAGE_PROGRESS, "done; for the report, run: pa-report %s", quoted);
        free(quoted);
    }
    return true;
}
