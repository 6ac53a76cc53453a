"""Made-up run folders of the default run on a machine with no counters, with its bursts."""
from collections.abc import Mapping, Sequence
from pathlib import Path

from made_up import write_table

G = 10**9
MHZ = 2000
BANDS = ["COMMIT", "LOAD", "STORE", "EXEC_INT", "EXEC_FP", "BRANCH", "SYNC"]
MIX = ("LOAD_SIMD LOAD_GATHER LOAD_BROADCAST LOAD_FP LOAD_INT STORE_SIMD STORE_SCATTER STORE_FP "
       "STORE_INT FMA_SIMD FMA_SCALAR FP_SIMD FP_SCALAR INT_SIMD INT_SCALAR PREFETCH BRANCH "
       "PERMUTE MOVE CONVERT OTHER").split()
# 10**9 iterations of a triad in AVX2, from memory: a load, a multiply-add from memory, a store, an
# addition and a branch. Each moves half a line of three arrays, and one of them is written back.
TRIAD = {"INSTRUCTIONS": 5 * G, "WAITING": 0, "FP_OPS": 8 * G, "FP_OPS_DP": 8 * G, "FP_OPS_SP": 0,
         "FP_IDLE_OPS": 0, "INT_OPS": G, "SIMD": 3 * G, "LOAD_STORES": 3 * G,
         "SIMD_LOAD_STORES": 3 * G, **{f"MIX_{name}": 0 for name in MIX},
         **{f"MIX_{name}": G for name in ("LOAD_SIMD", "FMA_SIMD", "STORE_SIMD", "INT_SCALAR",
                                          "BRANCH")},
         "L1I_MISSES": 0, "L1D_MISSES": 3 * G // 2, "L2_MISSES": 3 * G // 2, "BRANCH_MISSES": 1000,
         "LLC_MISSES": 3 * G // 2, "LLC_WRITE_BACKS": G // 2}
Table = Sequence[Mapping[str, object]]


def thread(number: int = 0, counts: Mapping[str, object] = {}, seconds: float = 10,
           common: float = .04, own: Mapping[str, float] = {},
           bands: Mapping[str, float] = {"COMMIT": .2, "LOAD": .8}) -> dict[str, object]:
    """Its row of the sampling pass. A column's own error is 0 unless `own` gives one."""
    ns = round(seconds * G)
    row: dict[str, object] = {
        "thread": number, "elapsed_ns": ns, "cpu_ns": ns, "SAMPLES": round(1000 * seconds),
        "SAMPLED_NS": ns, **{f"SAMPLED_{band}_NS": int(ns * bands.get(band, 0)) for band in BANDS},
        "common_error.BURST": common}
    chosen: dict[str, object] = {**TRIAD, **counts}
    for name, count in chosen.items():
        row[f"BURST_{name}"] = count
        row[f"error.BURST_{name}"] = "" if count == "" else (common**2 + own.get(name, 0)**2) ** .5
    return row


def write_pass(folder: Path, number: int, kind: str, rows: Table,
               tables: Mapping[str, Table] = {}, info: Mapping[str, object] = {}) -> None:
    stem = f"pass{number:02}-rank0"
    keys = {"format": "cyclebook-run", "format_version": 1, "pass": number, "rank": 0, "kind": kind,
            "status": "complete", "model": "generic", "one_run": 1, "command": "./triad",
            "no_counters": "this machine has none", **info}
    for name, table in tables.items():
        keys[f"rows.{name}"] = write_table(folder / f"{stem}.{name}.csv", table)
    keys["rows"] = write_table(folder / f"{stem}.counts.csv", [
        {"region": "all", "process": 0, "creator": 0 if row["thread"] else "",
         "ordinal": max(int(str(row["thread"])) - 1, 0), "role": "worker", **row,
         "status": "complete"} for row in rows])
    write_table(folder / f"{stem}.info.csv", [{"key": k, "value": v} for k, v in keys.items()])


def write_bursts(folder: Path, *rows: Mapping[str, object], tables: Mapping[str, Table] = {},
                 info: Mapping[str, object] = {}) -> Path:
    """One core can do 16 operations a cycle, and draw 16 GB/s from memory."""
    times = ("region", "thread", "elapsed_ns", "cpu_ns")
    write_pass(folder, 1, "counting", [
        {**{key: row[key] for key in times if key in row}, "kernel_ns": 0} for row in rows])
    write_pass(folder, 2, "sampling", rows, tables,
               {"parameter.measured_mhz": MHZ, "parameter.measured_fp_peak_per_cycle": 16,
                "parameter.measured_mem_gbs": 16, **info})
    return folder
