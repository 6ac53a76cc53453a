#!/usr/bin/env python3
"""Checks the findings against the examples.

`tuning` runs each program of examples/tuning slow and fixed. `kernels` runs examples/kernels, whose
first comments name a band. Other arguments pick programs by name. Fails if under 7 in 8 are right.
"""
import csv
import os
import re
import sys
import tempfile
from pathlib import Path

from bands import OPTIONS, PROGRAMS, REPO, expected_band, output_of

Finding = dict[str, str]
# What the machine does to a run says nothing about the program.
OF_THE_MACHINE = {"oversubscription", "machine_loss", "unbound_threads"}
ACCESS = {"memory_bandwidth", "strided_access", "cache_thrashing", "gather_scatter"}
FINDINGS_OF_BAND = {
    "load": ACCESS | {"memory_latency", "missing_prefetch", "cache_latency", "cache_bandwidth",
                      "l1_latency", "load_waits", "tlb_misses", "store_forwarding"},
    "store": ACCESS | {"store_waits"},
    "exec": {"dependency_chain", "divisions", "math_library"},
    "branch": {"branch_misses"},
    "sync": {"atomics", "lock_waits", "barrier_waits"},
    "commit": {"instruction_limit", "fp_limit", "scalar_code", "call_overhead"}}


def findings_of(source: Path, options: list[str], *arguments: str) -> list[Finding]:
    with tempfile.TemporaryDirectory() as scratch:
        program, run = Path(scratch, source.stem), Path(scratch, "run")
        output_of(os.environ.get("CC", "cc"), *OPTIONS["vector"], "-g", "-fopenmp", "-o", program,
                  source, "-lm")
        output_of(PROGRAMS / "pa-collect", "-o", run, *options, program, *arguments)
        table = output_of(PROGRAMS / "pa-report", "--table", "findings", "--format", "csv", run)
    return [row for row in csv.DictReader(table.splitlines()) if row["id"] not in OF_THE_MACHINE]


def stake_of(findings: list[Finding], wanted: set[str]) -> float:
    return max((float(row["stake_seconds"] or 0) for row in findings if row["id"] in wanted),
               default=0)


def names_of(findings: list[Finding]) -> str:
    return ", ".join(f"`{row['id']}`" for row in findings[:2]) or "none"


def check_tuning(source: Path) -> bool:
    found = re.match(r"/\* Finding: ([\w ]+)\.", source.read_text())
    if not found:
        sys.exit(f"{source}:1: the first comment must start with 'Finding: ID.'")
    wanted = set(found[1].split(" or "))
    slow, fixed = (findings_of(source, [], variant) for variant in ("slow", "fixed"))
    before, after = stake_of(slow[:2], wanted), stake_of(fixed, wanted)
    print(f"| `{source.stem}` | {names_of(slow)} | {before:.2f} | {after:.2f} |",
          "" if after < before else "miss", flush=True)
    return after < before


def check_kernel(source: Path) -> bool:
    band = expected_band(source)
    findings = findings_of(source, ["--exact", "never"])
    right = any(row["id"] in FINDINGS_OF_BAND[band] for row in findings[:2]) \
        or (band == "commit" and not findings)
    print(f"| `{source.stem}` | {band} | {names_of(findings)} |", "" if right else "miss",
          flush=True)
    return right


def main() -> int:
    sets = {"tuning": ("tuning/*.c", check_tuning,
                       "Program | Top two findings, slow | At stake, slow (s) | Fixed (s)"),
            "kernels": ("kernels/*/*.c", check_kernel, "Kernel | Expected band | Top two findings")}
    asked = set(sys.argv[1:]) or set(sets)
    results: list[bool] = []
    for name, (pattern, check, heading) in sets.items():
        sources = [path for path in sorted((REPO / "examples").glob(pattern))
                   if {name, path.stem} & asked]
        if sources:
            print(f"\n| {heading} |\n" + "|---" * (heading.count("|") + 1) + "|")
            results += [check(source) for source in sources]
    if not results:
        sys.exit(f"usage: {sys.argv[0]} [tuning | kernels | PROGRAM]...")
    print(f"\nRight: {sum(results)} of {len(results)}")
    return int(8 * sum(results) < 7 * len(results))


if __name__ == "__main__":
    sys.exit(main())
