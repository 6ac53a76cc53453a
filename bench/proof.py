#!/usr/bin/env python3
"""Scores the findings on examples/proof, whose programs each have one cause and a cure.

Each is built with GCC and clang, and measured by pa-collect's default run. Fails unless the first
finding names the cause and the line in 85%, and the real gain lies in its forecast in 80%.
"""
import argparse
import csv
import math
import re
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from bands import OPTIONS, PROGRAMS, REPO, output_of
from findings import OF_THE_MACHINE, Finding

COMPILERS = {".c": ("gcc", "clang"), ".cpp": ("g++", "clang++"), ".F90": ("gfortran",)}
CHECKS = {"cause": "the first finding names the cause", "line": "and the line",
          "array": "it names the array", "cured": "the cured program loses it",
          "bottom": "the gain reaches the forecast's bottom, where it has one",
          "range": "the gain lies in the range, where one is given",
          "forecast": "a range is given, and the gain lies in it"}
TARGET_PERCENT = {"line": 85, "forecast": 80}
WIDEST_FORECAST = 2
LEAST_GAIN = 1.15


@dataclass(frozen=True)
class Labels:
    """What a program's comments say of it: see examples/proof/proof.h."""
    ids: set[str]
    places: set[str]
    arrays: set[str]


def labels_of(source: Path) -> Labels:
    lines = source.read_text().splitlines()

    def marked(word: str) -> set[str]:
        return {f"{source.name}:{number}" for number, line in enumerate(lines, 1)
                if re.search(rf"(/\*|//|!) {word}( \*/)?$", line)}

    found = re.search(r"Finding: ([\w ]+)\.(?: Array: ([\w ]+)\.)?", lines[0])
    if not found or not marked("cause"):
        sys.exit(f"{source}:1: needs 'Finding: ID.' here, and a comment 'cause' on a line")
    arrays = set(found[2].split(" or ")) | marked("array") if found[2] else set()
    return Labels(set(found[1].split(" or ")), marked("cause"), arrays)


def build(source: Path, compiler: str, scratch: Path) -> tuple[Path, Path]:
    slow, cured = scratch / "slow", scratch / "cured"
    modules = [f"-J{scratch}"] if compiler == "gfortran" else []
    for program, define in ((slow, "-UCURED"), (cured, "-DCURED")):
        output_of(compiler, *OPTIONS["vector"], *modules, "-g", "-fopenmp", define, "-o", program,
                  source, "-lm")
    return slow, cured


def least_seconds(programs: tuple[Path, Path], size: str, repeats: int) -> tuple[float, float]:
    """Elapsed, before and after the cure, which must leave the answer as it was."""
    seconds, answers = [math.inf, math.inf], [0.0, 0.0]
    for _ in range(repeats):
        for i, program in enumerate(programs):
            start = time.perf_counter()
            answers[i] = float(output_of(program, size))
            seconds[i] = min(seconds[i], time.perf_counter() - start)
    if not math.isclose(answers[0], answers[1], rel_tol=1e-4):
        sys.exit(f"the cure changes the answer from {answers[0]} to {answers[1]}")
    return seconds[0], seconds[1]


def findings_of(program: Path, size: str) -> list[Finding]:
    run = program.with_suffix(".run")
    output_of(PROGRAMS / "pa-collect", "-o", run, program, size)
    table = output_of(PROGRAMS / "pa-report", "--table", "findings", "--format", "csv", run)
    return [row for row in csv.DictReader(table.splitlines()) if row["id"] not in OF_THE_MACHINE]


def place_of(finding: Finding) -> str:
    return f"{Path(finding.get('file', '')).name}:{finding.get('line', '')}"


def forecast_of(finding: Finding) -> tuple[float, float]:
    return float(finding.get("forecast_low") or "nan"), float(finding.get("forecast_high") or "nan")


def score(labels: Labels, first: Finding, cured: list[Finding], gain: float) -> dict[str, bool]:
    low, high = forecast_of(first)
    cause = first.get("id") in labels.ids
    passed = {"cause": cause, "line": cause and place_of(first) in labels.places,
              "forecast": low <= gain <= high <= WIDEST_FORECAST * low}
    if not math.isnan(low):
        passed["bottom"] = low <= gain
    if not math.isnan(high):
        passed["range"] = passed["forecast"]
    if labels.arrays:
        array = Path(first.get("array", "")).name
        passed["array"] = bool({array, re.split(r"[.:]", array)[-1]} & labels.arrays)
    if cause:
        # What is left of the run, such as its set-up, may have the same cause in another place.
        passed["cured"] = not any(row["id"] == first["id"] and row["function"] == first["function"]
                                  for row in cured)
    return passed


def check(source: Path, compiler: str, options: argparse.Namespace) -> dict[str, bool]:
    labels = labels_of(source)
    with tempfile.TemporaryDirectory() as scratch:
        programs = build(source, compiler, Path(scratch))
        before, after = least_seconds(programs, options.size, options.repeats)
        passed = {"gain": before >= LEAST_GAIN * after}
        cells = [f"`{source.name}`", compiler, f"{before:.2f}", f"{before / after:.2f}"]
        if not options.gains:
            slow, cured = (findings_of(program, options.size) for program in programs)
            first = slow[0] if slow else {}
            passed |= score(labels, first, cured, before / after)
            low, high = forecast_of(first)
            cells += ["" if math.isnan(low) else f"{low:.2f} to {high:.2f}".replace("nan", "?"),
                      f"`{first['id']}` at {place_of(first)}" if first else "none",
                      Path(first.get("array", "")).name]
    print("|", " | ".join(cells), "|", ", ".join(name for name in passed if not passed[name]), "|",
          flush=True)
    return passed


def main() -> int:
    sources = {path.stem: path for path in sorted((REPO / "examples/proof").iterdir())
               if path.suffix in COMPILERS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="*", metavar="PROGRAM", help="the default is all")
    parser.add_argument("--size", default="4", help="1 runs for about 1.5 s; the default is 4")
    parser.add_argument("--repeats", type=int, default=1, help="timings to take the least of")
    parser.add_argument("--gains", action="store_true", help="only time the cures")
    options = parser.parse_args()
    if not set(options.programs) <= set(sources) or options.repeats < 1:
        parser.error(f"needs a repeat or more, and programs among {', '.join(sources)}")
    columns = ["Program", "Compiler", "Seconds", "Gain",
               *([] if options.gains else ["Forecast", "First finding", "Array"]), "Missed"]
    print("|", " | ".join(columns), "|\n" + "|---" * len(columns) + "|")
    results = [check(sources[name], compiler, options) for name in options.programs or sources
               for compiler in COMPILERS[sources[name].suffix]]
    print()
    enough = all(result["gain"] for result in results)
    for name, words in CHECKS.items():
        tried = [result[name] for result in results if name in result]
        if tried:
            print(f"{sum(tried)} of {len(tried)}: {words}")
            enough &= 100 * sum(tried) >= TARGET_PERCENT.get(name, 0) * len(tried)
    return int(not enough)


if __name__ == "__main__":
    sys.exit(main())
