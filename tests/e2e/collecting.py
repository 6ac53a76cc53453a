"""What the tests of pa-collect share: running it, and reading its folder with the csv module."""
import csv
import os
import signal
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pytest

MS = 1_000_000
PATIENCE_S = 300

Row = dict[str, str]
Words = Sequence[str | Path]

COUNTING_ONLY = ("--no-sampling", "--exact", "never")


class Collector:
    """Runs pa-collect in a folder of its own, with the run folder `run` inside it."""

    def __init__(self, binary: Path, programs: Path, cwd: Path,
                 passes: Words = COUNTING_ONLY) -> None:
        self.passes = passes
        self.binary = binary
        self.programs = programs
        self.cwd = cwd
        self.folder = cwd / "run"

    def command(self, words: Words, deny: str = "") -> list[str | Path]:
        guard: Words = [self.programs / "deny", deny] if deny else []
        return [*guard, self.binary, "-o", "run", "-l", "single", *self.passes, *words]

    def __call__(self, *words: str | Path, status: int = 0, deny: str = "",
                 **options: Any) -> "subprocess.CompletedProcess[str]":
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        if "ptrace" in deny:  # LeakSanitizer needs ptrace itself
            sanitizer = os.environ.get("ASAN_OPTIONS", "") + ":detect_leaks=0"
            options["env"] = {**options.get("env", os.environ), "ASAN_OPTIONS": sanitizer}
        result = subprocess.run(self.command(words, deny), cwd=self.cwd, capture_output=True,
                                text=True, timeout=PATIENCE_S, **options)
        assert result.returncode == status, result.stderr
        return result

    @contextmanager
    def start(self, *words: str | Path, deny: str = "",
              **options: Any) -> Iterator["subprocess.Popen[str]"]:
        options.setdefault("stdin", subprocess.PIPE)
        with subprocess.Popen(self.command(words, deny), cwd=self.cwd, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options) as process:
            try:
                yield process
            finally:
                process.send_signal(signal.SIGKILL)

    def rows(self, number: int = 1, rank: int = 0) -> list[Row]:
        with open(self.folder / f"pass{number:02}-rank{rank}.counts.csv", newline="") as file:
            return list(csv.DictReader(file, strict=True))

    def named(self) -> dict[str, Row]:
        return {row["name"]: row for row in self.rows()}

    def info(self, number: int = 1, rank: int = 0) -> Row:
        with open(self.folder / f"pass{number:02}-rank{rank}.info.csv", newline="") as file:
            return {row["key"]: row["value"] for row in csv.DictReader(file)}

    def warnings(self, number: int = 1) -> str:
        return "\n".join(text for key, text in self.info(number).items() if "warning" in key)

    def statuses(self) -> dict[int, str]:
        numbers = [int(path.name[4:6]) for path in self.folder.glob("*.info.csv")]
        return {number: self.info(number)["status"] for number in numbers}

    def contents(self) -> dict[str, bytes]:
        return {path.name: path.read_bytes() for path in self.folder.iterdir()}

    def need_perf(self) -> None:
        if "task-clock" not in self("--list").stdout:
            pytest.skip("perf_event_open is denied on this machine")

    def need_no_pmu(self) -> None:
        if "Counters: none" not in self("--list").stdout:
            pytest.skip("this machine has hardware counters")


def wait_until(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


def process_status(pid: int) -> Row:
    """The fields of /proc/PID/status; none if the process is dead."""
    try:
        lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    except (FileNotFoundError, ProcessLookupError):
        return {}
    fields = {key: value.strip() for key, _, value in (line.partition(":") for line in lines)}
    return {} if fields["State"][0] in "ZX" else fields


def times_woken(pid: int) -> int:
    return int(process_status(pid)["voluntary_ctxt_switches"])


def is_stopped(pid: int) -> bool:
    return process_status(pid)["State"][0] in "tT"


def assert_burnt(row: Row, milliseconds: int) -> None:
    """The programs stop burning within one short loop of their aim."""
    assert milliseconds * MS * 0.98 <= int(row["cpu_ns"]) <= (milliseconds * 1.1 + 10) * MS, row


@pytest.fixture(name="collect")
def collect_fixture(pa_collect: Path, programs: Path, tmp_path: Path) -> Collector:
    """At the level that needs one pass on any machine, so --repeat sets their number."""
    return Collector(pa_collect, programs, tmp_path)
