"""The sampling and exact passes as parts of a run, and attaching to a process."""
import os
import signal
import subprocess
from contextlib import contextmanager

import pytest

from collecting import MS, Collector, process_status, wait_until
from sampled import Samples, way_named
from sampled import sample_fixture  # noqa: F401


@pytest.fixture
def whole(pa_collect, programs, tmp_path):
    """A run for each kind of pass: counting, sampling and exact."""
    return Collector(pa_collect, programs, tmp_path, passes=["--rerun"])


@pytest.fixture
def plain(pa_collect, programs, tmp_path):
    return Collector(pa_collect, programs, tmp_path, passes=())


def test_plan_numbers_each_kind_of_pass(whole):
    def kinds(*words):
        lines = whole("--plan", "--repeat", "2", *words).stdout.splitlines()
        return [line.split(",")[0] for line in lines if line.startswith("pass ")][2:]

    assert kinds() == ["pass 3: sampling", "pass 4: exact counts"]
    assert kinds("--no-sampling") == ["pass 3: exact counts"]
    assert kinds("--no-sampling", "--exact", "never") == []


def test_sampling_gets_the_same_input_the_hook_and_the_warning(sample):
    result = sample("--before-pass", "echo hook", "sh", "-c", "cat; echo > result", input="text\n")
    assert result.stdout == 2 * "text\n" and result.stderr.count("hook\n") == 2
    assert "will run sh 2 times" in result.stderr and "pass 2 of 2 (sampling)" in result.stderr
    assert "pass 1 changed files that the next pass will find: result;" in result.stderr
    assert "other work" not in result.stderr
    assert [sample.info(number)["kind"] for number in (1, 2)] == ["counting", "sampling"]
    assert sample.info(1)["changed_files"] == "1"
    assert sample.info(1)["run_id"] == sample.info(2)["run_id"] and "plan.2" not in sample.info(2)


def test_skipped_pass_runs_neither_the_program_nor_the_hook(whole):
    result = whole("--exact-budget", "0", "--before-pass", "rm -f result", "sh", "-c",
                   "echo ran; echo > result", deny="perf,ptrace")
    assert result.stdout == "ran\n" and (whole.cwd / "result").exists()
    assert "both denied" in whole.info(2)["skipped"]
    for number in (2, 3):
        assert whole.info(number)["skipped"] in result.stderr and whole.rows(number) == []
        assert (whole.info(number)["status"], whole.info(number)["rows"]) == ("complete", "0")
    assert int(whole.rows(1)[0]["cpu_ns"]) > 0


def test_program_that_cannot_run_twice_keeps_its_status_and_is_not_tried_again(whole):
    result = whole("sh", "-c", "echo ran; mkdir once")
    assert result.stdout == 2 * "ran\n" and "the sampling pass is lost" in result.stderr
    assert "exited with status 1" in whole.info(2)["skipped"]
    assert "--before-pass" in whole.info(3)["skipped"]
    assert not list(whole.folder.glob("*.samples.csv"))


@pytest.mark.alone
def test_second_run_that_finds_its_work_done_is_warned_of(sample, programs):
    sample("--rerun", "sh", "-c", f"[ -e done ] || {programs}/hot first:200; : > done")
    assert "may be those of other work" in sample.warnings(2)


def test_exact_pass_over_its_budget_is_got_by_resuming(whole, programs):
    whole("--exact-budget", "0", programs / "hot-static", "first:1")
    if "budget" not in whole.info(3)["skipped"]:
        pytest.skip(whole.info(3)["skipped"])
    whole("--resume", "--exact", "always", programs / "hot-static", "first:1")
    assert whole.info(3)["kind"] == "exact" and "skipped" not in whole.info(3)
    assert int(whole.rows(3)[0]["EXACT_INSTRUCTIONS"]) > 200000
    executed = (whole.folder / "pass03-rank0.executed.csv").read_text().splitlines()
    assert len(executed) - 1 == int(whole.info(3)["rows.executed"]) > 0


def test_resume_redoes_only_a_skipped_pass(sample, programs):
    sample("--rerun", "--delay", "1000", programs / "hot", "first:50")
    assert "shorter --delay" in sample.info(2)["skipped"]
    before = sample.contents()
    assert "once" in sample("--resume", programs / "hot", "first:50").stderr
    assert Samples(sample).objects()["hot"] >= 70
    assert all(sample.contents()[name] == before[name] for name in before if "pass01" in name)


def test_run_with_other_kinds_of_pass_is_refused(sample):
    sample("--pass", "1", "true")
    assert "--no-sampling" in sample("--resume", "--no-sampling", "true", status=125).stderr


