#!/usr/bin/env python3
"""Times each kind of input by each output, at a usual size and at ten and a hundred times that.

Fails if ten times the input takes more than 12 times the CPU time or the memory. BENCH_ONLY
chooses cells, as in 'run-*/html */csv', and BENCH_SCALES sizes, as in '1 10'.
"""
import os
import sys
from itertools import pairwise
from operator import attrgetter
from pathlib import Path

from costs import PA_REPORT, Cost, is_chosen, measure, run_in_scratch
from inputs import KINDS, made

OUTPUTS = ("txt", "csv", "json", "xlsx", "pdf", "html", "png", "svg")
SCALES = [int(scale) for scale in os.environ.get("BENCH_SCALES", "1 10 100").split()]
SLACK = 1.2
TRIES = 3


def growth(costs: list[Cost]) -> float:
    """The steepest step, where 1 is in proportion to the input."""
    return max((max(large.cpu_seconds / small.cpu_seconds, large.megabytes / small.megabytes)
                * fewer / more
                for (fewer, small), (more, large) in pairwise(zip(SCALES, costs))), default=0)


def measure_once(path: Path, output: Path) -> Cost:
    cost = measure([PA_REPORT, "-o", output, path], output.parent)
    output.unlink()
    return cost


def measure_cell(kind: str, output: str, scratch: Path) -> list[Cost]:
    """A cell that is past the limit is tried again, since other work only ever adds time."""
    tries: list[list[Cost]] = []
    for _ in range(TRIES):
        tries.append([measure_once(made(kind, KINDS[kind].usual * scale, scratch),
                                   scratch / f"report.{output}") for scale in SCALES])
        best = [min(costs, key=attrgetter("cpu_seconds")) for costs in zip(*tries)]
        if growth(best) <= SLACK:
            break
    return best


def main(scratch: Path) -> bool:
    print(f"{'CPU time (s) and peak (MB)':28}{'usual':>6}"
          + "".join(f"{f'x {scale}':>14}" for scale in SCALES) + "  ten times the input")
    is_within = True
    for kind in KINDS:
        for output in filter(lambda output: is_chosen(f"{kind}/{output}"), OUTPUTS):
            costs = measure_cell(kind, output, scratch)
            is_within &= growth(costs) <= SLACK
            print(f"{f'{kind}/{output}':28}{KINDS[kind].usual:6}"
                  + "".join(f"{cost.cpu_seconds:8.2f}{cost.megabytes:6.0f}" for cost in costs)
                  + f"{10 * growth(costs):7.1f} times"
                  + (f", PAST {10 * SLACK:.0f}" if growth(costs) > SLACK else ""), flush=True)
    return is_within


if __name__ == "__main__":
    sys.exit(run_in_scratch(main))
