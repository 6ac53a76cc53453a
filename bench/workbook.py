#!/usr/bin/env python3
"""Times pa-report's workbook for a 17-pass run, beside bench/workbook_pandas.py.

The run is made up, with 4 processes of 12 threads, unless BENCH_INPUT names a folder of
pa1.csv to pa17.csv. Fails if pa-report misses a target, or the two disagree.
"""
import csv
import os
import re
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from costs import PA_REPORT, REPO, Command, by_turns
from inputs import made

REPEATS = 9
TARGET_MB = 50
LEAST_SPEEDUP = 7
COMPARED = ("mflops", "ipc", "l1_busy", "mem_throughput", "l1d_miss_rate", "simd_rate")


def numbers_in(workbook: Path) -> list[float]:
    with zipfile.ZipFile(workbook) as archive:
        sheets = [archive.read(name) for name in archive.namelist() if "worksheets/sheet" in name]
    return list(map(float, re.findall(rb'<c r="\w+"(?: s="\d+")?><v>([^<]+)', b"".join(sheets))))


def disagreements(run: Path, numbers: list[float]) -> list[str]:
    """The values of pa-report that the script's workbook does not hold."""
    output = subprocess.run([PA_REPORT, "--format", "csv", run], check=True, text=True,
                            capture_output=True).stdout
    held = {f"{number:.6g}" for number in numbers}
    return [",".join(row.values()) for row in csv.DictReader(output.splitlines())
            if row["metric"] in COMPARED and f"{float(row['value']):.6g}" not in held]


def main(scratch: Path) -> int:
    run = Path(os.environ.get("BENCH_INPUT") or made("fapp-ranks", 4, scratch))
    ours, theirs = scratch / "ours.xlsx", scratch / "theirs.xlsx"
    commands: dict[str, Command] = {
        "pa-report": [PA_REPORT, "-o", ours, run],
        "pandas script": [sys.executable, REPO / "bench/workbook_pandas.py", run, theirs]}
    costs = by_turns(commands, REPEATS, scratch)

    print(f"The workbook of {run.name}: medians of {REPEATS} runs, and the highest peak")
    print(f"{'':14}{'time (s)':>10}{'CPU (s)':>10}{'peak (MB)':>11}{'numbers':>9}")
    for (name, cost), workbook in zip(costs.items(), (ours, theirs)):
        print(f"{name:14}{cost.seconds:10.2f}{cost.cpu_seconds:10.2f}{cost.megabytes:11.1f}"
              f"{len(numbers_in(workbook)):9}")
    speedup = costs["pandas script"].seconds / costs["pa-report"].seconds
    print(f"pa-report is {speedup:.1f} times as fast")

    problems = [f"The script disagrees on {row}" for row in disagreements(run, numbers_in(theirs))]
    if speedup < LEAST_SPEEDUP:
        problems.append(f"pa-report is not {LEAST_SPEEDUP} times as fast")
    if costs["pa-report"].megabytes >= TARGET_MB:
        problems.append(f"pa-report passes its target of {TARGET_MB} MB")
    for problem in problems[:10]:
        print(problem, file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(main(Path(temporary)))
