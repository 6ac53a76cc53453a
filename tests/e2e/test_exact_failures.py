"""What loses the exact pass loses nothing else, and the budget harms no file."""
import os
import shlex
import signal
import subprocess

import pytest

from collecting import process_status, wait_until
from exactly import exact_fixture  # noqa: F401


def run_advice(exact, text):
    """Runs the command that a message ends in."""
    command = shlex.split(text.rpartition("run: ")[2])
    subprocess.run(command, cwd=exact.collect.cwd, stdin=subprocess.DEVNULL, check=True)


def test_the_counts_of_a_crash_are_not_shown(exact):
    result = exact.collect(exact.counted, "crash")
    assert "died of signal 6" in exact.loss() and exact.loss() in result.stderr


@pytest.mark.parametrize("options, deny, remedy", [
    ([], "ptrace", "--doctor"), (["--no-ptrace"], "", "leave out --no-ptrace")])
def test_without_ptrace_it_is_skipped_and_can_be_had_later(exact, options, deny, remedy):
    exact.collect(*options, exact.counted, "plain", "1000", deny=deny)
    assert "needs ptrace" in exact.loss() and remedy in exact.loss()
    exact.collect("--resume", exact.counted, "plain", "1000")
    assert exact.column("EXACT_FP_OPS") == [2000]


def test_what_cannot_fit_the_budget_is_not_started(exact):
    result = exact.collect("--exact-budget", "0.01", "--", "sh", "-c",
                           'echo ran; exec "$0" plain 1000', exact.counted, "two words")
    assert "it would take about" in exact.loss() and exact.loss() in result.stderr
    assert result.stdout == "ran\n" * 2
    run_advice(exact, exact.loss())
    assert exact.column("EXACT_FP_OPS") == [2000]


def test_the_whole_simulation_is_dropped_first(exact):
    """The first pass is made to have taken 10 s, so only the counting fits the budget."""
    words = ["-l", "detail", "--no-sampling", "--exact-budget", "60",
             exact.counted, "plain", "1000"]
    exact.collect.need_no_pmu()
    exact.collect("--pass", "1", *words)
    row = {**exact.collect.rows()[0], "cpu_ns": str(10 ** 10)}
    counts = exact.collect.folder / "pass01-rank0.counts.csv"
    counts.write_text(f"{','.join(row)}\n{','.join(row.values())}\n")
    exact.collect("--resume", *words)
    assert [(row["EXACT_FP_OPS"], row["SIM_LLC_MISSES"]) for row in exact.collect.rows(2)] == [
        ("2000", "")]
    assert exact.collect.info(2)["exact.simulated"] == "windows"
    assert "--exact always" in exact.collect.warnings(2)


def test_a_child_that_lives_on_loses_the_counts(exact):
    with exact.collect.start(exact.counted, "leave-child") as process:
        child = int(process.stdout.readline())
        try:
            assert process.wait() == 0
            assert "outlived the program" in exact.loss()
            assert process_status(child)["TracerPid"] == "0"
        finally:
            os.kill(child, signal.SIGKILL)


@pytest.mark.alone
def test_over_its_budget_the_program_goes_on_and_finishes_its_file(exact):
    result = exact.collect.cwd / "result"
    with exact.collect.start("--exact-budget", "1", exact.counted, "rewrite") as process:
        assert any("over its budget" in line for line in process.stderr)
        wait_until(lambda: result.read_text() == "first half, ")
        process.send_signal(signal.SIGUSR1)
        assert process.wait() == 0
    assert result.read_text() == "first half, second half"
    assert "went on uncounted" in exact.loss()


def test_an_interruption_leaves_nothing_behind(exact):
    with exact.collect.start("--exact", "always", exact.counted, "hang") as process:
        pid = int(process.stdout.readline())
        process.send_signal(signal.SIGTERM)
        assert process.wait() == 128 + signal.SIGTERM
    assert not process_status(pid)
    assert not list(exact.collect.folder.glob(".*"))
    assert exact.collect.rows(3) == [] and "interrupted" in exact.info()["skipped"]
