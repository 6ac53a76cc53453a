"""Awkward programs do under pa-collect's default what they do alone, once, and get a workbook.

A row is a line of bash, in which $M is either nothing or pa-collect. Every program adds a line to
the file `runs`; `counted` does that for those that are not ours. Bursts come at a hundred times
their usual rate.
"""
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import pytest

PATIENCE_S = 60
PASSWORD = "made-up-password"
NOBODY, STRANGER = 65534, 65533
AS_NOBODY = f"setpriv --reuid={NOBODY} --regid={NOBODY} --clear-groups" if os.geteuid() == 0 else ""


class Row(NamedTuple):
    """`output`, `status`, `errors` and `files` are what the program must give alone."""
    line: str
    output: str = ""
    status: int = 0
    errors: str = ""  # a part of standard error
    files: dict[str, str] = {}
    needs: str = ""  # a line of bash that fails where the row cannot work
    is_interrupted: bool = False  # pa-collect then leaves the report to the user


def story(program, name, output="", **more):
    return Row(f"exec $M awkward_{program} {name}", output, **more)


def script(text, output="", **more):
    return Row(f"exec $M sh -c 'echo >> runs; {text}'", output, **more)


def sanitized(kind, name, output="", **more):
    """Older ThreadSanitizers cannot cope with a newer kernel's random addresses."""
    start = "ASAN_OPTIONS=symbolize=0 UBSAN_OPTIONS= " + ("setarch -R" if kind == "thread" else "")
    return Row(f"{start} $M bugs-{kind} {name}", output, needs=f"{start} bugs-{kind} none", **more)


def lines(*items):
    return "".join(f"{item}\n" for item in items)


def died_of(number):
    return 128 + number


CAN_TRACE = "awkward_lives traceme"
IS_SETUID = f"{AS_NOBODY} setuid user | grep another"
PYTHON = 'open("runs", "a").write("\\n")\n'

