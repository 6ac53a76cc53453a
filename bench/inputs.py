"""Made-up inputs of every kind that pa-report reads, each growing along one of its dimensions."""
import json
import os
import random
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import product
from pathlib import Path

import smf
from costs import REPO, helper

SECOND = 10**9
RATES = {"cycles": 2.8e9, "instructions": 5e9, "branches": 6e8, "branch-misses": 4e6,
         "L1-dcache-loads": 1.5e9, "L1-dcache-load-misses": 9e7, "LLC-load-misses": 3e6}
CHANCE = random.Random()

Record = Sequence[object]


def about(count: float) -> int:
    return round(count * CHANCE.uniform(.94, 1))


def write_csv(path: Path, records: Iterable[Record]) -> int:
    """No field needs quotes. Returns the number of rows under the heading."""
    lines = [",".join(map(str, record)) for record in records]
    path.write_text("\n".join(lines) + "\n")
    return len(lines) - 1


@dataclass
class RunFolder:
    """What pa-collect stores on a machine with no PMU: times and waits, samples, exact counts."""
    ranks: int = 1
    threads: int = 4
    regions: int = 0
    intervals: int = 0
    hot: int = 300  # instructions that have samples, on each thread

    PROGRAM = "/home/user/solver"
    EXECUTED = 10_000
    SAMPLE_NS = 667_111
    BANDS = {"commit": .3, "load": .4, "exec.fp": .2, "branch": .1}
    COUNTS = {
        "counting": {"cpu_ns": .96e9, "kernel_ns": 1e7, "run_queue_ns": 1e6,
                     "page_faults_count": 900, "context_switches_count": 40,
                     "barrier_wait_ns": 3e7, "barrier_calls": 50, "wait_cpu_ns": 1e6},
        "sampling": {"cpu_ns": .96e9, "SAMPLES": 1400, "SAMPLED_NS": .96e9, "WAIT_ASLEEP_NS": 2e7,
                     "WAIT_ASLEEP_SYNC_NS": 1e7, "SAMPLED_STORE_NS": 0, "SAMPLED_EXEC_INT_NS": 0,
                     "SAMPLED_SYNC_NS": 0,
                     **{f"SAMPLED_{band.upper().replace('.', '_')}_NS": .9e9 * share
                        for band, share in BANDS.items()}},
        "exact": {"EXACT_INSTRUCTIONS": 4.3e9, "EXACT_FP_OPS": 1e9, "EXACT_FP_OPS_DP": 9e8,
                  "EXACT_FP_OPS_SP": 0, "EXACT_INT_OPS": 1e9, "EXACT_SIMD": 1e8,
                  "EXACT_LOAD_STORES": 1.4e9, "EXACT_SIMD_LOAD_STORES": 4e7,
                  **{f"EXACT_MIX_{name}": 1.9e8 for name in """LOAD_SIMD LOAD_GATHER LOAD_BROADCAST
                     LOAD_FP LOAD_INT STORE_SIMD STORE_SCATTER STORE_FP STORE_INT FMA_SIMD
                     FMA_SCALAR FP_SIMD FP_SCALAR INT_SIMD INT_SCALAR PREFETCH BRANCH PERMUTE MOVE
                     CONVERT OTHER""".split()},
                  "SIM_L1I_MISSES": 2e3, "SIM_L1D_MISSES": 8e7, "SIM_BRANCH_MISSES": 2e6}}

    def shares(self) -> dict[str, float]:
        return {"all": 1, **{f"step{n}": .9 / self.regions for n in range(self.regions)}}

    def counts(self, kind: str, rank: int) -> Iterator[Record]:
        rates = {"elapsed_ns": 1e9, **self.COUNTS[kind]}
        spans: list[tuple[str, float, object]] = [(*each, "") for each in self.shares().items()]
        if kind != "exact":
            spans += [("all", 1 / self.intervals, (n + 1) * (SECOND // self.intervals))
                      for n in range(self.intervals)]
        yield ["region", "process", "thread", "creator", "ordinal", "name", "role", "cpu", "group",
               "calls", *rates, "interval_ns", "status"]
        for (region, share, end), thread in product(spans, range(self.threads)):
            work = share * CHANCE.uniform(.94, 1)
            yield [region, rank, thread, 0 if thread else "", max(0, thread - 1), "solver",
                   "worker", thread, 0, 1, *(round(rate * work) for rate in rates.values()), end,
                   "complete"]

    def place(self, instruction: int) -> tuple[str, str, str, int]:
        """Its address, function, file and line."""
        return (hex(0x4000 + 4 * instruction), f"kernel{instruction // 80}",
                f"/home/user/part{instruction // 1600}.c", 1 + instruction % 1600 // 4)

    def samples(self) -> Iterator[Record]:
        yield "region thread cpu time_ns object address samples weight_ns band".split()
        bands = list(self.BANDS)
        for thread, n in product(range(self.threads), range(self.hot)):
            count = CHANCE.randint(1, 8)
            sample = [thread, thread, CHANCE.randrange(50) * SECOND // 50, self.PROGRAM,
                      hex(0x4000 + 4 * n), count, count * self.SAMPLE_NS, f"cycle.{bands[n % 4]}"]
            yield ["all", *sample]
            if self.regions:
                yield [f"step{n * self.regions // self.hot}", *sample]

    def tables(self, kind: str, rank: int) -> Mapping[str, Iterable[Record]]:
        if kind == "counting":
            return {"waits": ["region thread kind routine bytes calls wait_ns".split(), *(
                [region, thread, "barrier", "omp barrier", "", 50, about(3e7 * share)]
                for (region, share), thread in product(self.shares().items(),
                                                       range(self.threads)))]}
        if kind == "exact":
            places = list(map(self.place, range(max(self.hot, self.EXECUTED))))
            blocks = [about(4e5) for _ in places[::8]]  # basic blocks
            return {"executed": ["object address executions file line function".split(), *(
                [self.PROGRAM, address, blocks[n // 8], file, line, function]
                for n, (address, function, file, line) in enumerate(places))]}
        places = [self.place(n) for n in range(0 if rank else self.hot)]
        return {"samples": self.samples(),
                "code": ["object address function file line inlined instruction".split(),
                         *([self.PROGRAM, *place, "", "fmulp"] for place in places)],
                "source": [["file", "line", "text"],
                           *([file, line, "sum += a[i] * b[i];"]
                             for _, _, file, line in places[::4])]}

    def write(self, folder: Path) -> None:
        """Past the first few ranks, tables are hard links: 4,096 ranks would be 3 GB."""
        distinct = 8
        folder.mkdir()
        rows: dict[Path, dict[str, int]] = {}
        for rank, (number, kind) in product(range(self.ranks), enumerate(self.COUNTS, 1)):
            stem = folder / f"pass{number:02}-rank{rank}"
            if rank <= distinct:
                rows[stem] = {name: write_csv(stem.with_suffix(f".{name}.csv"), table)
                              for name, table in self.tables(kind, rank).items()}
            else:
                like = folder / f"pass{number:02}-rank{1 + rank % distinct}"
                rows[stem] = rows[like]
                for name in rows[like]:
                    os.link(like.with_suffix(f".{name}.csv"), stem.with_suffix(f".{name}.csv"))
            info = {"key": "value", "format": "cyclebook-run", "format_version": 1,
                    "run_id": "00000000c0ffee00", "pass": number, "passes": 3, "kind": kind,
                    "has_sampling": 1, "has_exact": 1, "rank": rank, "ranks": self.ranks,
                    "status": "complete", "command": "./solver", "host": f"node{rank // 4}",
                    "model": "generic", "no_counters": "this machine has no PMU",
                    **({"interval_ns": SECOND // self.intervals} if self.intervals else {}),
                    **({"sampling.bucket_ns": SECOND // 50, "parameter.measured_mhz": 3000,
                        "parameter.measured_fp_peak_per_cycle": 16,
                        "parameter.measured_mem_gbs": 15} if kind == "sampling" else {}),
                    **{f"rows.{name}": count for name, count in rows[stem].items()},
                    "rows": write_csv(stem.with_suffix(".counts.csv"), self.counts(kind, rank))}
            write_csv(stem.with_suffix(".info.csv"), info.items())


def fapp(path: Path, ranks: int = 1, threads: int = 12, regions: int = 1) -> None:
    distinct = min(ranks, 256)
    rows = helper("made_up").job(distinct, threads,
                                 ["all", *(f"kernel:{n + 1}" for n in range(regions))])
    helper("made_up").write_fapp(path, [
        replace(row, process=first + row.process, node=f"node{(first + row.process) // 4}")
        for first in range(0, ranks, distinct) for row in rows if first + row.process < ranks])


def fapppx(path: Path, regions: int) -> None:
    """The fixture, with each line of its one region given for many."""
    path.write_text(re.sub(
        r'^"loop"(.*\n)("Range".*\n)"loop"(.*\n)',
        lambda lines: "".join(f'"loop{n}"{lines[1]}' for n in range(regions)) + lines[2]
        + "".join(f'"loop{n}"{lines[3]}' for n in range(regions)),
        (REPO / "fixtures/k.csv").read_text(), flags=re.MULTILINE))


def perf(path: Path, intervals: int, cpus: int = 0) -> None:
    output = helper("perf_output")
    places = [[f"CPU{cpu}"] for cpu in range(cpus)] or [[]]
    events = {"cpu-clock" if cpus else "task-clock": 0.0, **RATES}
    path.write_text("".join(
        output.csv_line(about(rate) if rate else 1000.0, event, run_ns=SECOND,
                        before=(output.stamp(end + 1), *place))
        for end, (event, rate), place in product(range(intervals), events.items(), places)))


def perf_runs(path: Path, runs: int) -> None:
    output = helper("perf_output")
    path.write_text("".join(output.text_block(output.plain_lines(
        {"task-clock": 1000.0, **{event: about(rate) for event, rate in RATES.items()}}),
        elapsed=CHANCE.uniform(1, 1.1), user=.98) for _ in range(runs)))


def table(path: Path, ranks: int = 1, threads: int = 4, regions: int = 1, intervals: int = 0,
          events: int = 0) -> None:
    rates = {**RATES, **{f"EVENT_{n}": 1e6 for n in range(events)}}
    ends = [[n + 1] for n in range(intervals)] or [[]]
    write_csv(path, [
        ["region", "rank", "thread", *["interval"] * bool(intervals), "time", *rates],
        *([f"step{region}" if regions > 1 else "all", rank, thread, *end, 1,
           *map(about, rates.values())]
          for region, rank, thread, end in product(range(regions), range(ranks), range(threads),
                                                   ends))])


def table_of_passes(path: Path, passes: int) -> None:
    write_csv(path, [["pass", "time", *RATES],
                     *([n, 1, *map(about, RATES.values())] for n in range(passes))])


def likwid(path: Path, regions: int = 4, threads: int = 16) -> None:
    output = helper("likwid_output")
    events = {("INSTR_RETIRED_ANY", "FIXC0"): 5e9, ("CPU_CLK_UNHALTED_CORE", "FIXC1"): 2.8e9,
              ("CPU_CLK_UNHALTED_REF", "FIXC2"): 2e9,
              ("FP_ARITH_INST_RETIRED_SCALAR_DOUBLE", "PMC0"): 7e8}
    path.write_text(output.perfctr(*(
        output.Group([[*event, *(about(rate) for _ in range(threads))]
                      for event, rate in events.items()], [1.0] * threads, region=f"step{n}")
        for n in range(regions)), cpu_type="Intel Skylake SP processor"))


def papi(path: Path, calls: int) -> None:
    rates = {"PAPI_TOT_CYC": 2.8e6, "PAPI_TOT_INS": 5e6, "PAPI_FP_OPS": 1e6}
    regions = {n: {"name": f"step{n % 8}", "parent_region_id": "-1", "cycles": "2800000",
                   "real_time_nsec": "1000000",
                   **{event: str(about(rate)) for event, rate in rates.items()}}
               for n in range(calls)}
    path.write_text(json.dumps({
        "papi_version": "7.1.0.0",
        "event_definitions": {event: {"component": "perf_event", "type": "delta"}
                              for event in rates},
        "threads": {"0": {"regions": regions}}}, indent=2))


def hpm(path: Path, sections: int) -> None:
    output = helper("hpm_output")
    path.write_text(output.libhpm(*(
        output.section(n + 1, f"step{n}",
                       {event: about(count) for event, count in output.SET_60.items()}, 2)
        for n in range(sections)), seconds=2 * sections, user=1.8 * sections))


def lshwc(path: Path, intervals: int = 60, cpus: int = 8) -> None:
    rates = {"B0": 9e10, "B1": 3e10, "B2": 4e8, "B3": 9e9, "B4": 6e8, "B5": 2e10, "P32": 5e10,
             "P33": 2e10}
    totals = [[0] * len(rates)] * cpus
    records: list[Record] = [["Date", "Time", "CPU", *rates]]
    for minute in range(intervals + 1):
        time = str(datetime(2026, 1, 1) + timedelta(minutes=minute)).split()
        totals = [[count + about(rate) for count, rate in zip(counts, rates.values())]
                  for counts in totals]
        records += [[*time, f"CPU{cpu}", *counts] for cpu, counts in enumerate(totals)]
        records.append([*time, "Total", *map(sum, zip(*totals))])
    write_csv(path, records)


def his(folder: Path, samples: int) -> None:
    output = helper("mainframe")
    folder.mkdir()
    name = "SYSHIS20250326.000000.000"
    (folder / f"{name}.CNT").write_text(output.his_counts({0: output.workload("z15", 1e12, 3, 4)}))
    (folder / f"{name}.SMP.00").write_bytes(output.his_samples(
        [(8, 1 + n % 16, 0x8000 + 4 * CHANCE.randrange(5000)) for n in range(samples)]))


@dataclass
class Kind:
    usual: int
    write: Callable[[Path, int], None]


# A name says the tool, and what there is more of in a larger input.
KINDS = {
    "run-ranks": Kind(8, lambda path, n: RunFolder(ranks=n).write(path)),
    "run-threads": Kind(48, lambda path, n: RunFolder(threads=n).write(path)),
    "run-regions": Kind(20, lambda path, n: RunFolder(regions=n, hot=20 * n).write(path)),
    "run-intervals": Kind(20, lambda path, n: RunFolder(threads=12, intervals=n).write(path)),
    "run-instructions": Kind(2000, lambda path, n: RunFolder(threads=2, hot=n).write(path)),
    "fapp-ranks": Kind(4, lambda path, n: fapp(path, ranks=n)),
    "fapp-threads": Kind(12, lambda path, n: fapp(path, threads=n)),
    "fapp-regions": Kind(4, lambda path, n: fapp(path, regions=n)),
    "fapppx-regions": Kind(10, fapppx),
    "perf-intervals": Kind(600, perf),
    "perf-cpus": Kind(8, lambda path, n: perf(path, 60, n)),
    "perf-runs": Kind(5, perf_runs),
    "likwid-regions": Kind(10, lambda path, n: likwid(path, regions=n)),
    "likwid-threads": Kind(16, lambda path, n: likwid(path, threads=n)),
    "papi-calls": Kind(1000, papi),
    "hpm-sections": Kind(20, hpm),
    "lshwc-intervals": Kind(60, lambda path, n: lshwc(path, intervals=n)),
    "lshwc-cpus": Kind(8, lambda path, n: lshwc(path, cpus=n)),
    "smf-records": Kind(10_000, lambda path, n: smf.write_dump(path, "z15", n)),
    "his-samples": Kind(20_000, his),
    "table-ranks": Kind(100, lambda path, n: table(path, ranks=n)),
    "table-threads": Kind(48, lambda path, n: table(path, threads=n)),
    "table-regions": Kind(100, lambda path, n: table(path, regions=n)),
    "table-intervals": Kind(100, lambda path, n: table(path, intervals=n)),
    "table-passes": Kind(90, table_of_passes),
    "table-events": Kind(100, lambda path, n: table(path, events=n)),
}


def made(kind: str, size: int, scratch: Path) -> Path:
    """The same input each time. If BENCH_KEEP names a folder, it stays there for the next run."""
    path = Path(os.environ.get("BENCH_KEEP") or scratch) / f"{kind}-{size}"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_suffix(f".{os.getpid()}")
        CHANCE.seed(size)
        KINDS[kind].write(unfinished, size)
        unfinished.rename(path)
    return path


def megabytes(path: Path) -> float:
    return sum(file.stat().st_size for file in (path.iterdir() if path.is_dir() else [path])) / 1e6
