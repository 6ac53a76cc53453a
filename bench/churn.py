#!/usr/bin/env python3
"""How much pa-collect's default slows programs that live in the kernel, beside `perf record`.

The times are the program's own, from its start to its end, and the median of runs by turns.
"""
import argparse
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from sampling import BARE, compile_program, find_tools

LIMIT = 1.5
TIMED = 'start=$EPOCHREALTIME; "$@" >/dev/null; echo $start $EPOCHREALTIME'


def programs(folder: Path) -> dict[str, list[str]]:
    churn = compile_program("bench/churn.c", folder)
    return {"20,000 threads": [churn, "threads", "20000"],
            "20,000 signals": [churn, "signals", "20000"],
            "500 processes": ["sh", "-c", "for i in $(seq 500); do /bin/true; done"]}


def seconds(tool: list[str], program: list[str], folder: Path) -> float:
    shutil.rmtree(folder / "run", ignore_errors=True)
    output = subprocess.run([*tool, "bash", "-c", TIMED, "bash", *program], cwd=folder, check=True,
                            text=True, stdin=subprocess.DEVNULL, capture_output=True).stdout
    start, end = map(float, output.replace(",", ".").split())
    return end - start


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    rounds = parser.parse_args().rounds
    worst = 0.0
    with tempfile.TemporaryDirectory() as path:
        folder = Path(path)
        tools = find_tools(folder)
        for title, program in programs(folder).items():
            runs = [[seconds(tool, program, folder) for tool in tools.values()]
                    for _ in range(rounds)]
            medians = {name: statistics.median(run[i] for run in runs)
                       for i, name in enumerate(tools)}
            bare = medians.pop(BARE)
            print(f"{title}: {bare:.3f} s bare")
            for name, median in medians.items():
                print(f"  {name:24} {median / bare:5.2f} times")
                worst = max(worst, median / bare if name.startswith("pa-collect") else 0)
    print(f"pa-collect: {'PAST' if worst > LIMIT else 'within'} the limit of {LIMIT:g} times")
    return 1 if worst > LIMIT else 0


if __name__ == "__main__":
    sys.exit(main())
