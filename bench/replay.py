#!/usr/bin/env python3
"""Scores the band rule on the evidence in fixtures/bands, or records this CPU's: docs/testing.md.

Fails if under 90% of a CPU's binaries get the expected band.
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
SNAPSHOT_BURST = 16
KEPT_BURSTS = 3  # one in so many


@dataclass(frozen=True)
class Replayed:
    kernel: str
    build: str
    expected: str
    percents: dict[str, float]

    def top(self) -> str:
        return max(BANDS, key=self.percents.__getitem__)


def thinned(evidence: str) -> str:
    """With fewer snapshots, which are most of its size. Each holds the changes from the last."""
    lines, number = [], 0
    changes: list[int] = []
    for line in evidence.splitlines():
        kind, *words = line.split()
        if kind == "snapshot":
            own = [int(word, 16) for word in words]
            changes = [a + b for a, b in zip(changes, own)] or own
            number += own[2]
            if number // SNAPSHOT_BURST % KEPT_BURSTS:
                continue
            line = " ".join([kind, *(f"{(n + 2**63) % 2**64 - 2**63:x}" for n in changes)])
            changes = []
        lines.append(line + "\n")
    return "".join(lines)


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
            recordings += thinned(evidence.read_text())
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


def accepted_path(path: Path) -> Path:
    return path.with_name(path.name.replace(".txt.xz", ".csv"))


def accept(path: Path, results: list[Replayed]) -> None:
    with accepted_path(path).open("w") as file:
        print("kernel", "build", *BANDS, sep=",", file=file)
        for result in results:
            print(result.kernel, result.build, *(round(result.percents[band]) for band in BANDS),
                  sep=",", file=file)


def moves(path: Path, results: list[Replayed]) -> list[float]:
    """For each recording, the most points by which a band differs from what was accepted."""
    rows = csv.DictReader(accepted_path(path).read_text().splitlines())
    return [max(abs(result.percents[band] - int(row[band])) for band in BANDS)
            for result, row in zip(results, rows, strict=True)]


def right_binaries(results: list[Replayed]) -> tuple[int, int]:
    """How many got the expected band in every run, and of how many."""
    wrong = {(result.kernel, result.build) for result in results if result.top() != result.expected}
    count = len({(result.kernel, result.build) for result in results})
    return count - len(wrong), count


def print_row(name: str, path: Path, results: list[Replayed]) -> None:
    right, count = right_binaries(results)
    mean = sum(result.percents[result.expected] for result in results) / len(results)
    false = max(result.percents["branch"] for result in results if result.expected == "commit")
    print(f"| {name} | {right} of {count} | {mean:.1f}% | {false:.0f}% |",
          f"{max(spreads(results).values()):.0f} | {max(moves(path, results)):.0f} |", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--record", metavar="CPU", help="first write fixtures/bands/CPU.txt.xz")
    parser.add_argument("--constants", action="store_true", help="also halve and double each")
    parser.add_argument("--accept", action="store_true", help="store the bands that tests expect")
    options = parser.parse_args()
    build = os.environ.get("CYCLEBOOK_BUILD", "build")
    output_of("make", "-C", REPO, f"BUILD={build}", f"{build}/programs/{REPLAY.name}")
    if options.record:
        record_all(FIXTURES / f"{options.record}.txt.xz")
    print("| CPU | Top band right | Its mean share | Most branch where predicted |",
          "Most points between runs | From those accepted |\n" + "|---" * 6 + "|")
    enough = True
    for path in sorted(FIXTURES.glob("*.txt.xz")):
        cpu, evidence = path.name.removesuffix(".txt.xz"), evidence_in(path)
        results = replay(evidence)
        if options.accept or options.record == cpu:
            accept(path, results)
        print_row(cpu, path, results)
        for setting in changed_constants() if options.constants else []:
            print_row(f"with `{setting}`", path, replay(evidence, setting))
        right, count = right_binaries(results)
        enough &= 100 * right >= TARGET_PERCENT * count
    return int(not enough)


if __name__ == "__main__":
    sys.exit(main())
