#!/usr/bin/env python3
"""How much pa-collect's default slows a program of ten seconds, beside `perf record`'s default.

The program keeps every CPU busy, so the collector's own work counts too. Each round runs it bare
and under each tool in turn. The program reports how much each 20 ms stretch of it was
drawn out. The figure is the mean of those, over that of the bare runs. Stretches that were drawn
out by more than a fifth had another program in them: they are left out, and counted.
"""
import argparse
import csv
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

REPO = Path(__file__).resolve().parents[1]
BUILD = REPO / os.environ.get("CYCLEBOOK_BUILD", "build")
LIMIT_PERCENT = 5.0
NO_BURSTS, NO_BURSTS_LIMIT_PERCENT = "pa-collect --exact never", 2.0
STRETCHES = 500
DISTURBED = 1.2
LEAST_QUIET_SHARE = 0.25
BARE = "bare"


def compile_program(source: str, folder: Path) -> str:
    program = folder / Path(source).stem
    subprocess.run([os.environ.get("CC", "cc"), "-O2", "-pthread", REPO / source, "-o", program],
                   check=True)
    return str(program)


def stretches(command: list[str], folder: Path) -> list[float]:
    shutil.rmtree(folder / "run", ignore_errors=True)
    output = subprocess.run(command, cwd=folder, check=True, text=True, stdin=subprocess.DEVNULL,
                            stdout=subprocess.PIPE, stderr=subprocess.DEVNULL).stdout
    return [float(ratio) for ratio in output.split()]


def sample_source(tool: list[str], folder: Path) -> str | None:
    shutil.rmtree(folder / "run", ignore_errors=True)
    subprocess.run([*tool, "true"], cwd=folder, check=True, capture_output=True)
    with open(max(folder.glob("run/*.info.csv")), newline="") as file:
        return {row["key"]: row["value"] for row in csv.DictReader(file)}.get("sampling.source")


def find_tools(folder: Path) -> dict[str, list[str]]:
    tools: dict[str, list[str]] = {BARE: []}
    collector = [str(BUILD / "bin/pa-collect"), "-o", "run"]
    for tool in (collector, [compile_program("tests/programs/deny.c", folder), "perf", *collector]):
        if source := sample_source(tool, folder):
            tools[f"pa-collect, {source}"] = tool
    tools[NO_BURSTS] = [*collector, "--exact", "never"]
    if shutil.which("perf"):
        tools["perf record"] = ["perf", "record", "-q", "-N", "--no-bpf-event", "-o", "data", "--"]
    else:
        print("perf is not installed, so there is nothing to compare with")
    return tools


def measure(tools: dict[str, list[str]], program: list[str], rounds: int,
            folder: Path) -> dict[str, list[float]]:
    ratios: dict[str, list[float]] = {name: [] for name in tools}
    for _ in range(rounds):
        for name, tool in tools.items():
            ratios[name] += stretches([*tool, *program], folder)
    return ratios


def slowdowns(ratios: dict[str, list[float]]) -> dict[str, tuple[float, float]]:
    """Prints and returns each percentage and its standard error, where it could be measured."""
    quiet = {name: [ratio for ratio in values if ratio < DISTURBED]
             for name, values in ratios.items()}
    found = {}
    for name, values in quiet.items():
        if any(len(quiet[each]) < LEAST_QUIET_SHARE * len(ratios[each]) for each in (name, BARE)):
            print(f"  {name:34} not measured: the machine is too busy")
            continue
        percent = 100 * (statistics.mean(values) / statistics.mean(quiet[BARE]) - 1)
        error = 100 * statistics.stdev(values) / len(values) ** 0.5
        print(f"  {name:34} {percent:5.2f}% +- {error:.2f}   "
              f"({len(values)} of {len(ratios[name])} stretches)")
        found[name] = percent, error
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as path:
        folder = Path(path)
        program = [compile_program("bench/steady.c", folder), str(options.threads), str(STRETCHES)]
        ratios = measure(find_tools(folder), program, options.rounds, folder)
    print(f"Slowdown: {options.threads} busy threads, {options.rounds} rounds")
    ours = {name: percent for name, (percent, _) in slowdowns(ratios).items()
            if name.startswith("pa-collect")}
    is_within = True
    for name, percent in ours.items():
        limit = NO_BURSTS_LIMIT_PERCENT if name == NO_BURSTS else LIMIT_PERCENT
        print(f"{name}: {'PAST' if percent > limit else 'within'} the limit of {limit:g}%")
        is_within &= percent <= limit
    return 0 if is_within else 1


if __name__ == "__main__":
    sys.exit(main())
