"""What the tests of the exact pass share."""
import platform
from pathlib import Path

import pytest

from collecting import Collector, Row

EXACT_PASS = 3


class ExactRun:
    """Runs all three kinds of pass, and reads the last."""

    def __init__(self, collect: Collector) -> None:
        self.collect = collect
        self.counted = collect.programs / "counted"

    def rows(self) -> list[Row]:
        assert "skipped" not in self.info(), self.info()["skipped"]
        return self.collect.rows(EXACT_PASS)

    def column(self, name: str) -> list[int]:
        return [int(row[name]) for row in self.rows()]

    def info(self) -> Row:
        return self.collect.info(EXACT_PASS)

    def warnings(self) -> str:
        return self.collect.warnings(EXACT_PASS)

    def loss(self) -> str:
        """Why there are no counts, once it is clear that nothing else was lost or left behind."""
        assert self.collect.statuses() == {1: "complete", 2: "complete", 3: "complete"}
        assert self.collect.rows(EXACT_PASS) == []
        assert not list(self.collect.folder.glob(".*"))
        return self.info()["skipped"]

    def need_samples(self) -> None:
        if "skipped" in self.collect.info(2):
            pytest.skip(self.collect.info(2)["skipped"])


def need_cpu_flags(*flags: str) -> None:
    missing = set(flags) - set(Path("/proc/cpuinfo").read_text().split())
    if missing:
        pytest.skip(f"this CPU lacks {missing}")


def need_exact_pass(pa_collect: Path) -> None:
    if platform.machine() != "x86_64":
        pytest.skip("exact counts need x86-64")
    if b"ZydisDecoder" not in pa_collect.read_bytes():
        pytest.skip("pa-collect was built without Zydis")


@pytest.fixture(name="exact")
def exact_fixture(pa_collect: Path, programs: Path, tmp_path: Path) -> ExactRun:
    need_exact_pass(pa_collect)
    return ExactRun(Collector(pa_collect, programs, tmp_path, passes=["--rerun"]))
