#!/usr/bin/env python3
"""What the default run's bursts estimate, against the exact pass, and what they cost.

Counts are held against `--exact always` on the same work. Misses are held against `-l detail`,
which simulates the whole run. The method was fitted to the first group of programs, so only the
second says how well it does. Times are medians of runs by turns.
"""
import argparse
import csv
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

REPO = Path(__file__).resolve().parents[1]
COLLECT = str(REPO / os.environ.get("CYCLEBOOK_BUILD", "build") / "bin/pa-collect")
PYTHON = "d = {}\nfor i in range(%d): d[i %% 5000] = str(i * i).count('1') + d.get(i %% 77, 0) %% 9"
JSON = ("import json, re\nfor i in range(%d):\n"
        "  t = json.dumps([{'k': j, 'v': str(j * i), 'w': [j / 3] * 3} for j in range(500)])\n"
        "  sorted(re.findall(r'[0-9]+', t), key=lambda s: (len(s), s)); json.loads(t)")
SQL = ("create table t as with recursive n(i) as (select 1 union all select i + 1 from n limit %d)"
       " select i, i * i %% 1009 as k, hex(i * 7919) as s from n; create index x on t(s);"
       " select count(*), sum(i) from (select k, max(s), sum(i) as i from t group by k);")
PERL = 'my %%h; for my $i (1..%d) { $h{$i %% 3000} .= "x" if $i =~ /7$/; $s += length($i) }'
AWK = "BEGIN { for (i = 0; i < %d; i++) { a[i %% 4000] += sin(i); s = substr(i, 2) } }"
LIMITS = {"numerical": 10, "other": 25}
MIX_POINTS, MISS_FACTOR, TRAFFIC_PERCENT, SLOWDOWN_PERCENT, WORKBOOK_FACTOR = 3, 1.3, 15, 5, 1.15
# The report shows n/a for a range that is wider.
WIDEST_COUNT, WIDEST_MISSES = 0.3, 0.5


