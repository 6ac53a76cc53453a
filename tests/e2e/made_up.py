"""Made-up A64FX counts, written as fapp's CSV or as a run folder. No program produced them."""
import csv
import io
import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

MHZ = 2000
TIMER_HZ = 100_000_000

# Event code, and the count for each cycle of a plausible loop. The parts of every total leave it
# some slack, so that the counts stay consistent when each is varied by JITTER.
JITTER = 0.02
EVENTS: dict[str, tuple[int, float]] = {
    "0INST_COMMIT": (0x0190, .62), "1INST_COMMIT": (0x0191, .12), "2INST_COMMIT": (0x0192, .10),
    "3INST_COMMIT": (0x0193, .06), "4INST_COMMIT": (0x0194, .05),
    "LD_COMP_WAIT": (0x0184, .38), "LD_COMP_WAIT_EX": (0x0185, .06),
    "LD_COMP_WAIT_L1_MISS": (0x0182, .12), "LD_COMP_WAIT_L1_MISS_EX": (0x0183, .02),
    "LD_COMP_WAIT_L2_MISS": (0x0180, .10), "LD_COMP_WAIT_L2_MISS_EX": (0x0181, .01),
    "LD_COMP_WAIT_PFP_BUSY": (0x0186, .02), "LD_COMP_WAIT_PFP_BUSY_EX": (0x0187, .004),
    "LD_COMP_WAIT_PFP_BUSY_SWPF": (0x0188, .005),
    "EU_COMP_WAIT": (0x0189, .12), "FL_COMP_WAIT": (0x018a, .09), "BR_COMP_WAIT": (0x018b, .01),
    "ROB_EMPTY": (0x018c, .07), "ROB_EMPTY_STQ_BUSY": (0x018d, .015),
    "WFE_WFI_CYCLE": (0x018e, .03),
    "UOP_ONLY_COMMIT": (0x0198, .007), "SINGLE_MOVPRFX_COMMIT": (0x0199, .001),
    "EFFECTIVE_INST_SPEC": (0x0121, .8), "SIMD_INST_RETIRED": (0x8000, .44),
    "UOP_SPEC": (0x8008, .95), "UOP_SPLIT": (0x0139, .02),
    "FP_SCALE_OPS_SPEC": (0x80c0, .76), "FP_FIXED_OPS_SPEC": (0x80c1, .04),
    "FP_DP_SCALE_OPS_SPEC": (0x80c6, .68), "FP_DP_FIXED_OPS_SPEC": (0x80c7, .03),
    "FP_SP_SCALE_OPS_SPEC": (0x80c4, .08), "FP_SP_FIXED_OPS_SPEC": (0x80c5, .01),
    "FP_SPEC": (0x8010, .25), "FP_FMA_SPEC": (0x8028, .15), "FP_RECPE_SPEC": (0x8034, .002),
    "FP_CVT_SPEC": (0x8038, .003), "FP_MV_SPEC": (0x0105, .02), "IEL_SPEC": (0x0109, .008),
    "IREG_SPEC": (0x010a, .004), "SVE_MATH_SPEC": (0x800e, .001),
    "SVE_MOVPRFX_SPEC": (0x807c, .01), "ASE_SVE_INT_SPEC": (0x8043, .03),
    "PRD_SPEC": (0x0108, .015), "CRYPTO_SPEC": (0x0077, .0005),
    "BR_PRED": (0x0012, .045), "BR_MIS_PRED": (0x0010, .0003),
    "LD_SPEC": (0x0070, .2), "ASE_SVE_LD_SPEC": (0x8085, .17), "FP_LD_SPEC": (0x0112, .02),
    "SVE_LDR_REG_SPEC": (0x8091, .01), "SVE_LDR_PREG_SPEC": (0x8095, .002),
    "BC_LD_SPEC": (0x011a, .015), "ASE_SVE_LD_MULTI_SPEC": (0x80a5, .004),
    "SVE_LD_GATHER_SPEC": (0x80ad, .006), "SVE_LDFF_SPEC": (0x80bc, .001),
    "ST_SPEC": (0x0071, .07), "ASE_SVE_ST_SPEC": (0x8086, .06), "FP_ST_SPEC": (0x0113, .008),
    "SVE_STR_REG_SPEC": (0x8092, .007), "SVE_STR_PREG_SPEC": (0x8096, .001),
    "ASE_SVE_ST_MULTI_SPEC": (0x80a6, .003), "SVE_ST_SCATTER_SPEC": (0x80ae, .002),
    "DCZVA_SPEC": (0x009f, .001), "PRF_SPEC": (0x8087, .02),
    "SVE_PRF_GATHER_SPEC": (0x80af, .001), "SVE_PRF_CONTIG_SPEC": (0x809f, .012),
    "L1I_CACHE_REFILL": (0x0001, .0001), "L1D_CACHE_REFILL": (0x0003, .02),
    "L1D_CACHE_REFILL_PRF": (0x0049, .014), "L1D_CACHE_REFILL_HWPRF": (0x0202, .009),
    "L2D_CACHE_REFILL": (0x0017, .008), "L2D_CACHE_REFILL_DM": (0x0300, .003),
    "L2D_CACHE_REFILL_PRF": (0x0059, .005), "L2D_CACHE_REFILL_HWPRF": (0x0302, .004),
    "L2D_SWAP_DM": (0x0325, .0015), "L2D_CACHE_MIBMCH_PRF": (0x0326, .0005),
    "L2D_CACHE_WB": (0x0018, .002),
    "L1D_TLB_REFILL": (0x0005, .0002), "L2D_TLB_REFILL": (0x002d, .00001),
    "L1_PIPE0_VAL": (0x0240, .52), "L1_PIPE1_VAL": (0x0241, .44),
    "L1_PIPE0_COMP": (0x0260, .2), "L1_PIPE1_COMP": (0x0261, .17),
    "L1_PIPE0_COMP_PRD_CNT": (0x02b8, 2.9), "L1_PIPE1_COMP_PRD_CNT": (0x02b9, 2.4),
    "L1_PIPE_ABORT_STLD_INTLK": (0x0274, .003), "L1_PIPE_COMP_GATHER_0FLOW": (0x02b2, .001),
    "L1_PIPE_COMP_GATHER_1FLOW": (0x02b1, .008), "L1_PIPE_COMP_GATHER_2FLOW": (0x02b0, .015),
    "FLA_VAL": (0x01a4, .21), "FLB_VAL": (0x01a5, .16),
    "FLA_VAL_PRD_CNT": (0x01b4, 3.0), "FLB_VAL_PRD_CNT": (0x01b5, 2.3),
    "EXA_VAL": (0x01a2, .08), "EXB_VAL": (0x01a3, .11), "PRX_VAL": (0x01a6, .016),
    "EAGA_VAL": (0x01a0, .19), "EAGB_VAL": (0x01a1, .18), "EA_CORE": (0x01e0, .1),
    "L1HWPF_STREAM_PF": (0x0230, .01), "L1HWPF_INJ_ALLOC_PF": (0x0231, .0002),
    "L1HWPF_INJ_NOALLOC_PF": (0x0232, .0001), "L2HWPF_STREAM_PF": (0x0233, .005),
    "L2HWPF_INJ_ALLOC_PF": (0x0234, .0003), "L2HWPF_INJ_NOALLOC_PF": (0x0235, .0001),
    "L2HWPF_OTHER": (0x0236, .0004),
    # These count for a whole CMG.
    "L2_PIPE_VAL": (0x0330, .9), "EA_L2": (0x03e0, .04), "EA_MEMORY": (0x03e8, .012),
    "L2_MISS_COUNT": (0x0309, .032), "L2D_CACHE_SWAP_LOCAL": (0x0396, .006),
    "L2_PIPE_COMP_PF_L2MIB_MCH": (0x0370, .002),
    "BUS_READ_TOTAL_MEM": (0x0316, .024), "BUS_WRITE_TOTAL_MEM": (0x031e, .008),
    "BUS_READ_TOTAL_TOFU": (0x0314, .0003), "BUS_WRITE_TOTAL_TOFU": (0x031c, .0002),
    "BUS_READ_TOTAL_PCI": (0x0315, .00002), "BUS_WRITE_TOTAL_PCI": (0x031d, .00001),
    "BUS_WRITE_TOTAL_CMG0": (0x0318, .004), "BUS_WRITE_TOTAL_CMG1": (0x0319, .003),
    "BUS_WRITE_TOTAL_CMG2": (0x031a, .0006), "BUS_WRITE_TOTAL_CMG3": (0x031b, .0004),
    # Fujitsu publishes no name for these.
    "0x0391": (0x0391, .001), "0x03ae": (0x03ae, .002),
}

