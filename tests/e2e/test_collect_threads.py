"""Each thread gets its own row, with the figures that the program was built to have."""
import os
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

from collecting import (MS, Collector, assert_burnt, is_stopped, process_status, times_woken,
                        wait_until)
from collecting import collect_fixture  # noqa: F401


@pytest.fixture(params=["attaching", "ptrace"])
def method(request, collect):
    """The options for each of the methods that miss no thread."""
    collect.need_perf()
    yield ["--rerun", "-e", "cpu-clock"] if request.param == "ptrace" else []
    assert collect.info()["followed_by"] == request.param


def kernel_time(row):
    assert bool(row["kernel_ns"]) != bool(row["kernel_estimate_ns"])
    return int(row["kernel_ns"] or row["kernel_estimate_ns"])


@pytest.mark.parametrize("program", ["team", "team-static"])
def test_cpu_time_of_each_thread(collect, programs, method, program):
    collect(*method, programs / program, "burn:40", "burn:400", "burn:80")
    main, *workers = collect.rows()
    assert (main["name"], main["role"], main["creator"]) == (program, "starter", "")
    assert int(main["cpu_ns"]) < 20 * MS
    for ordinal, (row, milliseconds) in enumerate(zip(workers, [40, 400, 80], strict=True)):
        assert_burnt(row, milliseconds)
        assert (row["name"], row["role"]) == (f"burn:{milliseconds}", "worker")
        assert (row["creator"], row["ordinal"]) == ("0", str(ordinal))
        assert int(row["cpu_ns"]) <= int(row["elapsed_ns"]) <= int(main["elapsed_ns"])
        assert int(row["cpu"]) in os.sched_getaffinity(0)
    assert collect.info()["rows"] == "4"


@pytest.mark.alone
@pytest.mark.parametrize("deny", ["", "perf"])
def test_kernel_time_sleep_and_page_faults(collect, programs, deny):
    collect(programs / "team", "burn:200", "kernel:200", "sleep:50", "touch:3000", deny=deny)
    rows = collect.named()
    assert int(rows["burn:200"]["kernel_ns"]) < 50 * MS
    assert int(rows["kernel:200"]["kernel_ns"]) > 150 * MS
    sleeper = rows["sleep:50"]
    asleep = int(sleeper["elapsed_ns"]) - int(sleeper["cpu_ns"]) - int(sleeper["run_queue_ns"])
    assert asleep >= 45 * MS
    assert 45 <= int(sleeper["context_switches_count"]) < 100
    assert sleeper["kernel_ns"] == "" and kernel_time(sleeper) <= int(sleeper["cpu_ns"])
    assert 3000 <= int(rows["touch:3000"]["page_faults_count"]) < 3050
    assert ("seccomp" in collect.info().get("no_counters", "")) == (deny == "perf")
    assert collect.warnings() == ""


@pytest.mark.alone
@pytest.mark.parametrize("job, least, most", [("kernel:70", 45, 80), ("burn:70", 0, 25)])
def test_short_thread_gets_an_estimate_of_kernel_time(collect, programs, job, least, most):
    collect(programs / "team", job)
    row = collect.named()[job]
    assert row["kernel_ns"] == ""
    assert least * MS <= kernel_time(row) <= most * MS


@pytest.mark.alone
def test_threads_that_share_a_cpu_wait_in_the_run_queue(collect, programs):
    one_cpu = {min(os.sched_getaffinity(0))}
    collect(programs / "team", "burn:100", "burn:100",
            preexec_fn=lambda: os.sched_setaffinity(0, one_cpu))
    assert sum(int(row["run_queue_ns"]) for row in collect.rows()[1:]) > 80 * MS
    assert collect.info()["cpus"] == "1"


def test_software_events_land_in_their_own_row_and_column(collect, programs, method):
    collect.need_perf()
    pages = range(500, 8001, 500)
    jobs = [f"touch:{count}" for count in pages]
    collect(*method, "-e", "minor-faults,task-clock", "-e", "major-faults", "sh", "-c",
            '"$@"; true', "sh", programs / "team", *jobs)
    rows = collect.named()
    for count, job in zip(pages, jobs):
        assert count <= int(rows[job]["minor-faults"]) < count + 50
        assert int(rows[job]["major-faults"]) < 50
        assert int(rows[job]["task-clock"]) > 50 * count


@pytest.mark.parametrize("program", ["openmp", "openmp-static"])
def test_openmp_threads(collect, programs, program):
    collect(programs / program, "40",
            env={**os.environ, "OMP_NUM_THREADS": "3", "OMP_WAIT_POLICY": "passive"})
    for row, milliseconds in zip(collect.rows(), [40, 80, 120], strict=True):
        assert_burnt(row, milliseconds)
        assert (row["role"], row["status"]) == ("worker", "complete")


