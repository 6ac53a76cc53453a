#!/usr/bin/env python3
"""What a counting pass costs, beside `perf stat` on the same events and the bare program.

Two costs are measured. One is how much a program that keeps every CPU busy is drawn out, as in
sampling.py. The other is the time to start, measure and save a program that does nothing.
"""
import math
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from costs import Command, by_turns
from sampling import BARE, BUILD, compile_program, measure, slowdowns

ROUNDS = 16
STRETCHES = 25
START_REPEATS = 41
LIMIT_PERCENT = 1.0
OURS, PERF = "pa-collect", "perf stat"
NOISE_SECONDS = 0.002


def find_tools(folder: Path) -> dict[str, list[str]]:
    collector = str(BUILD / "bin/pa-collect")
    listing = subprocess.run([collector, "--list"], check=True, capture_output=True, text=True)
    has_counters = "Counters: none" not in listing.stdout
    events = "cycles,instructions" if has_counters else "task-clock,page-faults"
    print(f"Counting {events}")
    tools: dict[str, list[str]] = {BARE: []}
    tools[OURS] = [collector, "-l", "single", "--no-sampling", "--exact", "never", "-e", events,
                   "--pass", "1"]
    if shutil.which("perf"):
        tools[PERF] = ["perf", "stat", "-e", events, "-o", str(folder / "perf.txt"), "--"]
    else:
        print("perf is not installed, so there is nothing to compare with")
    return tools


def check_slowdown(tools: dict[str, list[str]], folder: Path) -> list[tuple[str, bool]]:
    threads = len(os.sched_getaffinity(0))
    program = [compile_program("bench/steady.c", folder), str(threads), str(STRETCHES)]
    print(f"Slowdown of {threads} busy threads, {ROUNDS} rounds")
    found = slowdowns(measure(tools, program, ROUNDS, folder))
    if OURS not in found:
        print("There is no verdict on the slowdown; try again on a quiet machine")
        return []
    percent, error = found[OURS]
    verdicts = [(f"keeps within {LIMIT_PERCENT:g}% of the bare program", percent <= LIMIT_PERCENT)]
    if PERF in found:
        noise = 2 * math.hypot(error, found[PERF][1])
        verdicts.append(("slows the program no more than perf stat",
                         percent <= found[PERF][0] + noise))
    return verdicts


def check_start(tools: dict[str, list[str]], folder: Path) -> list[tuple[str, bool]]:
    commands: dict[str, Command] = {name: [*tool, "true"] for name, tool in tools.items()}
    costs = by_turns(commands, START_REPEATS, folder)
    print(f"A program that does nothing, medians of {START_REPEATS} runs")
    for name, cost in costs.items():
        print(f"  {name:12}{1000 * cost.seconds:7.1f} ms{1000 * cost.cpu_seconds:7.1f} ms of CPU"
              f"{cost.megabytes:6.1f} MB")
    if PERF not in costs:
        return []
    return [("starts and ends no slower than perf stat",
             costs[OURS].seconds <= costs[PERF].seconds + NOISE_SECONDS)]


def main(folder: Path) -> int:
    os.chdir(folder)  # each run makes a fresh run folder here
    tools = find_tools(folder)
    verdicts = check_slowdown(tools, folder) + check_start(tools, folder)
    for claim, holds in verdicts:
        print(f"A counting pass {claim}: {'yes' if holds else 'NO'}")
    return 0 if all(holds for _, holds in verdicts) else 1


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(main(Path(temporary)))