_NAMES = {code: name for name, (code, _) in EVENTS.items()}
PASSES: dict[int, list[str]] = {
    number: [_NAMES[int(code, 16)] for code in codes.split()]
    for number, codes in enumerate([
        "80c0 80c1 17 18 325 326 121 8000", "190 191 184 186 189 18c 18d 18e",
        "240 241 330 274 1a4 1b4 1a5 1b5", "325 3 49 17 300 80ad 80ae 326",
        "8010 8028 8034 70 71 8085 8086 8087", "185 182 183 180 181 187 188 18a",
        "192 193 194 18b 80c6 80c4 80c7 80c5", "1a6 1e0 3e0 3e8 1a0 1a1 1a2 1a3",
        "49 202 59 302 5 2d 1 326", "8091 8092 80bc 80af 809f 9f 8043 12",
        "80a5 80a6 8038 105 113 108 112 11a", "8008 198 199 139 10 12",
        "8095 8096 807c 800e 109 10a 77", "230 231 232 233 234 235 236",
        "2b2 2b1 2b0 2b8 2b9 260 261", "309 396 370 121 318 319 31a 31b",
        "316 314 315 31e 31c 31d 391 3ae"], 1)}


@dataclass
class Row:
    """One thread in one region. `cells` sets other columns of a run folder."""
    region: str
    process: int
    thread: int
    group: int
    counts: dict[str, int]
    node: str = "node-a"
    cells: dict[str, object] = field(default_factory=dict)

    def but(self, **counts: int) -> "Row":
        return replace(self, counts={**self.counts, **counts})


