"""The program's input, output, signals and exit status are its own."""
import os
import re
import resource
import select
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from collecting import is_stopped, process_status, wait_until
from collecting import collect_fixture  # noqa: F401

either_method = pytest.mark.parametrize("method", [[], ["--no-ptrace"]], ids=["ptrace", "without"])
WAIT_FOR_A_LINE = ["sh", "-c", "echo $$; read line; echo $line"]


def test_output_and_arguments_pass_through(collect):
    result = collect("printf", "%s|", "a b", "", "-o", "it's")
    assert result.stdout == "a b||-o|it's|"
    assert all(line.startswith("pa-collect: ") for line in result.stderr.splitlines())
    assert "will run printf once" in result.stderr.splitlines()[0]
    stored = collect.info()["command"]
    assert subprocess.check_output(stored, shell=True, text=True) == result.stdout


def test_quiet_leaves_only_the_programs_words(collect):
    assert collect("--quiet", "sh", "-c", "echo oops >&2").stderr == "oops\n"


@either_method
@pytest.mark.parametrize("script, status", [("exit 7", 7), ("kill -USR1 $$", 128 + signal.SIGUSR1)])
def test_exit_status(collect, method, script, status):
    collect(*method, "sh", "-c", script, status=status)
    assert (collect.info()["status"], collect.info()["exit_status"]) == ("failed", str(status))


@either_method
@pytest.mark.parametrize("text, mode, status, cause", [
    (None, 0, 127, "not found"),
    ("#!/bin/sh\n", 0o644, 126, "chmod +x"),
    ("#!/no/such/shell\n", 0o755, 127, "interpreter"),
])
def test_program_that_cannot_run_leaves_nothing(collect, method, text, mode, status, cause):
    if text:
        (collect.cwd / "job").write_text(text)
        (collect.cwd / "job").chmod(mode)
    assert cause in collect(*method, "./job", status=status).stderr
    assert not collect.folder.exists()


def without_glibcs_signals(text):
    """glibc keeps signals 32 and 33 for itself, and sets them up in any process with threads."""
    return re.sub(r"(?<=SigIgn:\t)\w+", lambda mask: hex(int(mask[0], 16) & ~(3 << 31)), text)


def test_program_inherits_nothing_of_the_collectors(collect):
    def unusual_start():
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR2])
        resource.setrlimit(resource.RLIMIT_NOFILE, (100, 200))

    for probe in (["grep", "-hE", "^Sig(Blk|Ign)|open files", "/proc/self/status",
                   "/proc/self/limits"], ["ls", "/proc/self/fd"], ["env"]):
        options = {"preexec_fn": unusual_start, "input": "", "env": dict(os.environ)}
        bare = subprocess.check_output(probe, text=True, **options)
        measured = collect("--repeat", "2", "--no-waits", *probe, **options).stdout
        measured = re.sub(r"(?m)^PA_COLLECT_SOCKET=.*\n", "", measured)  # for libparegion
        assert without_glibcs_signals(measured) == 2 * without_glibcs_signals(bare)
        collect.folder.rename(collect.cwd / probe[0])


def test_closed_standard_descriptors_do_not_spoil_the_files(collect):
    collect("--repeat", "2", "true", preexec_fn=lambda: os.closerange(0, 3))
    assert collect.statuses() == {1: "complete", 2: "complete"}


@either_method
def test_signal_is_passed_on(collect, method):
    script = "trap 'echo caught; exit 0' USR1; echo ready; while :; do sleep 0.02; done"
    with collect.start(*method, "sh", "-c", script) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGUSR1)
        assert (process.stdout.readline(), process.wait()) == ("caught\n", 0)
    assert collect.statuses() == {1: "complete"}


# A real-time signal is queued, so every copy shows. The last one ends the count.
QUEUED, LAST = signal.SIGRTMIN, signal.SIGRTMIN + 1
COUNT_SIGNALS = f"""import os, signal, sys
signal.pthread_sigmask(signal.SIG_BLOCK, [{QUEUED}, {LAST}])
if sys.argv[1] == "leaves":
    os.setpgid(0, 0)
print("ready", flush=True)
count = 0
while signal.sigwait([{QUEUED}, {LAST}]) == {QUEUED}:
    count += 1
print(count)
"""


def send_to_namesakes(pid, number):
    """As killall would, among the processes of this one collector."""
    family = [pid, *map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split())]
    for each in reversed(family):
        if os.readlink(f"/proc/{each}/exe") == os.readlink(f"/proc/{pid}/exe"):
            os.kill(each, number)


