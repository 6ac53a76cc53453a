"""What the benchmarks of pa-report share: timing commands by turns, and made-up jobs."""
import importlib
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from types import ModuleType

REPO = Path(__file__).resolve().parents[1]
PA_REPORT = REPO / os.environ.get("CYCLEBOOK_BUILD", "build") / "bin/pa-report"

Command = Sequence[str | Path]


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(command: Command, scratch: Path) -> Cost:
    """GNU time starts the command, whose peak would otherwise include this script's memory."""
    before, start = children_cpu_seconds(), time.perf_counter()
    subprocess.run(["/usr/bin/time", "-f", "%M", "-o", scratch / "peak", *command], check=True,
                   capture_output=True)
    return Cost(time.perf_counter() - start, children_cpu_seconds() - before,
                int((scratch / "peak").read_text()) * 1024 / 1e6)


def by_turns(commands: Mapping[str, Command], repeats: int, scratch: Path) -> dict[str, Cost]:
    """Median times and the highest peak. The commands take turns, so all meet the same load."""
    rounds = [[measure(command, scratch) for command in commands.values()] for _ in range(repeats)]
    return {name: Cost(statistics.median(cost.seconds for cost in costs),
                       statistics.median(cost.cpu_seconds for cost in costs),
                       max(cost.megabytes for cost in costs))
            for name, costs in zip(commands, zip(*rounds))}


def helper(name: str) -> ModuleType:
    """A module of the tests that writes made-up input."""
    sys.path.append(str(REPO / "tests/e2e"))
    return importlib.import_module(name)


def is_chosen(name: str) -> bool:
    """BENCH_ONLY holds shell patterns, separated by blanks."""
    return any(fnmatch(name, pattern) for pattern in os.environ.get("BENCH_ONLY", "*").split())


def run_in_scratch(benchmark: Callable[[Path], bool]) -> int:
    """The exit status of a benchmark that says whether it kept its limits."""
    with tempfile.TemporaryDirectory() as scratch:
        return 0 if benchmark(Path(scratch)) else 1
