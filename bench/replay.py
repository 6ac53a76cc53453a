#!/usr/bin/env python3
"""Scores the band rule on the evidence in fixtures/bands, or records this CPU's: docs/sampling.md.

Fails if under 90% of a CPU's recordings get the expected band.
"""
import argparse
import csv
import lzma
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from bands import BANDS, KERNELS, OPTIONS, PROGRAMS, REPO, TARGET_PERCENT, expected_band, output_of

FIXTURES = REPO / "fixtures/bands"
REPLAY = PROGRAMS.parent / "programs/replay-bands"
BUILDS = (("gcc", "scalar"), ("clang", "vector"))
# Their bands are the least steady, so they are run several times.
REPEATED = {"prediction", "periodic_branch", "sorted_branch", "long_runs"}
REPEATS = 3


@dataclass(frozen=True)
class Replayed:
    kernel: str
    build: str
    expected: str
    percents: dict[str, float]

    def top(self) -> str:
        return max(BANDS, key=self.percents.__getitem__)


def record(source: Path, compiler: str, style: str, runs: int) -> str:
    recordings = ""
    with tempfile.TemporaryDirectory() as scratch:
        program = Path(scratch, source.stem)
        output_of(compiler, *OPTIONS[style], "-g", "-pthread", "-o", program, source, "-lm")
        for run in range(runs):
            evidence = Path(scratch, f"evidence{run}")
            os.environ["CYCLEBOOK_BAND_EVIDENCE"] = str(evidence)
            output_of(PROGRAMS / "pa-collect", "-o", Path(scratch, f"run{run}"), program)
            if not evidence.exists():
                sys.exit(f"{source.name} was not sampled; see pa-collect --doctor")
            recordings += f"# {source.stem} {compiler}-{style} {expected_band(source)}\n"
            recordings += evidence.read_text()
    return recordings


def record_all(path: Path) -> None:
    text = "".join(record(source, compiler, style,
                          REPEATS if {source.stem, source.parent.name} & REPEATED else 1)
                   for source in sorted(KERNELS.glob("*/*.c")) for compiler, style in BUILDS)
    path.write_bytes(lzma.compress(text.encode(), preset=9 | lzma.PRESET_EXTREME))


def evidence_in(path: Path) -> str:
    return lzma.decompress(path.read_bytes()).decode()


def replay(evidence: str, *settings: str) -> list[Replayed]:
    table = subprocess.run([REPLAY, *settings], input=evidence, stdout=subprocess.PIPE, text=True,
                           check=True).stdout
    results = []
    for (kernel, build, expected), row in zip(re.findall(r"^# (\S+) (\S+) (\S+)$", evidence, re.M),
                                              csv.DictReader(table.splitlines()), strict=True):
        ns = {band: sum(float(row[name]) for name in row if name.split(".")[1] == band)
              for band in BANDS}
        results.append(Replayed(kernel, build, expected,
                                {band: 100 * ns[band] / sum(ns.values()) for band in BANDS}))
    return results


def spreads(results: list[Replayed]) -> dict[tuple[str, str], float]:
    """For each binary that was run more than once, the most points by which a band moved."""
    runs: dict[tuple[str, str], list[dict[str, float]]] = {}
    for result in results:
        runs.setdefault((result.kernel, result.build), []).append(result.percents)
    return {binary: max(a[band] - b[band] for a in all_runs for b in all_runs for band in BANDS)
            for binary, all_runs in runs.items() if len(all_runs) > 1}


def changed_constants() -> list[str]:
    """Each of them halved, and doubled."""
    return [f"{name}={float(value) * factor:g}"
            for name, value in re.findall(r"(\w+)=(.+)", output_of(REPLAY, "--constants"))
            for factor in (0.5, 2)]


def summary(results: list[Replayed]) -> str:
    right = sum(result.top() == result.expected for result in results)
    mean = sum(result.percents[result.expected] for result in results) / len(results)
    false = max(result.percents["branch"] for result in results if result.expected == "commit")
    return (f"{right} of {len(results)} | {mean:.1f}% | {false:.0f}% | "
            f"{max(spreads(results).values(), default=0):.0f}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--record", metavar="CPU", help="first write fixtures/bands/CPU.txt.xz")
    parser.add_argument("--constants", action="store_true", help="also halve and double each")
    options = parser.parse_args()
    output_of("make", "-C", REPO, f"BUILD={os.environ.get('CYCLEBOOK_BUILD', 'build')}",
              os.path.join(os.environ.get("CYCLEBOOK_BUILD", "build"), "programs", REPLAY.name))
    if options.record:
        record_all(FIXTURES / f"{options.record}.txt.xz")
    print("| CPU | Top band right | Its mean share | Most branch where predicted |",
          "Most points between runs |\n|---|---|---|---|---|")
    enough = True
    for path in sorted(FIXTURES.glob("*.txt.xz")):
        evidence = evidence_in(path)
        results = replay(evidence)
        print(f"| {path.name.split('.')[0]} | {summary(results)} |")
        for setting in changed_constants() if options.constants else []:
            print(f"| with `{setting}` | {summary(replay(evidence, setting))} |", flush=True)
        right = sum(result.top() == result.expected for result in results)
        enough &= 100 * right >= TARGET_PERCENT * len(results)
    return int(not enough)


if __name__ == "__main__":
    sys.exit(main())