ROWS = {
    # Input, output and files
    "process substitution": Row("$M counted sort -n -o sorted <(seq 1000 -1 1)",
                                files={"sorted": lines(*range(1, 1001))}),
    "output substitution": Row("$M counted cp <(seq 3) >(wc -l); wait $!", "3\n"),
    "fifo to read": Row("mkfifo f; seq 10 > f & $M counted wc -l f", "10 f\n"),
    "fifo to write": Row("mkfifo f; cat f & echo sent | $M counted dd of=f status=none", "sent\n"),
    "update in place": Row("echo a > state; $M counted sed -i s/a/aa/ state",
                           files={"state": "aa\n"}),
    "input removed": Row("seq 3 > queue; $M counted gzip -n queue; zcat queue.gz", "1\n2\n3\n"),
    "output to a file": Row("$M counted seq 2 >> log", files={"log": "1\n2\n"}),
    "inherited descriptor": Row("$M counted sh -c 'cat <&7 >&8' 7<<< text 8> copy",
                                files={"copy": "text\n"}),
    "unread pipe": Row("seq 3 | { $M counted true; cat; }", "1\n2\n3\n"),
    "half-read pipe": Row("seq 3 | { $M counted sh -c 'read a'; cat; }", "2\n3\n"),
    "half-read file": Row("seq 3 > in; { $M counted head -n1; echo rest; cat; } < in",
                          "1\nrest\n2\n3\n"),
    "large pipe": Row("head -c 30000000 /dev/zero | $M counted wc -c", "30000000\n"),
    "broken pipe": Row("$M counted yes | head -n1", "y\n", died_of(signal.SIGPIPE)),
    "closed input": Row("$M awkward_limits closed <&-", errors="0 is closed"),
    "closed output": Row("$M awkward_limits closed >&-", errors="1 is closed"),
    "hidden password": Row(f"typist $'{PASSWORD}\\n' $M awkward_limits password",
                           f"{len(PASSWORD)} letters, terminal\nshown: password:\r\n"),
    "caught ctrl-c": Row("typist $'\\003' $M awkward_signals ctrl-c", "caught\nshown: ready:^C",
                         is_interrupted=True),

    # Sanitizers and debuggers
    "asan": sanitized("address", "none", "done\n"),
    "lsan finds a leak": sanitized("address", "leak", status=1, errors="100 byte(s) leaked"),
    "tsan": sanitized("thread", "none", "done\n"),
    "ubsan finds an overflow": sanitized("undefined", "overflow", "-2147483648\n",
                                         errors="signed integer overflow"),
    "asan behind a script": Row("$M sh -c 'bugs-address none; echo $?'", "done\n0\n",
                                needs="bugs-address none"),
    "traceme": story("lives", "traceme", "traced\n", needs=CAN_TRACE),
    "attach": story("lives", "attach", "attached\n", needs="awkward_lives attach | grep attached"),
    "strace": Row("$M counted strace -qq -a0 -e trace=exit_group false", status=1,
                  errors="exit_group(1)", needs="strace true"),
    "gdb": Row("DEBUGINFOD_URLS= $M counted gdb -nx -batch-silent -ex run --args echo debugged",
               "debugged\n", needs=f"command -v gdb && {CAN_TRACE}"),

    # Calls that a stop or a signal would interrupt
    "epoll_wait while a child exits": story("signals", "epoll", "timed out\n"),
    "sigtimedwait while a child exits": story("signals", "sigtimedwait", "timed out\n"),
    "recv while a child exits": story("signals", "recv", "timed out\n"),
    "huge writes to a pipe": story("transfers", "pipes", "whole\n"),
    "huge sends and receives": story("transfers", "sockets", "whole\n"),
    "huge random reads": story("transfers", "random", "whole\n"),
    "huge copies between files": story("transfers", "files", "whole\n"),
    "dd": Row("$M counted dd if=/dev/zero of=/dev/null bs=64M count=12 status=noxfer",
              errors="12+0 records in"),
    "event loop": story("signals", "event-loop", "0 interrupted\n"),

    # Signals
    "kill 0": script('sleep 60 & trap "" TERM; kill 0; echo done', "done\n"),
    "kill 0 in an exit trap": script('trap "trap \\"\\" TERM; (kill 0)" EXIT; exit 4', status=4),
    "kill -USR1 0 from a subshell": script(
        'trap "echo caught" USR1; (trap "" USR1; kill -USR1 0); sleep 0.05', "caught\n"),
    "20000 signals": story("signals", "many", "20000 caught\n"),
    "sigprof": story("signals", "sigprof", "profiled\n"),
    "alarm": story("signals", "alarm", "interrupted\n"),
    "sigsegv handler": story("signals", "write-barrier", "2000 caught\n"),
    "sigtrap handler": story("signals", "trap", "1 caught\n"),
    "queued signals": story("signals", "queued", lines(*(f"{n} from itself" for n in (1, 2, 3)))),
    "inherited masks": Row(
        "env --default-signal --ignore-signal=HUP,CHLD --block-signal=USR2 "
        "$M awkward_signals dispositions",
        f"{signal.SIGHUP:d} ignored\n{signal.SIGUSR2:d} blocked\n{signal.SIGCHLD:d} ignored\n",
        needs="env --default-signal true"),
    "timeout": Row("$M counted timeout 0.05 sleep 60", status=124),

    # Bad ends
    "exit status": script("echo failed >&2; exit 3", status=3, errors="failed"),
    "crash in a thread": story("signals", "crash", status=died_of(signal.SIGSEGV)),
    "abort": story("signals", "abort", status=died_of(signal.SIGABRT), errors="giving up"),
    "sigkill": story("signals", "killed", status=died_of(signal.SIGKILL)),
    "exit among threads": story("lives", "exit-among-threads", status=3),

    # Threads and processes
    "many short threads": story("lives", "threads", "2000 threads\n"),
    "many short processes": script("for i in $(seq 100); do /bin/echo; done | wc -l", "100\n"),
    "daemon": Row("mkfifo go; $M awkward_lives daemon && : > go", "still here\n"),
    "exec from a thread": story("lives", "exec-from-thread", "replaced\n"),
    "main thread ends first": story("lives", "main-ends-first", "outlived\n"),
    "vfork": story("lives", "vfork", "child\nstatus 0\n"),
    "posix_spawn": story("lives", "spawn", "child\nstatus 0\n"),
    "fork among threads": story("lives", "fork-among-threads", "status 0\n"),
    "pthread_cancel": story("lives", "cancel", "cancelled\n"),
    "robust lock": story("lives", "robust-lock", "owner died\n"),
    "stopped child": story("lives", "stopped-child", "status 7\n"),
    "subreaper": story("lives", "subreaper", "2 reaped\n"),
    "coroutine": story("lives", "coroutine", "back\n"),
    "openmp tasks": story("lives", "openmp", "6 tasks\n"),
    "static": story("lives-static", "cancel", "cancelled\n"),

    # Descriptors, limits and privileges
    "closefrom": story("limits", "close-all", "descriptor 3\n"),
    "descriptors reused": Row("ulimit -n 256; $M awkward_limits reuse-descriptors", "0 bytes\n"),
    "every descriptor": Row("ulimit -Sn 64; $M awkward_limits every-descriptor", "61 opened\n"),
    "limit on address space": story("limits", "address-space", "allocated\n"),
    "no files allowed": story("limits", "no-files", "done\n"),
    "smallest stack": story("limits", "small-stack", "done\n"),
    "not dumpable": Row(f"{AS_NOBODY} $M awkward_limits no-dumps", "done\n",
                        needs=f"{AS_NOBODY} true"),
    "seccomp refuses": story("limits", "sandbox-refuses", "done\n"),
    "seccomp kills": story("limits", "sandbox-kills", "done\n"),
    "setuid": Row(f"{AS_NOBODY} $M setuid user", "another user\n", needs=IS_SETUID),
    "setuid behind a script": Row(f"{AS_NOBODY} $M sh -c 'setuid user; exit'", "another user\n",
                                  needs=IS_SETUID),
    "execute-only": Row(f"{AS_NOBODY} $M execute-only user", "own user\n",
                        needs=f"{AS_NOBODY} true"),

    # Everyday tools
    "python": Row(f"$M {sys.executable} -c '{PYTHON}import multiprocessing as m\n"
                  "with m.get_context(\"fork\").Pool(2) as pool: print(pool.map(abs, [-1, -2]))'",
                  "[1, 2]\n"),
    "perl": Row("$M counted perl -e '$SIG{ALRM} = sub { print `echo woke`; exit 5 }; "
                "kill ALRM => $$; sleep 60'", "woke\n", 5, needs="command -v perl"),
    "make -j": Row("printf 'all: a b c\\n\\t@cat $^\\na b c:\\n\\t@echo $@ >> $@\\n' > Makefile; "
                   "MAKEFLAGS= $M counted make -s -j3", "a\nb\nc\n", needs="command -v make"),
    "xargs -P": Row("seq 20 | $M counted xargs -P4 -n1 echo | sort -n", lines(*range(1, 21))),
}


