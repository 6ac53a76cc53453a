"""Runs pa-report and reads what it prints.

Test modules both import this and name it in `pytest_plugins`, hence PYTEST_DONT_REWRITE.
"""
import csv
import io
import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest

TIME_LIMIT = 120


@dataclass
class Value:
    number: float
    unit: str
    basis: str
    flag: str
    error: float = 0


class Values:
    """The CSV output. A row's key is its region, then process and thread, or node and group."""

    def __init__(self, text: str) -> None:
        self.rows: dict[tuple[str, str, str], dict[str, Value]] = {}
        for record in list(csv.reader(io.StringIO(text)))[1:]:
            _, region, outer, inner, interval, metric, number, unit, basis, flag, error = record
            if interval != "all":
                continue
            row = self.rows.setdefault((region, outer, inner), {})
            assert metric not in row, f"{metric} comes twice for {region}, {outer}, {inner}"
            row[metric] = Value(float(number), unit, basis, flag, float(error or 0))

    def row(self, process: object = "all", thread: object = "all",
            region: str = "all") -> dict[str, Value]:
        return self.rows[region, str(process), str(thread)]

    def numbers(self, process: object = "all", thread: object = "all",
                region: str = "all") -> dict[str, float]:
        return {name: value.number for name, value in self.row(process, thread, region).items()}


@dataclass
class Reporter:
    program: Path
    folder: Path

    def run(self, *arguments: object, **options: Any) -> "subprocess.CompletedProcess[str]":
        """Decodes strictly, so every test also checks that the output is UTF-8."""
        settings: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        return subprocess.run([self.program, *map(str, arguments)], cwd=self.folder,
                              encoding="utf-8", timeout=TIME_LIMIT, **settings)

    def done(self, *arguments: object, **options: Any) -> "subprocess.CompletedProcess[str]":
        result = self.run(*arguments, **options)
        assert result.returncode == 0, result.stderr
        return result

    def csv(self, *arguments: object) -> str:
        return self.done("--format", "csv", *arguments).stdout

    def values(self, *arguments: object) -> Values:
        return Values(self.csv(*arguments))

    def json(self, *arguments: object) -> Any:
        """The only run."""
        run, = json.loads(self.done("--format", "json", *arguments).stdout)["runs"]
        return run

    def warnings(self, *arguments: object) -> str:
        return "\n".join(self.json(*arguments)["warnings"])

    def refusal(self, *arguments: object, status: int = 1) -> str:
        """The message of a run that must fail and print no value."""
        result = self.run("--format", "csv", *arguments)
        assert result.returncode == status, result.stderr
        assert result.stdout == ""
        return result.stderr


@pytest.fixture
def report(pa_report: Path, tmp_path: Path) -> Reporter:
    return Reporter(pa_report, tmp_path)


def has_words(message: str, *words: str) -> bool:
    return all(word.lower() in message.lower() for word in words)
