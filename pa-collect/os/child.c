#include "pa-collect/os/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "pa-collect/os/clock.h"
#include "pa-collect/os/exit_status.h"
#include "pa-collect/os/shield.h"
#include "pa-collect/os/signals.h"

static struct rlimit original_file_limit;

void child_prepare_descriptors(void)
{
    int descriptor;
    while ((descriptor = open("/dev/null", O_RDWR | O_CLOEXEC)) >= 0 && descriptor <= STDERR_FILENO)
        continue;
    if (descriptor >= 0)
        close(descriptor);
    getrlimit(RLIMIT_NOFILE, &original_file_limit);
    const rlim_t most = original_file_limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){.rlim_cur = most, .rlim_max = most});
}

static _Noreturn void become_program(const struct child_request *request, int channel)
{
    prctl(PR_SET_PDEATHSIG, request->dies_gently ? SIGTERM : SIGKILL, 0, 0, 0);
    shield_rejoin_group();
    dup2(request->input, STDIN_FILENO);
    dup2(request->output, STDOUT_FILENO);
    for (char *const *setting = request->settings; setting && *setting; setting++)
        putenv(*setting);
    if (original_file_limit.rlim_max)
        setrlimit(RLIMIT_NOFILE, &original_file_limit);

    char token = 0;
    if (write(channel, &token, 1) != 1 || read(channel, &token, 1) != 1)
        _exit(EXIT_OWN_FAILURE);
    signals_restore();
    execvp(request->path, request->arguments); /* gives a script with no #! line to the shell */
    const int cause = errno;
    send(channel, &cause, sizeof cause, MSG_NOSIGNAL);
    _exit(EXIT_NOT_EXECUTABLE);
}

bool child_start(const struct child_request *request, struct child *child, struct error *error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return FAIL(error, "cannot start %s: %s", request->path, strerror(errno));
    *child = (struct child){.pid = fork(), .channel = ends[0]};
    const int cause = errno;
    if (child->pid == 0) {
        close(ends[0]);
        become_program(request, ends[1]);
    }
    close(ends[1]);
    char token;
    if (child->pid > 0 && read(child->channel, &token, 1) == 1) {
        signals_adopt(child->pid);
        return true;
    }
    child_close(child);
    return FAIL(error, "cannot start %s: %s", request->path,
                child->pid < 0 ? strerror(cause) : "it was killed at once");
}

void child_release(const struct child *child)
{
    send(child->channel, "", 1, MSG_NOSIGNAL);
}

void child_note_status(struct child *child, int status)
{
    child->stopped = WIFSTOPPED(status);
    child->ended = WIFEXITED(status) || WIFSIGNALED(status);
    child->fatal_signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    if (child->ended)
        child->exit_status =
            child->fatal_signal ? EXIT_SIGNAL_BASE + child->fatal_signal : WEXITSTATUS(status);
}

void child_wait(struct child *child)
{
    while (!child->ended) {
        int status;
        if (waitpid(child->pid, &status, WNOHANG | WUNTRACED | WCONTINUED) > 0)
            child_note_status(child, status);
        else if (child->stopped && signals_suspend_if_asked())
            child->stopped = false;
        else
            signals_wait(child->pid, FOREVER_NS);
    }
}

int child_exec_error(const struct child *child)
{
    int cause;
    return recv(child->channel, &cause, sizeof cause, MSG_DONTWAIT) == sizeof cause ? cause : 0;
}

void child_close(struct child *child)
{
    if (child->pid == 0)
        return;
    if (child->pid > 0 && !child->ended) {
        kill(child->pid, SIGKILL);
        waitpid(child->pid, NULL, 0);
    }
    close(child->channel);
    child->pid = 0;
}

bool child_run(const struct child_request *request, int *exit_status, struct error *error)
{
    struct child child;
    if (!child_start(request, &child, error))
        return false;
    child_release(&child);
    child_wait(&child);
    const int cause = child_exec_error(&child);
    child_close(&child);
    *exit_status = child.exit_status;
    return !cause || FAIL(error, "%s: cannot run it: %s", request->path, strerror(cause));
}
