"""Kills, full disks, too few descriptors and rival collectors. Each assertion holds at any timing.

CYCLEBOOK_FAULT_ROUNDS multiplies the moments that are tried, and CYCLEBOOK_FAULT_SEED picks others.
"""
import resource
import shutil
import signal
import subprocess
import zipfile

import pytest
from collecting import Collector, collect_fixture, times_woken, wait_until  # noqa: F401
from exactly import need_exact_pass
from faulting import (ROUNDS, await_all_gone, finished_passes, hidden_files, living_in_session,
                      moments, seconds_of, signal_after, start_alone)
from made_up import PASSES, job, write_run
from sampled import Samples, sample_fixture  # noqa: F401

pytest_plugins = ["reporting"]

SCRIPT = "+a thread=one { [b burn=2 ]b } fork { burn=2 } join -a".split()


def limit(kind, most):
    return lambda: resource.setrlimit(kind, (most, most))


def assert_resumes(collect, words, count):
    kept = finished_passes(collect.folder)
    collect("--resume", *words)
    assert kept.items() <= finished_passes(collect.folder).items()
    assert collect.statuses() == {number: "complete" for number in range(1, count + 1)}


@pytest.mark.parametrize("method, number", [
    ([], signal.SIGKILL), (["--no-ptrace"], signal.SIGKILL), ([], signal.SIGTERM)])
def test_a_collector_that_is_killed_again_and_again_keeps_its_passes(collect, method, number):
    words = [*method, "--repeat", "4", collect.programs / "scripted", *SCRIPT]
    span = seconds_of(lambda: collect(*words))
    for moment in moments(2, span):
        shutil.rmtree(collect.folder)
        kept = {}
        for seconds in (moment, span / 3):
            signal_after(seconds, number, collect.command(["--resume", *words]), collect.cwd)
            assert kept.items() <= finished_passes(collect.folder).items(), moment
            kept = finished_passes(collect.folder)
        assert_resumes(collect, words, 4)


def test_what_a_killed_collector_leaves_is_reported_as_far_as_it_goes(sample, report):
    words = [sample.programs / "scripted", *SCRIPT]
    for moment in moments(2, seconds_of(lambda: sample(*words))):
        shutil.rmtree(sample.folder, ignore_errors=True)
        signal_after(moment, signal.SIGKILL, sample.command(words), sample.cwd)
        if finished_passes(sample.folder):
            assert len(report.values("run").rows) >= 4
        else:
            assert "run" in report.refusal("run")


def test_no_moment_of_a_start_leaves_a_process(sample):
    words = ["--pass", "2", "sh", "-c", "cat | cat | cat; true"]
    for moment in moments(4, seconds_of(lambda: sample("--no-sampling", *words[2:]))):
        shutil.rmtree(sample.folder, ignore_errors=True)
        signal_after(moment, signal.SIGKILL, sample.command(words), sample.cwd)
        assert finished_passes(sample.folder) == {}


@pytest.mark.parametrize("deny", ["ptrace", "ptrace,perf"])
def test_without_ptrace_a_wrapped_program_dies_with_the_collector_too(collect, deny):
    command = collect.command(["sh", "-c", "sh -c ': > started; read line'; true"], deny)
    with start_alone(command, collect.cwd) as process:
        wait_until((collect.cwd / "started").exists)
        enough = times_woken(process.pid) + 10  # it has looked for new processes by then
        wait_until(lambda: times_woken(process.pid) >= enough)
        assert len(living_in_session(process.pid)) >= 3
        process.kill()
        await_all_gone(process)


def test_resume_redoes_a_killed_exact_pass(pa_collect, programs, tmp_path):
    need_exact_pass(pa_collect)
    collect = Collector(pa_collect, programs, tmp_path, ("--no-sampling", "--exact", "always"))
    words = ["sh", "-c", "test -e stay && : > waiting && read line; : > stay"]
    with start_alone(collect.command(words), tmp_path) as process:
        wait_until((tmp_path / "waiting").exists)
        process.kill()
        await_all_gone(process)
    assert list(collect.statuses()) == [1]
    assert_resumes(collect, words, 2)
    assert hidden_files(collect.folder) == []


def test_rival_collectors_run_each_pass_once(collect):
    command = collect.command(["--resume", "--repeat", "3", "sh", "-c", "echo ran >> log"])
    for _ in range(2 * ROUNDS):
        rivals = [subprocess.Popen(command, cwd=collect.cwd, stdin=subprocess.DEVNULL,
                                   stderr=subprocess.PIPE, text=True) for _ in range(3)]
        for rival in rivals:
            message = rival.communicate()[1]
            assert rival.returncode == 0 or "another pa-collect is running pass" in message, message
        assert len(finished_passes(collect.folder)) == 3 * 2
        assert (collect.cwd / "log").read_text() == 3 * "ran\n"
        assert hidden_files(collect.folder) == []
        shutil.rmtree(collect.folder)
        (collect.cwd / "log").unlink()