@dataclass
class Case:
    name: str
    kind: str
    words: list[str]  # the last holds a %d for the size
    size: int
    simulated_part: int = 1  # so little of the work misses as all of it does
    bytes_each: float = 0  # of memory traffic for each unit of size, where that is known
    ranks: int = 0
    has_slow_start: bool = False

    def command(self, part: int = 1) -> list[str]:
        return [*self.words[:-1], self.words[-1] % (self.size // part)]

    def launcher(self) -> list[str]:
        return ["mpirun", "--oversubscribe", "-np", str(self.ranks), "-x", "OMP_NUM_THREADS=1"
                ] if self.ranks else []


def kernel(name: str, size: int, part: int, bytes_each: float = 0) -> Case:
    return Case(name, "other" if name == "qsort" else "numerical", ["./numerics", name, "%d"],
                size, part, bytes_each)


FITTED = [kernel("dgemm", 220, 100), kernel("stencil", 1600, 100), kernel("qsort", 48, 24),
          kernel("sparse", 900, 20), kernel("triad", 600, 20, 32 * 12e6),
          Case("xz", "other", ["xz", "-T1", "-6", "--block-size=1500000", "-kc", "text%d"], 100, 5),
          Case("gzip", "other", ["gzip", "-9", "-kc", "text%d"], 400, 20),
          Case("Python", "other", ["/usr/bin/python3", "-c", PYTHON], 18_000_000, 30,
               has_slow_start=True),
          Case("sqlite3", "other", ["sqlite3", ":memory:", SQL], 3_000_000, 4),
          Case("bodies, MPI", "numerical", ["./numerics-mpi", "bodies", "%d"], 200, 20, ranks=2),
          Case("zstd", "other", ["zstd", "-T1", "-19", "--zstd=wlog=19", "-qkc", "text%d"], 100, 5),
          Case("Perl", "other", ["perl", "-e", PERL], 30_000_000, 20)]
UNSEEN = [kernel("phases", 8, 8),
          Case("sparse, MPI", "numerical", ["./numerics-mpi", "sparse", "%d"], 360, 120, ranks=2,
               has_slow_start=True),
          Case("stencil, MPI", "numerical", ["./numerics-mpi", "stencil", "%d"], 720, 120, ranks=2,
               has_slow_start=True),
          Case("triad, MPI", "numerical", ["./numerics-mpi", "triad", "%d"], 300, 30,
               2 * 32 * 12e6, ranks=2, has_slow_start=True),
          Case("lz4", "other", ["lz4", "-12", "-qkc", "text%d"], 400, 40),
          Case("bzip2", "other", ["bzip2", "-kc", "text%d"], 400, 20),
          Case("Python, JSON", "other", ["/usr/bin/python3", "-c", JSON], 1600, 30,
               has_slow_start=True),
          Case("mawk", "other", ["mawk", AWK], 26_000_000, 20)]


def prepare(folder: Path) -> None:
    build = ["-O3", "-march=native", "-g", "-fopenmp", str(REPO / "bench/numerics.c"), "-lm", "-o"]
    subprocess.run(["cc", *build, folder / "numerics"], check=True)
    if shutil.which("mpicc"):
        subprocess.run(["mpicc", "-DWITH_MPI", *build, folder / "numerics-mpi"], check=True)
    headers = b"".join(path.read_bytes() for path in sorted(Path("/usr/include").rglob("*.h"))
                       if path.is_file())
    # Shuffled, so that the start of a file is like the rest.
    pieces = [headers[start:start + 30_000] for start in range(0, len(headers), 30_000)] * 8
    random.Random(1).shuffle(pieces)
    for size in (10, 20, 100, 400):
        (folder / f"text{size}").write_bytes(b"".join(pieces[:5 * size]))


def seconds(command: list[str], folder: Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, stdin=subprocess.DEVNULL,
                   stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                   env={**os.environ, "OMPI_ALLOW_RUN_AS_ROOT": "1",
                        "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"})
    return time.perf_counter() - start


def collect(case: Case, folder: Path, options: list[str], part: int = 1) -> float:
    launcher = ["--launcher", " ".join(case.launcher())] if case.ranks else []
    return seconds([COLLECT, "-o", "run", *launcher, *options, *case.command(part)], folder)


def read_totals(folder: Path) -> dict[str, float]:
    """Each column's sum over the threads. An error's is that of the error times its count."""
    totals: dict[str, float] = defaultdict(float)
    for path in folder.glob("run/*.counts.csv"):
        for row in csv.DictReader(path.read_text().splitlines()):
            common = float(row.get("common_error.BURST") or 0)
            for name, text in row.items():
                if text and name.startswith(("EXACT_", "SIM_", "BURST_")):
                    totals[name] += float(text)
                    error = row.get("error." + name)
                    totals["error." + name] += float(text) * float(error or 0)
                    totals["common." + name] += float(text) * common
            if row["elapsed_ns"]:
                totals["seconds"] = max(totals["seconds"], int(row["elapsed_ns"]) / 1e9)
    shutil.rmtree(folder / "run")
    return totals


def reference(case: Case, folder: Path) -> dict[str, float]:
    """Exact counts, and misses for each access."""
    kept = folder / f"{case.name}-{case.size}.json"
    if not kept.exists():
        collect(case, folder, ["--exact", "always", "--no-sampling", "-l", "single"])
        exact = read_totals(folder)
        collect(case, folder, ["--exact", "always", "--no-sampling", "-l", "detail"],
                case.simulated_part)
        whole = read_totals(folder)
        if case.has_slow_start:  # which would weigh too much in a part of the work
            collect(case, folder, ["--exact", "always", "--no-sampling", "-l", "detail"], case.size)
            for name, count in read_totals(folder).items():
                whole[name] -= count
        for name in ("L1D_MISSES", "L2_MISSES"):
            exact[name] = whole["SIM_" + name] / whole["EXACT_LOAD_STORES"]
        kept.write_text(json.dumps(exact))
    return defaultdict(float, json.loads(kept.read_text()))


@dataclass
class Figure:
    ratio: float  # of the estimate to the truth
    error: float  # the range that the estimate was given, as a share of it
    widest: float

    def is_shown(self) -> bool:
        return self.error <= self.widest

    def holds(self) -> bool:
        return abs(1 - 1 / self.ratio) <= self.error if self.ratio > 0 else False

    def __str__(self) -> str:
        text = f"{100 * (self.ratio - 1):+.0f} ±{100 * self.error:.0f}"
        return text + ("" if self.holds() else "!") if self.is_shown() else f"({text})"


def compare(case: Case, ours: dict[str, float], exact: dict[str, float]) -> dict[str, Figure]:
    def share(kind: str, name: str) -> float:
        return ours[f"{kind}.BURST_{name}"] / ours["BURST_" + name] if ours["BURST_" + name] else 1

    figures = {}
    for name in ("INSTRUCTIONS", "FP_OPS")[:2 if case.kind == "numerical" else 1]:
        figures[name] = Figure(ours["BURST_" + name] / exact["EXACT_" + name], share("error", name),
                               WIDEST_COUNT)
    for name in ("L1D_MISSES", "L2_MISSES"):
        rate = ours["BURST_" + name] / (ours["BURST_LOAD_STORES"] or 1)
        own = max(0, share("error", name) ** 2 - share("common", name) ** 2) ** 0.5
        figures[name] = Figure(rate / exact[name], own if rate else 1, WIDEST_MISSES)
    if case.bytes_each:
        lines = ours["BURST_LLC_MISSES"] + ours["BURST_LLC_WRITE_BACKS"]
        figures["traffic"] = Figure(64 * lines / case.bytes_each / case.size,
                                    share("error", "LLC_MISSES"), WIDEST_MISSES)
    return figures


def worst_share(ours: dict[str, float], exact: dict[str, float]) -> float:
    """In points, of the mix and the SIMD rates."""
    pairs = [(name[len("EXACT_"):], "INSTRUCTIONS") for name in exact
             if name.startswith("EXACT_MIX")]
    pairs += [("SIMD", "INSTRUCTIONS"), ("SIMD_LOAD_STORES", "LOAD_STORES")]
    return max(100 * abs(ours["BURST_" + part] / (ours["BURST_" + whole] or 1) -
                         exact["EXACT_" + part] / exact["EXACT_" + whole]) for part, whole in pairs)


def is_within(case: Case, name: str, figure: Figure) -> bool:
    if name.endswith("MISSES"):
        return not figure.is_shown() or 1 / MISS_FACTOR <= figure.ratio <= MISS_FACTOR
    limit = TRAFFIC_PERCENT if name == "traffic" else LIMITS[case.kind]
    return figure.is_shown() and abs(figure.ratio - 1) <= limit / 100


def judge(case: Case, folder: Path, options: argparse.Namespace, held: list[bool]) -> bool:
    exact = reference(case, folder)
    bare, whole, inner = [], [], []
    for _ in range(options.rounds):
        if not options.no_times:
            bare.append(seconds([*case.launcher(), *case.command()], folder))
        whole.append(collect(case, folder, [] if options.no_times else ["--report", "out.xlsx"]))
        ours = read_totals(folder)
        inner.append(ours["seconds"])
    figures = compare(case, ours, exact)
    held += [figure.holds() for figure in figures.values() if figure.is_shown()]
    mix = worst_share(ours, exact)
    slowdown = 100 * (statistics.median(inner) / statistics.median(bare or inner) - 1)
    workbook = statistics.median(whole) / statistics.median(bare or whole)
    names = ("INSTRUCTIONS", "FP_OPS", "L1D_MISSES", "L2_MISSES", "traffic")
    print(f"{case.name:14}{statistics.median(bare or inner):6.1f}"
          + "".join(f"{str(figures.get(name, '')):>13}" for name in names)
          + f"{mix:7.1f}{slowdown:+9.1f}{workbook:9.2f}", flush=True)
    return (all(is_within(case, *each) for each in figures.items()) and mix <= MIX_POINTS
            and slowdown <= SLOWDOWN_PERCENT and workbook <= WORKBOOK_FACTOR)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--no-times", action="store_true")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the exact counts")
    parser.add_argument("names", nargs="*")
    options = parser.parse_args()
    print("Errors and their ranges in %. ! is outside its range, and () too wide to be shown.")
    print(f"{'':14}{'s':>6}{'instructions':>13}{'FP':>13}{'L1D rate':>13}{'L2 rate':>13}"
          f"{'traffic':>13}{'mix':>7}{'slowdown':>9}{'workbook':>9}")
    is_good = True
    with tempfile.TemporaryDirectory() as path:
        folder = options.keep or Path(path)
        if not (folder / "text400").exists():
            prepare(folder)
        for title, cases in (("Fitted", FITTED), ("Unseen", UNSEEN)):
            held: list[bool] = []
            for case in cases:
                is_wanted = not options.names or case.name in options.names
                if is_wanted and (not case.ranks or shutil.which("mpicc")):
                    is_good &= judge(case, folder, options, held)
            print(f"{title}: {sum(held)} of {len(held)} ranges hold the exact value")
    return 0 if is_good else 1


if __name__ == "__main__":
    sys.exit(main())