class Outcome(NamedTuple):
    status: int
    output: str
    errors: str
    files: dict[str, bytes]


def run_line(line, folder, guard, tools, collector=""):
    """In a session of its own, since some rows signal their whole group."""
    folder.mkdir()
    folder.chmod(0o777)
    settings = {**os.environ, "PATH": f"{tools}/bin:{os.environ['PATH']}", "M": collector,
                "CYCLEBOOK_BURST_RATE": "100"}
    with subprocess.Popen([*guard, "bash", "-o", "pipefail", "-c", f"ulimit -c 0; {line}"],
                          cwd=folder, env=settings, start_new_session=True,
                          stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE) as process:
        try:
            output, errors = process.communicate(timeout=PATIENCE_S)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            raise
    status = process.returncode
    return Outcome(status if status >= 0 else died_of(-status), output.decode(), errors.decode(),
                   {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()})


def programs_own(outcome):
    """Without our messages, and the process ids and addresses in a sanitizer's."""
    errors = re.sub(r"(?m)^pa-(collect|report): .*\n", "", outcome.errors)
    return outcome._replace(errors=re.sub(r"==\d+==|0x[0-9a-f]+", "", errors))


def install_programs(folder, programs, repo):
    for program in [*programs.glob("awkward_*"), programs / "typist"]:
        shutil.copy(program, folder)
    (folder / "counted").write_text('#!/bin/sh\necho >> runs\nexec "$@"\n')
    (folder / "counted").chmod(0o755)
    Path(shutil.copy(programs / "awkward_limits", folder / "execute-only")).chmod(0o111)
    if os.geteuid() == 0:
        os.chown(shutil.copy(programs / "awkward_limits", folder / "setuid"), STRANGER, STRANGER)
        (folder / "setuid").chmod(0o4755)
    for kind in ("address", "thread", "undefined"):  # a row whose build fails is skipped
        subprocess.run(["cc", "-D_GNU_SOURCE", f"-I{repo}", "-pthread", f"-fsanitize={kind}", "-o",
                        folder / f"bugs-{kind}", repo / "tests/programs/awkward_bugs.c"])


