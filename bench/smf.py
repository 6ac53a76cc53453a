#!/usr/bin/env python3
"""Times pa-report's workbook of a million SMF 113 records, beside bench/smf_python.py.

The records are made up: 4 systems of 25 CPUs, over 104 days. Fails if pa-report misses its
speed, if ten times the records for the same report take more memory, or if the two disagree.
"""
import csv
import math
import struct
import subprocess
import sys
import tempfile
from datetime import timedelta
from pathlib import Path

from costs import PA_REPORT, REPO, Cost, helper, measure

SYSTEMS, CPUS = 4, 25
TARGET_MB_PER_SECOND = 100
MOST_MEMORY_GROWTH = 1.25
REPEATS = 3
# The header's time and date; the interval's start and end, and when the CPU was read.
HEADER_TIME, INTERVAL, READ_AT = 6, 96, 120


def write_dump(path: Path, machine: str, records: int) -> None:
    mainframe = helper("mainframe")
    readings = [mainframe.Reading(mainframe.workload(machine, 1e12, 2 + system + cpu / 10, 4),
                                  system=f"SYS{system}", cpu=cpu, machine=machine)
                for system in range(SYSTEMS) for cpu in range(CPUS)]
    patterns = [bytearray(next(mainframe.segments(each.record(), 32000))) for each in readings]
    length = timedelta(minutes=15 * 10**6 // records)
    with path.open("wb") as file:
        for interval in range(records // len(patterns)):
            end = mainframe.DAY + (interval + 1) * length
            written = mainframe.header(113, end)[HEADER_TIME:HEADER_TIME + 8]
            tods = mainframe.tod(end - length), mainframe.tod(end)
            for record in patterns:
                record[HEADER_TIME:HEADER_TIME + 8] = written
                struct.pack_into(">QQ", record, INTERVAL, *tods)
                struct.pack_into(">Q", record, READ_AT, tods[1])
                file.write(record)


def show(name: str, dump: Path, records: int, cost: Cost) -> float:
    megabytes = dump.stat().st_size / 1e6
    print(f"{name:28}{records:10}{megabytes:10.0f}{cost.seconds:10.2f}{cost.cpu_seconds:10.2f}"
          f"{megabytes / cost.seconds:8.0f}{cost.megabytes:11.1f}")
    return megabytes / cost.seconds


def best_of(command: list[str | Path], scratch: Path) -> Cost:
    return min((measure(command, scratch) for _ in range(REPEATS)), key=lambda cost: cost.seconds)


def agrees(dump: Path, peer_output: Path) -> bool:
    output = subprocess.run([PA_REPORT, "--format", "csv", "--region", "all", dump], check=True,
                            text=True, capture_output=True).stdout
    ours = {row["process"]: float(row["value"]) for row in csv.DictReader(output.splitlines())
            if (row["metric"], row["thread"], row["interval"]) == ("cpi", "all", "all")}
    theirs = list(csv.reader(peer_output.read_text().splitlines()))
    return len(theirs) == SYSTEMS and all(math.isclose(ours[system], float(cpi))
                                          for system, cpi in theirs)


def main(scratch: Path) -> int:
    dump, problems, peaks = scratch / "dump.smf", [], []
    print(f"The workbook of an SMF dump: the best of {REPEATS} runs, and one of the script")
    print(f"{'':28}{'records':>10}{'size (MB)':>10}{'time (s)':>10}{'CPU (s)':>10}{'MB/s':>8}"
          f"{'peak (MB)':>11}")
    for machine, records in (("z196", 10**6), ("z15", 10**5), ("z15", 10**6)):
        write_dump(dump, machine, records)
        cost = best_of([PA_REPORT, "-o", scratch / "ours.xlsx", dump], scratch)
        peaks.append(cost.megabytes)
        speed = show(f"pa-report, {machine}", dump, records, cost)
        if records == 10**6 and speed < TARGET_MB_PER_SECOND:
            problems.append(f"pa-report misses its target of {TARGET_MB_PER_SECOND} MB/s")
    sums = scratch / "theirs.csv"
    show("Python script, z15; sums only", dump, 10**6,
         measure([sys.executable, REPO / "bench/smf_python.py", dump, sums], scratch))
    if peaks[2] > MOST_MEMORY_GROWTH * peaks[1]:
        problems.append("pa-report's memory grows with the input")
    if not agrees(dump, sums):
        problems.append("The script disagrees on a system's CPI")
    print("\n".join(problems), file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(main(Path(temporary)))
