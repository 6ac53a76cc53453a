#!/usr/bin/env python3
"""Times each of pa-report's outputs for a 17-pass run, and LibreOffice printing the workbook.

The run is made up, with 4 processes of 12 threads, unless BENCH_INPUT names one.
Fails if an output takes a second of CPU time.
"""
import os
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from costs import PA_REPORT, Cost, measure
from inputs import made

REPEATS = 5
TARGET_SECONDS = 1
ENDINGS = ("xlsx", "pdf", "html", "png", "svg")


def show(name: str, costs: list[Cost], output: Path) -> float:
    cpu_seconds = statistics.median(cost.cpu_seconds for cost in costs)
    print(f"{name:26}{statistics.median(cost.seconds for cost in costs):10.2f}{cpu_seconds:10.2f}"
          f"{max(cost.megabytes for cost in costs):11.1f}{output.stat().st_size / 1e3:11.0f}")
    return cpu_seconds


def main(scratch: Path) -> int:
    run = Path(os.environ.get("BENCH_INPUT") or made("fapp-ranks", 4, scratch))
    print(f"The outputs of {run.name}: medians of {REPEATS} runs, and the highest peak")
    print(f"{'':26}{'time (s)':>10}{'CPU (s)':>10}{'peak (MB)':>11}{'size (kB)':>11}")
    slow = []
    for ending in ENDINGS:
        output = scratch / f"report.{ending}"
        costs = [measure([PA_REPORT, "-o", output, run], scratch) for _ in range(REPEATS)]
        if show(f"pa-report -o .{ending}", costs, output) >= TARGET_SECONDS:
            slow.append(ending)
    if shutil.which("soffice"):
        convert: list[str | Path] = [
            "soffice", f"-env:UserInstallation={(scratch / 'profile').as_uri()}", "--headless",
            "--convert-to", "pdf", "--outdir", scratch / "peer", scratch / "report.xlsx"]
        measure(convert, scratch)  # makes its profile
        show("LibreOffice, once", [measure(convert, scratch)], scratch / "peer/report.pdf")
    if slow:
        print(f"Past the target of {TARGET_SECONDS} s: {', '.join(slow)}", file=sys.stderr)
    return 1 if slow else 0


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(main(Path(temporary)))