@pytest.fixture(scope="module")
def tools(pa_collect, programs, repo):
    """Cyclebook and the programs, where a user who is not root can reach them."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)
        for part in ("bin", "lib"):
            shutil.copytree(pa_collect.parents[1] / part, folder / part, symlinks=True)
        install_programs(folder / "bin", programs, repo)
        yield folder


def run_row(row, guards, tools):
    """By machine. A row that needs nothing of the machine does the same alone on each."""
    results, alone = {}, None
    for machine, guard in guards.items():
        home = Path(tempfile.mkdtemp(dir=tools))
        home.chmod(0o777)
        if row.needs and run_line(row.needs, home / "trial", guard, tools).status != 0:
            continue
        if row.needs or not alone:
            alone = run_line(row.line, home / "alone", guard, tools)
        collector = "pa-collect --quiet -o ../run --report ../out.xlsx"
        results[machine] = (home, alone,
                            run_line(row.line, home / "measured", guard, tools, collector))
    return results


@pytest.fixture(scope="module")
def outcomes(request, tools, programs, sanitizer_logs):
    """No row depends on timing, so those that were selected run side by side."""
    guards = {"as is": [], "perf denied": [programs / "deny", "perf"]}
    chosen = {}
    for case in (item.callspec.params for item in request.session.items
                 if item.module is request.module):
        chosen.setdefault(case["name"], {})[case["machine"]] = guards[case["machine"]]
    pool = ThreadPoolExecutor(min(len(os.sched_getaffinity(0)), 8))
    yield {name: pool.submit(run_row, ROWS[name], own, tools) for name, own in chosen.items()}
    pool.shutdown(cancel_futures=True)


@pytest.mark.parametrize("name", ROWS)
@pytest.mark.parametrize("machine", ["as is", "perf denied"])
def test_program_does_what_it_does_alone(outcomes, pa_report, machine, name):
    row = ROWS[name]
    results = outcomes[name].result().get(machine)
    if not results:
        pytest.skip(f"this fails here even alone: {row.needs}")
    home, alone, measured = results

    assert (alone.status, alone.output) == (row.status, row.output), alone.errors
    assert row.errors in alone.errors
    for file, text in {"runs": "\n", **row.files}.items():
        assert alone.files[file].decode() == text

    assert measured.files.get("runs") == b"\n", measured.errors
    assert programs_own(measured) == programs_own(alone), measured.errors

    assert not any(PASSWORD.encode() in path.read_bytes() for path in (home / "run").iterdir())
    if row.is_interrupted:
        subprocess.run([pa_report, "-o", "out.xlsx", "run"], cwd=home, check=True)
    assert (home / "out.xlsx").exists(), measured.errors
    with zipfile.ZipFile(home / "out.xlsx") as workbook:
        assert b'name="Summary"' in workbook.read("xl/workbook.xml")