@pytest.mark.parametrize("story, name", [
    ("alive-at-exit", "pool"), ("main-ends-first", "last"), ("fork", "child")])
def test_awkward_lives(collect, programs, method, story, name):
    collect(*method, programs / "lives", story)
    main, other = collect.rows()
    assert (other["name"], other["creator"], other["status"]) == (name, "0", "complete")
    assert_burnt(other, 60)
    assert int(main["cpu_ns"]) < 20 * MS


def test_creator_and_ordinal(collect, programs, method):
    collect(*method, programs / "lives", "nested")
    assert [(row["name"], row["creator"], row["ordinal"]) for row in collect.rows()] == [
        ("lives", "", "0"), ("first", "0", "0"), ("outer", "0", "1"), ("inner", "2", "0")]


def test_exec_from_a_thread_keeps_its_row(collect, programs, method):
    collect(*method, programs / "lives", "exec-from-thread", programs / "team", "burn:30")
    old_main, caller, worker = collect.rows()
    assert (old_main["name"], caller["name"], worker["creator"]) == ("lives", "team", "1")
    assert int(old_main["cpu_ns"]) < 20 * MS
    assert_burnt(caller, 60)
    assert_burnt(worker, 30)


def test_daemon_is_left_running_and_untraced(collect, programs, method):
    with collect.start(*method, programs / "lives", "daemon") as process:
        daemon = int(process.stdout.readline())
        assert process.wait() == 0
        wait_until(lambda: process_status(daemon)["State"][0] == "S")
        assert process_status(daemon)["TracerPid"] == "0"
    wait_until(lambda: not process_status(daemon))
    row = collect.named()["daemon"]
    assert row["status"] == "partial"
    assert_burnt(row, 60)
    assert "outlived the program ('daemon')" in collect.warnings()
    assert collect.info()["status"] == "complete"


def few_descriptors():
    resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))


@pytest.mark.alone
@pytest.mark.parametrize("program, column",
                         [("lives", "cpu_ns"), ("lives-static", "cpu_estimate_ns")])
def test_each_of_ten_thousand_short_threads_has_a_time(collect, programs, program, column):
    """A static program cannot load the library through which threads report."""
    collect.need_perf()
    collect(programs / program, "one-after-another", "10000", preexec_fn=few_descriptors)
    main, *rows = collect.rows()
    assert [int(row["ordinal"]) for row in rows] == list(range(10000))
    assert all(row["cpu_ns"] or row["cpu_estimate_ns"] for row in rows)
    assert sum(bool(row[column]) for row in rows) > 9000
    assert 0 < int(main["measuring_kernel_ns"]) < int(main["elapsed_ns"])


def test_a_run_of_its_own_counts_thousands_of_short_threads(collect, programs):
    collect.need_perf()
    collect("--rerun", "-e", "task-clock", programs / "lives", "one-after-another", "2000",
            preexec_fn=few_descriptors)
    rows = collect.rows()[1:]
    assert [int(row["ordinal"]) for row in rows] == list(range(2000))
    assert all(row["task-clock"] and int(row["cpu_ns"]) > 0 for row in rows)


def test_threads_beyond_the_descriptors_keep_their_times(collect, programs):
    collect.need_perf()
    collect("-e", "task-clock", programs / "lives", "all-at-once", "100",
            preexec_fn=few_descriptors)
    rows = collect.rows()
    uncounted = sum(row["task-clock"] == "" for row in rows)
    assert len(rows) == 101 and all(int(row["cpu_ns"]) > 0 for row in rows)
    assert 101 - 64 < uncounted < 101
    assert f"{uncounted} threads could not be given counters" in collect.warnings()


@pytest.mark.parametrize("last_line", ['"$@"; cat /dev/null', 'exec "$@"', 'timeout 100 "$@"; :'])
def test_wrapper_script_and_its_small_commands_are_helpers(collect, programs, method, last_line):
    script = collect.cwd / "job.sh"
    script.write_text(f"#!/bin/sh\nmkdir -p out\n{last_line}\n")
    script.chmod(0o755)
    collect(*method, script, programs / "team", "burn:150")
    roles = {row["name"]: row["role"] for row in collect.rows()}
    assert (roles.pop("team"), roles.pop("burn:150")) == ("starter", "worker")
    assert "mkdir" in roles and set(roles.values()) == {"helper"}


def test_a_shell_alone_is_the_worker(collect):
    collect("sh", "-c", ":")
    assert [row["role"] for row in collect.rows()] == ["worker"]


@pytest.mark.parametrize("options", [[], ["--rerun", "-e", "task-clock"]])
def test_times_need_no_ptrace(collect, programs, options):
    collect.need_perf()
    collect(*options, programs / "team", "burn:50", "sleep:1", deny="ptrace")
    assert_burnt(collect.named()["burn:50"], 50)
    assert "sleep:1" in collect.named()
    assert collect.info()["followed_by"] == "attaching"


