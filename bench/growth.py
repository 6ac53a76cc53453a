#!/usr/bin/env python3
"""Whether time and memory grow in step with threads, regions and ranks, and no row is lost.

Each case runs at two sizes. pa-collect's figures are of its one run, with the program's own;
pa-report's are of the workbook. Ranks are made up, so they have only the latter.
"""
import csv
import io
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from costs import PA_REPORT, REPO, Cost, by_turns, helper, measure
from sampling import BUILD

REPEATS = 3
SLACK = 1.15
RANK_THREADS = 4
PROGRAM = "many"


@dataclass
class Case:
    noun: str
    sizes: tuple[int, int]
    write: Callable[[Path, str, int], Cost | None]
    rows_each: int = 1
    other_rows: int = 1  # the main thread's, for the whole program


def collect(run: Path, noun: str, count: int) -> Cost:
    return measure([BUILD / "bin/pa-collect", "-o", run, "-l", "single", run.parent / PROGRAM,
                    noun, str(count)], run.parent)


def make_up_ranks(run: Path, _: str, count: int) -> None:
    made_up = helper("made_up")
    rows = made_up.job(1, RANK_THREADS)
    for rank in range(count):
        own = [replace(row, process=rank, node=f"node{rank // 4}") for row in rows]
        made_up.write_run(run, own, [made_up.PASSES[1], made_up.PASSES[2]], {"ranks": count})


CASES = [Case("threads", (1000, 10000), collect), Case("regions", (100, 1000), collect),
         Case("ranks", (1024, 4096), make_up_ranks, RANK_THREADS, 0)]


def count_rows(run: Path) -> int:
    """The threads and regions that have a time in the report."""
    with subprocess.Popen([PA_REPORT, "--format", "csv", run], stdout=subprocess.PIPE,
                          stderr=subprocess.DEVNULL) as report:
        assert report.stdout
        lines = (line for line in io.TextIOWrapper(report.stdout) if ",time," in line)
        return sum(thread != "all" for _, _, _, thread, *_ in csv.reader(lines))


def judge(name: str, case: Case, small: Cost, large: Cost) -> bool:
    limit = SLACK * case.sizes[1] / case.sizes[0]
    times, memory = large.cpu_seconds / small.cpu_seconds, large.megabytes / small.megabytes
    for size, cost in zip(case.sizes, (small, large)):
        print(f"  {name:11}{size:6} {case.noun:8}{cost.seconds:7.2f} s"
              f"{cost.cpu_seconds:7.2f} s of CPU{cost.megabytes:6.0f} MB")
    is_linear = max(times, memory) <= limit
    print(f"  {name:11}CPU time x {times:.1f}, memory x {memory:.1f}: "
          f"{'within' if is_linear else 'PAST'} {limit:.1f}")
    return is_linear


def try_case(case: Case, scratch: Path) -> bool:
    print(case.noun.capitalize())
    runs = [scratch / f"{case.noun}{size}" for size in case.sizes]
    small, large = (case.write(run, case.noun, size) for run, size in zip(runs, case.sizes))
    sound = judge("pa-collect", case, small, large) if small and large else True
    costs = by_turns({run.name: [PA_REPORT, "-o", scratch / "out.xlsx", run] for run in runs},
                     REPEATS, scratch)
    sound &= judge("pa-report", case, *costs.values())
    found, expected = count_rows(runs[1]), case.sizes[1] * case.rows_each + case.other_rows
    print(f"  {found} rows of {expected}: {'none lost' if found == expected else 'WRONG'}")
    for run in runs:
        shutil.rmtree(run)
    return sound and found == expected


def main(scratch: Path) -> int:
    subprocess.run([os.environ.get("CC", "cc"), "-O2", "-pthread", f"-I{REPO}/pa-region/include",
                    REPO / "bench/many.c", BUILD / "lib/libparegion.a", "-o", scratch / PROGRAM],
                   check=True)
    return 0 if all([try_case(case, scratch) for case in CASES]) else 1


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(main(Path(temporary)))
