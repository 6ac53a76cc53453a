"""The commands that a report gives for a further run, run by a shell as they are printed."""
import csv
import io
import os
import re
import subprocess

import pytest

from exactly import exact_fixture  # noqa: F401

ROUNDS = 1009
ARGUMENT = """it's "two  words" $HOME *"""
# $0 is the program, and the file gets a line for each run.
SCRIPT = f'echo "$1" >> seen; "$0" plain {ROUNDS}; exit $2'


@pytest.fixture(name="shell")
def shell_fixture(exact, pa_collect):
    exact.collect.need_no_pmu()
    environment = {**os.environ, "PATH": f"{pa_collect.parent}:{os.environ['PATH']}"}

    def run(*words):
        result = subprocess.run(words, cwd=exact.collect.cwd, env=environment, text=True,
                                stdin=subprocess.DEVNULL, capture_output=True, timeout=300)
        assert result.returncode == 0, result.stderr
        return result
    return run


def report(shell, pa_report):
    """The job's rows by metric, and the commands that were advised."""
    result = shell(pa_report, "--format", "csv", "my run")
    rows = {row["metric"]: row for row in csv.DictReader(io.StringIO(result.stdout))
            if row["process"] == row["interval"] == "all"}
    return rows, re.findall(r"run it once more: (.*)", result.stderr)


@pytest.mark.parametrize("options, status", [
    ("", "0"),
    ("--bind --no-waits -l brief", "0"),
    ("--no-sampling --region-level 2 --interval 0.05", "0"),
    ("-e minor-faults,task-clock --model generic", "0"),
    ("--accept-exit 1,3", "3")])
def test_the_advised_command_adds_exact_counts_to_the_run(exact, shell, pa_report, options, status):
    shell("pa-collect", "-o", "my run", *options.split(),
          "sh", "-c", SCRIPT, exact.counted, ARGUMENT, status)
    before, (command,) = report(shell, pa_report)
    assert "instructions" not in before
    assert " --resume --exact always " in command

    shell("sh", "-c", command)
    after, advised = report(shell, pa_report)
    assert after["instructions"]["basis"] == "exact"
    assert float(after["instructions"]["value"]) > ROUNDS
    assert after["time"] == before["time"]
    assert not advised
    assert (exact.collect.cwd / "seen").read_text() == 2 * f"{ARGUMENT}\n"


def test_a_command_that_cannot_be_printed_as_it_was_typed_is_left_to_the_user(shell, pa_report):
    shell("pa-collect", "-o", "my run", "sh", "-c", "echo one\necho two")
    _, (command,) = report(shell, pa_report)
    assert command.endswith(" -- PROGRAM")
