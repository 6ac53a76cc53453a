#!/usr/bin/env python3
"""The time of the exact pass over the bare program's, beside Callgrind's.

Ours is the whole of `pa-collect --pass 3`, with its start, its simulation and the writing of its
files. Each figure is the best of runs by turns. Callgrind runs once, on less work, without its
simulation, and its time for a program that does nothing is taken out.
"""
import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

REPO = Path(__file__).resolve().parents[1]
COLLECT = REPO / os.environ.get("CYCLEBOOK_BUILD", "build") / "bin/pa-collect"
PYTHON = "d = {}\nfor i in range(%d): d[i %% 5000] = str(i * i).count('1') + d.get(i %% 77, 0) %% 9"
SQL = ("create table t as with recursive n(i) as (select 1 union all select i + 1 from n limit %d)"
       " select i, i * i %% 1009 as k, hex(i * 7919) as s from n; create index x on t(s);"
       " select count(*), sum(i) from (select k, max(s), sum(i) as i from t group by k);")
CALLGRIND_PART = 40


@dataclass
class Case:
    name: str
    words: list[str]  # the last holds a %d for the size, if there is one
    size: int
    limit: float

    def command(self, part: int = 1) -> list[str]:
        last = self.words[-1] % max(1, self.size // part) if self.size else self.words[-1]
        return [*self.words[:-1], last]


CASES = [Case("dgemm", ["./numerics", "dgemm", "%d"], 120, 1.2),
         Case("stencil", ["./numerics", "stencil", "%d"], 1200, 1.2),
         Case("sparse product", ["./numerics", "sparse", "%d"], 800, 1.2),
         Case("xz", ["xz", "-T1", "-6", "-kc", "text%d"], 80, 1.6),
         Case("zstd", ["zstd", "-T1", "-17", "-qkc", "text%d"], 80, 1.6),
         Case("qsort", ["./numerics", "qsort", "%d"], 40, 1.6),
         Case("Python", ["/usr/bin/python3", "-c", PYTHON], 12_000_000, 3),
         Case("sqlite3", ["sqlite3", ":memory:", SQL], 2_400_000, 3),
         Case("compiler", ["c++", "-O2", "-S", "-o", "/dev/null", "library.cpp"], 0, 6)]


def prepare(folder: Path) -> None:
    subprocess.run(["cc", "-O3", "-march=native", "-fopenmp", REPO / "bench/numerics.c", "-o",
                    folder / "numerics", "-lm"], check=True)
    (folder / "library.cpp").write_text(
        "#include <map>\n#include <future>\n#include <random>\n#include <iostream>\n"
        "int main() { std::map<std::string, std::vector<double>> m; std::mt19937 r;\n"
        '  m["a"].push_back(std::async([&] { return std::gamma_distribution<>()(r); }).get());\n'
        "  std::cout << m.size(); }\n")
    headers = b"".join(path.read_bytes() for path in sorted(Path("/usr/include").rglob("*.h"))
                       if path.is_file())
    for size in (80, 80 // CALLGRIND_PART):
        (folder / f"text{size}").write_bytes(headers[:size * 150_000])


def seconds(command: list[str], folder: Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, stdin=subprocess.DEVNULL,
                   stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return time.perf_counter() - start


def time_ours(case: Case, folder: Path, rounds: int) -> tuple[float, float]:
    shutil.rmtree(folder / "run", ignore_errors=True)
    seconds([str(COLLECT), "-o", "run", "-l", "single", *case.command()], folder)
    bare, ours = [], []
    for _ in range(rounds):
        for path in folder.glob("run/pass03*"):
            path.unlink()
        bare.append(seconds(case.command(), folder))
        ours.append(seconds([str(COLLECT), "-o", "run", "-l", "single", "--resume", "--exact",
                             "always", *case.command()], folder))
        if "\nskipped," in (folder / "run/pass03-rank0.info.csv").read_text():
            sys.exit(f"{case.name}: the exact pass was lost")
    return min(bare), min(ours)


def time_callgrind(case: Case, folder: Path) -> str:
    tool = ["valgrind", "--tool=callgrind", "--trace-children=yes", "--callgrind-out-file=out"]
    command = case.command(CALLGRIND_PART)
    try:
        spent = seconds([*tool, *command], folder) - seconds([*tool, "true"], folder)
    except (subprocess.CalledProcessError, FileNotFoundError):
        return "cannot run it"
    return f"{spent / seconds(command, folder):.0f}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--no-peer", action="store_true")
    parser.add_argument("names", nargs="*")
    options = parser.parse_args()
    is_within = True
    print(f"{'':16}{'bare (s)':>9}{'ours':>7}{'limit':>7}  Callgrind")
    with tempfile.TemporaryDirectory() as path:
        folder = Path(path)
        prepare(folder)
        for case in CASES:
            if options.names and case.name not in options.names:
                continue
            bare, ours = time_ours(case, folder, options.rounds)
            peer = "" if options.no_peer else time_callgrind(case, folder)
            print(f"{case.name:16}{bare:9.2f}{ours / bare:7.2f}{case.limit:7g}  {peer}", flush=True)
            is_within &= ours / bare <= case.limit
    return 0 if is_within else 1


if __name__ == "__main__":
    sys.exit(main())