@pytest.mark.alone
def test_polling_when_ptrace_and_perf_are_denied(collect, programs):
    collect("sh", "-c", '"$@"; true', "sh", programs / "team", "burn:300", deny="ptrace,perf")
    row = collect.named()["burn:300"]
    assert 150 * MS < int(row["cpu_ns"]) < 320 * MS
    assert (row["role"], collect.named()["sh"]["role"]) == ("worker", "helper")
    assert collect.info()["followed_by"] == "polling"
    assert "can be missed" in collect.warnings()


@pytest.mark.alone
def test_polling_does_not_count_a_thread_twice_after_its_exec(collect, programs):
    collect(programs / "lives", "exec-from-thread", programs / "team", "sleep:50",
            deny="ptrace,perf")
    assert 55 * MS < sum(int(row["cpu_ns"]) for row in collect.rows()) < 95 * MS


@pytest.mark.alone
def test_polling_does_not_count_a_thread_twice_after_a_late_look(collect):
    """The thread is seen while it waits for its line, and its exec only long after."""
    script = ("import os, threading, time\n"
              "def work():\n"
              "    while time.thread_time() < 0.2: pass\n"
              "    print(os.getpid(), flush=True)\n"
              "    input()\n"
              "    os.execlp('sh', 'sh', '-c', 'echo replaced; read line')\n"
              "threading.Thread(target=work).start()")
    with collect.start(sys.executable, "-S", "-c", script, deny="perf") as process:
        pid = int(process.stdout.readline())
        enough = times_woken(process.pid) + 10
        wait_until(lambda: times_woken(process.pid) >= enough)
        process.send_signal(signal.SIGSTOP)
        wait_until(lambda: is_stopped(process.pid))
        print(file=process.stdin, flush=True)
        assert process.stdout.readline() == "replaced\n" and process_status(pid)["Threads"] == "1"
        time.sleep(0.3)
        process.send_signal(signal.SIGCONT)
        process.communicate("\n")
    assert sum(int(row["cpu_ns"]) > 190 * MS for row in collect.rows()) == 1


@pytest.mark.skipif(os.getuid() != 0, reason="every other test already runs without root")
@pytest.mark.parametrize("deny", ["", "ptrace", "perf"])
def test_without_root(collect, pa_collect, programs, deny):
    collect.need_perf()
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        home.chmod(0o777)
        for program in (pa_collect, programs / "team", programs / "deny"):
            shutil.copy(program, home)
        nobody = Collector(home / "pa-collect", home, home)
        nobody("./team", "burn:50", deny=deny, user=65534, group=65534, extra_groups=[])
        row = nobody.named()["burn:50"]
        assert (nobody.folder.stat().st_uid, row["role"]) == (65534, "worker")
        if deny != "perf":  # without its library, this collector has only its last look
            assert_burnt(row, 50)


def cores_available():
    lines = subprocess.check_output(["lscpu", "--parse=CPU,CORE"], text=True).splitlines()
    pairs = [line.split(",") for line in lines if not line.startswith("#")]
    return len({core for cpu, core in pairs if int(cpu) in os.sched_getaffinity(0)})


def placements(output):
    return [set(map(int, line.split()[1:])) for line in output.splitlines() if "cpus" in line]


@pytest.mark.skipif(cores_available() < 2, reason="binding needs two cores to show")
@pytest.mark.parametrize("wrapper", [[], ["sh", "-c", '"$@"; true', "sh"]])
@pytest.mark.parametrize("program", ["placed", "openmp", "openmp-static"])
def test_bind_gives_each_worker_its_own_core(collect, programs, program, wrapper):
    cores = cores_available()
    output = collect("--bind", *wrapper, programs / program, str(cores),
                     env={**os.environ, "OMP_NUM_THREADS": str(cores)}).stdout
    sets = placements(output)
    assert len(sets) == cores
    assert sorted(cpu for cpus in sets for cpu in cpus) == sorted(os.sched_getaffinity(0))
    assert collect.warnings() == ""


def test_bind_leaves_openmp_all_its_cpus(collect, programs):
    settings = {key: value for key, value in os.environ.items() if "OMP_" not in key}
    output = collect("--bind", programs / "openmp", env=settings).stdout
    cpus = len(os.sched_getaffinity(0))
    assert len(placements(output)) == cpus and f"procs {cpus}\n" in output


def test_bind_stays_inside_the_cpuset_and_warns_of_sharing(collect, programs):
    last_cpu = {max(os.sched_getaffinity(0))}
    output = collect("--bind", programs / "placed", "2",
                     preexec_fn=lambda: os.sched_setaffinity(0, last_cpu)).stdout
    assert placements(output) == [last_cpu, last_cpu]
    assert "some shared one" in collect.warnings()