@pytest.mark.parametrize("senders, group, rank", [
    ([os.killpg], "stays", {}), ([os.kill], "stays", {}), ([os.killpg, os.kill], "stays", {}),
    ([send_to_namesakes], "stays", {}), ([os.killpg, os.kill], "leaves", {}),
    ([os.killpg, os.kill], "stays", {"PMI_RANK": "0", "PMI_SIZE": "1"}),
], ids=["group", "collector", "both", "by name", "program in its own group", "rank"])
def test_each_signal_arrives_once(collect, senders, group, rank):
    with collect.start(sys.executable, "-c", COUNT_SIGNALS, group, start_new_session=True,
                       env={**os.environ, **rank}) as process:
        process.stdout.readline()
        for send in 20 * senders:
            send(process.pid, QUEUED)
        process.send_signal(LAST)
        assert (int(process.stdout.read()), process.wait()) == (20 * len(senders), 0)


@pytest.mark.parametrize("name", ["USR1", "TERM"])
def test_signal_to_the_group_from_a_process_that_is_gone_is_the_programs_own(collect, name):
    """Under polling, and with the collector stopped until the sender has been reaped."""
    script = (f"trap 'echo caught' {name}; trap 'exit 0' {LAST:d}; "
              f"(trap '' {name}; kill -STOP $PPID; echo ready; kill -{name} 0); echo reaped; "
              "while :; do sleep 0.02; done")
    with collect.start("sh", "-c", script, deny="perf", start_new_session=True) as process:
        assert process.stdout.readline() == "ready\n"
        # The library holds back a signal that would end the run, until the collector goes on.
        select.select([process.stdout], [], [], 0.2)
        process.send_signal(signal.SIGCONT)
        assert [process.stdout.readline() for _ in range(2)] == ["caught\n", "reaped\n"]
        process.send_signal(LAST)
        assert (process.stdout.read(), process.wait()) == ("", 0)
    assert collect.statuses() == {1: "complete"}


@either_method
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_interruption_saves_a_partial_pass_and_starts_no_other(collect, method, number):
    with collect.start(*method, "--repeat", "3", "sh", "-c",
                       "[ -e seen ] || exec touch seen; echo ready; exec cat",
                       preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        process.stdin.write("read\n")
        process.stdin.flush()
        assert [process.stdout.readline() for _ in range(2)] == ["ready\n", "read\n"]
        process.send_signal(number)
        assert process.wait() == 128 + number
    assert collect.statuses() == {1: "complete", 2: "partial"}
    assert int(collect.rows(2)[0]["cpu_ns"]) > 0


def test_pass_is_saved_while_a_program_takes_its_time_over_sigterm(collect):
    with collect.start("sh", "-c", "trap '' TERM; echo ready; read line; exit 3") as process:
        process.stdout.readline()
        process.terminate()
        wait_until(lambda: collect.statuses() == {1: "partial"})
        assert collect.rows()[0]["status"] == "partial"
        process.stdin.close()
        assert process.wait() == 3


def test_sigterm_reaches_the_program_behind_a_wrapper(collect):
    with collect.start("sh", "-c", "sh -c 'echo $$; read line'; true") as process:
        inner = int(process.stdout.readline())
        process.terminate()
        assert process.wait() == 128 + signal.SIGTERM
        wait_until(lambda: not process_status(inner))


@pytest.mark.alone  # the collector must have seen the script's child
@pytest.mark.parametrize("words", [
    ["--no-ptrace", *WAIT_FOR_A_LINE], ["sh", "-c", '"$@"; true', "sh", *WAIT_FOR_A_LINE]])
def test_killed_collector_leaves_no_process_and_blocks_no_resume(collect, words):
    with collect.start(*words) as process:
        pid = int(process.stdout.readline())
        process.kill()
        wait_until(lambda: not process_status(pid))
    assert collect.statuses() == {}
    collect("--resume", *words)
    assert sorted(collect.contents()) == ["pass01-rank0.counts.csv", "pass01-rank0.info.csv"]


@either_method
def test_stopped_program_stays_stopped_until_continued(collect, method):
    """In a group of its own, which no SIGCONT to the other tests' group can reach."""
    with collect.start(*method, *WAIT_FOR_A_LINE, preexec_fn=os.setpgrp) as process:
        pid = int(process.stdout.readline())
        os.kill(pid, signal.SIGSTOP)
        wait_until(lambda: is_stopped(pid))
        process.stdin.close()
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(0.3)
        os.kill(pid, signal.SIGCONT)
        assert process.wait() == 0


@either_method
def test_suspending_the_job_stops_both_and_continues_both(collect, method):
    def own_job():
        os.setpgid(0, 0)
        signal.signal(signal.SIGTSTP, signal.SIG_DFL)

    with collect.start(*method, *WAIT_FOR_A_LINE, preexec_fn=own_job) as process:
        pid = int(process.stdout.readline())
        for _ in range(2):
            os.killpg(process.pid, signal.SIGTSTP)
            wait_until(lambda: is_stopped(process.pid) and is_stopped(pid))
            os.killpg(process.pid, signal.SIGCONT)
            wait_until(lambda: not is_stopped(process.pid) and not is_stopped(pid))
        assert process.communicate("on\n")[0] == "on\n"
        assert process.returncode == 0
