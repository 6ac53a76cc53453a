#!/usr/bin/env python3
"""Times pa-report on large inputs and outputs, each beside a peer. Fails if one passes its limit.

BENCH_ONLY chooses among fapp-job, run-folder, runs, readers and data.
"""
import os
import subprocess
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from costs import PA_REPORT, REPO, Command, Cost, by_turns, is_chosen, run_in_scratch
from inputs import made, megabytes

REPEATS = int(os.environ.get("BENCH_REPEATS", 5))


@dataclass
class Figure:
    name: str
    value: float
    limit: float
    is_least: bool = False

    def is_within(self) -> bool:
        return self.value >= self.limit if self.is_least else self.value <= self.limit


def timed(commands: Mapping[str, Command], scratch: Path) -> list[Cost]:
    costs = by_turns(commands, REPEATS, scratch)
    for name, cost in costs.items():
        print(f"  {name:44}{cost.seconds:10.3f}{cost.cpu_seconds:10.3f}{cost.megabytes:11.0f}")
    return list(costs.values())


def report(path: Path, output: Path) -> Command:
    return [PA_REPORT, "-o", output, path]


def libcsv(path: Path, scratch: Path) -> Command:
    """Only splits a file, or a folder's files, into fields."""
    program = scratch / "split_csv"
    if not program.exists():
        subprocess.run([os.environ.get("CC", "cc"), "-O2", "-o", program,
                        REPO / "bench/split_csv.c", "-lcsv"], check=True)
    return [program, f"{path}/*" if path.is_dir() else path]


def fapp_job(scratch: Path) -> Iterator[Figure]:
    small, large = (made("fapp-ranks", ranks, scratch) for ranks in (1024, 4096))
    split, smaller, larger = timed({
        f"libcsv, 1,024 ranks, {megabytes(small):.0f} MB": libcsv(small, scratch),
        "workbook, 1,024 ranks": report(small, scratch / "out.xlsx"),
        "workbook, 4,096 ranks": report(large, scratch / "out.xlsx")}, scratch)
    yield Figure("1,024 ranks over libcsv", smaller.seconds / split.seconds, 2)
    yield Figure("4,096 ranks over 1,024", larger.seconds / smaller.seconds, 4.4)
    yield Figure("MB for 4,096 ranks", larger.megabytes, 400)


def run_folder(scratch: Path) -> Iterator[Figure]:
    folder = made("run-ranks", 4096, scratch)
    split, ours = timed({
        f"libcsv, 4,096 ranks, {megabytes(folder):.0f} MB": libcsv(folder, scratch),
        "workbook, with samples and exact counts": report(folder, scratch / "out.xlsx")}, scratch)
    yield Figure("the run folder over libcsv", ours.seconds / split.seconds, 0.6)
    yield Figure("MB for the run folder", ours.megabytes, 400)


def runs(scratch: Path) -> Iterator[Figure]:
    one, many = timed({f"text, {count} of perf's runs in a file":
                       report(made("perf-runs", count, scratch), scratch / "out.txt")
                       for count in (1, 200)}, scratch)
    yield Figure("200 runs over one", many.cpu_seconds / one.cpu_seconds, 10)
    yield Figure("MB for 200 runs", many.megabytes, 50)


def readers(scratch: Path) -> Iterator[Figure]:
    """Asked for a model that does not exist, pa-report stops once it has read its input."""
    inputs = {name: made(kind, size, scratch) for name, kind, size in [
        ("fapp", "fapp-ranks", 400), ("a table", "table-ranks", 40_000),
        ("perf", "perf-cpus", 800), ("lshwc", "lshwc-intervals", 6000)]}
    timed({f"text, {megabytes(path):.0f} MB of {name}": report(path, scratch / "out.txt")
           for name, path in inputs.items()}, scratch)
    costs = timed({f"only reading {name}": ["sh", "-c", '"$@" 2>&1 | grep -q absent.yaml', "sh",
                                            PA_REPORT, "--model", "absent.yaml", path]
                   for name, path in inputs.items()}, scratch)
    each_mb = {name: cost.cpu_seconds / megabytes(path)
               for (name, path), cost in zip(inputs.items(), costs)}
    for name in list(inputs)[1:]:
        yield Figure(f"a MB of {name} over one of fapp", each_mb[name] / each_mb["fapp"], 3)


def data(scratch: Path) -> Iterator[Figure]:
    """By CPU time, which leaves out the disk's speed, but not reading and analysing."""
    job = made("fapp-ranks", 400, scratch)
    outputs = {"CSV": scratch / "out.csv", "JSON": scratch / "out.json"}
    costs = timed({**{f"{name} of 400 ranks": report(job, path) for name, path in outputs.items()},
                   "libcsv splitting that CSV": libcsv(outputs["CSV"], scratch)}, scratch)
    for (name, path), cost in zip(outputs.items(), costs):
        yield Figure(f"MB/s for {megabytes(path):.0f} MB of {name}",
                     megabytes(path) / cost.cpu_seconds, 250, is_least=True)


def main(scratch: Path) -> bool:
    print(f"{f'Medians of {REPEATS} runs on {len(os.sched_getaffinity(0))} CPUs':46}"
          f"{'time (s)':>10}{'CPU (s)':>10}{'peak (MB)':>11}")
    is_within = True
    for row in (fapp_job, run_folder, runs, readers, data):
        for figure in row(scratch) if is_chosen(row.__name__.replace("_", "-")) else ():
            is_within &= figure.is_within()
            print(f"{figure.name}: {figure.value:.3g}, "
                  f"{'meets' if figure.is_within() else 'MISSES'} {figure.limit}", flush=True)
    return is_within


if __name__ == "__main__":
    sys.exit(run_in_scratch(main))