def thread_counts(seconds: float, chance: random.Random) -> dict[str, int]:
    """The thread is on its CPU for 96 to 99% of its time. Times are whole ticks of fapp's timer."""
    elapsed = round(seconds * TIMER_HZ) * (10**9 // TIMER_HZ)
    cpu = round(elapsed * chance.uniform(.96, .99))
    cycles = cpu * MHZ // 1000
    counts = {name: round(cycles * rate * chance.uniform(1 - JITTER, 1 + JITTER))
              for name, (_, rate) in EVENTS.items()}
    return {**counts, "elapsed_ns": elapsed, "cpu_ns": cpu, "CPU_CYCLES": cycles, "calls": 1}


def job(processes: int = 1, threads: int = 2, regions: Sequence[str] = ("all",), seed: int = 1,
        group_of: Callable[[int, int], int] = lambda process, thread: process % 4) -> list[Row]:
    """Region N, from 1, takes 2/N seconds, less up to 8% on each thread."""
    chance = random.Random(seed)
    return [Row(region, process, thread, group_of(process, thread),
                thread_counts(2 / number * chance.uniform(.92, 1), chance))
            for process in range(processes)
            for number, region in enumerate(regions, 1)
            for thread in range(threads)]


def _csv(records: Iterable[Sequence[object]], quoting: int) -> str:
    text = io.StringIO()
    csv.writer(text, quoting=quoting, lineterminator="\n").writerows(records)
    return text.getvalue()


def _name_and_number(region: str) -> list[str]:
    name, _, number = region.rpartition(":")
    return [name, number] if name and number.isdigit() else [region, "0"]


def fapp_text(rows: Sequence[Row], events: Sequence[str], vector_bits: int = 512,
              mhz: object = MHZ) -> str:
    teams: dict[tuple[int, str], list[Row]] = {}
    for row in rows:
        teams.setdefault((row.process, row.region), []).append(row)
    cores = {(row.process, row.thread): row for row in rows}
    unused = ["-"] * (8 - len(events))
    records: list[Sequence[object]] = [
        ["LABEL-FAPP-info", "Name", "Value"],
        ["FAPP-info", "CSV version", 2],
        ["FAPP-info", "Measured time", "Thu Jan  1 12:00:00 2026"],
        ["FAPP-info", "Type of program", "Made-up counts"],
        ["FAPP-info", "Timer clock frequency", TIMER_HZ],
        ["FAPP-info", "Vector length", vector_bits],
        ["LABEL-FAPP-cpu-freq", "Spawn", "Process-start", "Process-end", "Frequency"],
        ["FAPP-cpu-freq", 0, 0, max(row.process for row in rows), mhz],
        ["LABEL-FAPP-core", "Spawn", "Process", "Thread", "Node", "CMG", "Core"],
        *(["FAPP-core", 0, process, thread, row.node, row.group, 12 * (row.group + 1) + thread]
          for (process, thread), row in cores.items()),
        ["LABEL-FAPP-time-stat", "Spawn", "Process", "Name", "Number", "Elapsed", "User", "System",
         "Call"],
        *(["FAPP-time-stat", 0, process, *_name_and_number(region),
           f"{max(row.counts['elapsed_ns'] for row in team) / 1e9:.6f}", "-", "-", 1]
          for (process, region), team in teams.items()),
        ["LABEL-FAPP-cpupa", "Level", "Spawn", "Process", "Thread", "Region_name", "Region_number",
         "Call", "CNTVCT", "PMCCNTR", *(f"0x{EVENTS[name][0]:04x}" for name in events), *unused]]
    for (process, region), team in teams.items():
        numbers = [[row.counts["calls"], row.counts["elapsed_ns"] * TIMER_HZ // 10**9,
                    *(row.counts[name] for name in ["CPU_CYCLES", *events])] for row in team]
        records.append(["FAPP-cpupa", "Process", 0, process, "-", *_name_and_number(region),
                        *(sum(column) % 2**64 for column in zip(*numbers)), *unused])
        records += (["FAPP-cpupa", "Thread", 0, process, row.thread, *_name_and_number(region),
                     *counts, *unused] for row, counts in zip(team, numbers))
    return _csv(records, csv.QUOTE_ALL)


def write_text(path: Path, text: str) -> Path:
    """A lone surrogate stands for a byte that is not UTF-8."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(errors="surrogateescape"))
    return path


def write_table(path: Path, rows: Sequence[Mapping[str, object]]) -> int:
    """With the first row's columns. Returns how many rows there are."""
    records: list[Sequence[object]] = [
        list(rows[0]), *([row.get(key, "") for key in rows[0]] for row in rows)]
    write_text(path, _csv(records, csv.QUOTE_MINIMAL))
    return len(rows)


def write_fapp(folder: Path, rows: Sequence[Row], passes: Iterable[int] = PASSES) -> Path:
    for number in passes:
        write_text(folder / f"pa{number}.csv", fapp_text(rows, PASSES[number]))
    return folder


def _run_row(row: Row, events: Sequence[str]) -> dict[str, object]:
    cpu = row.counts["cpu_ns"]
    return {"region": row.region, "process": row.process, "thread": row.thread,
            "creator": 0 if row.thread else "", "ordinal": max(0, row.thread - 1), "name": "solver",
            "role": "worker", "omp": "", "cpu": 12 * row.group + row.thread, "group": row.group,
            "start_ns": 0, "enabled_ns": cpu, "running_ns": cpu, "calls": row.counts["calls"],
            "elapsed_ns": row.counts["elapsed_ns"], "cpu_ns": cpu, "kernel_ns": 0,
            "kernel_estimate_ns": "", "run_queue_ns": 1000, "page_faults_count": 100 + row.thread,
            "context_switches_count": 3,
            **{name: row.counts[name] for name in events}, "status": "complete", **row.cells}


def write_pass(folder: Path, number: int, rows: Sequence[Row], plan: Sequence[Sequence[str]],
               info: Mapping[str, object] = {}) -> None:
    """Writes pass `number`, from 1, of a run folder: a pair of files for each rank in `rows`."""
    events = ["CPU_CYCLES", *plan[number - 1]] if plan[number - 1] else []
    ranks = sorted({row.process for row in rows})
    for rank in ranks:
        own = [row for row in rows if row.process == rank]
        table = [_run_row(row, events) for row in own]
        facts = {"key": "value", "format": "cyclebook-run", "format_version": 1,
                 "cyclebook_version": "0.1.0", "run_id": "00000000c0ffee00", "pass": number,
                 "passes": len(plan), "kind": "counting", "rank": rank, "ranks": ranks[-1] + 1,
                 "status": "complete", "exit_status": 0, "started": "2026-01-01T12:00:00Z",
                 "command": "./solver --made-up", "directory": "/home/user", "host": own[0].node,
                 "cpu_model": "A64FX", "cpus": 48, "kernel": "4.18.0", "model": "a64fx",
                 "level": "detail", "parameter.vector_bits": 512, "parameter.kernel_counted": 0,
                 **{f"plan.{n}": " ".join(["CPU_CYCLES", *names] if names else [])
                    for n, names in enumerate(plan, 1)},
                 **info, "rows": len(table)}
        stem = f"pass{number:02}-rank{rank}"
        write_text(folder / f"{stem}.counts.csv",
                   _csv([list(table[0]), *(list(cells.values()) for cells in table)],
                        csv.QUOTE_MINIMAL))
        write_text(folder / f"{stem}.info.csv", _csv(facts.items(), csv.QUOTE_MINIMAL))


def write_run(folder: Path, rows: Sequence[Row], plan: Sequence[Sequence[str]],
              info: Mapping[str, object] = {}) -> Path:
    for number in range(1, len(plan) + 1):
        write_pass(folder, number, rows, plan, info)
    return folder
