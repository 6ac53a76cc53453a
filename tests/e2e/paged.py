"""A made-up run that has something for every sheet of the HTML page."""
from collections.abc import Sequence
from pathlib import Path

from bursting import G, Table, thread, write_pass

REGIONS = {"all": 10, "sweep": 8, "setup": 2}
PLACE = {"object": "/home/user/app", "file": "/home/user/grid.c"}
Loop = tuple[str, int, int, str]
# Function, line, seconds in a region of ten, and band. Each is a loop over an array of its own.
HOT = [("relax", 60, 6, "cycle.load"), ("copy", 20, 3, "cycle.store"),
       ("add", 100, 1, "cycle.commit")]
HOTTEST_CODE = "u[i][j] = 0.25 * (old[i - 1][j] + old[i + 1][j] + old[i][j - 1] + old[i][j + 1]);"


def sampled_tables(hot: Sequence[Loop]) -> dict[str, Table]:
    spots = [{**PLACE, "function": function, "line": line, "address": hex(16 * line),
              "band": band, "array": number, "frames": f"0 {number + 1}"}
             for number, (function, line, _, band) in enumerate(hot)]
    timed = [{**spot, "region": region, "thread": 0, "samples": 100 * seconds * part,
              "weight_ns": seconds * part * G // 10, "amount": seconds * part * G // 10}
             for region, seconds in REGIONS.items() for spot, (_, _, part, _) in zip(spots, hot)]
    frames = [{**spots[0], "function": "main", "address": "0x1", "line": 3}, *spots]
    return {
        "loops": [{**spot, "parent": "", "entries": "", "throughput_cycles": "",
                   "latency_cycles": "", "native_cycles": "", "footprint_bytes": ""}
                  for spot in spots],
        "code": [{**spot, "inlined": "", "instruction": "addsd xmm0, [rax]",
                  "loop": spot["address"], "fp_ops": 1, "vector_bits": 0, "load_bytes": 8,
                  "store_bytes": 0, "always_runs": 1, "stride_bytes": 8} for spot in spots],
        "source": [{**PLACE, "line": line,
                    "text": " " * 16 + (HOTTEST_CODE if line == hot[0][1] else ";")}
                   for line in range(1, 110)],
        "samples": [{**row, "cpu": 0, "time_ns": 0} for row in timed],
        "bursts": [{**row, "executions": G, "error": .05, "l1d_misses": G // 8, "l2_misses": "",
                    "memory_bytes": 8 * G, "stride_bytes": ""} for row in timed],
        "frames": [{**frame, "inlined": 0, "own": 1, "frame": number}
                   for number, frame in enumerate(frames)],
        "stacks": [{**row, "kind": "running", "cut": 0} for row in timed],
        "arrays": [{**spot, "kind": "heap", "name": f"of_{spot['function']}", "bytes": 1 << 20,
                    "blocks": 1} for spot in spots],
        "accesses": [{**row, "false_sharing": 0, "true_sharing": 0, "span_bytes": 4096}
                     for row in timed]}


def write_profiled(folder: Path, hot: Sequence[Loop] = HOT) -> Path:
    """Two threads take the same time. Thread 0 waits for a fifth of it, so thread 1 is the slower.
    A helper thread sleeps."""
    counts = [{"region": region, "thread": number, "role": "helper" if number == 2 else "worker",
               "elapsed_ns": seconds * G, "cpu_ns": 0 if number == 2 else seconds * G,
               "kernel_ns": 0, "barrier_wait_ns": waited, "barrier_calls": 10 if waited else 0,
               "wait_cpu_ns": waited}
              for region, seconds in REGIONS.items()
              for number, waited in enumerate((seconds * G // 5, 0, 0))]
    write_pass(folder, 1, "counting", counts, {"waits": [
        {**row, "kind": "barrier", "routine": "omp barrier", "bytes": "", "calls": 10,
         "wait_ns": row["barrier_wait_ns"]} for row in counts if row["barrier_calls"]]})
    write_pass(folder, 2, "sampling",
               [{"region": region, **thread(number, seconds=seconds)}
                for region, seconds in REGIONS.items() for number in (0, 1)], sampled_tables(hot),
               {"parameter.measured_mhz": 2000, "parameter.measured_fp_peak_per_cycle": 16,
                "parameter.measured_mem_gbs": 16})
    return folder