def test_interrupted_sampling_is_saved_as_partial(sample, programs):
    with sample.start("--pass", "2", programs / "hot", "first:100", "serve") as collector:
        collector.stdout.readline()
        collector.send_signal(signal.SIGTERM)
        assert collector.wait() == 128 + signal.SIGTERM
    assert sample.statuses() == {2: "partial"} and Samples(sample).objects()["hot"] >= 70
    before = sample.contents()
    sample("--pass", "2", "--resume", programs / "hot", "first:100", "serve", deny="perf,ptrace")
    assert sample.contents() == before


@contextmanager
def server(programs):
    """It has used 200 ms in its main thread before anyone attaches, and must end unharmed."""
    with subprocess.Popen([programs / "hot", "first:200", "serve"], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        yield process
        if process.poll() is None:
            assert process_status(process.pid)["TracerPid"] == "0"
        process.stdin.close()
        assert process.wait() == 0


def need_ptrace_of_others():
    try:
        with open("/proc/sys/kernel/yama/ptrace_scope") as file:
            if int(file.read()) > 0:
                pytest.skip("Yama lets a process trace only its descendants")
    except FileNotFoundError:
        pass


def is_attached(collector, process):
    descriptors = subprocess.run(["ls", "-l", f"/proc/{collector.pid}/fd"], capture_output=True,
                                 text=True).stdout
    return process.args[0].name in descriptors.replace("/", " ").split()


@pytest.mark.alone
@pytest.mark.parametrize("name", ["perf", "perf-without-ptrace", "timer"])
def test_attaching_samples_every_thread_and_harms_none(plain, programs, name):
    way = way_named(plain, name)
    if name == "timer":
        need_ptrace_of_others()
    with server(programs) as process:
        plain("--attach", str(process.pid), "--duration", "0.7", *way.options, deny=way.deny)
        assert process.poll() is None
    samples = Samples(plain, 1)
    assert samples.info.items() >= {
        "kind": "sampling", "passes": "1", "status": "complete", "attached": str(process.pid),
        "command": f"{programs}/hot first:200 serve", "parameter.sampled_whole": "1"}.items()
    assert samples.info["sampling.source"] in way.sources
    for thread, function in (("one", "spin_first"), ("two", "spin_second")):
        row = samples.thread(thread)
        assert samples.functions(row)[function] >= 70 and row["status"] == "complete"
        assert 0 < int(row["cpu_ns"]) <= int(row["elapsed_ns"]) >= 700 * MS
    assert int(samples.thread("hot")["cpu_ns"]) < 150 * MS


@pytest.mark.parametrize("ending", ["ctrl-c", "exit"])
def test_attaching_ends_well_at_ctrl_c_or_with_the_process(plain, programs, ending):
    plain.need_perf()
    with server(programs) as process:
        with plain.start("--attach", str(process.pid), "--report", "out.csv") as collector:
            wait_until(lambda: is_attached(collector, process))
            if ending == "exit":
                process.stdin.close()
            else:
                collector.send_signal(signal.SIGINT)
            assert collector.wait() == 0, collector.stderr.read()
        assert ending == "exit" or process.poll() is None
    assert plain.statuses() == {1: "complete"} and (plain.cwd / "out.csv").exists()


def test_process_outlives_a_collector_that_is_killed_while_tracing_it(plain, programs):
    need_ptrace_of_others()
    with server(programs) as process:
        command = plain.command(["--attach", str(process.pid), "--sample-rate", "20000"], "perf")
        with subprocess.Popen(command, cwd=plain.cwd) as collector:
            threads = [int(tid) for tid in os.listdir(f"/proc/{process.pid}/task")]
            wait_until(lambda: any(process_status(tid)["TracerPid"] != "0" for tid in threads))
            collector.kill()
        assert process.poll() is None


def test_attaching_with_nothing_permitted_fails_and_says_why(plain, programs):
    with server(programs) as process:
        result = plain("--attach", str(process.pid), deny="perf,ptrace", status=125)
    assert "both denied" in result.stderr and not plain.folder.exists()


@pytest.mark.parametrize("words, message", [
    (["--exact", "yes", "true"], "auto, always or never"),
    (["--exact-budget", "-1", "true"], "number of seconds"),
    (["--duration", "0", "true"], "above 0"),
    (["--delay", "5s", "true"], "not '5s'"),
    (["--sample-rate", "1000000", "true"], "from 1 to 50000"),
    (["--no-sampling", "--duration", "1", "true"], "cannot go with --no-sampling"),
    (["--attach", "2147483647"], "no running process 2147483647"),
    (["--attach", "2147483647", "true"], "cannot go with a program to run"),
    (["--attach", "2147483647", "--exact", "always"], "cannot go with --exact always"),
    (["-e", "SAMPLED_NS", "true"], "needs no -e"),
])
def test_mistakes_are_explained_before_anything_runs(plain, words, message):
    assert message in plain(*words, status=125).stderr and not plain.folder.exists()
