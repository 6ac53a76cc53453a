#!/usr/bin/env python3
"""Checks the bands from samples against the kernels in examples/kernels, with GCC and clang.

Arguments name the sets to run (folders of examples/kernels); the default is all. Prints a table
for each. Fails if a compiler gets under 90% of a set right, but for those that the rule
was made on.
"""
import csv
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

REPO = Path(__file__).resolve().parents[1]
PROGRAMS = REPO / os.environ.get("CYCLEBOOK_BUILD", "build") / "bin"
KERNELS = REPO / "examples/kernels"
BANDS = ("commit", "load", "store", "exec", "branch", "sync", "other")
COMPILERS = ("gcc", "clang")
OPTIONS = {"scalar": ["-O2", "-fno-tree-vectorize", "-fno-tree-slp-vectorize"],
           "vector": ["-O3", "-march=native"]}
TARGET_PERCENT = 90


def expected_band(source: Path) -> str:
    found = re.match(r"/\* Expected: (\w+)\.", source.read_text())
    if not found or found[1] not in BANDS:
        sys.exit(f"{source}:1: the first comment must start with 'Expected: BAND.'")
    return found[1]


def output_of(*command: str | Path) -> str:
    result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if result.returncode:
        sys.exit(f"{command[0]} failed:\n{result.stderr}")
    return result.stdout


def top_band(source: Path, compiler: str, options: list[str]) -> tuple[str, float]:
    """The largest band and its percentage of the time in user code."""
    with tempfile.TemporaryDirectory() as scratch:
        program, run = Path(scratch, source.stem), Path(scratch, "run")
        output_of(compiler, *options, "-g", "-pthread", "-o", program, source, "-lm")
        output_of(PROGRAMS / "pa-collect", "-o", run, "-l", "single", program)
        report = output_of(PROGRAMS / "pa-report", "--format", "csv", run)
        info = max(run.glob("*.info.csv"), key=lambda path: "kind,sampling" in path.read_text())
        reason = re.search(r"^(?:no_bands|skipped),(.*)", info.read_text(), re.MULTILINE)
    values = {row["metric"]: row["value"] for row in csv.DictReader(report.splitlines())
              if row["process"] == "all" and row["region"] == "all"}
    if reason or "cycle.sync" not in values:
        sys.exit(f"{source.name} got no bands: {reason[1] if reason else 'too few samples'}")
    seconds = {band: float(values.get(f"cycle.{band}", 0)) for band in BANDS}
    top = max(BANDS, key=seconds.__getitem__)
    return top, 100 * seconds[top] / sum(seconds.values())


def check_set(folder: Path, compilers: list[str]) -> bool:
    builds = [(compiler, style) for compiler in compilers for style in OPTIONS]
    print(f"\n{folder.name}\n\n| Kernel | Expected |", *(f"{c}, {s} |" for c, s in builds))
    print("|---" * (2 + len(builds)) + "|")
    sources = sorted(folder.glob("*.c"), key=lambda path: (BANDS.index(expected_band(path)), path))
    right: Counter[str] = Counter()
    for source in sources:
        expected = expected_band(source)
        cells = [f"`{source.stem}`", expected]
        for compiler, style in builds:
            band, percent = top_band(source, compiler, OPTIONS[style])
            right[compiler] += band == expected
            cells.append(f"{percent:.0f}%" if band == expected else f"**{band} {percent:.0f}%**")
        print("|", " | ".join(cells), "|", flush=True)
    total = len(sources) * len(OPTIONS)
    print("\nRight:", ", ".join(f"{right[c]} of {total} with {c}" for c in compilers))
    return all(100 * right[compiler] >= TARGET_PERCENT * total for compiler in compilers)


def main() -> int:
    if platform.machine() != "x86_64":
        print("Skipped: only x86-64 code gets bands from samples")
        return 0
    sets = sorted(path.name for path in KERNELS.iterdir() if path.is_dir())
    if not set(sys.argv[1:]) <= set(sets):
        sys.exit(f"usage: {sys.argv[0]} [{' | '.join(sets)}]...")
    compilers = [compiler for compiler in COMPILERS if shutil.which(compiler)]
    for missing in sorted(set(COMPILERS) - set(compilers)):
        print(f"Left out: {missing} is not installed")
    passed = {name: check_set(KERNELS / name, compilers) for name in sys.argv[1:] or sets}
    return int(any(not ok for name, ok in passed.items() if name not in ("design", "prediction")))


if __name__ == "__main__":
    sys.exit(main())
