"""Reports on a text that stands for another tool's file."""
import csv
import io
from dataclasses import dataclass

from reporting import Reporter, Value

Key = tuple[int, str, str, str, str]


@dataclass
class Imported:
    """Every value of one call of pa-report, and its messages. Runs are numbered from 1."""

    rows: dict[Key, dict[str, Value]]
    messages: str

    def row(
        self,
        thread: object = "all",
        *,
        run: int = 1,
        region: str = "all",
        process: object = 0,
        interval: object = "all"
    ) -> dict[str, Value]:
        return self.rows[run, region, str(process), str(thread), str(interval)]

    def numbers(
        self,
        thread: object = "all",
        *,
        run: int = 1,
        region: str = "all",
        process: object = 0,
        interval: object = "all"
    ) -> dict[str, float]:
        row = self.row(thread, run=run, region=region, process=process, interval=interval)
        return {name: value.number for name, value in row.items()}

    def run_count(self) -> int:
        return max(key[0] for key in self.rows)

    def threads(self, run: int = 1) -> set[str]:
        return {key[3] for key in self.rows if key[0] == run} - {"all"}


def save(report: Reporter, files: dict[str, str]) -> list[str]:
    for name, text in files.items():
        (report.folder / name).parent.mkdir(exist_ok=True)
        (report.folder / name).write_text(text, encoding="utf-8")
    return list(files)


def read_paths(report: Reporter, *arguments: str) -> Imported:
    result = report.done("--format", "csv", *arguments)
    runs: dict[str, int] = {}
    rows: dict[Key, dict[str, Value]] = {}
    for record in list(csv.reader(io.StringIO(result.stdout)))[1:]:
        label, region, process, thread, interval, metric, number, unit, basis, flag, _ = record
        key = (runs.setdefault(label, len(runs) + 1), region, process, thread, interval)
        rows.setdefault(key, {})[metric] = Value(float(number), unit, basis, flag)
    return Imported(rows, result.stderr)


def read(report: Reporter, text: str, *options: str) -> Imported:
    return read_paths(report, *options, *save(report, {"counts.txt": text}))


def refusal(report: Reporter, text: str) -> str:
    return report.refusal(*save(report, {"counts.txt": text}))


def part(values: dict[str, float], expected: dict[str, float]) -> dict[str, object]:
    """The values that `expected` names, to compare with it."""
    return {name: values.get(name) for name in expected}
