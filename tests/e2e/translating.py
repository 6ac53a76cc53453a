"""Running a program alone and then translated, for the tests of the translator."""
import platform
import subprocess
from pathlib import Path

import pytest

from collecting import PATIENCE_S, Collector, Words


class Translated:
    def __init__(self, collect: Collector) -> None:
        self.collect = collect
        self.programs = collect.programs
        self.cwd = collect.cwd

    def run(self, command: Words, *options: str) -> str:
        """Returns the output, once it is clear that every pass gave what the program does alone."""
        alone = subprocess.run(command, cwd=self.cwd, stdin=subprocess.DEVNULL, text=True,
                               capture_output=True, timeout=PATIENCE_S, check=True).stdout
        result = self.collect("--no-sampling", "--exact", "always", *options, *command)
        assert result.stdout == alone * self.last_pass(), result.stderr
        return alone

    def last_pass(self) -> int:
        return max(self.collect.statuses())

    def loss(self) -> str:
        """Why the translated pass has no counts, or nothing."""
        return self.collect.info(self.last_pass()).get("skipped", "")

    def total(self, column: str) -> int:
        assert self.loss() == ""
        return sum(int(row[column]) for row in self.collect.rows(self.last_pass()))

    def build(self, *command: str | Path) -> None:
        subprocess.run(command, cwd=self.cwd, check=True, timeout=PATIENCE_S)


@pytest.fixture(name="translated")
def translated_fixture(pa_collect: Path, programs: Path, tmp_path: Path) -> Translated:
    if platform.machine() != "x86_64":
        pytest.skip("the translator is for x86-64")
    if b"ZydisDecoder" not in pa_collect.read_bytes():
        pytest.skip("pa-collect was built without Zydis")
    return Translated(Collector(pa_collect, programs, tmp_path, passes=["--rerun"]))