def test_a_second_job_is_not_launched_into_a_running_pass(collect):
    launcher = collect.cwd / "launch"
    launcher.write_text('#!/bin/sh\necho launched\nread line\nexec "$@"\n')
    launcher.chmod(0o755)
    words = ["--launcher", launcher, "true"]
    with collect.start(*words) as first:
        assert first.stdout.readline() == "launched\n"
        second = collect(*words, status=125)
        assert second.stdout == "" and "another pa-collect is running pass 1" in second.stderr
        first.communicate("go\n")
    assert collect.statuses() == {1: "complete"} and hidden_files(collect.folder) == []


def test_a_disk_that_fills_in_a_later_pass_keeps_the_earlier_ones(collect):
    words = ["--repeat", "2", "sh", "-c", 'test -e ran && exec "$0" one-after-another 200; : > ran',
             collect.programs / "lives"]
    result = collect(*words, status=125, preexec_fn=limit(resource.RLIMIT_FSIZE, 4096))
    assert "pass02-rank0.counts.csv: cannot write it" in result.stderr
    assert sorted(collect.contents()) == ["pass01-rank0.counts.csv", "pass01-rank0.info.csv"]
    assert_resumes(collect, words, 2)


def test_too_few_descriptors_are_refused_before_the_program_runs(collect):
    result = collect("echo", "ran", status=125, preexec_fn=limit(resource.RLIMIT_NOFILE, 10))
    assert result.stdout == "" and "ulimit -Hn" in result.stderr
    assert not collect.folder.exists()


def test_more_code_files_than_descriptors_lose_no_thread(sample):
    sample.need_perf()
    numbers = range(10, 50)
    for number in numbers:
        shutil.copy("/bin/true", sample.cwd / f"true{number}")
    sample("--pass", "2", "sh", "-c", "for each in ./true*; do $each; done",
           preexec_fn=limit(resource.RLIMIT_NOFILE, 32))
    threads = Samples(sample).threads
    assert [row["name"] for row in threads] == ["sh", *(f"true{number}" for number in numbers)]
    assert all(row["cpu_ns"] or row["cpu_estimate_ns"] for row in threads)
    assert "code files could not be opened" in sample.warnings(2)


OUTPUTS = ["out.xlsx", "out.csv", "out.html"]
WRITE_ALL = [word for name in OUTPUTS for word in ("-o", name)] + ["run"]


@pytest.fixture
def older(tmp_path):
    """Puts older reports beside a run, and returns a function that does so again."""
    write_run(tmp_path / "run", job(2, 2), [PASSES[1], PASSES[2]])
    return lambda: [(tmp_path / name).write_bytes(b"older") for name in OUTPUTS]


def contents(path):
    """A workbook's and a page's bytes may hold the time of day."""
    data = path.read_bytes()
    if data == b"older" or path.suffix == ".csv":
        return data
    if path.suffix == ".html":
        return data.rstrip().endswith(b"</html>")
    with zipfile.ZipFile(path) as book:
        return {name: book.read(name) for name in book.namelist() if "docProps" not in name}


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_a_killed_report_leaves_each_file_old_or_whole(report, older, tmp_path, number):
    span = seconds_of(lambda: report.done(*WRITE_ALL))
    whole = {name: contents(tmp_path / name) for name in OUTPUTS}
    assert whole["out.html"] is True
    for moment in moments(3, span):
        older()
        signal_after(moment, number, [report.program, *WRITE_ALL], tmp_path)
        for name in OUTPUTS:
            assert contents(tmp_path / name) in (b"older", whole[name]), (moment, name)
    assert number == signal.SIGKILL or hidden_files(tmp_path) == []


def test_a_report_without_descriptors_is_whole_or_refused(report, older, tmp_path, monkeypatch):
    report.done(*WRITE_ALL)
    whole = {name: contents(tmp_path / name) for name in OUTPUTS}
    monkeypatch.setenv("ASAN_OPTIONS", "detect_leaks=0", prepend=":")  # that takes descriptors
    statuses = set()
    for most in [*range(4, 7 + ROUNDS), 64]:
        older()
        result = report.run(*WRITE_ALL, preexec_fn=limit(resource.RLIMIT_NOFILE, most))
        found = {name: contents(tmp_path / name) for name in OUTPUTS}
        if result.returncode:
            assert "open files" in result.stderr and set(found.values()) == {b"older"}, most
        else:
            assert found == whole, most
        statuses.add(result.returncode)
    assert statuses == {0, 1} and hidden_files(tmp_path) == []
